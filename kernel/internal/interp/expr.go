package interp

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/kernel/display"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A value is a lowered expression with its type. An untyped nil has no text.
type value struct {
	text string
	typ  types.Type
}

func (l *lowerer) value(e ast.Expr) value {
	if l.info.Types[e].IsNil() {
		return value{"", types.Typ[types.UntypedNil]}
	}
	return value{l.expr(e), types.Default(l.info.TypeOf(e))}
}

// operandOf is value for an operand of op. A constant in a shift's count may have
// been left untyped, and is then a uint.
func (l *lowerer) operandOf(op token.Token, e ast.Expr) value {
	tv := l.info.Types[e]
	const untypedNumber = types.IsUntyped | types.IsInteger
	shift := op == token.SHL || op == token.SHR
	if basic, ok := tv.Type.(*types.Basic); ok && tv.Value != nil &&
		(shift && basic.Info()&types.IsUntyped != 0 || basic.Info()&untypedNumber == untypedNumber) {
		return value{l.constant(constant.ToInt(tv.Value), types.Typ[types.Uint]), types.Typ[types.Uint]}
	}
	return l.value(e)
}

// values lowers a list of expressions, or one that has several values.
func (l *lowerer) values(list []ast.Expr) (values []value) {
	for _, e := range list {
		tuple, several := l.info.TypeOf(e).(*types.Tuple)
		if !several {
			values = append(values, l.value(e))
			continue
		}
		for i, text := range l.several(ast.Unparen(e), tuple.At(0).Type()) {
			values = append(values, value{text, types.Default(tuple.At(i).Type())})
		}
	}
	return values
}

func (l *lowerer) several(e ast.Expr, first types.Type) []string {
	defer l.at(e.Pos())()
	mark := len(l.late)
	switch e := e.(type) {
	case *ast.CallExpr:
		return l.call(e)
	case *ast.IndexExpr:
		element := l.index(e)
		v, ok := l.fresh("t"), l.fresh("t")
		l.later("%s, %s := %s", v, ok, element)
		return []string{v, ok}
	case *ast.TypeAssertExpr:
		return l.hoist(mark, 2, l.assert(l.value(e.X), first, true))
	}
	return l.hoist(mark, 2, l.receive(l.value(e.(*ast.UnaryExpr).X)))
}

// as lowers e for assignment to type t.
func (l *lowerer) as(e ast.Expr, t types.Type) string { return l.assignable(l.value(e), t, sink{}) }

func (l *lowerer) assignable(v value, t types.Type, to sink) string {
	switch {
	case v.text == "":
		return l.zero(t)
	case types.IsInterface(t):
		return l.box(v, t, to)
	}
	return v.text
}

func (l *lowerer) zero(t types.Type) string {
	name := l.fresh("t")
	l.later("var %s %s", name, l.typ(t))
	return name
}

func (l *lowerer) expr(e ast.Expr) string {
	if text, ok := l.evaluated[e]; ok {
		return text
	}
	defer l.at(e.Pos())()
	tv := l.info.Types[e]
	if tv.Value != nil {
		return l.constant(tv.Value, types.Default(tv.Type))
	}
	mark := len(l.late)
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.Ident:
		return l.ident(e)
	case *ast.FuncLit:
		return l.literal(e, "")
	case *ast.CompositeLit:
		return l.composite(e)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.IndexExpr:
		if _, instance := l.info.TypeOf(e.X).(*types.Signature); instance {
			return l.expr(e.X)
		}
		if l.isMapElement(e) { // as a lone argument, gomacro would take it for two values
			return l.temp(l.index(e))
		}
		return l.index(e)
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.SliceExpr:
		return l.inOrder(mark, l.slice(e))
	case *ast.TypeAssertExpr:
		return l.hoist(mark, 1, l.assert(l.value(e.X), tv.Type, false))[0]
	case *ast.CallExpr:
		return l.call(e)[0]
	case *ast.StarExpr:
		return l.dereference(l.expr(e.X))
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return l.logical(e)
		}
		x, y := l.operandOf(e.Op, e.X), l.operandOf(e.Op, e.Y)
		l.pos = e.OpPos
		if (e.Op == token.QUO || e.Op == token.REM) && l.info.Types[e.Y].Value == nil { // so that a panic names this line
			return l.temp(l.binary(x, e.Op, y))
		}
		return l.binary(x, e.Op, y)
	}
	l.refuse("the expression %s", types.ExprString(e))
	return ""
}

