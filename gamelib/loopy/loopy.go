// Package loopy solves games in which play can return to a position, or go on
// for ever. A player with no move loses, and endless play is a draw.
//
// Outcomes and remoteness take time and memory linear in the number of moves.
// Values, which sums need, are found when first asked for: in linear time if
// there is no cycle, and otherwise in one linear pass for each finite value.
//
// Questions panic with gamelib's errors on a bad position; see [gamelib.Try].
package loopy

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A Solution holds the outcome of every position of a game, or of every one
// within a bound. It is not safe for concurrent use.
type Solution[P comparable] struct {
	board
	// Node i is positions[i]. A game given by a rule has two nodes more: for
	// the moves that leave nothing, and for those that go beyond the bound.
	positions []P
	index     func(P) (int, bool)
	game      *gamelib.Game[P] // it checks and names positions
	// era is that of the game's rule. A solution of a graph has no rule.
	rule *walk.Rule[P]
	era  uint64
}

// ask begins a question, and solves the game again if its rule has changed. The
// caller defers the function that it returns.
func (s *Solution[P]) ask(table bool) (done func()) {
	if s.rule == nil {
		return func() {}
	}
	if s.rule.Era(table) != s.era {
		*s = *Within(s.game, s.positions)
	}
	s.rule.Hold()
	return s.rule.Release
}

// Solve solves the game of sliding a token along the edges of g. Nodes and
// edges that g gains afterwards are not part of the solution.
func Solve(g *gamelib.Graph) *Solution[string] {
	if g == nil {
		panic(fault.Argument("the graph is nil"))
	}
	s := &Solution[string]{positions: g.Names(), index: g.Index, game: g.Game()}
	s.next = adjacency{make([]int32, 1, g.Len()+1), make([]int32, 0, g.Edges())}
	for u := range g.Len() {
		for _, v := range g.Successors(u) {
			s.next.to = append(s.next.to, int32(v))
		}
		s.next.endNode()
	}
	s.solve()
	return s
}

// Within solves the given positions of g, whose moves must not split a
// position. A move to any other position goes beyond the bound: a win, loss or
// draw is reported only if it holds whatever lies there, and otherwise the
// outcome is [Unknown]. For a finite game, pass [gamelib.Game.Reachable].
func Within[P comparable](g *gamelib.Game[P], positions []P) *Solution[P] {
	checkSize(g, float64(len(positions)))
	fault.Must(g.Check(positions...))
	t := walk.Start("listing moves", 0)
	defer t.End()
	var numbers walk.Numbering[P]
	for _, p := range positions {
		t.Step()
		numbers.Of(p)
	}
	rule := describe.Rule[P](g)
	s := &Solution[P]{game: g, positions: numbers.Positions, rule: rule, era: rule.Era(true)}
	rule.Hold()
	defer rule.Release()
	s.index = func(p P) (int, bool) {
		id := numbers.Find(p)
		return int(id) - 1, id > 0
	}
	nothing, beyond := len(s.positions), len(s.positions)+1
	s.next.endNode()
	for _, p := range s.positions {
		rule.Watch(p, func(parts ...P) {
			t.Step()
			if len(s.next.to) == 8*g.Limit() {
				panic(fault.Adjustable("moves", 8*g.Limit(), "reached %s; lower the bound, or", g.Label(p)))
			}
			v, inside := nothing, true
			if len(parts) > 1 {
				panic(fault.Argument("the rule splits %s into %s, "+
					"but a game with cycles must be given as whole positions", g.Label(p), g.Label(parts...)))
			} else if len(parts) == 1 {
				v, inside = s.index(parts[0])
			}
			if !inside {
				rule.CheckMove(p, parts[0])
				v = beyond
			}
			s.next.to = append(s.next.to, int32(v))
		})
		s.next.endNode()
	}
	bounded := slices.Contains(s.next.to, int32(beyond))
	s.next.endNode()
	if bounded {
		s.next.to = append(s.next.to, int32(beyond))
		s.next.endNode()
	}
	if s.solve(); bounded {
		s.doubt(int32(beyond))
	}
	return s
}

