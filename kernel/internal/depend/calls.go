package depend

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grundybook/grundybook/kernel/internal/bindings"
)

// An argument is one of a call's, or its receiver.
type argument struct {
	from []source
	typ  types.Type
}

// arguments lists a call's arguments, after its receiver if it has one.
func (r *reader) arguments(e *ast.CallExpr) (args []argument) {
	if selector := r.method(e); selector != nil {
		args = append(args, argument{r.receiver(selector), r.info.TypeOf(selector.X)})
	}
	for _, arg := range e.Args {
		n := 1
		if several, ok := r.info.TypeOf(arg).(*types.Tuple); ok {
			n = several.Len()
		}
		args = append(args, slices.Repeat([]argument{{r.sources(arg), r.info.TypeOf(arg)}}, n)...)
	}
	return args
}

// method returns what e calls, if that is a method of a value.
func (r *reader) method(e *ast.CallExpr) *ast.SelectorExpr {
	selector, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if selection := r.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
		return selector
	}
	return nil
}

// callee returns the function that e calls, or nil if that is not known until it runs.
func (r *reader) callee(e *ast.CallExpr) *types.Func {
	fn, _ := r.unit.Callee(e).(*types.Func)
	if fn != nil && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		return nil
	}
	return fn
}

// call notes what a call does, apart from what it returns.
func (r *reader) call(e *ast.CallExpr) {
	if r.info.Types[e.Fun].IsType() {
		return
	}
	if builtin, ok := r.unit.Callee(e).(*types.Builtin); ok {
		r.builtin(builtin.Name(), e)
		return
	}
	fn, args := r.callee(e), r.arguments(e)
	switch {
	case fn == nil:
		r.invokes = true
		for _, arg := range args {
			r.flow(one(node{kind: anyArgument}), arg.from)
		}
		if method, _ := r.unit.Callee(e).(*types.Func); method != nil && !r.unit.Own(method) && changesArguments(method) {
			r.change(args, args) // the method may be a library's, too
		}
	case r.unit.Key(fn) != "":
		for n := range ast.Preorder(e.Fun) {
			if id, ok := n.(*ast.Ident); ok && r.info.Uses[id] == types.Object(fn) {
				r.called[id] = true
			}
		}
		for i, arg := range args {
			r.flow(one(node{kind: parameter, key: r.unit.Key(fn), index: i}), arg.from)
		}
	case ours(fn.Pkg()):
		r.ourCall(e, fn, args)
	default:
		r.libraryCall(fn, args)
	}
}

func (r *reader) builtin(name string, e *ast.CallExpr) {
	switch name {
	case "append": // to a part of a slice, it overwrites the rest
		if _, part := ast.Unparen(e.Args[0]).(*ast.SliceExpr); part {
			r.store(r.sources(e.Args[0]), nil)
		}
	case "copy":
		r.store(r.sources(e.Args[0]), r.elements(e.Args[len(e.Args)-1]))
	case "panic":
		r.prints = true
	case "delete", "clear", "close":
		r.store(r.sources(e.Args[0]), nil)
	}
}

// elements returns the sources of what a slice or map holds.
func (r *reader) elements(e ast.Expr) []source {
	if holder, ok := r.info.TypeOf(e).Underlying().(interface{ Elem() types.Type }); ok && !refers(holder.Elem()) {
		return nil
	}
	return r.sources(e)
}

// ourCall is a call of gamelib or plots. They change no argument, and a
// receiver only by a method that has nothing else to return.
func (r *reader) ourCall(e *ast.CallExpr, fn *types.Func, args []argument) {
	results := fn.Signature().Results()
	if results.Len() == 0 || !isGame(results.At(0).Type()) {
		r.prints = true
		r.invokes = r.invokes || slices.ContainsFunc(args, func(a argument) bool { return holdsCode(a.typ) })
	}
	for p := range fn.Signature().Params().Variables() {
		if i, ok := p.Type().Underlying().(*types.Interface); ok && !i.Empty() {
			r.exposes = true
		}
	}
	for _, arg := range args {
		r.flow(one(node{kind: rule}), sealedIf(isGame(arg.typ), arg.from))
	}
	if r.method(e) == nil || reportingMethod(fn.Name()) {
		return
	}
	receiver := fn.Signature().Recv().Type()
	if _, pointer := receiver.(*types.Pointer); pointer && (results.Len() == 0 || results.Len() == 1 &&
		(types.Identical(results.At(0).Type(), receiver) || results.At(0).Type().String() == "error")) {
		r.store(args[0].from, sealedIf(true, all(args[1:])))
	}
}

// matcher compiles a pattern when it is first needed, since the commands on games never need it.
func matcher(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(name string) bool { return compiled().MatchString(name) }
}

var reportingMethod = matcher(`^(Save|Write|Check|Verify|Print)`)

