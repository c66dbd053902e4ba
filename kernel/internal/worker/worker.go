// Package worker runs a notebook's cells in a child process, so that nothing a
// cell does can take down Jupyter's kernel or the run command.
//
// Package link is what the two processes say to each other, package workerside
// is the other end, and package sessionworker puts a session behind it.
package worker

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/worker/link"
)

// Options say how to start a [Worker]. The zero value is usable.
type Options struct {
	// Mode is engine.Auto if empty.
	Mode engine.Mode
	// Dir is where cells run; empty means the current directory.
	Dir string
	// Build says what to do if the worker that can compile is not built yet.
	Build Build
	// Context, if not nil, can end Start's wait for that build.
	Context context.Context
	// Log, if not nil, is told of such a wait, and of a failure in the background.
	Log io.Writer
	// Memory and Output are limits in bytes: on the process, and on the text
	// that one cell prints. If zero, they come from GRUNDYBOOK_MEMORY_LIMIT and
	// GRUNDYBOOK_OUTPUT_LIMIT, or are half the machine's memory and 4 MiB.
	Memory, Output int64
}

// Build is a choice of when to build the worker that can compile.
type Build int

// Without that worker, cells are interpreted by this program itself, run with
// the argument "worker". A test binary serves as one if its TestMain begins
// with sessionworker.ServeIfWorker().
const (
	BuildNever     Build = iota
	BuildFirst           // Start waits for it
	BuildMeanwhile       // in the background, for the next session
)

// patience is how long a cell has to answer an interrupt.
const patience = time.Second

// A Worker is an [engine.Engine] that outlives the processes it runs cells in.
// When one dies, the next call starts another and declares again what earlier
// cells declared.
type Worker struct {
	launcher *launcher
	output   *relay

	// These belong to the call in progress.
	history  []engine.Cell // those that changed what is declared, or may have
	restored int           // how many of them the process has seen
	notes    string        // to be shown with the next cell

	mu         sync.Mutex
	process    *process
	interrupts chan struct{} // not nil while a cell runs
	closed     bool
}

// Start starts a worker process. It does not wait for it to be ready.
func Start(opts Options) (*Worker, error) {
	if err := opts.setDefaults(); err != nil {
		return nil, err
	}
	launcher, err := newLauncher(opts)
	if err != nil {
		return nil, err
	}
	w := &Worker{launcher: launcher, output: &relay{limit: opts.Output}}
	if w.process, err = launcher.start(w.output); err != nil {
		launcher.close()
		return nil, err
	}
	return w, nil
}

// Execute implements [engine.Engine].
func (w *Worker) Execute(cell engine.Cell, out engine.Output) *engine.Error {
	interrupts := make(chan struct{}, 2)
	w.setInterrupts(interrupts)
	defer w.setInterrupts(nil)

	p, err := w.ready(interrupts)
	w.output.begin(out)
	defer w.output.flush()
	if w.notes != "" {
		w.output.note(w.notes)
		w.notes = ""
	}
	if err != nil {
		return err
	}
	done, _ := w.call(p, link.Message{Op: link.Execute, Cell: cell}, interrupts)
	if err = done.Error; err == nil || err.Kind != engine.CompileError && err.Kind != engine.Unsupported {
		cell.DeclareOnly = true
		w.history = append(w.history, cell)
		w.restored++
	}
	return err
}

func (w *Worker) setInterrupts(c chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interrupts = c
}

// Interrupt implements [engine.Engine]. If the cell does not stop within a
// second, a second Interrupt ends its process.
func (w *Worker) Interrupt() {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case w.interrupts <- struct{}{}:
	default:
	}
}

