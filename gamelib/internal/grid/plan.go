package grid

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A plan is how the sieve treats each piece of a rule on one box, in the
// coordinates of the rule's frame.
type plan struct {
	*Solver
	bounds    []int // of the positions that were asked for
	box       box
	where     *guard // nil if every point is a position
	groups    []*group
	inverses  []*inverse
	scaleds   []*scaledRay
	crossings []*crossing
	octets    *octets           // nil unless they can stand for every move within a row
	tried     *notation.Program // the moves that have no piece here, or nil
	rays      int               // across rows, in all groups
	reach     int               // the most rows that one of those looks back
}

// A group is the translations that are allowed at the same positions.
type group struct {
	key   string
	guard *guard // nil if they are allowed everywhere
	steps []vector
	rays  []ray
	// Those that stay in their row.
	takes []int // in ascending order
	dense row   // the same, in place of takes if they are many
	combs []comb
}

// A vector is what a move subtracts from the coordinates.
type vector struct {
	by          [notation.MaxNumbers]int
	rows, shift int // how many rows back, and how far along the row
}

// A ray is the vectors first, first+step, first+2·step, ….
type ray struct {
	first, step vector
	index       int // among the plan's rays
}

// A comb is a ray within a row.
type comb struct {
	step  int
	takes row
}

// plan returns nil if the sieve cannot serve, or would need over most bits.
func (s *Solver) plan(bounds []int, most int, budget *walk.Budget) *plan {
	listsDivisors := func(piece shape.Piece) bool { return s.program.ListsDivisors(piece.Move) }
	if s.frame == nil || slices.ContainsFunc(s.frame.Pieces, listsDivisors) {
		return nil
	}
	sides := s.frame.Enclose(bounds)
	if sides == nil {
		return nil
	}
	b, ok := newBox(sides, most)
	numbers := make([]int, len(sides)) // bounds on the position's own numbers
	for i, axis := range s.frame.Axes {
		numbers[axis] = sides[i]
	}
	if !ok || !shape.Safe(s.rule, spans(numbers)) {
		return nil
	}
	p := &plan{Solver: s, bounds: bounds, box: b}
	linear, checks := shape.Sort(s.frame.Where)
	p.where = p.newGuard(linear, checks, budget)
	for _, piece := range s.frame.Pieces {
		budget.Spend(1024)
		limits := shape.Spans(s.rule, &s.rule.Moves[piece.Move], spans(numbers))
		if !p.add(piece, limits, budget) {
			return nil
		}
	}
	for _, g := range p.groups {
		g.takes = slices.Compact(slices.Sorted(slices.Values(g.takes)))
		if len(g.takes) > max(8, b.words) {
			g.dense = newRow(b.width())
			for _, take := range g.takes {
				g.dense.set(take)
			}
			g.takes = nil
		}
	}
	p.octets = p.newOctets()
	return p
}

// add finds a place for a piece whose variables lie within limits.
func (p *plan) add(piece shape.Piece, limits []notation.Span, budget *walk.Budget) bool {
	var inside shape.System
	for i, side := range p.box.sides {
		inside = append(inside, shape.Slot(i).Times(-1).Add(side-1), piece.Parts[0][i].Times(-1).Add(side-1))
	}
	for slot := len(p.box.sides); slot < len(limits); slot++ {
		if last := shape.Slot(slot).Times(-1).Add(limits[slot].Hi); piece.Vars>>slot&1 != 0 && last.Small() {
			inside = append(inside, last)
		}
	}
	system, slots := piece.System().And(inside...), members(piece.Vars)
	for _, a := range piece.Atoms {
		slots = append(slots, a.Slot)
	}
	for _, slot := range slots {
		if span := system.Range(shape.Slot(slot)); span.Lo < -shape.MaxValue || span.Hi > shape.MaxValue {
			return false
		}
	}
	if t, ok := shape.Translate(piece); ok && p.translate(t, system, budget) {
		return true
	}
	if r := p.scaled(piece); r != nil {
		p.scaleds = append(p.scaleds, r)
		return true
	}
	inv := p.invert(piece, inside)
	if inv == nil {
		return false
	}
	if c := newCrossing(piece, system, inv); c != nil {
		p.crossings = append(p.crossings, c)
	} else {
		p.inverses = append(p.inverses, inv)
	}
	return true
}

