package native

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// This file makes statements interruptible.

func (p *printer) poll() string { return fmt.Sprintf("if %s.Pending() { %[1]s.Poll() };", p.rt()) }

// polled prints a block that starts by polling.
func (p *printer) polled(b *ast.BlockStmt) string { return "{" + p.poll() + p.splice(b)[1:] }

// body prints a function's body. One that calls nothing of the notebook's cannot recurse.
func (p *printer) body(b *ast.BlockStmt) string {
	p.depth++
	defer func() { p.depth-- }()
	if check.Contains(b, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok || !p.isCall(call) {
			return false
		}
		fn, named := p.unit.Callee(call).(*types.Func)
		return !named || p.unit.Own(fn)
	}) {
		return p.polled(b)
	}
	return p.splice(b)
}

// isCall tells a call from a conversion or a builtin.
func (p *printer) isCall(e *ast.CallExpr) bool {
	tv := p.info.Types[e.Fun]
	return !tv.IsType() && !tv.IsBuiltin()
}

func (p *printer) statement(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return p.stoppable(s, func() string { return p.withCopies(s, p.loop) })
	case *ast.LabeledStmt:
		print := func() string {
			p.replaced[s.Stmt] = p.labelled(s.Stmt, func(s ast.Stmt) string { return p.node(s) })
			return p.splice(s)
		}
		if isLoop(s.Stmt) && !p.jumpedTo[p.info.Defs[s.Label]] {
			return p.stoppable(s, print)
		}
		return print()
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			return p.poll() + p.splice(s)
		}
	case *ast.ExprStmt:
		if m, ok := p.moves[s]; ok {
			return p.move(m)
		}
	case *ast.SendStmt:
		return fmt.Sprintf("%s.Sender(%s)(%s)", p.rt(), p.node(s.Chan), p.node(s.Value))
	case *ast.SelectStmt:
		return p.selectStmt(s)
	case *ast.GoStmt:
		return p.goStmt(s.Call)
	case *ast.DeferStmt:
		outer := p.postponed
		p.postponed = s.Call
		defer func() { p.postponed = outer }()
	}
	return p.splice(stmt)
}

// labelled prints the statement after a label, which must stay a loop if it is one.
func (p *printer) labelled(s ast.Stmt, print func(ast.Stmt) string) string {
	if isLoop(s) {
		return p.loop(s)
	}
	return print(s)
}

func isLoop(s ast.Stmt) bool {
	_, counts := s.(*ast.ForStmt)
	_, ranges := s.(*ast.RangeStmt)
	return counts || ranges
}

func (p *printer) loop(stmt ast.Stmt) string {
	var body *ast.BlockStmt
	switch s := stmt.(type) {
	case *ast.ForStmt:
		body = s.Body
	case *ast.RangeStmt:
		body = s.Body
		if c, channel := core(p.info.TypeOf(s.X)).(*types.Chan); channel {
			return p.rangeOverChannel(s, c)
		}
		if again := p.reboxed(s); again != "" {
			return p.spliceWith(s, map[ast.Node]string{body: "{" + again + p.polled(body) + "}"})
		}
	}
	if !p.brief(stmt, body) && !p.alwaysMoves(body) {
		p.replaced[body] = p.polled(body)
	}
	return p.splice(stmt)
}

// rangeOverChannel prints a plain loop, in whose body recover and defer mean what they did.
func (p *printer) rangeOverChannel(s *ast.RangeStmt, c *types.Chan) string {
	const name = check.Mark + "ch"
	assign := "_ = " + name + "v"
	if s.Key != nil && types.ExprString(s.Key) != "_" {
		assign = fmt.Sprintf("%s %s %s", p.node(s.Key), s.Tok, p.boxed(name+"v", c.Elem(), p.info.TypeOf(s.Key)))
	}
	return fmt.Sprintf("for %[1]s := (%[2]s); ; { %[1]sv, %[1]sok := %[3]s.Receive(%[1]s); if !%[1]sok { break }; %[4]s; %[5]s }",
		name, p.node(s.X), p.rt(), assign, p.line(s.Body.Pos())+p.polled(s.Body))
}

func (p *printer) receive(e *ast.UnaryExpr) string {
	results, commaOK := p.info.TypeOf(e).(*types.Tuple)
	if commaOK && results.At(1).Type() != results.At(1).Type().Underlying() && !types.IsInterface(results.At(1).Type()) { // ok has a declared type
		return fmt.Sprintf("func() (%s, %s) { v, ok := %s.Receive(%s); return v, ok == (0 == 0) }()",
			p.spell.Type(results.At(0).Type()), p.spell.Type(results.At(1).Type()), p.rt(), p.node(e.X))
	} else if commaOK {
		return fmt.Sprintf("%s.Receive(%s)", p.rt(), p.node(e.X))
	}
	return fmt.Sprintf("%s.Value(%s)", p.rt(), p.node(e.X))
}

