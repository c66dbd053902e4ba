package grid

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

const recentBits = 13

// sharedFrom is the size of box, in words, from which work is shared out.
var sharedFrom = 1 << 13

// A worker runs the sieve on rows of a plan's box.
type worker struct {
	*plan
	*hand
	// In marks, a row that is done has its losing positions, and a later one
	// the positions that are known to win.
	marks row
	// lines has for each ray, in a ring of rows, the points from which zero or
	// more of its steps lead to a losing position.
	lines []row
	ring  int
	taken row  // the positions that have a smaller value, or nil
	stuck bool // a position with no move wins
	pass  int
	// trial is nil unless the plan has moves to try, and the marks are of no use once it gave up.
	trial  *trial
	gaveUp bool
	// crowded has the rows that crossings are to look at.
	crowded    row
	anyCrowded bool

	at       notation.Batch // has the coordinates of the row
	solved   notation.Batch // for the inverses
	cursor   *notation.Cursor
	position []int
	out, tmp row
	masks    []row   // of each group in this row; nil if it has no guard
	scratch  []row   // for those masks
	combed   [][]int // for each comb and residue, the last visit in which it was used
	visits   int     // to rows
	recent   []recentRun
	within   bool // some move stays in its row
}

type recentRun struct {
	run
	pass int
}

func (p *plan) worker(h *hand, marks row, lines []row) *worker {
	w := &worker{plan: p, hand: h, marks: marks, lines: lines, cursor: p.program.Cursor()}
	w.position = make([]int, len(p.bounds))
	w.cursor.Spend = func(steps int) { h.spend(tryCost * steps) }
	w.out, w.tmp = newRow(p.box.width()), newRow(p.box.width())
	w.masks, w.scratch = make([]row, len(p.groups)), make([]row, len(p.groups))
	for i, g := range p.groups {
		if g.guard != nil {
			w.scratch[i] = newRow(p.box.width())
		}
		for _, c := range g.combs {
			w.combed = append(w.combed, make([]int, c.step))
		}
		w.within = w.within || g.takes != nil || g.dense != nil || g.combs != nil
	}
	if p.crossings != nil {
		w.crowded = newRow(p.box.rows)
	}
	if p.inverses != nil || p.crossings != nil {
		w.recent = make([]recentRun, 1<<recentBits)
	}
	if p.tried != nil {
		w.trial = w.newTrial()
	}
	if lines != nil {
		w.ring = len(lines[0]) / p.box.words
	}
	return w
}

// newLines returns rings that hold more than so many rows.
func (p *plan) newLines(rows int) (lines []row) {
	for range p.rays {
		lines = append(lines, make(row, min(1<<bits.Len(uint(rows)), p.box.rows)*p.box.words))
	}
	return lines
}

func (w *worker) line(ray *ray, r int) row {
	if w.ring < w.box.rows {
		r &= w.ring - 1
	}
	return w.box.row(w.lines[ray.index], r)
}

// reaches reports whether a vector leads from the current row to one of the box.
func (w *worker) reaches(v *vector) bool {
	for i, side := range w.box.sides[:len(w.box.sides)-1] {
		if uint(w.at.Env[i]-v.by[i]) >= uint(side) {
			return false
		}
	}
	return true
}

// sift does the rows from one up to another, and calls found, if it is not nil,
// with the losing positions of each.
func (w *worker) sift(from, to int, found func(r int, losing row)) {
	b := &w.box
	last := len(b.sides) - 1
	b.start(w.at.Env[:], from)
	for r := from; r < to && !w.gaveUp; r++ {
		marks := b.row(w.marks, r)
		clear(w.out)
		if w.exclude(r, marks) {
			w.gather(r, marks)
			w.scan(r, marks)
		}
		copy(marks, w.out)
		if w.crossings != nil {
			w.passOn(r)
		}
		for _, g := range w.groups {
			for i := range g.rays {
				ray := &g.rays[i]
				line := w.line(ray, r)
				copy(line, w.out)
				if w.reaches(&ray.step) {
					line.orShifted(w.line(ray, r-ray.step.rows), ray.step.shift)
				}
			}
		}
		if found != nil {
			found(r, w.out)
		}
		w.spend((2 + w.rays) * (b.words + 4))
		Advance(w.at.Env[:last], b.sides[:last])
	}
}

