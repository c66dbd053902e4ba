package check

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Mark starts the names that the kernel invents, so that they meet none of the user's.
const Mark = "ɣ"

const maxErrors = 10

// hiddenName matches the mark that a prelude puts on a type whose name has been taken.
var hiddenName = regexp.MustCompile(Mark + `(\d+)x\d+`)

// Definition returns the right-hand side of a Type's declaration.
func (e *Entity) Definition() types.Type {
	return e.Unit.Info.TypeOf(e.Syntax.(*ast.TypeSpec).Type)
}

// TypeParams returns the type parameters of a Type.
func (e *Entity) TypeParams() *types.TypeParamList {
	return e.Object.Type().(interface{ TypeParams() *types.TypeParamList }).TypeParams()
}

// A prelude is the source that stands in for the entities a unit needs.
type prelude struct {
	scope  *Scope
	pkg    *types.Package
	hidden map[string]bool // the names, and methods, that the unit itself declares
	text   strings.Builder
	names  map[string]string // the name given to each key
	// outside re-exports the types that the notebook did not declare, since
	// their own names may be unexported or shadowed.
	outside *types.Package
	leaves  map[*types.TypeName]string
	queue   []*Entity
}

// name returns what the prelude calls the entity with the given key. A type
// whose name has since been taken is marked with the cell that declared it.
func (p *prelude) name(key string) string {
	if _, ok := p.names[key]; !ok {
		e := p.scope.keys.get(key)
		p.names[key] = e.Name
		if p.hidden[e.Name] || p.scope.names.get(e.Name).Key != key || p.scope.Undefined(e) {
			p.names[key] = fmt.Sprintf("%s%s%dx%d", e.Name, Mark, e.Cell, e.order)
		}
		p.queue = append(p.queue, e)
	}
	return p.names[key]
}

// FieldName returns the name that f was declared with. A prelude marks the
// name of an embedded type that has been hidden, and the field's along with it.
func FieldName(f *types.Var) string {
	if name, _, _ := strings.Cut(f.Name(), Mark); f.Embedded() && name != "" {
		return name
	}
	return f.Name()
}

func (p *prelude) speller(e *Entity) Speller {
	s := Speller{Name: func(t *types.TypeName) string {
		if key := e.Unit.Key(t); key != "" {
			return p.name(key)
		}
		if p.leaves[t] == "" {
			p.leaves[t] = "T" + strconv.Itoa(len(p.leaves))
			p.outside.Scope().Insert(types.NewTypeName(token.NoPos, p.outside, p.leaves[t], t.Type()))
		}
		return Mark + "types." + p.leaves[t]
	}}
	s.Embedded = func(f *types.Var) string { return p.embedded(s, e, f) }
	return s
}

// embedded spells an embedded field so that it keeps its name.
func (p *prelude) embedded(s Speller, e *Entity, f *types.Var) string {
	star, t := "", types.Unalias(f.Type())
	if pointer, ok := f.Type().(*types.Pointer); ok {
		star, t = "*", types.Unalias(pointer.Elem())
	}
	if alias := p.scope.names.get(f.Name()); alias != nil && alias.Kind == Type && slices.Contains(e.Uses, alias.Key) &&
		alias.Object.(*types.TypeName).IsAlias() {
		return star + p.name(alias.Key)
	}
	named, ok := t.(*types.Named)
	switch {
	case ok && e.Unit.Key(named.Obj()) != "":
		return star + s.Type(t)
	case ok && named.Obj().Pkg() != nil:
		qualifier := Mark + "p" + strconv.Itoa(p.pkg.Scope().Len())
		p.pkg.Scope().Insert(types.NewPkgName(token.NoPos, p.pkg, qualifier, named.Obj().Pkg()))
		return star + qualifier + "." + named.Obj().Name() + strings.TrimPrefix(s.Type(t), s.Name(named.Obj()))
	}
	return star + f.Name()
}

// write declares every queued entity, and whatever their types mention.
func (p *prelude) write() {
	for len(p.queue) > 0 {
		e := p.queue[0]
		p.queue = p.queue[1:]
		s, name := p.speller(e), p.names[e.Key]
		switch obj := e.Object.(type) {
		case *types.Const:
			fmt.Fprintf(&p.text, "const %s = %s\n", name, s.Constant(obj.Val(), obj.Type()))
		case *types.Var:
			fmt.Fprintf(&p.text, "var %s %s\n", name, s.Type(obj.Type()))
		case *types.Func:
			fmt.Fprintf(&p.text, "func %s%s%s { for {} }\n",
				name, s.TypeParams(obj.Signature().TypeParams()), s.Signature(obj.Signature(), ""))
		case *types.TypeName:
			fmt.Fprintf(&p.text, "type %s%s\n", name, s.Definition(e))
			for _, m := range p.scope.Methods(e.Key) {
				if s := p.speller(m); !p.hidden[name+"."+m.Name] {
					fmt.Fprintf(&p.text, "func (%s) %s%s { for {} }\n",
						s.Receiver(m), m.Name, s.Signature(m.Object.(*types.Func).Signature(), ""))
				}
			}
		}
	}
}

// bind tells u which of its objects stand for which entities.
func (p *prelude) bind(u *Unit) {
	for key, name := range p.names {
		obj := p.pkg.Scope().Lookup(name)
		u.keys[obj] = key
		if named, ok := obj.Type().(*types.Named); ok && p.scope.keys.get(key).Kind == Type {
			for m := range named.Methods() {
				if e := p.scope.names.get(key + "." + m.Name()); e != nil {
					u.keys[m] = e.Key
				}
			}
		}
	}
}

