package interp

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// call lowers a call, a conversion or a builtin, and returns its results.
func (l *lowerer) call(e *ast.CallExpr) []string {
	defer l.at(e.Lparen)()
	if l.info.Types[e.Fun].IsType() {
		return []string{l.conversion(e.Args[0], l.info.TypeOf(e))}
	}
	if builtin, ok := l.unit.Callee(e).(*types.Builtin); ok {
		return l.builtin(builtin.Name(), e)
	}
	mark := len(l.late)
	fn, args := l.callee(e, "")
	sig := l.info.TypeOf(e.Fun).Underlying().(*types.Signature)
	args = append(args, l.arguments(e, sig)...)
	if _, named := l.unit.Callee(e).(*types.Func); !named {
		l.later("if %s == nil { %s() }", fn, l.helper(nilPointer))
	}
	if len(args)+sig.Results().Len() == 0 && token.IsIdentifier(fn) {
		fn = l.unnamed(l.temp(fn))
	}
	text := fn + "(" + strings.Join(args, ", ") + ")"
	if !l.mayRecover(e) {
		results := l.hoist(mark, sig.Results().Len(), text)
		if fn, ok := l.unit.Callee(e).(*types.Func); ok && !l.unit.Own(fn) && rt.Reads(fn.Name()) {
			l.emit("%s()", l.helper(rt.Poll))
		}
		return results
	}
	var results []string
	for r := range sig.Results().Variables() {
		results = append(results, l.zero(r.Type()))
	}
	if len(results) > 0 {
		text = strings.Join(results, ", ") + " = " + text
	}
	l.emitSince(mark, "")
	l.apart(func() { l.guarded(func() { l.emit("%s", text) }) })
	return results
}

// mayRecover reports whether a call hands a function to code that is not interpreted here.
func (l *lowerer) mayRecover(e *ast.CallExpr) bool {
	if callee, ok := l.unit.Callee(e).(*types.Func); ok && l.unit.Own(callee) && !l.shared {
		return false
	}
	return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool {
		_, isFunc := l.info.TypeOf(arg).Underlying().(*types.Signature)
		return isFunc
	})
}

// callee lowers what is called. A method's receiver comes back as a first argument.
func (l *lowerer) callee(e *ast.CallExpr, deferredBy string) (fn string, args []string) {
	switch fun := ast.Unparen(e.Fun).(type) {
	case *ast.FuncLit:
		return l.literal(fun, deferredBy), nil
	case *ast.SelectorExpr:
		if selection := l.info.Selections[fun]; selection != nil && selection.Kind() == types.MethodVal {
			fn, receiver := l.method(fun)
			return fn, []string{receiver.text}
		}
	}
	return l.operand(l.expr(e.Fun)), nil
}

// method returns a method as a function of its receiver, and that receiver.
func (l *lowerer) method(e *ast.SelectorExpr) (fn string, receiver value) {
	selection := l.info.Selections[e]
	method := selection.Obj().(*types.Func)
	path := selection.Index()
	if !l.unit.Own(method) { // a library's type has its promoted methods already
		t := l.info.TypeOf(e.X)
		for i := range path {
			t = check.Pointee(t)
			if named, ok := types.Unalias(t).(*types.Named); i == len(path)-1 || ok && !l.unit.Own(named.Obj()) {
				path = path[:i+1]
				break
			}
			t = t.Underlying().(*types.Struct).Field(path[i]).Type()
		}
	}
	v := l.embedded(e.X, path)
	if types.IsInterface(v.typ) {
		return l.interfaceMethod(v.typ, method), v
	}
	base, isPointer := v.typ, false
	if pointer, ok := v.typ.Underlying().(*types.Pointer); ok {
		base, isPointer = pointer.Elem(), true
	}
	wantsPointer := types.NewMethodSet(base).Lookup(method.Pkg(), method.Name()) == nil
	if wantsPointer && !isPointer {
		v = value{"(&" + v.text + ")", types.NewPointer(base)}
	} else if !wantsPointer {
		v = l.indirect(v)
	}
	if key := l.unit.Key(method); key != "" {
		return l.stored(key, l.mirror(check.WithReceiver(method.Signature()))), v
	}
	found, ok := l.mirror(v.typ).MethodByName(method.Name())
	if !ok {
		l.refuse("the method %s", method.FullName())
	}
	l.learn(method.Type(), found.Type)
	return l.bind(interruptible(method.FullName(), found.Func)), v
}

