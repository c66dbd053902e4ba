// Package session runs a notebook's cells in this process. It checks each
// cell, picks an engine for it, and turns what happens into output and errors.
//
// Cells write to the process's own standard output and error, and read its
// standard input, so a process should have one session at a time.
package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/plot"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/memory"
	"github.com/grundybook/grundybook/internal/progress"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/depend"
	"github.com/grundybook/grundybook/kernel/internal/interp"
	"github.com/grundybook/grundybook/kernel/internal/native"
	"github.com/grundybook/grundybook/kernel/internal/output"
	"github.com/grundybook/grundybook/kernel/internal/rt"
	"github.com/grundybook/grundybook/plots"
)

// A Compiler is the Go toolchain that built this process.
type Compiler interface {
	native.Builder
	// Get adds a module, given as path@version, to those that cells can import.
	Get(ctx context.Context, moduleAtVersion string) error
	// Export returns a file that holds a package's export data.
	Export(ctx context.Context, importPath string) (file string, err error)
}

// Options configure a session.
type Options struct {
	Mode engine.Mode
	// Compiler is nil if cells cannot be compiled. NoCompiler then says what to do about it.
	Compiler   Compiler
	NoCompiler string
	// Open loads what Compiler builds: plugin.Open, then Lookup. Only the worker
	// that compiles should import package plugin, which slows a program's start.
	Open native.Opener
}

// A Session is an [engine.Engine].
type Session struct {
	options  Options
	importer *importer
	checker  *check.Checker
	scope    *check.Scope
	ledger   *depend.Ledger
	memory   *rt.Memory
	interp   *interp.Engine
	compiled *native.Engine // nil if there is no compiler

	pending map[string]bool // functions that must be compiled before they are called
	native  map[string]bool // functions whose slot holds compiled code
	exposed map[string]bool // functions that a value made by an earlier cell may call
	// instances has, by slot, the instances that compiled code calls, each with the key of the code that is in its slot.
	instances map[string]check.Instance

	analysed []analysed // the cells of the last call of Analyze

	mu     sync.Mutex
	ctx    context.Context // of the running cell
	cancel context.CancelCauseFunc
	code   *rt.Run // of the running cell, once it has started
}

// New returns an empty session.
func New(options Options) *Session {
	if options.Mode == engine.Interpret {
		options.Compiler = nil
		if options.NoCompiler == "" {
			options.NoCompiler = "run it with --engine auto"
		}
	}
	s := &Session{options: options, scope: check.NewScope(), memory: new(rt.Memory), ctx: context.Background()}
	s.importer = newImporter(s)
	s.checker = check.New(s.importer)
	s.interp = interp.New(s.memory, options.Compiler != nil)
	if options.Compiler != nil {
		s.compiled = native.New(s.memory, options.Compiler, options.Open)
	}
	s.reset()
	output.Adapt = func(v any) any {
		if p, ok := v.(*plot.Plot); ok {
			return plots.From(p)
		}
		return v
	}
	return s
}

// reset forgets every declaration.
func (s *Session) reset() {
	s.scope = s.emptied(s.scope)
	s.memory.Forget()
	s.ledger = depend.New(s.scope, s.memory)
	s.pending, s.native, s.exposed = map[string]bool{}, map[string]bool{}, map[string]bool{}
	s.instances = map[string]check.Instance{}
}

// emptied returns a scope with only the names that a session starts with.
func (s *Session) emptied(scope *check.Scope) *check.Scope {
	scope = scope.Reset()
	const display = bindings.Module + "/kernel/display"
	if err := errors.Join(s.checker.Predeclare(scope, "display", display, ""),
		s.checker.Predeclare(scope, "Display", display, "Show")); err != nil {
		panic(err) // it is embedded in the program
	}
	return scope
}

// Execute runs a cell.
func (s *Session) Execute(cell engine.Cell, out engine.Output) *engine.Error {
	output.Use(out)
	progress.Watch(&bar{out: out})
	s.mu.Lock()
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.cancel(nil)
		s.ctx, s.cancel = context.Background(), nil
	}()

	defer func(args []string) { os.Args = args }(os.Args)
	commands, code := s.commands(check.Clean(cell.Code))
	timed := false
	for _, c := range commands {
		timed = timed || c.name == "time"
		if err := s.command(c, cell.DeclareOnly); err != nil {
			return s.failure(fmt.Errorf("cell %d, line %d: %w", cell.Number, c.line, err))
		}
	}
	if timed && !cell.DeclareOnly {
		defer func(start time.Time) {
			fmt.Printf("time: %v\n", time.Since(start).Round(10*time.Microsecond))
		}(time.Now())
	}
	return s.failure(s.execute(&check.Source{Cell: cell.Number, Text: code, Typed: cell.Code}, cell.DeclareOnly, out))
}

func (s *Session) execute(source *check.Source, declareOnly bool, out engine.Output) error {
	cell, err := s.checker.Check(s.scope, source)
	var p *preparation
	frame := new(rt.Frame)
	if err == nil {
		frame.Show = func(values ...any) { show(out, cell, values) }
		frame.Step = func(i int) { s.step(cell, i) }
		frame.Declared = func(key string) {
			s.ledger.Declared(key)
			p.declared(key)
		}
		p, err = s.prepare(cell, cell.Runs() && !declareOnly, frame)
	}
	if err != nil {
		s.ledger.Rejected(source)
		return err
	}
	// From here on the cell has been accepted.
	s.commit(cell, p)
	ledger := s.ledger
	ledger.Enter(cell)
	defer ledger.Leave()
	defer p.finish()
	memory.Watch(func(game *memory.Stamp, _ any) { ledger.Made(game) })
	if !declareOnly {
		note(slices.Concat(cell.Notes, p.notes))
	}
	if p.run == nil {
		return nil
	}
	return s.run(p.run)
}

func note(notes []string) {
	for _, text := range notes {
		fmt.Fprintln(os.Stderr, "note:", text)
	}
}

// step is called on a running cell's goroutine between its steps.
func (s *Session) step(cell *check.Cell, i int) {
	if i == len(cell.Steps) {
		s.ledger.Finish()
		return
	}
	notes, err := s.ledger.Begin(i)
	if err != nil {
		s.abort(err)
		rt.Exit()
	}
	note(notes)
}

// Interrupt stops the running cell.
func (s *Session) Interrupt() {
	s.abort(engine.Errorf(engine.Interrupted, "the cell was stopped; variables keep the values they had"))
}

// abort ends the running cell with err, and reports whether one was running.
func (s *Session) abort(err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel != nil {
		s.cancel(err)
	}
	if s.code != nil {
		s.code.Stop() // at once, since the caller may be about to end its input
	}
	return s.cancel != nil
}

// Close stops the running cell and any compilation.
func (s *Session) Close() error {
	s.Interrupt()
	if s.compiled != nil {
		s.compiled.Close()
	}
	return nil
}

// NeedsCompiler reports whether a notebook has a cell that the interpreter
// would refuse. It runs nothing.
func NeedsCompiler(cells []string) bool {
	s := New(Options{Mode: engine.Interpret})
	for i, text := range cells {
		commands, code := s.commands(check.Clean(text))
		for _, c := range commands {
			switch c.name {
			case "get":
				return true
			case "reset":
				s.reset()
			}
		}
		cell, err := s.checker.Check(s.scope, &check.Source{Cell: i + 1, Text: code})
		if err == nil {
			s.scope = cell.Scope
			_, err = s.prepare(cell, cell.Runs(), &rt.Frame{})
		}
		if _, refused := err.(*check.Unsupported); refused {
			return true
		}
	}
	return false
}