// inOrder evaluates text where it stands among the statement's calls, if it has any.
func (l *lowerer) inOrder(mark int, text string) string {
	if l.ordered {
		return l.hoist(mark, 1, text)[0]
	}
	return text
}

func (l *lowerer) constant(c constant.Value, t types.Type) string {
	erased := l.erase(l.mirror(t))
	switch kind := erased.Kind(); {
	case kind == reflect.Bool:
		return c.String()
	case kind == reflect.String:
		return "string(" + strings.ReplaceAll(strconv.QuoteToASCII(constant.StringVal(c)), "%", `\x25`) + ")"
	case kind <= reflect.Uintptr && constant.BitLen(constant.ToInt(c)) < 63:
		return erased.Name() + "(" + constant.ToInt(c).ExactString() + ")"
	}
	// gomacro simplifies operations on constants. It takes the largest unsigned
	// number for -1, and x*0 and x+0 are not simple for NaN and -0. So huge and
	// floating-point constants are passed as variables.
	p := reflect.New(erased)
	re, _ := constant.Float64Val(constant.Real(c))
	im, _ := constant.Float64Val(constant.Imag(c))
	switch v := p.Elem(); {
	case v.CanInt():
		n, _ := constant.Int64Val(constant.ToInt(c))
		v.SetInt(n)
	case v.CanUint():
		n, _ := constant.Uint64Val(constant.ToInt(c))
		v.SetUint(n)
	case v.CanFloat():
		v.SetFloat(re)
	default:
		v.SetComplex(complex(re, im))
	}
	return "(*" + l.bind(p) + ")"
}

func (l *lowerer) ident(id *ast.Ident) string {
	obj := l.info.ObjectOf(id)
	key := l.unit.Key(obj)
	switch {
	case key != "" && l.scope.Entity(key).Generic():
		l.refuse("the generic function %s", id.Name)
	case key != "":
		return l.stored(key, l.mirror(obj.Type()))
	case l.unit.Own(obj):
		return l.local(obj)
	}
	name, t := obj.Name(), obj.Type()
	if instance, ok := l.info.Instances[id]; ok {
		var args []string
		for arg := range instance.TypeArgs.Types() {
			args = append(args, l.unit.Identity(arg))
		}
		name, t = name+"["+strings.Join(args, ", ")+"]", instance.Type
	}
	table, bound := bindings.Table(obj.Pkg().Path())
	v, ok := table.Binds[name]
	switch full := obj.Pkg().Path() + "." + name; {
	case rt.Functions[full].Value != nil:
		v = reflect.ValueOf(rt.Functions[full].Value)
	case full == bindings.Module+"/kernel/display.Display":
		v = reflect.ValueOf(display.Show)
	case !bound:
		l.refuse("package %s", obj.Pkg().Path())
	case !ok && name != obj.Name():
		l.refuse("the generic function %s.%s, with these types", obj.Pkg().Name(), obj.Name())
	case !ok:
		l.refuse("%s.%s", obj.Pkg().Name(), name)
	}
	l.learn(t, v.Type())
	if _, variable := obj.(*types.Var); variable {
		return "(*" + l.bind(v.Addr()) + ")"
	}
	return l.shortcut(obj.Pkg().Path()+"."+name, func() reflect.Value { return v })
}

