package interp

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

// A mirror has the fields of a notebook's type but not its name or methods. So
// such a value may go into an interface only where nothing will look for those.

// A sink says who will look at a value that is put in an interface.
type sink struct {
	kind sinkKind
	verb string // for printed: its verb and flags, or "" if they are not known
}

type sinkKind int

const (
	anyone  sinkKind = iota
	library          // a library function, which may use reflection
	printed          // package fmt or log
	shown            // the end of a cell
	sorted           // sort.Slice, which only swaps elements
	game             // gamelib, which compares, keeps and prints positions
)

// sinkOf classifies one of a call's arguments: the i-th of its n variadic ones.
func (l *lowerer) sinkOf(e *ast.CallExpr, i, n int) sink {
	fn, ok := l.unit.Callee(e).(*types.Func)
	if !ok || fn.Pkg() == nil || l.unit.Own(fn) {
		return sink{}
	}
	switch path, name := fn.Pkg().Path(), fn.Name(); {
	case path == "sort" && strings.HasPrefix(name, "Slice"):
		return sink{kind: sorted}
	case path == bindings.Module+"/kernel/display":
		return sink{kind: shown}
	case strings.HasPrefix(path, bindings.Module):
		return sink{kind: game}
	case strings.HasPrefix(path, "container/") || strings.HasPrefix(path, "sync") || path == "context":
		return sink{} // they keep the value, and hand it back
	case path != "fmt" && path != "log" || i < 0 || strings.Contains(strings.ToLower(name), "scan"):
		return sink{kind: library}
	case !strings.HasSuffix(name, "f"):
		return sink{printed, "v"}
	}
	if len(e.Args) > n {
		if format := l.info.Types[e.Args[len(e.Args)-n-1]].Value; format != nil {
			if verbs := verbsOf(constant.StringVal(format)); len(verbs) == n {
				return sink{printed, verbs[i]}
			}
		}
	}
	return sink{kind: printed}
}

// verbsOf lists a format's verbs, with # if they have that flag. It returns
// nil if arguments are not simply taken one a verb.
func verbsOf(format string) (verbs []string) {
	for _, m := range regexp.MustCompile(`%([-+# 0-9.]*)(.?)`).FindAllStringSubmatch(format, -1) {
		switch {
		case m[2] == "*" || m[2] == "[" || m[2] == "":
			return nil
		case m[2] == "v" && strings.Contains(m[1], "#"):
			verbs = append(verbs, "#v")
		case m[2] != "%":
			verbs = append(verbs, m[2])
		}
	}
	return verbs
}

// box puts a value in an interface of type t.
func (l *lowerer) box(v value, t types.Type, to sink) string {
	from, into := l.mirror(v.typ), l.mirror(t)
	if !types.IsInterface(v.typ) {
		l.needBoxable(v.typ, t, to)
	}
	if l.leaked && to.kind == printed && to.verb != "v" && to.verb != "d" && check.HoldsInterface(v.typ, (*types.Interface).Empty) {
		l.refuse("printing the type of a value that may have been declared in the notebook")
	}
	if from == into {
		return v.text
	}
	return l.host([]reflect.Type{from}, []reflect.Type{into}, func(in []reflect.Value) []reflect.Value {
		boxed := reflect.New(into).Elem()
		if content := in[0].Interface(); content != nil {
			boxed.Set(reflect.ValueOf(content))
		}
		return []reflect.Value{boxed}
	}) + "(" + v.text + ")"
}

// ownTypes lists the parts of t that the notebook declared, and whether t is recursive.
func (l *lowerer) ownTypes(t types.Type) (own []types.Type, recursive bool) {
	var visit func(t types.Type, open []types.Type)
	visit = func(root types.Type, open []types.Type) {
		check.Walk(root, func(t types.Type) bool {
			switch t := t.(type) {
			case *types.Named:
				if !l.unit.Own(t.Obj()) {
					return false
				}
				own = append(own, t)
				if slices.Contains(open, types.Type(t)) {
					recursive = true
				} else {
					visit(t.Underlying(), append(slices.Clip(open), t))
				}
				return false
			case *types.Struct:
				special := func(f *types.Var) bool { return f.Embedded() || !f.Exported() }
				if len(open) == 0 && slices.ContainsFunc(slices.Collect(t.Fields()), special) {
					own = append(own, t)
				}
			}
			return true
		})
	}
	visit(t, nil)
	return own, recursive
}

// needBoxable refuses to put a t in an interface where its mirror would show.
func (l *lowerer) needBoxable(t, iface types.Type, to sink) {
	own, recursive := l.ownTypes(t)
	name := types.TypeString(t, nameQualifier)
	switch {
	case len(own) == 0 && to.kind == anyone:
		if l.shared && !iface.Underlying().(*types.Interface).Empty() { // a plugin would bring its own method table
			l.refuse("keeping a %s in an interface with methods", name)
		}
		l.needKnownToHost(t)
		return
	case len(own) == 0 || to.kind == sorted:
		return
	case to.kind == anyone || to.kind == library || !iface.Underlying().(*types.Interface).Empty():
		l.refuse("a value of the notebook's type %s used as an interface", name)
	case recursive:
		l.refuse("printing the recursive type %s", name)
	case to.kind == game && (l.shared || !allStructs(own)):
		l.refuse("passing the notebook's type %s to a library", name)
	case to.kind == printed && !suits(to.verb, t):
		l.refuse("printing the notebook's type %s with this format", name)
	}
	for _, part := range own {
		if l.hidesMethods(part) {
			l.refuse("printing the type %s, which embeds a lower-case type", types.TypeString(part, nameQualifier))
		}
		for method := range types.NewMethodSet(types.NewPointer(part)).Methods() {
			m := method.Obj().Name()
			if slices.Contains(printMethods, m) || to.kind == shown && slices.Contains(showMethods, m) {
				l.refuse("printing a value by the %s method of %s", m, types.TypeString(part, nameQualifier))
			}
		}
	}
	l.leaked = l.leaked || to.kind == game
}

