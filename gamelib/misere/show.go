package misere

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/markup"
	"github.com/grundybook/grundybook/gamelib/internal/quotient"
)

// How much of a quotient shows itself; its methods give all.
const (
	shownProducts  = 12 // the order up to which the multiplication table does
	shownItems     = 40
	shownPositions = 240
	maxProducts    = 256
)

// Table returns the multiplication table, with the losing elements marked. It
// refuses a quotient of more than 256 elements.
func (q *Quotient[P]) Table() *gamelib.Table {
	if q.Order > maxProducts {
		panic(fault.Limit("elements in a multiplication table", maxProducts, "this quotient has %d", q.Order))
	}
	names := q.Elements()
	for i := range names {
		names[i] = raised(names[i])
	}
	t := gamelib.NewTable("Products, with the losing elements marked", append([]string{"×"}, names...)...)
	for x, name := range names {
		row := []string{name}
		for y := range names {
			z := q.monoid.Times(quotient.Element(x), quotient.Element(y))
			row = append(row, names[z])
			t.Rows = append(t.Rows[:x], row)
			if q.monoid.Losing[z] {
				t.Mark(x, y+1)
			}
		}
	}
	return t
}

var exponent = regexp.MustCompile(`\^\d+`)

// raised writes the exponents of elements as superscripts.
func raised(text string) string {
	return exponent.ReplaceAllStringFunc(text, func(power string) string {
		return strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, power[1:])
	})
}

func some(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	text := raised(strings.Join(items[:min(len(items), shownItems)], ", "))
	if len(items) > shownItems {
		text += fmt.Sprintf(", and %d more", len(items)-shownItems)
	}
	return text
}

func (q *Quotient[P]) extent() string {
	switch {
	case q.Proved:
		return "heaps of any size"
	case q.ofHeaps && q.Heaps > 0:
		return fmt.Sprint("heaps 0 to ", q.Heaps-1)
	}
	return fmt.Sprint(len(q.parts), " positions")
}

func (q *Quotient[P]) name(p P) string {
	if q.ofHeaps {
		return "heap " + q.label(p)
	}
	return q.label(p)
}

// Summary gives the quotient's size and how far it holds, in a sentence or two.
func (q *Quotient[P]) Summary() string {
	text := fmt.Sprintf("Misère quotient of %s: order %d, with %d losing; verified for every sum of %s.",
		q.Game, q.Order, len(q.losing()), q.extent())
	if c := q.Certificate; c != nil {
		text += fmt.Sprintf(" The heaps' elements have period %d from heap %d, proved by a check of heaps %d to %d.",
			q.Period, q.Preperiod, c.From, c.To+q.Period-1)
	}
	if q.Stopped != nil {
		text += fmt.Sprintf(" The search went no further, being %v.", q.Stopped)
	}
	return text
}

func (q *Quotient[P]) presentation() [][2]string {
	var generators []string
	for i, p := range q.Generators() {
		generators = append(generators, letter(i)+" = "+q.name(p))
	}
	return [][2]string{
		{"Generators", some(generators)}, {"Relations", some(q.Relations())}, {"Losing elements", some(q.Losing())},
	}
}

// elementTable lists each position's element; heaps go in rows, a period wide if
// that fits.
func (q *Quotient[P]) elementTable() *gamelib.Table {
	t := gamelib.NewTable("Each position's element, marked if it loses alone", "position", "element")
	positions, width := q.parts[:min(len(q.parts), shownItems)], 1
	total := len(q.parts)
	if q.ofHeaps {
		t.Title, width, total = "Each heap's element, marked if it loses alone", 10, q.Heaps
		if q.Proved {
			total = q.Preperiod + q.Period
			t.Note = fmt.Sprintf("From heap %d on, the elements repeat with period %d.", q.Preperiod, q.Period)
		}
		if 5 <= q.Period && q.Period <= 12 {
			width = q.Period
		}
		t.Header, positions = []string{"heap"}, nil
		for n := range min(total, shownPositions) {
			positions = append(positions, any(n).(P))
			if n < width {
				t.Header = append(t.Header, fmt.Sprint("+", n))
			}
		}
	}
	for i, p := range positions {
		if i%width == 0 {
			t.Add(q.label(p))
		}
		row := i / width
		if !q.Covers(p) {
			t.Rows[row] = append(t.Rows[row], "")
			continue
		}
		t.Rows[row] = append(t.Rows[row], raised(q.Of(p)))
		if !q.Wins(p) {
			t.Mark(row, 1+i%width)
		}
	}
	if total > len(positions) {
		t.Note = strings.TrimSpace(fmt.Sprintf("%d more are not shown. %s", total-len(positions), t.Note))
	}
	return t
}

func (q *Quotient[P]) tables() []*gamelib.Table {
	if q.Order > shownProducts {
		return []*gamelib.Table{q.elementTable()}
	}
	return []*gamelib.Table{q.elementTable(), q.Table()}
}

const growthTitle = "How the quotient grew"

// String shows the quotient: its size, generators and relations, its losing
// elements, each position's element, the products if they are few, and its growth.
func (q *Quotient[P]) String() string {
	lines := []string{q.Summary(), ""}
	for _, item := range q.presentation() {
		lines = append(lines, item[0]+": "+item[1])
	}
	growth := gamelib.NewTable(growthTitle, "with", "order", "losing", "")
	for _, g := range q.Growth {
		growth.Add(q.name(g.At), g.Order, g.Losing, strings.Repeat("#", (40*g.Order+q.Order-1)/q.Order))
	}
	for _, t := range append(q.tables(), growth) {
		if len(t.Rows) > 0 {
			lines = append(lines, "", strings.TrimRight(t.String(), "\n"))
		}
	}
	return strings.Join(lines, "\n")
}

// HTML is [Quotient.String] as an HTML fragment, with the growth as a bar chart.
func (q *Quotient[P]) HTML() string {
	var b strings.Builder
	b.WriteString("<div><p>" + markup.Escape(q.Summary()) + "</p>")
	for _, item := range q.presentation() {
		b.WriteString("<p><b>" + item[0] + ":</b> " + markup.Escape(item[1]) + "</p>")
	}
	for _, t := range q.tables() {
		b.WriteString(t.HTML())
	}
	if len(q.Growth) > 0 {
		b.WriteString("<p><b>" + growthTitle + "</b></p>")
	}
	for _, g := range q.Growth {
		fmt.Fprintf(&b, `<div style="display:flex;gap:.6em;align-items:center;max-width:40em">`+
			`<span style="flex:0 0 6em;overflow-wrap:anywhere">%s</span>`+
			`<span style="flex:0 0 %.1f%%;height:.9em;background:#0072b2"></span><span>%d (%d losing)</span></div>`,
			markup.Escape(q.name(g.At)), 40*float64(g.Order)/float64(q.Order), g.Order, g.Losing)
	}
	return b.String() + "</div>"
}
