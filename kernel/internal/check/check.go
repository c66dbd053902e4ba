// Package check decides what a cell means. It parses the cell, type-checks it
// with go/types against everything declared so far, and says which entities
// it declares. The engines only ever see cells that passed.
//
// Nothing of go/types' state is kept from cell to cell. Each check starts a
// new package, and restates in a prelude the few earlier entities that the
// cell mentions. That is what lets a cell redeclare a name or add a method,
// lets a rejected cell leave no trace, and keeps late cells as quick as early ones.
package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// An Importer finds packages.
type Importer interface {
	// Import may return an [*Unsupported] for a package that needs a toolchain.
	Import(path string) (*types.Package, error)
	// Guess returns the path of the package usually called name, or "".
	Guess(name string) string
}

// A Checker checks the cells of one session.
type Checker struct {
	importer Importer
	fset     *token.FileSet
	origins  map[*token.File]origin
}

// New returns a Checker that imports through importer.
func New(importer Importer) *Checker {
	return &Checker{importer, token.NewFileSet(), map[*token.File]origin{}}
}

// A Cell is a cell that is valid Go.
type Cell struct {
	Source *Source
	// Scope is the session with this cell's declarations in it.
	Scope *Scope
	// Functions lists the functions and methods that the cell declares, and
	// the earlier ones that were checked again because it changed what they use.
	Functions []*Entity
	// Variables lists the variables that its statements declare.
	Variables []*Entity
	// Declared lists every entity that is new in Scope, but for the packages
	// that were imported on first use.
	Declared []*Entity
	// Waits gives, for the key of an earlier function that was checked again, the
	// variables that it now uses in place of earlier ones. Until they have their
	// values, it must be called as it was.
	Waits map[string][]string
	// Blank lists the packages imported only for their side effects.
	Blank []string
	// Notes tell the user what a redeclaration leaves behind.
	Notes []string

	// Body holds the statements, which were checked in Unit.
	Body *ast.BlockStmt
	Unit *Unit
	// Uses lists the keys that the statements mention.
	Uses []string
	// Shown is the last statement if its value is to be shown, or nil.
	Shown *ast.ExprStmt
	// Then lists the functions to call after Body: init, and a program's main.
	Then []*Entity
	// Steps is Body and Then, in the order of running.
	Steps []Step
}

// Runs reports whether the cell does anything but declare.
func (c *Cell) Runs() bool { return len(c.Body.List)+len(c.Then)+len(c.Blank) > 0 }

// Declares lists the keys of the variables that one of Body's statements declares.
func (c *Cell) Declares(stmt ast.Stmt) (keys []string) {
	for _, v := range c.Variables {
		if stmt.Pos() <= v.Object.Pos() && v.Object.Pos() < stmt.End() {
			keys = append(keys, v.Key)
		}
	}
	return keys
}

// Check checks a cell against scope, which it leaves unchanged. Its error is
// an [Errors] or an [*Unsupported].
func (c *Checker) Check(scope *Scope, source *Source) (*Cell, error) {
	p, err := c.parseCell(source)
	if err != nil {
		return nil, err
	}
	for i, decl := range p.decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "init" &&
			fn.Type.TypeParams.NumFields()+fn.Type.Params.NumFields()+fn.Type.Results.NumFields() == 0 { // go/types rejects any other
			fn.Name.Name = Mark + "init" + strconv.Itoa(i)
		}
	}
	source.Program = p.program
	p.dropCallOfMain()
	r := redeclaration{before: scope}
	if p.program {
		r.renewed = scope.outgrown(p.decls)
	}
	for {
		cell := &Cell{Source: source, Scope: scope.clone()}
		err := c.attempt(cell, p, &r)
		if r.narrow(err) || r.widen(cell) {
			continue // even after an error, which may be for want of a method that is yet to be carried
		}
		if err != nil {
			return nil, err
		}
		cell.Notes = append(r.notes(cell), cell.Notes...)
		r.waits(cell)
		cell.divide()
		return cell, nil
	}
}

// attempt checks a cell, along with the earlier declarations that r carries, in
// three steps: signatures, so that statements can use them; statements, which
// give variables their types; and bodies, which may use those variables.
func (c *Checker) attempt(cell *Cell, p *parsed, r *redeclaration) error {
	scope, source := cell.Scope, cell.Source
	if err := c.addImports(cell, p.imports); err != nil {
		return err
	}
	decls := slices.Clone(p.decls)
	for _, e := range r.carried {
		switch syntax := e.Syntax.(type) {
		case *ast.FuncDecl:
			decls = append(decls, syntax)
		case *ast.TypeSpec:
			decls = append(decls, &ast.GenDecl{Tok: token.TYPE, TokPos: syntax.Pos(), Specs: []ast.Spec{syntax}})
		}
	}
	declared, err := c.signatures(scope, decls, p.statements.Body, r.renewed)
	if err != nil {
		return err
	}
	cell.Declared = append(cell.Declared, declared...)
	if err := c.statements(cell, p, decls); err != nil {
		return err
	}
	if err := c.bodies(cell, declared); err != nil {
		return err
	}
	for _, e := range cell.Functions {
		if strings.HasPrefix(e.Name, Mark) && e.Unit.Position(e.Syntax.Pos()).Source == source {
			cell.Then = append(cell.Then, e)
		}
	}
	cell.callMain(p)
	for _, e := range cell.Then {
		cell.Uses = append(cell.Uses, e.Key)
	}
	return nil
}

