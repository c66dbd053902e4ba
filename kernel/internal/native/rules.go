package native

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/internal/sink"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

// This file makes the moves of a game's rule cheap; package sink has the other
// half. A rule is any function with a parameter like to, whoever calls it.

// An outlet is a parameter of type func(...P) that keeps its value.
type outlet struct {
	name string // of the variable that holds its sink.Outlet
	ints int    // how many a P is made of, if a move to it can be looked up; or 0
	stop string // the label to break to once no more moves are needed, or ""
}

// A move is a statement that calls an outlet with a list of parts.
type move struct {
	*outlet
	call  *ast.CallExpr
	block bool // a block could stand in its place
	ray   bool // see [printer.isRay]
}

// lookedUp reports whether the move is made in line, when it changes nothing.
func (m move) lookedUp() bool {
	return m.outlet != nil && m.block && m.ints > 0 && len(m.call.Args) == 1
}

// withOutlets prints a function's body, after opening its outlets.
func (p *printer) withOutlets(fn *ast.FuncType, body *ast.BlockStmt) string {
	opened := ""
	for _, field := range fn.Params.List {
		for _, id := range field.Names {
			if to := p.info.Defs[id]; to != nil && p.noteMoves(to, body) {
				opened += fmt.Sprintf("%s := %s.Open(%s);", outletName(to), p.pkg(bindings.Module+"/internal/sink"), id.Name)
			}
		}
	}
	outer := p.procedure
	p.procedure = fn.Results.NumFields() == 0
	defer func() { p.procedure = outer }()
	return "{" + opened + p.body(body)[1:]
}

func outletName(to types.Object) string { return check.Mark + "out" + to.Name() }

// noteMoves adds the moves of a parameter to p.moves, and tells whether it has any.
func (p *printer) noteMoves(to types.Object, body *ast.BlockStmt) (found bool) {
	sig, ok := types.Unalias(to.Type()).(*types.Signature)
	if !ok || !sig.Variadic() || sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return false
	}
	part := sig.Params().At(0).Type().(*types.Slice).Elem()
	if assigned, _ := p.assigned(body); assigned[to] || types.IsInterface(part) {
		return false
	}
	o := &outlet{name: outletName(to)}
	if n := countInts(part); 0 < n && n <= sink.MaxNumbers {
		o.ints = n
	}
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			p.jumpedTo[p.info.Uses[jump.Label]] = true
		}
		stmt, _ := n.(*ast.ExprStmt)
		if stmt == nil {
			return true
		}
		call, _ := stmt.X.(*ast.CallExpr)
		if call == nil || len(call.Args) == 0 || call.Ellipsis.IsValid() || isTuple(p.info.TypeOf(call.Args[0])) {
			return true
		}
		if id, _ := call.Fun.(*ast.Ident); p.info.Uses[id] == to {
			_, inBlock := stack[len(stack)-1].(*ast.BlockStmt)
			_, inCase := stack[len(stack)-1].(*ast.CaseClause)
			p.moves[stmt], found = move{o, call, inBlock || inCase, p.isRay(call, stack)}, true
		}
		return true
	})
	return found
}

// isRay reports whether a move is all the body of a loop, and goes to another
// position on every turn. It then leaves the sink's bounds before long, and so
// need not be counted. stack has the nodes around the move.
func (p *printer) isRay(call *ast.CallExpr, stack []ast.Node) bool {
	body, _ := stack[len(stack)-1].(*ast.BlockStmt)
	if body == nil || len(body.List) != 1 || len(stack) < 2 || !p.plain(call.Args[0]) {
		return false
	}
	var counter ast.Expr
	switch loop := stack[len(stack)-2].(type) {
	case *ast.RangeStmt:
		if p.isNumber(loop.X) {
			counter = loop.Key
		}
	case *ast.ForStmt:
		if step, ok := loop.Post.(*ast.IncDecStmt); ok && (loop.Cond == nil || p.plain(loop.Cond)) {
			counter = step.X
		}
	}
	id, _ := counter.(*ast.Ident)
	k := p.info.ObjectOf(id)
	if k == nil || !types.Identical(k.Type(), types.Typ[types.Int]) || k.Pos() < stack[len(stack)-2].Pos() {
		return false
	}
	isCounter := func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		return p.info.Uses[id] == k
	}
	numbers := call.Args[:1]
	if literal, ok := numbers[0].(*ast.CompositeLit); ok {
		numbers = literal.Elts
	}
	return slices.ContainsFunc(numbers, func(e ast.Expr) bool {
		if sum, ok := e.(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) && !check.Contains(sum.X, isCounter) {
			e = sum.Y
		}
		return isCounter(e)
	})
}

