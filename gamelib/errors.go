package gamelib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// A CycleError says that play can return to a position, so that it need not
// end and has no Sprague-Grundy value.
type CycleError struct {
	// Cycle names the positions in order of play; the last is the first again.
	Cycle []string
}

func (e *CycleError) Error() string {
	c := e.Cycle
	if len(c) > 12 {
		c = slices.Concat(c[:6], []string{fmt.Sprintf("(%d more)", len(c)-9)}, c[len(c)-3:])
	}
	return "play can go round in a cycle, so it need not end: " + strings.Join(c, " → ")
}

// A LimitError says that a question is bigger than a stated limit.
type LimitError struct {
	What  string // what was counted, in the plural: "positions"
	Limit int
	Hint  string // where it happened and what to do; may be empty
	// Adjustable says that [Game.SetLimit] can raise the limit.
	Adjustable bool
}

func (e *LimitError) Error() string {
	s := fmt.Sprintf("over the limit of %d %s", e.Limit, e.What)
	if e.Hint != "" {
		s += ": " + e.Hint
	}
	return s
}

// An ArgumentError says that a rule, position or size makes no sense.
type ArgumentError struct {
	Reason string
}

func (e *ArgumentError) Error() string { return e.Reason }

// An AssertionError says that a claim given to [Assert] or one of its kin is
// false.
type AssertionError struct {
	Reason string
}

func (e *AssertionError) Error() string { return e.Reason }

// Try calls f. If f panics with one of this package's errors, or an error that
// wraps one, Try returns it. Any other panic carries on.
func Try(f func()) (err error) { return fault.Catch[ours](f) }

// ours is any of this package's errors.
type ours interface {
	error
	fromGamelib()
}

func (*CycleError) fromGamelib()     {}
func (*LimitError) fromGamelib()     {}
func (*ArgumentError) fromGamelib()  {}
func (*AssertionError) fromGamelib() {}

func init() {
	fault.Types.Argument = func(reason string) error { return &ArgumentError{reason} }
	fault.Types.Assertion = func(reason string) error { return &AssertionError{reason} }
	fault.Types.Limit = func(what string, limit int, hint string, adjustable bool) error {
		return &LimitError{what, limit, hint, adjustable}
	}
	fault.Types.Cycle = func(names []string) error { return &CycleError{names} }
}