// exclude marks what is no position or is taken, and reports whether anything
// is left.
func (w *worker) exclude(r int, marks row) bool {
	marks.fill(w.box.width(), 64*len(marks)-1)
	if w.where != nil {
		for i, word := range w.where.mask(&w.box, r, &w.at, w.tmp, w.spend) {
			marks[i] |= ^word
		}
	}
	if w.taken != nil {
		marks.orShifted(w.box.row(w.taken, r), 0)
	}
	return slices.ContainsFunc(marks, func(word uint64) bool { return word != math.MaxUint64 })
}

// gather marks the positions from which a step, a ray or a crossing leads to a
// losing one in an earlier row.
func (w *worker) gather(r int, marks row) {
	for i, g := range w.groups {
		into := marks
		if g.guard != nil {
			w.masks[i] = g.guard.mask(&w.box, r, &w.at, w.scratch[i], w.spend)
			into = w.tmp
			clear(into)
		}
		for j := range g.steps {
			if step := &g.steps[j]; w.reaches(step) {
				into.orShifted(w.box.row(w.marks, r-step.rows), step.shift)
			}
		}
		for j := range g.rays {
			if ray := &g.rays[j]; w.reaches(&ray.first) {
				into.orShifted(w.line(ray, r-ray.first.rows), ray.first.shift)
			}
		}
		if g.guard != nil {
			marks.orMasked(into, w.masks[i])
		}
		w.spend((len(g.steps) + len(g.rays)) * (len(marks) + 4))
	}
	if w.anyCrowded {
		for _, c := range w.crossings {
			w.cross(c, r, marks)
		}
	}
}

// scan finds the losing positions of a row, each of which may mark later ones.
func (w *worker) scan(r int, marks row) {
	if !w.within && !w.marksAhead() && !w.stuck && w.trial == nil {
		for i, word := range marks {
			w.out[i] = ^word
		}
		return
	}
	if w.octets != nil && !w.stuck && (w.box.rows > 1 || w.taken == nil) {
		w.scanOctets(marks)
		return
	}
	w.visits++
	last := len(w.box.sides) - 1
	copy(w.solved.Env[shape.Target:], w.at.Env[:last])
	for i := range marks {
		for ; marks[i] != math.MaxUint64 && !w.gaveUp; w.spend(2) {
			x := i<<6 + bits.TrailingZeros64(^marks[i])
			marks.set(x)
			if w.trial != nil && w.wins(r, x) || w.stuck && !w.hasMove(x) {
				continue
			}
			w.out.set(x)
			if w.box.rows == 1 && w.taken != nil {
				w.done.Add(1) // one pass may be most of the work
			}
			if w.within {
				w.markRow(marks, x)
			}
			w.at.Env[last], w.solved.Env[shape.Target+last] = x, x
			for _, ray := range w.scaleds {
				w.markScaled(ray, r*w.box.words<<6+x)
			}
			for _, inv := range w.inverses {
				w.mark(inv)
			}
		}
		if w.box.rows == 1 && w.taken == nil && i&1023 == 0 {
			w.done.Store(int64(i << 6))
		}
	}
}

func (w *worker) scanOctets(marks row) {
	const stretch = 1024
	var ahead uint64
	for i := 0; i < len(marks); i += stretch {
		words := marks[i:min(i+stretch, len(marks))]
		ahead = w.octets.scan(w.out[i:], words, ahead)
		if w.box.rows == 1 {
			w.done.Store(int64(i << 6))
		}
		w.spend(8 * len(words))
	}
}

func (w *worker) hasMove(x int) bool {
	w.spend(4 * tryCost)
	w.at.Env[len(w.position)-1] = x
	w.frame.Back(w.position, w.at.Env[:])
	return !w.cursor.Each(w.position, func([]int) bool { return false })
}

// markRow marks the positions of a row that can move to its position x.
func (w *worker) markRow(marks row, x int) {
	width, combs := w.box.width(), 0
	for i, g := range w.groups {
		mask := w.masks[i]
		for _, take := range g.takes {
			if x+take >= width {
				break
			}
			if mask == nil || mask.has(x+take) {
				marks.set(x + take)
			}
		}
		w.steps += len(g.takes)
		if g.dense != nil {
			w.markShifted(marks, g.dense, x, mask)
		}
		// A comb from a later position with the same residue would mark nothing new.
		for _, c := range g.combs {
			if used := &w.combed[combs][x%c.step]; *used != w.visits {
				*used = w.visits
				w.markShifted(marks, c.takes, x, mask)
			}
			combs++
		}
	}
}

