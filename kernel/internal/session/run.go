package session

import (
	"context"
	"fmt"
	"go/types"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/native"
	"github.com/grundybook/grundybook/kernel/internal/output"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// patience is how long a cell runs before the interpreted functions that it
// is calling are sent to the compiler.
const patience = 100 * time.Millisecond

// run runs a cell's statements and waits for them.
func (s *Session) run(code func()) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	var slow <-chan time.Time
	if s.compiled != nil {
		s.interp.Called()
		ticker := time.NewTicker(patience)
		defer ticker.Stop()
		slow = ticker.C
	}
	var failure error
	s.mu.Lock()
	run := rt.Start(func() {
		s.interp.Stack() // forget what an earlier goroutine left behind
		code()
	}, func(value any, main bool) {
		err := s.panicked(value)
		if main {
			failure = err
			return
		}
		// It would end a program. Here it ends whichever cell is running.
		if err.Message = "in a goroutine: " + err.Message; !s.abort(err) {
			fmt.Fprintln(os.Stderr, strings.Join(append([]string{err.Error()}, err.Trace...), "\n"))
		}
	})
	s.code = run
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.code = nil
	}()
	for {
		select {
		case <-slow:
			s.upgradeCalled(s.scope)
		case <-s.ctx.Done():
			run.Stop()
			<-run.Done()
			return context.Cause(s.ctx)
		case <-run.Done():
			if failure == nil && s.ctx.Err() != nil {
				run.Stop()
				return context.Cause(s.ctx)
			}
			return failure
		}
	}
}

// maxFrames is how many calls a trace shows.
const maxFrames = 8

// panicked describes a panic, on the goroutine and at the depth where it happened.
func (s *Session) panicked(value any) *engine.Error {
	err := &engine.Error{Kind: engine.Panic, Message: native.Demangle(fmt.Sprint(value))}
	if fromGamelib(value) {
		err.Kind = engine.Failure
	}
	stack := slices.CompactFunc(s.stack(), func(a, b check.Position) bool { return a.Source == b.Source && a.Line == b.Line })
	for i, at := range stack {
		if i == maxFrames {
			err.Trace = append(err.Trace, "…")
			break
		}
		at.Column = 0 // only one engine knows it
		err.Trace = append(err.Trace, fmt.Sprintf("%v: %s", at, strings.TrimSpace(at.Text())))
	}
	return err
}

func fromGamelib(value any) (is bool) {
	defer func() { _ = recover() }() // Try lets other panics through
	return gamelib.Try(func() { panic(value) }) != nil
}

// stack lists the places in cells that the calling goroutine is in, innermost first.
func (s *Session) stack() []check.Position {
	interpreted := s.interp.Stack()
	if s.compiled == nil {
		return interpreted
	}
	var stack []check.Position
	pcs := make([]uintptr, 500)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if at := s.compiled.Position(frame.File, frame.Line); at.Source != nil {
			stack = append(stack, at)
		} else if strings.Contains(frame.Function, "/gomacro/") {
			stack, interpreted = append(stack, interpreted...), nil
		}
	}
	return append(stack, interpreted...)
}

// show displays the values of a cell's last expression, less a nil error at their end.
func show(out engine.Output, cell *check.Cell, values []any) {
	last := cell.Unit.Info.TypeOf(cell.Shown.X)
	if tuple, ok := last.(*types.Tuple); ok {
		last = tuple.At(tuple.Len() - 1).Type()
	}
	if n := len(values) - 1; values[n] == nil && last == types.Universe.Lookup("error").Type() {
		values = values[:n]
	}
	var data output.Data
	switch len(values) {
	case 0:
		return
	case 1:
		data = output.Render(values[0])
	default:
		var texts []string
		for _, v := range values {
			texts = append(texts, output.Text(v))
		}
		data.Data = output.MIMEMap{output.Plain: strings.Join(texts, " ")}
	}
	display, err := output.Encode(data)
	if err != nil {
		panic(err)
	}
	display.Result = display.ID == ""
	out.Display(display)
}
