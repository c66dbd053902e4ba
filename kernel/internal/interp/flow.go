package interp

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A target is a statement that break, and if it is a loop continue, can leave.
type target struct {
	label, lowered string
	loop           bool
}

// breakable writes a for statement with the given header as a target.
func (l *lowerer) breakable(label, header string, loop bool, body func(lowered string)) {
	lowered := l.fresh("L")
	l.fn.targets = append(l.fn.targets, target{label, lowered, loop})
	l.emit("%s: for %s {", lowered, header)
	if loop {
		l.emit("%s()", l.helper(rt.Poll))
	}
	body(lowered)
	if !loop {
		l.emit("break %s", lowered)
	}
	l.emit("}")
	l.fn.targets = l.fn.targets[:len(l.fn.targets)-1]
}

func (l *lowerer) branch(s *ast.BranchStmt) {
	if s.Tok == token.GOTO {
		l.refuse("goto")
	}
	for _, t := range slices.Backward(l.fn.targets) {
		if s.Label != nil && s.Label.Name == t.label || s.Label == nil && (t.loop || s.Tok == token.BREAK) {
			l.emit("%s %s", s.Tok, t.lowered)
			return
		}
	}
}

func (l *lowerer) forStmt(s *ast.ForStmt, label string) {
	l.statement(s.Init, "")
	// Each turn has its own copy of a variable that might outlive it.
	var copied []types.Object
	previous := map[types.Object]string{}
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		for _, e := range init.Lhs {
			if obj := l.info.Defs[e.(*ast.Ident)]; obj != nil && obj.Name() != "_" && l.mayEscape(obj, s) {
				copied, previous[obj] = append(copied, obj), l.temp("&"+l.local(obj))
			}
		}
	}
	again, header := "", ""
	if step, ok := s.Post.(*ast.IncDecStmt); ok && len(copied) == 0 && l.isLocalInteger(step.X) {
		header = fmt.Sprintf("; ; %s%s", l.expr(step.X), step.Tok)
	} else if s.Post != nil {
		again = l.temp("false")
		header = "; ; " + again + " = true"
	}
	l.breakable(label, header, true, func(lowered string) {
		for _, obj := range copied {
			l.locals[obj] = l.fresh("v")
			l.emit("%s := *%s; %[2]s = &%[1]s", l.local(obj), previous[obj])
		}
		if again != "" {
			l.emit("if %s {", again)
			l.statement(s.Post, "")
			l.emit("}")
		}
		if s.Cond != nil {
			l.emit("if !%s { break %s }", l.condition(s.Cond), lowered)
		}
		l.statements(s.Body.List)
	})
}

func (l *lowerer) isLocalInteger(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && l.locals[l.info.Uses[id]] != "" && l.typ(l.info.TypeOf(e)) == "int"
}

