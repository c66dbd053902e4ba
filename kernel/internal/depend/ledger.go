package depend

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A Ledger follows a session from statement to statement. Its methods are safe
// on any goroutine.
type Ledger struct {
	mu     sync.Mutex
	memory *rt.Memory // nil if nothing runs
	scope  *check.Scope
	before *check.Scope // as it was before cell
	cell   *check.Cell
	serial int // counts the cells

	bodies    map[*check.Entity]*body
	versions  map[*check.Entity]string
	values    map[string]*value
	addressed set[string]
	unset     set[string]    // variables that have never had a value
	failed    map[string]int // by name, the cell that last failed to declare it again
	moved     map[string]int // by key, the serial of the cell that last changed it under a game
	edits     int            // counts what may have put a value out of date
	noted     set[string]    // the names that this cell has been told about

	step       *step   // the one that is running, or ran last
	background []*step // earlier ones whose goroutines or deferred calls may yet run
	watches    []*watch
}

// A value is what is known of a variable's value.
type value struct {
	key    string
	cell   *check.Source // that gave it
	serial int
	class  *class
	origin *origin

	holds  []*held
	open   bool            // some of that code is not shut inside a game
	behind []*class        // the memory that code inside a game captured
	types  []string        // the types that its interfaces may hold
	fixed  []*check.Entity // their methods that cannot be replaced

	basis basis // of the value as it was given
	added basis // of what later cells stored in it
	// cause is what has changed since, as of the ledger's edits in checked.
	cause   string
	checked int
}

// An origin is a variable's declaration.
type origin struct {
	words string
	names []string // all the variables of its cell
}

// held is code that a value may hold.
type held struct {
	body *body
	cell *check.Source // that stored it
	// stored says that it was stored in a part of the value, and so may have been overwritten.
	stored bool
}

// New returns the ledger of an empty session whose variables are in memory,
// which is nil if no cell will run.
func New(scope *check.Scope, memory *rt.Memory) *Ledger {
	return &Ledger{memory: memory, scope: scope, bodies: map[*check.Entity]*body{}, versions: map[*check.Entity]string{},
		values: map[string]*value{}, addressed: set[string]{}, unset: set[string]{},
		failed: map[string]int{}, moved: map[string]int{}}
}

func (l *Ledger) body(fn *check.Entity) *body {
	if l.bodies[fn] == nil {
		l.bodies[fn] = readFunction(l.scope, fn)
	}
	return l.bodies[fn]
}

// entity returns the declaration that a mention of key comes to.
func (l *Ledger) entity(key string) *check.Entity {
	if l.cell != nil && l.before != nil &&
		slices.ContainsFunc(l.cell.Waits[key], func(v string) bool { return l.unset[v] }) {
		return l.before.Entity(key)
	}
	return l.scope.Now(key)
}

// Enter is told of a cell that has been accepted, before it runs.
func (l *Ledger) Enter(cell *check.Cell) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.before, l.scope, l.cell, l.noted = l.scope, cell.Scope, cell, set[string]{}
	l.serial++
	var changed []*check.Entity
	for _, e := range cell.Declared {
		old := l.before.Successor(e)
		if e.Kind == check.Var {
			l.unset[e.Key] = l.values[e.Key] == nil
		} else if delete(l.failed, e.Name); e.Kind != check.Import && (old == nil || l.version(old) != l.version(e)) {
			changed = append(changed, e)
		}
		if old != nil && e.Kind != check.Var && e.Kind != check.Import && l.version(old) != l.version(e) {
			l.edits++
		}
	}
	l.redeclared(changed)
	for _, w := range l.watches {
		w.unsure = w.unsure || slices.Contains(w.foreign, "os") // a file may have changed since the last cell
	}
	l.settle(nil)
}

// Leave is told that the cell has ended, however it did.
func (l *Ledger) Leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end(false)
	for _, v := range l.cell.Variables {
		if old := l.values[v.Key]; old != nil && old.serial != l.serial {
			l.failed[v.Name] = l.cell.Source.Cell
		}
	}
	if len(l.cell.Waits) > 0 {
		l.before = nil
		l.redeclared(l.cell.Functions)
	}
	if len(l.background) > 0 {
		l.settle(nil)
		l.background = slices.DeleteFunc(l.background, func(s *step) bool { return !s.concurrent })
	}
}

