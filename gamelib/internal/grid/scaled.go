package grid

import (
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
)

// A scaledRay is a piece that takes any multiple of an amount which the move
// leaves as it is, as (a-k*b, b) does. No two losing positions lie on one such
// ray, so it marks each point of the box at most once.
type scaledRay struct {
	scale  notation.Func // the amount, from the coordinates that do not move
	guard  test          // on those coordinates
	least  int           // multiple that may be taken
	moved  []term        // the coordinates that move, and by how many times the multiple
	stride int           // in the box, for each unit of the multiple
}

// scaled returns a piece as a scaled ray, or nil if it is none.
func (p *plan) scaled(piece shape.Piece) *scaledRay {
	if len(piece.Atoms) != 1 || bits.OnesCount64(piece.Vars) != 1 {
		return nil
	}
	atom, k := piece.Atoms[0], bits.TrailingZeros64(piece.Vars)
	r, multiple := &scaledRay{}, shape.Slot(atom.Slot)
	var still uint64
	for i, f := range piece.Parts[0] {
		switch times := -f.C[atom.Slot]; {
		case times < 0 || f.Plus(times, multiple) != shape.Slot(i):
			return nil
		case times == 0:
			still |= 1 << i
		default:
			r.moved, r.stride = append(r.moved, term{i, times}), r.stride+times*p.box.strides[i]
		}
	}
	moves := func(e *notation.Expr) bool { return uint64(e.Slots())&^still != 0 }
	scale := factorOf(atom.Expr, k, still)
	if r.moved == nil || scale == nil || slices.ContainsFunc(piece.Checks, moves) {
		return nil
	}
	var linear shape.System
	fromOne := shape.Slot(k).Add(-1)
	for _, f := range piece.Guard {
		switch {
		case f.Slots()&^still == 0:
			linear = append(linear, f)
		case f == multiple.Add(f.K):
			r.least = max(r.least, -f.K)
		case f != fromOne && !piece.Facts.Implies(f):
			return nil
		}
	}
	if !slices.Contains(piece.Guard, fromOne) || r.least < 1 {
		return nil
	}
	r.scale, r.guard = scale.Compile(), newTest(linear, piece.Checks)
	return r
}

// factorOf returns f if e is the slot k times f, and f reads only a set of other
// slots. Otherwise it returns nil.
func factorOf(e *notation.Expr, k int, others uint64) *notation.Expr {
	if e.Op != notation.Mul {
		return nil
	}
	for _, sides := range [2][2]*notation.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		multiple, rest := sides[0], sides[1]
		if uint64(rest.Slots())&^others != 0 {
			continue
		}
		if multiple.Op == notation.Name && multiple.N == k {
			return rest
		}
		if inner := factorOf(multiple, k, others); inner != nil {
			return &notation.Expr{Op: notation.Mul, X: inner, Y: rest}
		}
	}
	return nil
}

// markScaled marks the ray behind the losing position whose coordinates are in
// w.at, and whose index is given.
func (w *worker) markScaled(r *scaledRay, index int) {
	m := &w.at.Machine
	room := shape.MaxValue
	for _, t := range r.moved {
		room = min(room, notation.FloorDiv(w.box.sides[t.slot]-1-m.Env[t.slot&63], t.times))
	}
	step := r.scale(m)
	if step <= 0 || step > room || !r.guard.passes(m) {
		return
	}
	marks, steps := w.marks, 0
	for taken := step; taken <= room; taken += step {
		if taken >= r.least {
			marks.set(index + taken*r.stride)
		}
		steps++
	}
	w.steps += steps
}