// mayEscape reports whether a closure or a pointer made in loop might refer to obj.
func (l *lowerer) mayEscape(obj types.Object, loop *ast.ForStmt) (escapes bool) {
	if _, basic := obj.Type().(*types.Basic); !basic {
		escapes = true
	}
	for n := range ast.Preorder(loop) {
		_, closure := n.(*ast.FuncLit)
		if unary, ok := n.(*ast.UnaryExpr); !closure && (!ok || unary.Op != token.AND) {
			continue
		}
		for inner := range ast.Preorder(n) {
			id, _ := inner.(*ast.Ident)
			escapes = escapes || l.info.Uses[id] == obj
		}
	}
	return escapes
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

// onlyLength reports whether s ranges over an array that Go does not evaluate,
// since its length is constant and its elements are not wanted.
func (l *lowerer) onlyLength(s *ast.RangeStmt) bool {
	_, array := check.Pointee(l.info.TypeOf(s.X)).Underlying().(*types.Array)
	return array && isBlank(s.Value) && !l.hasEffects(s.X)
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label string) {
	l.ordered = l.hasEffects(s.X)
	x, integer := value{typ: l.info.TypeOf(s.X)}, types.Typ[types.Int]
	if !l.onlyLength(s) {
		x = l.value(s.X)
		x.text = l.temp(x.text)
	}
	// step writes the start of a turn, which may end the loop, and returns its values.
	var header string
	var step func(lowered string) []value
	count := func(t types.Type, limit string) string {
		i := l.temp(l.typ(t) + "(0)")
		header = fmt.Sprintf("; %s < %s; %[1]s = %[1]s + 1", i, limit)
		return i
	}
	switch under := x.typ.Underlying().(type) {
	case *types.Signature:
		l.refuse("range over a function")
	case *types.Map:
		next := l.temp(l.iterator(x.typ) + "(" + x.text + ")")
		step = func(lowered string) []value {
			r := l.hoist(0, 3, next+"()")
			l.emit("if !%s { break %s }", r[2], lowered)
			return []value{{r[0], under.Key()}, {r[1], under.Elem()}}
		}
	case *types.Chan:
		step = func(lowered string) []value {
			r := l.hoist(0, 2, l.receive(x))
			l.emit("if !%s { break %s }", r[1], lowered)
			return []value{{r[0], under.Elem()}}
		}
	case *types.Basic:
		if under.Info()&types.IsString == 0 {
			i := count(x.typ, x.text)
			step = func(string) []value { return []value{{i, x.typ}} }
			break
		}
		i, width := l.temp("0"), l.temp("0")
		header = fmt.Sprintf("; %s < len(%s); %[1]s = %[1]s + %[3]s", i, x.text, width)
		step = func(string) []value {
			r := l.hoist(0, 2, fmt.Sprintf("%s(%s, %s)", l.helper(runeAt), x.text, i))
			l.emit("%s = %s", width, r[1])
			return []value{{i, integer}, {r[0], types.Typ[types.Rune]}}
		}
	default:
		i := count(integer, l.temp(l.size("len", x)))
		step = func(string) []value {
			if isBlank(s.Value) {
				return []value{{i, integer}}
			}
			list := l.indirect(x)
			return []value{{i, integer}, {list.text + "[" + i + "]", list.typ.Underlying().(interface{ Elem() types.Type }).Elem()}}
		}
	}
	l.breakable(label, header, true, func(lowered string) {
		values := step(lowered)
		lhs := slices.DeleteFunc([]ast.Expr{s.Key, s.Value}[:len(values)], func(e ast.Expr) bool { return e == nil })
		if s.Tok == token.DEFINE { // new variables cannot disturb each other
			for i, e := range lhs {
				l.assign([]ast.Expr{e}, func() []value { return values[i : i+1] })
			}
		} else {
			l.assign(lhs, func() []value { return values[:len(lhs)] })
		}
		l.statements(s.Body.List)
	})
}

// clauses writes the bodies of a switch or select, given the variable that
// holds the chosen one's index. enter starts each.
func (l *lowerer) clauses(label, chosen string, bodies [][]ast.Stmt, enter func(i int)) {
	l.breakable(label, "", false, func(string) {
		for i, body := range bodies {
			l.emit("if %s == %d {", chosen, i)
			enter(i)
			for _, s := range body {
				if branch, ok := s.(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
					l.emit("%s = %d", chosen, i+1)
				} else {
					l.statement(s, "")
				}
			}
			l.emit("}")
		}
	})
}

// pick tries a switch's cases in order, and returns the bodies and the variable for [lowerer.clauses].
func (l *lowerer) pick(body *ast.BlockStmt, matches func(ast.Expr) string) (chosen string, bodies [][]ast.Stmt) {
	chosen = l.temp("-1")
	otherwise := -1
	for i, clause := range body.List {
		clause := clause.(*ast.CaseClause)
		bodies = append(bodies, clause.Body)
		if clause.List == nil {
			otherwise = i
		}
		for _, e := range clause.List {
			l.pos, l.ordered = e.Pos(), l.hasEffects(e)
			l.emit("if %s < 0 {", chosen)
			l.emit("if (%s) { %s = %d } }", matches(e), chosen, i)
		}
	}
	l.emit("if %s < 0 { %[1]s = %d }", chosen, otherwise)
	return chosen, bodies
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt, label string) {
	l.statement(s.Init, "")
	tag := value{"true", types.Typ[types.Bool]}
	if s.Tag != nil {
		l.ordered = l.hasEffects(s.Tag)
		tag = l.value(s.Tag)
		tag.text = l.temp(tag.text)
	}
	chosen, bodies := l.pick(s.Body, func(e ast.Expr) string { return l.equal(l.value(e), token.EQL, tag) })
	l.clauses(label, chosen, bodies, func(int) {})
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, label string) {
	l.statement(s.Init, "")
	var guard ast.Expr
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		guard = assign.Rhs[0]
	} else {
		guard = s.Assign.(*ast.ExprStmt).X
	}
	l.ordered = l.hasEffects(guard)
	x := l.value(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	x.text = l.temp(x.text)
	chosen, bodies := l.pick(s.Body, func(e ast.Expr) string {
		if l.info.Types[e].IsNil() {
			return x.text + ".F0 == nil"
		}
		return l.hoist(0, 2, l.assert(x, l.info.TypeOf(e), true))[1]
	})
	l.clauses(label, chosen, bodies, func(i int) {
		if obj := l.info.Implicits[s.Body.List[i]]; obj != nil && types.Identical(obj.Type(), x.typ) {
			l.emit("%s := %s", l.local(obj), x.text)
		} else if obj != nil {
			l.emit("%s := %s", l.local(obj), l.assert(x, obj.Type(), false))
		}
	})
}

// selectStmt passes each case's channel to the host, with the value to send
// or the address to receive at.
func (l *lowerer) selectStmt(s *ast.SelectStmt, label string) {
	var (
		in       []reflect.Type
		args     []string
		dirs     []reflect.SelectDir
		bodies   [][]ast.Stmt
		received = map[int]value{}
	)
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		bodies = append(bodies, clause.Body)
		var channel ast.Expr
		send, sends := clause.Comm.(*ast.SendStmt)
		switch comm := clause.Comm.(type) {
		case nil:
			dirs = append(dirs, reflect.SelectDefault)
			continue
		case *ast.SendStmt:
			channel = comm.Chan
		case *ast.ExprStmt:
			channel = ast.Unparen(comm.X).(*ast.UnaryExpr).X
		case *ast.AssignStmt:
			channel = ast.Unparen(comm.Rhs[0]).(*ast.UnaryExpr).X
		}
		c := l.value(channel)
		m, elem := l.channel(c.typ), c.typ.Underlying().(*types.Chan).Elem()
		args = append(args, l.hoist(0, 1, c.text)[0])
		if sends {
			in, dirs = append(in, m, m.Elem()), append(dirs, reflect.SelectSend)
			args = append(args, l.hoist(0, 1, l.as(send.Value, elem))[0])
		} else {
			received[i] = value{l.zero(elem), elem}
			in, dirs = append(in, m, reflect.PointerTo(m.Elem())), append(dirs, reflect.SelectRecv)
			args = append(args, "&"+received[i].text)
		}
	}
	wait := l.host(in, []reflect.Type{intType, boolType}, func(in []reflect.Value) []reflect.Value {
		cases, into := make([]reflect.SelectCase, len(dirs)), make([]reflect.Value, len(dirs))
		for i, dir := range dirs {
			switch cases[i].Dir = dir; dir {
			case reflect.SelectSend:
				cases[i].Chan, cases[i].Send, in = in[0], in[1], in[2:]
			case reflect.SelectRecv:
				cases[i].Chan, into[i], in = in[0], in[1], in[2:]
			}
		}
		i, v, ok := choose(cases...)
		if into[i].IsValid() {
			into[i].Elem().Set(v)
		}
		return []reflect.Value{reflect.ValueOf(i), reflect.ValueOf(ok)}
	})
	r := l.hoist(0, 2, wait+"("+strings.Join(args, ", ")+")")
	l.clauses(label, r[0], bodies, func(i int) {
		if assign, ok := s.Body.List[i].(*ast.CommClause).Comm.(*ast.AssignStmt); ok {
			l.assign(assign.Lhs, func() []value { return []value{received[i], {r[1], types.Typ[types.Bool]}}[:len(assign.Lhs)] })
		}
	})
}
