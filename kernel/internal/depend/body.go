package depend

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/grundybook/grundybook/kernel/internal/check"
)

// A node is a place that references and func values flow through.
type node struct {
	kind  nodeKind
	key   string       // of a variable or a function
	index int          // of a parameter, counting a receiver
	obj   types.Object // a local variable
	code  *body        // a literal
}

type nodeKind int

const (
	variable  nodeKind = iota // one of the session's, and all that it leads to
	local                     // all that a local variable leads to
	storage                   // a local variable itself
	parameter                 // of a declared function
	result                    // of a declared function
	function                  // a declared function, taken as a value
	literal
	anyArgument // of a call whose callee is not known
	anyResult
	rule // what is handed to a library that may make a game of it
)

// A source is a node that an expression may take its value from. Through a
// sealed one only code arrives: a game holds its rule, but offers no way to
// change the memory that the rule captured.
type source struct {
	node
	sealed bool
}

// A flow says that each of to may come to hold each of from.
type flow struct{ to, from []source }

// A body is what one function, literal or statement does, less its literals.
type body struct {
	owner    *check.Entity // the function that it is or is in, or nil
	literals []*body

	uses    []string // every key that it mentions
	reads   []string // the variables whose values matter to it; a counter that it only adds to is not one
	calls   []string // the functions that it calls by name
	values  []string // those that it takes as values
	pinned  []string // the functions that were compiled into it
	methods []string // the names of the methods that it calls through interfaces

	assigns   []string // the variables whose own memory it writes
	addressed []string // the variables whose addresses it takes
	written   []source // what it writes through
	flows     []flow
	stores    []flow // flows into whatever their to leads to
	params    []source
	results   []source
	captures  []types.Object
	updates   []types.Object // the local variables that it assigns after their declarations

	// foreign lists the packages whose own state it may use or change: os, and those from outside Go and this project.
	foreign []string

	invokes bool // it may call a func value, or have a library call one
	prints  bool // a library may print what it is given
	exposes bool // a library may call any exported method of what it is given
	spawns  bool // it starts a goroutine
	lingers bool // it leaves a call to be made at any later time
	defers  bool
	strays  bool // it assigns where no source leads, as to a library's variable
}

// A reader makes a body.
type reader struct {
	*body
	scope  *check.Scope
	unit   *check.Unit
	info   *types.Info
	within ast.Node            // the function or statement: a local declared outside it is captured
	blind  map[*ast.Ident]bool // mentions of variables that are not reads
	called map[*ast.Ident]bool
	known  map[*ast.FuncLit]*body
}

func newReader(scope *check.Scope, u *check.Unit, owner *check.Entity, within ast.Node) *reader {
	return &reader{body: &body{owner: owner}, scope: scope, unit: u, info: u.Info, within: within,
		blind: map[*ast.Ident]bool{}, called: map[*ast.Ident]bool{}, known: map[*ast.FuncLit]*body{}}
}

func readFunction(scope *check.Scope, e *check.Entity) *body {
	decl := e.Syntax.(*ast.FuncDecl)
	r := newReader(scope, e.Unit, e, decl)
	r.function(check.WithReceiver(e.Object.(*types.Func).Signature()), decl.Body)
	r.uses = append(r.uses, e.Unit.TypeKeys(e.Object.Type())...)
	return r.body
}

func readStep(cell *check.Cell, step check.Step) *body {
	r := newReader(cell.Scope, cell.Unit, nil, cell.Body)
	for _, stmt := range step.Statements {
		r.read(stmt)
		if stmt == ast.Stmt(cell.Shown) {
			r.prints = true
			r.invokes = r.invokes || has(r.info.TypeOf(cell.Shown.X), isOurs, nil)
		}
	}
	for _, fn := range step.Calls {
		r.uses, r.calls = append(r.uses, fn.Key), append(r.calls, fn.Key)
	}
	return r.body
}

func (r *reader) function(sig *types.Signature, code *ast.BlockStmt) {
	for p := range sig.Params().Variables() {
		r.params = append(r.params, source{node: node{kind: local, obj: p}})
	}
	for v := range sig.Results().Variables() {
		if refers(v.Type()) {
			r.results = append(r.results, source{node: node{kind: local, obj: v}})
		}
	}
	r.read(code)
}

func (r *reader) literal(e *ast.FuncLit) node {
	if r.known[e] == nil {
		inner := newReader(r.scope, r.unit, r.owner, e)
		inner.function(r.info.TypeOf(e).(*types.Signature), e.Body)
		r.known[e], r.literals = inner.body, append(r.literals, inner.body)
		for _, v := range inner.captures {
			r.capture(v)
			r.flow(one(node{kind: literal, code: inner.body}), captured(v))
		}
	}
	return node{kind: literal, code: r.known[e]}
}

