// Package rule makes games from rules written as text:
//
//	n -> n-1; n-3; n-4                          take 1, 3 or 4
//	n -> n-k if 2*k <= n                        take at most half
//	n -> k, n-k if 2*k < n                      split a heap into unequal heaps
//	(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)    Wythoff's game
//	let m = 3; n -> n-k if k <= m
//
// A position is one natural number, or up to eight in brackets, and may be
// narrowed by a where before the arrow. Moves are parted by a semicolon or a
// new line. A move is the parts that it leaves, then an optional
// "for i in 0..a", then an optional if. Any other name runs over 1, 2, 3, …,
// and a result with a negative number is not a move. Expressions are Go's on
// int, with min, max, abs and gcd.
//
// The result is an ordinary [gamelib.Game]. Since its rule can be read as well
// as called, its tables are computed from the shape of the moves, and packages
// period, formula and proof can reason about all its positions.
package rule

import (
	"fmt"
	"os"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/textgame"
)

// A Rule is a text that has been read without error.
type Rule struct{ tree *notation.Rule }

// Parse reads a rule. Its error gives the column of the mistake.
func Parse(text string) (*Rule, error) {
	tree, err := notation.Parse(text)
	if err != nil {
		return nil, fault.Argument("%v", err)
	}
	return &Rule{tree}, nil
}

// String returns the rule on one line and in plain signs, with the values of
// its lets filled in.
func (r *Rule) String() string { return r.tree.String() }

// Names returns the names of the numbers of a position.
func (r *Rule) Names() []string { return slices.Clone(r.tree.Names) }

// Notes returns remarks on what is allowed but may not be what was meant, such
// as k^2, which is an XOR.
func (r *Rule) Notes() []string { return slices.Clone(r.tree.Notes) }

// Game returns the game of a rule. P is int for a rule on one number, and for
// several an array such as [2]int, a struct of ints, or [gamelib.Tuple]:
//
//	half := rule.Game[int]("n -> n-k if 2*k <= n")
//	nim := rule.Game[[2]int]("(a, b) -> (a-k, b); (a, b-k)")
//
// It panics with a [*gamelib.ArgumentError] if [Parse] refuses the text or P
// does not fit it, and prints the rule's notes on standard error. Overflow or
// division by zero in a move is the same error, from the question that meets it.
func Game[P comparable](text string) *gamelib.Game[P] {
	r, err := Parse(text)
	fault.Must(err)
	for _, note := range r.tree.Notes {
		fmt.Fprintln(os.Stderr, "note:", note)
	}
	return textgame.Game[P](textgame.Describe(r.tree))
}

// Of returns the rule of a game that [Game] made, or nil for any other.
func Of[P comparable](g *gamelib.Game[P]) *Rule {
	if g == nil {
		return nil
	}
	tree, ok := notation.Of(g)
	if !ok {
		return nil
	}
	return &Rule{tree}
}
