package check

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

var closerOf = map[token.Token]token.Token{token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE}

// openBrackets lists those that are not closed, outermost first. Any kind closes any.
func openBrackets(lexemes []lexeme) (open []lexeme) {
	for _, l := range lexemes {
		if n := nesting(l.tok); n > 0 {
			open = append(open, l)
		} else if n < 0 {
			open = open[:max(0, len(open)-1)]
		}
	}
	return open
}

// Opening returns the offset of the last bracket that text leaves open, or -1.
func Opening(text string) int {
	lexemes, _ := lex(text)
	if open := openBrackets(lexemes); len(open) > 0 {
		return open[len(open)-1].offset
	}
	return -1
}

// balance reports brackets that do not pair off. It names a stray bracket or an
// unclosed brace itself, since the parser would blame the text that a cell is
// wrapped in. Anything else is reported where gofmt reports it.
func (c *Checker) balance(source *Source, lexemes []lexeme) error {
	var open []lexeme
	for _, l := range lexemes {
		switch n := nesting(l.tok); {
		case n > 0:
			open = append(open, l)
		case n < 0 && len(open) == 0:
			return Errors{{source.At(l.offset), fmt.Sprintf("syntax error: unexpected %s", l.tok)}}
		case n < 0 && closerOf[open[len(open)-1].tok] != l.tok:
			return c.unclosed(source, lexemes, open[len(open)-1])
		case n < 0:
			open = open[:len(open)-1]
		}
	}
	switch {
	case len(open) == 0:
		return nil
	case slices.ContainsFunc(open, func(l lexeme) bool { return l.tok != token.LBRACE }):
		return c.unclosed(source, lexemes, open[len(open)-1])
	}
	return neverClosed(source, open[len(open)-1])
}

func neverClosed(source *Source, bracket lexeme) error {
	return Errors{{source.At(bracket.offset), fmt.Sprintf("syntax error: this %s is never closed", bracket.tok)}}
}

// unclosed returns the parser's error for a cell in which bracket lacks its partner.
func (c *Checker) unclosed(source *Source, lexemes []lexeme, bracket lexeme) error {
	_, err := c.parsePieces(source, lexemes)
	errs, ok := errors.AsType[Errors](err)
	if !ok || errs[0].At == source.At(len(source.Text)) && !strings.Contains(errs[0].Message, "newline") {
		return neverClosed(source, bracket)
	}
	if bracket.tok != token.LBRACE {
		at := source.At(bracket.offset)
		errs[0].Message += fmt.Sprintf("; the %s at line %d:%d has no %s", bracket.tok, at.Line, at.Column, closerOf[bracket.tok])
	}
	return errs
}
