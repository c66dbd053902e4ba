package gamelib

import (
	"reflect"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/sink"
)

// DefaultLimit is the number of new positions that one question may examine
// before it fails with a [*LimitError]. See [Game.SetLimit].
const DefaultLimit = 4_000_000

// A Pair is a position made of two numbers: two heaps, or a board's sides.
type Pair = [2]int

// A Game is a rule over positions of type P, with the values found so far.
// It is not safe for concurrent use.
type Game[P comparable] struct {
	described
	name     string
	rule     *walk.Rule[P]
	known    Shortcuts[P]
	table    []int // the longest result of known.Table
	memo     walk.Memo[P]
	outcomes outcomes[P]
	size     func(P) int // nil for the default

	concurrent bool
}

type described = describe.Slot

// Shortcuts are what is known about a game beyond its rule: faster ways to the
// answers that the rule would give. Any field may be nil.
type Shortcuts[P comparable] struct {
	// Value returns the value of p, or false to leave p to the rule.
	Value func(p P) (value int, ok bool)
	// Table returns the values of heaps 0 to n-1 of a heap game. The game
	// does not change the result, and leaves it to Table to refuse a large n.
	Table func(n int) []int
	// Wins tells whether the player to move wins p played alone, for games
	// whose outcomes are easier than their values.
	Wins func(p P) bool
	// MovesTo reports every move from p that leaves the given value, and
	// returns true; or reports none and returns false to leave it to the rule.
	MovesTo func(p P, value int, to func(parts ...P)) bool
}

// New returns the game in which the moves from p are those that rule reports.
// The rule calls to once for each move, with the independent parts that the
// move leaves: usually one, several if it splits the position, or none. It
// must report the same moves whenever it is asked; see [Game.Forget]. The game
// never keeps the slice that to is given, so a rule may use one again.
func New[P comparable](rule func(p P, to func(parts ...P))) *Game[P] {
	if rule == nil {
		panic(fault.Argument("the rule is nil"))
	}
	return newGame(rule, sink.Offer(rule))
}

// newGame returns the game whose moves come from the user's function.
func newGame[P comparable](function any, moves func(P, func(...P))) *Game[P] {
	g := &Game[P]{rule: walk.NewRule(function, DefaultLimit, moves)}
	g.described, g.rule.Label = describe.NewSlot(g.rule), g.Label
	g.outcomes = newOutcomes(g)
	g.rule.OnForget = func() { g.table, g.memo, g.outcomes = nil, walk.Memo[P]{}, newOutcomes(g) }
	return g
}

// Whole is [New] for a rule whose every move leaves one position. It is faster
// in compiled code, because a call of to needs no slice. That function
// returns false once no more moves are needed, and the rule may then return at
// once, or take no notice.
func Whole[P comparable](rule func(p P, to func(P) bool)) *Game[P] {
	if rule == nil {
		panic(fault.Argument("the rule is nil"))
	}
	g := newGame(rule, func(p P, to func(...P)) {
		parts := make([]P, 1)
		rule(p, func(q P) bool {
			parts[0] = q
			to(parts...)
			return true
		})
	})
	g.rule.Steps = rule
	return g
}

// Heaps is [New] for games played on heaps, whose sizes cannot be negative.
//
// The rule is given a heap of n, and calls to once for each move, with the
// heaps that the move leaves: to(n-1) takes a stone, to(a, b) leaves two heaps,
// and to() leaves none. A heap for which it never calls to has no move.
//
//	// Take one stone, or split a heap in two.
//	g := gamelib.Heaps(func(n int, to func(...int)) {
//		if n > 0 {
//			to(n - 1)
//		}
//		for a := 1; a <= n/2; a++ {
//			to(a, n-a)
//		}
//	})
//	g.Values(8) // [0 1 2 0 2 0 2 0]
func Heaps(rule func(n int, to func(...int))) *Game[int] {
	return New(rule).Require(checkHeap)
}

func checkHeap(n int) error {
	if n < 0 {
		return fault.Argument("a heap cannot have the negative size %d", n)
	}
	return nil
}

// Pairs is [New] for games played on two numbers, neither of them negative.
func Pairs(rule func(p Pair, to func(...Pair))) *Game[Pair] {
	return New(rule).Require(func(p Pair) error {
		if p[0] < 0 || p[1] < 0 {
			return fault.Argument("the pair %s has a negative number", label(p))
		}
		return nil
	})
}

