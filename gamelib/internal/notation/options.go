package notation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/internal/numbers"
)

// MaxSlots is the most numbers and variables that one move may have in all.
const MaxSlots = 24

// An EvalError is a failure to list the moves of a position.
type EvalError struct {
	Position []int
	In       string // the move or the where, as text
	Err      error
}

func (e *EvalError) Error() string {
	return fmt.Sprintf("%v at position %s, in %s", e.Err, numbers.Label(e.Position), e.In)
}

func (e *EvalError) Unwrap() error { return e.Err }

func tuple(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// Holds reports whether the numbers are a position: none is negative, and they
// satisfy Where.
func (r *Rule) Holds(position []int) (bool, error) {
	if slices.Min(position) < 0 {
		return false, nil
	}
	ok, err := r.Where.holds(position)
	if err != nil {
		return false, &EvalError{slices.Clone(position), "where " + r.Where.String(), err}
	}
	return ok, nil
}

// Options calls to for each move of a position, until it returns false, with
// the index of the move and the numbers that it leaves, one part after another.
// The slice is reused, and one result may come up more than once. The cost is
// one evaluation of the move for each value of its variables.
//
// An error is an [*EvalError].
func (r *Rule) Options(position []int, to func(move int, parts []int) bool) error {
	return r.TickedOptions(position, func() {}, to)
}

// TickedOptions is Options with a call of tick for every value that a variable
// takes, move or not, so that a long listing can be interrupted.
func (r *Rule) TickedOptions(position []int, tick func(), to func(move int, parts []int) bool) error {
	l := &lister{rule: r, to: to, tick: tick}
	copy(l.env[:], position)
	for l.index = range r.Moves {
		l.move = &r.Moves[l.index]
		more, err := l.from(0)
		if err != nil {
			return &EvalError{slices.Clone(position), r.MoveString(l.index), err}
		}
		if !more {
			break
		}
	}
	return nil
}

type lister struct {
	rule  *Rule
	move  *Move
	index int
	env   [MaxSlots]int
	parts []int
	tick  func()
	to    func(move int, parts []int) bool
}

// from runs over the variables from the ith on.
func (l *lister) from(i int) (more bool, err error) {
	if i == len(l.move.Vars) {
		return l.try()
	}
	slot := len(l.rule.Names) + i
	lo, hi, err := l.rule.Range(l.move, l.env[:slot])
	for v := lo; err == nil && v <= hi; v++ {
		l.tick()
		l.env[slot] = v
		more, err = l.from(i + 1)
		if !more || v == hi {
			return more, err
		}
	}
	return err == nil, err
}

// try reports the move that the variables now stand for, if it is one.
func (l *lister) try() (more bool, err error) {
	ok, err := l.move.If.holds(l.env[:])
	if !ok || err != nil {
		return err == nil, err
	}
	l.parts = l.parts[:0]
	for _, part := range l.move.Parts {
		for _, e := range part {
			n, err := e.Eval(l.env[:])
			if err != nil {
				return false, err
			}
			ok = ok && n >= 0
			l.parts = append(l.parts, n)
		}
	}
	for i := 0; ok && i < len(l.parts); i += len(l.rule.Names) {
		ok, err = l.rule.Where.holds(l.parts[i:])
		if err != nil {
			return false, err
		}
	}
	return !ok || l.to(l.index, l.parts), nil
}

// Range returns the ends of the next variable of m, given the position and the
// variables before it in env. For an implicit variable, hi is a value past
// which interval arithmetic shows that there is no move; finding it costs
// O(log hi) evaluations.
func (r *Rule) Range(m *Move, env []int) (lo, hi int, err error) {
	v := m.Vars[len(env)-len(r.Names)]
	if !v.Implicit() {
		lo, err = v.Lo.Eval(env)
		if err == nil {
			hi, err = v.Hi.Eval(env)
		}
		return lo, hi, err
	}
	var spans [MaxSlots]Span
	for i, n := range env {
		spans[i] = Span{n, n}
	}
	hi, ok := r.Limit(m, spans[:], len(env))
	if !ok {
		return 0, 0, fmt.Errorf("nothing bounds %s", v.Name)
	}
	return 1, hi, nil
}

// Limit returns a value past which the implicit variable in a slot gives no
// move, while the slots before it range over their spans. It overwrites the
// later spans.
func (r *Rule) Limit(m *Move, spans []Span, slot int) (hi int, ok bool) {
	within := func(lo, hi int) bool {
		spans[slot] = Span{lo, hi}
		return r.possible(m, spans, slot+1)
	}
	beyond := func(from int) bool { return within(from, top) }
	if beyond(top - 1) {
		// One span for all large values cannot tell that k*k-k is large. Narrower
		// ones can.
		beyond = func(from int) bool {
			for ; from < top/4; from += from/2 + 1 {
				if within(from, from+from/2) {
					return true
				}
			}
			return false
		}
		if beyond(1 << 40) {
			return 0, false
		}
	}
	lo, hi := 0, 1
	for beyond(hi) {
		lo, hi = hi, min(clamped(Mul, hi, 2), top-1)
	}
	for hi-lo > 1 {
		if mid := lo + (hi-lo)/2; beyond(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo, true
}

// possible reports whether m may give a move when the slots before known range
// over their spans, and the rest over all their values.
func (r *Rule) possible(m *Move, spans []Span, known int) bool {
	d := len(r.Names)
	for slot := known; slot < d+len(m.Vars); slot++ {
		spans[slot] = anything
		if m.Vars[slot-d].Implicit() {
			spans[slot].Lo = 1
		}
	}
	for slot := known; slot < d+len(m.Vars); slot++ {
		if v := m.Vars[slot-d]; !v.Implicit() {
			spans[slot] = Span{v.Lo.Span(spans).Lo, v.Hi.Span(spans).Hi}
			if spans[slot].Lo > spans[slot].Hi {
				return false
			}
		}
	}
	if m.If != nil && m.If.Span(spans).Hi == 0 {
		return false
	}
	for _, part := range m.Parts {
		var left [MaxNumbers]Span
		for i, e := range part {
			left[i] = e.Span(spans)
			if left[i].Hi < 0 {
				return false
			}
			left[i].Lo = max(left[i].Lo, 0)
		}
		if r.Where != nil && r.Where.Span(left[:]).Hi == 0 {
			return false
		}
	}
	return true
}
