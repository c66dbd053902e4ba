package sink

import (
	"runtime"
	"slices"
	"testing"
)

func TestAnotherFunctionMayKeepItsSlices(t *testing.T) {
	Enable()
	var kept [][]int
	o := Open(func(parts ...int) { kept = append(kept, parts) })
	o.Send(1, 2, 3, 4, 5)
	o.SendInts(6)
	o.Send(7)
	if !slices.EqualFunc(kept, [][]int{{1, 2, 3, 4, 5}, {6}, {7}}, slices.Equal) || cap(kept[0]) != 5 {
		t.Errorf("it kept %v", kept)
	}
	if o.Done || o.Holds(0, 0) {
		t.Error("a move to it could go unheard")
	}
}

func TestAWrappedFunctionIsFoundAndCalled(t *testing.T) {
	Enable()
	var s Sink
	heard := ""
	to := Wrap(&s, func(parts ...string) {
		runtime.GC() // the parts must be visible to the collector, though they pass as bytes
		for _, part := range parts {
			heard += part
		}
	})
	Offer(func(_ string, to func(...string)) {
		o := Open(to)
		if o.Sink != &s {
			t.Error("the rule finds another sink")
		}
		to("a", string([]byte("bb")))
		o.Send("c")
		o.Send("d", string([]byte("ee")), "f")
		o.Send("g", "h")
	})("", to)
	if heard != "abbcdeefgh" {
		t.Errorf("it heard %q", heard)
	}
}

func TestMovesToASinkAllocateNothing(t *testing.T) {
	Enable()
	var last [3]int
	Offer(func(_ [3]int, to func(...[3]int)) {
		o := Open(to)
		if n := testing.AllocsPerRun(10, func() { o.SendInts(1, 2, 3) }); n != 0 || last != [3]int{1, 2, 3} {
			t.Errorf("%v allocations to send %v", n, last)
		}
	})(last, func(parts ...[3]int) { last = parts[0] })
}
