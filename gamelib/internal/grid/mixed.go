package grid

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// This file finds the outcomes of a rule that has moves which the sieve cannot
// take. It sieves the others, and tries those only from the positions that are
// left, until one wins.

// planMixed returns nil if the rule splits, or its arithmetic may fail: that
// must be reported even at a position that is won.
func (s *Solver) planMixed(bounds []int, budget *walk.Budget) *plan {
	if s.rule.Splits() {
		return nil
	}
	var sieved []shape.Piece
	tried := *s.rule
	tried.Moves = nil
	for i, m := range s.rule.Moves {
		own := slices.DeleteFunc(slices.Clone(s.pieces), func(p shape.Piece) bool { return p.Move != i })
		if len(own) > 0 && s.planPlain(own, bounds, budget) != nil {
			sieved = append(sieved, own...)
		} else {
			tried.Moves = append(tried.Moves, m)
		}
	}
	p := s.planPlain(sieved, bounds, budget)
	if p != nil {
		p.tried, p.octets = tried.Compile(), nil
	}
	return p
}

// planPlain returns a plan for some of the pieces, if they stay below the bounds
// and go down in lexicographic order.
func (s *Solver) planPlain(pieces []shape.Piece, bounds []int, budget *walk.Budget) *plan {
	part := *s
	part.frame = shape.Order(s.rule, pieces, len(bounds)-1)
	if part.frame == nil || !part.frame.Plain() || !slices.Equal(part.frame.Enclose(bounds), bounds) {
		return nil
	}
	return part.plan(bounds, MaxOutcomes, budget)
}

// A trial tries the moves that are not sieved.
type trial struct {
	cursor *notation.Cursor
	goesOn func(part []int) bool
	from   int  // the index of the position that is tried
	unsure bool // one of its moves leads to a position that is not decided
}

func (w *worker) newTrial() *trial {
	t := &trial{cursor: w.tried.Cursor()}
	t.cursor.Spend = w.cursor.Spend
	t.goesOn = func(part []int) bool {
		i := 0
		for axis, n := range part {
			if n >= w.box.sides[axis] {
				t.unsure = true
				return true
			}
			i += n * w.box.strides[axis]
		}
		switch rowStart := t.from - w.position[len(part)-1]; {
		case i >= t.from:
			t.unsure = true
			return true
		case i >= rowStart:
			return !w.out.has(i - rowStart)
		}
		return !w.marks.has(i)
	}
	return t
}

// wins reports whether a move that is not sieved wins from position x of row r.
// If none does and the table cannot tell of some, the worker gives up.
func (w *worker) wins(r, x int) bool {
	t, last := w.trial, len(w.position)-1
	copy(w.position, w.at.Env[:last])
	w.position[last], t.from, t.unsure = x, r*w.box.words<<6+x, false
	w.spend(2 * tryCost)
	if !t.cursor.Each(w.position, t.goesOn) {
		return true
	}
	w.gaveUp = w.gaveUp || t.unsure
	return false
}
