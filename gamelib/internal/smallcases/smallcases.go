// Package smallcases runs through small positions, smallest first, and calls
// functions of any simple shape on them.
package smallcases

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/numbers"
)

// Limit is the most positions that one check may run through.
const Limit = 100_000_000

// MaxLength is the most numbers in one position.
const MaxLength = 64

// A Space is every list of Shortest to Longest numbers from Min to Max. Min is
// not negative.
type Space struct{ Shortest, Longest, Min, Max int }

// MustFit panics with one of gamelib's errors if s is empty or past the limit.
func (s Space) MustFit() {
	if s.Max < s.Min {
		panic(fault.Argument("there are no numbers from %d to %d to check", s.Min, s.Max))
	}
	if s.Size() > Limit {
		panic(fault.Limit("cases", Limit, "cannot try %v", s))
	}
}

// Size returns the number of lists in s, or Limit+1 if there are more.
func (s Space) Size() int {
	if s.Max-s.Min >= Limit || s.Longest > MaxLength {
		return Limit + 1
	}
	total, lists := 0, 1
	for length := 1; length <= s.Longest; length++ {
		if lists *= s.Max - s.Min + 1; length >= s.Shortest {
			total += lists
		}
		if lists > Limit || total > Limit {
			return Limit + 1
		}
	}
	return total
}

// All yields the lists by total, then by length, then in dictionary order.
// The slice is reused.
func (s Space) All() iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		list, span := make([]int, s.Longest), s.Max-s.Min
		// rest is how much p[i:] must have above Min.
		var fill func(p []int, i, rest int) bool
		fill = func(p []int, i, rest int) bool {
			if i == len(p) {
				return yield(p)
			}
			for v := max(0, rest-(len(p)-i-1)*span); v <= min(rest, span); v++ {
				p[i] = s.Min + v
				if !fill(p, i+1, rest-v) {
					return false
				}
			}
			return true
		}
		// Once Min is past this, every list has a smaller total than any longer one.
		step := min(s.Min, s.Longest*span+1)
		for total := s.Shortest * step; total <= s.Longest*(step+span); total++ {
			for length := s.Shortest; length <= s.Longest; length++ {
				if !fill(list[:length], 0, total-length*step) {
					return
				}
			}
		}
	}
}

// String describes the space in words.
func (s Space) String() string {
	what := fmt.Sprintf("list of up to %d numbers", s.Longest)
	switch {
	case s.Longest == 1:
		what = "number"
	case s.Shortest == 2 && s.Longest == 2:
		what = "pair of numbers"
	case s.Shortest == s.Longest:
		what = fmt.Sprintf("list of %d numbers", s.Longest)
	}
	return fmt.Sprintf("every %s from %d to %d", what, s.Min, s.Max)
}

// Blame, when deferred, adds to a panic the input that p then points to. An
// error stays wrapped in the new one.
func Blame(who string, p *[]int) {
	if r := recover(); r != nil {
		panic(Blamed(who, *p, r))
	}
}

// Blamed returns the error for a function that panicked with r on the input p.
func Blamed(who string, p []int, r any) error {
	if err, ok := r.(error); ok {
		return fmt.Errorf("%s panics at %s: %w", who, numbers.Label(p), err)
	}
	return fmt.Errorf("%s panics at %s: %v", who, numbers.Label(p), r)
}

// A Func is a function whose arguments can be made from a list of numbers.
type Func struct {
	// Arity is the length of list that it takes, or 0 if it takes any.
	Arity int
	f     reflect.Value
}

// NewFunc accepts a function with a result whose parameters are all int, or
// are one []int, ...int or array of int, which may be variadic.
func NewFunc(f any) (Func, error) {
	v, number := reflect.ValueOf(f), reflect.TypeFor[int]()
	bad := fmt.Errorf("need a function with a result, whose parameters are ints or one list of ints, not %T", f)
	if v.Kind() != reflect.Func || v.IsNil() || v.Type().NumIn() == 0 || v.Type().NumOut() == 0 {
		return Func{}, bad
	}
	t := v.Type()
	if first := t.In(0); t.NumIn() == 1 {
		if first.Kind() == reflect.Slice && first.Elem() == number {
			return Func{0, v}, nil
		}
		if t.IsVariadic() { // a game's method, on arrays
			first = first.Elem()
		}
		if first.Kind() == reflect.Array && first.Elem() == number && first.Len() > 0 {
			return Func{first.Len(), v}, nil
		}
	}
	for i := range t.NumIn() {
		if t.In(i) != number {
			return Func{}, bad
		}
	}
	return Func{t.NumIn(), v}, nil
}

// IsClaim tells whether f's one result is a bool.
func (f Func) IsClaim() bool {
	return f.f.Type().NumOut() == 1 && f.f.Type().Out(0) == reflect.TypeFor[bool]()
}

// IsNumber tells whether f's one result is an int.
func (f Func) IsNumber() bool {
	return f.f.Type().NumOut() == 1 && f.f.Type().Out(0) == reflect.TypeFor[int]()
}

// Call calls f on a copy of p. Several results come back as a []any.
func (f Func) Call(p []int) any {
	switch f := f.f.Interface().(type) {
	case func(int) bool:
		return f(p[0])
	case func(int, int) bool:
		return f(p[0], p[1])
	case func(int, int, int) bool:
		return f(p[0], p[1], p[2])
	}
	t := f.f.Type()
	var args []reflect.Value
	if first := t.In(0); first.Kind() != reflect.Int {
		if first.Kind() == reflect.Slice && first.Elem().Kind() == reflect.Array {
			first = first.Elem()
		}
		list := reflect.New(first).Elem()
		if first.Kind() == reflect.Slice {
			list = reflect.MakeSlice(first, len(p), len(p))
		}
		reflect.Copy(list, reflect.ValueOf(p))
		args = append(args, list)
	} else {
		for _, n := range p {
			args = append(args, reflect.ValueOf(n))
		}
	}
	call := f.f.Call
	if t.IsVariadic() && args[0].Kind() == reflect.Slice {
		call = f.f.CallSlice
	}
	var results []any
	for _, r := range call(args) {
		results = append(results, r.Interface())
	}
	if len(results) == 1 {
		return results[0]
	}
	return results
}
