package notation

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// order arranges the variables of a move so that each is bounded by those
// before it, and refuses the move if there is no such order.
//
// Whether a variable is bounded can depend on the position, as in a-k*b, so it
// is tried on samples. If another position leaves it unbounded, that is an
// error in listing the moves of that position.
func (p *parser) order(m Move) Move {
	d := len(p.rule.Names)
	samples := p.rule.samples()
	for placed := range m.Vars {
		failed := -1
		found := false
		for i := placed; i < len(m.Vars) && !found; i++ {
			next := m.promote(d, i, placed)
			v := next.Vars[placed]
			if (v.Lo.Slots()|v.Hi.Slots())>>(d+placed) != 0 {
				continue
			}
			longer, unbounded := p.rule.extend(&next, samples)
			if unbounded == nil {
				m, samples, found = next, longer, true
			} else if failed < 0 {
				failed = i
			}
		}
		if found {
			continue
		}
		if failed < 0 {
			p.fail(m.Vars[placed].At, "the range of %s depends on itself", m.Vars[placed].Name)
		}
		v := m.Vars[failed]
		example := "for " + v.Name + " in 1.." + p.rule.Names[0]
		advice := fmt.Sprintf("add its range, such as %q", example)
		if !m.leaves(len(p.rule.Names) + failed) {
			advice += fmt.Sprintf(`; if it is a parameter, give it a number first, as in "let %s = 3;"`, v.Name)
		}
		p.fail(v.At, "%s runs over 1, 2, 3, … and nothing bounds it: %s", v.Name, advice)
	}
	return m
}

// leaves reports whether the name in a slot is used in what m leaves.
func (m *Move) leaves(slot int) bool {
	return slices.ContainsFunc(slices.Concat(m.Parts...), func(e *Expr) bool { return e.Slots()>>slot&1 != 0 })
}

// samples returns some small positions, with and without zeros.
func (r *Rule) samples() (positions [][]int) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		position := make([]int, len(r.Names))
		for j := range position {
			position[j] = i
			if i >= 8 {
				position[j] = random.IntN(3) * random.IntN(2*i)
			}
		}
		if ok, _ := r.Holds(position); ok {
			positions = append(positions, position)
		}
	}
	return positions
}

// extend lengthens each sample by a value of the next variable of m, or
// returns a sample at which that is unbounded.
func (r *Rule) extend(m *Move, samples [][]int) (longer [][]int, unbounded []int) {
	for i, env := range samples {
		lo, hi, err := r.Range(m, env)
		if err != nil && m.Vars[len(env)-len(r.Names)].Implicit() {
			return nil, env
		}
		if err == nil && lo <= hi {
			longer = append(longer, append(slices.Clip(env), []int{lo, hi}[i%2]))
		}
	}
	return longer, nil
}

// promote returns m with the variable at one index moved to an earlier one.
func (m Move) promote(d, from, to int) Move {
	if from == to {
		return m
	}
	vars := slices.Insert(slices.Delete(slices.Clone(m.Vars), from, from+1), to, m.Vars[from])
	with := make([]*Expr, d+len(vars))
	for i, v := range m.Vars {
		slot := d + slices.IndexFunc(vars, func(w Var) bool { return w.Name == v.Name })
		with[d+i] = &Expr{Op: Name, N: slot, Name: v.Name, At: v.At}
	}
	m.Vars = vars
	return m.Substitute(with)
}

// Substitute returns m with [Expr.Substitute] applied to all its expressions.
func (m Move) Substitute(with []*Expr) Move {
	out := Move{Vars: slices.Clone(m.Vars), If: m.If.Substitute(with), At: m.At}
	for i, v := range out.Vars {
		out.Vars[i].Lo, out.Vars[i].Hi = v.Lo.Substitute(with), v.Hi.Substitute(with)
	}
	for _, part := range m.Parts {
		part = slices.Clone(part)
		for i, e := range part {
			part[i] = e.Substitute(with)
		}
		out.Parts = append(out.Parts, part)
	}
	return out
}
