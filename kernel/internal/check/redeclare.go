package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// declare gives keys to entities that were checked together in u, and adds them.
// The types named in renewed are new even if their definitions are not.
func (s *Scope) declare(u *Unit, entities []*Entity, renewed map[string]bool) {
	// Types may mention each other, so each is taken to be unchanged until
	// its definition, or that of one it mentions, turns out to differ.
	var kept []*Entity
	for _, e := range entities {
		if old := s.names.get(e.Name); e.Kind == Type && old != nil && old.Kind == Type && !renewed[e.Name] {
			u.keys[e.Object], kept = old.Key, append(kept, e)
		} else if e.Kind == Type {
			u.keys[e.Object] = s.newKey(e)
		}
	}
	for before := -1; len(kept) != before; {
		before = len(kept)
		kept = slices.DeleteFunc(kept, func(e *Entity) bool {
			changed := identity(e) != identity(s.names.get(e.Name))
			if changed {
				u.keys[e.Object] = s.newKey(e)
			}
			return changed
		})
	}
	for _, e := range entities {
		if e.Kind == Method {
			receiver := Pointee(e.Object.(*types.Func).Signature().Recv().Type())
			e.Receiver = u.Key(types.Unalias(receiver).(*types.Named).Obj())
		}
		if old := s.names.get(e.slot()); e.Kind != Type && old != nil && old.Kind == e.Kind &&
			!e.Fixed() && !old.Fixed() && identity(old) == identity(e) {
			u.keys[e.Object] = old.Key
		} else if e.Kind != Type {
			u.keys[e.Object] = s.newKey(e)
		}
	}
	for _, e := range entities {
		e.Key = u.keys[e.Object]
		switch e.Kind {
		case Type:
			s.noteUses(e, u.uses(e.Syntax))
		case Var, Const:
			s.noteUses(e, e.Unit.TypeKeys(e.Object.Type()))
		}
		s.add(e)
	}
}

// TypeKeys lists the keys of the declared types that t names.
func (u *Unit) TypeKeys(t types.Type) (keys []string) {
	Speller{Name: func(t *types.TypeName) string {
		if key := u.Key(t); key != "" {
			keys = append(keys, key)
		}
		return ""
	}}.Type(t)
	return keys
}

// Identity spells t so that identical types of any two units are spelled alike.
func (u *Unit) Identity(t types.Type) string { return u.identities().Type(t) }

func (u *Unit) identities() Speller {
	return Speller{Name: func(t *types.TypeName) string {
		basic, isBasic := t.Type().(*types.Basic)
		switch {
		case u.Key(t) != "":
			return u.Key(t)
		case isBasic:
			return types.Typ[basic.Kind()].Name()
		case u.Own(t):
			return fmt.Sprintf("%s@%d", t.Name(), t.Pos())
		case t.Pkg() == nil:
			return t.Name()
		}
		return t.Pkg().Path() + "." + t.Name()
	}}
}

// identity is equal for two declarations if one can stand in for the other.
func identity(e *Entity) string {
	s := e.Unit.identities()
	switch e.Kind {
	case Type:
		return s.Definition(e)
	case Const:
		return s.Constant(e.Object.(*types.Const).Val(), e.Object.Type())
	case Method:
		return s.Receiver(e) + s.Type(e.Object.Type())
	}
	return s.Type(e.Object.Type())
}

// A redeclaration works out which earlier declarations must follow a cell
// that changes what they mention. Those that still compile are carried along,
// checked again from their source. The rest are left with what they had.
type redeclaration struct {
	before  *Scope
	renewed map[string]bool // the types that leave their methods behind
	carried []*Entity
	left    []*Entity
	reasons []string // why each of left could not follow
}

// replaced returns the earlier entity with the given key if cell hides it.
func (r *redeclaration) replaced(cell *Cell, key string) *Entity {
	old := r.before.keys.get(key)
	if old != nil && r.before.names.get(old.slot()) == old && cell.Scope.names.get(old.slot()).Key != key {
		return old
	}
	return nil
}

// hidden lists the earlier entities that cell hides, oldest first.
func (r *redeclaration) hidden(cell *Cell) (hidden []*Entity) {
	for _, e := range cell.Declared {
		if old := r.before.names.get(e.slot()); old != nil && r.replaced(cell, old.Key) != nil {
			hidden = append(hidden, old)
		}
	}
	slices.SortFunc(hidden, byAge)
	return hidden
}

// outgrown names the types that a program declares without some method that an
// earlier type of that name has. A program is whole, so it inherits none.
func (s *Scope) outgrown(decls []ast.Decl) map[string]bool {
	declared, outgrown := declaredNames(decls), map[string]bool{}
	for name := range declared {
		if old := s.names.get(name); old != nil && old.Kind == Type {
			outgrown[name] = slices.ContainsFunc(s.Methods(old.Key), func(m *Entity) bool { return !declared[name+"."+m.Name] })
		}
	}
	return outgrown
}

