// Package catalog finds games by the names that people type, such as
// "Dawson's Kayles", "0.77" or "Subtract: {1, 3, 4}", and plays them on
// positions that a few numbers describe. It is what the command line uses.
//
// Everything here returns errors, and nothing panics on bad input.
package catalog

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/textgame"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Game is an entry of the catalog with its parameters filled in. It keeps
// the values that it has found, and is not safe for concurrent use.
type Game struct {
	name   string
	heap   *gamelib.Game[int] // nil unless one number is a position
	start  func(sizes []int) state
	misere *misereSolver[int] // nil if misère play on its heaps is searched
	legend legend
	tables *tables               // nil unless a position is a fixed count of numbers
	text   *textgame.Description // nil unless it is a rule given as text
}

// A legend says what the numbers of a position and of a move mean.
type legend struct{ short, sizes, move string }

var onHeaps = legend{"heaps", "the sizes of the heaps", "the heaps that it leaves"}

// Parse returns the game with the given name; [List] has them all. Letter case,
// spaces, hyphens and apostrophes do not matter, nor do full-width characters.
// A parameter follows a colon or stands in brackets, and a set may have ranges:
// "bash:3", "subtract {1..5, 9}". A name with an arrow in it is a rule, as
// package rule reads them.
func Parse(name string) (*Game, error) {
	if notation.IsRule(name) {
		return parseRule(name)
	}
	word, argument := split(numbers.Fold(name))
	e, rest, ok := lookUp(word)
	if !ok {
		return nil, unknown(name, word)
	}
	if argument = strings.TrimSpace(rest + " " + argument); e.parameter == "" && argument != "" {
		return nil, fmt.Errorf("game %.60q: %s takes no parameter", name, e.name)
	}
	if e.parameter != "" && argument == "" {
		return nil, fmt.Errorf("game %.60q needs a parameter, as in %s", name, e.example())
	}
	g := &Game{name: e.name, legend: e.legend}
	if err := gamelib.Try(func() { e.build(g, argument) }); err != nil {
		return nil, fmt.Errorf("game %.60q: %w", name, err)
	}
	return g, nil
}

// split cuts a folded name into its letters and its parameter.
func split(text string) (word, argument string) {
	text = strings.Trim(text, `"' `)
	if before, _, ok := strings.Cut(text, "."); ok && (before == "c" || strings.Trim(before, "0123456789") == "") &&
		!strings.Contains(text, "..") {
		return "octal", text
	}
	if strings.HasPrefix(text, "{") {
		return "subtract", text
	}
	end := strings.IndexAny(text, ":=({[.0123456789")
	if end < 0 {
		return letters(text), ""
	}
	if strings.HasSuffix(text[:end], " -") {
		end-- // a minus sign
	}
	return letters(text[:end]), strings.TrimLeft(text[end:], ":= ")
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// lookUp finds the entry that word names. A parameter that is itself a word may
// have run on, as in "subtract squares", and is returned as rest.
func lookUp(word string) (e entry, rest string, ok bool) {
	all := entries()
	for _, bare := range []string{word, strings.TrimSuffix(word, "game"), strings.TrimSuffix(word, "nim")} {
		for _, e := range all {
			if slices.Contains(e.words(), bare) {
				return e, "", true
			}
		}
	}
	if rest, ok := strings.CutPrefix(word, "subtract"); ok {
		e, _, _ = lookUp("subtract")
		return e, strings.TrimPrefix(rest, "ion"), true
	}
	return entry{}, "", false
}

func unknown(name, word string) error {
	hint, least := "", 3
	for _, e := range entries() {
		for _, w := range e.words() {
			if len(word) > 2 && len(word) < 40 {
				if d := distance(word, w); d < least && 2*d < len(w) {
					hint, least = "; did you mean "+e.example()+"?", d
				}
			}
		}
	}
	if word == "" {
		hint = "; a set is written subtract:1,3,4 and a code 0.77"
	}
	if strings.HasSuffix(strings.TrimSpace(name), "-") || strings.Contains(name, ";") {
		hint = "; a rule has an arrow, and goes in quotes, as in 'n -> n-1; n-3'"
	}
	return fmt.Errorf("unknown game %.60q%s", name, hint)
}

// distance counts the edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// String returns the game's name in its standard spelling, which [Parse] reads.
func (g *Game) String() string { return g.name }

// Heap returns the game on single heaps, for tables and periods. In a
// coin-turning game, heap n is a lone head in place n. It fails for a game
// whose positions need more than one number.
func (g *Game) Heap() (*gamelib.Game[int], error) {
	if g.heap == nil {
		return nil, fmt.Errorf("%s has no table of heap values: a position is given by %s", g.name, g.legend.sizes)
	}
	return g.heap, nil
}

// Notation says what the numbers given to [Game.Start] mean, and what those of
// a move mean.
func (g *Game) Notation() (sizes, move string) { return g.legend.sizes, g.legend.move }

// Describe gives the rules in words, and the notation.
func (g *Game) Describe() string {
	word, argument := split(g.name)
	e, _, _ := lookUp(word)
	text := g.name + ": " + e.rules + "\n"
	if g.text != nil {
		text = describeRule(g.text.Notation())
	} else if e.name == "octal" {
		text = explain(argument)
	} else if e.code != "" {
		text += "\n" + explain(e.code)
	}
	return text + "\nA position is given by " + g.legend.sizes + ".\nA move is written as " + g.legend.move + ".\n"
}

// List returns every game's name, the meaning of its sizes, and its rules.
func List() *gamelib.Table {
	t := gamelib.NewTable("", "game", "sizes", "a move")
	for _, e := range entries() {
		t.Add(e.example(), e.legend.short, e.rules)
	}
	t.Note = "Whoever cannot move loses."
	return t
}
