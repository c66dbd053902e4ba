package verify

import (
	"maps"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A form is a constant plus multiples of tracks.
type form struct {
	times    map[automaton.Var]int // never 0
	constant int
}

func constant(c int) form        { return form{constant: c} }
func track(v automaton.Var) form { return form{times: map[automaton.Var]int{v: 1}} }

// exactly is arithmetic that refuses to overflow.
func exactly(op notation.Op, x, y int) int {
	v, err := notation.Apply(op, x, y)
	if err != nil {
		panic(&Beyond{Why: "its constants pass 2^63"})
	}
	return v
}

// plus returns f + k·g.
func (f form) plus(k int, g form) form {
	sum := form{map[automaton.Var]int{}, exactly(notation.Add, f.constant, exactly(notation.Mul, k, g.constant))}
	maps.Copy(sum.times, f.times)
	for v, c := range g.times {
		sum.times[v] = exactly(notation.Add, sum.times[v], exactly(notation.Mul, k, c))
		if sum.times[v] == 0 {
			delete(sum.times, v)
		}
	}
	return sum
}

func (f form) minus(g form) form { return f.plus(-1, g) }
func (f form) scaled(k int) form { return constant(0).plus(k, f) }
func (f form) complement() form  { return constant(-1).minus(f) }
func (f form) fixed() bool       { return len(f.times) == 0 }

// natural reports whether f is plainly never negative.
func (f form) natural() bool {
	for _, c := range f.times {
		if c < 0 {
			return false
		}
	}
	return f.constant >= 0
}

// zero is the set where f = 0, and notAbove the set where f ≤ 0.
func (g *Game) zero(f form) *automaton.DFA     { return f.against(g.Space.Equals) }
func (g *Game) notAbove(f form) *automaton.DFA { return f.against(g.Space.AtMost) }
func (g *Game) below(f form) *automaton.DFA    { return g.notAbove(f.plus(1, constant(1))) }

func (f form) against(compare func([]automaton.Var, []int, int) *automaton.DFA) *automaton.DFA {
	vars := slices.Sorted(maps.Keys(f.times))
	coefficients := make([]int, len(vars))
	for i, v := range vars {
		coefficients[i] = f.times[v]
	}
	return compare(vars, coefficients, exactly(notation.Neg, f.constant, 0))
}

// A piece says that a number is a form where all its conditions hold. They may
// bring in helper tracks, such as a quotient, whose values they fix.
//
// A term is a list of pieces of which exactly one applies. Tracks hold natural
// numbers only, so the two signs of a helper are two pieces.
type piece struct {
	when []*automaton.DFA
	form
}

func (p piece) is(f form) piece { return piece{p.when, f} }

func (p piece) and(conditions ...*automaton.DFA) piece {
	return piece{slices.Concat(p.when, conditions), p.form}
}

const (
	maxPieces = 4096
	maxSplit  = 128 // the most values that are tried one by one
)

// term translates a numeric expression.
func (s scope) term(e *notation.Expr) []piece {
	switch e.Op {
	case notation.Num:
		return []piece{{form: constant(e.N)}}
	case notation.Name:
		return s.slots[e.N]
	}
	xs, ys := s.term(e.X), []piece{{}}
	if e.Y != nil {
		ys = s.term(e.Y)
	}
	var pieces []piece
	for _, x := range xs {
		for _, y := range ys {
			s.Space.Spend(64)
			for _, p := range s.apply(e, x.and(y.when...), y.form) {
				if !slices.ContainsFunc(p.when, (*automaton.DFA).Empty) {
					pieces = append(pieces, p)
				}
			}
			if len(pieces) > maxPieces {
				panic(&Beyond{Part: e.String(), Why: "it falls into too many cases"})
			}
		}
	}
	return pieces
}

// apply carries out the operator of e on one piece of each operand. The
// conditions of both are in x.
func (s scope) apply(e *notation.Expr, x piece, y form) []piece {
	switch e.Op {
	case notation.Neg:
		return []piece{x.is(x.scaled(-1))}
	case notation.Comp:
		return []piece{x.is(x.complement())}
	case notation.Add:
		return []piece{x.is(x.plus(1, y))}
	case notation.Sub:
		return []piece{x.is(x.minus(y))}
	case notation.Abs:
		return s.bySign(x, x.form, func(p piece, sign int) []piece { return []piece{p.is(x.scaled(sign))} })
	case notation.Min, notation.Max:
		return s.bySign(x, x.minus(y), func(p piece, sign int) []piece {
			if (sign < 0) == (e.Op == notation.Min) {
				return []piece{p}
			}
			return []piece{p.is(y)}
		})
	case notation.BitAnd, notation.BitOr, notation.Xor, notation.AndNot:
		return s.bitwise(e, x, y)
	}
	// The other operators are automata only if an operand is constant.
	if !s.defined(e, x, y) {
		return nil
	}
	values, few := s.values(x, y)
	if (e.Op == notation.Mul || e.Op == notation.Gcd) && !y.fixed() && (!few || x.fixed()) {
		x, y = x.is(y), x.form
		values, few = s.values(x, y)
	}
	if !few {
		panic(&Beyond{Part: e.String(), Why: unknownOperand[e.Op]})
	}
	var pieces []piece
	for _, c := range values {
		pieces = append(pieces, s.byConstant(e, x.and(s.zero(y.minus(constant(c)))), c)...)
	}
	return pieces
}

var unknownOperand = map[notation.Op]string{
	notation.Mul: "no automaton multiplies two unknowns",
	notation.Div: "no automaton divides by an unknown",
	notation.Mod: "no automaton divides by an unknown",
	notation.Gcd: "no automaton finds the gcd of two unknowns",
	notation.Shl: "no automaton shifts by an unknown; to say that k is a power of two, write k&(k-1) == 0",
	notation.Shr: "no automaton shifts by an unknown",
}

// bySign splits p into where f ≥ 0, with sign 1, and where f < 0, with sign -1.
func (s scope) bySign(p piece, f form, then func(p piece, sign int) []piece) []piece {
	switch {
	case f.natural():
		return then(p, 1)
	case f.complement().natural():
		return then(p, -1)
	}
	return slices.Concat(then(p.and(s.notAbove(f.scaled(-1))), 1), then(p.and(s.below(f)), -1))
}

// byConstant carries out the operator of e on x and c, for which it is defined.
func (s scope) byConstant(e *notation.Expr, x piece, c int) []piece {
	switch e.Op {
	case notation.Mul:
		return []piece{x.is(x.scaled(c))}
	case notation.Shl:
		return []piece{x.is(x.scaled(exactly(notation.Shl, 1, c)))}
	case notation.Shr: // rounds down, and the complement turns that into rounding towards zero
		return s.bySign(x, x.form, func(p piece, sign int) []piece {
			p, q, _ := s.divide(p.is(flipped(x.form, sign)), exactly(notation.Shl, 1, c))
			return []piece{p.is(flipped(q, sign))}
		})
	}
	size := exactly(notation.Abs, c, 0)
	return s.bySign(x, x.form, func(p piece, sign int) (pieces []piece) {
		p = p.is(x.scaled(sign))
		if c == 0 { // gcd(x, 0)
			return []piece{p}
		}
		if e.Op == notation.Mod && size > 8 && size&(size-1) == 0 && s.Space.Numeration == automaton.Base(2) {
			// A mask costs states by its length, and a quotient by its size.
			for _, low := range s.bitwise(&notation.Expr{Op: notation.BitAnd}, p, constant(size-1)) {
				pieces = append(pieces, low.is(low.scaled(sign)))
			}
			return pieces
		}
		p, q, r := s.divide(p, size)
		switch e.Op {
		case notation.Div:
			return []piece{p.is(q.scaled(sign * (c / size)))}
		case notation.Mod:
			return []piece{p.is(r.scaled(sign))}
		}
		if size > maxSplit {
			panic(&Beyond{Part: e.String(), Why: "it falls into too many cases"})
		}
		for rest := range size {
			pieces = append(pieces, p.and(s.zero(r.minus(constant(rest)))).is(constant(exactly(notation.Gcd, rest, c))))
		}
		return pieces
	})
}

// flipped is f if sign is 1, and its complement if sign is -1.
func flipped(f form, sign int) form {
	if sign < 0 {
		return f.complement()
	}
	return f
}

// divide brings in the quotient and remainder of x, which is natural, by c > 0.
func (s scope) divide(x piece, c int) (p piece, quotient, remainder form) {
	if x.fixed() {
		return x, constant(x.constant / c), constant(x.constant % c)
	}
	q, r := track(s.helper()), track(s.helper())
	return x.and(s.zero(x.plus(-c, q).minus(r)), s.below(r.minus(constant(c)))), q, r
}

// bitwise works in two's complement: a negative number is the complement of a
// natural one, and the operator on the signs gives the sign of the result.
func (s scope) bitwise(e *notation.Expr, x piece, y form) []piece {
	if s.Space.Numeration != automaton.Base(2) {
		panic(&Beyond{Part: e.String(), Why: "bit operations are automata in base 2 only"})
	}
	return s.bySign(x, x.form, func(p piece, signX int) []piece {
		return s.bySign(p, y, func(p piece, signY int) []piece {
			fillX, fillY := min(signX, 0), min(signY, 0) // all zeros or all ones
			fill := exactly(e.Op, fillX, fillY)
			p, u := s.onTrack(p, flipped(x.form, signX))
			p, v := s.onTrack(p, flipped(y, signY))
			w := s.helper()
			bits := s.Space.Bitwise(u, v, w, func(u, v int) int { return exactly(e.Op, u^fillX, v^fillY) ^ fill })
			return []piece{p.and(bits).is(flipped(track(w), fill))}
		})
	})
}

// onTrack returns a track that holds f, which is natural where p applies. Equal
// constants share one, so that their digits are counted once.
func (s scope) onTrack(p piece, f form) (piece, automaton.Var) {
	if f.fixed() {
		v, seen := s.constants[f.constant]
		if !seen {
			v = s.helper()
			s.constants[f.constant] = v
		}
		return p.and(s.Space.Point([]automaton.Var{v}, []int{f.constant})), v
	}
	for v, c := range f.times {
		if c == 1 && len(f.times) == 1 && f.constant == 0 {
			return p, v
		}
	}
	v := s.helper()
	return p.and(s.zero(f.minus(track(v)))), v
}

// values lists what f can be where p applies and its value matters, if that is
// a few numbers.
func (s scope) values(p piece, f form) (values []int, few bool) {
	if f.fixed() {
		return []int{f.constant}, true
	}
	v := s.helper()
	for _, sign := range []int{1, -1} {
		where := slices.Concat(s.reached, s.needed, p.when, []*automaton.DFA{s.zero(flipped(f, sign).minus(track(v)))})
		set := s.Space.Some(where, func(w automaton.Var) bool { return w != v })
		members, complete := s.Space.Members(set, maxSplit)
		if !complete {
			return nil, false
		}
		for _, m := range members {
			values = append(values, m[0]^min(sign, 0))
		}
	}
	return values, true
}

// defined refuses an expression whose evaluation could fail. It returns false
// for a piece that always would, but is never evaluated.
func (s scope) defined(e *notation.Expr, x piece, y form) bool {
	var bad *automaton.DFA
	why := "it can divide by zero"
	switch e.Op {
	case notation.Div, notation.Mod:
		bad = s.zero(y)
	case notation.Shl, notation.Shr:
		bad, why = s.below(y), "it can shift by a negative number"
	}
	if bad == nil || bad.Empty() {
		return true
	}
	at := s.positions(append(slices.Concat(s.reached, x.when), bad))
	if at.Empty() {
		return !y.fixed()
	}
	if least := s.Space.Least(at); least != nil {
		why += ", at " + numbers.Label(least)
	}
	panic(&Beyond{Part: e.String(), Why: why})
}