func (c *Checker) addImports(cell *Cell, specs []*ast.ImportSpec) error {
	for _, spec := range specs {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has seen it
		pkg, err := c.importer.Import(path)
		if err != nil {
			return placed(err, c.Position(spec.Path.Pos()))
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		switch name {
		case "_":
			cell.Blank = append(cell.Blank, path)
		case ".":
			for _, name := range pkg.Scope().Names() {
				if token.IsExported(name) {
					cell.add(&Entity{Name: name, Kind: Import, Path: path, Object: pkg.Scope().Lookup(name)})
				}
			}
		default:
			cell.add(&Entity{Name: name, Kind: Import, Path: path, Cell: cell.Source.Cell})
		}
	}
	return nil
}

func (c *Cell) add(e *Entity) {
	c.Scope.add(e)
	c.Declared = append(c.Declared, e)
}

// Predeclare makes name mean a package, or with a member, that member of it.
func (c *Checker) Predeclare(scope *Scope, name, path, member string) error {
	pkg, err := c.importer.Import(path)
	if err != nil {
		return err
	}
	e := &Entity{Name: name, Kind: Import, Path: path}
	if member != "" {
		e.Object = types.NewFunc(token.NoPos, pkg, name, pkg.Scope().Lookup(member).Type().(*types.Signature))
	}
	scope.add(e)
	return nil
}

// signatures declares types, constants and functions, ignoring the functions' bodies.
func (c *Checker) signatures(scope *Scope, decls []ast.Decl, statements *ast.BlockStmt, renewed map[string]bool) ([]*Entity, error) {
	if len(decls) == 0 {
		return nil, nil
	}
	stripped := slices.Clone(decls)
	for i, decl := range decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body == nil { // go/types allows for assembly
			return nil, Errors{{c.Position(fn.Name.Pos()), "missing function body"}}
		} else if ok {
			forever := &ast.ForStmt{For: fn.Body.Lbrace, Body: &ast.BlockStmt{Lbrace: fn.Body.Lbrace, Rbrace: fn.Body.Rbrace}}
			stripped[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type,
				Body: &ast.BlockStmt{Lbrace: fn.Body.Lbrace, List: []ast.Stmt{forever}, Rbrace: fn.Body.Rbrace}}
		}
	}
	u, err := c.unit(scope, stripped, nil)
	if early := tooEarly(u, stripped, statements); early != nil {
		return nil, early
	} else if err != nil {
		return nil, err
	}
	var declared []*Entity
	values := map[types.Object]*ast.ValueSpec{} // where each constant's value is written
	declare := func(kind Kind, id *ast.Ident, syntax ast.Node, doc *ast.CommentGroup) {
		if id.Name != "_" {
			declared = append(declared, &Entity{Name: id.Name, Kind: kind, Cell: c.Position(id.Pos()).Source.Cell,
				Object: u.Info.Defs[id], Unit: u, Syntax: syntax, Doc: doc.Text()})
		}
	}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil {
				declare(Method, decl.Name, decl, decl.Doc)
			} else {
				declare(Func, decl.Name, decl, decl.Doc)
			}
		case *ast.GenDecl:
			var repeated *ast.ValueSpec
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					declare(Type, spec.Name, spec, decl.Doc)
				case *ast.ValueSpec:
					if len(spec.Values) > 0 {
						repeated = spec
					}
					for _, id := range spec.Names {
						values[u.Info.Defs[id]] = repeated
						declare(Const, id, nil, decl.Doc)
					}
				}
			}
		}
	}
	scope.declare(u, declared, renewed)
	for _, e := range declared {
		if e.Kind == Const {
			e.From = u.uses(values[e.Object])
		}
	}
	return declared, nil
}

