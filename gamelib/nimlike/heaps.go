// Package nimlike has four relatives of Nim whose heaps cannot be played
// separately: [Staircase] Nim, [Moore]'s Nim, [Fibonacci] Nim and [Euclid]'s
// game.
//
// Each is a [gamelib.Game] that knows its theorem, so that the winner and the
// winning moves come at once for heaps of any size.
package nimlike

import (
	"math"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/numbers"
)

// MaxListed bounds a list of moves from one [Heaps]: its length times the
// number of heaps.
const MaxListed = 2_000_000

// Heaps is a row of heaps that together make one position. It is immutable and
// comparable.
type Heaps struct{ sizes numbers.Packed }

// Row returns the row of heaps with the given sizes, whose total must fit an int.
func Row(sizes ...int) Heaps {
	total := 0
	for i, n := range sizes {
		if n < 0 {
			panic(fault.Argument("heap %d cannot have the negative size %d", i+1, n))
		}
		if total += n; total < 0 {
			panic(fault.Limit("counters in a row of heaps", math.MaxInt, ""))
		}
	}
	return Heaps{numbers.Pack(sizes...)}
}

// Sizes returns the sizes of the heaps, in order.
func (h Heaps) Sizes() []int { return h.sizes.Ints() }

// String writes the sizes as a tuple: "(3, 0, 2)".
func (h Heaps) String() string {
	return "(" + numbers.Join(h.Sizes(), ", ") + ")"
}

// lister adapts to so that it takes sizes, and holds it to MaxListed.
func lister(to func(...Heaps)) func(sizes []int) {
	listed := 0
	return func(sizes []int) {
		listed += len(sizes)
		fault.AtMost(listed, MaxListed, "heaps in one list of moves", "")
		to(Heaps{numbers.Pack(sizes...)})
	}
}
