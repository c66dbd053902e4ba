package period

import (
	"fmt"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// A Comparison says where the values of two heap games first differ.
type Comparison struct {
	Games [2]string
	// Heap is the least heap whose values differ, or -1 if none below Heaps does.
	Heap   int
	Values [2]int // of Heap, in each game
	Heaps  int
}

// Compare looks for the first heap below maxHeaps to which a and b give
// different values. It computes at most about twice as many as it needs.
func Compare(a, b *gamelib.Game[int], maxHeaps int) Comparison {
	if a == nil || b == nil {
		panic(fault.Argument("a game to compare is nil"))
	}
	checkHeaps(maxHeaps)
	c := Comparison{Games: [2]string{a.String(), b.String()}, Heap: -1, Heaps: maxHeaps}
	for n := 0; n < maxHeaps; {
		end := min(maxHeaps, max(64, 2*n))
		for x, y := a.Values(end), b.Values(end); n < end; n++ {
			if x[n] != y[n] {
				c.Heap, c.Values = n, [2]int{x[n], y[n]}
				return c
			}
		}
	}
	return c
}

// String states the comparison in a sentence.
func (c Comparison) String() string {
	if c.Heap < 0 {
		return fmt.Sprintf("%s and %s agree on heaps 0 to %d; larger heaps were not compared.", c.Games[0], c.Games[1], c.Heaps-1)
	}
	return fmt.Sprintf("%s and %s first differ at heap %d, where their values are %d and %d.", c.Games[0], c.Games[1],
		c.Heap, c.Values[0], c.Values[1])
}
