package native

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

// exported makes a lower-case type or method visible to other packages.
func exported(name string) string {
	if token.IsExported(name) {
		return name
	}
	return "Ω" + name
}

// Demangle undoes the naming of lower-case methods in a message.
func Demangle(message string) string { return strings.ReplaceAll(message, "method Ω", "method ") }

// A planner writes the packages of one plugin.
type planner struct {
	*Engine
	Plan
	scope   *check.Scope
	unnamed map[string]string // the package of each unnamed type that has one
}

// A file is a package being written. The names it invents are numbered in
// order of use, so its text depends on nothing but what it says.
type file struct {
	*planner
	own       []string          // the keys of the types that it declares
	imports   map[string]string // by path; "_" for a blank one
	names     map[string]string // what it has declared, by an id
	decls     []string
	instances []string       // the names of the plan's instances
	at        check.Position // of the variable or function being declared
}

func (p *planner) newFile(own []string) *file {
	return &file{planner: p, own: own, imports: map[string]string{}, names: map[string]string{}}
}

// finish adds f to the plan and returns its path.
func (p *planner) finish(f *file) string {
	var text strings.Builder
	text.WriteString("package main\n")
	paths := slices.Sorted(maps.Keys(f.imports))
	for _, path := range paths {
		fmt.Fprintf(&text, "import %s %q\n", f.imports[path], path)
	}
	for _, decl := range f.decls {
		text.WriteString("//line generated:1\n" + decl + "\n")
	}
	path := "notebook/p" + digest(text.String())
	p.packages = append(p.packages, engine.Package{Path: path, Source: text.String(), Imports: paths})
	return path
}

func (f *file) declare(format string, args ...any) {
	f.decls = append(f.decls, fmt.Sprintf(format, args...))
}

// once returns the name of what id stands for, calling declare the first time.
func (f *file) once(id string, declare func(name string)) string {
	if f.names[id] == "" {
		f.names[id] = check.Mark + strconv.Itoa(len(f.names))
		declare(f.names[id])
	}
	return f.names[id]
}

func (f *file) pkg(path string) string {
	if name := f.imports[path]; name == "" || name == "_" {
		f.imports[path] = f.once("import "+path, func(string) {})
	}
	return f.imports[path]
}

func (f *file) rt() string { return f.pkg(bindings.Module + "/kernel/internal/rt") }

// speller spells the types of a unit in this file.
func (f *file) speller(u *check.Unit) check.Speller {
	s := check.Speller{
		Name: func(t *types.TypeName) string {
			switch key := u.Key(t); {
			case key != "":
				return f.typeName(key)
			case u.Own(t):
				return t.Name()
			case t.Pkg() == nil: // a local variable may shadow it
				return f.once(t.Name(), func(name string) { f.declare("type %s = %s", name, t.Name()) })
			case !t.Exported():
				panic(&check.Unsupported{At: f.at, Construct: fmt.Sprintf("a variable of the unexported type %s.%s (declare it with an interface type, or inside a function)", t.Pkg().Name(), t.Name())})
			}
			return f.pkg(t.Pkg().Path()) + "." + t.Name()
		},
		Member: func(m *types.Func) string { return exported(m.Name()) },
	}
	s.Embedded = func(field *types.Var) string {
		star, t := "", field.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			star, t = "*", pointer.Elem()
		}
		named, ok := t.(interface {
			Obj() *types.TypeName
			TypeArgs() *types.TypeList
		})
		if !ok || named.Obj().Pkg() == nil {
			return star + field.Name()
		}
		var args []string
		for arg := range named.TypeArgs().Types() {
			args = append(args, s.Type(arg))
		}
		name := s.Name(named.Obj())
		if key := u.Key(named.Obj()); key != "" {
			name = f.plainName(key)
		}
		return star + name + check.Bracket(args)
	}
	return s
}

// typeName spells a declared type, or an alias of one.
func (f *file) typeName(key string) string {
	e := f.scope.Entity(key)
	switch {
	case slices.Contains(f.own, key):
		return e.Name
	case e.Object.(*types.TypeName).IsAlias():
		return f.once(key, func(name string) { f.declare("type %s%s", name, f.speller(e.Unit).Definition(e)) })
	}
	return f.pkg(f.typePackage(key)) + "." + exported(e.Name)
}

// plainName gives a declared type its own name here, which is what names an embedded field.
func (f *file) plainName(key string) string {
	e := f.scope.Entity(key)
	if !slices.Contains(f.own, key) {
		f.once("plain "+key, func(string) { f.alias(e.Name, e, f.typeName(key)) })
	}
	return e.Name
}

