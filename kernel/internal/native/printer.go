package native

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A printer copies a cell's source, replacing the few nodes that must be
// spelled differently in a plugin.
type printer struct {
	postponed *ast.CallExpr // of the defer statement being printed
	*file
	unit  *check.Unit
	info  *types.Info
	spell check.Speller

	self, selfName string            // the function being printed, which calls itself directly
	cached         map[string]string // local copies of the session's variables, by key
	replaced       map[ast.Node]string
	targets        map[ast.Expr]types.Type // what each expression is assigned to
	moves          map[ast.Node]move
	jumpedTo       map[types.Object]bool // the labels in rules that a goto names
	stops          int                   // how many loops have been given a label to stop at
	procedure      bool                  // the function being printed has no results
	program        bool                  // the code is a whole program's, whose unnamed types all meet in one plugin
	fixed          bool                  // the code has no slot, and so is copied whenever what it calls changes
	depth          int                   // how many function bodies it is in
}

func (f *file) printer(u *check.Unit, self string) *printer {
	return &printer{file: f, unit: u, info: u.Info, spell: f.speller(u), self: self,
		cached: map[string]string{}, replaced: map[ast.Node]string{}, targets: map[ast.Expr]types.Type{},
		moves: map[ast.Node]move{}, jumpedTo: map[types.Object]bool{}}
}

// line returns a directive that gives the text after it the position pos.
func (p *printer) line(pos token.Pos) string {
	at := p.unit.Position(pos)
	return fmt.Sprintf("/*line %s:%d:%d*/", p.fileName(at.Source), at.Line, at.Column)
}

func (p *printer) source(from, to token.Pos) string {
	source, start := p.unit.Offset(from)
	return source.Text[start : start+int(to-from)]
}

// splice copies n, printing each of its children by [printer.node].
func (p *printer) splice(n ast.Node) string {
	var children []ast.Node
	if fn, ok := n.(*ast.FuncDecl); ok { // its Type starts before its name
		children = append(children, fn.Name, fn.Type.Params, fn.Body)
		for _, list := range []*ast.FieldList{fn.Recv, fn.Type.TypeParams, fn.Type.Results} {
			if list != nil {
				children = append(children, list)
			}
		}
		slices.SortFunc(children, func(a, b ast.Node) int { return int(a.Pos() - b.Pos()) })
	} else {
		ast.Inspect(n, func(child ast.Node) bool {
			if _, comment := child.(*ast.CommentGroup); child != nil && child != n && !comment {
				children = append(children, child)
			}
			return child == n
		})
	}
	var text strings.Builder
	at := n.Pos()
	for _, child := range children {
		text.WriteString(p.source(at, child.Pos()))
		printed := p.node(child)
		text.WriteString(printed)
		if at = child.End(); strings.Count(printed, "\n") != strings.Count(p.source(child.Pos(), at), "\n") {
			text.WriteString(p.line(at))
		}
	}
	return text.String() + p.source(at, n.End())
}

// spliceWith is splice, with the given text for some of the nodes under n.
func (p *printer) spliceWith(n ast.Node, texts map[ast.Node]string) string {
	maps.Copy(p.replaced, texts)
	text := p.splice(n)
	for replaced := range texts {
		delete(p.replaced, replaced)
	}
	return text
}

func (p *printer) list(nodes []ast.Expr) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = p.node(n)
	}
	return strings.Join(texts, ", ")
}

func (p *printer) node(n ast.Node) string {
	if text, ok := p.replaced[n]; ok {
		return text
	}
	if e, ok := n.(ast.Expr); ok && p.targets[e] != nil {
		return p.converted(e, p.unconverted(n))
	}
	return p.unconverted(n)
}

func (p *printer) unconverted(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		if slot := p.slotOf(n); slot != "" {
			return slot
		}
		return p.ident(n)
	case *ast.IndexExpr:
		if id, ok := n.X.(*ast.Ident); ok && p.slotOf(id) != "" {
			return p.slotOf(id)
		}
	case *ast.IndexListExpr:
		if id, ok := n.X.(*ast.Ident); ok && p.slotOf(id) != "" {
			return p.slotOf(id)
		}
	case *ast.GenDecl:
		if n.Tok == token.CONST {
			return p.constants(n)
		}
	case *ast.StructType:
		p.needNoHiddenMethod(n)
	case *ast.SelectorExpr:
		return p.selector(n)
	case *ast.CompositeLit:
		return p.composite(n, false)
	case *ast.UnaryExpr:
		if literal, ok := ast.Unparen(n.X).(*ast.CompositeLit); ok && n.Op == token.AND {
			return p.composite(literal, true)
		} else if n.Op == token.ARROW {
			return p.receive(n)
		}
	case *ast.CallExpr:
		if p.info.Types[n.Fun].IsType() && p.hidesFields(p.info.TypeOf(n.Fun)) && p.hidesFields(p.info.TypeOf(n.Args[0])) {
			return fmt.Sprintf("%s.Cast[%s](%s)", p.rt(), p.node(n.Fun), p.node(n.Args[0]))
		}
		return p.call(n)
	case *ast.TypeAssertExpr:
		return p.assertion(n)
	case *ast.TypeSwitchStmt:
		return p.typeSwitch(n)
	case *ast.SwitchStmt:
		return p.switchStmt(n)
	case *ast.BinaryExpr:
		return p.binary(n)
	case *ast.FuncLit:
		p.replaced[n.Body] = p.withOutlets(n.Type, n.Body)
	case *ast.FuncDecl:
		p.replaced[n.Body] = p.withOutlets(n.Type, n.Body)
		return p.line(n.Pos()) + p.splice(n)
	case *ast.BasicLit:
		return n.Value
	}
	if stmt, ok := n.(ast.Stmt); ok {
		return p.statement(stmt)
	}
	return p.splice(n)
}

