package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// maxListed bounds the numbers in one list of moves.
const maxListed = 20_000_000

// A Position is a position of a catalog game. Positions are immutable.
type Position struct{ s state }

// A Move is a move of a [Position].
type Move struct {
	Numbers []int // in the game's notation
	next    func() state
}

// Next returns the position that the move leaves.
func (m Move) Next() Position { return Position{m.next()} }

// A Solution is the outcome of a position with best play.
type Solution struct {
	FirstWins bool
	// Value is the nim-value. It is -1 in misère play, and where it is out of
	// reach although the winner is not.
	Value int
	// Moves holds every winning move, sorted by its numbers, without repeats.
	Moves []Move
	// Unlisted is nil, unless the first player wins but a limit stands in the way
	// of listing the winning moves. Then it is that limit, and Moves is empty.
	Unlisted error
}

// A state is a position of any game. Its methods panic with gamelib's errors.
type state interface {
	fmt.Stringer
	value() int
	moves() []Move
	// wins gives the outcome in normal play, or false for ok if that is no easier
	// than solve.
	wins() (wins, ok bool)
	// reply returns a move that a theorem shows to win in normal play.
	reply() (Move, bool)
	solve(misere bool) (wins bool, moves []Move)
}

// Start returns the position that sizes describe; see [Game.Notation].
func (g *Game) Start(sizes ...int) (p Position, err error) {
	if err = gamelib.Try(func() { p.s = g.start(slices.Clone(sizes)) }); err != nil {
		return Position{}, fmt.Errorf("%s: %w", g.name, err)
	}
	return p, nil
}

// String shows the position; a board takes several lines.
func (p Position) String() string { return p.s.String() }

// Moves returns every move, sorted by its numbers, without repeats.
func (p Position) Moves() (moves []Move, err error) {
	err = try(func() { moves = sorted(p.s.moves()) })
	return moves, err
}

// Solve finds who wins and how. In misère play whoever moves last loses.
func (p Position) Solve(misere bool) (Solution, error) {
	s := Solution{Value: -1}
	if err := try(func() { s.FirstWins, s.Moves = p.s.solve(misere) }); err != nil {
		known := false
		if u, won := err.(unlisted); won && isLimit(u.error) {
			return Solution{FirstWins: true, Value: -1, Unlisted: u.error}, nil
		}
		if misere || !isLimit(err) || try(func() { s.FirstWins, known = p.s.wins() }) != nil || !known {
			return Solution{}, err
		}
		if s.FirstWins {
			s.Unlisted = err
		}
	}
	s.Moves = sorted(s.Moves)
	switch {
	case misere:
	case !s.FirstWins:
		s.Value = 0
	default:
		if err := gamelib.Try(func() { s.Value = p.s.value() }); err != nil && !isLimit(err) {
			return Solution{}, err
		}
	}
	return s, nil
}

func isLimit(err error) bool { return errors.As(err, new(*gamelib.LimitError)) }

// unlisted wraps what went wrong after a position was found to be won.
type unlisted struct{ error }

func (u unlisted) Unwrap() error { return u.error }

// Reply returns a move that wins in normal play, if symmetry gives one without
// a search. It does so in Cram, on boards far beyond the reach of [Position.Solve].
func (p Position) Reply() (Move, bool) { return p.s.reply() }

// try is [gamelib.Try], less the advice to call SetLimit on a game that the
// caller never sees.
func try(f func()) error {
	err := gamelib.Try(f)
	if limit, ok := errors.AsType[*gamelib.LimitError](err); ok && limit.Adjustable {
		return fault.Limit(limit.What, limit.Limit, "try a smaller position")
	}
	return err
}

func sorted(moves []Move) []Move {
	slices.SortFunc(moves, func(a, b Move) int { return slices.Compare(a.Numbers, b.Numbers) })
	return slices.CompactFunc(moves, func(a, b Move) bool { return slices.Equal(a.Numbers, b.Numbers) })
}

// A sum is a state whose moves are written as the positions that they leave.
type sum[P comparable] struct {
	*sumRules[P]
	parts []P
}

