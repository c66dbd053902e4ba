package tex

import (
	_ "embed" // for names
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// names lists, in order, the commands and environments of the book's MathJax.
// third_party/README.md in package book says how it is made.
//
//go:embed names.txt
var names string

var builtIn = sync.OnceValue(func() []string { return strings.Fields(names) })

// IsBuiltIn reports whether MathJax knows a command, or an environment in braces.
func IsBuiltIn(name string) bool {
	_, found := slices.BinarySearch(builtIn(), name)
	// These are the book's own additions.
	return found || name == `\require` || name == `\providecommand`
}

// A Problem keeps a formula from being typeset as its author meant.
type Problem struct{ Text, Message string }

var statement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{(?:theorem|lemma|corollary|proposition|definition|example|remark|proof|figure|table)`)
})

// Check finds unknown commands and environments, groups that do not match, double
// scripts and stray ampersands. defined tells which names the author has defined.
func Check(tex string, defined func(name string) bool) (problems []Problem) {
	report := func(text, format string, args ...any) {
		if p := (Problem{text, fmt.Sprintf(format, args...)}); !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	var open []string
	closes := func(opening, closing string) {
		if len(open) == 0 || open[len(open)-1] != opening {
			report(tex, "%s in this formula does not match what is open", closing)
			return
		}
		open = open[:len(open)-1]
	}
	expands := false // a macro may stand for any of what is checked
	s := &scanner{tex: tex}
	for t := range s.all() {
		switch t.text {
		case `\begin`:
			name := "{" + s.argument() + "}"
			open = append(open, t.text+name)
			if statement().MatchString(name) && !defined(name) {
				word := strings.ToUpper(name[1:2]) + strings.Trim(name[2:], "*}")
				return []Problem{{t.text + name, fmt.Sprintf(
					`Jupyter has no environment %s; begin a paragraph with **%s.** instead`, name, word)}}
			} else if !IsBuiltIn(name) && !defined(name) {
				return []Problem{{t.text + name, "Jupyter's mathematics has no environment " + name}}
			}
		case `\end`:
			name := "{" + s.argument() + "}"
			closes(`\begin`+name, t.text+name)
		case "{", `\left`:
			open = append(open, t.text)
		case "}":
			closes("{", t.text)
		case `\right`:
			closes(`\left`, t.text)
		case "_", "^":
			ahead := *s
			if script := ahead.argument(); script == "" && ahead.at == len(tex) && !strings.HasSuffix(tex, "}") {
				report(tex, "nothing follows %s in this formula", t.text)
			} else if ahead.skip(t.text) {
				report(tex, "this formula has %s twice on one symbol; use braces", t.text)
			}
		case "&":
			if len(open) == 0 && !expands {
				report(tex, `& in this formula is outside an environment; write \& for the sign`)
			}
		default:
			expands = expands || defined(t.text)
			if len(t.text) > 1 && t.text[0] == '\\' && isLetter(t.text[1]) && !IsBuiltIn(t.text) && !defined(t.text) {
				report(t.text, `Jupyter's mathematics has no command %s; define it with \newcommand`, t.text)
			}
		}
	}
	if len(open) > 0 && !expands && problems == nil {
		report(tex, "%s in this formula is never closed", open[len(open)-1])
	}
	return problems
}
