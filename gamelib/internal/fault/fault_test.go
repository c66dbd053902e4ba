package fault_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

func TestCatchTakesOnlyItsKind(t *testing.T) {
	limit := fault.Limit("heaps", 3, "")
	wrapped := fmt.Errorf("at 7: %w", limit)
	for thrown, caught := range map[any]bool{limit: true, wrapped: true, fault.Argument("no"): false, io.EOF: false, "text": false} {
		var err error
		passed := func() (r any) {
			defer func() { r = recover() }()
			err = fault.Catch[*gamelib.LimitError](func() { panic(thrown) })
			return nil
		}()
		if caught && (any(err) != thrown || passed != nil) || !caught && passed != thrown {
			t.Errorf("panic(%v): returned %v, and passed on %v", thrown, err, passed)
		}
	}
}

func TestChecksRaiseOnlyWhatFails(t *testing.T) {
	if err := gamelib.Try(func() { fault.Must(nil); fault.AtMost(3, 3, "heaps", "") }); err != nil {
		t.Error(err)
	}
	err := gamelib.Try(func() { fault.AtMost(4, 3, "heaps", "100% too many") })
	if !errors.As(err, new(*gamelib.LimitError)) || err.Error() != "over the limit of 3 heaps: 100% too many" {
		t.Error(err)
	}
	err = gamelib.Try(func() { fault.Must(io.EOF) })
	if !errors.As(err, new(*gamelib.ArgumentError)) || err.Error() != "EOF" {
		t.Error(err)
	}
}
