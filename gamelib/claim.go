package gamelib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Verdict is the result of trying a claim on small positions.
type Verdict struct {
	Holds bool
	// Counterexample is the position with the smallest total on which the claim
	// is false; among those the shortest, then the first in dictionary order.
	Counterexample []int
	// Checked counts the positions tried, and Scope says which were on offer.
	Checked int
	Scope   string
}

// ForAll tries a claim on all numbers from 0 to largest, smallest total first.
// The claim is a func(n int) bool, a func(a, b int) bool and so on, or takes
// one array such as a [Pair]. More than 100 million cases are refused. If the
// claim panics, the panic goes on with the input added to its message.
func ForAll(largest int, claim any) *Verdict { return ForAllIn(0, largest, claim) }

// ForAllIn is [ForAll] for the numbers from least to largest, as for a problem
// whose numbers start at 1.
func ForAllIn(least, largest int, claim any) *Verdict {
	f, err := smallcases.NewFunc(claim)
	if err != nil || !f.IsClaim() || f.Arity == 0 {
		panic(fault.Argument("a claim must look like func(a, b int) bool, with one or more ints, but this is %s; "+
			"for lists of heaps use ForAllHeaps", typed(claim)))
	}
	if least < 0 {
		panic(fault.Argument("the numbers cannot start at %d, which is negative", least))
	}
	space := smallcases.Space{Shortest: f.Arity, Longest: f.Arity, Min: least, Max: largest}
	return checkClaim(space, func(p []int) bool { return f.Call(p).(bool) })
}

// ForAllHeaps is [ForAll] for every list of 1 to most heaps, each of 0 to
// largest stones.
func ForAllHeaps(most, largest int, claim func(heaps []int) bool) *Verdict {
	if most < 1 || most > smallcases.MaxLength {
		panic(fault.Argument("the number of heaps must be between 1 and %d, not %d", smallcases.MaxLength, most))
	}
	if claim == nil {
		panic(fault.Argument("the claim is nil"))
	}
	space := smallcases.Space{Shortest: 1, Longest: most, Max: largest}
	return checkClaim(space, func(p []int) bool { return claim(slices.Clone(p)) })
}

func checkClaim(space smallcases.Space, claim func([]int) bool) *Verdict {
	space.MustFit()
	t := walk.Start("checking a claim", space.Size())
	defer t.End()
	v := &Verdict{Holds: true, Scope: space.String()}
	for p := range space.All() {
		t.Step()
		v.Checked++
		if !tryClaim(claim, p) {
			v.Holds, v.Counterexample = false, slices.Clone(p)
			break
		}
	}
	return v
}

// tryClaim names p in any panic. This package's errors keep their types, and a
// cycle names its positions already.
func tryClaim(claim func([]int) bool, p []int) bool {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		blame := func(text string) string { return smallcases.Blamed("the claim", p, text).Error() }
		switch e := r.(type) {
		case *ArgumentError:
			panic(&ArgumentError{blame(e.Reason)})
		case *AssertionError:
			panic(&AssertionError{blame(e.Reason)})
		case *LimitError:
			named := *e
			named.Hint = strings.TrimSuffix(blame(e.Hint), ": ")
			panic(&named)
		case *CycleError:
			panic(e)
		}
		panic(smallcases.Blamed("the claim", p, r))
	}()
	return claim(p)
}

// String gives the counterexample, or says how far the check looked.
func (v *Verdict) String() string {
	if v.Holds {
		return fmt.Sprintf("No counterexample in %s: %s.", numbers.Count(v.Checked, "case"), v.Scope)
	}
	return fmt.Sprintf("False. The smallest counterexample is %s, found in case %d of trying %s.",
		numbers.Label(v.Counterexample), v.Checked, v.Scope)
}

// MustHold returns v, or panics with an [*AssertionError] if the claim failed.
func (v *Verdict) MustHold() *Verdict {
	if !v.Holds {
		panic(fault.Assertion("%s", "the claim is false at "+numbers.Label(v.Counterexample)))
	}
	return v
}

// MustFailAt returns v, or panics with an [*AssertionError] unless the given
// position is the smallest counterexample.
func (v *Verdict) MustFailAt(position ...int) *Verdict {
	if v.Holds || !slices.Equal(v.Counterexample, position) {
		panic(fault.Assertion("the claim should first fail at %s. %v", numbers.Label(position), v))
	}
	return v
}