// literal lowers a function literal. If a frame deferred it directly, recovers names that frame.
func (l *lowerer) literal(e *ast.FuncLit, recovers string) string {
	name := l.fresh("t")
	sig, closure := l.info.TypeOf(e).(*types.Signature), l.replaceable(e)
	l.apart(func() {
		l.function(name+" := ", sig, e.Body, recovers, func() {
			l.countCall(closure)
			l.statements(e.Body.List)
		})
		if engine := l.Engine; closure != nil {
			m := []reflect.Type{l.mirror(sig)}
			l.emit("%s = %s(%[1]s)", name, l.host(m, m, func(in []reflect.Value) []reflect.Value {
				return []reflect.Value{engine.register(closure, in[0])}
			}))
		}
	})
	return name
}

func (l *lowerer) composite(e *ast.CompositeLit) string {
	t := l.info.TypeOf(e)
	if pointer, elided := t.Underlying().(*types.Pointer); elided {
		return "(&" + l.compositeOf(e, pointer.Elem()) + ")"
	}
	return l.compositeOf(e, t)
}

// compositeOf builds a literal in a new variable.
func (l *lowerer) compositeOf(e *ast.CompositeLit, t types.Type) string {
	switch under := t.Underlying().(type) {
	case *types.Struct:
		name := l.zero(t)
		for i, element := range e.Elts {
			field := under.Field(i)
			if kv, keyed := element.(*ast.KeyValueExpr); keyed {
				field, element = l.info.Uses[kv.Key.(*ast.Ident)].(*types.Var), kv.Value
			}
			place := l.field(value{name, t}, field)
			l.later("%s = %s", place.text, l.as(element, field.Type()))
		}
		return name
	case *types.Map:
		l.needMapKey(under)
		name := l.temp("make(" + l.typ(t) + ")")
		for _, element := range e.Elts {
			kv := element.(*ast.KeyValueExpr)
			key := l.as(kv.Key, under.Key())
			l.later("%s[%s] = %s", name, key, l.as(kv.Value, under.Elem()))
		}
		return name
	}
	elem := t.Underlying().(interface{ Elem() types.Type }).Elem()
	var items []string
	next := int64(0)
	for _, element := range e.Elts {
		if kv, keyed := element.(*ast.KeyValueExpr); keyed {
			next, _ = constant.Int64Val(constant.ToInt(l.info.Types[kv.Key].Value))
			element = kv.Value
		}
		items = append(items, fmt.Sprintf("%d: %s", next, l.as(element, elem)))
		next++
	}
	return l.temp(l.typ(t) + "{" + strings.Join(items, ", ") + "}")
}

func (l *lowerer) dereference(pointer string) string {
	pointer = l.operand(pointer)
	l.later("if %s == nil { %s() }", pointer, l.helper(nilPointer))
	return "(*" + pointer + ")"
}

// indirect follows v if it is a pointer.
func (l *lowerer) indirect(v value) value {
	if pointer, ok := v.typ.Underlying().(*types.Pointer); ok {
		return value{l.dereference(v.text), pointer.Elem()}
	}
	return v
}

// field selects a field of a struct, or of a pointer to one. Where erasure cut
// the field's type off, its address is viewed as the full type.
func (l *lowerer) field(v value, f *types.Var) value {
	v = l.indirect(v)
	m := l.mirror(v.typ)
	found, _ := m.FieldByName(check.FieldName(f))
	if m.Name() != "" {
		l.learn(f.Type(), found.Type)
	}
	text := fmt.Sprintf("%s.F%d", v.text, found.Index[0])
	stored, full := l.erase(m).Field(found.Index[0]).Type, l.erase(l.mirror(f.Type()))
	if stored != full {
		text = fmt.Sprintf("(*%s(&%s))", l.pointerView(stored, full), text)
	}
	return value{text, f.Type()}
}

// embedded follows a selection's path up to, but without, its last step.
func (l *lowerer) embedded(x ast.Expr, path []int) value {
	v := l.value(x)
	if _, pointer := v.typ.Underlying().(*types.Pointer); !pointer && !l.info.Types[x].Addressable() {
		v.text = l.temp(v.text)
	}
	for _, i := range path[:len(path)-1] {
		v = l.indirect(v)
		v = l.field(v, v.typ.Underlying().(*types.Struct).Field(i))
	}
	return v
}

