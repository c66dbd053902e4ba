package check

import (
	"go/ast"
	"go/types"
	"slices"
)

// Walk calls visit on t and the types that a value of t holds, until it returns false.
func Walk(t types.Type, visit func(types.Type) bool) {
	t = types.Unalias(t)
	if !visit(t) {
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			Walk(f.Type(), visit)
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				Walk(v.Type(), visit)
			}
		}
	case *types.Map:
		Walk(t.Key(), visit)
		Walk(t.Elem(), visit)
	case interface{ Elem() types.Type }:
		Walk(t.Elem(), visit)
	}
}

// Pointee returns what t points to, or t if it is no pointer.
func Pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// WithReceiver returns the type of a method as a function of its receiver.
func WithReceiver(sig *types.Signature) *types.Signature {
	if sig.Recv() == nil {
		return sig
	}
	params := slices.AppendSeq([]*types.Var{sig.Recv()}, sig.Params().Variables())
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
}

// Contains reports whether a node under root, outside function literals, satisfies is.
func Contains(root ast.Node, is func(ast.Node) bool) (found bool) {
	ast.Inspect(root, func(n ast.Node) bool {
		_, literal := n.(*ast.FuncLit)
		found = found || n != nil && is(n)
		return !found && !literal
	})
	return found
}

// HoldsInterface reports whether a value of type t can hold an interface for which is is true.
func HoldsInterface(t types.Type, is func(*types.Interface) bool) (found bool) {
	seen := map[types.Type]bool{}
	Walk(t, func(t types.Type) bool {
		if i, ok := t.Underlying().(*types.Interface); ok && is(i) {
			found = true
		}
		first := !seen[t]
		seen[t] = true
		return first && !found
	})
	return found
}
