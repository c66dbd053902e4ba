package notation

import (
	"slices"
	"sync/atomic"

	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/numbers"
)

// Of returns the rule of a game that was given as text.
func Of(g describe.Game) (*Rule, bool) {
	d, ok := describe.Of[interface{ Notation() *Rule }](g)
	if !ok {
		return nil, false
	}
	return d.Notation(), true
}

// MaxRange is the most values that a variable may take at one position.
const MaxRange = 1 << 28

// A Program is a rule compiled for listing moves. It lists what [Rule.Options]
// does, in the same order, but reads each variable's range off the comparisons
// that are linear in it. Goroutines may share it, each with its own [Cursor].
type Program struct {
	rule  *Rule
	where Func
	moves []compiledMove
}

type compiledMove struct {
	ranges  []compiledRange
	cond    Func // or nil
	numbers []Func
	// wary is set once the linear bounds alone have let a variable run into a
	// failure that its true range stops short of.
	wary atomic.Bool
}

type compiledRange struct {
	lo, hi Func // nil for an implicit variable
	bounds []bound
	// multiple, if not nil, is a number that the variable must divide.
	multiple Func
	// exact says that the bounds are all that limits the variable.
	exact bool
}

// A bound says that slope·k + rest ≥ 0 for the variable k.
type bound struct {
	slope int
	rest  Func
}

// Compile returns the program of r.
func (r *Rule) Compile() *Program {
	p := &Program{rule: r, where: r.Where.Compile(), moves: make([]compiledMove, len(r.Moves))}
	for i, m := range r.Moves {
		c := &p.moves[i]
		var margins []*Expr // each is at least 0 in a move
		if m.If != nil {
			c.cond = m.If.Compile()
		}
		plain := r.Where == nil
		for _, e := range m.If.Conjuncts() {
			margins = append(margins, e.Margins()...)
			plain = plain && e.Margins() != nil
		}
		for _, e := range slices.Concat(m.Parts...) {
			c.numbers = append(c.numbers, e.Compile())
			margins = append(margins, e)
		}
		for j, v := range m.Vars {
			c.ranges = append(c.ranges, compileRange(v, len(r.Names)+j, margins))
			c.ranges[j].exact = c.ranges[j].exact && plain
			if e := multiple(m.If, len(r.Names)+j); e != nil {
				c.ranges[j].multiple = e.Compile()
			}
		}
	}
	return p
}

// ListsDivisors reports whether some variable of a move runs over divisors
// only, as k does under n%k == 0. They are made from the factors of n.
func (p *Program) ListsDivisors(move int) bool {
	return slices.ContainsFunc(p.moves[move].ranges, func(r compiledRange) bool { return r.multiple != nil })
}

// multiple returns the X of a conjunct X%k == 0, where k is in the slot and X
// reads only earlier ones, or nil.
func multiple(condition *Expr, slot int) *Expr {
	for _, e := range condition.Conjuncts() {
		if e.Op != Eq || e.Y.Op != Num || e.Y.N != 0 || e.X.Op != Mod {
			continue
		}
		if x, k := e.X.X, e.X.Y; k.Op == Name && k.N == slot && x.Slots()>>slot == 0 {
			return x
		}
	}
	return nil
}

// Margins returns expressions that are all at least 0 exactly when the
// comparison e holds. It returns none for != or for any other condition.
func (e *Expr) Margins() []*Expr {
	minus := func(x, y *Expr) *Expr { return &Expr{Op: Sub, X: x, Y: y} }
	one := &Expr{Op: Num, N: 1}
	switch e.Op {
	case Eq:
		return []*Expr{minus(e.X, e.Y), minus(e.Y, e.X)}
	case Lt:
		return []*Expr{minus(minus(e.Y, e.X), one)}
	case Le:
		return []*Expr{minus(e.Y, e.X)}
	case Gt:
		return []*Expr{minus(minus(e.X, e.Y), one)}
	case Ge:
		return []*Expr{minus(e.X, e.Y)}
	}
	return nil
}

func compileRange(v Var, slot int, margins []*Expr) (c compiledRange) {
	if !v.Implicit() {
		c.lo, c.hi = v.Lo.Compile(), v.Hi.Compile()
	}
	zero := make([]*Expr, slot+1)
	zero[slot] = &Expr{Op: Num}
	c.exact = true
	for _, e := range margins {
		s, ok := e.slope(slot)
		switch {
		case !ok || s == bottom || e.Slots()>>(slot+1) != 0:
			c.exact = false
		case e.Op == Name && s == 0: // it bounds nothing
		default:
			c.bounds = append(c.bounds, bound{s, e.Substitute(zero).Compile()})
		}
	}
	return c
}

// slope returns the constant by which e grows when a slot grows by 1.
func (e *Expr) slope(slot int) (int, bool) {
	switch {
	case e.Slots()>>slot&1 == 0:
		return 0, true
	case e.Op == Name:
		return 1, true
	case e.Op != Add && e.Op != Sub && (e.Op != Mul || e.X.Op != Num && e.Y.Op != Num):
		return 0, false
	}
	x, okX := e.X.slope(slot)
	y, okY := e.Y.slope(slot)
	if e.Op == Mul && e.X.Op == Num {
		x = e.X.N
	} else if e.Op == Mul {
		y = e.Y.N
	}
	s, err := Apply(e.Op, x, y)
	return s, okX && okY && err == nil
}

