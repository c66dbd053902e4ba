package gamelib

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func ExampleStress() {
	solution := func(heaps []int) bool { return slices.Max(heaps) > slices.Min(heaps) || len(heaps)%2 == 1 }
	fmt.Println(Stress(solution, Nim().Wins, Inputs{Min: 1, Max: 100}))
	// Output:
	// Wrong answer.
	// input:    (1, 2, 3) (the smallest that fails)
	// expected: false
	// actual:   true
}

func TestStressShrinksAFailureBeyondTheSmallCases(t *testing.T) {
	sum := func(a, b int) int { return a + b }
	r := Stress(func(a, b int) int64 { return int64(int32(a) + int32(b)) }, sum, Inputs{Min: 1, Max: 2e9})
	if r.Passed || r.Smallest || sum(r.Input[0], r.Input[1]) != 1<<31 ||
		r.Want != "2147483648" || r.Got != "-2147483648" {
		t.Error(r)
	}
	r = Stress(func(a, b int) int { return min(a, 150) + b }, sum, Inputs{Max: 1000})
	if !r.Smallest || !slices.Equal(r.Input, []int{151, 0}) || Try(func() { r.MustPass() }) == nil {
		t.Error(r)
	}
}

func TestStressPassesARightSolution(t *testing.T) {
	r := Stress(NimSum, Nim().Value, Inputs{Min: 1, Max: 1e9, Heaps: 6, Random: 300}).MustPass()
	if r.Random != 300 || r.Exhaustive != 8+8*8+8*8*8+8*8*8*8 {
		t.Error(r)
	}
}

func TestStressBlamesWhicheverPanics(t *testing.T) {
	same, short := func(n int) int { return n }, func(n int) int { return []int{0, 1, 2}[n] }
	if r := Stress(short, same, Inputs{Max: 9}); r.Input[0] != 3 || !strings.Contains(r.Got, "panic: runtime error") {
		t.Error(r)
	}
	got := fmt.Sprint(recovered(func() { Stress(same, short, Inputs{Max: 9}) }))
	if !strings.Contains(got, "brute force panics at 3") {
		t.Error(got)
	}
	for _, in := range []Inputs{{}, {Min: -1, Max: 3}, {Max: 3, Heaps: 65}, {Max: 3, Random: -1}} {
		if Try(func() { Stress(same, same, in) }) == nil {
			t.Errorf("%+v was accepted", in)
		}
	}
}

func TestStressRefusesTooLongAnArray(t *testing.T) {
	first := func(p [65]int) int { return p[0] }
	if err := Try(func() { Stress(first, first, Inputs{Max: 3}) }); !errors.As(err, new(*LimitError)) {
		t.Errorf("got %v, want a limit", err)
	}
}

func recovered(f func()) (r any) {
	defer func() { r = recover() }()
	f()
	return nil
}

func TestForAllInStartsAtItsLeast(t *testing.T) {
	var order []Pair
	v := ForAllIn(1, 2, func(p Pair) bool { order = append(order, p); return true })
	if !slices.Equal(order, []Pair{{1, 1}, {1, 2}, {2, 1}, {2, 2}}) || !strings.Contains(v.String(), "from 1 to 2") {
		t.Error(order, v)
	}
	ForAllIn(1e15, 1e15+9, func(n int) bool { return n%7 != 0 }).MustFailAt(1e15 + 1)
}

func TestForAllNamesTheInputOfAPanic(t *testing.T) {
	err, _ := recovered(func() { ForAll(9, func(a, b int) bool { return 1/(2*a+3*b-7) < 2 }) }).(error)
	var cause runtime.Error
	if !errors.As(err, &cause) || !strings.Contains(err.Error(), "the claim panics at (2, 1): runtime error") {
		t.Error(err)
	}
	refusal, ok := recovered(func() { ForAll(9, func(n int) bool { return Nim().Value(3-n) >= 0 }) }).(*ArgumentError)
	if !ok || !strings.HasPrefix(refusal.Reason, "the claim panics at 4: ") {
		t.Error(refusal)
	}
}

func TestStressAgainstAGameOnPairs(t *testing.T) {
	r := Stress(func(a, b int) bool { return a != b }, Wythoff().Wins, Inputs{Max: 30})
	if r.Passed || len(r.Input) != 2 || r.Input[0] != 1 || r.Input[1] != 1 {
		t.Error(r)
	}
}