// statements checks what the cell runs, and declares its variables.
func (c *Checker) statements(cell *Cell, p *parsed, decls []ast.Decl) error {
	fn := *p.statements
	if p.program {
		fn.Body = c.initOrder(cell.Scope, fn.Body, decls)
	}
	cell.Body = fn.Body
	if len(fn.Body.List) == 0 {
		cell.Unit = &Unit{Checker: c, Info: &types.Info{}}
		return nil
	}
	last, _ := fn.Body.List[len(fn.Body.List)-1].(*ast.ExprStmt)
	checked := fn
	if last != nil && !isCall(last.X) && !isReceive(last.X) { // as a statement it would be an unused value
		checked.Body = &ast.BlockStmt{Lbrace: fn.Body.Lbrace, Rbrace: fn.Body.Rbrace, List: slices.Clone(fn.Body.List)}
		checked.Body.List[len(fn.Body.List)-1] = &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: last.Pos(), Name: "_"}},
			Tok: token.ASSIGN, TokPos: last.Pos(), Rhs: []ast.Expr{last.X}}
	}
	u, err := c.unit(cell.Scope, []ast.Decl{&checked}, func(u *Unit, e types.Error) bool {
		if name, unused := strings.CutPrefix(e.Msg, "declared and not used: "); unused {
			obj := u.Info.Scopes[fn.Type].Lookup(name)
			return obj != nil && obj.Pos() == e.Pos
		}
		return last != nil && e.Pos == last.Pos() && strings.HasSuffix(e.Msg, "is not used")
	})
	if err != nil {
		return err
	}
	cell.Unit, cell.Uses = u, u.uses(fn.Body)
	if last != nil && shows(u, last.X) {
		cell.Shown = last
	}
	top, taken := u.Info.Scopes[fn.Type], declaredNames(p.decls)
	for _, name := range top.Names() {
		obj := top.Lookup(name)
		if taken[name] {
			return Errors{{c.Position(obj.Pos()), name + " redeclared in this cell"}}
		}
		cell.Variables = append(cell.Variables, &Entity{Name: name, Kind: Var, Cell: cell.Source.Cell, Object: obj, Unit: u})
	}
	cell.Scope.declare(u, cell.Variables, nil)
	cell.Declared = append(cell.Declared, cell.Variables...)
	return nil
}

func isCall(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.CallExpr)
	return ok
}

func isReceive(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.ARROW
}

// shows reports whether a last expression has a value that a reader wants:
// not the byte count of something that was called in order to print.
func shows(u *Unit, e ast.Expr) bool {
	if u.Info.Types[e].IsVoid() {
		return false
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return true
	}
	fn, _ := u.Callee(call).(*types.Func)
	if fn == nil || u.Own(fn) || !slices.Contains([]string{"(n int, err error)", "(int, error)"}, fn.Signature().Results().String()) {
		return true
	}
	return !slices.ContainsFunc([]string{"Print", "Fprint", "Write"}, func(verb string) bool { return strings.HasPrefix(fn.Name(), verb) })
}

// Callee returns the function, method, builtin or variable that call names, or nil.
func (u *Unit) Callee(call *ast.CallExpr) types.Object {
	fun := ast.Unparen(call.Fun)
	switch index := fun.(type) {
	case *ast.IndexExpr:
		if _, generic := u.Info.TypeOf(index.X).(*types.Signature); generic {
			fun = index.X
		}
	case *ast.IndexListExpr:
		fun = index.X
	}
	switch fun := fun.(type) {
	case *ast.Ident:
		return u.Info.Uses[fun]
	case *ast.SelectorExpr:
		return u.Info.Uses[fun.Sel]
	}
	return nil
}

// initOrder sorts a pasted program's variables as Go initialises them.
func (c *Checker) initOrder(scope *Scope, body *ast.BlockStmt, decls []ast.Decl) *ast.BlockStmt {
	decls = slices.Clone(decls)
	var specs []ast.Stmt
	for _, stmt := range body.List {
		decl, ok := stmt.(*ast.DeclStmt)
		if !ok {
			return body // not a program after all
		}
		decls = append(decls, decl.Decl)
		for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
			for _, single := range separate(spec.(*ast.ValueSpec)) {
				specs = append(specs, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, TokPos: single.Pos(), Specs: []ast.Spec{single}}})
			}
		}
	}
	u, _ := c.unit(scope, decls, nil) // the steps that follow report its errors
	rank := func(stmt ast.Stmt) int {
		return slices.IndexFunc(u.Info.InitOrder, func(in *types.Initializer) bool {
			return in.Lhs[0].Pos() == stmt.Pos()
		})
	}
	slices.SortStableFunc(specs, func(a, b ast.Stmt) int { return rank(a) - rank(b) })
	return &ast.BlockStmt{Lbrace: body.Lbrace, List: specs, Rbrace: body.Rbrace}
}

// separate splits var a, b = x, y, whose halves may be initialised far apart.
func separate(spec *ast.ValueSpec) (singles []*ast.ValueSpec) {
	if len(spec.Names) != len(spec.Values) {
		return []*ast.ValueSpec{spec}
	}
	for i := range spec.Names {
		singles = append(singles, &ast.ValueSpec{Names: spec.Names[i : i+1], Type: spec.Type, Values: spec.Values[i : i+1]})
	}
	return singles
}

// bodies checks the bodies of the declared functions, now that every name has a type.
func (c *Checker) bodies(cell *Cell, declared []*Entity) error {
	var decls []ast.Decl
	for _, e := range declared {
		if fn, ok := e.Syntax.(*ast.FuncDecl); ok {
			decls = append(decls, fn)
			cell.Functions = append(cell.Functions, e)
		}
	}
	if len(decls) == 0 {
		return nil
	}
	u, err := c.unit(cell.Scope, decls, nil)
	if err != nil {
		return err
	}
	for _, e := range cell.Functions {
		e.Object, e.Unit = u.Info.Defs[e.Syntax.(*ast.FuncDecl).Name], u
		u.keys[e.Object] = e.Key
	}
	for _, e := range cell.Functions {
		cell.Scope.noteUses(e, u.uses(e.Syntax))
	}
	return nil
}
