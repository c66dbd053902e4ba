// Package tex reads as much of a formula as a book needs before a browser
// typesets it: its macros, its numbered rows, its labels and its plain mistakes.
package tex

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A token is a command, or one character that is not a space or in a comment.
type token struct {
	text       string
	start, end int
}

// A scanner reads tokens from at onward.
type scanner struct {
	tex string
	at  int
	// definitions are those that all has passed over.
	definitions []Definition
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// next returns a token, whose text is empty at the end.
func (s *scanner) next() token {
	for {
		s.at = len(s.tex) - len(strings.TrimLeft(s.tex[s.at:], " \t\n"))
		if !strings.HasPrefix(s.tex[s.at:], "%") {
			break
		}
		comment, _, _ := strings.Cut(s.tex[s.at:], "\n")
		s.at += len(comment)
	}
	start := s.at
	if strings.HasPrefix(s.tex[s.at:], `\`) {
		s.at++
		for s.at < len(s.tex) && isLetter(s.tex[s.at]) {
			s.at++
		}
	}
	if s.at-start < 2 {
		_, size := utf8.DecodeRuneInString(s.tex[s.at:])
		s.at += size
	}
	return token{s.tex[start:s.at], start, s.at}
}

// all yields the remaining tokens, less definitions and those that the loop's body reads itself.
func (s *scanner) all() iter.Seq[token] {
	return func(yield func(token) bool) {
		for t := s.next(); t.text != ""; t = s.next() {
			switch d, defines := s.definition(t); {
			case defines:
				s.definitions = append(s.definitions, d)
			case !yield(t):
				return
			case t.text == `\href`: // an address may hold % and #
				s.argument()
			case t.text == `\verb`:
				_, after, _ := strings.Cut(s.tex[min(s.at+1, len(s.tex)):], s.next().text)
				s.at = len(s.tex) - len(after)
			}
		}
	}
}

// skip reads the next token if it is text.
func (s *scanner) skip(text string) bool {
	at := s.at
	if s.next().text != text {
		s.at = at
	}
	return s.at != at
}

// argument reads one token or a group, and returns it without its braces.
func (s *scanner) argument() string {
	t := s.next()
	if t.text != "{" {
		return t.text
	}
	for depth := 1; s.at < len(s.tex); s.at++ {
		switch s.tex[s.at] {
		case '\\':
			s.at++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			s.at++
			return s.tex[t.end : s.at-1]
		}
	}
	s.at = len(s.tex)
	return s.tex[t.end:]
}

// options reads the arguments in brackets.
func (s *scanner) options() {
	for s.skip("[") {
		for !s.skip("]") && s.at < len(s.tex) {
			s.argument()
		}
	}
}

// A Definition gives a meaning to a command, such as \mex, or to an environment,
// whose Name is in braces.
type Definition struct{ Name, Source string }

// definition reads the rest of a definition, if t begins one.
func (s *scanner) definition(t token) (Definition, bool) {
	var name string
	arguments := 1
	switch t.text {
	case `\newcommand`, `\renewcommand`, `\providecommand`, `\DeclareMathOperator`, `\DeclarePairedDelimiters`:
		s.skip("*")
		name = strings.TrimSpace(s.argument())
		if t.text == `\DeclarePairedDelimiters` {
			arguments = 2
		}
		s.options()
	case `\newenvironment`, `\renewenvironment`:
		name, arguments = "{"+s.argument()+"}", 2
		s.options()
	case `\def`:
		name = s.next().text
		s.at += max(0, strings.IndexByte(s.tex[s.at:], '{'))
	case `\let`:
		name = s.next().text
		s.skip("=")
	default:
		return Definition{}, false
	}
	for range arguments {
		s.argument()
	}
	return Definition{name, s.tex[t.start:s.at]}, true
}

// Definitions returns those in a formula, and reports whether it has anything else.
func Definitions(tex string) (found []Definition, more bool) {
	s := &scanner{tex: tex}
	for range s.all() {
		more = true
	}
	return s.definitions, more
}

// ReplaceReferences replaces each \ref{label} and \eqref{label}.
func ReplaceReferences(tex string, replace func(command, label string) string) string {
	var out strings.Builder
	from := 0
	s := &scanner{tex: tex}
	for t := range s.all() {
		if t.text == `\ref` || t.text == `\eqref` {
			out.WriteString(tex[from:t.start] + replace(t.text, s.argument()))
			from = s.at
		}
	}
	return out.String() + tex[from:]
}