// added lists the methods that cell gives to earlier types.
func (r *redeclaration) added(cell *Cell) (methods []*Entity) {
	for _, m := range cell.Functions {
		if m.Kind == Method && r.before.keys.get(m.Key) == nil && r.before.keys.get(m.Receiver) != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// notices reports whether the new method m may change what e does: a library
// may look for it, as fmt does for String, or it may hide a promoted one.
func (r *redeclaration) notices(e, m *Entity) bool {
	if e.Kind == Type {
		return false
	}
	matters := ast.IsExported(m.Name)
	for n := range ast.Preorder(e.Syntax) {
		selector, ok := n.(*ast.SelectorExpr)
		matters = matters || ok && selector.Sel.Name == m.Name
	}
	return matters && slices.Contains(r.before.Reach(e.Uses), r.before.keys.get(m.Receiver))
}

// widen adds to carried what cell leaves out of date, and reports whether there was any.
func (r *redeclaration) widen(cell *Cell) bool {
	n, added := len(r.carried), r.added(cell)
	var suspects []*Entity
	if len(added) > 0 {
		suspects = r.before.Visible()
	}
	for _, old := range r.hidden(cell) {
		suspects = append(suspects, r.before.usersOf(old.Key)...)
	}
	for _, e := range suspects {
		if e.Syntax == nil || cell.Scope.names.get(e.slot()) != e || r.before.Undefined(e) || strings.HasPrefix(e.Name, Mark) ||
			slices.Contains(r.carried, e) || slices.Contains(r.left, e) {
			continue
		}
		if e.Kind == Method {
			owner := r.before.keys.get(e.Receiver)
			now := cell.Scope.names.get(owner.Name)
			if r.before.names.get(owner.Name) != owner || r.renewed[owner.Name] ||
				now.Key != owner.Key && (now.Kind != Type || cell.Scope.names.get(now.Key+"."+e.Name) != nil) {
				continue // its type was replaced before, or the new one has the method already
			}
		}
		if slices.ContainsFunc(e.Uses, func(key string) bool { return r.replaced(cell, key) != nil }) ||
			slices.ContainsFunc(added, func(m *Entity) bool { return r.notices(e, m) }) {
			r.carried = append(r.carried, e)
		}
	}
	slices.SortFunc(r.carried, byAge)
	return len(r.carried) > n
}

// narrow gives up on a carried declaration that err blames, if there is one.
func (r *redeclaration) narrow(err error) bool {
	errs, _ := errors.AsType[Errors](err)
	for _, problem := range errs {
		for i, e := range r.carried {
			if from, to := e.Unit.Position(e.Syntax.Pos()), e.Unit.Position(e.Syntax.End()); problem.At.Source == from.Source &&
				from.Line <= problem.At.Line && problem.At.Line <= to.Line {
				r.left, r.reasons = append(r.left, e), append(r.reasons, problem.Error())
				r.carried = slices.Delete(r.carried, i, i+1)
				return true
			}
		}
	}
	return false
}

// notes says what keeps using the earlier meaning of a name that cell redeclares.
func (r *redeclaration) notes(cell *Cell) (notes []string) {
	for i, e := range r.left {
		what := e.Name + " keeps using the earlier declarations, since it does not compile"
		if fn, ok := e.Syntax.(*ast.FuncDecl); ok && e.Kind == Method {
			what = "method " + receiverName(fn) + e.Name + " stays as it was, since it does not compile"
		}
		notes = append(notes, fmt.Sprintf("%s with the new ones (%s)", what, r.reasons[i]))
	}
	for _, t := range r.hidden(cell) {
		var stranded []string
		for _, e := range r.before.usersOf(t.Key) {
			if e.Kind == Var && cell.Scope.Lookup(e.Name) == e {
				stranded = append(stranded, e.Name)
			}
		}
		if slices.Sort(stranded); len(stranded) > 0 {
			notes = append(notes, fmt.Sprintf("type %s is new; these variables keep the %[1]s of cell %d until they are declared again: %s",
				t.Name, t.Cell, strings.Join(slices.Compact(stranded), ", ")))
		}
	}
	return notes
}

// waits fills in cell.Waits.
func (r *redeclaration) waits(cell *Cell) {
	cell.Waits = map[string][]string{}
	for _, old := range r.carried {
		fn := cell.Scope.Entity(old.Key)
		for _, v := range cell.Variables {
			if fn != old && fn.Kind != Type && r.before.Entity(v.Key) == nil && slices.Contains(fn.Uses, v.Key) {
				cell.Waits[fn.Key] = append(cell.Waits[fn.Key], v.Key)
			}
		}
	}
}
