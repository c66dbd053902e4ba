// Package heaps holds what is known about a heap game beyond its moves: the
// compact table of its values, and the theorem, if any, by which a finite
// check proves them periodic. Package heapgame makes this the description of
// its games, and package period finds it there.
package heaps

import (
	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
)

// Max is the greatest number of heaps in any table.
const Max = 1 << 30

// maxInts bounds a table that is copied out at eight bytes a value.
const maxInts = 1 << 27

// A Family describes the values of one game.
type Family struct {
	Name  string
	Table *sieve.Table
	Limit int // the most heaps that Table may hold
	// SearchLimit, if not 0, is the most that a search for a pattern asks for.
	SearchLimit int
	// Anonymous says that the rule is a caller's function, so that no file can
	// be told to belong to it.
	Anonymous bool

	Theorem Theorem
	// Reach is the largest number in the rule: the most that a move takes, or
	// in an all-but game the most that it may not take.
	Reach int
	// First is the least heap at which the theorem's check may start.
	First int

	proof *Proof
}

// Of returns the Family that describes g, or nil.
func Of(g *gamelib.Game[int]) *Family {
	if g == nil {
		panic(fault.Argument("the game is nil"))
	}
	if d, ok := describe.Of[interface{ Family() *Family }](g); ok {
		describe.Rule[int](g).Era(true)
		return d.Family()
	}
	return nil
}

// Family returns f. Any description of a rule with this method is a heap
// game's, unless it returns nil.
func (f *Family) Family() *Family { return f }

// Shortcuts returns the ways in which f speeds up its game.
func (f *Family) Shortcuts() gamelib.Shortcuts[int] {
	return gamelib.Shortcuts[int]{
		Value: func(n int) (int, bool) { return f.Value(n), true },
		Table: func(n int) []int {
			f.admit(n, min(f.Limit, maxInts))
			return f.Values(n).Ints()
		},
	}
}

func (f *Family) admit(n, limit int) {
	if n < 0 {
		panic(fault.Argument("cannot list the values of %d heaps", n))
	}
	if n > limit {
		panic(fault.Limit("heaps", limit, "a table of %d values of %s was asked for", n, f.Name))
	}
}

// Values returns the values of heaps 0 to n-1, and brings the checkpoint, if
// there is one, up to date.
func (f *Family) Values(n int) sieve.Values {
	f.admit(n, f.Limit)
	defer f.save()
	return f.extend(n)
}

func (f *Family) extend(n int) sieve.Values {
	fault.Must(f.Table.Extend(n))
	return f.Table.Values().Slice(0, n)
}

func (f *Family) save() { fault.Must(f.Table.Save()) }

// quickProof is how many heaps Value spends on a period before it refuses a
// heap beyond the table's limit.
const quickProof = 1 << 16

// Value returns the value of heap n, from the period if one can be proved with
// less work than the table would take.
func (f *Family) Value(n int) int {
	if n < f.Table.Len() {
		return f.Table.At(n)
	}
	if f.proof == nil && n > quickProof {
		if n < f.Limit {
			f.Prove(n + 1)
		} else {
			f.Prove(quickProof)
		}
	}
	if p := f.proof; p != nil {
		laps := (n - p.Preperiod) / p.Period
		return f.Table.At(n-laps*p.Period) + laps*p.Saltus
	}
	if n >= f.Limit {
		panic(fault.Limit("heaps", f.Limit, "heap %d of %s is beyond the table, and no period is proved", n, f.Name))
	}
	// Grow by a fraction, so that asking for each heap in turn stays cheap.
	return f.Values(min(f.Limit, max(n+1, f.Table.Len()*5/4))).At(n)
}