// A Cursor lists the moves of one position at a time.
type Cursor struct {
	// Spend, if not nil, is told of the values that variables have taken, some
	// thousands at a time.
	Spend func(steps int)

	*Program
	machine, left Machine
	factors       factorer
	parts         []int
	steps         int
	index         int // of the move being listed
	to            func(parts []int) bool
}

// Cursor returns a new cursor of p.
func (p *Program) Cursor() *Cursor { return &Cursor{Program: p} }

// Holds is [Rule.Holds], but it panics with one of gamelib's errors.
func (c *Cursor) Holds(position []int) bool {
	if c.rule.Where == nil {
		return slices.Min(position) >= 0
	}
	copy(c.left.Env[:], position)
	c.left.Err = nil
	ok := slices.Min(position) >= 0 && c.where(&c.left) != 0
	if c.left.Err != nil {
		_, err := c.rule.Holds(position)
		panic(fault.Argument("%v", err))
	}
	return ok
}

// Each calls to with the numbers that each move from a position leaves, in a
// slice that it reuses. It stops and returns false if to does. It panics with
// one of gamelib's errors if arithmetic fails, or if a variable has more than
// [MaxRange] values.
func (c *Cursor) Each(position []int, to func(parts []int) bool) bool {
	copy(c.machine.Env[:], position)
	c.to, c.machine.Err = to, nil
	for c.index = range c.moves {
		if !c.from(&c.moves[c.index], 0) {
			return false
		}
	}
	return true
}

func (c *Cursor) from(m *compiledMove, i int) bool {
	if i == len(m.ranges) {
		return c.try(m)
	}
	slot := len(c.rule.Names) + i
	lo, hi := c.ends(m, i)
	if f := m.ranges[i].multiple; f != nil && lo > 0 && hi-lo > 16 {
		n := f(&c.machine)
		ok := n > 0 && c.machine.Err == nil
		c.machine.Err = nil
		if ok {
			return c.overDivisors(m, i, n, lo, hi)
		}
	}
	c.admit(i, lo, hi)
	for v := lo; v <= hi; v++ {
		c.step()
		c.machine.Env[slot&slotMask] = v
		if !c.from(m, i+1) {
			return false
		}
		if v == hi {
			break
		}
	}
	return true
}

func (c *Cursor) step() {
	c.steps++
	if c.steps&4095 == 0 && c.Spend != nil {
		c.Spend(4096)
	}
}

func (c *Cursor) admit(i, lo, hi int) {
	if lo <= hi && uint(hi-lo) >= MaxRange {
		name := c.rule.Moves[c.index].Vars[i].Name
		from := numbers.Label(c.position())
		panic(fault.Limit("values of "+name+" to try", MaxRange, "the moves from %s were asked for", from))
	}
}

// ends returns the range of the ith variable.
func (c *Cursor) ends(m *compiledMove, i int) (lo, hi int) {
	r := &m.ranges[i]
	lo, hi = 1, top
	if r.lo != nil {
		lo, hi = r.lo(&c.machine), r.hi(&c.machine)
	}
	if c.machine.Err != nil {
		c.failed(m)
		return 1, 0
	}
	for _, b := range r.bounds {
		rest := b.rest(&c.machine)
		switch {
		case c.machine.Err != nil || rest == bottom:
			c.machine.Err = nil
		case b.slope == 0:
			if rest < 0 && r.lo == nil {
				return 1, 0
			}
		case b.slope > 0:
			lo = max(lo, -FloorDiv(rest, b.slope))
		default:
			hi = min(hi, FloorDiv(rest, -b.slope))
		}
	}
	// The search for the true range costs about as much as this many tries.
	const worthNarrowing = 1024
	loose := hi == top || hi-lo > worthNarrowing && !r.exact && r.multiple == nil
	if r.lo == nil && lo <= hi && (loose || m.wary.Load()) {
		_, last, err := c.rule.Range(&c.rule.Moves[c.index], c.machine.Env[:len(c.rule.Names)+i])
		if err != nil && hi == top {
			panic(fault.Argument("%v", &EvalError{c.position(), c.rule.MoveString(c.index), err}))
		}
		if err == nil {
			hi = min(hi, last)
		}
	}
	return lo, hi
}

func (c *Cursor) position() []int { return slices.Clone(c.machine.Env[:len(c.rule.Names)]) }

func (c *Cursor) try(m *compiledMove) bool {
	ok := m.cond == nil || m.cond(&c.machine) != 0
	if ok {
		c.parts = c.parts[:0]
		for _, number := range m.numbers {
			n := number(&c.machine)
			c.parts = append(c.parts, n)
			ok = ok && n >= 0
		}
	}
	if c.machine.Err != nil {
		c.failed(m)
		return true
	}
	for i := 0; ok && c.rule.Where != nil && i < len(c.parts); i += len(c.rule.Names) {
		ok = c.Holds(c.parts[i : i+len(c.rule.Names)])
	}
	return !ok || c.to(c.parts)
}

// failed raises the machine's failure, unless an implicit variable has run past
// its true range.
func (c *Cursor) failed(m *compiledMove) {
	err := c.machine.Err
	c.machine.Err = nil
	move := &c.rule.Moves[c.index]
	for i, v := range move.Vars {
		slot := len(c.rule.Names) + i
		_, hi, failure := c.rule.Range(move, c.machine.Env[:slot])
		if failure != nil {
			break
		}
		if v.Implicit() && c.machine.Env[slot] > hi {
			m.wary.Store(true)
			return
		}
	}
	panic(fault.Argument("%v", &EvalError{c.position(), c.rule.MoveString(c.index), err}))
}