// Undefine is told of a scope from which names have been taken.
func (l *Ledger) Undefine(scope *check.Scope) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scope = scope
}

// Declared is told that a variable of the running cell has its value.
func (l *Ledger) Declared(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step.declared[key] = true
}

// A step is a [check.Step], analysed.
type step struct {
	check.Step
	cell     *check.Cell
	own      *body
	declares set[string]
	declared set[string] // those of them that have their values
	running  bool

	eager, run *reach // by name; and all that may run
	graph      graph
	changes    changes  // by all that may run
	edits      changes  // by all of that but the rules of games
	foreign    []string // the packages that it uses, but for in those rules
	classes    map[node]*class

	concurrent bool // code of its may run on another goroutine
	lingers    bool // for ever
	unsettles  bool // see [reach.unsettles]
	watch      *watch
}

// Begin is told that the cell's step i is about to run, and that any before it
// has finished. It returns notes for the reader, or why the step must not run.
func (l *Ledger) Begin(i int) (notes []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end(true)
	s := l.analyse(l.cell.Steps[i])
	if err := l.needValues(s); err != nil {
		return nil, err
	}
	l.step, s.running = s, true
	l.guard()
	return l.notes(s), nil
}

// Finish is told that the cell's last step has finished.
func (l *Ledger) Finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end(true)
}

func (l *Ledger) analyse(code check.Step) *step {
	s := &step{Step: code, cell: l.cell, own: readStep(l.cell, code),
		declares: set[string]{}, declared: set[string]{}, classes: map[node]*class{}}
	for _, stmt := range code.Statements {
		for _, key := range l.cell.Declares(stmt) {
			s.declares[key] = true
		}
	}
	s.eager = l.reach(byName, []*body{s.own}, nil)
	if s.run = s.eager; s.eager.invokes {
		s.run = l.reach(intoGames, []*body{s.own}, nil)
	}
	for _, b := range s.run.bodies {
		s.concurrent, s.lingers = s.concurrent || b.spawns || b.lingers, s.lingers || b.lingers
		for _, key := range b.addressed {
			l.addressed[key] = true
		}
	}
	s.graph = s.run.graph()
	s.changes, s.unsettles = s.run.changes(s.graph), s.run.unsettles(s.graph)
	s.edits, s.foreign = s.changes, s.eager.foreign
	if s.eager.invokes {
		open := l.reach(byValue, []*body{s.own}, nil)
		s.edits, s.foreign = open.changes(open.graph()), open.foreign
	}
	return s
}

// end records what the running step did. If it did not finish, any part of it may have run.
func (l *Ledger) end(finished bool) {
	s := l.step
	if s == nil || !s.running {
		return
	}
	s.running = false
	l.guard()
	given := l.given(s, finished)
	fresh := map[string]*value{}
	for _, key := range slices.Sorted(maps.Keys(union(s.changes.assigned, s.changes.mutated))) {
		if old := l.values[key]; given[key] {
			fresh[key] = l.give(s, key)
		} else if old != nil {
			l.store(s, old)
		}
	}
	for key, v := range fresh {
		l.values[key] = v
		delete(l.unset, key)
		delete(l.failed, l.scope.Entity(key).Name)
	}
	for _, v := range fresh {
		v.basis.inputs = slices.DeleteFunc(v.basis.inputs, func(in *value) bool { return l.spent(in) })
	}
	l.settle(s)
	if s.concurrent || s.own.defers {
		l.background = append(l.background, s)
	}
}

func union[T comparable](a, b set[T]) set[T] {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

// given lists the variables that s has surely given a whole new value.
func (l *Ledger) given(s *step, finished bool) set[string] {
	given := maps.Clone(s.declared)
	if !finished || len(s.Statements) != 1 {
		return given
	}
	if assign, ok := s.Statements[0].(*ast.AssignStmt); ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) {
		for _, place := range assign.Lhs {
			if id, ok := place.(*ast.Ident); ok {
				given[l.cell.Unit.Key(l.cell.Unit.Info.ObjectOf(id))] = true
			}
		}
	}
	return given
}

