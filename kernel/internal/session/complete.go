package session

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// nameStart returns where the identifier that ends text begins.
func nameStart(text string) int { return len(strings.TrimRightFunc(text, isNamePart)) }

// probe checks the name that ends before.
func (s *Session) probe(before, after string) *check.Probe {
	_, before = s.commands(before)
	return s.checker.Probe(s.scope, before, after)
}

// inText tells whether the end of text is in a string or a comment.
func (s *Session) inText(text string) bool {
	_, code := s.commands(text)
	return check.InText(code)
}

// Complete proposes names, fields, methods, packages, import paths and % lines.
func (s *Session) Complete(code string, cursor int) engine.Completion {
	text := code[:cursor]
	start := nameStart(text)
	line := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	found := map[string]engine.Match{}
	add := func(m engine.Match) {
		if _, taken := found[m.Text]; !taken && strings.HasPrefix(m.Text, text[start:]) && !strings.HasPrefix(m.Text, check.Mark) {
			found[m.Text] = m
		}
	}
	switch quote := strings.LastIndexByte(text, '"'); {
	case line == "%"+text[start:]:
		start--
		for _, m := range magics {
			if m.name != "" {
				add(engine.Match{Text: "%" + m.name, Kind: "magic", Detail: m.help})
			}
		}
	case strings.Count(line, `"`) == 1 &&
		(strings.HasPrefix(line, "import") || strings.HasSuffix(text[:check.Opening(text)+1], "import (")):
		start = quote + 1
		for _, path := range bindings.Known() {
			add(engine.Match{Text: path, Kind: "module"})
		}
	case s.inText(text):
	default:
		// The mark keeps the word from being empty, or a keyword.
		p := s.probe(text+check.Mark, strings.TrimLeftFunc(code[cursor:], isNamePart))
		if p != nil && p.Operand() != nil {
			for _, obj := range members(p) {
				add(match(obj))
			}
		} else if !strings.HasSuffix(text[:start], ".") || strings.HasSuffix(text[:start], "...") {
			s.names(p, add)
		}
	}
	matches := slices.SortedFunc(maps.Values(found), func(a, b engine.Match) int { return strings.Compare(a.Text, b.Text) })
	return engine.Completion{Matches: matches, Start: start, End: cursor}
}

func match(obj types.Object) engine.Match {
	m := engine.Match{Text: obj.Name(), Detail: describe(obj, obj.Pkg())}
	switch obj := obj.(type) {
	case *types.Func, *types.Builtin:
		m.Kind = "function"
	case *types.TypeName:
		m.Kind, m.Detail = "type", ""
	case *types.PkgName:
		m.Kind = "module"
	case *types.Var:
		if m.Kind = "variable"; obj.IsField() {
			m.Kind = "property"
		}
	default:
		m.Kind = "constant"
	}
	return m
}

// names offers every name that means something at p, if known, innermost first.
func (s *Session) names(p *check.Probe, add func(engine.Match)) {
	if p != nil {
		for _, obj := range append(keys(p), p.Locals()...) {
			add(match(obj))
		}
	}
	for _, e := range s.scope.Visible() {
		if e.Object == nil {
			add(engine.Match{Text: e.Name, Kind: "module", Detail: e.Path})
		} else if e.Kind != check.Method {
			add(match(e.Object))
		}
	}
	for _, name := range types.Universe.Names() {
		add(match(types.Universe.Lookup(name)))
	}
	for name, path := range bindings.Known() {
		add(engine.Match{Text: name, Kind: "module", Detail: path})
	}
	for tok := token.BREAK; tok <= token.VAR; tok++ {
		add(engine.Match{Text: tok.String(), Kind: "keyword"})
	}
}

// keys lists the fields of the struct literal in which p may be a key.
func keys(p *check.Probe) (keys []types.Object) {
	if s := structOf(p.Literal()); s != nil {
		for f := range s.Fields() {
			keys = append(keys, f)
		}
	}
	return usable(p, keys)
}

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	if t == nil {
		return nil
	}
	s, _ := check.Pointee(t).Underlying().(*types.Struct)
	return s
}

func usable(p *check.Probe, objects []types.Object) []types.Object {
	return slices.DeleteFunc(objects, func(obj types.Object) bool { return !obj.Exported() && !p.Unit.Own(obj) })
}

// members lists what may follow p's operand and a dot.
func members(p *check.Probe) (members []types.Object) {
	id, _ := p.Operand().(*ast.Ident)
	if pkg, ok := p.Unit.Info.Uses[id].(*types.PkgName); ok {
		for _, name := range pkg.Imported().Scope().Names() {
			members = append(members, pkg.Imported().Scope().Lookup(name))
		}
	} else if t := p.Unit.Info.TypeOf(p.Operand()); t != nil {
		if _, pointer := t.Underlying().(*types.Pointer); !pointer && !types.IsInterface(t) {
			t = types.NewPointer(t)
		}
		for m := range types.NewMethodSet(t).Methods() {
			members = append(members, m.Obj())
		}
		members = append(members, fields(t, 0)...)
	}
	return usable(p, members)
}

func fields(t types.Type, depth int) (all []types.Object) {
	if s := structOf(t); s != nil && depth < 5 {
		for f := range s.Fields() {
			if all = append(all, f); f.Embedded() {
				all = append(all, fields(f.Type(), depth+1)...)
			}
		}
	}
	return all
}

// IsComplete tells a console whether code can run as it is.
func (s *Session) IsComplete(code string) engine.Completeness {
	_, code = s.commands(check.Clean(code))
	switch unfinished, valid := check.Unfinished(code); {
	case unfinished:
		return engine.Incomplete
	case valid:
		return engine.Complete
	}
	return engine.Invalid
}