func (p *printer) call(e *ast.CallExpr) string {
	if text := p.instanceCall(e); text != "" {
		return text
	}
	text := p.splice(e)
	if tv := p.info.Types[e]; tv.Value != nil && strings.Contains(text, ".Cast[") { // which is a call, and so not constant
		return p.spell.Constant(tv.Value, tv.Type)
	}
	return p.reading(e, text)
}

// constants prints a local declaration. A line that repeats the one before looks
// its names up anew, and so is written out if one of them is the session's.
func (p *printer) constants(decl *ast.GenDecl) string {
	var last *ast.ValueSpec
	texts := map[ast.Node]string{}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Values) > 0 {
			last = spec
			continue
		}
		// The checker has recorded only its last look at the line.
		if check.Contains(last, func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			return ok && p.info.Defs[id] == nil && p.unit.Package.Scope().Lookup(id.Name) != nil
		}) {
			texts[last], texts[spec] = p.writtenOut(last), p.writtenOut(spec)
		}
	}
	return p.spliceWith(decl, texts)
}

func (p *printer) writtenOut(spec *ast.ValueSpec) string {
	var names, values []string
	for _, id := range spec.Names {
		c := p.info.Defs[id].(*types.Const)
		names, values = append(names, id.Name), append(values, p.spell.Constant(c.Val(), c.Type()))
	}
	return strings.Join(names, ", ") + " = " + strings.Join(values, ", ")
}

// needNoHiddenMethod refuses a struct that would gain a method by its renaming.
func (p *printer) needNoHiddenMethod(e *ast.StructType) {
	t := p.info.TypeOf(e)
	for _, name := range hiddenMethods(t) {
		if field, _, _ := types.LookupFieldOrMethod(t, true, p.unit.Package, name); field != nil {
			panic(&check.Unsupported{At: p.unit.Position(e.Pos()),
				Construct: "a struct whose field " + name + " hides an embedded method (declare the type at the top level)"})
		}
	}
}

func (p *printer) ident(id *ast.Ident) string {
	obj := p.info.Uses[id]
	if obj == nil {
		obj = p.info.Defs[id]
	}
	key := p.unit.Key(obj)
	switch obj := obj.(type) {
	case nil:
		return id.Name
	case *types.PkgName:
		return p.pkg(obj.Imported().Path())
	case *types.Func:
		if obj.Signature().Recv() != nil {
			return exported(id.Name)
		}
	case *types.Const:
		if key != "" {
			return p.spell.Constant(obj.Val(), obj.Type())
		}
	case *types.TypeName:
		if field, _ := p.info.Defs[id].(*types.Var); key != "" && field != nil {
			return p.plainName(key)
		} else if key != "" {
			return p.typeName(key)
		} else if param, ok := obj.Type().(*types.TypeParam); ok && id.Name == "_" {
			return p.spell.Type(param)
		}
	}
	switch {
	case key != "" && key == p.self:
		return p.selfName
	case p.cached[key] != "":
		return p.cached[key]
	case key != "":
		return p.stored(key)
	case obj.Pkg() == nil || p.unit.Own(obj):
		return id.Name
	}
	if field, ok := obj.(*types.Var); ok && field.IsField() {
		return id.Name
	}
	return p.qualified(obj)
}

// qualified spells a library's name.
func (p *printer) qualified(obj types.Object) string {
	switch path := obj.Pkg().Path(); {
	case rt.Functions[path+"."+obj.Name()].Value != nil:
		return p.rt() + "." + rt.Functions[path+"."+obj.Name()].Name
	case obj.Name() == "Display" && strings.HasSuffix(path, "/kernel/display"):
		return p.pkg(path) + ".Show"
	default:
		return p.pkg(path) + "." + obj.Name()
	}
}

// hidesFields reports whether t, or what it points to, is a struct with a
// lower-case field that the notebook declared.
func (p *printer) hidesFields(t types.Type) bool {
	fields, ok := check.Pointee(t).Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return !f.Exported() && p.unit.Own(f) })
}

// foreign reports whether t is a struct whose lower-case fields may belong to another package.
func (p *printer) foreign(t types.Type) bool {
	if !p.hidesFields(t) {
		return false
	}
	source, _ := p.unit.Offset(t.Underlying().(*types.Struct).Field(0).Pos())
	return source == nil // it was declared in the prelude, not in this unit's code
}

