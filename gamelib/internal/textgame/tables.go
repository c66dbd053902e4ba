package textgame

import (
	"fmt"
	"math"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/grid"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Description is what a game knows of its rule: the tree, and the tables
// made so far. It is not safe for concurrent use.
type Description struct {
	rule    *notation.Rule
	program *notation.Program
	solver  *grid.Solver // made when first needed

	family     *heaps.Family
	classified bool

	// The tables that answer questions about single positions.
	values         cache[[]int32]
	normal, misere cache[*grid.Bits]
}

// Describe returns a description of r with no tables yet.
func Describe(r *notation.Rule) *Description {
	return &Description{rule: r, program: r.Compile()}
}

// Notation returns the rule's tree.
func (d *Description) Notation() *notation.Rule { return d.rule }

// Check says why some numbers are not a position, or returns nil.
func (d *Description) Check(position []int) error {
	if len(position) != len(d.rule.Names) {
		return fmt.Errorf("a position has %d numbers, not %d", len(d.rule.Names), len(position))
	}
	ok, err := d.rule.Holds(position)
	switch {
	case ok:
		return nil
	case err != nil:
		panic(fault.Argument("%v", err))
	case slices.Min(position) < 0:
		return fmt.Errorf("%s is not a position: no number may be negative", numbers.Label(position))
	}
	return fmt.Errorf("%s is not a position: the rule says where %v", numbers.Label(position), d.rule.Where)
}

func (d *Description) grid() *grid.Solver {
	if d.solver == nil {
		d.solver = grid.New(d.rule)
	}
	return d.solver
}

func (d *Description) outcomeTable(bounds []int, misere bool) *grid.Bits {
	budget := walk.Start("finding who wins", grid.Volume(bounds))
	defer budget.End()
	return d.grid().Outcomes(bounds, misere, budget)
}

func (d *Description) valueTable(bounds []int) []int32 {
	budget := walk.Start("finding values", grid.Volume(bounds))
	defer budget.End()
	return d.grid().Values(bounds, false, budget)
}

// Losing is the ability describe.Outcomes.
func (d *Description) Losing(bounds []int, misere bool, yield func(numbers []int)) bool {
	if len(bounds) == 1 && !misere && d.rule.Splits() && d.Family() != nil {
		values := d.family.Values(bounds[0])
		position := []int{0}
		for position[0] = range values.Len() {
			if values.At(position[0]) == 0 {
				yield(position)
			}
		}
		return true
	}
	table := d.outcomeTable(bounds, misere)
	if table != nil {
		table.Each(yield)
	}
	return table != nil
}

// Values is the ability describe.Values.
func (d *Description) Values(bounds []int) []int {
	if len(bounds) == 1 && d.Family() != nil {
		return d.family.Shortcuts().Table(bounds[0])
	}
	table := d.valueTable(bounds)
	if table == nil {
		return nil
	}
	values := make([]int, len(table))
	for i, v := range table {
		values[i] = int(v)
	}
	return values
}

// The most positions that are tabulated to answer a question about one.
const (
	maxAskedOutcomes = 1 << 30
	maxAskedValues   = 1 << 22
)

// Value returns the value of a position, unless that is better searched for.
func (d *Description) Value(position []int) (value int, ok bool) {
	if d.Family() != nil {
		return d.family.Value(position[0]), true
	}
	most := maxAskedValues
	if len(position) == 1 {
		most = grid.MaxValues
	}
	ok = d.values.cover(d, position, most, func(bounds []int) ([]int32, bool) {
		table := d.valueTable(bounds)
		return table, table != nil
	})
	if !ok {
		return 0, false
	}
	i := 0
	for axis, n := range d.values.bounds {
		i = i*n + position[axis]
	}
	return int(d.values.table[i]), true
}

// Quick reports whether a table of so many outcomes is sure to be soon made.
func (d *Description) Quick(positions float64) bool {
	return positions <= maxAskedOutcomes/4 && d.grid().Quick()
}

// Wins tells whether the mover wins a position, unless that is better searched
// for.
func (d *Description) Wins(position []int, misere bool) (wins, ok bool) {
	c := &d.normal
	switch {
	case misere && d.rule.Splits():
		return false, false
	case misere:
		c = &d.misere
	case d.rule.Splits() || d.Family() != nil && d.family.Theorem != heaps.NoTheorem:
		value, ok := d.Value(position)
		return value != 0, ok
	}
	ok = c.cover(d, position, maxAskedOutcomes, func(bounds []int) (*grid.Bits, bool) {
		table := d.outcomeTable(bounds, misere)
		return table, table != nil
	})
	return ok && !c.table.Losing(position), ok
}

// A cache is a table that grows to cover the positions asked about.
type cache[T any] struct {
	table    T
	bounds   []int // nil while there is no table
	declined int   // the least volume for which there was none, or 0
	replaced int   // times that a table gave way to one that does not hold it
}

// maxReplaced keeps questions far apart from rebuilding a table for ever.
const maxReplaced = 16

// cover reports whether the table covers a position, after growing it if that
// is worth while and takes no more than most positions.
func (c *cache[T]) cover(d *Description, position []int, most int, build func([]int) (T, bool)) bool {
	covered := c.bounds != nil
	for i, n := range c.bounds {
		covered = covered && position[i] < n
	}
	if covered || slices.Max(position) == math.MaxInt {
		return covered
	}
	if c.declined > 0 {
		most = min(most, c.declined-1)
	}
	exact, bounds := make([]int, len(position)), make([]int, len(position))
	for i, n := range position {
		exact[i], bounds[i] = n+1, n+1
		if c.bounds != nil && n < c.bounds[i] {
			bounds[i] = c.bounds[i]
		} else if c.bounds != nil {
			bounds[i] = max(n+1, c.bounds[i]+c.bounds[i]/2+1)
		}
	}
	if grid.Volume(exact) > most || grid.Volume(exact) > 4*fewSteps && d.reachesFew(position) {
		return false
	}
	// A table that holds the old one too may be mostly waste, as when questions
	// run along one axis and then along another.
	if grid.Volume(bounds) > max(4*fewSteps, 256*grid.Volume(exact)) {
		for i, n := range exact {
			bounds[i] = min(bounds[i], n+n/2)
		}
	}
	if grid.Volume(bounds) > most {
		if c.replaced == maxReplaced {
			return false
		}
		bounds = exact
		c.replaced++
	}
	var table T
	ok := false
	// Arithmetic may fail at a position that play from this one never reaches.
	_ = fault.Catch[*gamelib.ArgumentError](func() { table, ok = build(bounds) })
	if !ok {
		c.declined = grid.Volume(bounds)
		return false
	}
	c.table, c.bounds = table, bounds
	return true
}

// fewSteps is the most work that shows a position to have few others behind it.
const fewSteps = 1 << 14

// reachesFew reports whether all play from a position is quickly listed, as it
// is under n -> n/2; n/3. Then a search beats a table.
func (d *Description) reachesFew(start []int) bool {
	type key [notation.MaxNumbers]int
	budget := walk.Start("trying moves", 0).Limit("steps", fewSteps, "")
	defer budget.End()
	cursor := d.program.Cursor()
	cursor.Spend = budget.Spend
	seen := map[key]bool{}
	var queue []key
	visit := func(parts []int) bool {
		for part := range slices.Chunk(parts, len(start)) {
			budget.Step()
			var k key
			copy(k[:], part)
			if !seen[k] {
				seen[k] = true
				queue = append(queue, k)
			}
		}
		return true
	}
	return gamelib.Try(func() {
		visit(start)
		for i := 0; i < len(queue); i++ {
			cursor.Each(queue[i][:len(start)], visit)
		}
	}) == nil
}
