package subject

import (
	"math"
	"runtime"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/grid"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// An Effort bounds a table by its positions, and by the steps that listing all
// their moves would take.
type Effort struct{ Positions, Steps int }

// leastSide is the side of the smallest table, whatever it costs.
const leastSide = 4

// Side returns the side of the largest table within the effort, as estimated
// from the cost of a few positions.
func (g *Game) Side(e Effort) int {
	if g.Heap != nil {
		if f := heaps.Of(g.Heap); f != nil && g.Rule == nil && f.Theorem != heaps.NoTheorem {
			e.Steps *= 64 // a sieve makes the table
		}
	}
	return g.side(e, len(g.Names), func(p []int) []int { return p })
}

// side is Side for a table of the given numbers, from which place makes a position.
func (g *Game) side(e Effort, numbers int, place func(p []int) []int) int {
	if g.Rule == nil && numbers == 1 {
		e.Positions /= 16 // a function may hide a loop over all smaller heaps
	}
	side := leastSide
	for {
		next := side + max(1, side/4)
		if numbers == 1 {
			next = 2 * side
		} else if next >= 32 {
			next -= next % 8
		}
		positions := math.Pow(float64(next), float64(numbers))
		if math.Round(positions) > float64(e.Positions) {
			return side
		}
		const samples = 5
		allowed, cost := samples*e.Steps/int(math.Round(positions)), 0
		for i := range samples {
			p := make([]int, numbers)
			for k := range p {
				p[k] = next * (1 + 2*((i+2*k)%samples)) / (2 * samples)
			}
			cost += g.Cost(place(p), allowed)
		}
		if cost > allowed {
			return side
		}
		side = next
	}
}

// tabulate returns entry(p) for the positions of a box in row order, with -1 for
// what is no position. If the game's limit stops it, a table of one number ends
// there, and any other is made with half the side.
func (g *Game) tabulate(side, numbers int, entry func(p []int) int) ([]int, int) {
	bounds := slices.Repeat([]int{side}, numbers)
	size := grid.Volume(bounds)
	table, p := make([]int, 0, size), make([]int, numbers)
	budget := walk.Start("making a table", size)
	defer budget.End()
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtime.Error:
			panic(smallcases.Blamed("solving the game", p, r))
		default:
			panic(r)
		}
	}()
	err := fault.Catch[*gamelib.LimitError](func() {
		for range size {
			budget.Step()
			table = append(table, entry(p))
			grid.Advance(p, bounds)
		}
	})
	switch {
	case err == nil:
		return table, side
	case len(table) < leastSide || side <= leastSide:
		panic(err)
	case numbers == 1:
		return table, len(table)
	}
	return g.tabulate(side/2, numbers, entry)
}

// orGap returns entry, with -1 for what is no position.
func (g *Game) orGap(entry func(p []int) int) func(p []int) int {
	return func(p []int) int {
		if !g.Legal(p) {
			return -1
		}
		return entry(p)
	}
}

// Values returns the values of the positions whose numbers are all below side,
// in row order with -1 for what is no position, and the side that it reached.
func (g *Game) Values(side int) ([]int, int) {
	if d, ok := describe.Of[describe.Values](g.described); ok {
		if values := d.Values(slices.Repeat([]int{side}, len(g.Names))); values != nil {
			return values, side
		}
	}
	return g.Tabulate(side, g.Value)
}

// MisereWinning is [Game.Values] for who wins under the misère rule: 1 where
// the player to move does, and otherwise 0.
func (g *Game) MisereWinning(side int) ([]int, int) {
	if g.Splits {
		side = min(side, []int{256, 16, 6, leastSide}[min(len(g.Names), 4)-1])
	}
	losing := map[int]bool{}
	place := func(p []int) (i int) {
		for _, n := range p {
			i = i*side + n
		}
		return i
	}
	loses := func(p []int) bool { return !g.MisereWins(p) }
	d, ok := describe.Of[describe.Outcomes](g.described)
	if ok && d.Losing(slices.Repeat([]int{side}, len(g.Names)), true, func(p []int) { losing[place(p)] = true }) {
		loses = func(p []int) bool { return losing[place(p)] }
	}
	return g.Tabulate(side, func(p []int) int {
		if loses(p) {
			return 0
		}
		return 1
	})
}

// Tabulate is [Game.Values] with any entry for each position.
func (g *Game) Tabulate(side int, entry func(p []int) int) ([]int, int) {
	return g.tabulate(side, len(g.Names), g.orGap(entry))
}

// Line returns the values of the positions in which only number i is not 0. It
// goes up to short if moves lead off that line, where the cost has no bound.
func (g *Game) Line(i, short int, e Effort) []int {
	place := func(p []int) []int {
		position := make([]int, len(g.Names))
		position[i] = p[0]
		return position
	}
	side := g.side(Effort{e.Positions / 4, e.Steps / 4}, 1, place)
	for n := range short {
		if p := place([]int{n}); g.Legal(p) {
			g.Moves(p, e.Steps/short, func(parts []int) bool {
				for k, m := range parts {
					if m != 0 && k%len(p) != i {
						side = short
					}
				}
				return true
			})
		}
	}
	if d, ok := describe.Of[describe.Values](g.described); ok {
		bounds := slices.Repeat([]int{1}, len(g.Names))
		bounds[i] = side
		if values := d.Values(bounds); values != nil {
			return values
		}
	}
	values, _ := g.tabulate(side, 1, func(p []int) int { return g.orGap(g.Value)(place(p)) })
	return values
}
