package prover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
	"github.com/grundybook/grundybook/internal/numbers"
)

// ask runs a question about a proved game, on a copy with a budget of its own.
func ask(t *verify.Theorem, steps int64, f func(g *verify.Game)) error {
	m := newMeter("reading a proof", steps)
	defer m.end()
	return m.attempt(steps, func() { f(t.Game().Spending(m.spend)) })
}

func mustAsk(t *verify.Theorem, f func(g *verify.Game)) {
	if err := ask(t, Steps, f); err != nil {
		panic(fault.Limit("steps", Steps, "%v", err))
	}
}

// Loses reports whether the mover loses a position, in time linear in its digits.
func Loses(t *verify.Theorem, position []int) bool { return t.Game().Space.Has(t.Losing(), position) }

// Value returns the nim-value of a position, from a theorem about values.
func Value(t *verify.Theorem, position []int) int {
	var value []int
	mustAsk(t, func(g *verify.Game) {
		at := []*automaton.DFA{g.Space.Point(g.Tracks, position), t.Values()}
		value = g.Space.Least(g.Space.Some(at, func(v automaton.Var) bool { return v != verify.Value }))
	})
	if value == nil {
		panic(fault.Limit("bits in a nim-value", 63, "at %s", numbers.Label(position)))
	}
	return value[0]
}

// MovesTo returns the moves from a position that leave a given nim-value, each as
// the numbers that it leaves, sorted, and only the first of those that leave the
// same parts. A value of 0 asks for the winning moves, and needs no theorem about
// values.
//
// If there are more than limit, or one leaves a number past an int, it returns
// only some, and complete is false.
func MovesTo(t *verify.Theorem, position []int, value, limit int) (moves [][]int, complete bool) {
	complete = true
	mustAsk(t, func(g *verify.Game) {
		s, here := g.Space, g.Space.Point(g.Tracks, position)
		for _, m := range g.Moves {
			// Fixing the position first keeps every automaton as short as its digits.
			m.When = []*automaton.DFA{s.Every(append([]*automaton.DFA{here}, m.When...))}
			var when []*automaton.DFA
			if value == 0 && len(m.Parts) <= 1 {
				when = g.ToLosing(m, t.Losing(), t.Misere())
			} else {
				when = append(g.ToValue(m, t.Values()), s.Point([]automaton.Var{verify.Value}, []int{value}))
			}
			left := slices.Concat(m.Parts...)
			set := s.Some(when, func(v automaton.Var) bool { return !slices.Contains(left, v) })
			members, all := s.Members(set, limit)
			complete = complete && all
			for _, member := range members {
				move := make([]int, len(left))
				for i, v := range left {
					move[i] = member[slices.Index(set.Vars, v)]
				}
				moves = append(moves, move)
			}
		}
	})
	slices.SortFunc(moves, slices.Compare)
	seen := map[string]bool{}
	moves = slices.DeleteFunc(moves, func(move []int) bool {
		key := fmt.Sprint(slices.SortedFunc(slices.Chunk(move, len(position)), slices.Compare))
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
	return moves, complete && len(moves) <= limit
}

// Describes reports whether a condition is shown to hold in exactly the losing
// positions of a theorem.
func Describes(t *verify.Theorem, condition *notation.Expr) (same bool) {
	err := ask(t, Steps/16, func(g *verify.Game) { same = g.Condition(condition).Equal(t.Losing()) })
	return err == nil && same
}

// Examples returns the least position in which the mover loses although there is
// a move, and the least in which the mover wins by a move. Either may be nil.
func Examples(t *verify.Theorem) (lost, won []int) {
	_ = ask(t, Steps/16, func(g *verify.Game) { // a proof can be shown without them
		s, movable := g.Space, g.Movable()
		lost, won = s.Least(s.And(movable, t.Losing())), s.Least(s.Minus(movable, t.Losing()))
	})
	return lost, won
}

// CheckPosition returns an error unless the numbers are a position of the game.
func CheckPosition(t *verify.Theorem, position []int) error {
	g := t.Game()
	switch {
	case len(position) != len(g.Tracks):
		return fault.Argument("a position is the numbers %s; %d were given", strings.Join(g.Rule.Names, ", "), len(position))
	case slices.Min(position) < 0:
		return fault.Argument("%s has a negative number", numbers.Label(position))
	case !g.Space.Has(g.Domain, position):
		return fault.Argument("%s is not a position: the rule asks that %v", numbers.Label(position), g.Rule.Where)
	}
	return nil
}

// Unlisted is the error for a list of moves that [MovesTo] left incomplete.
func Unlisted(some [][]int, limit int) error {
	if len(some) < limit {
		return fault.Limit("bits in a number", 63, "a winning move leaves a larger one")
	}
	return fault.Limit("winning moves in a list", limit, "one of them leaves %s", numbers.Label(some[0]))
}