// Named sets the name by which tables and figures call g, and returns g.
func (g *Game[P]) Named(name string) *Game[P] {
	g.name = name
	return g
}

// Name returns the name set by [Game.Named], or "".
func (g *Game[P]) Name() string { return g.name }

// String returns the game's name, or a stand-in if it has none.
func (g *Game[P]) String() string {
	if g.name == "" {
		return "a game given by its rule"
	}
	return g.name
}

// With gives g its shortcuts, in place of any it had, and returns g.
func (g *Game[P]) With(s Shortcuts[P]) *Game[P] {
	if s.Table != nil {
		needs[int, P]("a table of values", "heaps")
	}
	g.known = s
	return g.uses(s.Value, s.Table, s.Wins, s.MovesTo)
}

// uses notes more functions on which g's answers depend, and returns g.
func (g *Game[P]) uses(functions ...any) *Game[P] {
	for _, f := range functions {
		if !reflect.ValueOf(f).IsNil() {
			g.rule.Stamp.Uses(f)
		}
	}
	g.rule.Stamp.Forget()
	g.rule.Era(false)
	return g
}

// Forget drops what g, and every solver made from it, has worked out, and
// returns g. Call it after changing anything that the rule depends on.
//
// In a notebook the kernel does so between cells. A game also guards itself: at
// each question it asks the rule again about some of the positions that it
// remembers, and forgets if their moves have changed. That check is a sample,
// and can miss a change that shows at few positions. In a long run of questions
// it is made only now and then, and a change that it finds late is an
// [*ArgumentError], since some answers may have been stale.
func (g *Game[P]) Forget() *Game[P] {
	g.rule.Forget()
	return g
}

// Canonical tells g which positions are the same game, and returns g. Each is
// then solved only as form(p), which must be a position with the same moves as
// p but for their forms; see [Sorted], [Reflected], [Rotated] and [Turned].
// Moves and graphs still show positions as the rule leaves them.
func (g *Game[P]) Canonical(form func(p P) P) *Game[P] {
	g.rule.Canonical = form
	return g.uses(form)
}

// Require narrows g's positions to those for which check returns nil, and
// returns g. A question about any other, or a move to one, panics with an
// [*ArgumentError] in the words of check's error.
func (g *Game[P]) Require(check func(p P) error) *Game[P] {
	earlier := g.rule.Check
	g.rule.Check = check
	if earlier != nil {
		g.rule.Check = func(p P) error {
			if err := earlier(p); err != nil {
				return err
			}
			return check(p)
		}
	}
	return g.uses(check)
}

// Check returns an [*ArgumentError] for the first of parts that is not a
// position of g, or nil.
func (g *Game[P]) Check(parts ...P) error {
	if g.rule.Check == nil {
		return nil
	}
	for _, p := range parts {
		if err := g.rule.Check(p); err != nil {
			return fault.Argument("%s", err.Error())
		}
	}
	return nil
}

func (g *Game[P]) mustCheck(parts ...P) { fault.Must(g.Check(parts...)) }

// ask begins a question about the sum of parts.
func (g *Game[P]) ask(parts []P) {
	g.mustCheck(parts...)
	g.rule.Era(false)
}

// SetLimit sets how many new positions one question may examine, and returns
// g. It also bounds the moves from one position, and the moves waiting to be
// examined at 8 times as many. It must be between 1 and 250 million.
func (g *Game[P]) SetLimit(positions int) *Game[P] {
	if positions < 1 || positions > 250_000_000 {
		panic(fault.Argument("the limit must be between 1 and 250000000 positions, not %d", positions))
	}
	g.rule.Limit = positions
	return g
}

// Limit returns the limit set by [Game.SetLimit], or [DefaultLimit].
func (g *Game[P]) Limit() int { return g.rule.Limit }

// Rule returns the function that defines g, with no checks or limits. Its to
// is given a new slice for each move, which it may keep.
func (g *Game[P]) Rule() func(p P, to func(parts ...P)) {
	moves := g.rule.Moves
	return func(p P, to func(parts ...P)) {
		moves(p, func(parts ...P) { to(slices.Clip(slices.Clone(parts))...) })
	}
}
