package notation

import (
	"math"
	"math/bits"
)

// Lanes is the most points in a batch.
const Lanes = 256

// A Column has a number for each point of a batch.
type Column [Lanes]int

// A Batch is points that differ only in some slots. Those slots have a column
// each, and the machine has the others.
type Batch struct {
	Machine
	Size int

	columns [32]*Column
	scratch []*Column
}

// Column returns the column of a slot, for the caller to fill.
func (b *Batch) Column(slot int) *Column {
	if b.columns[slot] == nil {
		b.columns[slot] = new(Column)
	}
	return b.columns[slot]
}

func (b *Batch) room(depth int) *Column {
	for len(b.scratch) <= depth {
		b.scratch = append(b.scratch, new(Column))
	}
	return b.scratch[depth]
}

// A BatchFunc returns an expression's value at each point of a batch, in a slice
// that holds until the next call on that batch. It reports no failure: where
// [Expr.Eval] would fail, the value means nothing.
type BatchFunc func(*Batch) []int

// CompileBatch returns e for batches whose points differ in a set of slots. It
// runs each operator over a whole column, and so makes no call for a point.
func (e *Expr) CompileBatch(varying uint32) BatchFunc {
	f := e.operand(varying, 0)
	if e.Slots()&varying != 0 {
		return f
	}
	return func(b *Batch) []int {
		value, values := f(b)[0], b.room(0)[:b.Size]
		for i := range values {
			values[i] = value
		}
		return values
	}
}

// operand compiles e to use a batch's scratch from a depth on. What reads no
// varying slot gives one value for all the points.
func (e *Expr) operand(varying uint32, depth int) BatchFunc {
	switch {
	case e.Slots()&varying == 0:
		f := e.Compile()
		return func(b *Batch) []int { return append(b.room(depth)[:0], f(&b.Machine)) }
	case e.Op == Name:
		return func(b *Batch) []int { return b.columns[e.N][:b.Size] }
	}
	x, y := e.X.operand(varying, depth), e.Y.operand(varying, depth+1)
	return func(b *Batch) []int {
		out := b.room(depth)[:b.Size]
		if b.Size > 0 {
			applyAll(e.Op, out, x(b), y(b))
		}
		return out
	}
}

// applyAll is [Apply] on operands, of which the first may share out's memory.
func applyAll(op Op, out, xs, ys []int) {
	x, y := xs[0], ys[0]
	each := func(f func(x, y int) int) { // it is inlined, and f with it
		switch {
		case len(xs) != len(out):
			for i, y := range ys[:len(out)] {
				out[i] = f(x, y)
			}
		case len(ys) != len(out):
			for i := range out {
				out[i] = f(xs[i], y)
			}
		default:
			for i := range out {
				out[i] = f(xs[i], ys[i])
			}
		}
	}
	switch op {
	case Add:
		each(func(x, y int) int { return x + y })
	case Sub:
		each(func(x, y int) int { return x - y })
	case Mul:
		each(func(x, y int) int { return x * y })
	case BitAnd, And:
		each(func(x, y int) int { return x & y })
	case BitOr, Or:
		each(func(x, y int) int { return x | y })
	case Xor:
		each(func(x, y int) int { return x ^ y })
	case Min:
		each(func(x, y int) int { return min(x, y) })
	case Max:
		each(func(x, y int) int { return max(x, y) })
	case Eq:
		each(func(x, y int) int { return truth(x == y) })
	case Ne:
		each(func(x, y int) int { return truth(x != y) })
	case Lt:
		each(func(x, y int) int { return truth(x < y) })
	case Le:
		each(func(x, y int) int { return truth(x <= y) })
	case Gt:
		each(func(x, y int) int { return truth(x > y) })
	case Ge:
		each(func(x, y int) int { return truth(x >= y) })
	default:
		if (op == Div || op == Mod) && len(ys) == 1 && 1 < y && y <= math.MaxUint32 {
			divideAll(op, out, xs, y)
			return
		}
		each(func(x, y int) int {
			v, _ := Apply(op, x, y)
			return v
		})
	}
}

// divideAll divides by multiplying, which is exact for 32 bits (Lemire, Kaser and
// Kurz, Faster remainder by direct computation, 2019).
func divideAll(op Op, out, xs []int, y int) {
	inverse := math.MaxUint64/uint64(y) + 1
	for i, x := range xs[:len(out)] {
		high, _ := bits.Mul64(inverse, uint64(x))
		q := int(high)
		if uint64(x) > math.MaxUint32 {
			q = x / y
		}
		if op == Mod {
			q = x - q*y
		}
		out[i] = q
	}
}