func (p *printer) selectStmt(s *ast.SelectStmt) string {
	blocks := true
	for _, clause := range s.Body.List {
		// A case must stay a channel operation.
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			blocks = false
		case *ast.SendStmt:
			p.replaced[comm] = p.splice(comm)
		case *ast.ExprStmt:
			p.replaced[comm.X] = p.splice(ast.Unparen(comm.X))
		case *ast.AssignStmt:
			p.replaced[comm.Rhs[0]] = p.splice(ast.Unparen(comm.Rhs[0]))
		}
	}
	if !blocks {
		return p.splice(s)
	}
	return fmt.Sprintf("select { case <-%s.Interrupted(): %[1]s.Exit(); for {}; %s", p.rt(), p.splice(s.Body)[1:])
}

// goStmt evaluates a go statement's function and arguments, and has rt start it.
func (p *printer) goStmt(call *ast.CallExpr) string {
	var setup []string
	keep := func(e ast.Expr) {
		names := []string{check.Mark + "go" + strconv.Itoa(len(setup))}
		if tuple, ok := p.info.TypeOf(e).(*types.Tuple); ok {
			for i := 1; i < tuple.Len(); i++ {
				names = append(names, names[0]+"x"+strconv.Itoa(i))
			}
		}
		text := p.node(e)
		if _, basic := p.info.TypeOf(e).Underlying().(*types.Basic); basic && check.Contains(e, isBinary) { // 1<<n and a < b take their type from the call
			text = p.spell.Type(p.info.TypeOf(e)) + "(" + text + ")"
		}
		setup = append(setup, strings.Join(names, ", ")+" := "+text+";")
		p.replaced[e] = strings.Join(names, ", ")
	}
	if fn, named := p.unit.Callee(call).(*types.Func); p.isCall(call) && (!named || fn.Signature().Recv() != nil) {
		keep(call.Fun)
	}
	for _, arg := range call.Args {
		if tv := p.info.Types[arg]; tv.Value == nil && !tv.IsNil() && !p.isGenericFunction(arg) {
			keep(arg)
		}
	}
	return fmt.Sprintf("{ %s %s.Go(func() { %s%s }) }", strings.Join(setup, " "), p.rt(), p.line(call.Pos()), p.splice(call))
}

// isGenericFunction reports whether e names one, which may take its type arguments from where it stands.
func (p *printer) isGenericFunction(e ast.Expr) bool {
	fn, ok := p.unit.Callee(&ast.CallExpr{Fun: e}).(*types.Func)
	return ok && fn.Signature().TypeParams().Len() > 0
}

func isBinary(n ast.Node) bool {
	_, is := n.(*ast.BinaryExpr)
	return is
}

// standIn prints a method of package sync that rt replaces, or returns "".
func (p *printer) standIn(e *ast.SelectorExpr, selection *types.Selection) string {
	method, _ := selection.Obj().(*types.Func)
	if selection.Kind() != types.MethodVal || rt.Methods[method.FullName()].Value == nil {
		return ""
	}
	standIn, t, address := rt.Methods[method.FullName()], p.info.TypeOf(e.X), ""
	if _, pointer := t.Underlying().(*types.Pointer); !pointer && !types.IsInterface(t) && p.info.Types[e.X].Addressable() {
		t, address = types.NewPointer(t), "&"
	}
	// A type that embeds a mutex may have methods of its own by the names that rt calls.
	for needed := range reflect.TypeOf(standIn.Value).In(0).Methods() {
		other, _, _ := types.LookupFieldOrMethod(t, false, nil, needed.Name)
		if other == nil || other.Pkg() != method.Pkg() {
			return ""
		}
	}
	return fmt.Sprintf("%s.%s(%s(%s))", p.rt(), standIn.Name, address, p.node(e.X))
}

// reading prints a call that may have waited for input so that it polls after.
func (p *printer) reading(e *ast.CallExpr, text string) string {
	fn, _ := p.unit.Callee(e).(*types.Func)
	if fn == nil || p.unit.Own(fn) || !rt.Reads(fn.Name()) || e == p.postponed {
		return text
	}
	if n := fn.Signature().Results().Len(); 1 <= n && n <= 3 {
		return fmt.Sprintf("%s.Then%d(%s)", p.rt(), n, text)
	}
	return text
}
