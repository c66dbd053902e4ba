package coins

import (
	"math/bits"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// TurningTurtles returns the game in which one or two coins are turned. A head
// in place p is worth p: the game is Nim.
func TurningTurtles() *Rule {
	return &Rule{
		name: "Turning Turtles",
		moves: func(place int, turn func(...int)) {
			turn()
			for p := 1; p < place; p++ {
				turn(p)
			}
		},
		formula: func(place int) int { return place },
		solve: func(place, want int, turn func(...int)) {
			if want == 0 {
				turn()
			} else if want < place {
				turn(want)
			}
		},
	}
}

// Twins returns the game in which exactly two coins are turned. A head in
// place p is worth p-1. Its [Product] with itself is Turning Corners.
func Twins() *Rule {
	return &Rule{
		name: "Twins",
		moves: func(place int, turn func(...int)) {
			for p := 1; p < place; p++ {
				turn(p)
			}
		},
		formula: func(place int) int { return place - 1 },
		solve: func(place, want int, turn func(...int)) {
			if want < place-1 {
				turn(want + 1)
			}
		},
	}
}

// MockTurtles returns the game in which one, two or three coins are turned.
// The values are 1, 2, 4, 7, 8, ..., the numbers with an odd count of binary ones.
func MockTurtles() *Rule {
	return &Rule{
		name: "Mock Turtles",
		moves: func(place int, turn func(...int)) {
			turn()
			for q := 1; q < place; q++ {
				turn(q)
				for p := 1; p < q; p++ {
					turn(p, q)
				}
			}
		},
		formula: func(place int) int { return odious(place - 1) },
		solve: func(place, want int, turn func(...int)) {
			switch half := want / 2; {
			case want == 0:
				turn()
			case want == odious(half):
				if half < place-1 {
					turn(half + 1)
				}
			default: // two coins, whose places less 1 have the XOR half
				top := 1 << (bits.Len(uint(half)) - 1)
				for q := top; q < place-1; q = (q + 1) | top {
					turn((q^half)+1, q+1)
				}
			}
		},
	}
}

// odious returns the nth number, from 0, with an odd count of binary ones.
func odious(n int) int { return 2*n + 1 - bits.OnesCount(uint(n))%2 }

// Ruler returns the game in which any unbroken run of coins is turned. A head
// is worth the largest power of 2 that divides its place.
func Ruler() *Rule {
	return &Rule{
		name: "Ruler",
		moves: func(place int, turn func(...int)) {
			var run []int
			for p := place - 1; p >= 0; p-- {
				turn(run...)
				run = append(run, p)
			}
		},
		formula: func(place int) int { return place & -place },
		solve: func(place, want int, turn func(...int)) {
			// Places 1 to n are together worth n ^ n>>1, a Gray code. Undo it
			// to find the last place before the run.
			before := want ^ (place - 1) ^ (place-1)>>1
			for shift := 1; shift < 64; shift *= 2 {
				before ^= before >> shift
			}
			if before >= place {
				return
			}
			checkListed(place - before)
			run := make([]int, place-1-before)
			for i := range run {
				run[i] = before + 1 + i
			}
			turn(run...)
		},
	}
}

// MaxTurnipsPlace is the last place for a head in a won row of [Turnips] whose
// winning moves are listed.
const MaxTurnipsPlace = 100_000_000

// Turnips returns the game in which three equally spaced coins are turned.
// Write a head's place less 1 in base 3. With no digit 2 it is worth 0; with
// its last 2 in the kth digit from the right, it is worth place k of
// [MockTurtles].
func Turnips() *Rule {
	value := func(place int) int {
		for n, digit := place-1, 0; n > 0; n, digit = n/3, digit+1 {
			if n%3 == 2 {
				return odious(digit)
			}
		}
		return 0
	}
	return &Rule{
		name: "Turnips",
		moves: func(place int, turn func(...int)) {
			for gap := 1; gap <= (place-1)/2; gap++ {
				turn(place-2*gap, place-gap)
			}
		},
		formula: value,
		solve: func(place, want int, turn func(...int)) {
			fault.AtMost(place, MaxTurnipsPlace, "places when listing the winning moves of Turnips", "")
			task := walk.Start("Turnips spacings", place/2)
			defer task.End()
			for gap := 1; 2*gap < place; gap++ {
				task.Step()
				if value(place-2*gap)^value(place-gap) == want {
					turn(place-2*gap, place-gap)
				}
			}
		},
	}
}
