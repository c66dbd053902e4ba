// Package fault is the one way to make each of gamelib's errors. A question
// with no answer panics with one, and a function that reads text returns it.
package fault

import (
	"errors"
	"fmt"
)

// Types makes the errors, whose types are declared in package gamelib so that
// they carry its name. That package imports this one, and fills Types in.
var Types struct {
	Argument, Assertion func(reason string) error
	Limit               func(what string, limit int, hint string, adjustable bool) error
	Cycle               func(names []string) error
}

// Argument returns a *gamelib.ArgumentError: a rule, position or size makes no
// sense.
func Argument(format string, args ...any) error {
	return Types.Argument(fmt.Sprintf(format, args...))
}

// Must panics with a *gamelib.ArgumentError in the words of err, unless that is nil.
func Must(err error) {
	if err != nil {
		panic(Types.Argument(err.Error()))
	}
}

// Assertion returns a *gamelib.AssertionError: a claim is false.
func Assertion(format string, args ...any) error {
	return Types.Assertion(fmt.Sprintf(format, args...))
}

// Limit returns a *gamelib.LimitError. what names the things counted, in the
// plural, and the hint, which may be empty, says where and what to do.
func Limit(what string, limit int, hint string, args ...any) error {
	return Types.Limit(what, limit, fmt.Sprintf(hint, args...), false)
}

// AtMost panics with the error of [Limit] if n is over the limit.
func AtMost(n, limit int, what, hint string) {
	if n > limit {
		panic(Types.Limit(what, limit, hint, false))
	}
}

// Adjustable is [Limit] for a limit that SetLimit can raise. The hint is
// followed by "allow more with SetLimit".
func Adjustable(what string, limit int, hint string, args ...any) error {
	return Types.Limit(what, limit, fmt.Sprintf(hint, args...)+" allow more with SetLimit", true)
}

// Cycle returns a *gamelib.CycleError for play that goes through the named
// positions in order, and from the last back to the first.
func Cycle(names ...string) error {
	return Types.Cycle(append(names[:len(names):len(names)], names[0]))
}

// Catch calls f. If f panics with an E, or an error that wraps one, Catch returns
// that error. Any other panic carries on.
func Catch[E error](f func()) (err error) {
	defer func() {
		r := recover()
		err, _ = r.(error)
		if r != nil && !errors.As(err, new(E)) {
			panic(r)
		}
	}()
	f()
	return nil
}
