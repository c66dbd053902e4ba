package session

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/grundybook/grundybook/kernel/internal/check"
)

// slowSteps is about as many statements as the interpreter runs in the time
// that it takes to compile a cell.
const slowSteps = 4e6

// unknown is the size assumed for a number or a slice that cannot be guessed.
const unknown = 8

// estimate guesses how many statements a cell will run, from its loops and
// the sizes of the numbers in it and in the session. A wrong guess costs time
// and nothing else. Recursion is not guessed at, since a function that turns
// out to be slow is compiled while it runs; a loop cannot be.
func (s *Session) estimate(cell *check.Cell) float64 {
	e := &estimator{session: s, scope: cell.Scope, unit: cell.Unit, sizes: map[types.Object]float64{}, variables: map[string]float64{}}
	steps := e.steps(cell.Body)
	for _, fn := range cell.Then {
		steps += e.call(fn, nil)
	}
	return steps
}

type estimator struct {
	session   *Session
	scope     *check.Scope
	unit      *check.Unit
	sizes     map[types.Object]float64 // of local variables: a number's value, a slice's length
	variables map[string]float64       // of the session's variables that the cell assigns
	calling   []*check.Entity
	calls     int
}

func (e *estimator) steps(root ast.Node) (steps float64) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, value := range n.Rhs {
				if n.Tok == token.DEFINE || n.Tok == token.ASSIGN {
					e.assign(n.Lhs[i], e.size(value))
				}
			}
		case *ast.ValueSpec:
			for i, value := range n.Values {
				e.assign(n.Names[i], e.size(value))
			}
		case *ast.RangeStmt:
			turns := e.size(n.X)
			e.assign(n.Key, turns)
			if list, ok := n.X.(*ast.CompositeLit); ok {
				e.assign(n.Value, e.largest(list.Elts))
			}
			steps += e.steps(n.X) + turns*e.steps(n.Body)
			return false
		case *ast.ForStmt:
			if n.Init != nil {
				steps += e.steps(n.Init)
			}
			turns := e.turns(n)
			steps += turns * e.steps(n.Body)
			return false
		case *ast.CallExpr:
			if fn := e.scope.Entity(e.unit.Key(e.unit.Callee(n))); fn != nil && fn.Syntax != nil && fn.Kind != check.Type {
				steps += e.call(fn, n.Args)
			}
		}
		if _, ok := n.(ast.Stmt); ok {
			steps++
		}
		return true
	})
	return steps
}

func (e *estimator) call(fn *check.Entity, args []ast.Expr) float64 {
	if e.calls++; e.calls > 1000 || slices.Contains(e.calling, fn) {
		return 1
	}
	params := fn.Object.(*types.Func).Signature().Params()
	for i, arg := range args[:min(len(args), params.Len())] {
		e.sizes[params.At(i)] = e.size(arg)
	}
	caller := e.unit
	e.unit, e.calling = fn.Unit, append(e.calling, fn)
	defer func() { e.unit, e.calling = caller, e.calling[:len(e.calling)-1] }()
	return e.steps(fn.Syntax.(*ast.FuncDecl).Body)
}

// turns guesses how often a three-clause loop turns, and notes how far its counter goes.
func (e *estimator) turns(loop *ast.ForStmt) float64 {
	test, ok := loop.Cond.(*ast.BinaryExpr)
	for ok && test.Op == token.LAND {
		test, ok = test.X.(*ast.BinaryExpr)
	}
	if !ok {
		return unknown
	}
	span := max(e.size(test.X), e.size(test.Y))
	if product, ok := test.X.(*ast.BinaryExpr); ok && product.Op == token.MUL &&
		types.ExprString(product.X) == types.ExprString(product.Y) {
		span = math.Sqrt(e.size(test.Y))
	}
	switch post := loop.Post.(type) {
	case *ast.IncDecStmt:
		e.assign(post.X, span)
		return span
	case *ast.AssignStmt:
		step := e.size(post.Rhs[0])
		if e.assign(post.Lhs[0], span); post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN {
			return span / max(1, step)
		}
	}
	return math.Log2(2 + span)
}

func (e *estimator) assign(target ast.Expr, size float64) {
	if id, ok := target.(*ast.Ident); ok {
		obj := e.unit.Info.ObjectOf(id)
		if key := e.unit.Key(obj); key != "" {
			e.variables[key] = size
		} else {
			e.sizes[obj] = size
		}
	}
}

func (e *estimator) largest(list []ast.Expr) (size float64) {
	for _, x := range list {
		size = max(size, e.size(x))
	}
	return size
}

// size guesses the value of a number, or the length of anything else.
func (e *estimator) size(x ast.Expr) float64 {
	tv := e.unit.Info.Types[x]
	if tv.Value != nil && constant.ToFloat(tv.Value).Kind() == constant.Float {
		value, _ := constant.Float64Val(constant.ToFloat(tv.Value))
		return math.Abs(value)
	}
	if tv.Type != nil {
		if array, ok := tv.Type.Underlying().(*types.Array); ok {
			return float64(array.Len())
		}
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return e.variable(e.unit.Info.Uses[x])
	case *ast.CompositeLit:
		return float64(len(x.Elts))
	case *ast.SliceExpr:
		if x.High != nil {
			return e.size(x.High)
		}
		return e.size(x.X)
	case *ast.CallExpr: // make, len, a conversion, or a table of so many values
		if e.unit.Callee(x) == types.Universe.Lookup("min") {
			return min(e.size(x.Args[0]), e.size(x.Args[len(x.Args)-1]))
		} else if e.unit.Callee(x) == types.Universe.Lookup("make") && len(x.Args) > 1 {
			return e.largest(x.Args[1:])
		} else if len(x.Args) == 1 {
			return e.size(x.Args[0])
		}
	case *ast.BinaryExpr:
		switch a, b := e.size(x.X), e.size(x.Y); x.Op {
		case token.MUL:
			return a * b
		case token.QUO:
			return a / max(1, b)
		case token.REM, token.AND:
			return min(a, b)
		case token.SHL:
			return a * math.Exp2(min(b, 63))
		default:
			return max(a, b)
		}
	}
	return unknown
}

func (e *estimator) variable(obj types.Object) float64 {
	key := e.unit.Key(obj)
	if size, ok := e.sizes[obj]; ok {
		return size
	} else if size, ok := e.variables[key]; ok {
		return size
	}
	if address := e.session.memory.Lookup(key); address != nil {
		switch t := obj.Type().Underlying().(type) {
		case *types.Slice:
			return float64(len(*(*[]struct{})(address)))
		case *types.Basic:
			if t.Kind() == types.Int {
				return math.Abs(float64(*(*int)(address)))
			}
		}
	}
	return unknown
}