func (l *lowerer) selector(e *ast.SelectorExpr) string {
	selection := l.info.Selections[e]
	switch {
	case selection == nil:
		return l.ident(e.Sel)
	case selection.Kind() == types.FieldVal:
		return l.field(l.embedded(e.X, selection.Index()), selection.Obj().(*types.Var)).text
	case selection.Kind() == types.MethodExpr:
		l.refuse("the method expression %s", types.ExprString(e))
	}
	return l.methodValue(e)
}

func (l *lowerer) isMapElement(e *ast.IndexExpr) bool {
	_, is := l.info.TypeOf(e.X).Underlying().(*types.Map)
	return is
}

// place lowers the left side of an assignment.
func (l *lowerer) place(e ast.Expr) string {
	if element, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		defer l.at(e.Pos())()
		return l.index(element)
	}
	return l.expr(e)
}

func (l *lowerer) index(e *ast.IndexExpr) string {
	x := l.indirect(l.value(e.X))
	if m, ok := x.typ.Underlying().(*types.Map); ok {
		l.needMapKey(m)
		return l.operand(x.text) + "[" + l.operand(l.as(e.Index, m.Key())) + "]"
	}
	length := ""
	if array, ok := x.typ.Underlying().(*types.Array); ok {
		length = fmt.Sprint(array.Len())
		if !l.info.Types[e].Addressable() {
			x.text = l.temp(x.text)
		}
	} else {
		x.text = l.variable(e.X, x.text)
		length = "len(" + x.text + ")"
	}
	i, fail := l.variable(nil, l.integer(e.Index)), badIndex
	if l.info.TypeOf(e.Index).Underlying().(*types.Basic).Info()&types.IsUnsigned != 0 {
		fail = badUnsignedIndex
	}
	l.pos = e.Lbrack
	l.later("if %[1]s < 0 || %[1]s >= %s { %s(%[1]s, %[2]s) }", i, length, l.helper(fail))
	return x.text + "[" + i + "]"
}

// variable is operand, except that a constant is copied too, so that gomacro
// does not reject at compile time what Go rejects at run time.
func (l *lowerer) variable(e ast.Expr, text string) string {
	if e != nil && l.info.Types[e].Value != nil {
		return l.temp(text)
	}
	return l.operand(text)
}

// integer lowers an index or a size as an int.
func (l *lowerer) integer(e ast.Expr) string {
	if c := l.info.Types[e].Value; c != nil {
		return l.constant(c, types.Typ[types.Int])
	}
	if v := l.value(e); l.typ(v.typ) != "int" {
		return "int(" + v.text + ")"
	} else {
		return v.text
	}
}

func (l *lowerer) slice(e *ast.SliceExpr) string {
	x := l.indirect(l.value(e.X))
	_, isSlice := x.typ.Underlying().(*types.Slice)
	if _, isArray := x.typ.Underlying().(*types.Array); isArray {
		x.text = l.temp("(&" + x.text + ")[:]")
	} else {
		x.text = l.variable(e.X, x.text)
	}
	limit := "len(" + x.text + ")"
	bounds := []string{"0", limit}
	if isSlice {
		limit = "cap(" + x.text + ")"
	}
	unsigned := 0
	for i, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound == nil {
			continue
		} else if i == len(bounds) {
			bounds = append(bounds, "")
		}
		bounds[i] = l.operand(l.integer(bound))
		if l.info.TypeOf(bound).Underlying().(*types.Basic).Info()&types.IsUnsigned != 0 {
			unsigned |= 1 << i
		}
	}
	l.pos = e.Lbrack
	most, test := bounds[len(bounds)-1], bounds[0]+" < 0"
	for i, above := range append(slices.Clone(bounds[1:]), limit) {
		test += " || " + bounds[i] + " > " + above
	}
	l.later("if %s { %s(%s, %s, %s, %s, %d, %d, %t) }",
		test, l.helper(badSlice), bounds[0], bounds[1], most, limit, len(bounds), unsigned, isSlice)
	return x.text + "[" + strings.Join(bounds, ":") + "]"
}
