package grid

import (
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
)

// An inverse lists the positions from which one piece leads to a given one, as
// nested loops over the slots that the equations of its part leave free.
type inverse struct {
	given  test // on the target alone
	levels []level
	first  checkpoint         // what can be checked before any loop
	index  sum                // of the position in the box, less the innermost loop's share
	stride int                // that share, for each unit
	checks notation.BatchFunc // those of the innermost loop, or nil
}

// A level is a loop over one slot, or the computing of an atom.
type level struct {
	slot int
	interval
	atom notation.Func
	// rising says that the atom never falls as the loop around it goes on, and
	// that its upper bound stays put: once over, always over.
	rising bool
	checkpoint
}

// A checkpoint sets slots that the equations determine, and then checks them.
type checkpoint struct {
	slots  []int
	values []sum
	test
}

func (c *checkpoint) holds(m *notation.Machine) bool {
	for i, slot := range c.slots {
		m.Env[slot&63] = c.values[i].at(m)
	}
	return c.passes(m)
}

// A solution is a piece with some slots written in terms of the others.
type solution struct {
	system shape.System
	values map[int]shape.Form
	free   []int // in the order of the loops
}

// solve eliminates a slot with each equation that allows it. It keeps what atoms
// read or stand for, and if it can the last coordinates, whose runs are words.
func solve(piece shape.Piece, inside shape.System) solution {
	d := len(piece.Parts[0])
	s := solution{system: piece.System().And(inside...), values: map[int]shape.Form{}}
	for i, f := range piece.Parts[0] {
		s.system = s.system.Zero(f.Plus(-1, shape.Slot(shape.Target+i)))
	}
	var read uint64
	for _, a := range piece.Atoms {
		read |= uint64(a.Expr.Slots())
	}
	position := uint64(1)<<d - 1
	for _, slot := range slices.Concat(members(piece.Vars&^read), members(position)) {
		value, ok := s.system.Solve(slot)
		if !ok {
			continue
		}
		for other, f := range s.values {
			s.values[other] = f.With(slot, value)
		}
		s.values[slot], s.system = value, s.system.With(slot, value).Tidy()
	}
	s.free = members(piece.Vars & read)
	for _, a := range piece.Atoms {
		s.free = append(s.free, a.Slot)
	}
	s.free = slices.Concat(s.free, members(piece.Vars&^read), members(position))
	s.free = slices.DeleteFunc(s.free, func(slot int) bool {
		_, solved := s.values[slot]
		return solved
	})
	return s
}

func members(set uint64) (list []int) {
	for ; set != 0; set &= set - 1 {
		list = append(list, bits.TrailingZeros64(set))
	}
	return list
}

func (s *solution) value(slot int) shape.Form {
	if f, solved := s.values[slot]; solved {
		return f
	}
	return shape.Slot(slot)
}

// depth returns the last level that e depends on, or -1.
func (s *solution) depth(e *notation.Expr) int {
	depth := -1
	for _, slot := range members(uint64(e.Slots())) {
		for _, free := range members(s.value(slot).Slots()) {
			depth = max(depth, slices.Index(s.free, free))
		}
	}
	return depth
}

// prepare makes a checkpoint set the solved slots that e reads.
func (s *solution) prepare(c *checkpoint, e *notation.Expr) {
	for _, slot := range members(uint64(e.Slots())) {
		if f, solved := s.values[slot]; solved && !slices.Contains(c.slots, slot) {
			c.slots, c.values = append(c.slots, slot), append(c.values, sparse(f))
		}
	}
}

// invert returns nil if the piece is better evaluated forwards.
func (p *plan) invert(piece shape.Piece, inside shape.System) *inverse {
	s := solve(piece, inside)
	inv := &inverse{levels: make([]level, len(s.free))}
	at := func(depth int) *checkpoint {
		if depth < 0 {
			return &inv.first
		}
		return &inv.levels[depth].checkpoint
	}
	system := s.system
	for i, slot := range slices.Backward(s.free) {
		l := &inv.levels[i]
		l.slot = slot
		l.interval, _ = newInterval(system, slot)
		if l.lower == nil || l.upper == nil || !system.Small() {
			return nil
		}
		system = system.Without(slot)
	}
	inv.given = newTest(system, nil)
	for _, a := range piece.Atoms {
		i, depth := slices.Index(s.free, a.Slot), s.depth(a.Expr)
		if depth >= i {
			return nil
		}
		s.prepare(at(depth), a.Expr)
		inv.levels[i].atom = a.Expr.Compile()
		inv.levels[i].rising = i > 0 && inv.levels[i-1].atom == nil && s.rises(a.Expr, &inv.levels[i], s.free[i-1])
	}
	last := len(s.free) - 1
	loops := last >= 0 && inv.levels[last].atom == nil
	var innermost []*notation.Expr
	for _, e := range piece.Checks {
		c := at(s.depth(e))
		s.prepare(c, e)
		if loops && s.depth(e) == last {
			innermost = append(innermost, e)
		} else {
			c.checks = append(c.checks, e.Compile())
		}
	}
	var index shape.Form
	for i, stride := range p.box.strides {
		index = index.Plus(stride, s.value(i)) // it may wrap round on the way, but not in the end
	}
	if loops {
		l := &inv.levels[last]
		inv.stride, index.C[l.slot] = index.C[l.slot], 0
		varying := uint32(1) << l.slot
		for _, slot := range l.slots {
			varying |= 1 << slot
		}
		inv.checks = all(innermost, varying)
	}
	inv.index = sparse(index)
	return inv
}