func checkSize[P comparable](g *gamelib.Game[P], positions float64) {
	if g == nil {
		panic(fault.Argument("the game is nil"))
	}
	if positions > float64(g.Limit()) {
		panic(fault.Adjustable("positions", g.Limit(), "the bound holds %.0f; lower it, or", positions))
	}
}

// Heaps is [Within] for the heaps from smallest to largest.
func Heaps(g *gamelib.Game[int], smallest, largest int) *Solution[int] {
	if largest < smallest {
		panic(fault.Argument("there are no heaps from %d to %d", smallest, largest))
	}
	checkSize(g, float64(uint(largest-smallest))+1)
	heaps := make([]int, largest-smallest+1)
	for i := range heaps {
		heaps[i] = smallest + i
	}
	return Within(g, heaps)
}

// Pairs is [Within] for the positions of g with both numbers from 0 to largest.
func Pairs(g *gamelib.Game[gamelib.Pair], largest int) *Solution[gamelib.Pair] {
	if largest < 0 {
		panic(fault.Argument("there are no numbers from 0 to %d", largest))
	}
	side := float64(largest) + 1
	checkSize(g, side*side)
	var pairs []gamelib.Pair
	for a := range largest + 1 {
		for b := range largest + 1 {
			if p := (gamelib.Pair{a, b}); g.Check(p) == nil {
				pairs = append(pairs, p)
			}
		}
	}
	return Within(g, pairs)
}

// node returns the number of a position, or -1 if it is beyond the bound.
func (s *Solution[P]) node(p P) int32 {
	if u, ok := s.index(p); ok && u < len(s.positions) {
		return int32(u)
	}
	fault.Must(s.game.Check(p))
	return -1
}

// closed tells whether all play from each of parts stays within the bound.
func (s *Solution[P]) closed(parts ...P) bool {
	closed := true
	for _, p := range parts {
		if u := s.node(p); u < 0 || s.open != nil && s.open[u] {
			closed = false
		}
	}
	return closed
}

// Outcome returns the outcome of the sum of parts. A sum of several is
// [Unknown] if play from any of them can leave the bound.
func (s *Solution[P]) Outcome(parts ...P) Outcome {
	defer s.ask(false)()
	if len(parts) == 1 {
		if u := s.node(parts[0]); u >= 0 {
			return s.outcome(u)
		}
	}
	if !s.closed(parts...) {
		return Unknown
	}
	return s.Value(parts...).Outcome()
}

// Remoteness returns how many moves play lasts from p when the winner hurries
// and the loser delays, or -1 if p is not a win or a loss. If there is a bound,
// the winner keeps within it, and might be quicker without it.
func (s *Solution[P]) Remoteness(p P) int {
	defer s.ask(false)()
	if u := s.node(p); u >= 0 {
		return int(s.remoteness[u])
	}
	return -1
}

// Value returns the generalised Sprague-Grundy value of the sum of parts. It
// refuses a part from which play can leave the bound.
func (s *Solution[P]) Value(parts ...P) Value {
	defer s.ask(false)()
	var total Value
	for _, p := range parts {
		if !s.closed(p) {
			panic(fault.Argument("the value of %s is unknown, since play from it can leave the bound", s.game.Label(p)))
		}
		total = total.Plus(s.valueOf(s.node(p)))
	}
	return total
}

// BestMoves returns the moves of best play from the sum of parts, or none if
// its outcome is unknown. From a draw they are the moves that keep the draw.
// From a win they make progress: a player who always takes one wins in the
// end, which is not so for every move to a lost position. For a single part
// they are the quickest wins, or the slowest losses.
func (s *Solution[P]) BestMoves(parts ...P) []gamelib.Move[P] {
	defer s.ask(false)()
	outcome := s.Outcome(parts...)
	if outcome == Unknown {
		return nil
	}
	best := s.bestAlone
	if len(parts) > 1 {
		best = s.bestInSum(parts, outcome)
	}
	return gamelib.New(func(p P, to func(...P)) {
		u := s.node(p)
		for _, v := range s.next.of(u) {
			if best(u, v) {
				to(s.parts(v)...)
			}
		}
	}).SetLimit(s.game.Limit()).Moves(parts...)
}

// parts returns what a move to node v leaves: one position, or nothing.
func (s *Solution[P]) parts(v int32) []P { return s.positions[v:min(int(v)+1, len(s.positions))] }