// interruptible replaces the methods of package sync that rt has stand-ins for.
func interruptible(name string, method reflect.Value) reflect.Value {
	standIn, replaced := rt.Methods[name]
	if !replaced {
		return method
	}
	return reflect.MakeFunc(method.Type(), func(in []reflect.Value) []reflect.Value {
		return reflect.ValueOf(standIn.Value).Call(in[:1])[0].Call(in[1:])
	})
}

func (l *lowerer) interfaceMethod(t types.Type, method *types.Func) string {
	m := l.mirror(t)
	found, _ := m.MethodByName(method.Name())
	l.learn(method.Type(), found.Type)
	in := append([]reflect.Type{m}, slices.Collect(found.Type.Ins())...)
	return l.host(in, slices.Collect(found.Type.Outs()), func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			nilPointer()
		}
		if standIn, replaced := rt.Methods[method.FullName()]; replaced {
			return reflect.ValueOf(standIn.Value).Call([]reflect.Value{in[0].Elem()})[0].Call(in[1:])
		}
		if found.Type.IsVariadic() {
			return in[0].Method(found.Index).CallSlice(in[1:])
		}
		return in[0].Method(found.Index).Call(in[1:])
	})
}

// methodValue binds a method to a copy of its receiver.
func (l *lowerer) methodValue(e *ast.SelectorExpr) string {
	fn, receiver := l.method(e)
	sig := l.info.TypeOf(e).(*types.Signature)
	if types.IsInterface(receiver.typ) {
		l.later("if %s.F0 == nil { %s() }", receiver.text, l.helper(nilPointer))
	}
	args := []string{l.temp(receiver.text)}
	var params, results, names []string
	for p := range sig.Params().Variables() {
		args = append(args, l.fresh("v"))
		params = append(params, args[len(args)-1]+" "+l.typ(p.Type()))
	}
	for r := range sig.Results().Variables() {
		results, names = append(results, l.typ(r.Type())), append(names, l.fresh("t"))
	}
	body := fn + "(" + strings.Join(args, ", ") + ")"
	if len(names) > 0 {
		body = fmt.Sprintf("%s := %s; return %[1]s", strings.Join(names, ", "), body)
	}
	return l.temp(fmt.Sprintf("func(%s) (%s) { %s }", strings.Join(params, ", "), strings.Join(results, ", "), body))
}

// arguments lowers a call's arguments; variadic ones are gathered in a slice.
func (l *lowerer) arguments(e *ast.CallExpr, sig *types.Signature) (args []string) {
	values := l.values(e.Args)
	fixed := sig.Params().Len()
	gather := sig.Variadic() && e.Ellipsis == token.NoPos
	if gather {
		fixed--
	}
	for i, v := range values {
		t := sig.Params().At(min(i, sig.Params().Len()-1)).Type()
		if i >= fixed {
			t = t.Underlying().(*types.Slice).Elem()
		}
		args = append(args, l.assignable(v, t, l.sinkOf(e, i-fixed, len(values)-fixed)))
	}
	if !gather {
		return args
	}
	rest := sig.Params().At(fixed).Type()
	if len(args) == fixed {
		return append(args, l.zero(rest))
	}
	return append(args[:fixed:fixed], l.typ(rest)+"{"+strings.Join(args[fixed:], ", ")+"}")
}

// needNoRecover refuses to defer what may be compiled code that calls recover,
// which works only in a function that the runtime's own defer calls.
func (l *lowerer) needNoRecover(e *ast.CallExpr) {
	_, harmless := ast.Unparen(e.Fun).(*ast.FuncLit)
	switch callee := l.unit.Callee(e).(type) {
	case *types.Builtin:
		harmless = true
	case *types.Func:
		harmless = !l.unit.Own(callee)
	case *types.Var:
		harmless = l.unit.Identity(callee.Type()) == "context.CancelFunc"
	}
	if l.shared && !harmless {
		l.refuse("a deferred call of %s", types.ExprString(e.Fun))
	}
}

