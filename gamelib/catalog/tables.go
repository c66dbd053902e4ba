package catalog

import (
	"fmt"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/grid"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/gamelib/misere"
	"github.com/grundybook/grundybook/internal/numbers"
)

// tables answer for all the positions of a game below some bounds. They panic
// with gamelib's errors.
type tables struct {
	names  []string // of the numbers of a position
	losing func(bounds []int, misere bool, yield func(position []int))
	values func(bounds []int, misere bool) []int
}

// tablesOf returns the tables of a game whose positions are numbers.
func tablesOf[P comparable](game *gamelib.Game[P], names ...string) *tables {
	var zero P
	view, _ := numbers.ViewOf(zero)
	losing := func(bounds []int, inMisere bool, yield func([]int)) {
		if d, ok := describe.Of[describe.Outcomes](game); ok && d.Losing(bounds, inMisere, yield) {
			return
		}
		if heap, ok := any(game).(*gamelib.Game[int]); ok && !inMisere && heaps.Of(heap) != nil {
			zeros(heapgame.Tabulate(heap, bounds[0]), yield)
			return
		}
		list := game.Losing
		if inMisere {
			list = misere.New(game).Losing
		}
		var position []int
		for _, p := range list(bounds...) {
			position = view.Append(position[:0], p)
			yield(position)
		}
	}
	values := func(bounds []int, inMisere bool) []int {
		value := game.Value
		if inMisere {
			value = misere.New(game).Value
		} else if d, ok := describe.Of[describe.Values](game); ok {
			if values := d.Values(bounds); values != nil {
				return values
			}
		}
		return valuesBy(bounds, game.Limit(), func(position []int) int {
			if p := view.Make(position); game.Check(p) == nil {
				return value(p)
			}
			return -1
		})
	}
	return &tables{names, losing, values}
}

func zeros(values heapgame.Values, yield func([]int)) {
	budget := walk.Start("listing positions", values.Len())
	defer budget.End()
	position := []int{0}
	for n := range values.Len() {
		budget.Step()
		if values.At(n) == 0 {
			position[0] = n
			yield(position)
		}
	}
}

func valuesBy(bounds []int, limit int, value func(position []int) int) []int {
	fault.AtMost(grid.Volume(bounds), limit, "positions", "try a smaller bound")
	values, position := make([]int, grid.Volume(bounds)), make([]int, len(bounds))
	budget := walk.Start("finding values", len(values))
	defer budget.End()
	for i := range values {
		budget.Step()
		values[i] = value(position)
		grid.Advance(position, bounds)
	}
	return values
}

// Names returns the names of the numbers of a position, for a game that has
// [Game.Losing] and [Game.Values], or else nil.
func (g *Game) Names() []string {
	if g.tables == nil {
		return nil
	}
	return slices.Clone(g.tables.names)
}

// Losing calls yield, in lexicographic order, with each position whose numbers
// are all below n and at which the mover loses. It reuses the slice. In a game
// on heaps a position is one heap.
func (g *Game) Losing(n int, misere bool, yield func(position []int)) error {
	return g.tabulate(n, func(bounds []int) { g.tables.losing(bounds, misere, yield) })
}

// Values returns the nim-values of the positions whose numbers are all below n,
// in lexicographic order, with -1 for what is not a position.
func (g *Game) Values(n int, misere bool) (values []int, err error) {
	err = g.tabulate(n, func(bounds []int) { values = g.tables.values(bounds, misere) })
	return values, err
}

func (g *Game) tabulate(n int, work func(bounds []int)) error {
	switch {
	case g.tables == nil:
		return fmt.Errorf("%s has no table of positions, since one is given by %s", g.name, g.legend.sizes)
	case n < 0:
		return fault.Argument("a bound cannot be %d", n)
	}
	return try(func() { work(slices.Repeat([]int{n}, len(g.tables.names))) })
}
