// Package describe lets a game carry the description of its own rule: a heap
// family, or a rule given as text. The package that makes a game sets the
// description, and any other asks it for an ability with [Of].
package describe

import (
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A Slot is embedded in every gamelib.Game, to which it adds nothing exported.
type Slot struct {
	description any
	rule        any // a *walk.Rule
	fixed       *bool
}

// NewSlot returns the slot of a game with the given rule.
func NewSlot[P comparable](r *walk.Rule[P]) Slot {
	return Slot{rule: r, fixed: &r.Fixed}
}

func (s *Slot) slot() *Slot { return s }

// A Game is a *gamelib.Game of any type of position.
type Game interface{ slot() *Slot }

// Set makes d the description of g's rule, which can then never change, and
// returns g.
func Set[G Game](g G, d any) G {
	g.slot().description = d
	return Fixed(g)
}

// Fixed says that g's rule is the library's own and never changes, so that it
// needs no guard. It returns g.
func Fixed[G Game](g G) G {
	*g.slot().fixed = true
	return g
}

// Of returns the description of g's rule if it is a D, which may be a concrete
// type or an ability such as [Outcomes].
func Of[D any](g Game) (D, bool) {
	d, ok := g.slot().description.(D)
	return d, ok
}

// Rule returns g's rule as a walk takes it. A solver that remembers anything
// begins each question with [walk.Rule.Era], and forgets if that has changed.
func Rule[P comparable](g Game) *walk.Rule[P] { return g.slot().rule.(*walk.Rule[P]) }

// Outcomes is the ability to find who wins without calling the rule.
type Outcomes interface {
	// Losing calls yield, in lexicographic order, with each losing position
	// whose number i is below bounds[i]; it may reuse the slice. It returns
	// false, having yielded none, to leave the question to the rule.
	Losing(bounds []int, misere bool, yield func(numbers []int)) bool
}

// Values is the ability to tabulate nim-values without calling the rule.
type Values interface {
	// Values returns a new slice of the values of all positions whose number i
	// is below bounds[i], in lexicographic order, with -1 for what is not a
	// position. It returns nil to leave the question to the rule.
	Values(bounds []int) []int
}