// postponed lowers the call of a go or defer statement to a func(), whose
// function and arguments are evaluated now.
func (l *lowerer) postponed(e *ast.CallExpr, deferredBy string) string {
	name := l.fresh("t")
	if _, builtin := l.unit.Callee(e).(*types.Builtin); builtin {
		for _, arg := range e.Args {
			if tv := l.info.Types[arg]; !tv.IsNil() && tv.Value == nil {
				l.evaluated[arg] = l.temp(l.expr(arg))
			}
		}
		l.emit("%s := func() {", name)
		recovers := l.fn.recovers
		l.fn.recovers = ""
		l.call(e)
		l.fn.recovers = recovers
		l.emit("}")
		return name
	}
	fn, args := l.callee(e, deferredBy)
	args = append(args, l.arguments(e, l.info.TypeOf(e.Fun).Underlying().(*types.Signature))...)
	fn = l.unnamed(l.temp(fn))
	for i := range args {
		args[i] = l.temp(args[i])
	}
	l.emit("%s := func() { if %s == nil { %s() }; %[2]s(%[4]s) }", name, fn, l.helper(nilPointer), strings.Join(args, ", "))
	return name
}

func (l *lowerer) builtin(name string, e *ast.CallExpr) []string {
	mark, t := len(l.late), l.info.TypeOf(e)
	switch name {
	case "new":
		if l.info.Types[e.Args[0]].IsType() {
			return l.hoist(mark, 1, "new("+l.typ(l.info.TypeOf(e.Args[0]))+")")
		}
		return l.hoist(mark, 1, "&"+l.temp(l.expr(e.Args[0])))
	case "make":
		return l.hoist(mark, 1, l.makeCall(t, e.Args[1:]))
	case "recover":
		if l.fn.recovers == "" {
			l.refuse("recover outside a function literal that is deferred on the spot")
		}
		return l.hoist(mark, 1, l.helper((*frame).recover)+"("+l.fn.recovers+")")
	}
	args := l.values(e.Args)
	if name == "print" || name == "println" {
		return l.hoist(mark, 0, l.printCall(name, args))
	}
	x := args[0]
	switch name {
	case "len", "cap":
		return []string{l.inOrder(mark, l.size(name, x))}
	case "append":
		return l.hoist(mark, 1, l.appendCall(e, args))
	case "copy":
		to, from := l.operand(x.text), l.operand(l.convert(len(l.late), args[1], x.typ))
		l.hoist(mark, 0, "copy("+to+", "+from+")") // gomacro's has no result
		return l.hoist(mark, 1, l.extreme("min", []value{{"len(" + to + ")", t}, {"len(" + from + ")", t}}, t))
	case "delete":
		m := x.typ.Underlying().(*types.Map)
		l.needMapKey(m)
		return l.hoist(mark, 0, "delete("+x.text+", "+l.assignable(args[1], m.Key(), sink{})+")")
	case "clear":
		return l.hoist(mark, 0, l.procedure(l.erase(l.mirror(x.typ)), reflect.Value.Clear)+"("+x.text+")")
	case "close":
		return l.hoist(mark, 0, l.procedure(l.channel(x.typ), reflect.Value.Close)+"("+x.text+")")
	case "panic":
		return l.hoist(mark, 0, l.helper(raise)+"("+l.assignable(x, types.Universe.Lookup("any").Type(), sink{})+")")
	case "min", "max":
		return l.hoist(mark, 1, l.extreme(name, args, t))
	case "real", "imag", "complex":
		if len(args) == 2 {
			x.text += ", " + args[1].text
		}
		return l.hoist(mark, 1, l.helper(complexHelpers[name+l.typ(x.typ)])+"("+x.text+")")
	}
	l.refuse("the built-in function %s", name)
	return nil
}

func (l *lowerer) size(name string, x value) string {
	switch under := check.Pointee(x.typ).Underlying().(type) {
	case *types.Array:
		return l.temp(fmt.Sprint(under.Len()))
	case *types.Chan:
		return l.host([]reflect.Type{l.channel(x.typ)}, []reflect.Type{intType}, func(in []reflect.Value) []reflect.Value {
			if name == "len" {
				return []reflect.Value{reflect.ValueOf(in[0].Len())}
			}
			return []reflect.Value{reflect.ValueOf(in[0].Cap())}
		}) + "(" + x.text + ")"
	}
	return name + "(" + x.text + ")"
}

