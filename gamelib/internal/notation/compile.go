package notation

// A Machine holds the slots that compiled expressions read, and the latest
// failure of their arithmetic.
type Machine struct {
	Env [64]int
	Err error
}

// A Func is a compiled expression. Where arithmetic fails it sets the machine's
// Err and goes on with 0.
type Func func(*Machine) int

// slotMask lets the compiler drop the bounds check on Machine.Env.
const slotMask = len(Machine{}.Env) - 1

// Compile returns e as a tree of closures, which is several times as fast as
// [Expr.Eval]. A nil e is true.
func (e *Expr) Compile() Func {
	if e == nil {
		return func(*Machine) int { return 1 }
	}
	if f := e.compileLeaves(); f != nil {
		return f
	}
	x, y := e.X.Compile(), e.Y.Compile()
	switch e.Op {
	case And:
		return func(m *Machine) int { return truth(x(m) != 0 && y(m) != 0) }
	case Or:
		return func(m *Machine) int { return truth(x(m) != 0 || y(m) != 0) }
	case Eq:
		return func(m *Machine) int { return truth(x(m) == y(m)) }
	case Lt:
		return func(m *Machine) int { return truth(x(m) < y(m)) }
	case Le:
		return func(m *Machine) int { return truth(x(m) <= y(m)) }
	case Gt:
		return func(m *Machine) int { return truth(x(m) > y(m)) }
	case Ge:
		return func(m *Machine) int { return truth(x(m) >= y(m)) }
	case Ne:
		return func(m *Machine) int { return truth(x(m) != y(m)) }
	case BitAnd:
		return func(m *Machine) int { return x(m) & y(m) }
	case Min:
		return func(m *Machine) int { return min(x(m), y(m)) }
	case Sub:
		return func(m *Machine) int { return m.subtract(x(m), y(m)) }
	}
	op := e.Op
	return func(m *Machine) int { return m.apply(op, x(m), y(m)) }
}

// compileLeaves saves the calls for names and constants in the commonest
// shapes, or returns nil.
func (e *Expr) compileLeaves() Func {
	op := e.Op
	switch {
	case op == Num || op == Bool:
		n := e.N
		return func(*Machine) int { return n }
	case op == Name:
		i := e.N
		return func(m *Machine) int { return m.Env[i&slotMask] }
	case e.Y == nil:
		return nil
	}
	i, j := e.X.N, e.Y.N
	switch names := e.X.Op == Name && e.Y.Op == Name; {
	case names && op == Sub:
		return func(m *Machine) int { return m.subtract(m.Env[i&slotMask], m.Env[j&slotMask]) }
	case names && op == Mod:
		return func(m *Machine) int { return m.remainder(m.Env[i&slotMask], m.Env[j&slotMask]) }
	case names && op == Xor:
		return func(m *Machine) int { return m.Env[i&slotMask] ^ m.Env[j&slotMask] }
	case names && op == BitAnd:
		return func(m *Machine) int { return m.Env[i&slotMask] & m.Env[j&slotMask] }
	case names:
		return func(m *Machine) int { return m.apply(op, m.Env[i&slotMask], m.Env[j&slotMask]) }
	case e.X.Op == Name && e.Y.Op == Num && op == Sub:
		return func(m *Machine) int { return m.subtract(m.Env[i&slotMask], j) }
	case e.X.Op == Name && e.Y.Op == Num && op == Mod:
		return func(m *Machine) int { return m.remainder(m.Env[i&slotMask], j) }
	case e.X.Op == Name && e.Y.Op == Num:
		return func(m *Machine) int { return m.apply(op, m.Env[i&slotMask], j) }
	case e.Y.Op == Num && op == Eq:
		x := e.X.Compile()
		return func(m *Machine) int { return truth(x(m) == j) }
	}
	return nil
}

func (m *Machine) subtract(x, y int) int {
	if (x^y)&(x^(x-y)) < 0 {
		m.Err = ErrOverflow
		return 0
	}
	return x - y
}

func (m *Machine) remainder(x, y int) int {
	if uint64(x|y)>>32 != 0 || y == 0 {
		return m.apply(Mod, x, y)
	}
	return int(uint32(x) % uint32(y))
}

func (m *Machine) apply(op Op, x, y int) int {
	v, err := Apply(op, x, y)
	if err != nil {
		m.Err = err
	}
	return v
}

// FloorDiv returns x/y rounded down, for y > 0.
func FloorDiv(x, y int) int {
	if y == 1 {
		return x
	}
	return x/y - truth(x%y < 0)
}
