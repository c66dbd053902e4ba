//go:build amd64 || arm64

package interp

import (
	"reflect"
	"runtime"
	"testing"
	"unsafe"
)

// The collector inspects the calls under way, and must find them as they began.
func TestUpgradeDuringACall(t *testing.T) {
	type rule = func(int, string, float64, [3]int) (string, int)
	compiled := func(n int, s string, x float64, a [3]int) (string, int) { return s, n + int(x) + a[2] }
	c := new(Closure)
	interpreted := reflect.MakeFunc(reflect.TypeFor[rule](), func(in []reflect.Value) []reflect.Value {
		c.Upgrade(*(*unsafe.Pointer)(unsafe.Pointer(&compiled)))
		runtime.GC()
		return []reflect.Value{reflect.ValueOf("interpreted"), in[0]}
	})
	held := (&Engine{shared: true}).register(c, interpreted).Interface().(rule)
	if s, n := held(1, "compiled", 20, [3]int{2: 300}); s != "interpreted" || n != 1 {
		t.Errorf("the first call gave %s %d", s, n)
	}
	if s, n := held(1, "compiled", 20, [3]int{2: 300}); s != "compiled" || n != 321 {
		t.Errorf("the second call gave %s %d", s, n)
	}
}