// translate adds a translation as a ray or as steps, unless it is better
// inverted. Its variables satisfy the system.
func (p *plan) translate(t shape.Translation, system shape.System, budget *walk.Budget) bool {
	slot, single := bits.TrailingZeros64(t.Vars), bits.OnesCount64(t.Vars) == 1
	if t.Vars == 0 || t.Atoms != nil || single && t.VarChecks != nil {
		return p.spell(t, system, budget)
	}
	if !single {
		return false
	}
	own := t.VarGuard.Range(shape.Slot(slot))
	if own.Lo < -shape.MaxValue || own.Lo > shape.MaxValue {
		return false
	}
	var first, step [notation.MaxNumbers]int
	for i, f := range t.By {
		first[i], step[i] = f.K+own.Lo*f.C[slot], f.C[slot]
	}
	// A ray is followed through the box, so it must not come in from outside.
	straight := first == step || slices.Min(first[:]) >= 0 && slices.Min(step[:]) >= 0
	r := ray{first: p.vector(first), step: p.vector(step), index: p.rays}
	endless := false // its own end is outside the box
	for i, side := range p.box.sides {
		beyond := first[i] + step[i]*min(own.Hi-own.Lo, shape.MaxValue)
		endless = endless || own.Hi > shape.MaxValue || step[i] > 0 && beyond >= side || step[i] < 0 && beyond <= -side
	}
	switch {
	case !endless || !straight || !p.fits(first) || !p.fits(step) || r.step.rows == 0 && r.first.rows != 0:
		return (t.Checks != nil || own.Hi < own.Lo+fewSteps) && p.spell(t, system, budget)
	case r.step.rows == 0:
		c := comb{step: r.step.shift, takes: newRow(p.box.width())}
		for x := r.first.shift; x < p.box.width(); x += c.step {
			c.takes.set(x)
		}
		g := p.group(t, budget)
		g.combs = append(g.combs, c)
	case r.first.rows == 0:
		return false
	default:
		g := p.group(t, budget)
		g.rays = append(g.rays, r)
		p.rays++
		p.reach = max(p.reach, r.first.rows, r.step.rows)
	}
	return true
}

// marksAhead reports whether a losing position may mark later rows as soon as it
// is found.
func (p *plan) marksAhead() bool { return p.inverses != nil || p.scaleds != nil }

// fits reports whether a vector goes down, and can join two points of the box.
func (p *plan) fits(by [notation.MaxNumbers]int) bool {
	for i, side := range p.box.sides {
		if by[i] >= side || by[i] <= -side {
			return false
		}
	}
	var zero [notation.MaxNumbers]int
	return slices.Compare(by[:], zero[:]) > 0
}

func (p *plan) vector(by [notation.MaxNumbers]int) vector {
	shift := by[len(p.box.sides)-1]
	return vector{by: by, rows: (p.box.index(by[:]) - shift) / (64 * p.box.words), shift: shift}
}

// fewSteps is the longest range of moves that is quicker as steps than inverted.
const fewSteps = 32

// maxSpelt is the most values of several variables that are tried for steps.
const maxSpelt = 1 << 22

// spell adds each vector of a translation as a step.
func (p *plan) spell(t shape.Translation, system shape.System, budget *walk.Budget) bool {
	var los, counts []int
	slots := members(t.Vars)
	for _, slot := range slots {
		span := system.Range(shape.Slot(slot))
		los, counts = append(los, span.Lo), append(counts, span.Hi-span.Lo+1)
	}
	if len(slots) > 0 && Volume(counts) == 0 {
		return true
	}
	if len(slots) > 1 && Volume(counts) > maxSpelt {
		return false
	}
	g := p.group(t, budget)
	allowed, by := newTest(t.VarGuard, t.VarChecks), sparseAll(t.By)
	var atoms []notation.Func
	for _, a := range t.Atoms {
		atoms = append(atoms, a.Expr.Compile())
	}
	var m notation.Machine
	seen := map[vector]bool{}
	at := make([]int, len(slots))
	for more := true; more; more = Advance(at, counts) {
		budget.Spend(tryCost)
		for i, slot := range slots {
			m.Env[slot] = los[i] + at[i]
		}
		small := true
		for i, a := range t.Atoms {
			m.Env[a.Slot] = atoms[i](&m)
			small = small && m.Env[a.Slot] <= shape.MaxValue && m.Env[a.Slot] >= -shape.MaxValue
		}
		if !allowed.passes(&m) {
			continue
		}
		var v [notation.MaxNumbers]int
		for i := range by {
			v[i] = by[i].at(&m)
		}
		if !small || !p.fits(v) {
			continue
		}
		if step := p.vector(v); step.rows == 0 {
			g.takes = append(g.takes, step.shift)
		} else if !seen[step] {
			seen[step] = true
			g.steps = append(g.steps, step)
		}
	}
	return true
}

// group returns the group with the guard of t, which it adds if it is new.
func (p *plan) group(t shape.Translation, budget *walk.Budget) *group {
	key := fmt.Sprint(t.Guard, t.Checks)
	i := slices.IndexFunc(p.groups, func(g *group) bool { return g.key == key })
	if i >= 0 {
		return p.groups[i]
	}
	g := &group{key: key, guard: p.newGuard(t.Guard, t.Checks, budget)}
	p.groups = append(p.groups, g)
	return g
}
