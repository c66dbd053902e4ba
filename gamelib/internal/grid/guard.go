package grid

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A sum is a form with only its terms that are not zero.
type sum struct {
	k     int
	terms []term
}

type term struct{ slot, times int }

func sparse(f shape.Form) sum {
	s := sum{k: f.K}
	for slot, c := range &f.C {
		if c != 0 {
			s.terms = append(s.terms, term{slot, c})
		}
	}
	return s
}

func sparseAll(forms []shape.Form) (sums []sum) {
	for _, f := range forms {
		sums = append(sums, sparse(f))
	}
	return sums
}

func (s *sum) at(m *notation.Machine) int {
	v := s.k
	for _, t := range s.terms {
		v += t.times * m.Env[t.slot&63]
	}
	return v
}

// A test is sums that must be at least 0, and conditions that must hold.
//
// The sieve runs only on rules whose arithmetic cannot fail in a move. Where it
// fails here, something else rules the move out, so the failure is ignored.
type test struct {
	sums   []sum
	checks []notation.Func
}

func newTest(linear shape.System, checks []*notation.Expr) test {
	t := test{sums: sparseAll(linear)}
	for _, e := range checks {
		t.checks = append(t.checks, e.Compile())
	}
	return t
}

func (t *test) passes(m *notation.Machine) bool {
	for i := range t.sums {
		if t.sums[i].at(m) < 0 {
			return false
		}
	}
	for _, check := range t.checks {
		if check(m) == 0 {
			return false
		}
	}
	return true
}

// all compiles conditions as one, for batches that differ in a set of slots. It
// returns nil if there are none.
func all(checks []*notation.Expr, varying uint32) notation.BatchFunc {
	if checks == nil {
		return nil
	}
	e := checks[0]
	for _, next := range checks[1:] {
		e = &notation.Expr{Op: notation.And, X: e, Y: next}
	}
	return e.CompileBatch(varying)
}

// keep removes from a row of the box the points that fail a check. The batch has
// the row's coordinates.
func (b *box) keep(r row, check notation.BatchFunc, batch *notation.Batch, spend func(int)) {
	xs := batch.Column(len(b.sides) - 1)
	for from := 0; from < b.width(); from += notation.Lanes {
		batch.Size = min(notation.Lanes, b.width()-from)
		words := r[from/64 : (from+batch.Size+63)/64]
		if slices.Max(words) == 0 {
			continue
		}
		for i := range xs[:batch.Size] {
			xs[i] = from + i
		}
		truths := check(batch)
		for i := range words {
			var word uint64
			for _, holds := range slices.Backward(truths[64*i : min(64*i+64, len(truths))]) {
				word = word<<1 | uint64(holds)
			}
			words[i] &= word
		}
		spend(batch.Size)
	}
}

// An interval gives the range of one slot from the slots before it.
type interval struct{ lower, upper []bound }

// A bound is times·x + rest ≥ 0 if it is a lower one, and else times·x ≤ rest.
type bound struct {
	rest  sum
	times int
}

// newInterval returns what a system says of a slot, and the forms that do not
// read it.
func newInterval(s shape.System, slot int) (in interval, rest shape.System) {
	for _, f := range s {
		c := f.C[slot]
		f.C[slot] = 0
		switch {
		case c > 0:
			in.lower = append(in.lower, bound{sparse(f), c})
		case c < 0:
			in.upper = append(in.upper, bound{sparse(f), -c})
		default:
			rest = append(rest, f)
		}
	}
	return in, rest
}

// ends narrows the range from lo to hi.
func (in *interval) ends(m *notation.Machine, lo, hi int) (int, int) {
	for i := range in.lower {
		lo = max(lo, -notation.FloorDiv(in.lower[i].rest.at(m), in.lower[i].times))
	}
	for i := range in.upper {
		hi = min(hi, notation.FloorDiv(in.upper[i].rest.at(m), in.upper[i].times))
	}
	return lo, hi
}

// A guard is a condition on the position, which it yields a row at a time.
type guard struct {
	outer  test               // on the row alone
	along  interval           // of the last coordinate
	inner  row                // on the last coordinate alone, or nil
	mixed  notation.BatchFunc // on both, or nil
	stored row                // every row, if the sieve is to run many times
}

// newGuard returns nil if there is no condition.
func (p *plan) newGuard(linear shape.System, checks []*notation.Expr, budget *walk.Budget) *guard {
	if len(linear)+len(checks) == 0 {
		return nil
	}
	last := len(p.box.sides) - 1
	var outer, inner, mixed []*notation.Expr
	for _, e := range checks {
		switch set := e.Slots(); {
		case set>>last == 0:
			outer = append(outer, e)
		case set == 1<<last:
			inner = append(inner, e)
		default:
			mixed = append(mixed, e)
		}
	}
	g := &guard{mixed: all(mixed, 1<<last)}
	g.along, linear = newInterval(linear, last)
	g.outer = newTest(linear, outer)
	if inner != nil {
		g.inner = newRow(p.box.width())
		g.inner.fill(0, p.box.width()-1)
		p.box.keep(g.inner, all(inner, 1<<last), new(notation.Batch), budget.Spend)
	}
	return g
}

// mask returns the points of row r at which g holds, in scratch or in g's own
// store. The batch has the row's coordinates.
func (g *guard) mask(b *box, r int, m *notation.Batch, scratch row, spend func(int)) row {
	if g.stored != nil {
		return b.row(g.stored, r)
	}
	clear(scratch)
	if !g.outer.passes(&m.Machine) {
		return scratch
	}
	scratch.fill(g.along.ends(&m.Machine, 0, b.width()-1))
	for i, w := range g.inner {
		scratch[i] &= w
	}
	if g.mixed != nil {
		b.keep(scratch, g.mixed, m, spend)
	}
	return scratch
}

// store computes every row of g, which may be nil, once and for all.
func (g *guard) store(b *box, budget *walk.Budget) {
	if g == nil {
		return
	}
	var m notation.Batch
	rows := b.bitmap()
	for r := range b.rows {
		budget.Spend(b.words)
		b.start(m.Env[:], r)
		g.mask(b, r, &m, b.row(rows, r), budget.Spend)
	}
	g.stored = rows
}
