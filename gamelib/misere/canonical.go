package misere

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A Form is a game in misère canonical form. Two forms are == exactly when the
// games are equal in misère play: when no game, put beside each, tells them
// apart (Grundy and Smith, 1956; Conway, On Numbers and Games, chapter 12).
// The zero Form is the game with no move.
type Form struct{ h unique.Handle[formNode] }

// A formNode is a set of options: the greatest, and the set of the others.
type formNode struct {
	greatest, others Form
	day, count       int
	loses            bool
}

// maxDay bounds the depth of a form, and so of the recursions over one.
const maxDay = 1000

func (f Form) node() formNode {
	if f == (Form{}) {
		return formNode{}
	}
	return f.h.Value()
}

func compareForms(f, g Form) int {
	for f != g {
		a, b := f.node(), g.node()
		if order := cmp.Or(a.day-b.day, a.count-b.count); order != 0 {
			return order
		}
		f, g = a.others, b.others
		if a.greatest != b.greatest {
			f, g = a.greatest, b.greatest
		}
	}
	return 0
}

// FormOf returns the canonical form of the game with the given options.
//
// A game G simplifies to H if it has all of H's options, and from each of its
// others there is a move to H. If H has no options, G must also be a win.
func FormOf(options ...Form) Form {
	options = slices.Compact(slices.SortedFunc(slices.Values(options), compareForms))
	var g Form
	for _, o := range options {
		fault.AtMost(o.Day()+1, maxDay, "moves in a row, in a canonical form", "")
		n := g.node()
		g = Form{unique.Make(formNode{o, g, o.Day() + 1, n.count + 1, (n.count == 0 || n.loses) && o.Wins()})}
	}
	if len(options) == 0 {
		return g
	}
	// The greatest option is none of H's: any other has a move to H, and so is later than they are.
	for _, h := range options[len(options)-1].Options() {
		kept := 0
		for _, o := range options {
			if h.has(o) {
				kept++
			} else if !o.has(h) {
				kept = -1
				break
			}
		}
		if kept == h.node().count && (kept > 0 || g.Wins()) {
			return h
		}
	}
	return g
}

func (f Form) has(option Form) bool {
	for n := f.node(); n.day > option.Day(); n = n.others.node() {
		if n.greatest == option {
			return true
		}
	}
	return false
}

// Star returns the form of a Nim heap of n stones.
func Star(n int) Form {
	if n < 0 || n > maxDay {
		panic(fault.Argument("a Nim heap, as a form, has from 0 to %d stones, not %d", maxDay, n))
	}
	var f Form
	for size := 1; size <= n; size++ {
		f = Form{unique.Make(formNode{f, f, size, size, size == 1})}
	}
	return f
}

// BornBy returns the different games in which play lasts at most day moves,
// simplest first. It refuses a day past 4, since day 5 has 4,171,780.
func BornBy(day int) []Form {
	if day < 0 {
		panic(fault.Argument("there is no day %d", day))
	}
	fault.AtMost(day, 4, "days", "millions of games are born on day 5")
	forms := []Form{{}}
	for range day {
		older := slices.Clone(forms)
		for subset := range 1 << len(older) {
			var options []Form
			for i, f := range older {
				if subset>>i&1 != 0 {
					options = append(options, f)
				}
			}
			forms = append(forms, FormOf(options...))
		}
		slices.SortFunc(forms, compareForms)
		forms = slices.Compact(forms)
	}
	return forms
}

// Options returns the forms one move away, simplest first.
func (f Form) Options() []Form {
	options := make([]Form, f.node().count)
	for n := f.node(); n.count > 0; n = n.others.node() {
		options[n.count-1] = n.greatest
	}
	return options
}

// Day returns the length of the longest play.
func (f Form) Day() int { return f.node().day }

// Wins tells whether the player to move wins f played alone.
func (f Form) Wins() bool { return !f.node().loses }

// Plus returns the form of the sum of f and g. It examines every pair of their
// positions, up to [gamelib.DefaultLimit] moves.
func (f Form) Plus(g Form) Form {
	a := newAdder(gamelib.DefaultLimit)
	defer a.End()
	return a.add(f, g)
}

type adder struct {
	*walk.Budget
	sums map[[2]Form]Form
}

func newAdder(limit int) adder {
	budget := walk.Start("simplifying misère games", 0).Limit("moves", limit, "canonical forms grow fast; try a smaller game")
	return adder{budget, map[[2]Form]Form{}}
}

func (a adder) add(f, g Form) Form {
	if compareForms(f, g) > 0 {
		f, g = g, f
	}
	if f == (Form{}) {
		return g
	}
	total, known := a.sums[[2]Form{f, g}]
	if !known {
		var options []Form
		for _, o := range f.Options() {
			options = append(options, a.add(o, g))
		}
		for _, o := range g.Options() {
			options = append(options, a.add(f, o))
		}
		a.Spend(len(options))
		total = FormOf(options...)
		a.sums[[2]Form{f, g}] = total
	}
	return total
}

// Genus returns the genus of f, which also says whether it is tame.
func (f Form) Genus() Genus {
	return New(gamelib.New(func(f Form, to func(...Form)) {
		for _, o := range f.Options() {
			to(o)
		}
	})).Genus(f)
}

// String writes a Nim heap as "*3", and any other game as its options, as in
// "{*2, *3}". Past 400 characters the rest is left out.
func (f Form) String() string {
	var text strings.Builder
	f.write(&text)
	return text.String()
}

func (f Form) write(text *strings.Builder) {
	if n := f.node(); n.count == n.day && f == Star(n.day) {
		text.WriteString("*" + strconv.Itoa(n.day))
		return
	}
	text.WriteString("{")
	for i, o := range f.Options() {
		if i > 0 {
			text.WriteString(", ")
		}
		if text.Len() > 400 {
			text.WriteString("…")
			break
		}
		o.write(text)
	}
	text.WriteString("}")
}