// maxAllocation is the size in bytes beyond which the runtime's make panics.
const maxAllocation = 1 << 48

func (l *lowerer) makeCall(t types.Type, args []ast.Expr) string {
	sizes := []string{"0"}
	for i, arg := range args {
		sizes = append(sizes[:i], l.temp(l.integer(arg)))
	}
	switch under := t.Underlying().(type) {
	case *types.Map:
		l.needMapKey(under)
		return "make(" + l.typ(t) + ")"
	case *types.Chan:
		m := l.channel(t)
		return l.host([]reflect.Type{intType}, []reflect.Type{m}, func(in []reflect.Value) []reflect.Value {
			_ = make(chan struct{}, in[0].Int()) // panics as Go does
			return []reflect.Value{reflect.MakeChan(m, int(in[0].Int()))}
		}) + "(" + sizes[0] + ")"
	}
	length, capacity := sizes[0], sizes[len(sizes)-1]
	most := math.MaxInt
	if size := l.mirror(t).Elem().Size(); size > 0 {
		most = int(min(maxAllocation/uint64(size), uint64(most)))
	}
	l.later("if %s < 0 || %[1]s > %s || %[2]s > %d { %s(%[1]s, %[3]d) }", length, capacity, most, l.helper(badMake))
	return "make(" + l.typ(t) + ", " + length + ", " + capacity + ")"
}

func (l *lowerer) appendCall(e *ast.CallExpr, args []value) string {
	slice := args[0]
	if l.mirror(slice.typ).Elem().Size() == 0 && len(args) > 1 { // only such a slice can outgrow an int
		more := fmt.Sprint(len(args) - 1)
		if e.Ellipsis != token.NoPos && args[1].text != "" {
			more = "len(" + args[1].text + ")"
		}
		l.later("%s(len(%s), %s)", l.helper(needRoom), slice.text, more)
	}
	switch {
	case len(args) == 1 || e.Ellipsis != token.NoPos && args[1].text == "":
		return slice.text
	case e.Ellipsis != token.NoPos:
		return "append(" + slice.text + ", " + l.convert(len(l.late), args[1], slice.typ) + "...)"
	}
	var items []string
	for _, v := range args[1:] {
		items = append(items, l.assignable(v, slice.typ.Underlying().(*types.Slice).Elem(), sink{}))
	}
	if len(items) > 1 { // an item may be an element that an earlier one overwrites
		return "append(" + slice.text + ", " + l.typ(slice.typ) + "{" + strings.Join(items, ", ") + "}...)"
	}
	return "append(" + slice.text + ", " + items[0] + ")"
}

// extreme lowers min and max.
func (l *lowerer) extreme(name string, args []value, t types.Type) string {
	best := l.temp(args[0].text)
	for _, v := range args[1:] {
		if helper, float := floatHelpers[name+l.typ(t)]; float {
			l.later("%s = %s(%[1]s, %[3]s)", best, l.helper(helper), v.text)
		} else {
			l.later("if %s %s %s { %[3]s = %[1]s }", l.operand(v.text), map[string]string{"min": "<", "max": ">"}[name], best)
		}
	}
	return best
}

func (l *lowerer) printCall(name string, args []value) string {
	var in []reflect.Type
	var texts []string
	for _, v := range args {
		basic, ok := v.typ.Underlying().(*types.Basic)
		if !ok || basic.Info()&(types.IsInteger|types.IsString|types.IsBoolean) == 0 {
			l.refuse("the built-in %s of a %s (fmt.Println takes any value)", name, v.typ)
		}
		in, texts = append(in, l.erase(l.mirror(v.typ))), append(texts, v.text)
	}
	return l.host(in, nil, func(in []reflect.Value) []reflect.Value {
		words := make([]string, len(in))
		for i, v := range in {
			words[i] = fmt.Sprint(v)
		}
		if name == "println" {
			println(strings.Join(words, " "))
		} else {
			print(strings.Join(words, ""))
		}
		return nil
	}) + "(" + strings.Join(texts, ", ") + ")"
}
