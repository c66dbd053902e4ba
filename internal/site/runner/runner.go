// Package runner executes a notebook's cells on an engine, with no Jupyter.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/site/notebook"
)

// A Starter starts an engine that can run the given cells, with dir as their
// working directory.
type Starter func(ctx context.Context, dir string, cells []string) (engine.Engine, error)

// Options say how to run a notebook. The zero value runs it silently, without
// a time limit, until a cell fails.
type Options struct {
	// Dir is the cells' working directory, or "" for the current one.
	Dir string
	// AllowErrors goes on after a cell fails. The tag raises-exception does
	// that for one cell.
	AllowErrors bool
	// Timeout limits each cell, unless it is 0.
	Timeout time.Duration
	// Stdout and Stderr receive the cells' text as it is produced.
	Stdout, Stderr io.Writer
	// Stdin answers a cell that asks for a line.
	Stdin io.Reader
	// Begin, if not nil, is called with the index of each cell that is about to run.
	Begin func(cell int)
}

// A CellError is the failure that ended a run.
type CellError struct {
	// Cell is an index of the notebook's cells, and Place names it.
	Cell  int
	Place string
	Err   *engine.Error
}

func (e *CellError) Error() string {
	return e.Place + ": " + strings.Join(notebook.FailureOutput(e.Err).Traceback, "\n")
}

func (e *CellError) Unwrap() error { return e.Err }

// Run executes nb's code cells in order on a new engine and stores their
// outputs in nb. When it returns a [CellError], because a cell failed, took
// too long or ctx ended, nb holds all that was shown until then.
func Run(ctx context.Context, nb *notebook.Notebook, start Starter, opts Options) error {
	code := nb.Code()
	if len(code) == 0 {
		return nil
	}
	if language := nb.Language(); language != "go" {
		return fmt.Errorf("%s: this is a %s notebook, and only Go can be run", nb.Name, language)
	}
	eng, err := start(ctx, opts.Dir, code)
	if err != nil {
		return fmt.Errorf("%s: %w", nb.Name, err)
	}
	rec := newRecorder(nb, opts)
	defer rec.finish()
	defer eng.Close()

	number := 0
	for i, c := range nb.Cells {
		if c.Type != notebook.Code {
			continue
		}
		number++
		if strings.TrimSpace(c.Source) == "" || c.HasTag("skip-execution") {
			continue
		}
		if ctx.Err() != nil {
			return &CellError{i, nb.Place(i), engine.Errorf(engine.Interrupted, "stopped before this cell")}
		}
		if opts.Begin != nil {
			opts.Begin(i)
		}
		rec.begin(i, number)
		failure, alive := execute(ctx, eng, engine.Cell{Code: c.Source, Number: number}, rec, opts.Timeout)
		if failure == nil {
			continue
		}
		rec.fail(failure)
		cellErr := &CellError{i, nb.Place(i), failure}
		if !alive || ctx.Err() != nil || !opts.AllowErrors && !c.HasTag("raises-exception") {
			return cellErr
		}
		rec.echo("stderr", cellErr.Error()+"\n")
	}
	return nil
}

// patience is how long an interrupted cell may take to stop.
const patience = 5 * time.Second

// execute runs one cell, and reports whether the engine can run another.
func execute(ctx context.Context, eng engine.Engine, cell engine.Cell, out engine.Output,
	timeout time.Duration) (failure *engine.Error, alive bool) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	done := make(chan *engine.Error, 1)
	go func() { done <- eng.Execute(cell, out) }()
	select {
	case failure = <-done:
		return failure, true
	case <-ctx.Done():
	}
	failure = engine.Errorf(engine.Interrupted, "stopped while this cell was running")
	if timeout > 0 && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		failure.Message = fmt.Sprintf("the cell ran for longer than the timeout of %v", timeout)
	}
	// An interrupt that arrives before the cell has begun is lost, so repeat it.
	giveUp := time.After(patience)
	for {
		eng.Interrupt()
		select {
		case <-done:
			return failure, true
		case <-giveUp:
			return failure, false
		case <-time.After(patience / 5):
		}
	}
}