// give returns the value that s has given to a variable.
func (l *Ledger) give(s *step, key string) *value {
	e, old := l.scope.Entity(key), l.values[key]
	v := &value{key: key, cell: l.cell.Source, serial: l.serial, class: new(class), checked: -1}
	if old != nil {
		v.origin = old.origin
		if l.addressed[key] {
			v.class = old.class
		}
	}
	if old == nil || !s.eager.reads[key] && (s.declares[key] || isLive(e.Object.Type())) {
		v.origin = &origin{}
		for _, stmt := range s.Statements {
			v.origin.words += l.cell.Unit.Words(stmt)
		}
		for _, declared := range l.cell.Variables {
			v.origin.names = append(v.origin.names, declared.Name)
		}
		if l.before.Successor(e) != nil && (old == nil || old.origin.words != v.origin.words) {
			l.edits++
		}
	}
	l.fill(s, v, false)
	v.basis = l.basis(s, e)
	return v
}

// store adds to v what s may have put in it.
func (l *Ledger) store(s *step, v *value) {
	l.fill(s, v, v.serial != l.serial)
	e := l.scope.Entity(v.key)
	counter := !refers(e.Object.Type()) && !slices.Contains(s.own.assigns, v.key)
	if counter || !s.edits.assigned[v.key] && !s.edits.mutated[v.key] || isGame(e.Object.Type()) {
		return
	}
	more := l.basis(s, e)
	more.inputs = slices.DeleteFunc(more.inputs, func(in *value) bool { return in.key == v.key || l.spent(in) })
	if v.checked = -1; v.serial == l.serial {
		v.basis.add(more)
	} else {
		v.added.add(more)
	}
}

// fill adds to v the memory and code that flow to its variable in s.
func (l *Ledger) fill(s *step, v *value, stored bool) {
	t, from := l.scope.Entity(v.key).Object.Type(), s.graph[node{kind: variable, key: v.key}]
	for _, n := range s.graph.back(from, false) {
		if c := l.class(s, n); c != nil {
			v.class.join(c)
		}
	}
	if !holdsCode(t) {
		return
	}
	v.open = holdsOpenCode(t)
	code, behind := l.code(s, from)
	for _, b := range code {
		if !slices.ContainsFunc(v.holds, func(h *held) bool { return h.body == b.body }) {
			v.holds = append(v.holds, &held{b.body, l.cell.Source, stored || b.stored})
		}
	}
	v.behind = appendNew(v.behind, behind...)
	if !has(t, types.IsInterface, nil) || len(from) == 0 && len(s.eager.types) == 0 {
		return
	}
	v.types = appendNew(v.types, s.eager.types...)
	for _, key := range s.eager.types {
		for _, m := range l.scope.Methods(key) {
			if m.Fixed() && v.open && isLive(t) {
				v.fixed = appendNew(v.fixed, m)
			}
		}
	}
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// class returns the class of the memory that n leads to in s, or nil if n is
// only a way from one place to another.
func (l *Ledger) class(s *step, n node) *class {
	if v := l.values[n.key]; n.kind == variable && v != nil {
		return v.class
	} else if n.kind != local && n.kind != storage {
		return nil
	}
	if s.classes[n] == nil {
		s.classes[n] = new(class)
	}
	return s.classes[n]
}

// code lists the code that from may hold in s, and the memory that it may reach
// without naming a variable.
func (l *Ledger) code(s *step, from []source) (code []*held, memory []*class) {
	for _, n := range s.graph.back(from, true) {
		v := l.values[n.key]
		switch {
		case n.kind == literal:
			code = append(code, &held{body: n.code})
		case n.kind == function:
			code = append(code, &held{body: l.body(l.entity(n.key))})
		case n.kind == variable && v != nil:
			code, memory = append(code, v.holds...), append(memory, v.behind...)
			if has(l.scope.Entity(n.key).Object.Type(), isGame, nil) && !v.open {
				continue // naming a game does not change its rule
			}
		}
		if c := l.class(s, n); c != nil {
			memory = append(memory, c)
		}
	}
	return code, memory
}