// bestAlone tells whether the move of a lone token from u to v is best.
func (b *board) bestAlone(u, v int32) bool {
	if b.remoteness[u] < 0 {
		return b.outcome(v) == Draw
	}
	return b.remoteness[v] == b.remoteness[u]-1
}

// bestInSum returns the test of whether moving a token from u to v is best.
//
// The winner leaves a loss with the least total rank. That total falls every
// two moves: a move that lowers a value lowers the rank, and any other can be
// answered by a move back to the same value at a lower rank.
func (s *Solution[P]) bestInSum(parts []P, outcome Outcome) func(u, v int32) bool {
	rest := map[int32]Value{} // the value of the other tokens
	for i, p := range parts {
		if _, ok := rest[s.node(p)]; !ok {
			rest[s.node(p)] = s.Value(parts[:i]...).Plus(s.Value(parts[i+1:]...))
		}
	}
	leaves := func(u, v int32) Outcome { return rest[u].Plus(s.valueOf(v)).Outcome() }
	if outcome != Win {
		return func(u, v int32) bool { return outcome == Loss || leaves(u, v) == Draw }
	}
	least := int32(len(s.rank))
	for u := range rest {
		for _, v := range s.next.of(u) {
			if leaves(u, v) == Loss {
				least = min(least, s.rank[v]-s.rank[u])
			}
		}
	}
	return func(u, v int32) bool { return s.rank[v]-s.rank[u] == least && leaves(u, v) == Loss }
}

// Positions returns the positions within the bound that have an outcome, in
// the order they were given.
func (s *Solution[P]) Positions(outcome Outcome) []P {
	defer s.ask(true)()
	var found []P
	for u, p := range s.positions {
		if s.outcome(int32(u)) == outcome {
			found = append(found, p)
		}
	}
	return found
}

// Table lists the positions, or all of them if none is given, each with its
// outcome, its remoteness, its value if known, and one best move. Losses are marked.
func (s *Solution[P]) Table(positions ...P) *gamelib.Table {
	defer s.ask(true)()
	if len(positions) == 0 {
		positions = s.positions
	}
	b := walk.Start("making the table", 0)
	defer b.End()
	t := gamelib.NewTable("", "position", "outcome", "remoteness", "value", "best move")
	valued := false
	for row, p := range positions {
		b.Step()
		outcome, far, value, move := s.Outcome(p), "", "", ""
		if outcome == Win || outcome == Loss {
			far = strconv.Itoa(s.Remoteness(p))
		}
		if s.closed(p) {
			value = s.Value(p).String()
			valued = valued || s.Remoteness(p) != 0
		}
		if u := s.node(p); outcome != Unknown {
			if i := slices.IndexFunc(s.next.of(u), func(v int32) bool { return s.bestAlone(u, v) }); i >= 0 {
				move = s.game.Label(s.parts(s.next.of(u)[i])...)
			}
		}
		if t.Add(s.game.Label(p), outcome, far, value, move); outcome == Loss {
			t.Mark(row, 1)
		}
	}
	if !valued && s.open != nil {
		t.Header = slices.Delete(t.Header, 3, 4)
		for i, row := range t.Rows {
			t.Rows[i] = slices.Delete(row, 3, 4)
		}
	}
	return t
}

// shown is the number of positions that a solution shows of itself.
const shown = 50

func (s *Solution[P]) summary() *gamelib.Table {
	defer s.ask(true)()
	t := s.Table(s.positions[:min(len(s.positions), shown)]...)
	var counts [Unknown + 1]int
	for u := range s.positions {
		counts[s.outcome(int32(u))]++
	}
	t.Title = fmt.Sprintf("For the player to move: %d won, %d lost, %d drawn", counts[Win], counts[Loss], counts[Draw])
	if counts[Unknown] > 0 {
		t.Title += fmt.Sprintf(", %d unknown", counts[Unknown])
	}
	if len(s.positions) > shown {
		t.Note = fmt.Sprintf("The first %d of %d positions.", shown, len(s.positions))
	}
	return t
}

// String counts the outcomes and lists the first 50 positions.
func (s *Solution[P]) String() string { return s.summary().String() }

// HTML is [Solution.String] as an HTML fragment.
func (s *Solution[P]) HTML() string { return s.summary().HTML() }
