package gamelib

import (
	"math"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// Value returns the Sprague-Grundy value of the sum of parts. Each position is
// examined once, without recursion, and remembered.
func (g *Game[P]) Value(parts ...P) int {
	g.ask(parts)
	x := 0
	for _, p := range parts {
		x ^= g.value(p)
	}
	return x
}

func (g *Game[P]) value(p P) int {
	if v, ok := g.shortcut(p); ok {
		return v
	}
	if v, ok := g.memo.Result(g.rule.Form(p)); ok {
		return v
	}
	b := walk.Start("finding values", 0).Until(g.rule.Limit)
	defer b.End()
	f := g.fold(b)
	defer f.Close()
	return f.Result(p)
}

// fold returns the walk that gives each position the mex of its options.
func (g *Game[P]) fold(b *walk.Budget) *walk.Fold[P] {
	var seen []int // for each value, the last turn on which an option had it
	turn := 0
	f := walk.NewFold(g.rule, &g.memo, b, func(moves []int32) int {
		if len(seen) <= len(moves) {
			seen = make([]int, 2*len(moves)+1)
		}
		x, values := 0, g.memo.Results
		turn++
		for _, entry := range moves {
			x ^= values[walk.Part(entry)]
			if entry < 0 {
				if x < len(seen) {
					seen[x] = turn
				}
				x = 0
			}
		}
		for seen[x] == turn {
			x++
		}
		return x
	})
	if g.quick() {
		f.Leaf = g.shortcut
	}
	return f
}

func (g *Game[P]) shortcut(p P) (int, bool) {
	if g.known.Value != nil {
		return g.known.Value(p)
	}
	if g.known.Table == nil {
		return 0, false
	}
	n := any(p).(int)
	if n < 0 {
		return 0, false
	}
	if n == math.MaxInt {
		panic(fault.Limit("heaps", n, "no table can be that long"))
	}
	if n >= len(g.table) {
		// Grow by a fraction, so that asking for each heap in turn stays cheap.
		if Try(func() { g.table = g.known.Table(max(n+1, len(g.table)*5/4)) }) != nil {
			g.table = g.known.Table(n + 1)
		}
	}
	return g.table[n], true
}

// needs panics unless the positions P are Q.
func needs[Q, P comparable](what, kind string) {
	if _, ok := any(*new(P)).(Q); !ok {
		panic(fault.Argument("%s needs a game played on %s", what, kind))
	}
}

// Values returns the values of heaps 0 to n-1 of a heap game, with -1 for any
// size that is not a position of the game.
func (g *Game[P]) Values(n int) []int {
	needs[int, P]("Values", "heaps")
	if n < 0 {
		panic(fault.Argument("cannot list the values of %d heaps", n))
	}
	g.rule.Era(true)
	if g.known.Table != nil {
		if n > len(g.table) {
			g.table = g.known.Table(n)
		}
		return slices.Clone(g.table[:n])
	}
	if n > g.rule.Limit {
		panic(fault.Adjustable("positions", g.rule.Limit, "%d heaps were asked for;", n))
	}
	return g.tabulate([]int{n}, n, func(i int) P { return any(i).(P) })
}

// Grid returns the values of a game on pairs: Grid(m, n)[a][b] is the value of
// (a, b) for a < m and b < n, or -1 if that is not a position of the game.
func (g *Game[P]) Grid(m, n int) [][]int {
	needs[Pair, P]("Grid", "pairs")
	if m < 0 || n < 0 {
		panic(fault.Argument("a grid cannot be %d by %d", m, n))
	}
	if m > g.rule.Limit/max(n, 1) {
		panic(fault.Adjustable("positions", g.rule.Limit, "a grid of %d by %d was asked for;", m, n))
	}
	g.rule.Era(true)
	flat := g.tabulate([]int{m, n}, m*n, func(i int) P { return any(Pair{i / n, i % n}).(P) })
	grid := make([][]int, m)
	for a := range grid {
		grid[a] = flat[a*n : (a+1)*n : (a+1)*n]
	}
	return grid
}

func (g *Game[P]) tabulate(bounds []int, n int, position func(i int) P) []int {
	if d, ok := describe.Of[describe.Values](g); ok && n > 0 {
		if values := d.Values(bounds); values != nil {
			for i := range values {
				if g.rule.Check != nil && values[i] >= 0 && g.rule.Check(position(i)) != nil {
					values[i] = -1
				}
			}
			return values
		}
	}
	b := walk.Start("finding values", n)
	defer b.End()
	f := g.fold(b)
	defer f.Close()
	values := make([]int, n)
	for i := range values {
		b.At(i)
		b.Step()
		p := position(i)
		if g.rule.Check != nil && g.rule.Check(p) != nil {
			values[i] = -1
		} else if v, ok := g.shortcut(p); ok {
			values[i] = v
		} else {
			values[i] = f.Result(p)
		}
	}
	return values
}