// call sends a request and waits for its answer. If the process dies instead,
// the answer's Error says why, and alive is false.
func (w *Worker) call(p *process, request link.Message, interrupts <-chan struct{}) (done link.Message, alive bool) {
	p.send(request)
	var overdue <-chan time.Time
	asked, late := 0, false
	for {
		select {
		case done := <-p.done:
			return done, true
		case <-p.dead:
			select {
			case done := <-p.done: // it answered first
				return done, true
			default:
			}
			p.mourned = true
			return link.Message{Error: p.cause}, false
		case <-interrupts:
			if asked++; asked == 1 {
				p.send(link.Message{Op: link.Interrupt})
				overdue = time.After(patience)
			}
		case <-overdue:
			if late = true; asked == 1 {
				w.output.note("The cell has not stopped: it is inside code that cannot be interrupted.\n" +
					"Interrupt again to restart the worker; variables will be lost.\n")
			}
		}
		if late && asked > 1 {
			p.kill(lost(engine.Interrupted, "the cell did not answer two interrupts, so the worker was restarted"))
		}
	}
}

// ready returns a live process that knows every earlier declaration.
func (w *Worker) ready(interrupts <-chan struct{}) (*process, *engine.Error) {
	for {
		p, err := w.live()
		if err != nil || w.restored == len(w.history) {
			return p, err
		}
		request := link.Message{Op: link.Execute, Cell: w.history[w.restored]}
		w.output.begin(nil)
		done, alive := w.call(p, request, interrupts)
		switch {
		case done.Error == nil:
			w.restored++
		case done.Error.Kind == engine.Interrupted:
			return nil, done.Error
		case alive && done.Error.Kind != engine.CompileError && done.Error.Kind != engine.Unsupported:
			w.restored++ // it failed as it may have the first time, with its names declared
		default:
			w.notes += fmt.Sprintf("What cell %d declared could not be restored; run it again. (%s)\n",
				request.Cell.Number, done.Error.Message)
			w.history = slices.Delete(w.history, w.restored, w.restored+1)
		}
	}
}

// live returns the process, or if it has died, a new one.
func (w *Worker) live() (*process, *engine.Error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, errClosed()
	}
	select {
	case <-w.process.dead:
	default:
		return w.process, nil
	}
	if old := w.process; !old.mourned {
		old.mourned = true
		w.notes += "The worker died between cells: " + old.cause.Message + ".\n" + lostState + "\n"
	}
	p, err := w.launcher.start(w.output)
	if err != nil {
		return nil, engine.Errorf(engine.Crashed, "%v", err)
	}
	w.process, w.restored = p, 0
	return p, nil
}

func errClosed() *engine.Error { return engine.Errorf(engine.Interrupted, "the kernel was shut down") }

// query makes a call that runs no cell. Its answer is empty if it fails.
func (w *Worker) query(request link.Message) link.Message {
	interrupts := make(chan struct{}, 2)
	w.setInterrupts(interrupts)
	defer w.setInterrupts(nil)
	p, err := w.ready(interrupts)
	if err != nil {
		return link.Message{}
	}
	done, alive := w.call(p, request, interrupts)
	if !alive {
		p.mourned = false // the next cell tells of it
	}
	return done
}

// Complete implements [engine.Engine].
func (w *Worker) Complete(code string, cursor int) engine.Completion {
	c := w.query(link.Message{Op: link.Complete, Text: code, Cursor: cursor}).Completion
	if len(c.Matches) == 0 {
		return engine.Completion{Start: cursor, End: cursor}
	}
	return c
}

// Inspect implements [engine.Engine].
func (w *Worker) Inspect(code string, cursor int) string {
	return w.query(link.Message{Op: link.Inspect, Text: code, Cursor: cursor}).Text
}

// IsComplete implements [engine.Engine].
func (w *Worker) IsComplete(code string) engine.Completeness {
	if answer := w.query(link.Message{Op: link.IsComplete, Text: code}).Text; answer != "" {
		return engine.Completeness(answer)
	}
	return engine.Complete
}

// Close ends the process and all that it started, and removes its files.
// A running cell fails, and nothing more is sent to any output.
func (w *Worker) Close() error {
	w.mu.Lock()
	p := w.process
	w.closed = true
	w.mu.Unlock()
	p.kill(errClosed())
	<-p.dead
	w.output.begin(nil)
	w.launcher.close()
	return nil
}