// alias declares name as another name for target, which spells the type e.
func (f *file) alias(name string, e *check.Entity, target string) {
	s, params := f.speller(e.Unit), e.TypeParams()
	var args []string
	for p := range params.TypeParams() {
		args = append(args, s.Type(p))
	}
	f.declare("type %s%s = %s%s", name, s.TypeParams(params), target, check.Bracket(args))
}

// stored spells a session's variable, or a function's slot.
func (f *file) stored(key string) string {
	e := f.scope.Entity(key)
	if e.Generic() {
		return f.once(key, func(string) { f.fixed(e) })
	}
	return "(*" + f.once(key, func(name string) {
		t := e.Object.Type()
		if sig, ok := t.(*types.Signature); ok {
			t = check.WithReceiver(sig)
		}
		f.at = e.Unit.Position(e.Object.Pos())
		if sample := sampleOf(t); sample != nil {
			like := f.once("like", func(like string) {
				f.declare("func %s[T interface{}](_ *T, key %s) *T { return %s.Variable[T](key) }", like, f.speller(e.Unit).Type(types.Typ[types.String]), f.rt())
			})
			f.declare("var %s = %s(&%s.%s, %q)", name, like, f.pkg(sample.Pkg().Path()), sample.Name(), key)
			return
		}
		f.declare("var %s = %s.Variable[%s](%q)", name, f.rt(), f.speller(e.Unit).Type(t), key)
	}) + ")"
}

// sampleOf returns, for a type that a library does not export, an exported
// variable of that type, such as binary.LittleEndian. Otherwise it returns nil.
func sampleOf(t types.Type) *types.Var {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Exported() || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() == "main" {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if v, ok := scope.Lookup(name).(*types.Var); ok && v.Exported() && types.Identical(v.Type(), t) {
			return v
		}
	}
	return nil
}

// typeUses lists the declared types that the package of type key must name.
func (p *planner) typeUses(key string) []string {
	e := p.scope.Entity(key)
	uses := e.Unit.TypeKeys(e.Definition())
	for param := range e.TypeParams().TypeParams() {
		uses = append(uses, e.Unit.TypeKeys(param.Constraint())...)
	}
	for _, m := range p.scope.Methods(key) {
		uses = append(uses, m.Unit.TypeKeys(m.Object.Type())...)
		if m.Fixed() {
			for _, reached := range p.scope.Reach(m.Uses) {
				if reached.Kind == check.Type {
					uses = append(uses, reached.Key)
				}
			}
		}
	}
	return uses
}

func (p *planner) typesReached(key string, seen map[string]bool) map[string]bool {
	if !seen[key] {
		seen[key] = true
		for _, used := range p.typeUses(key) {
			p.typesReached(used, seen)
		}
	}
	return seen
}

// typePackage returns the path of the package that declares a type, adding it to the plan.
func (p *planner) typePackage(key string) string {
	if path := p.types[key]; path != "" {
		return path
	}
	var group []string
	for other := range p.typesReached(key, map[string]bool{}) {
		if p.typesReached(other, map[string]bool{})[key] && !p.scope.Entity(other).Object.(*types.TypeName).IsAlias() {
			group = append(group, other)
		}
	}
	slices.Sort(group)
	f := p.newFile(group)
	for _, key := range group {
		e := p.scope.Entity(key)
		f.declare("type %s%s // %s", e.Name, f.speller(e.Unit).Definition(e), key)
		if !token.IsExported(e.Name) {
			f.alias(exported(e.Name), e, e.Name)
		}
		for _, m := range p.scope.Methods(key) {
			f.method(m)
		}
		for _, name := range p.hiddenMethods(e) { // another signature hides the promoted one
			f.declare("func (%s%s) %s(struct{ %s struct{} }) {}", e.Name, check.Bracket(slices.Repeat([]string{"_"}, e.TypeParams().Len())), exported(name), entry)
		}
		f.registerErrors(e)
	}
	path := p.finish(f)
	for _, key := range group {
		p.types[key] = path
	}
	return path
}

// hiddenMethods is [hiddenMethods] for a declared type, less the methods that it has been given since.
func (p *planner) hiddenMethods(e *check.Entity) []string {
	return slices.DeleteFunc(hiddenMethods(e.Object.Type()), func(name string) bool { return p.scope.Lookup(e.Key+"."+name) != nil })
}