func captured(v types.Object) []source {
	return []source{{node: node{kind: storage, obj: v}}, {node: node{kind: local, obj: v}}}
}

// capture notes v if it is declared outside the code being read, and reports whether it is.
func (r *reader) capture(v types.Object) bool {
	outside := v.Pos() < r.within.Pos() || v.Pos() >= r.within.End()
	if outside && !slices.Contains(r.captures, v) {
		r.captures = append(r.captures, v)
	}
	return outside
}

func one(n node) []source { return []source{{node: n}} }

func (r *reader) flow(to, from []source) {
	if len(to) > 0 && len(from) > 0 {
		r.flows = append(r.flows, flow{to, from})
	}
}

func (r *reader) store(into, from []source) {
	r.written = append(r.written, into...)
	if len(into) > 0 && len(from) > 0 {
		r.stores = append(r.stores, flow{into, from})
	}
}

func (r *reader) read(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			r.literal(n)
			return false
		case *ast.Ident:
			r.mention(n)
		case *ast.SelectorExpr:
			r.selector(n)
		case *ast.CallExpr:
			r.call(n)
		case *ast.AssignStmt:
			r.assignment(n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, id := range n.Names {
				names = append(names, id)
			}
			r.assignment(names, n.Values)
		case *ast.IncDecStmt:
			r.assign(n.X, nil)
		case *ast.RangeStmt:
			r.rangeOver(n)
		case *ast.TypeSwitchStmt:
			for _, clause := range n.Body.List {
				if v := r.info.Implicits[clause]; v != nil {
					guard := ast.Unparen(n.Assign.(*ast.AssignStmt).Rhs[0]).(*ast.TypeAssertExpr)
					r.flow(one(node{kind: local, obj: v}), r.sources(guard.X))
				}
			}
		case *ast.ReturnStmt:
			for _, e := range n.Results {
				r.results = append(r.results, r.sources(e)...)
			}
		case *ast.SendStmt:
			r.store(r.sources(n.Chan), r.sources(n.Value))
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				r.store(r.sources(n.X), nil)
			}
		case *ast.GoStmt:
			r.spawns = true
		case *ast.DeferStmt:
			r.defers = true
		}
		return true
	})
}

func (r *reader) mention(id *ast.Ident) {
	obj := r.info.Uses[id]
	key := r.unit.Key(obj)
	if v, ok := obj.(*types.Var); ok && key == "" && !v.IsField() && r.unit.Own(v) {
		r.capture(v)
	}
	if key == "" {
		if obj != nil && !r.unit.Own(obj) && isForeign(obj) {
			r.foreign = appendNew(r.foreign, obj.Pkg().Path())
		}
		return
	}
	r.uses = append(r.uses, key)
	switch e := r.scope.Entity(key); {
	case e.Kind == check.Var && !r.blind[id]:
		r.reads = append(r.reads, key)
	case e.Kind == check.Func && e.Fixed() && !r.replaceable(id):
		r.pinned = append(r.pinned, key)
	}
	if r.called[id] {
		r.calls = append(r.calls, key)
	} else if _, isFunc := obj.(*types.Func); isFunc {
		r.values = append(r.values, key)
	}
}

// replaceable reports whether a generic function or method is reached through a slot.
func (r *reader) replaceable(e ast.Expr) bool {
	return r.unit.Instance(e) != nil && (r.owner == nil || !r.owner.Fixed())
}

func (r *reader) selector(e *ast.SelectorExpr) {
	selection := r.info.Selections[e]
	if selection == nil || selection.Kind() == types.FieldVal {
		return
	}
	if key := r.unit.Key(selection.Obj()); key == "" {
		r.methods = append(r.methods, e.Sel.Name)
	} else if r.scope.Entity(key).Fixed() && (!r.called[e.Sel] || !r.replaceable(e)) {
		r.pinned = append(r.pinned, key)
	}
}

func (r *reader) rangeOver(s *ast.RangeStmt) {
	from := r.sources(s.X)
	switch r.info.TypeOf(s.X).Underlying().(type) {
	case *types.Signature:
		r.invokes = true
		from = append(from, one(node{kind: anyArgument})...)
	case *types.Chan:
		r.store(from, nil)
	}
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e != nil {
			r.assign(e, from)
		}
	}
}

