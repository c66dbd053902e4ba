package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"
)

// A Source is the Go text of one cell.
type Source struct {
	Cell int
	Text string
	// Typed is the cell as it came, with the lines that are not Go.
	Typed string
	// Program is set, once the cell is parsed, if it has a package clause.
	Program bool
}

// A Position is a place in a cell. Column counts characters, as editors do.
type Position struct {
	Source       *Source
	Line, Column int
}

// At returns the position of a byte offset.
func (s *Source) At(offset int) Position {
	before := s.Text[:max(0, min(offset, len(s.Text)))]
	start := strings.LastIndexByte(before, '\n') + 1
	return Position{s, 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[start:])}
}

func (p Position) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("cell %d, line %d", p.Source.Cell, p.Line)
	}
	return fmt.Sprintf("cell %d, line %d:%d", p.Source.Cell, p.Line, p.Column)
}

// Text returns the line that p is on.
func (p Position) Text() string {
	lines := strings.Split(p.Source.Text, "\n")
	return lines[max(0, min(p.Line, len(lines))-1)]
}

// A span is a top-level piece of a cell: bytes [start, end), begun by keyword.
type span struct {
	keyword    token.Token
	start, end int
}

type lexeme struct {
	tok         token.Token
	offset, end int
}

func lex(text string) (lexemes []lexeme, errs scanner.ErrorList) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), errs.Add, 0)
	for {
		pos, tok, lit := s.Scan()
		offset := file.Offset(pos)
		if tok == token.EOF {
			return lexemes, errs
		}
		end := offset + max(len(lit), 1)
		if lit == "\n" {
			end = offset
		}
		lexemes = append(lexemes, lexeme{tok, offset, end})
	}
}

func nesting(tok token.Token) int {
	switch tok {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// declarations finds the parts of a cell that belong at package level. All
// the rest, var declarations included, is statements.
func declarations(text string, lexemes []lexeme) (spans []span) {
	depth, open := 0, false
	for i, l := range lexemes {
		atStart := depth == 0 && (i == 0 || lexemes[i-1].tok == token.SEMICOLON)
		if atStart && declares(lexemes[i:]) {
			start := 0 // takes in the comment above
			if i > 0 {
				start = lexemes[i-1].end
			}
			spans, open = append(spans, span{l.tok, start, len(text)}), true
		}
		depth += nesting(l.tok)
		if open && depth == 0 && l.tok == token.SEMICOLON {
			spans[len(spans)-1].end, open = l.end, false
		}
	}
	return spans
}

func declares(ls []lexeme) bool {
	switch ls[0].tok {
	case token.PACKAGE, token.IMPORT, token.TYPE, token.CONST:
		return true
	case token.FUNC:
		if len(ls) > 1 && ls[1].tok == token.IDENT {
			return true
		}
		// A method has a name and parameters after its receiver; a literal does not.
		depth := 0
		for i := 1; i+2 < len(ls); i++ {
			if depth += nesting(ls[i].tok); depth == 0 {
				return ls[i+1].tok == token.IDENT && ls[i+2].tok == token.LPAREN
			}
		}
	}
	return false
}

// mask blanks text inside the spans, or outside them, keeping every offset and line.
func mask(text string, spans []span, keepInside bool) string {
	blank := []byte(text)
	for i, b := range blank {
		if b != '\n' {
			blank[i] = ' '
		}
	}
	from, to := blank, []byte(text)
	if keepInside {
		from, to = to, from
	}
	for _, s := range spans {
		copy(to[s.start:s.end], from[s.start:s.end])
	}
	return string(to)
}

// What a cell's pieces are wrapped in to make files of them.
const (
	filePrefix      = "package main\n" // a comment on the same line would not be a doc comment
	statementPrefix = filePrefix + "func _(){"
)

// origin says which cell a token.File was made from, and after how long a prefix.
type origin struct {
	source *Source
	prefix int
}

func (c *Checker) parse(source *Source, prefix, text, suffix string) (*ast.File, error) {
	base := c.fset.Base()
	file, err := parser.ParseFile(c.fset, "", prefix+text+suffix, parser.ParseComments|parser.SkipObjectResolution)
	c.origins[c.fset.File(token.Pos(base))] = origin{source, len(prefix)}
	var list scanner.ErrorList
	if errors.As(err, &list) {
		at := source.At(list[0].Pos.Offset - len(prefix))
		return nil, Errors{{at, "syntax error: " + list[0].Msg}}
	}
	return file, err
}

// Offset returns the cell that pos is in, or nil, and the byte offset there.
func (c *Checker) Offset(pos token.Pos) (*Source, int) {
	file := c.fset.File(pos)
	if o, ok := c.origins[file]; ok {
		return o.source, file.Offset(pos) - o.prefix
	}
	return nil, 0
}

// Position returns the place of pos. Its Source is nil if pos is in no cell.
func (c *Checker) Position(pos token.Pos) Position {
	if source, offset := c.Offset(pos); source != nil {
		return source.At(offset)
	}
	return Position{}
}

// parsed is a cell's syntax.
type parsed struct {
	program    bool // it has a package clause
	imports    []*ast.ImportSpec
	decls      []ast.Decl
	statements *ast.FuncDecl
}

func (c *Checker) parseCell(source *Source) (*parsed, error) {
	lexemes, errs := lex(source.Text)
	if len(errs) > 0 {
		return nil, scanErrors(source, errs)
	}
	if err := c.balance(source, lexemes); err != nil {
		return nil, err
	}
	return c.parsePieces(source, lexemes)
}

func (c *Checker) parsePieces(source *Source, lexemes []lexeme) (*parsed, error) {
	p := &parsed{}
	all := declarations(source.Text, lexemes)
	var imports, decls []span
	for _, s := range all {
		switch s.keyword {
		case token.PACKAGE:
			p.program = true
			if _, err := c.parse(source, "", mask(source.Text, []span{s}, true), ""); err != nil {
				return nil, err
			}
		case token.IMPORT:
			imports = append(imports, s)
		default:
			decls = append(decls, s)
		}
	}
	importFile, err := c.parse(source, filePrefix, mask(source.Text, imports, true), "\n")
	if err != nil {
		return nil, err
	}
	declFile, err := c.parse(source, filePrefix, mask(source.Text, decls, true), "\n")
	if err != nil {
		return nil, err
	}
	statementFile, err := c.parse(source, statementPrefix, mask(source.Text, all, false), "\n}")
	if err != nil {
		return nil, err
	}
	p.imports, p.decls, p.statements = importFile.Imports, declFile.Decls, statementFile.Decls[0].(*ast.FuncDecl)
	return p, nil
}

// Unfinished reports whether more lines could complete text, and if not,
// whether it is syntactically valid as it stands.
func Unfinished(text string) (unfinished, valid bool) {
	lexemes, errs := lex(text)
	if len(errs) > 0 {
		return strings.HasPrefix(errs[0].Msg, "raw string") || strings.HasPrefix(errs[0].Msg, "comment not"), false
	}
	depth := 0
	for _, l := range lexemes {
		if depth += nesting(l.tok); depth < 0 {
			return false, false
		}
	}
	if depth > 0 || len(lexemes) > 0 && lexemes[len(lexemes)-1].tok != token.SEMICOLON {
		return true, false
	}
	_, err := New(nil).parseCell(&Source{Text: text})
	return false, err == nil
}

// Clean removes what editors add to a cell and Go ignores or refuses: a byte
// order mark and carriage returns.
func Clean(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}