// hiddenMethods lists the lower-case methods that t would have by embedding, but
// for a field of the same name. Once they are renamed, the field hides them no more.
func hiddenMethods(t types.Type) (names []string) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for f := range fields.Fields() {
		embedded := f.Type()
		if _, pointer := embedded.Underlying().(*types.Pointer); !pointer && !types.IsInterface(embedded) {
			embedded = types.NewPointer(embedded)
		}
		for m := range types.NewMethodSet(embedded).Methods() {
			found, _, _ := types.LookupFieldOrMethod(t, true, m.Obj().Pkg(), m.Obj().Name())
			if _, isMethod := found.(*types.Func); f.Embedded() && !m.Obj().Exported() && m.Obj().Pkg().Path() == "main" && !isMethod {
				names = append(names, m.Obj().Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fixed declares a function or method that has no slot.
func (f *file) fixed(e *check.Entity) {
	p := f.printer(e.Unit, "")
	p.fixed = true
	p.findConversions(e.Syntax, e.Object.(*types.Func).Signature().Results())
	f.declare("%s", p.node(e.Syntax))
}

func (f *file) method(m *check.Entity) {
	if m.Fixed() {
		f.fixed(m)
		return
	}
	s, sig := f.speller(m.Unit), m.Object.(*types.Func).Signature()
	const arg = check.Mark + "a"
	call := f.stored(m.Key) + "(" + arg
	for i := range sig.Params().Len() {
		call += ", " + arg + strconv.Itoa(i)
	}
	if sig.Variadic() {
		call += "..."
	}
	if sig.Results().Len() > 0 {
		call = "return " + call
	}
	f.declare("func (%s %s) %s%s { %s) }", arg, s.Receiver(m), exported(m.Name), s.Signature(sig, arg), call)
}

// function declares one of the plugin's functions and returns its name.
func (f *file) function(code check.Code) string {
	if code.Entity == nil {
		return f.once(fmt.Sprint("literal ", code.Literal.Pos()), func(name string) {
			p := f.printer(code.Unit, "")
			p.findConversions(code.Literal, nil)
			f.declare("var %s = %s", name, p.line(code.Literal.Pos())+p.node(code.Literal))
		})
	}
	e := code.Entity
	return f.once(fmt.Sprint("func ", e.Key, e.Syntax.Pos()), func(name string) {
		p, sig := f.printer(e.Unit, e.Key), check.WithReceiver(e.Object.(*types.Func).Signature())
		p.selfName = name
		p.findConversions(e.Syntax, sig.Results())
		list := func(vars *types.Tuple, variadic bool) string {
			var items []string
			for i := range vars.Len() {
				text := p.spell.Type(vars.At(i).Type())
				if variadic && i == vars.Len()-1 {
					text = "..." + strings.TrimPrefix(text, "[]")
				}
				if name := vars.At(i).Name(); name != "" {
					items = append(items, name+" "+text)
				} else {
					items = append(items, "_ "+text)
				}
			}
			return "(" + strings.Join(items, ", ") + ")"
		}
		decl := e.Syntax.(*ast.FuncDecl)
		f.declare("func %s%s %s %s", name, list(sig.Params(), sig.Variadic()), list(sig.Results(), false),
			p.line(decl.Body.Pos())+p.withOutlets(decl.Type, decl.Body))
	})
}

// statements declares a function that runs a cell, and returns its name.
func (f *file) statements(cell *check.Cell) string {
	for _, path := range cell.Blank {
		if f.imports[path] == "" {
			f.imports[path] = "_"
		}
	}
	const frame = check.Mark + "frame"
	p := f.printer(cell.Unit, "")
	p.findConversions(cell.Body, nil)
	var lines []string
	for i, step := range cell.Steps {
		lines = append(lines, fmt.Sprintf("%s.Step(%d)", frame, i))
		for _, stmt := range step.Statements {
			if stmt == ast.Stmt(cell.Shown) {
				lines = append(lines, p.line(stmt.Pos())+frame+".Show("+p.node(cell.Shown.X)+")")
			} else {
				lines = append(lines, p.line(stmt.Pos())+p.topLevel(stmt))
			}
			for _, key := range cell.Declares(stmt) {
				lines = append(lines, fmt.Sprintf("%s.Declared(%q)", frame, key))
			}
		}
		for _, fn := range step.Calls {
			lines = append(lines, "/*line generated:1*/"+f.stored(fn.Key)+"()")
		}
	}
	lines = append(lines, fmt.Sprintf("%s.Step(%d)", frame, len(cell.Steps)))
	return f.once("run", func(name string) {
		f.declare("func %s(%s *%s.Frame) {\n%s\n}", name, frame, f.rt(), strings.Join(lines, "\n"))
	})
}
