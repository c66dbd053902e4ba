package check

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Probe is a name in a cell that is still being typed. Errors in the cell are
// ignored, so what is known of it may be partial.
type Probe struct {
	Unit *Unit
	Name *ast.Ident
	// Around lists the nodes that hold the name, innermost first.
	Around []ast.Node
	// Scope is the session, with the cell's imports.
	Scope *Scope
}

// Probe checks the name that ends before, where it stands. If the cell does not
// parse, the text after the name is left out and what is open is closed; and
// failing that, statements before it are left out too. It is nil if none does.
func (c *Checker) Probe(scope *Scope, before, after string) *Probe {
	if p := c.probe(scope, before, after); p != nil {
		return p
	}
	lexemes, _ := lex(before)
	if n := len(lexemes); n > 0 && lexemes[n-1].tok == token.SEMICOLON {
		lexemes = lexemes[:n-1] // the scanner's own
	}
	for _, ending := range endings(lexemes) {
		if p := c.probe(scope, before, ending); p != nil {
			return p
		}
	}
	first := operandStart(lexemes)
	if first == len(lexemes) {
		return nil
	}
	operand := "\n" + before[lexemes[first].offset:]
	for i, tries := first, 0; i > 0 && tries < 20; i-- {
		if l := lexemes[i-1]; l.tok == token.LBRACE || l.tok == token.SEMICOLON {
			if p := c.probe(scope, before[:l.end]+operand, endings(lexemes[:i])[0]); p != nil {
				return p
			}
			tries++
		}
	}
	return c.probe(scope, operand, "")
}

// operandStart returns where the operand that ends ls begins, as in a.b(c)[d].e.
func operandStart(ls []lexeme) int {
	for i, depth := len(ls)-1, 0; i >= 0; i-- {
		depth -= nesting(ls[i].tok)
		if depth < 0 {
			return i + 1
		}
		if depth == 0 && ls[i].tok == token.IDENT && (i == 0 || ls[i-1].tok != token.PERIOD) {
			return i
		}
	}
	return len(ls)
}

// endings lists ways to finish text: closing its brackets, and then also
// finishing a header, a case or a deferred call inside one of them.
func endings(lexemes []lexeme) []string {
	var closers []string // innermost first
	for _, l := range slices.Backward(openBrackets(lexemes)) {
		closers = append(closers, closerOf[l.tok].String())
	}
	all := []string{strings.Join(closers, "")}
	for level := range min(len(closers), 4) + 1 {
		for _, rest := range []string{" {}", "; {}", ":", "()"} {
			all = append(all, strings.Join(closers[:level], "")+rest+strings.Join(closers[level:], ""))
		}
	}
	return all
}

func (c *Checker) probe(scope *Scope, before, after string) *Probe {
	parsed, err := c.parseCell(&Source{Text: before + after})
	if err != nil {
		return nil
	}
	cell := &Cell{Scope: scope.clone(), Source: &Source{}}
	_ = c.addImports(cell, parsed.imports) // a bad import must not stop completion
	decls := append(parsed.decls, parsed.statements)
	p := &Probe{Scope: cell.Scope}
	ast.PreorderStack(&ast.File{Name: ast.NewIdent("main"), Decls: decls}, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Pos().IsValid() {
			if _, offset := c.Offset(id.Pos()); offset+len(id.Name) == len(before) {
				p.Name, p.Around = id, slices.Clone(stack)
			}
		}
		return p.Name == nil
	})
	if p.Name == nil {
		return nil
	}
	slices.Reverse(p.Around)
	p.Unit, _ = c.unit(cell.Scope, decls, nil)
	return p
}

// Operand returns what stands before the dot, if the name follows one.
func (p *Probe) Operand() ast.Expr {
	if s, ok := p.Around[0].(*ast.SelectorExpr); ok && s.Sel == p.Name {
		return s.X
	}
	return nil
}

// Literal returns the type of the composite literal in which the name may be a
// key, or nil.
func (p *Probe) Literal() types.Type {
	around := p.Around
	if pair, ok := around[0].(*ast.KeyValueExpr); ok && pair.Key == p.Name {
		around = around[1:]
	}
	if literal, ok := around[0].(*ast.CompositeLit); ok && literal.Type != p.Name {
		return p.Unit.Info.TypeOf(literal)
	}
	return nil
}

// Locals lists what the cell declares that the name can see, innermost first.
func (p *Probe) Locals() (objects []types.Object) {
	add := func(scope *types.Scope, anywhere bool) {
		for _, name := range scope.Names() {
			if obj := scope.Lookup(name); anywhere || obj.Pos() < p.Name.Pos() {
				objects = append(objects, obj)
			}
		}
	}
	for _, n := range p.Around {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if scope := p.Unit.Info.Scopes[n]; scope != nil {
			add(scope, false)
		}
	}
	add(p.Unit.Package.Scope(), true)
	return objects
}

// InText tells whether what follows before is inside a string, a rune literal
// or a comment.
func InText(before string) bool {
	text := before + "x"
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	last := token.ILLEGAL
	for {
		switch _, tok, lit := s.Scan(); {
		case tok == token.EOF:
			return last == token.STRING || last == token.CHAR || last == token.COMMENT
		case lit != "\n":
			last = tok
		}
	}
}
