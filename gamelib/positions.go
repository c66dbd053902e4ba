package gamelib

import (
	"reflect"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// Positions is [New] for callers that cannot use generic functions. The rule
// must be a func(p P, to func(...P)) for some comparable type P, such as
// [3]int, string or a struct; the game's methods then take values of type P.
func Positions(rule any) *Game[any] {
	const want = "a rule must look like func(p P, to func(...P))"
	f := reflect.ValueOf(rule)
	if f.Kind() != reflect.Func || f.IsNil() {
		panic(fault.Argument("%s, but this is %s", want, typed(rule)))
	}
	t := f.Type()
	if t.NumIn() != 2 || t.NumOut() != 0 {
		panic(fault.Argument("%s, with two parameters and no result, but this is a %s", want, t))
	}
	position, report := t.In(0), t.In(1)
	if !position.Comparable() {
		panic(fault.Argument("positions of type %s cannot be compared with ==; use an array such as [3]int, "+
			"a string, or a struct of those", position))
	}
	if report.Kind() != reflect.Func || !report.IsVariadic() || report.NumIn() != 1 || report.NumOut() != 0 ||
		report.In(0).Elem() != position {
		panic(fault.Argument("%s: the second parameter should be a func(...%s), not %s", want, position, report))
	}
	check := func(p any) error {
		v := reflect.ValueOf(p)
		if !v.IsValid() || !v.Type().AssignableTo(position) || position.Kind() != reflect.Interface && v.Type() != position {
			return fault.Argument("this game's positions have type %s, but it was given %s", position, typed(p))
		}
		if !v.Comparable() {
			return fault.Argument("the position %s cannot be compared with ==", label(p))
		}
		return nil
	}
	game := func(moves func(any, func(...any))) *Game[any] {
		g := newGame(rule, moves).Require(check)
		g.rule.Sample = reflect.Zero(position).Interface()
		return g
	}
	switch rule := rule.(type) {
	case func(string, func(...string)):
		return game(boxed(rule))
	case func([3]int, func(...[3]int)):
		return game(boxed(rule))
	}
	return game(func(p any, to func(...any)) {
		adapter := reflect.MakeFunc(report, func(args []reflect.Value) []reflect.Value {
			parts := make([]any, args[0].Len())
			for i := range parts {
				part := args[0].Index(i)
				parts[i] = part.Interface()
				if !part.Comparable() {
					panic(fault.Argument("the rule moves from %s to %s, which cannot be compared with ==", label(p),
						label(parts[i])))
				}
			}
			to(parts...)
			return nil
		})
		f.Call([]reflect.Value{reflect.ValueOf(p), adapter})
	})
}

// boxed adapts the commonest rules without the cost of reflection.
func boxed[P comparable](rule func(P, func(...P))) func(any, func(...any)) {
	return func(p any, to func(...any)) {
		rule(p.(P), func(parts ...P) {
			boxes := make([]any, len(parts))
			for i, q := range parts {
				boxes[i] = q
			}
			to(boxes...)
		})
	}
}

func typed(v any) string {
	switch t := reflect.TypeOf(v); {
	case t == nil:
		return "nil"
	case t.Kind() == reflect.Func && reflect.ValueOf(v).IsNil():
		return "a nil function"
	case t.Kind() == reflect.Func:
		return "a " + t.String()
	default:
		return label(v) + " of type " + t.String()
	}
}