type sumRules[P comparable] struct {
	game  *gamelib.Game[P]
	write func(parts []P) []int
	show  func(parts []P) string // nil for the game's own labels
	// misere is made when first needed, unless the game has a rule of its own.
	misere *misereSolver[P]
}

func newSum[P comparable](rules sumRules[P], parts ...P) state {
	fault.Must(rules.game.Check(parts...))
	return sum[P]{&rules, parts}
}

func (s sum[P]) String() string {
	if s.show != nil {
		return s.show(s.parts)
	}
	return s.game.Label(s.parts...)
}

func (s sum[P]) value() int    { return s.game.Value(s.parts...) }
func (s sum[P]) moves() []Move { return s.list(afters(s.game.Moves(s.parts...), len(s.parts))) }

func (s sum[P]) wins() (wins, ok bool) { return s.game.Wins(s.parts...), true }
func (s sum[P]) reply() (Move, bool)   { return Move{}, false }

func (s sum[P]) solve(misere bool) (bool, []Move) {
	if !misere {
		moves := s.game.WinningMoves(s.parts...)
		return len(moves) > 0, s.list(afters(moves, len(s.parts)))
	}
	if s.misere == nil {
		s.misere = searchMisere(s.game)
	}
	if !s.misere.wins(s.parts...) {
		return false, nil
	}
	var moves []Move
	if err := try(func() { moves = s.list(s.misere.after(s.parts...)) }); err != nil {
		panic(unlisted{err})
	}
	return true, moves
}

func checkListed(moves, size int) {
	fault.AtMost(moves*size, maxListed, "numbers in a list of moves", "")
}

// afters returns what each move leaves of a sum of so many parts.
func afters[P comparable](moves []gamelib.Move[P], parts int) [][]P {
	checkListed(len(moves), parts)
	after := make([][]P, len(moves))
	for i, m := range moves {
		after[i] = m.After()
	}
	return after
}

func (s sum[P]) list(after [][]P) []Move {
	moves, total := make([]Move, len(after)), 0
	for i, parts := range after {
		moves[i] = Move{s.write(parts), func() state { return sum[P]{s.sumRules, parts} }}
		total += len(moves[i].Numbers)
		checkListed(1, total)
	}
	return moves
}

// A drawing is a position that names its own moves.
type drawing[B, M any] interface {
	comparable
	Value() int
	Moves() []M
	WinningMoves() []M
}

// A piece is a state whose moves are written as what they do.
type piece[B drawing[B, M], M any] struct {
	*pieceRules[B, M]
	at B
}

type pieceRules[B comparable, M any] struct {
	game  *gamelib.Game[B]
	play  func(B, M) B
	write func(M) []int
	show  func(B) string
	// These are nil unless a theorem gives the winner, or a winning move.
	winner func(B) bool
	copied func(B) (M, bool)

	misere *misereSolver[B] // made when first needed
}

func (p piece[B, M]) String() string { return p.show(p.at) }
func (p piece[B, M]) value() int     { return p.at.Value() }
func (p piece[B, M]) moves() []Move  { return p.list(p.at.Moves()) }

func (p piece[B, M]) wins() (wins, ok bool) {
	return p.winner != nil && p.winner(p.at), p.winner != nil
}

func (p piece[B, M]) reply() (Move, bool) {
	if p.copied != nil {
		if m, ok := p.copied(p.at); ok {
			return p.list([]M{m})[0], true
		}
	}
	return Move{}, false
}

func (p piece[B, M]) solve(misere bool) (bool, []Move) {
	if !misere {
		moves := p.at.WinningMoves()
		return len(moves) > 0, p.list(moves)
	}
	if p.misere == nil {
		p.misere = searchMisere(p.game)
	}
	return p.misere.wins(p.at), p.list(slices.DeleteFunc(p.at.Moves(), func(m M) bool { return p.misere.wins(p.play(p.at, m)) }))
}

func (p piece[B, M]) list(all []M) []Move {
	moves := make([]Move, len(all))
	for i, m := range all {
		moves[i] = Move{p.write(m), func() state { return piece[B, M]{p.pieceRules, p.play(p.at, m)} }}
	}
	return moves
}