func (r *reader) assignment(places, values []ast.Expr) {
	for i, place := range places {
		var from []source
		if len(values) > 0 {
			value := values[min(i, len(values)-1)]
			from = r.sources(value)
			// log = append(log, x) has no more use for log than n++ has for n.
			if call, ok := value.(*ast.CallExpr); ok && r.unit.Callee(call) == types.Universe.Lookup("append") {
				if id, ok := call.Args[0].(*ast.Ident); ok && id.Name == types.ExprString(place) {
					r.blind[id] = true
				}
			}
		}
		r.assign(place, from)
	}
}

// assign notes that place is given a value from the given sources.
func (r *reader) assign(place ast.Expr, from []source) {
	if !refers(r.info.TypeOf(place)) {
		from = nil
	}
	id, through := r.root(place)
	if id == nil {
		r.store(through, from)
		r.strays = r.strays || len(through) == 0
		return
	}
	v := r.info.ObjectOf(id)
	switch key := r.unit.Key(v); {
	case key != "":
		r.blind[id] = true
		r.assigns = append(r.assigns, key)
		r.flow(one(node{kind: variable, key: key}), from)
	case v != nil && r.unit.Own(v):
		r.flow(one(node{kind: local, obj: v}), from)
		if r.info.Defs[id] == nil {
			r.updates = append(r.updates, v)
		}
		if r.capture(v) {
			r.store(one(node{kind: storage, obj: v}), from)
		}
	}
}

// root returns the variable that place is a part of. If place is instead
// reached by a pointer, a slice or a map, it returns the sources of that.
func (r *reader) root(place ast.Expr) (id *ast.Ident, through []source) {
	switch e := ast.Unparen(place).(type) {
	case *ast.Ident:
		return e, nil
	case *ast.SelectorExpr:
		if selection := r.info.Selections[e]; selection == nil {
			return nil, nil // a library's variable
		} else if selection.Indirect() {
			return nil, r.sources(e.X)
		}
		return r.root(e.X)
	case *ast.IndexExpr:
		if _, array := r.info.TypeOf(e.X).Underlying().(*types.Array); array {
			return r.root(e.X)
		}
		return nil, r.sources(e.X)
	case *ast.StarExpr:
		return nil, r.sources(e.X)
	}
	return nil, r.sources(place)
}

// address returns the sources of &place.
func (r *reader) address(place ast.Expr) []source {
	id, through := r.root(place)
	if id == nil {
		return through
	}
	v := r.info.ObjectOf(id)
	if key := r.unit.Key(v); key != "" {
		r.addressed = append(r.addressed, key)
		return one(node{kind: variable, key: key})
	}
	return captured(v)
}

// sources lists where the references and func values in e may come from.
func (r *reader) sources(e ast.Expr) (from []source) {
	t := r.info.TypeOf(e)
	if !refers(t) || r.info.Types[e].IsType() {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		from = r.named(r.info.ObjectOf(e))
	case *ast.FuncLit:
		from = one(r.literal(e))
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				from, element = append(from, r.sources(pair.Key)...), pair.Value
			}
			from = append(from, r.sources(element)...)
		}
	case *ast.SelectorExpr:
		switch selection := r.info.Selections[e]; {
		case selection == nil:
		case selection.Kind() == types.FieldVal:
			from = r.sources(e.X)
		default:
			from = append(r.receiver(e), r.named(selection.Obj())...)
			r.flow(one(node{kind: anyArgument}), r.receiver(e))
		}
	case *ast.IndexExpr:
		from = r.sources(e.X)
	case *ast.IndexListExpr:
		from = r.sources(e.X)
	case *ast.SliceExpr:
		if _, array := r.info.TypeOf(e.X).Underlying().(*types.Array); array {
			return r.address(e.X)
		}
		from = r.sources(e.X)
	case *ast.StarExpr:
		from = r.sources(e.X)
	case *ast.TypeAssertExpr:
		from = r.sources(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return r.address(e.X)
		}
		from = r.sources(e.X)
	case *ast.CallExpr:
		from = r.returned(e)
	}
	return slices.Clip(from)
}

func (r *reader) named(obj types.Object) []source {
	v, isVar := obj.(*types.Var)
	switch key := r.unit.Key(obj); {
	case key != "" && isVar:
		return one(node{kind: variable, key: key})
	case key != "":
		return one(node{kind: function, key: key})
	case isVar && !v.IsField() && r.unit.Own(v):
		return one(node{kind: local, obj: v})
	}
	return nil
}

// receiver returns the sources of a method's receiver, whose address may be taken.
func (r *reader) receiver(e *ast.SelectorExpr) []source {
	_, wantsPointer := r.info.Selections[e].Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
	_, isPointer := r.info.TypeOf(e.X).Underlying().(*types.Pointer)
	if wantsPointer && !isPointer && r.info.Types[e.X].Addressable() {
		return r.address(e.X)
	}
	return r.sources(e.X)
}
