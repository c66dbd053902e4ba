package session

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

// Inspect gives the declaration and doc comment of the name at cursor, or of
// the function in whose arguments, or the type in whose literal, cursor is.
func (s *Session) Inspect(code string, cursor int) string {
	if s.inText(code[:cursor]) {
		return ""
	}
	end := len(code) - len(strings.TrimLeftFunc(code[cursor:], isNamePart))
	if text := s.explain(code, end); text != "" {
		return text
	}
	end = check.Opening(code[:cursor])
	if end <= 0 || code[end] == '[' {
		return ""
	}
	if code[end-1] == ']' { // type arguments
		end = max(0, check.Opening(code[:end-1]))
	}
	return s.explain(code, end)
}

// explain describes the name that ends at an offset.
func (s *Session) explain(code string, end int) string {
	name := code[nameStart(code[:end]):end]
	if name == "" {
		return ""
	}
	p := s.probe(code[:end], code[end:])
	if p == nil {
		return ""
	}
	obj := p.Unit.Info.ObjectOf(p.Name)
	if obj == nil && p.Operand() == nil && bindings.Known()[name] != "" { // not imported yet
		return strings.TrimSpace("package " + name + "\n\n" + bindings.Doc(bindings.Known()[name], ""))
	}
	if obj == nil {
		return ""
	}
	declaration, doc := describe(obj, nil), ""
	pkg, isPackage := obj.(*types.PkgName)
	switch field, _ := obj.(*types.Var); {
	case isPackage:
		doc = bindings.Doc(pkg.Imported().Path(), "")
	case field != nil && field.IsField():
		if owner := ownerOf(p, field); owner != nil {
			doc = fieldComments(p, owner)(obj.Name())
		}
	case p.Unit.Key(obj) != "":
		e := p.Scope.Entity(p.Unit.Key(obj))
		declaration, doc = describe(e.Object, nil), e.Doc
	case obj.Pkg() != nil:
		doc = bindings.Doc(obj.Pkg().Path(), docName(obj))
	}
	if t, isType := obj.(*types.TypeName); isType {
		if s, isStruct := t.Type().Underlying().(*types.Struct); isStruct {
			declaration, _, _ = strings.Cut(declaration, "struct{")
			declaration = strings.TrimSpace(declaration) + " " + listFields(p, t, s)
		}
	}
	return strings.TrimSpace(declaration + "\n\n" + doc)
}

// listFields writes a struct with the fields that a cell can use, and their comments.
func listFields(p *check.Probe, t *types.TypeName, s *types.Struct) string {
	var text strings.Builder
	comment, last := fieldComments(p, t), ""
	for f := range s.Fields() {
		if !f.Exported() && !p.Unit.Own(f) {
			continue
		}
		if doc := comment(f.Name()); doc != last { // fields declared together share one
			for line := range strings.Lines(doc) {
				text.WriteString("\t// " + strings.TrimSuffix(line, "\n") + "\n")
			}
			last = doc
		}
		fmt.Fprintf(&text, "\t%s\n", strings.TrimPrefix(describe(f, t.Pkg()), "field "))
	}
	if text.Len() == 0 {
		return "struct{…}"
	}
	return "struct {\n" + text.String() + "}"
}

func fieldComments(p *check.Probe, t *types.TypeName) func(field string) string {
	if key := p.Unit.Key(t); key != "" {
		if spec, ok := p.Scope.Entity(key).Syntax.(*ast.TypeSpec); ok {
			comments := check.FieldComments(spec)
			return func(field string) string { return comments[field] }
		}
	}
	return func(field string) string { return bindings.Doc(t.Pkg().Path(), t.Name()+"."+field) }
}

// ownerOf returns the named type that declares the field which p names, or nil.
func ownerOf(p *check.Probe, field *types.Var) *types.TypeName {
	t := p.Literal()
	if p.Operand() != nil {
		t = p.Unit.Info.TypeOf(p.Operand())
	}
	candidates := []types.Type{t}
	for _, f := range fields(t, 0) {
		candidates = append(candidates, f.Type())
	}
	for _, t := range candidates {
		if s := structOf(t); s != nil && slices.Contains(slices.Collect(s.Fields()), field) {
			return typeName(t)
		}
	}
	return nil
}

// typeName returns the name of t or of what it points to, or nil.
func typeName(t types.Type) *types.TypeName {
	if named, ok := types.Unalias(check.Pointee(t)).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

func docName(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		if receiver := typeName(fn.Signature().Recv().Type()); receiver != nil {
			return receiver.Name() + "." + obj.Name()
		}
	}
	return obj.Name()
}
