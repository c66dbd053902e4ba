package gamelib

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/dense"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/search"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// Wins tells whether the player to move wins the sum of parts with best play.
//
// It is usually much quicker than [Game.Value]. It stops at the first winning
// move, trying small positions first, and of a position in several parts it
// values only the smaller ones. So it may answer without meeting a cycle or a
// bad move that Value would report. A position of up to 8 small ints takes two
// bits, or a byte once values are needed, in an array that grows by halves.
func (g *Game[P]) Wins(parts ...P) bool {
	switch {
	case len(parts) == 1 && g.known.Wins != nil:
		g.ask(parts)
		return g.known.Wins(parts[0])
	case len(parts) == 0 || g.quick():
		return g.Value(parts...) != 0
	}
	g.ask(parts)
	g.rule.Hold()
	defer g.rule.Release()
	largest, heap := parts[0], 0
	for _, p := range parts[1:] {
		if search.Size(g.size, p) > search.Size(g.size, largest) {
			largest, p = p, largest
		}
		heap ^= g.value(p)
	}
	largest = g.rule.Form(largest)
	if value, ok := g.memo.Result(largest); ok {
		return value != heap
	}
	return !g.outcomes.worth(largest, heap)
}

// outcomes are a game's ways to find who wins. Go compiles the methods of every
// generic type that a package can reach again for that package, so these are behind
// an interface: a program or a cell that only asks a game questions is spared them.
type outcomes[P comparable] interface {
	worth(p P, n int) bool
	losing(bounds []int) []P
}

//nolint:unused // the linter does not follow a generic interface
type searches[P comparable] struct {
	game  *Game[P]
	table search.Table[P]
}

func newOutcomes[P comparable](g *Game[P]) outcomes[P] { return &searches[P]{game: g} }

//nolint:unused // as for the type
func (s *searches[P]) worth(p P, n int) bool {
	g := s.game
	game := search.Game[P]{Rule: g.rule, Size: g.size, Found: g.memo.Result, Value: g.value, Concurrent: g.concurrent}
	return s.table.Worth(game, p, n)
}

//nolint:unused // as for the type
func (s *searches[P]) losing(bounds []int) []P {
	g := s.game
	return dense.Losing(dense.Question[P]{Game: g, Bounds: bounds, Wins: g.Wins, Quick: g.quick()})
}

// quick tells whether g has a shortcut to values or outcomes.
func (g *Game[P]) quick() bool {
	return g.known.Value != nil || g.known.Table != nil || g.known.Wins != nil
}

// Sized tells [Game.Wins] how much play is left in a position, such as the free
// cells of a board, and returns g. That changes the order of the search, and no
// answer. Without it, the size is the total of a position's ints, the length of
// its strings and the bits set in its unsigned integers.
func (g *Game[P]) Sized(size func(p P) int) *Game[P] {
	g.size = size
	return g
}

// Concurrent says that g's rule may be called on several goroutines at once, and
// returns g. So may its check, canonical form and size, and a position's String.
// They must then change nothing that they share, such as a counter or a slice
// that is used again, and must not ask any game a question. g itself is still
// for one goroutine at a time.
//
// [Game.Wins] and [Game.WinningMoves] then search on every core, up to 8. That
// changes no answer, but which positions are met varies from run to run, and so
// may whether a cycle, a bad move or the limit is. A panic of the rule's comes
// out of the question as usual, and no goroutine outlives that.
//
// It is meant for boards. Each position takes about 30 bytes more than its own
// size, and a game on a few small ints is usually quicker without it.
func (g *Game[P]) Concurrent() *Game[P] {
	g.concurrent = true
	return g
}

// Losing returns the positions that the player to move loses, in lexicographic
// order, among all whose numbers run from 0 up to but not including the bounds.
// One bound serves for every number of an int, an array or a struct of ints. A
// [Tuple] has as many heaps as there are bounds.
//
// It asks the rule once about each position, and keeps a bit for each, or two
// if some are not positions of g. A move that splits a position, leaves the
// bounds or goes to a later position is left to [Game.Wins]. The bounds may
// hold 2³² positions, and the list may be as long as the game's limit.
func (g *Game[P]) Losing(bounds ...int) []P { return g.outcomes.losing(bounds) }

// maxCounted bounds the values that CountLosing takes.
const maxCounted = 1 << 24

// CountLosing counts the ways to pick k heaps, in order and with repeats, whose
// sum the player to move loses. Each heap is one of those whose values are
// given; a negative value is no heap. The count is modulo any positive modulus.
//
// It uses the Walsh-Hadamard transform, and takes time about proportional to
// the largest value, which must be below 2²⁴, and to the logarithm of k.
func CountLosing(values []int, k, modulus int) int {
	if k < 0 || modulus < 1 {
		panic(fault.Argument("cannot count the sums of %d heaps modulo %d", k, modulus))
	}
	largest := slices.Max(append([]int{0}, values...))
	if largest >= maxCounted {
		panic(fault.Limit("as a value when sums are counted", maxCounted-1, "one is %d", largest))
	}
	width := bits.Len(uint(largest))
	spectrum := make([]int, 1<<width)
	for _, v := range values {
		if v >= 0 {
			spectrum[v]++
		}
	}
	b := walk.Start("counting losing sums", 0)
	defer b.End()
	for half := 1; half < len(spectrum); half *= 2 {
		b.Spend(len(spectrum))
		for i := range spectrum {
			if i&half == 0 {
				spectrum[i], spectrum[i+half] = spectrum[i]+spectrum[i+half], spectrum[i]-spectrum[i+half]
			}
		}
	}
	times := map[int]int64{}
	for _, x := range spectrum {
		b.Step()
		times[x]++
	}
	// The count is the mean of the k-th powers. Working modulo the modulus times
	// their number makes that division exact, even for an even modulus.
	wide := new(big.Int).Lsh(big.NewInt(int64(modulus)), uint(width))
	total := new(big.Int)
	for x, n := range times {
		b.Step()
		power := big.NewInt(int64(x))
		power.Exp(power.Mod(power, wide), big.NewInt(int64(k)), wide)
		total.Add(total, power.Mul(power, big.NewInt(n)))
	}
	return int(total.Mod(total, wide).Rsh(total, uint(width)).Int64())
}