func (r *reader) libraryCall(fn *types.Func, args []argument) {
	path := fn.Pkg().Path()
	r.prints = r.prints || path == "fmt" || path == "log"
	if slices.ContainsFunc(args, func(a argument) bool { return isFunc(a.typ) }) {
		r.invokes = true
		r.flow(one(node{kind: anyArgument}), all(args))
	}
	r.spawns = r.spawns || fn.FullName() == "(*sync.WaitGroup).Go"
	r.lingers = r.lingers || fn.Name() == "AfterFunc"
	if !bindings.Has(path) { // it may be built on gamelib
		r.flow(one(node{kind: rule}), all(args))
	}
	switch name := fn.Name(); {
	case path == "fmt" && strings.HasPrefix(name, "Fprint"):
		r.exposes = true
		r.change(args[:1], nil)
	case !changesArguments(fn):
	case path == "math/big" && fn.Signature().Recv() != nil &&
		!slices.Contains([]string{"DivMod", "QuoRem", "GCD", "Rand"}, name):
		r.change(args[:1], nil)
	case path == "maps" && name == "Copy":
		r.change(args[:1], nil)
		r.stores = append(r.stores, flow{args[0].from, all(args[1:])})
	default:
		r.exposes = true
		r.invokes = r.invokes || slices.ContainsFunc(args, func(a argument) bool { return holdsCode(a.typ) })
		r.change(args, args)
	}
}

// change notes that a library may write through each of targets, and keep each of kept there.
func (r *reader) change(targets, kept []argument) {
	for _, target := range targets {
		if !isFunc(target.typ) {
			r.store(target.from, all(kept))
		}
	}
}

// changers gives, for the packages that mostly leave their arguments alone, the
// functions that do not.
var changers = map[string]func(string) bool{
	"fmt":           matcher(`(?i)scan|^Fprint`),
	"errors":        matcher(`^As$`),
	"slices":        matcher(`^(Sort(Func|StableFunc)?|Reverse|Insert|Replace|(Delete|Compact)(Func)?)$`),
	"maps":          matcher(`^(Copy|Insert|DeleteFunc)$`),
	"sort":          matcher(`^(Sort|Stable|Slice|SliceStable|Ints|Strings|Float64s)$`),
	"encoding/json": matcher(`^(Unmarshal|Indent|Compact|HTMLEscape)$`),
	"reflect":       matcher(`^(ValueOf|Copy|Swapper)$`),
	"strings":       nil, "bytes": nil, "strconv": nil, "cmp": nil, "log": nil, "math": nil, "time": nil, "regexp": nil,
}

// readingMethod matches the methods that by convention change nothing.
var readingMethod = matcher(`^(String|Error|Unwrap|Len|Cap|Cmp\w*|Sign|Text|Bit(Len)?|` +
	`(Is)?(Int|Uint)64|Float64|ProbablyPrime|Num|Denom|` +
	`Load|At|Dims|Bounds|Bytes|Format|Front|Back|Equal|Before|After|Less|(Match|Find|Replace)\w*)$`)

// changesArguments reports whether a library's function may write through its arguments or receiver.
func changesArguments(fn *types.Func) bool {
	if fn.Signature().Recv() != nil {
		return !readingMethod(fn.Name()) && (fn.Pkg() == nil || !strings.HasPrefix(fn.FullName(), "(time."))
	}
	changer, known := changers[fn.Pkg().Path()]
	return !known || changer != nil && changer(fn.Name())
}

// returned lists the sources of what a call returns.
func (r *reader) returned(e *ast.CallExpr) (from []source) {
	if r.info.Types[e.Fun].IsType() {
		return r.sources(e.Args[0])
	}
	if builtin, ok := r.unit.Callee(e).(*types.Builtin); ok {
		for i, arg := range e.Args {
			if builtin.Name() == "append" && i > 0 && e.Ellipsis.IsValid() {
				from = append(from, r.elements(arg)...)
			} else {
				from = append(from, r.sources(arg)...)
			}
		}
		return from
	}
	fn := r.callee(e)
	switch {
	case fn == nil && r.method(e) != nil:
		return append(r.receiver(r.method(e)), one(node{kind: anyResult})...)
	case fn == nil:
		return one(node{kind: anyResult})
	case r.unit.Key(fn) != "":
		return one(node{kind: result, key: r.unit.Key(fn)})
	case fn.Name() == "Clone" && len(e.Args) == 1:
		return r.elements(e.Args[0])
	}
	t := r.info.TypeOf(e)
	for i, arg := range r.arguments(e) {
		switch {
		case fn.Pkg().Path() == "math/big" && i > 0:
		case !ours(fn.Pkg()) && isFunc(arg.typ):
			from = append(append(from, arg.from...), one(node{kind: anyResult})...)
		case !ours(fn.Pkg()) || i == 0 && r.method(e) != nil && types.Identical(arg.typ, t):
			from = append(from, arg.from...)
		case holdsCode(t):
			from = append(from, sealedIf(true, arg.from)...)
		}
	}
	return from
}

func all(args []argument) (from []source) {
	for _, arg := range args {
		from = append(from, arg.from...)
	}
	return from
}

func sealedIf(sealed bool, from []source) []source {
	from = slices.Clone(from)
	for i := range from {
		from[i].sealed = from[i].sealed || sealed
	}
	return from
}
