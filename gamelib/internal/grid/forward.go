package grid

import (
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// tryCost is the steps that a budget is charged for evaluating a move once.
const tryCost = 8

// place returns the index of a position in the order of those below bounds, or
// false if it is not among them.
func place(position, bounds []int) (i int, ok bool) {
	for axis, n := range bounds {
		if position[axis] >= n {
			return 0, false
		}
		i = i*n + position[axis]
	}
	return i, true
}

// forwardValues evaluates the rule at each position in lexicographic order. It
// returns nil if a move leaves the box, or goes to a position not yet done.
func (s *Solver) forwardValues(bounds []int, misere bool, budget *walk.Budget) []int32 {
	if misere && s.rule.Splits() {
		return nil
	}
	d := len(bounds)
	values := make([]int32, 0, Volume(bounds))
	cursor := s.program.Cursor()
	cursor.Spend = func(steps int) { budget.Spend(tryCost * steps) }
	var seen []int32 // for each value, 1 more than the latest position that can move to it
	moved := false
	note := func(parts []int) bool {
		var x int32
		for ; len(parts) > 0; parts = parts[d:] {
			i, ok := place(parts, bounds)
			if !ok || i >= len(values) {
				return false
			}
			x ^= values[i]
		}
		for int(x) >= len(seen) {
			seen = append(seen, 0)
		}
		seen[x], moved = int32(len(values)+1), true
		return true
	}
	position := make([]int, d)
	for more := true; more; more = Advance(position, bounds) {
		budget.At(len(values))
		budget.Spend(tryCost * len(s.rule.Moves))
		if !cursor.Holds(position) {
			values = append(values, -1)
			continue
		}
		moved = false
		if !cursor.Each(position, note) {
			return nil
		}
		mex := 0
		for mex < len(seen) && seen[mex] == int32(len(values)+1) {
			mex++
		}
		if misere && !moved {
			mex = 1
		}
		values = append(values, int32(mex))
	}
	return values
}

// splitOutcomes returns the positions of value 0, or nil.
func (s *Solver) splitOutcomes(b box, misere bool, budget *walk.Budget) row {
	values := s.Values(b.sides, misere, budget)
	if values == nil {
		return nil
	}
	losing, position := b.bitmap(), make([]int, len(b.sides))
	for _, v := range values {
		if v == 0 {
			losing.set(b.index(position))
		}
		Advance(position, b.sides)
	}
	return losing
}
