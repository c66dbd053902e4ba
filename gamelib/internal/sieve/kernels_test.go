package sieve

import (
	"testing"

	"github.com/grundybook/grundybook/internal/testenv"
)

func TestVectorKernelsMatchTheirTwins(t *testing.T) {
	if len(vectorKernels()) == 0 {
		testenv.Missing(t, "this processor has no vector kernels")
	}
	for _, k := range vectorKernels() {
		if t.Log(k.name); !k.agrees(7, 2000) {
			t.Errorf("%s differs from plain Go", k.name)
		}
	}
}

func TestChoiceOfKernels(t *testing.T) {
	named := func(name string, spoil func(*kernels)) *kernels {
		k := plainKernels(64)
		k.name = name
		spoil(k)
		return k
	}
	sound := func(*kernels) {}
	for limit, want := range map[string]string{"": "avx512", "avx512": "avx512", "AVX2": "avx2", "go": "go"} {
		if got := chooseKernels([]*kernels{named("avx512", sound), named("avx2", sound)}, limit); got.name != want {
			t.Errorf("limit %q chose %s, want %s", limit, got.name, want)
		}
	}
	for name, spoil := range map[string]func(*kernels){
		"mark": func(k *kernels) { k.mark = plainKernels(32).mark },
		"cover": func(k *kernels) {
			k.cover = func(n *bitmap, r []uint64, at int, s []int32) { coverGo(n, r, at, s[1:]) }
		},
		"sift8":  func(k *kernels) { k.sift8 = func([]uint64, []uint8, []uint8, []uint64, int) {} },
		"sift16": func(k *kernels) { k.sift16 = func([]uint64, []uint16, []uint16, []uint64, int) {} },
	} {
		if got := chooseKernels([]*kernels{named("avx512", spoil), named("avx2", sound)}, ""); got.name != "avx2" {
			t.Errorf("chose %s in spite of a faulty %s", got.name, name)
		}
	}
}
