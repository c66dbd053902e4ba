package native

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/grundybook/grundybook/kernel/internal/check"
)

// This file finds the loops that can be left halfway without anyone noticing.

// silent reports whether a loop does nothing that can be seen from outside but
// make moves to an outlet: it changes only its own variables, calls nothing else,
// cannot panic, and goes on to the statement after it. Whatever is not known to
// be harmless counts against it.
func (p *printer) silent(loop ast.Stmt, to *outlet) bool {
	s := &silence{printer: p, loop: loop, calls: map[*ast.CallExpr]bool{}, counters: map[types.Object]interval{}}
	return !check.Contains(loop, func(n ast.Node) bool {
		if m := p.moves[n]; m.outlet == to {
			s.calls[m.call] = true
		}
		return !s.harmless(n)
	})
}

type silence struct {
	*printer
	loop     ast.Stmt
	calls    map[*ast.CallExpr]bool // those that are moves
	counters map[types.Object]interval
}

func (s *silence) inside(obj types.Object) bool {
	return s.unit.Key(obj) == "" && s.unit.Own(obj) && s.loop.Pos() <= obj.Pos() && obj.Pos() < s.loop.End()
}

// An interval holds every value that an integer expression takes.
type interval struct{ least, most int64 }

// harmless judges a node apart from its children, after the loops that it is in.
func (s *silence) harmless(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok && s.info.Types[e].Value != nil {
		return true
	}
	switch n := n.(type) {
	case *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause, *ast.LabeledStmt, *ast.EmptyStmt,
		*ast.ExprStmt, *ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec, *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.KeyValueExpr,
		*ast.ArrayType, *ast.StructType, *ast.FieldList, *ast.Field, *ast.Ellipsis, *ast.CommentGroup, *ast.Comment:
		return true
	case *ast.BranchStmt:
		return n.Label == nil || s.inside(s.info.Uses[n.Label])
	case *ast.ForStmt:
		s.noteCounter(n)
		return true
	case *ast.RangeStmt:
		return s.noteKey(n) && s.own(n.Key) && s.own(n.Value)
	case *ast.SwitchStmt:
		return n.Tag == nil || s.comparesSafely(n.Tag)
	case *ast.IncDecStmt:
		return s.own(n.X)
	case *ast.AssignStmt:
		return s.safeOperand(n.Tok, n.Rhs[0]) && !slices.ContainsFunc(n.Lhs, func(e ast.Expr) bool { return !s.own(e) })
	case *ast.BinaryExpr:
		return s.safeOperand(n.Op, n.Y) && s.comparesSafely(n.X) && s.comparesSafely(n.Y)
	case *ast.UnaryExpr:
		return n.Op != token.ARROW && n.Op != token.AND
	case *ast.CompositeLit:
		switch s.info.TypeOf(n).Underlying().(type) {
		case *types.Array, *types.Slice, *types.Struct:
			return true
		}
	case *ast.SelectorExpr:
		selection := s.info.Selections[n]
		return selection == nil || selection.Kind() == types.FieldVal && !selection.Indirect()
	case *ast.IndexExpr:
		array, ok := s.info.TypeOf(n.X).Underlying().(*types.Array)
		return ok && s.span(n.Index).least >= 0 && s.span(n.Index).most < array.Len()
	case *ast.CallExpr:
		callee := s.unit.Callee(n)
		if builtin, ok := callee.(*types.Builtin); ok {
			return slices.Contains([]string{"len", "min", "max"}, builtin.Name())
		}
		return s.calls[n] || s.info.Types[n.Fun].IsType() && s.isNumber(n)
	}
	return false
}

// own reports whether e is nothing, or a part of one of the loop's own variables.
func (s *silence) own(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case nil:
		return true
	case *ast.Ident:
		return e.Name == "_" || s.inside(s.info.ObjectOf(e))
	case *ast.IndexExpr: // harmless sees to it that this is an array
		return s.own(e.X)
	case *ast.SelectorExpr: // and that this follows no pointer
		return s.info.Selections[e] != nil && s.own(e.X)
	}
	return false
}

func (s *silence) comparesSafely(e ast.Expr) bool {
	return !check.HoldsInterface(s.info.TypeOf(e), func(*types.Interface) bool { return true })
}

// safeOperand reports whether an operator takes e on its right without a panic.
func (s *silence) safeOperand(op token.Token, e ast.Expr) bool {
	switch op {
	case token.QUO, token.REM, token.QUO_ASSIGN, token.REM_ASSIGN:
		return s.info.Types[e].Value != nil || s.span(e).least > 0
	case token.SHL, token.SHR, token.SHL_ASSIGN, token.SHR_ASSIGN:
		return s.span(e).least >= 0
	}
	return true
}

// span bounds a constant or a loop's counter, and knows nothing of the rest.
func (s *silence) span(e ast.Expr) interval {
	if value := s.info.Types[e].Value; value != nil && value.Kind() == constant.Int {
		if n, exact := constant.Int64Val(value); exact {
			return interval{n, n}
		}
	}
	id, _ := ast.Unparen(e).(*ast.Ident)
	if known, ok := s.counters[s.info.Uses[id]]; ok {
		return known
	}
	return interval{math.MinInt64, math.MaxInt64}
}

// counter returns the int that a loop declares as e and its body leaves alone, or nil.
func (s *silence) counter(e ast.Expr, body *ast.BlockStmt) types.Object {
	id, _ := e.(*ast.Ident)
	obj := s.info.Defs[id]
	if assigned, _ := s.assigned(body); obj == nil || assigned[obj] || !types.Identical(obj.Type(), types.Typ[types.Int]) {
		return nil
	}
	return obj
}

// noteCounter bounds the counter of a loop that goes up by ones from a constant.
func (s *silence) noteCounter(loop *ast.ForStmt) {
	init, _ := loop.Init.(*ast.AssignStmt)
	post, _ := loop.Post.(*ast.IncDecStmt)
	if init == nil || post == nil || len(init.Lhs) != 1 || post.Tok != token.INC || s.info.Types[init.Rhs[0]].Value == nil {
		return
	}
	k := s.counter(init.Lhs[0], loop.Body)
	is := func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		return s.info.Uses[id] == k
	}
	if k == nil || !is(post.X) {
		return
	}
	// A counter that starts below 2³¹ needs centuries to overflow.
	known := interval{s.span(init.Rhs[0]).least, math.MaxInt64}
	if test, ok := loop.Cond.(*ast.BinaryExpr); ok && is(test.X) && test.Op == token.LSS && s.span(test.Y).most > 0 {
		known.most = s.span(test.Y).most - 1
	} else if ok && is(test.X) && test.Op == token.LEQ {
		known.most = s.span(test.Y).most
	}
	if known.least <= math.MaxInt32 {
		s.counters[k] = known
	}
}

// noteKey bounds the key of a range, and reports whether ranging is harmless.
func (s *silence) noteKey(loop *ast.RangeStmt) bool {
	known := interval{0, math.MaxInt64}
	switch t := s.info.TypeOf(loop.X).Underlying().(type) {
	case *types.Array:
		known.most = t.Len() - 1
	case *types.Basic:
		known.most = max(s.span(loop.X).most, 0) - 1
	case *types.Slice:
	default:
		return false
	}
	if k := s.counter(loop.Key, loop.Body); k != nil {
		s.counters[k] = known
	}
	return true
}