// rises reports whether the atom e of a level is a product of natural numbers,
// none of which falls as a slot grows, while the level's upper bound does not
// rise.
func (s *solution) rises(e *notation.Expr, l *level, slot int) bool {
	for _, b := range l.upper {
		if slices.ContainsFunc(b.rest.terms, func(t term) bool { return t.slot == slot && t.times > 0 }) {
			return false
		}
	}
	ok := true
	e.Walk(func(e *notation.Expr) {
		switch e.Op {
		case notation.Name:
			ok = ok && s.value(e.N).C[slot] >= 0 && s.system.Implies(s.value(e.N))
		case notation.Num:
			ok = ok && e.N >= 0
		case notation.Div:
			ok = ok && e.Y.Op == notation.Num
		default:
			ok = ok && (e.Op == notation.Add || e.Op == notation.Mul || e.Op == notation.Shl)
		}
	})
	return ok
}

// A run is marks at equal distances.
type run struct{ start, stride, count int }

// mark marks every position from which the inverse leads to the target, whose
// coordinates the machine has.
func (w *worker) mark(inv *inverse) {
	if inv.given.passes(&w.solved.Machine) && inv.first.holds(&w.solved.Machine) {
		w.descend(inv, 0)
	}
}

// descend runs the levels from the ith, and returns false if the loop around
// them can stop.
func (w *worker) descend(inv *inverse, i int) bool {
	m := &w.solved.Machine
	if i == len(inv.levels) {
		w.marks.set(inv.index.at(m))
		return true
	}
	l := &inv.levels[i]
	lo, hi := l.ends(m, -shape.MaxValue, shape.MaxValue)
	w.spend(tryCost)
	switch {
	case l.atom != nil:
		v := l.atom(m)
		m.Env[l.slot&63] = v
		if lo <= v && v <= hi && l.holds(m) {
			w.descend(inv, i+1)
		}
		return v <= hi || !l.rising
	case i < len(inv.levels)-1:
		for v := lo; v <= hi; v++ {
			m.Env[l.slot&63] = v
			if l.holds(m) && !w.descend(inv, i+1) {
				break
			}
		}
	case inv.checks != nil:
		w.markChecked(inv, l, lo, hi)
	case lo <= hi:
		w.markRun(run{inv.index.at(m) + lo*inv.stride, inv.stride, hi - lo + 1})
	}
	return true
}

// markChecked runs the innermost loop of an inverse that has checks there, on
// batches of the positions that are not yet marked.
func (w *worker) markChecked(inv *inverse, l *level, lo, hi int) {
	b, marks, stride := &w.solved, w.marks, inv.stride
	origin, vs := inv.index.at(&b.Machine), b.Column(l.slot)
	for v := lo; v <= hi; {
		n, last := 0, min(hi, v+notation.Lanes-1)
		for ; v <= last; v++ {
			vs[uint8(n)] = v
			at := origin + v*stride
			n += int(^marks[at>>6] >> (at & 63) & 1)
		}
		for i, slot := range l.slots {
			b.Env[l.slot] = 0
			first := l.values[i].at(&b.Machine)
			b.Env[l.slot] = 1
			slope, column := l.values[i].at(&b.Machine)-first, b.Column(slot)
			for j, v := range vs[:n] {
				column[j] = first + slope*v
			}
		}
		b.Size = n
		for i, holds := range inv.checks(b) {
			if holds != 0 {
				marks.set(origin + vs[i]*stride)
			}
		}
		w.spend(notation.Lanes/4 + 2*n)
	}
}

func (w *worker) markRun(r run) {
	if r.stride < 0 {
		r.start, r.stride = r.start+(r.count-1)*r.stride, -r.stride
	}
	// Where many losing positions have the same long run behind them, a small
	// cache spares marking it again.
	if r.count > 16 {
		recent := &w.recent[uint64(r.start+r.stride)*0x9E3779B97F4A7C15>>(64-recentBits)]
		if recent.run == r && recent.pass == w.pass {
			return
		}
		recent.run, recent.pass = r, w.pass
	}
	switch r.stride {
	case 0:
		w.marks.set(r.start)
	case 1:
		w.spend(r.count / 64)
		w.marks.fill(r.start, r.start+r.count-1)
	default:
		w.spend(r.count)
		marks := w.marks
		for at, end := r.start, r.start+r.count*r.stride; at < end; at += r.stride {
			marks.set(at)
		}
	}
}
