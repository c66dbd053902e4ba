package check

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Kind says what an [Entity] is.
type Kind int

// The kinds of entity.
const (
	Import Kind = iota
	Const
	Type
	Var
	Func
	Method
)

// An Entity is one top-level declaration. It never changes once checked.
type Entity struct {
	Name string
	Kind Kind
	// Key names the thing declared. A redeclaration with the same type keeps
	// the key, and so takes the place of the old one wherever that was used.
	// Any other redeclaration gets a new key.
	Key string
	// Cell is the number of the cell that declared it.
	Cell int
	// Path is the package of an Import, or of a name from a dot import.
	Path string
	// Receiver is the key of a Method's type.
	Receiver string
	// Object is the entity as go/types saw it in Unit.
	Object types.Object
	Unit   *Unit
	// Syntax is an *ast.FuncDecl or *ast.TypeSpec in Unit, or nil.
	Syntax ast.Node
	// Uses lists the keys that Syntax mentions.
	Uses []string
	// From lists the keys that a Const's value was worked out from.
	From []string
	// Doc is the comment above the declaration.
	Doc string

	order int
}

// Generic reports whether e is a function or method with type parameters.
// Such a one has no slot, though an [Instance] of it has.
func (e *Entity) Generic() bool {
	fn, ok := e.Object.(*types.Func)
	return ok && fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}

// Fixed reports whether e is a function or method that cannot be called through
// a slot: a generic one, or a method that calls recover, which would not work
// from behind a method that forwards to it.
func (e *Entity) Fixed() bool {
	return e.Generic() || e.Kind == Method && Contains(e.Syntax, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name == "recover"
	})
}

// A Unit is code that was type-checked in one go, against stubs of the
// entities that it needs. Types from different units are never compared.
type Unit struct {
	*Checker
	Info    *types.Info
	Package *types.Package
	keys    map[types.Object]string
}

// Key returns the key of the entity that obj stands for, or "" if obj is
// local or belongs to a library.
func (u *Unit) Key(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	return u.keys[obj]
}

// Own reports whether obj was declared in the notebook, at any depth.
func (u *Unit) Own(obj types.Object) bool { return obj.Pkg() == u.Package }

// uses lists the keys mentioned in node.
func (u *Unit) uses(node ast.Node) []string {
	used := map[string]bool{}
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && u.Key(u.Info.Uses[id]) != "" {
			used[u.Key(u.Info.Uses[id])] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// A Scope is everything declared so far. Checking a cell makes a new Scope
// and leaves the old one as it was, so a rejected cell changes nothing.
type Scope struct {
	names     table[*Entity]  // by name; a method by its receiver's key, a dot and its name
	keys      table[*Entity]  // the latest of every key, hidden or not
	methods   table[[]string] // the sorted names of each type's methods
	users     table[*chain]   // for each key, the declarations that have mentioned it, hidden or not
	undefined table[bool]     // the names that were taken away, and are kept so that their keys can return
	// generation is shared by all of a session's scopes, so that even a refused cell's keys are not used again.
	generation map[string]int
	count      int
}

// NewScope returns an empty scope.
func NewScope() *Scope { return &Scope{generation: map[string]int{}} }

// Reset returns an empty scope that will not reuse the keys of s.
func (s *Scope) Reset() *Scope { return &Scope{generation: s.generation} }

func (s *Scope) clone() *Scope {
	copied := *s
	return &copied
}

// Lookup returns what name means now, or nil.
func (s *Scope) Lookup(name string) *Entity {
	if s.undefined.get(name) {
		return nil
	}
	return s.names.get(name)
}

// Name returns the name of e, which for a method is Type.Method.
func (s *Scope) Name(e *Entity) string {
	if e.Kind == Method {
		return s.Entity(e.Receiver).Name + "." + e.Name
	}
	return e.Name
}

// Without returns a scope in which names, spelled as by [Scope.Name], mean nothing.
func (s *Scope) Without(names []string) *Scope {
	s = s.clone()
	for _, name := range names {
		if receiver, method, ok := strings.Cut(name, "."); ok && s.names.get(receiver) != nil {
			name = s.names.get(receiver).Key + "." + method
		}
		if s.names.get(name) != nil {
			s.undefined.set(name, true)
		}
	}
	return s
}

// Undefined reports whether e's name was taken away by [Scope.Without].
func (s *Scope) Undefined(e *Entity) bool { return s.undefined.get(e.slot()) }

// usersOf lists the visible declarations that mention key.
func (s *Scope) usersOf(key string) (users []*Entity) {
	for c := s.users.get(key); c != nil; c = c.rest {
		if s.names.get(c.entity.slot()) == c.entity {
			users = append(users, c.entity)
		}
	}
	return users
}

// noteUses records what e mentions.
func (s *Scope) noteUses(e *Entity, uses []string) {
	e.Uses = uses
	for _, key := range uses {
		s.users.set(key, &chain{e, s.users.get(key)})
	}
}

// Entity returns the latest declaration that has the given key.
func (s *Scope) Entity(key string) *Entity { return s.keys.get(key) }

// Visible lists the entities that no later declaration hides, oldest first.
func (s *Scope) Visible() []*Entity {
	return slices.DeleteFunc(slices.SortedFunc(s.names.values(), byAge), s.Undefined)
}

func byAge(a, b *Entity) int { return a.order - b.order }

// Methods lists the methods declared for the type that has the given key.
func (s *Scope) Methods(key string) (methods []*Entity) {
	for _, name := range s.methods.get(key) {
		if m := s.Lookup(key + "." + name); m != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// Reach lists the entities that code which uses the given keys may come to
// use, through function bodies, types and their methods.
func (s *Scope) Reach(keys []string) (reached []*Entity) {
	seen := map[string]bool{}
	var visit func(key string)
	visit = func(key string) {
		if seen[key] {
			return
		}
		seen[key] = true
		e := s.keys.get(key)
		reached = append(reached, e)
		for _, used := range e.Uses {
			visit(used)
		}
		for _, m := range s.Methods(key) {
			visit(m.Key)
		}
	}
	for _, key := range keys {
		visit(key)
	}
	return reached
}

func (e *Entity) slot() string {
	if e.Kind == Method {
		return e.Receiver + "." + e.Name
	}
	return e.Name
}

func (s *Scope) newKey(e *Entity) string {
	s.generation[e.slot()]++
	return e.slot() + "#" + strconv.Itoa(s.generation[e.slot()])
}

func (s *Scope) add(e *Entity) {
	if names := s.methods.get(e.Receiver); e.Kind == Method && !slices.Contains(names, e.Name) {
		s.methods.set(e.Receiver, slices.Sorted(slices.Values(append(slices.Clone(names), e.Name))))
	}
	if s.Undefined(e) {
		s.undefined.set(e.slot(), false)
	}
	s.count++
	e.order = s.count
	s.names.set(e.slot(), e)
	if e.Key != "" {
		s.keys.set(e.Key, e)
	}
}

// Code is a function that depends on the session alone: a declared function
// or method, or else a literal that captures no local variable.
type Code struct {
	Unit    *Unit
	Entity  *Entity
	Literal *ast.FuncLit
}

// Uses lists the keys that c mentions.
func (c Code) Uses() []string {
	if c.Entity != nil {
		return c.Entity.Uses
	}
	return c.Unit.uses(c.Literal)
}
