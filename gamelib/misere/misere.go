// Package misere plays games by the misère rule: the player who makes the last
// move loses.
//
// The Sprague-Grundy theorem does not hold under this rule. What takes its
// place for one game is a [Quotient], and for all games at once a [Form].
//
// A [Solver] answers from a quotient where it can soon find one. Otherwise it
// searches whole sums, and its cost grows with the number of different sums
// that play can reach. Two things keep that number down, and neither changes an
// outcome: parts with the same moves are one part, and a part that equals a Nim
// heap in every sum is replaced by it.
//
// Questions panic with gamelib's errors on a cycle, a bad position, or a search
// past the game's limit of positions, or 8 times as many moves; see
// [gamelib.Try] and [gamelib.Game.SetLimit].
package misere

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/dense"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A Solver answers questions about one game under the misère rule, and
// remembers what it has found. It is not safe for concurrent use.
type Solver[P comparable] struct {
	game *gamelib.Game[P]
	memo walk.Memo[P] // the form of each part
	*search
	// The quotient last asked for, and the one found to answer other questions.
	asked, shortcut *growing[P]
	era             uint64 // of the game's rule
}

// New returns a solver for g.
func New[P comparable](g *gamelib.Game[P]) *Solver[P] {
	if g == nil {
		panic(fault.Argument("the game is nil"))
	}
	return &Solver[P]{game: g, search: newSearch()}
}

// Heaps is [New] for a game on heaps.
func Heaps(g *gamelib.Game[int]) *Solver[int] { return New(g) }

// Pairs is [New] for a game on pairs.
func Pairs(g *gamelib.Game[gamelib.Pair]) *Solver[gamelib.Pair] { return New(g) }

// prepare comes before every question about the sum of parts.
func (s *Solver[P]) prepare(parts []P) {
	fault.Must(s.game.Check(parts...))
	if era := describe.Rule[P](s.game).Era(false); era != s.era {
		*s = Solver[P]{game: s.game, search: newSearch(), era: era}
	}
}

// start begins a search. The caller defers s.budget.End.
func (s *Solver[P]) start() {
	s.budget, s.limit = walk.Start("searching misère play", 0).Until(s.game.Limit()), s.game.Limit()
	s.examined, s.stored, s.tried = 0, 0, 0
}

// ask is prepare and start.
func (s *Solver[P]) ask(parts []P) {
	s.prepare(parts)
	s.start()
}

// Wins tells whether the player to move wins the sum of parts. A player who
// has no move wins.
func (s *Solver[P]) Wins(parts ...P) (wins bool) {
	s.answer(parts, func() { wins = s.wins(s.sumOf(parts)) }, func(q *Quotient[P]) { wins = q.Wins(parts...) })
	return wins
}

// WinningMoves returns every move that leaves the opponent a lost sum.
func (s *Solver[P]) WinningMoves(parts ...P) (moves []gamelib.Move[P]) {
	s.answer(parts, func() {
		if s.wins(s.sumOf(parts)) {
			moves = slices.DeleteFunc(s.game.Moves(parts...), func(m gamelib.Move[P]) bool {
				return s.wins(s.sumOf(m.After()))
			})
		}
	}, func(q *Quotient[P]) { moves = s.movesBy(q, parts) })
	return moves
}

// Form returns the canonical form of the sum of parts.
func (s *Solver[P]) Form(parts ...P) (total Form) {
	s.prepare(parts)
	a := newAdder(s.game.Limit())
	defer a.End()
	var memo walk.Memo[P]
	forms := make([]Form, 1)
	fold := walk.NewFold(describe.Rule[P](s.game), &memo, a.Budget, func(moves []int32) int {
		var options []Form
		var option Form
		for _, entry := range moves {
			option = a.add(option, forms[memo.Results[walk.Part(entry)]])
			if entry < 0 {
				options, option = append(options, option), Form{}
			}
		}
		forms = append(forms, FormOf(options...))
		return len(forms) - 1
	})
	defer fold.Close()
	for _, p := range parts {
		at := fold.Result(p)
		total = a.add(total, forms[at])
	}
	return total
}

// Losing is [gamelib.Game.Losing] under the misère rule.
func (s *Solver[P]) Losing(bounds ...int) []P {
	return dense.Losing(dense.Question[P]{Game: s.game, Bounds: bounds, Misere: true, Wins: s.Wins})
}

// Value returns the misère nim-value of the sum of parts: 1 if there is no
// move, and otherwise the mex of the values one move away. It is 0 exactly when
// the player to move loses, but the values of parts do not give that of a sum.
func (s *Solver[P]) Value(parts ...P) int {
	s.ask(parts)
	defer s.budget.End()
	return s.value(s.sumOf(parts))
}

// value returns the size of the one Nim heap that makes a tidy sum a loss.
func (s *search) value(whole sum) int {
	n := 0
	for s.wins(append(slices.Clone(whole), heap(n)).tidy()) {
		n++
	}
	return n
}

// Genus returns the genus of the sum of parts. It examines every sum that play
// can reach, so it costs more than [Solver.Wins].
func (s *Solver[P]) Genus(parts ...P) Genus {
	s.ask(parts)
	defer s.budget.End()
	g := s.genus(s.sumOf(parts)).Genus
	g.Misere = slices.Clone(g.Misere)
	return g
}

// Table lists positions, each played alone, with their outcomes under both
// rules and their genera. The wild ones are marked.
func (s *Solver[P]) Table(positions ...P) *gamelib.Table {
	t := gamelib.NewTable("Outcomes for the player to move", "position", "normal play", "misère play", "genus", "kind")
	outcome := map[bool]string{true: "win", false: "loss"}
	for row, p := range positions {
		g := s.Genus(p)
		t.Add(s.game.Label(p), outcome[g.Normal != 0], outcome[g.Misere[0] != 0], g,
			map[bool]string{true: "tame", false: "wild"}[g.Tame])
		if !g.Tame {
			t.Mark(row, 4)
		}
	}
	return t
}

// String names the game.
func (s *Solver[P]) String() string { return "misère play of " + s.game.String() }

// A Compound is a sum of positions from any games, under the misère rule.
type Compound struct {
	solver *Solver[gamelib.Part]
	parts  []gamelib.Part
}

// Sum returns the sum of the parts, which [gamelib.Game.At] makes. To search
// past the default limit, give [New] the game of a [gamelib.Sum] instead.
func Sum(parts ...gamelib.Part) *Compound {
	return &Compound{New(gamelib.Sum(parts...).Game()), slices.Clone(parts)}
}

// Wins tells whether the player to move wins the sum.
func (c *Compound) Wins() bool { return c.solver.Wins(c.parts...) }

// WinningMoves returns every move that leaves the opponent a lost sum.
func (c *Compound) WinningMoves() []gamelib.Move[gamelib.Part] {
	return c.solver.WinningMoves(c.parts...)
}

// Genus returns the genus of the sum.
func (c *Compound) Genus() Genus { return c.solver.Genus(c.parts...) }

// String lists the parts.
func (c *Compound) String() string { return "misère play of " + c.solver.game.Label(c.parts...) }
