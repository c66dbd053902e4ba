package check

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"strings"
	"unicode/utf8"
)

// An Error is one reason why a cell is not valid Go.
type Error struct {
	At      Position
	Message string
}

func (e Error) Error() string {
	if e.At.Source == nil {
		return e.Message
	}
	return e.At.String() + ": " + e.Message
}

// Errors lists them in order of position; there is at least one.
type Errors []Error

func (es Errors) Error() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unsupported is valid Go that an engine declines to run.
type Unsupported struct {
	At Position
	// Construct names what was met, as in "a generic function".
	Construct string
}

func (u *Unsupported) Error() string {
	return Error{u.At, u.Construct}.Error()
}

// tooEarly refuses the like of const n = len(a), where statements declare a.
// Constants and types are checked first, and would see an earlier a or none.
func tooEarly(u *Unit, decls []ast.Decl, statements *ast.BlockStmt) Errors {
	variables := map[string]bool{}
	for _, stmt := range statements.List {
		if decl, ok := stmt.(*ast.DeclStmt); ok {
			maps.Copy(variables, declaredNames([]ast.Decl{decl.Decl}))
		} else if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE {
			for _, e := range assign.Lhs {
				variables[types.ExprString(e)] = true
			}
		}
	}
	for n := range ast.Preorder(&ast.File{Name: ast.NewIdent("main"), Decls: decls}) {
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 {
			continue
		}
		if id := rootOf(call.Args[0]); id != nil && variables[id.Name] {
			return Errors{{u.Position(id.Pos()), "a constant or type cannot depend on a variable of its own cell; " +
				"declare " + id.Name + " in an earlier cell"}}
		}
	}
	return nil
}

// rootOf returns the name that e starts with, or nil.
func rootOf(e ast.Expr) *ast.Ident {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id
		}
	}
	return nil
}

// scanErrors explains the characters that word processors and Chinese input
// methods put in place of Go's own.
func scanErrors(source *Source, list scanner.ErrorList) (errs Errors) {
	for _, e := range list[:min(len(list), maxErrors)] {
		message := "syntax error: " + e.Msg
		r, _ := utf8.DecodeRuneInString(source.Text[e.Pos.Offset:])
		if name, plain := lookalike(r); name != "" {
			message = fmt.Sprintf("syntax error: %s %q where Go wants the plain %s", name, r, plain)
		}
		errs = append(errs, Error{source.At(e.Pos.Offset), message})
	}
	return errs
}

func lookalike(r rune) (name, plain string) {
	switch {
	case strings.ContainsRune("“”„「」", r):
		return "curly quote", `"`
	case strings.ContainsRune("‘’", r):
		return "curly quote", "'"
	case strings.ContainsRune("（）［］｛｝", r):
		return "full-width bracket", string(r - '！' + '!')
	case '！' <= r && r <= '～':
		return "full-width character", string(r - '！' + '!')
	case r == '\u3000' || r == '\u00a0':
		return "unusual space", "space"
	case strings.ContainsRune("–—−", r):
		return "dash", "-"
	case r == '。':
		return "full-width character", "."
	case r == '⊕':
		return "symbol", "^"
	}
	return "", ""
}
