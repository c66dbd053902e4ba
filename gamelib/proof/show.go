package proof

import (
	"fmt"
	"html"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/prover"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A step is one part of a proof as a reader sees it.
type step struct{ title, text string }

// statement is the claim as the end of a sentence.
func (r *Result) statement() string {
	text := "the mover loses exactly where the automaton accepts"
	switch {
	case r.claim.Losing != "":
		text = "the mover loses exactly where " + oneLine(r.claim.Losing)
	case r.claim.Value != "":
		text = "the nim-value is " + oneLine(r.claim.Value)
	case r.aboutValues():
		text = "the nim-value is the number that the automaton accepts beside the position"
	}
	if r.claim.Misere {
		return "in misère play " + text
	}
	return text
}

func oneLine(s string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSpace(s), "\n", "; ")), " ")
}

func (r *Result) aboutValues() bool { return r.Proved() && r.answer.Theorem.Values() != nil }

func (r *Result) verdict() string {
	switch {
	case r.Proved():
		return "Proved for all positions: " + r.statement() + "."
	case r.answer.Counterexample == nil:
		return "Not proved: " + r.answer.Reason + "."
	}
	return fmt.Sprintf("It is false that %s. The smallest counterexample is %s%s.",
		r.statement(), numbers.Label(r.answer.Counterexample), r.mistake())
}

// mistake says what the claim makes of its counterexample.
func (r *Result) mistake() string {
	_, q, _ := parse(r.claim)
	if q.Condition != nil {
		holds, err := q.Condition.Eval(r.answer.Counterexample)
		switch {
		case err != nil:
			return ""
		case holds == 1:
			return ", where the condition holds but the mover wins"
		}
		return ", where the mover loses but the condition fails"
	}
	value, applies, err := notation.EvalCases(q.Cases, r.answer.Counterexample)
	switch {
	case err != nil:
		return ""
	case !applies:
		return ", where no case applies"
	}
	return fmt.Sprintf(", where the value is not %d", value)
}

// steps follows the two-step test, or for values the two halves of the mex.
func (r *Result) steps() []step {
	t := r.answer.Theorem
	machine := fmt.Sprintf("an automaton of %s, which reads %s in %v, most significant digit first%s",
		numbers.Count(r.shown().States(), "state"), strings.Join(r.tracks(), ", "), t.Game().Space.Numeration,
		weights(t.Game().Space.Numeration))
	ends := step{"Play ends", r.ending()}
	checked := step{"How it was checked", "The moves are automata too, so the positions that break a step are an " +
		"automaton. The verifier built it for each step, and it accepts nothing. ∎"}
	if r.aboutValues() {
		parts := ""
		if t.Game().Splits() {
			parts = " Of several parts, g is the XOR."
		}
		return []step{
			{"The function g", "It gives each position the number that is accepted beside it by " + machine + "." + parts},
			ends,
			{"Step 1", "From every position, each number below its g is the g of some option."},
			{"Step 2", "No move keeps g as it was. So g is the mex of the options, and is 0 exactly where the mover loses."},
			checked,
		}
	}
	first := "From every position outside L, some move leads into L."
	second := "From a position in L, no move leads into L."
	if t.Misere() {
		first = "From every position outside L that has a move, some move leads into L."
		second = "Every position in L has a move, and none leads into L."
	}
	lost, won := prover.Examples(t)
	if won != nil {
		if moves, _ := prover.MovesTo(t, won, 0, 1); len(moves) > 0 {
			first += fmt.Sprintf(" The smallest case is %s → %s.", numbers.Label(won), numbers.Label(moves[0]))
		}
	}
	if lost != nil {
		second += fmt.Sprintf(" The smallest such position with a move is %s.", numbers.Label(lost))
	}
	return []step{
		{"The set L", "It is the positions that are accepted by " + machine + "."},
		ends, {"Step 1", first}, {"Step 2", second}, checked,
	}
}

func weights(n automaton.Numeration) string {
	if n != automaton.Fibonacci && n != automaton.Pell {
		return ""
	}
	w := n.Weights()
	return fmt.Sprintf(" (from the right, the places are worth %d, %d, %d, %d, %d, …)", w[0], w[1], w[2], w[3], w[4])
}

func (r *Result) ending() string {
	ends := r.answer.Theorem.Ends()
	if len(ends) == 0 {
		return "No move leaves anything."
	}
	var sums []string
	for _, m := range ends {
		sums = append(sums, sum(m, r.rule.Names))
	}
	text := "Every move lowers " + strings.Join(sums, ", or keeps that and lowers ")
	if r.answer.Theorem.Game().Splits() {
		text = "In each part that it leaves, e" + text[1:]
	}
	if len(ends) > 1 {
		return text + ". None of these goes below 0."
	}
	return text + ", which never goes below 0."
}

// sum writes a measure, with what is added before what is taken away.
func sum(m verify.Measure, names []string) string {
	var added, taken []string
	put := func(times int, name string) {
		term := fmt.Sprint(max(times, -times), name)
		if name != "" && times*times == 1 {
			term = name
		}
		if times > 0 {
			added = append(added, term)
		} else if times < 0 {
			taken = append(taken, " − "+term)
		}
	}
	put(m.Constant, "")
	for i, w := range m.Weights {
		put(w, names[i])
	}
	if added == nil {
		added = []string{"0"}
	}
	return strings.Join(added, " + ") + strings.Join(taken, "")
}

// String gives the verdict on one line, then the steps of a proof.
func (r *Result) String() string {
	lines := []string{r.verdict()}
	for _, note := range r.notes {
		lines = append(lines, "Note: "+note)
	}
	if r.Proved() {
		for _, s := range r.steps() {
			lines = append(lines, "  "+s.title+". "+s.text)
		}
	}
	return strings.Join(lines, "\n")
}

// ignoreMath keeps a notebook's typesetter away from the user's own text.
const ignoreMath = `<div class="tex2jax_ignore mathjax_ignore">`

// HTML is [Result.String] with the automaton drawn.
func (r *Result) HTML() string {
	var b strings.Builder
	b.WriteString(ignoreMath + "<p><strong>" + html.EscapeString(r.verdict()) + "</strong></p>\n")
	for _, note := range r.notes {
		b.WriteString("<p>Note: " + html.EscapeString(note) + "</p>\n")
	}
	if r.Proved() {
		for i, s := range r.steps() {
			fmt.Fprintf(&b, "<p><em>%s.</em> %s</p>\n", s.title, html.EscapeString(s.text))
			if i == 0 {
				b.WriteString(r.Diagram().HTML())
			}
		}
	}
	return b.String() + "</div>"
}
