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

// planMixed returns nil if the rule splits, or the arithmetic of its where may fail.
func (s *Solver) planMixed(bounds []int, budget *walk.Budget) *plan {
	with := func(moves ...notation.Move) *notation.Rule {
		r := *s.rule
		r.Moves = moves
		return &r
	}
	if s.rule.Splits() || !shape.Safe(with(), spans(bounds)) {
		return nil
	}
	safe := *s
	safe.rule = with(slices.Clone(s.rule.Moves)...)
	var risky, tried []notation.Move
	for i, m := range s.rule.Moves {
		if !shape.Safe(with(m), spans(bounds)) {
			risky, safe.rule.Moves[i] = append(risky, m), notation.Move{}
		}
	}
	var sieved []shape.Piece
	for i, m := range s.rule.Moves {
		own := slices.DeleteFunc(slices.Clone(s.pieces), func(p shape.Piece) bool { return p.Move != i })
		if len(own) > 0 && safe.rule.Moves[i].Parts != nil && safe.planPlain(own, bounds, budget) != nil {
			sieved = append(sieved, own...)
		} else {
			tried = append(tried, m)
		}
	}
	p := safe.planPlain(sieved, bounds, budget)
	if p == nil {
		return nil
	}
	if risky != nil {
		evaluate(with(risky...), bounds, budget)
	}
	p.tried, p.octets = with(tried...).Compile(), nil
	return p
}

// evaluate makes every move from every position. Arithmetic that fails is an
// error even at a position that is won.
func evaluate(r *notation.Rule, bounds []int, budget *walk.Budget) {
	cursor := r.Compile().Cursor()
	cursor.Spend = func(steps int) { budget.Spend(tryCost * steps) }
	position := make([]int, len(bounds))
	for done, more := 0, true; more; done, more = done+1, Advance(position, bounds) {
		budget.At(done)
		budget.Spend(tryCost * len(r.Moves))
		if cursor.Holds(position) {
			cursor.Each(position, func([]int) bool { return true })
		}
	}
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