func (w *worker) markShifted(marks, takes row, x int, mask row) {
	w.steps += len(marks)
	if mask == nil {
		marks.orShifted(takes, x)
		return
	}
	clear(w.tmp)
	w.tmp.orShifted(takes, x)
	marks.orMasked(w.tmp, mask)
}

// outcomes returns the losing positions of the box, or nil if a move that is
// tried leaves them in doubt.
//
// With three coordinates or more, and only steps and rays that never raise the
// second, a slab needs no more of the slabs before it than it has done of its
// own. Then the slabs are the stages of a crew.
func (p *plan) outcomes(misere bool, budget *walk.Budget) row {
	b := &p.box
	hands, stages := 1, 1
	if len(b.sides) > 2 && !p.marksAhead() && p.crossings == nil && p.tried == nil &&
		b.rows/b.sides[0]*b.words >= sharedFrom && !p.raises(1) {
		hands, stages = min(runtime.GOMAXPROCS(0), maxChunks/2), b.sides[0]
	}
	slab, unit := b.rows/stages, 1 // a chunk is whole values of the second coordinate
	lookback := p.reach
	if stages > 1 {
		unit, lookback = slab/b.sides[1], p.reach+(hands+1)*slab
	}
	marks, lines := b.bitmap(), p.newLines(lookback)
	perRow := float64(Volume(p.bounds)) / float64(b.rows)
	employ(hands, budget, func(h *hand) {
		w := p.worker(h, marks, lines)
		w.stuck = misere
		progress := func(r int, _ row) {
			if r&63 == 0 && h.number == 0 {
				h.done.Store(int64(float64(r) * perRow))
			}
		}
		for stage := h.number; stage < stages; stage += hands {
			h.stage(stage, slab/unit, func(from, to int) { w.sift(stage*slab+from*unit, stage*slab+to*unit, progress) })
		}
		if w.gaveUp { // it is then the only hand
			marks = nil
		}
	})
	return marks
}

// raises reports whether some step or ray raises a coordinate.
func (p *plan) raises(axis int) bool {
	return slices.ContainsFunc(p.groups, func(g *group) bool {
		return slices.ContainsFunc(g.steps, func(v vector) bool { return v.by[axis] < 0 }) ||
			slices.ContainsFunc(g.rays, func(r ray) bool { return r.step.by[axis] < 0 })
	})
}

// values returns the values of the positions that were asked for, by one pass
// for each value. A pass needs of the one before only the row that it is at, so
// the passes are the stages of a crew.
func (p *plan) values(misere bool, budget *walk.Budget) []int32 {
	b := &p.box
	p.where.store(b, budget)
	for _, g := range p.groups {
		g.guard.store(b, budget)
	}
	values := slices.Repeat([]int32{-1}, Volume(p.bounds))
	hands := 1
	if b.rows >= maxChunks && b.rows*b.words >= sharedFrom {
		hands = min(runtime.GOMAXPROCS(0), maxChunks/2)
	}
	taken := b.bitmap()
	// A pass that finds nothing shows that no later one will. Its hand stops, and
	// each of the others stops after its own next pass.
	employ(hands, budget, func(h *hand) {
		w := p.worker(h, b.bitmap(), p.newLines(p.reach))
		w.taken = taken
		last, found, recorded := len(b.sides)-1, true, 0
		record := func(x int) {
			found = true
			w.at.Env[last] = x
			p.frame.Back(w.position, w.at.Env[:])
			if i, ok := place(w.position, p.bounds); ok {
				values[i] = int32(w.pass)
				recorded++
			}
		}
		collect := func(r int, losing row) {
			b.row(taken, r).orShifted(losing, 0)
			losing.each(b.width(), record)
		}
		for w.pass = h.number; found; w.pass += hands {
			w.stuck = misere && w.pass == 0
			found, recorded = w.stuck, 0
			clear(w.marks)
			clear(w.crowded)
			w.anyCrowded = false
			h.stage(w.pass, b.rows, func(from, to int) { w.sift(from, to, collect) })
			if b.rows > 1 {
				h.done.Add(int64(recorded))
			}
		}
	})
	return values
}
