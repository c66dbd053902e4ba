// Package period finds patterns in the nim-values of heap games.
//
// [Find] proves a period where a theorem turns a finite check into a proof,
// and reports a conjecture where none does. [Guess] proposes descriptions of a
// bare table, and [Compare] finds where two games first differ.
package period

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/markup"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
)

// A Result says that g(n+Period) = g(n)+Saltus for n from Preperiod on, with
// the least such period and preperiod. That is a theorem only if Proved is
// true; otherwise it is a conjecture that holds within the first Heaps heaps.
// Period is 0 if nothing was found.
type Result struct {
	Game                      string
	Proved                    bool
	Preperiod, Period, Saltus int
	// Heaps is how many values the proof needs; without a proof, it is how far
	// the search reached.
	Heaps int
	// Certificate is nil unless Proved.
	Certificate *Certificate

	provable bool   // a theorem covers the game
	refuted  string // says where the pattern of the table breaks, beyond it
}

// A Certificate is the finite check behind a proved [Result]: that
// g(n+Period) = g(n)+Saltus for From ≤ n < To.
type Certificate struct {
	Theorem Theorem `json:"theorem"`
	// Reach is the largest number in the rule: the most tokens that a move
	// takes, or in an all-but game the most that it may not take.
	Reach int `json:"reach"`
	From  int `json:"from"`
	To    int `json:"to"`
}

// A Theorem names the reason why a [Certificate]'s check is enough.
type Theorem string

const (
	// Window covers games whose moves never split a heap. It needs
	// To = From+Reach, and From ≥ 1 if the game is given by an octal code.
	Window Theorem = "window"
	// GuySmith covers octal games. It needs From ≥ 1 and
	// To = 2·From+Period+Reach.
	GuySmith Theorem = "guy-smith"
	// AllBut covers all-but games. It needs To = From+2·Reach+1.
	AllBut Theorem = "all-but"
	// Automata covers other rules given as text. The verifier of package proof has
	// checked the pattern for all heaps, so the table only suggests it: Reach is 0,
	// and To = From+1.
	Automata Theorem = "automata"
)

// Find looks for the period of g within its first maxHeaps heaps, or within
// the game's own limit if that is lower. Apart from computing the values, it
// takes linear time.
//
// For a finite subtraction game, an octal game or an all-but game made by
// package heapgame, it stops as soon as a proof is complete, and reports a
// proved period or nothing. For any other game it reports as a conjecture a
// pattern that repeats through the last two thirds of the table. If the rule is
// given as text, it has that pattern proved by automata where they can, and
// withdraws it if they refute it.
func Find(g *gamelib.Game[int], maxHeaps int) Result {
	checkHeaps(maxHeaps)
	f := heaps.Of(g)
	if f != nil {
		maxHeaps = min(maxHeaps, cmp.Or(f.SearchLimit, f.Limit))
	}
	r := Result{Game: g.String(), Heaps: maxHeaps, provable: f != nil && f.Theorem != heaps.NoTheorem}
	if rule, ok := notation.Of(g); ok && !r.provable {
		r.byAutomata(g, rule)
		return r
	}
	if !r.provable {
		r.Preperiod, r.Period, r.Saltus = heaps.Conjecture(g.Values(maxHeaps))
		return r
	}
	if p := f.Prove(maxHeaps); p != nil {
		r.Proved, r.Heaps = true, p.To+p.Period
		r.Preperiod, r.Period, r.Saltus = p.Preperiod, p.Period, p.Saltus
		r.Certificate = &Certificate{Theorem: Theorem(f.Theorem), Reach: f.Reach, From: p.From, To: p.To}
	}
	return r
}

func checkHeaps(n int) {
	if n < 1 {
		panic(fault.Argument("the number of heaps must be at least 1, not %d", n))
	}
	if n > heaps.Max {
		panic(fault.Limit("heaps", heaps.Max, "%d were asked for", n))
	}
}

const leastEvidence = heaps.LeastEvidence

func equation(period, saltus int) string {
	if saltus == 0 {
		return fmt.Sprintf("g(n+%d) = g(n)", period)
	}
	return fmt.Sprintf("g(n+%d) = g(n) + %d", period, saltus)
}

// sentences returns the verdict, then its grounds.
func (r Result) sentences() []string {
	switch {
	case r.Period == 0 && r.provable:
		return []string{fmt.Sprintf("%s: no period can be proved from the first %d heaps.", r.Game, r.Heaps)}
	case r.refuted != "":
		return []string{fmt.Sprintf("%s: no period found in the first %d heaps.", r.Game, r.Heaps), r.refuted}
	case r.Period == 0:
		return []string{fmt.Sprintf("%s: no period found in the first %d heaps.", r.Game, r.Heaps)}
	}
	claim, numbers := equation(r.Period, r.Saltus), fmt.Sprintf("period %d, preperiod %d", r.Period, r.Preperiod)
	if r.Saltus != 0 {
		numbers += fmt.Sprintf(", saltus %d", r.Saltus)
	}
	checked := func(from, to int) string {
		return fmt.Sprintf("Checked: %s for %d ≤ n < %d, which uses %d heaps.", claim, from, to, r.Heaps)
	}
	c := r.Certificate
	if c == nil {
		return []string{
			fmt.Sprintf("%s: %s (conjecture).", r.Game, numbers),
			checked(r.Preperiod, r.Heaps-r.Period),
			"No finite check settles a rule of this kind here, so a later heap may break the pattern.",
		}
	}
	lines := []string{fmt.Sprintf("%s: %s (proved).", r.Game, numbers)}
	if c.Theorem != Automata {
		lines = append(lines, checked(c.From, c.To))
	}
	var why string
	switch c.Theorem {
	case Automata:
		why = "The pattern and the moves are automata on binary digits. The verifier has checked, for all heaps at once, " +
			"that the pattern gives each the mex of its options, and that play ends."
	case Window:
		why = fmt.Sprintf("Window argument: a move takes at most %d and never splits a heap, "+
			"so %[1]d values in a row decide all that follow.", c.Reach)
	case GuySmith:
		why = fmt.Sprintf("Guy-Smith theorem: a move takes at most %d and leaves at most two heaps, "+
			"so a check from n = %d up to 2·%[2]d + %d + %[1]d = %[4]d is enough.",
			c.Reach, c.From, r.Period, c.To)
	case AllBut:
		why = fmt.Sprintf("All-but theorem: any number over %d may be taken, so 2·%[1]d + 1 values in a row decide "+
			"all that follow, and a constant added to them carries over.", c.Reach)
	}
	therefore := fmt.Sprintf("Therefore %s for every n ≥ %d.", claim, c.From)
	if r.Preperiod < c.From {
		therefore += fmt.Sprintf(" It also holds at n = %d.", r.Preperiod)
	}
	return append(lines, why, therefore)
}

// String gives the verdict on one line, and its grounds on the next few.
func (r Result) String() string { return strings.Join(r.sentences(), "\n") }

// HTML is [Result.String] as a paragraph.
func (r Result) HTML() string {
	lines := r.sentences()
	for i, line := range lines {
		lines[i] = markup.Escape(line)
	}
	lines[0] = "<strong>" + lines[0] + "</strong>"
	return "<p>" + strings.Join(lines, "<br>\n") + "</p>"
}