// holdsUnnamed reports whether the definition of t has in it an unnamed struct that is foreign.
func (p *printer) holdsUnnamed(t types.Type) (holds bool) {
	check.Walk(t.Underlying(), func(t types.Type) bool {
		_, isStruct := t.(*types.Struct)
		_, named := t.(*types.Named)
		holds = holds || isStruct && p.foreign(t)
		return !named
	})
	return holds
}

// twin spells a type of this package that has the same fields or elements as t.
func (p *printer) twin(t types.Type) string {
	under, ok := t.Underlying().(*types.Struct)
	if !ok {
		return p.spell.Type(t.Underlying())
	}
	var fields []string
	for f := range under.Fields() {
		fields = append(fields, check.FieldName(f)+" "+p.spell.Type(f.Type()))
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (p *printer) viewed(pointer, as string) string {
	return fmt.Sprintf("(*%s)(%s.Pointer(%s))", as, p.pkg("unsafe"), pointer)
}

func (p *printer) selector(e *ast.SelectorExpr) string {
	selection := p.info.Selections[e]
	if selection == nil {
		return p.qualified(p.info.Uses[e.Sel])
	}
	if text := p.standIn(e, selection); text != "" {
		return text
	}
	if selection.Kind() != types.FieldVal || !p.unit.Own(selection.Obj()) || selection.Obj().Exported() {
		return p.splice(e)
	}
	text, t, addressable := p.node(e.X), p.info.TypeOf(e.X), p.info.Types[e.X].Addressable()
	for _, i := range selection.Index() {
		pointer, isPointer := t.Underlying().(*types.Pointer)
		if isPointer {
			t, addressable = pointer.Elem(), true
		}
		field := t.Underlying().(*types.Struct).Field(i)
		switch {
		case field.Exported() || !p.foreign(t):
		case isPointer:
			text = p.viewed(text, p.twin(t))
		case addressable:
			text = p.viewed("&"+text, p.twin(t))
		default:
			text = fmt.Sprintf("%s.Cast[%s](%s)", p.rt(), p.twin(t), text)
		}
		text, t = text+"."+check.FieldName(field), field.Type()
	}
	return text
}

// composite prints a literal, or its address.
func (p *printer) composite(e *ast.CompositeLit, address bool) string {
	t := p.info.TypeOf(e)
	pointer, elidedAddress := core(t).(*types.Pointer)
	if elidedAddress {
		t = pointer.Elem()
	}
	if _, named := types.Unalias(t).(*types.Named); !named || !p.foreign(t) && !p.holdsUnnamed(t) || len(e.Elts) == 0 {
		if address {
			return "&" + p.splice(e)
		}
		return p.splice(e)
	}
	bare := *e
	bare.Type = nil
	literal := p.twin(t) + p.splice(&bare)
	if elidedAddress { // its type may be a declared pointer type, or a parameter
		return "(" + p.spell.Type(p.info.TypeOf(e)) + ")(" + p.viewed("&"+literal, p.spell.Type(t)) + ")"
	} else if address {
		return p.viewed("&"+literal, p.spell.Type(t))
	}
	return fmt.Sprintf("%s.Cast[%s](%s)", p.rt(), p.spell.Type(t), literal)
}

// needNamed refuses to assert a type that each plugin would have its own version of.
func (p *printer) needNamed(e ast.Expr) {
	if e == nil || p.info.Types[e].IsNil() {
		return
	}
	check.Walk(p.info.TypeOf(e), func(t types.Type) bool {
		if _, anonymous := t.(*types.Struct); anonymous && p.hidesFields(t) {
			panic(&check.Unsupported{At: p.unit.Position(e.Pos()), Construct: "a type assertion to an unnamed struct type with lower-case fields (give the type a name)"})
		}
		_, named := t.(*types.Named)
		return !named
	})
}

// topLevel prints one of a cell's statements, turning declarations into
// assignments to the session's variables.
func (p *printer) topLevel(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return p.list(s.Lhs) + " = " + p.line(s.Rhs[0].Pos()) + p.list(s.Rhs)
		}
	case *ast.LabeledStmt:
		return s.Label.Name + ": " + p.line(s.Stmt.Pos()) + p.labelled(s.Stmt, p.topLevel)
	case *ast.DeclStmt:
		var lines []string
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			lines = append(lines, p.variables(spec.(*ast.ValueSpec)))
		}
		return strings.Join(lines, "\n")
	}
	return p.node(stmt)
}

func (p *printer) variables(spec *ast.ValueSpec) string {
	var names, zeros []string
	for _, id := range spec.Names {
		if id.Name == "_" && spec.Type != nil {
			names = append(names, "*new("+p.node(spec.Type)+")")
		} else {
			names = append(names, p.node(id))
		}
		zeros = append(zeros, p.rt()+".Zero(&"+names[len(names)-1]+")")
	}
	if len(spec.Values) == 0 {
		return strings.Join(names, ", ") + " = " + strings.Join(zeros, ", ")
	}
	return strings.Join(names, ", ") + " = " + p.line(spec.Values[0].Pos()) + p.list(spec.Values)
}