// hidesMethods reports whether t embeds a lower-case struct that may hold a
// value with methods. fmt can call those, but not through a mirror's plain field.
func (l *lowerer) hidesMethods(t types.Type) (hides bool) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for f := range fields.Fields() {
		if f.Embedded() && !f.Exported() {
			check.Walk(f.Type(), func(t types.Type) bool {
				named, ok := t.(*types.Named)
				hides = hides || types.IsInterface(t) || ok && !l.unit.Own(named.Obj())
				return !hides
			})
		}
	}
	return hides
}

var (
	printMethods = []string{"String", "Error", "Format", "GoString"}
	showMethods  = []string{"Render", "SimpleRender", "HTML", "JavaScript", "Latex", "Markdown",
		"SVG", "JPEG", "PNG", "PDF", "JSON", "At", "Read", "WriteTo"}
)

func nameQualifier(p *types.Package) string {
	if p.Path() == "main" {
		return ""
	}
	return p.Name()
}

// allStructs reports whether each type has a mirror that no other type shares.
func allStructs(own []types.Type) bool {
	return !slices.ContainsFunc(own, func(t types.Type) bool {
		fields, ok := t.Underlying().(*types.Struct)
		return !ok || fields.NumFields() == 0
	})
}

// suits reports whether fmt prints a t with verb without naming a type.
func suits(verb string, t types.Type) bool {
	if verb == "v" {
		return true
	}
	ok := len(verb) == 1
	check.Walk(t, func(t types.Type) bool {
		switch t := t.Underlying().(type) {
		case *types.Struct, *types.Array, *types.Slice, *types.Map:
			return ok
		case *types.Basic:
			allowed := "t"
			if t.Info()&types.IsInteger != 0 {
				allowed = "bcdoOqxXU"
			} else if t.Info()&types.IsNumeric != 0 {
				allowed = "beEfFgGxX"
			} else if t.Info()&types.IsString != 0 {
				allowed = "sqxX"
			}
			ok = ok && strings.Contains(allowed, verb)
		default:
			ok = false
		}
		return false
	})
	return ok
}

// hostTypes are unnamed types that this program is sure to contain.
var hostTypes = []any{[]int{}, [][]int{}, []string{}, []byte{}, []float64{}, []bool{}, []any{}, [2]int{}, [3]int{},
	map[string]any{}, map[string]int{}, map[string]string{}, map[int]int{}, map[int]bool{}}

// needKnownToHost refuses a dynamic type that reflect may have had to invent,
// since a plugin would bring its own and not recognise that one.
func (l *lowerer) needKnownToHost(t types.Type) {
	m := l.mirror(t)
	if !l.shared || m.Name() != "" || m.Kind() == reflect.Pointer && m.Elem().Name() != "" {
		return
	}
	if !slices.ContainsFunc(hostTypes, func(v any) bool { return reflect.TypeOf(v) == m }) {
		l.refuse("a %s in an interface", t)
	}
}

// assert lowers x.(t), with one result or two.
func (l *lowerer) assert(x value, t types.Type, commaOK bool) string {
	if own, recursive := l.ownTypes(t); len(own) > 0 && (l.shared || recursive || !allStructs(own)) {
		l.refuse("a type assertion to the notebook's type %s", types.TypeString(t, nameQualifier))
	} else if len(own) == 0 {
		l.needKnownToHost(t)
	}
	from, to, e := l.mirror(x.typ), l.mirror(t), l.Engine
	results := []reflect.Type{to}
	if commaOK {
		results = append(results, boolType)
	}
	return l.host([]reflect.Type{from}, results, func(in []reflect.Value) []reflect.Value {
		content, result := in[0].Elem(), reflect.New(to).Elem()
		ok := content.IsValid() && (content.Type() == to || to.Kind() == reflect.Interface && content.Type().Implements(to))
		if ok {
			result.Set(content)
		} else if !commaOK {
			panic(e.assertionError(from, content, to))
		}
		return []reflect.Value{result, reflect.ValueOf(ok)}[:len(results)]
	}) + "(" + x.text + ")"
}

// runtimeError is a runtime.Error that the runtime cannot be made to raise for us.
type runtimeError struct{ error }

func (runtimeError) RuntimeError() {}

func (e *Engine) assertionError(from reflect.Type, content reflect.Value, to reflect.Type) runtimeError {
	name := func(t reflect.Type) string {
		if name, ok := e.names.Load(t); ok {
			return name.(string)
		}
		return t.String()
	}
	var text string
	switch {
	case !content.IsValid() && to.Kind() == reflect.Interface:
		text = "interface is nil, not " + name(to)
	case !content.IsValid():
		text = fmt.Sprintf("%s is nil, not %s", from, name(to))
	case to.Kind() != reflect.Interface:
		text = fmt.Sprintf("%s is %s, not %s", from, name(content.Type()), name(to))
	default:
		for m := range to.Methods() {
			if _, ok := content.Type().MethodByName(m.Name); !ok || text == "" {
				text = fmt.Sprintf("%s is not %s: missing method %s", name(content.Type()), to, m.Name)
				if !ok {
					break
				}
			}
		}
	}
	return runtimeError{errors.New("interface conversion: " + text)}
}
