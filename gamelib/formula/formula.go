// Package formula finds short formulas for the values of a game, and for who
// loses it:
//
//	found := formula.Rule("(a, b) -> (a-k, b) if k <= 2; (a, b-k) if k <= 4")
//	found.Values.String()           // a%3 ^ b%5
//	found.Values.At(1e15, 1e15 + 3) // 2
//
// A formula is fitted to the low corner of a table. It is offered only if it
// then gives the rest of the table, and meets the mex condition at positions
// far beyond it. That is evidence and no proof, so [Formula.Proved] says
// separately whether a verifier has accepted it for all positions. Finding no
// formula is an ordinary result.
//
// Every search is bounded by a count of steps, so it ends the same way on every
// machine. Bad input panics with gamelib's errors; see [gamelib.Try].
package formula

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/expr"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/fit"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Formula gives a position's value, or says whether the player to move loses.
// A nil *Formula stands for none found: it prints so, and cannot be evaluated.
type Formula struct {
	tree  *expr.Node
	names []string
	first int                // the least number in a position
	legal func(p []int) bool // nil if every list of such numbers is a position

	fitted, tabled int // positions that it was fitted to, and all in the table
	last           int // the largest number in the table
	probed, reach  int // positions checked beyond the table, and their largest number
	proved         bool
}

// Table returns a formula in n for a bare table, in which values[i] belongs to
// n = first+i, or nil if it finds none. A negative entry is a gap. The formula
// is fitted to half of the table at most.
func Table(first int, values []int) *Formula { return NamedTable("n", first, values) }

// NamedTable is [Table] with another name for n.
func NamedTable(name string, first int, values []int) *Formula {
	if first < 0 || first > 1<<30 {
		panic(fault.Argument("a table's first index must be between 0 and 2^30, not %d", first))
	}
	if name == "" {
		panic(fault.Argument("a table's index needs a name"))
	}
	f := fitted(&fit.Table{Arity: 1, Side: len(values), First: first, Values: values}, []string{name})
	if f != nil {
		f.first = first
	}
	return f
}

func fitted(t *fit.Table, names []string) *Formula {
	tree, count := fit.Find(t)
	if tree == nil {
		return nil
	}
	return &Formula{tree: tree, names: names, fitted: count, tabled: t.Positions(), last: t.First + t.Side - 1}
}

func (f *Formula) mustExist() {
	if f == nil {
		panic(fault.Argument("no formula was found"))
	}
}

// At returns the formula's value at a position, exactly, for numbers of any
// size. A formula for who loses gives 1 if the player to move does, and else 0.
// It panics with gamelib's errors if the numbers are no position, if the value
// overflows, or if it would have to count the primes up to more than 2^50.
func (f *Formula) At(position ...int) int {
	f.mustExist()
	label := numbers.Label(position)
	switch {
	case len(position) != len(f.names):
		panic(fault.Argument("the formula is in %s, so %s is no position", strings.Join(f.names, ", "), label))
	case slices.Min(position) < f.first:
		panic(fault.Argument("the formula is for numbers from %d up, so %s is no position", f.first, label))
	case f.legal != nil && !f.legal(position):
		panic(fault.Argument("%s is not a position of the game", label))
	}
	v := f.tree.Eval(position)
	if v == expr.Undefined && f.tree.Uses(expr.PrimeCount) {
		panic(fault.Limit("numbers among which to count primes", expr.MaxPrimeCount,
			"the formula needs more at %s", label))
	}
	if v == expr.Undefined {
		panic(fault.Argument("the formula overflows or is undefined at %s", label))
	}
	return v
}

// Loses tells whether, by the formula, the player to move loses.
func (f *Formula) Loses(position ...int) bool { return (f.At(position...) == 0) != f.IsCondition() }

// IsCondition tells whether the formula says who loses, and not a value.
func (f *Formula) IsCondition() bool { return f != nil && f.tree.IsCondition() }

// Names returns the names of the numbers in the formula.
func (f *Formula) Names() []string {
	f.mustExist()
	return slices.Clone(f.names)
}

// String writes the formula for people, with Go's operators: "a ^ b". Cases are
// parted by semicolons, and the first that applies counts. A list of more than
// 48 entries is cut short.
func (f *Formula) String() string {
	if f == nil {
		return "no formula found"
	}
	return f.tree.Text(f.names)
}

// Glossary explains each function in [Formula.String] beyond min, max, abs and gcd.
func (f *Formula) Glossary() []string {
	if f == nil {
		return nil
	}
	return f.tree.Glossary()
}

// Go writes the formula as a Go expression in int variables called by
// [Formula.Names]. It may use math/bits and math/big.
func (f *Formula) Go() string {
	f.mustExist()
	return f.tree.Go(f.names)
}

// LaTeX writes the formula for math mode, with amsmath.
func (f *Formula) LaTeX() string {
	f.mustExist()
	return f.tree.LaTeX(f.names)
}

// Claim writes the formula as a claim for package proof, or returns false if
// the notation of rules cannot say it.
func (f *Formula) Claim() (text string, ok bool) {
	if f == nil {
		return "", false
	}
	return f.tree.Claim(f.names)
}

// Checked counts the positions at which the formula has been tried, all of
// which agree with it.
func (f *Formula) Checked() int {
	if f == nil {
		return 0
	}
	return f.tabled + f.probed
}

// Proved tells whether a verifier has accepted the formula for all positions.
func (f *Formula) Proved() bool { return f != nil && f.proved }

// Standing says in a sentence how far the formula can be trusted.
func (f *Formula) Standing() string {
	switch {
	case f == nil:
		return ""
	case f.proved:
		return "Proved for every position."
	}
	text := fmt.Sprintf("Not proved: fitted to %d positions, and true of all %d with numbers up to %d",
		f.fitted, f.tabled, f.last)
	if f.probed > 0 {
		text += fmt.Sprintf("; checked at %d more, with numbers up to %d", f.probed, f.reach)
	}
	return text + "."
}

// remarks returns what follows the formula when it is shown.
func (f *Formula) remarks() []string {
	if f == nil {
		return nil
	}
	if words := f.Glossary(); len(words) > 0 {
		return []string{"Here " + strings.Join(words, "; ") + ".", f.Standing()}
	}
	return []string{f.Standing()}
}

// paragraph opens a paragraph whose text is kept from MathJax.
const paragraph = `<p class="tex2jax_ignore mathjax_ignore">`

func (f *Formula) inline() string {
	if f == nil {
		return f.String()
	}
	text := `<code style="font-size:1.1em;white-space:pre-wrap;overflow-wrap:anywhere">` +
		html.EscapeString(f.String()) + "</code>"
	for _, line := range f.remarks() {
		text += "<br>\n<small>" + html.EscapeString(line) + "</small>"
	}
	return text
}

// HTML shows the formula with its glossary and its standing.
func (f *Formula) HTML() string { return paragraph + f.inline() + "</p>" }
