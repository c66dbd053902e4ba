package grid

import (
	"math/bits"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
)

// A crossing is a ray across rows with a condition on both the position and how
// far it goes, as in (a-k, b) if (a+k)%3 == 0.
//
// A row with few losing positions marks what lies behind each, by the inverse. A
// crowded one is left for each later row to look at, a word at a time, so that
// the condition is evaluated only for a move from an unmarked position to a
// losing one.
type crossing struct {
	*inverse
	slot   int                // of the variable
	by     []sum              // what the move subtracts
	outer  test               // on the row alone
	far    interval           // of the variable
	along  interval           // of the last coordinate
	whole  test               // the checks that hold for a whole row or for none of it
	checks notation.BatchFunc // the others, or nil
}

// newCrossing returns nil if a piece, whose slots satisfy the system, is none.
func newCrossing(piece shape.Piece, system shape.System, inv *inverse) *crossing {
	if piece.Atoms != nil || piece.Checks == nil || bits.OnesCount64(piece.Vars) != 1 {
		return nil
	}
	c, last := &crossing{inverse: inv, slot: bits.TrailingZeros64(piece.Vars)}, len(piece.Parts[0])-1
	staying := system // in its row
	for i, f := range piece.Parts[0] {
		by := shape.Slot(i).Plus(-1, f)
		if by.Slots()&^piece.Vars != 0 {
			return nil
		}
		if c.by = append(c.by, sparse(by)); i < last {
			staying = staying.Zero(by)
		}
	}
	var rest shape.System
	c.along, rest = newInterval(system, last)
	rest = system.Without(last).And(rest...).Tidy()
	if !rest.Small() || !staying.Empty() {
		return nil
	}
	if c.far, rest = newInterval(rest, c.slot); c.far.lower == nil || c.far.upper == nil {
		return nil
	}
	var whole, others []*notation.Expr
	for _, e := range piece.Checks {
		if e.Slots()>>last&1 == 0 {
			whole = append(whole, e)
		} else {
			others = append(others, e)
		}
	}
	c.outer, c.whole, c.checks = newTest(rest, nil), newTest(nil, whole), all(others, 1<<last|1<<c.slot)
	return c
}

// cross marks the positions of row r from which a crossing leads to a losing one
// in a crowded row.
func (w *worker) cross(c *crossing, r int, marks row) {
	b, last := &w.at, len(c.by)-1
	if !c.outer.passes(&b.Machine) {
		return
	}
	b.Size = 0
	var v vector
	for k, far := c.far.ends(&b.Machine, -shape.MaxValue, shape.MaxValue); k <= far; k++ {
		w.spend(tryCost)
		b.Env[c.slot] = k
		for i := range c.by {
			v.by[i] = c.by[i].at(&b.Machine)
		}
		if v = w.vector(v.by); !w.reaches(&v) || !w.crowded.has(r-v.rows) || !c.whole.passes(&b.Machine) {
			continue
		}
		clear(w.tmp)
		w.tmp.orShifted(w.box.row(w.marks, r-v.rows), v.shift)
		w.tmp.clip(c.along.ends(&b.Machine, 0, w.box.width()-1))
		if w.spend(len(marks)); c.checks == nil {
			marks.orShifted(w.tmp, 0)
			continue
		}
		xs, ks := b.Column(last), b.Column(c.slot)
		for i, word := range w.tmp {
			if b.Size > notation.Lanes-64 {
				w.settleCrossing(c, marks)
			}
			n := b.Size
			for word &^= marks[i]; word != 0; word, n = word&(word-1), n+1 {
				xs[uint8(n)], ks[uint8(n)] = i<<6+bits.TrailingZeros64(word), k
			}
			b.Size = n
		}
	}
	if b.Size > 0 {
		w.settleCrossing(c, marks)
	}
}

// settleCrossing marks the positions of the batch that pass c's checks, and empties it.
func (w *worker) settleCrossing(c *crossing, marks row) {
	xs := w.at.Column(len(c.by) - 1)
	for i, holds := range c.checks(&w.at) {
		if holds != 0 {
			marks.set(xs[i])
		}
	}
	w.spend(w.at.Size)
	w.at.Size = 0
}

// passOn notes that row r, which is done, is crowded, or else marks what crosses
// to its losing positions.
func (w *worker) passOn(r int) {
	losing, last := 0, len(w.box.sides)-1
	for _, word := range w.out {
		losing += bits.OnesCount64(word)
	}
	if losing > len(w.out) {
		w.crowded.set(r)
		w.anyCrowded = true
		return
	}
	copy(w.solved.Env[shape.Target:], w.at.Env[:last])
	w.out.each(w.box.width(), func(x int) {
		w.solved.Env[shape.Target+last] = x
		for _, c := range w.crossings {
			w.mark(c.inverse)
		}
	})
}
