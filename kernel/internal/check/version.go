package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Words returns the tokens of a piece of a cell, without layout or comments.
func (u *Unit) Words(n ast.Node) string {
	source, start := u.Offset(n.Pos())
	if source == nil {
		return ""
	}
	_, end := u.Offset(n.End())
	text := source.Text[start:min(max(start, end), len(source.Text))]
	lexemes, _ := lex(text)
	var words strings.Builder
	for _, l := range lexemes {
		if l.tok.IsLiteral() {
			words.WriteString(text[l.offset:min(l.end, len(text))] + " ")
		} else if l.tok != token.SEMICOLON || l.end > l.offset {
			words.WriteString(l.tok.String() + " ")
		}
	}
	return words.String()
}

// Lineage is equal for two declarations if the later takes the place of the
// earlier in code that is compiled already. It is the key, except for a generic
// function or method, each of whose declarations has a key of its own.
func (e *Entity) Lineage() string {
	if e.Generic() {
		return e.slot() + e.Unit.identities().TypeParams(e.Object.(*types.Func).Signature().TypeParams()) + identity(e)
	}
	return e.Key
}

// Version is equal for two declarations if they say the same about the same things.
func (s *Scope) Version(e *Entity) string {
	if e.Kind != Func && e.Kind != Method {
		return e.Key
	}
	parts := []string{e.Unit.Words(e.Syntax)}
	for _, key := range e.Uses {
		parts = append(parts, s.Entity(key).Lineage())
	}
	for n := range ast.Preorder(e.Syntax) {
		id, _ := n.(*ast.Ident)
		if pkg, ok := e.Unit.Info.Uses[id].(*types.PkgName); ok {
			parts = append(parts, pkg.Imported().Path())
		}
	}
	return strings.Join(parts, "\n")
}

// Successor returns what e's name has come to mean, which may be e.
func (s *Scope) Successor(e *Entity) *Entity { return s.names.get(e.slot()) }

// Now returns the declaration that takes effect where code mentions key.
func (s *Scope) Now(key string) *Entity {
	e := s.Entity(key)
	if next := s.Successor(e); next != nil && next != e && e.Generic() && next.Lineage() == e.Lineage() {
		return next
	}
	return e
}

// An Instance is a generic function or method at type arguments that any cell
// can name. Like a plain function it has a slot, and so can be replaced.
type Instance struct {
	// Unit is where the types belong.
	Unit *Unit
	// Key is the generic declaration's.
	Key  string
	Args []types.Type
	// Signature has a method's receiver as its first parameter.
	Signature *types.Signature
}

// Instance returns the instance that e stands for: a name, or a method selected
// from a value of its own type. Otherwise it returns nil.
func (u *Unit) Instance(e ast.Expr) *Instance {
	in := &Instance{Unit: u}
	var args *types.TypeList
	switch e := e.(type) {
	case *ast.Ident:
		in.Key, args = u.Key(u.Info.Uses[e]), u.Info.Instances[e].TypeArgs
		if _, isFunc := u.Info.Uses[e].(*types.Func); isFunc {
			in.Signature, _ = u.Info.Instances[e].Type.(*types.Signature)
		}
	case *ast.SelectorExpr:
		selection := u.Info.Selections[e]
		if selection == nil || selection.Kind() != types.MethodVal || len(selection.Index()) > 1 {
			return nil
		}
		if named, ok := types.Unalias(Pointee(selection.Recv())).(*types.Named); ok {
			in.Key, args = u.Key(selection.Obj()), named.TypeArgs()
			in.Signature = WithReceiver(selection.Obj().(*types.Func).Signature())
		}
	}
	if in.Key == "" || in.Signature == nil || args.Len() == 0 {
		return nil
	}
	for arg := range args.Types() {
		if !u.Portable(arg) || u.HasPrivateStruct(arg) {
			return nil
		}
		in.Args = append(in.Args, arg)
	}
	if !u.Portable(in.Signature) || u.HasPrivateStruct(in.Signature) {
		return nil
	}
	return in
}

// Slot returns the name of the instance's slot.
func (in *Instance) Slot(s *Scope) string {
	var args []string
	for _, arg := range in.Args {
		args = append(args, in.Unit.Identity(arg))
	}
	return s.Entity(in.Key).Lineage() + Bracket(args)
}

// Portable reports whether t can be spelled outside the function that mentions it.
func (u *Unit) Portable(t types.Type) bool {
	portable := true
	Speller{
		Name: func(t *types.TypeName) string {
			if t.Pkg() != nil && u.Key(t) == "" &&
				(u.Own(t) || !t.Exported() || strings.Contains(t.Pkg().Path(), "internal/")) {
				portable = false
			}
			return ""
		},
		Member: func(m *types.Func) string {
			portable = portable && (m.Exported() || u.Own(m))
			return ""
		},
		Visit: func(t types.Type) {
			_, parameter := t.(*types.TypeParam)
			portable = portable && !parameter
		},
	}.Type(t)
	return portable
}

// HasPrivateStruct reports whether the spelling of t has an unnamed struct with
// a lower-case field, which is a different type in each package that spells it.
func (u *Unit) HasPrivateStruct(t types.Type) (has bool) {
	Speller{Name: func(*types.TypeName) string { return "" }, Visit: func(t types.Type) {
		if fields, ok := t.(*types.Struct); ok {
			for f := range fields.Fields() {
				has = has || !f.Exported()
			}
		}
	}}.Type(t)
	return has
}