// declaredNames lists what decls declare; a method appears as Type.Name.
func declaredNames(decls []ast.Decl) map[string]bool {
	names := map[string]bool{}
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names[receiverName(decl)+decl.Name.Name] = true
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names[spec.Name.Name] = true
				case *ast.ValueSpec:
					for _, id := range spec.Names {
						names[id.Name] = true
					}
				}
			}
		}
	}
	return names
}

// hiddenBy is [declaredNames], with a method that is declared through an alias
// also listed under its type's own name.
func (s *Scope) hiddenBy(decls []ast.Decl) map[string]bool {
	hidden := declaredNames(decls)
	for _, name := range slices.Collect(maps.Keys(hidden)) {
		receiver, method, isMethod := strings.Cut(name, ".")
		if e := s.names.get(receiver); isMethod && !hidden[receiver] && e != nil && e.Kind == Type {
			if keys := e.Unit.TypeKeys(e.Object.Type()); len(keys) > 0 {
				hidden[s.Entity(keys[len(keys)-1]).Name+"."+method] = true
			}
		}
	}
	return hidden
}

// receiverName returns "Type." for a method and "" for a function.
func receiverName(fn *ast.FuncDecl) string {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		if id := rootOf(fn.Recv.List[0].Type); id != nil {
			return id.Name + "."
		}
	}
	return ""
}

// unit type-checks decls against scope. It returns a Unit even with errors.
// Errors that pardon accepts are left out.
func (c *Checker) unit(scope *Scope, decls []ast.Decl, pardon func(*Unit, types.Error) bool) (*Unit, error) {
	u, errs := c.unitOnce(scope, decls, pardon)
	// A package that cells use without importing it is imported for them.
	for retry := true; retry; {
		retry = false
		for _, e := range errs {
			name, undefined := strings.CutPrefix(e.Message, "undefined: ")
			if path := c.importer.Guess(name); undefined && path != "" && scope.Lookup(name) == nil && qualifies(decls, name) {
				if _, err := c.importer.Import(path); err != nil {
					return u, placed(err, e.At)
				}
				scope.add(&Entity{Name: name, Kind: Import, Path: path})
				retry = true
			}
		}
		if retry {
			u, errs = c.unitOnce(scope, decls, pardon)
		}
	}
	if len(errs) > 0 {
		return u, errs
	}
	return u, nil
}

// placed gives an importer's error the position of the import.
func placed(err error, at Position) error {
	if u := new(Unsupported); errors.As(err, &u) {
		return &Unsupported{at, u.Construct}
	}
	return Errors{{at, err.Error()}}
}

// qualifies reports whether decls contain name.Something.
func qualifies(decls []ast.Decl, name string) bool {
	for n := range ast.Preorder(&ast.File{Name: ast.NewIdent("main"), Decls: decls}) {
		if sel, ok := n.(*ast.SelectorExpr); ok && sel.Sel.IsExported() && types.ExprString(sel.X) == name {
			return true
		}
	}
	return false
}

func (c *Checker) unitOnce(scope *Scope, decls []ast.Decl, pardon func(*Unit, types.Error) bool) (*Unit, Errors) {
	pkg := types.NewPackage("main", "main")
	p := &prelude{scope: scope, pkg: pkg, hidden: scope.hiddenBy(decls), names: map[string]string{}, leaves: map[*types.TypeName]string{}}
	p.outside = types.NewPackage(Mark, Mark)
	pkg.Scope().Insert(types.NewPkgName(token.NoPos, pkg, Mark+"types", p.outside))
	file := &ast.File{Name: ast.NewIdent("main"), Decls: decls}
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && !p.hidden[id.Name] {
			c.provide(p, id.Name)
		}
	}
	p.write()
	stubs, err := parser.ParseFile(c.fset, "", "package main\n"+p.text.String(), parser.SkipObjectResolution)
	u := &Unit{Checker: c, Package: pkg, keys: map[types.Object]string{}, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Implicits: map[ast.Node]types.Object{},
		Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	if err != nil {
		return u, Errors{{Message: "an earlier declaration cannot be restated: " + err.Error()}}
	}
	var found []types.Error
	config := types.Config{Sizes: types.SizesFor("gc", runtime.GOARCH), Error: func(err error) {
		if e, ok := err.(types.Error); ok && !strings.HasPrefix(e.Msg, "\t") {
			found = append(found, e)
		}
	}}
	defer bracketImported(pkg, file)()
	_ = types.NewChecker(&config, c.fset, pkg, u.Info).Files([]*ast.File{stubs, file}) // errors are collected above
	p.bind(u)

	var errs Errors
	for _, e := range found {
		if pardon == nil || !pardon(u, e) {
			errs = append(errs, Error{c.Position(e.Pos), hiddenName.ReplaceAllString(e.Msg, " (as declared in cell $1)")})
		}
	}
	slices.SortStableFunc(errs, func(a, b Error) int { return cmp.Or(a.At.Line-b.At.Line, a.At.Column-b.At.Column) })
	return u, errs[:min(len(errs), maxErrors)]
}

// provide makes name, if the session knows it, mean the same in the prelude.
func (c *Checker) provide(p *prelude, name string) {
	e := p.scope.Lookup(name)
	if e == nil || p.pkg.Scope().Lookup(name) != nil {
		return
	}
	if e.Kind != Import {
		p.name(e.Key)
	} else if e.Object != nil { // from a dot import
		p.pkg.Scope().Insert(e.Object)
	} else if imported, err := c.importer.Import(e.Path); err == nil { // it was imported before
		p.pkg.Scope().Insert(types.NewPkgName(token.NoPos, p.pkg, name, imported))
	}
}
