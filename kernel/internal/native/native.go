// Package native is the engine for all of Go. It writes cells as plugins,
// has them built, and loads them into the process that holds the variables.
//
// A plugin reaches variables and functions through pointers into the session's
// memory, so it never imports an earlier plugin, and a redefined function is
// seen by its callers. Only types need to be the very same from plugin to
// plugin. Each type, with those it is mutually recursive with, is therefore a
// small package of its own, whose methods forward to their slots. Generic
// functions are copied into each package that uses them, and have a slot for
// each list of type arguments (instances.go).
//
// Every package is called main, so that %T prints what Go prints. Lower-case
// fields keep their names and are reached across packages by viewing the struct
// as a local twin. Lower-case methods are exported under a prefix.
//
// A package's path is a hash of its text, which makes an unchanged cell the
// same plugin again.
package native

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/sink"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A Builder is the Go toolchain.
type Builder interface {
	// Plugin builds packages, given in dependency order with the plugin's main last.
	Plugin(ctx context.Context, packages []engine.Package) (file string, err error)
}

// An Opener loads a plugin and returns its symbol called name.
type Opener func(file, name string) (any, error)

// An Engine compiles the cells of one session. A process can have only one.
type Engine struct {
	builder Builder
	open    Opener
	ctx     context.Context
	Close   context.CancelFunc // stops the builds under way
	slots   chan struct{}      // limits them

	mu      sync.Mutex
	builds  map[string]*build
	sources map[string]*check.Source // by the file name that stack traces show
	loaded  map[string]string        // the package that each type was last loaded in
}

type build struct {
	done chan struct{}
	file string
	err  error
}

// New returns an engine whose plugins use memory.
func New(memory *rt.Memory, builder Builder, open Opener) *Engine {
	rt.Linked = memory
	sink.Enable()
	e := &Engine{builder: builder, open: open, slots: make(chan struct{}, max(2, runtime.NumCPU())),
		builds: map[string]*build{}, sources: map[string]*check.Source{}, loaded: map[string]string{}}
	e.ctx, e.Close = context.WithCancel(context.Background())
	return e
}

// A Plan is the source of one plugin.
type Plan struct {
	packages []engine.Package
	types    map[string]string // the package of each type
	// Instances lists the instances whose slots the plugin has code for.
	Instances []*check.Instance
}

// A Plugin is a loaded [Plan].
type Plugin struct {
	// Functions holds a func value for each of the plan's functions, and then for each of its instances.
	Functions []unsafe.Pointer
	// Run runs the statements, if the plan had any.
	Run func(*rt.Frame)
	// Renewed lists the types that were loaded before with other methods.
	Renewed []string
}

// entry names what a package offers. No name of a notebook's starts as it does.
const entry = "Ɣentry"

// Plan writes a plugin with the given functions and instances, and cell's statements if it
// is not nil. Its error is a [*check.Unsupported].
func (e *Engine) Plan(scope *check.Scope, functions []check.Code, cell *check.Cell, instances ...*check.Instance) (plan *Plan, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			unsupported, ok := problem.(*check.Unsupported)
			if !ok {
				panic(problem)
			}
			err = unsupported
		}
	}()
	p := &planner{Engine: e, scope: scope, Plan: Plan{types: map[string]string{}}, unnamed: map[string]string{}}
	f := p.newFile(nil)
	var names []string
	for _, code := range functions {
		names = append(names, f.function(code))
	}
	for _, in := range instances {
		f.instance(in)
	}
	run := ""
	if cell != nil {
		run = "run = " + f.statements(cell) + ";"
	}
	f.declare("func %s() (functions []interface{}, run func(*%s.Frame)) { functions = []interface{}{%s}; %s return }",
		entry, f.rt(), strings.Join(append(names, f.instances...), ", "), run)
	p.finish(f)
	return &p.Plan, nil
}

// Start begins to build a plan, unless that is under way or done.
func (e *Engine) Start(plan *Plan) { e.start(plan) }

func (e *Engine) start(plan *Plan) *build {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := plan.packages[len(plan.packages)-1].Path
	if b := e.builds[id]; b != nil {
		return b
	}
	b := &build{done: make(chan struct{})}
	e.builds[id] = b
	go func() {
		defer close(b.done)
		e.slots <- struct{}{}
		defer func() { <-e.slots }()
		if b.file, b.err = e.builder.Plugin(e.ctx, plan.packages); b.err != nil {
			e.mu.Lock()
			defer e.mu.Unlock()
			delete(e.builds, id) // the cause may pass
		}
	}()
	return b
}

// Load waits for a plan to be built, and loads it. If ctx ends first, the
// build goes on, for the next time that the cell is run.
func (e *Engine) Load(ctx context.Context, plan *Plan) (*Plugin, error) {
	b := e.start(plan)
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-b.done:
	}
	if b.err != nil {
		return nil, e.explain(b.err)
	}
	symbol, err := e.open(b.file, entry)
	if err != nil {
		return nil, err
	}
	functions, run := symbol.(func() ([]any, func(*rt.Frame)))()
	plugin := &Plugin{Run: run}
	for _, fn := range functions { // an interface holds a func value in its second word
		plugin.Functions = append(plugin.Functions, (*[2]unsafe.Pointer)(unsafe.Pointer(&fn))[1])
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for key, pkg := range plan.types {
		if before := e.loaded[key]; before != "" && before != pkg {
			plugin.Renewed = append(plugin.Renewed, key)
		}
		e.loaded[key] = pkg
	}
	slices.Sort(plugin.Renewed)
	return plugin, nil
}

// explain names the valid constructs that only the compiler finds a plugin
// unable to express. Each package's lower-case fields are its own, so an
// unnamed struct that has some matches no struct of a declared type's package.
func (e *Engine) explain(err error) error {
	first, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	if strings.Contains(first, "incomplete (or unallocatable) type") {
		return &check.Unsupported{Construct: "a variable whose type holds cgo.Incomplete"}
	}
	place := regexp.MustCompile(`(cell-[0-9a-f]+):(\d+).*struct ?\{`).FindStringSubmatch(first)
	if place == nil {
		return err
	}
	line, _ := strconv.Atoi(place[2]) // it is all digits
	return &check.Unsupported{At: e.Position(place[1], line), Construct: "an unnamed struct type with lower-case fields in place of a declared type or a part of one (give the struct a name)"}
}

func digest(text string) string { return fmt.Sprintf("%.10x", sha256.Sum256([]byte(text))) }

// fileName returns what line directives call a cell. It depends on the text
// alone, since the cell's number changes every time that it is run.
func (e *Engine) fileName(source *check.Source) string {
	name := engine.FileName(source.Typed)
	e.mu.Lock()
	defer e.mu.Unlock()
	if known := e.sources[name]; known == nil || known.Cell < source.Cell {
		e.sources[name] = source
	}
	return name
}

// Position returns the place in a cell of a compiled frame. Its Source is nil
// if the frame is not a cell's.
func (e *Engine) Position(file string, line int) check.Position {
	e.mu.Lock()
	defer e.mu.Unlock()
	return check.Position{Source: e.sources[path.Base(file)], Line: line}
}
