package proof

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/prover"
	"github.com/grundybook/grundybook/internal/numbers"
)

// The largest automaton that is drawn, and the most arrows that are listed.
const (
	maxDrawnStates = 16
	maxDrawnArrows = 64
	maxListed      = 200
)

// A Diagram is the automaton of a proof, for a reader. Its states have the
// numbers that they have in the certificate. The state that rejects everything
// is left out, with the arrows to it.
type Diagram struct {
	machine    *automaton.DFA
	numeration automaton.Numeration
	tracks     []string
	dead       int
	path       []int // the states that a trace goes through
}

// An arrow is all the letters that lead from one state to another.
type arrow struct {
	from, to int
	letters  []string
}

// shown is the automaton that the steps of a proof speak of.
func (r *Result) shown() *automaton.DFA {
	if r.aboutValues() {
		return r.answer.Theorem.Values()
	}
	return r.answer.Theorem.Losing()
}

func (r *Result) tracks() []string {
	if r.aboutValues() {
		return append(slices.Clone(r.rule.Names), "g")
	}
	return r.rule.Names
}

// Diagram returns the automaton of a proof: that of the values if it has one.
func (r *Result) Diagram() *Diagram {
	numeration := r.mustBeProved().Game().Space.Numeration
	return &Diagram{machine: r.shown(), numeration: numeration, tracks: r.tracks(), dead: int(r.shown().Dead())}
}

// letter writes a digit of each number.
func (d *Diagram) letter(letter int) (text string) {
	for _, digit := range d.numeration.Split(letter, len(d.tracks)) {
		text += strconv.FormatInt(int64(digit), automaton.MaxBase)
	}
	return text
}

// arrows returns the first few, and whether they are all.
func (d *Diagram) arrows(limit int) (arrows []arrow, all bool) {
	for from := range d.machine.States() {
		first := len(arrows)
		for letter, to := range d.machine.Row(int32(from)) {
			if int(to) == d.dead {
				continue
			}
			i := slices.IndexFunc(arrows[first:], func(a arrow) bool { return a.to == int(to) })
			if i < 0 {
				i, arrows = len(arrows)-first, append(arrows, arrow{from: from, to: int(to)})
			}
			arrows[first+i].letters = append(arrows[first+i].letters, d.letter(letter))
		}
		if len(arrows) > limit {
			return arrows[:limit], false
		}
	}
	return arrows, true
}

func (d *Diagram) legend() string {
	letter := "A label is one digit of " + d.tracks[0]
	if len(d.tracks) > 1 {
		letter = "A label is one digit each of " + strings.Join(d.tracks, ", ")
	}
	if d.dead <= 0 {
		return letter + ". Reading starts in state 0."
	}
	return fmt.Sprintf("%s. Reading starts in state 0. Digits with no arrow go to state %d, which rejects all.",
		letter, d.dead)
}

func (d *Diagram) table() *gamelib.Table {
	t := gamelib.NewTable("", "state", "accepts", "on digits", "goes to")
	arrows, all := d.arrows(maxListed)
	for q := 0; q < d.machine.States() && (all || len(arrows) > 0); q++ {
		name, accepts := strconv.Itoa(q), map[bool]string{true: "yes", false: "no"}[d.machine.Accept[q]]
		for len(arrows) > 0 && arrows[0].from == q {
			t.Add(name, accepts, strings.Join(arrows[0].letters, " "), arrows[0].to)
			name, accepts, arrows = "", "", arrows[1:]
		}
		if name != "" && (q != d.dead || q == 0) {
			t.Add(name, accepts, "", "")
		}
	}
	t.Note = d.legend()
	if !all {
		t.Note += fmt.Sprintf(" Only the first %d arrows are listed; the certificate has all.", maxListed)
	}
	return t
}

// String lists the arrows, up to 200.
func (d *Diagram) String() string { return d.table().String() }

// HTML is the drawing, with the list of arrows folded away beneath it.
func (d *Diagram) HTML() string {
	return `<div style="overflow-x:auto">` + d.SVG() + "</div>\n<details><summary>The arrows, as a table</summary>" +
		d.table().HTML() + "</details>\n"
}

// A Trace is the way of one position through the automaton of a proof.
type Trace struct {
	table   *gamelib.Table
	diagram *Diagram
}

// Trace reads a position, digit by digit. In a proof about values it reads the
// position's value beside it.
func (r *Result) Trace(position ...int) *Trace {
	t, d := r.theorem(position), r.Diagram()
	read, outcome := slices.Clone(position), "so the mover wins"
	if prover.Loses(t, position) {
		outcome = "so the mover loses"
	}
	if r.aboutValues() {
		read = append(read, prover.Value(t, position))
		outcome = fmt.Sprint("so the nim-value is ", read[len(position)])
	}
	header := []string{"place"}
	for i, name := range d.tracks {
		header = append(header, fmt.Sprintf("%s = %d", name, read[i]))
	}
	title := fmt.Sprintf("%s in %v", numbers.Label(position), d.numeration)
	table := gamelib.NewTable(title, append(header, "state")...)
	table.Rows = append(table.Rows, slices.Concat([]string{"start"}, make([]string, len(read)), []string{"0"}))
	word, places := d.numeration.Word(read), d.numeration.Weights()
	state := 0
	d.path = []int{state}
	for i, letter := range word {
		state = int(d.machine.Row(int32(state))[letter])
		d.path = append(d.path, state)
		place, name := strconv.Itoa(places[len(word)-1-i]), strconv.Itoa(state)
		table.Rows = append(table.Rows, slices.Concat([]string{place}, strings.Split(d.letter(letter), ""), []string{name}))
	}
	table.Mark(len(word), len(header))
	switch {
	case d.machine.Accept[state]:
		table.Note = fmt.Sprintf("State %d accepts, %s.", state, outcome)
	case state == d.dead:
		table.Note = fmt.Sprintf("Digits with no arrow lead to state %d, which rejects all, %s.", state, outcome)
	default:
		table.Note = fmt.Sprintf("State %d does not accept, %s.", state, outcome)
	}
	return &Trace{table, d}
}

// String gives a row for each place: the digits, and the state after them.
func (t *Trace) String() string { return t.table.String() }

// HTML is [Trace.String] with the way marked in the drawing.
func (t *Trace) HTML() string {
	return `<div><div style="overflow-x:auto">` + t.diagram.SVG() + "</div>\n" + t.table.HTML() + "</div>"
}

// description is the drawing in words, escaped.
func (d *Diagram) description() string {
	text := fmt.Sprintf("An automaton of %s in %v. %s", numbers.Count(d.machine.States(), "state"), d.numeration, d.legend())
	if d.path != nil {
		text += fmt.Sprintf(" The way through the states %v is marked.", d.path)
	}
	return html.EscapeString(text)
}