// countInts returns how many ints a value of type t is made of, or a negative
// number if it has anything else.
func countInts(t types.Type) (n int) {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Kind() == types.Int {
			return 1
		}
	case *types.Array:
		if t.Len() > 0 && t.Len() <= sink.MaxNumbers {
			return int(t.Len()) * countInts(t.Elem())
		}
	case *types.Struct:
		for f := range t.Fields() {
			more := countInts(f.Type())
			if more < 1 || f.Name() == "_" { // Go drops what a literal gives a blank field
				return -1
			}
			n += more
		}
		return n
	}
	return -1
}

// stoppable prints a loop, with any label that no goto names, so that if it
// does nothing but make moves, it ends as soon as no more are needed.
func (p *printer) stoppable(loop ast.Stmt, print func() string) string {
	var o *outlet
	check.Contains(loop, func(n ast.Node) bool {
		if m := p.moves[n]; m.block {
			o = m.outlet
		}
		return o != nil
	})
	// In a function with results, the loop might be what stands for a return.
	if o == nil || o.stop != "" || !p.procedure || !p.silent(loop, o) {
		return print()
	}
	p.stops++
	o.stop = check.Mark + "stop" + strconv.Itoa(p.stops)
	defer func() { o.stop = "" }()
	return fmt.Sprintf("%s: switch { case !%s.Done: %s }", o.stop, o.name, print())
}

// alwaysMoves reports whether every turn of a loop makes a move that is looked
// up. The sink hears of such moves every so often, and they poll then.
func (p *printer) alwaysMoves(body *ast.BlockStmt) bool {
	return slices.ContainsFunc(body.List, func(s ast.Stmt) bool { return p.moves[s].lookedUp() }) &&
		!check.Contains(body, func(n ast.Node) bool {
			jump, ok := n.(*ast.BranchStmt)
			return ok && jump.Tok != token.BREAK
		})
}

// move prints a move.
func (p *printer) move(m move) string {
	stop := ""
	if m.stop != "" {
		stop = fmt.Sprintf("if %s.Done { break %s }", m.name, m.stop)
	}
	if !m.lookedUp() {
		text := p.spliceWith(m.call, map[ast.Node]string{m.call.Fun: m.name + ".Send"})
		if m.block {
			return "{" + text + ";" + stop + "}"
		}
		return text
	}
	var names, tests []string
	place := ""
	for k := range m.ints {
		n := check.Mark + "n" + strconv.Itoa(k)
		names, tests = append(names, n), append(tests, fmt.Sprintf("%s.Holds(%d, %s)", m.name, k, n))
		if k > 0 {
			place = fmt.Sprintf("(%s)*%s.Bounds[%d] + ", place, m.name, k)
		}
		place += n
	}
	idle := fmt.Sprintf("%s && %s.Has(%s)", strings.Join(tests, " && "), m.name, place)
	if m.stop == "" {
		idle = fmt.Sprintf("(%s.Done || %s) && %[1]s.Tick()", m.name, idle)
	} else if !m.ray {
		idle += " && " + m.name + ".Tick()"
	}
	list := strings.Join(names, ", ")
	setup, values := p.intsOf(m.call.Args[0], m.ints)
	return fmt.Sprintf("{ %s %s := %s; if !(%s) { %s %s%s.SendInts(%[2]s); %[8]s } }%[9]s",
		setup, list, strings.Join(values, ", "), idle, p.poll(), p.line(m.call.Lparen), m.name, stop, p.line(m.call.End()))
}

// intsOf spells the n ints that e is made of, after any statements that they
// need. Go keeps no array in registers, so it avoids making or copying one.
func (p *printer) intsOf(e ast.Expr, n int) (setup string, values []string) {
	asInt := func(e ast.Expr) string {
		return p.spell.Type(types.Typ[types.Int]) + "(" + p.line(e.Pos()) + p.node(e) + ")"
	}
	if p.isNumber(e) {
		return "", []string{asInt(e)}
	}
	literal, _ := e.(*ast.CompositeLit)
	if literal != nil && len(literal.Elts) == n && p.plain(e) && !slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool {
		_, keyed := e.(*ast.KeyValueExpr)
		return keyed || !p.isNumber(e)
	}) {
		for _, element := range literal.Elts {
			values = append(values, asInt(element))
		}
		return "", values
	}
	ints := types.NewArray(types.Typ[types.Int], int64(n))
	array := p.line(e.Pos()) + p.node(e)
	if _, named := e.(*ast.Ident); !named || !types.Identical(p.info.TypeOf(e).Underlying(), ints) {
		const part = check.Mark + "part"
		setup, array = part+" := "+array+";", p.viewed("&"+part, p.spell.Type(ints))
	}
	for k := range n {
		values = append(values, fmt.Sprintf("%s[%d]", array, k))
	}
	return setup, values
}
