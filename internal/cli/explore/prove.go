package explore

import (
	"fmt"
	"io"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/catalog"
	"github.com/grundybook/grundybook/gamelib/formula"
	"github.com/grundybook/grundybook/gamelib/proof"
	"github.com/grundybook/grundybook/internal/atomicfile"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Proving says what to do with a proof.
type Proving struct {
	JSON  bool
	Save  string   // a file for the certificate, or ""
	Plot  string   // a file for the drawing of the automaton, or ""
	Trace []string // positions to follow through it
}

type proofReport struct {
	Version        int                `json:"version"`
	Game           string             `json:"game"`
	Proved         bool               `json:"proved"`
	Losing         string             `json:"losing,omitempty"`
	LosingProved   *bool              `json:"losingProved,omitempty"` // false if the formula is merely checked
	Counterexample []int              `json:"counterexample,omitempty"`
	Reason         string             `json:"reason,omitempty"`
	Certificate    *proof.Certificate `json:"certificate,omitempty"`
}

// Prove proves or refutes a claim about a game, whose rule it fills in.
func (p Proving) Prove(w io.Writer, game string, claim proof.Claim) error {
	if err := p.check(); err != nil {
		return err
	}
	open := catalog.Open // as text, the result shows the notes on the rule itself
	if p.JSON {
		open = Open
	}
	g, err := open(game)
	if err != nil {
		return err
	}
	report := proofReport{Version: 1, Game: g.String()}
	rule, ok := g.AsRule()
	if !ok {
		report.Reason = fmt.Sprintf("%v is out of reach: a proof needs a rule as text, on a fixed number of numbers", g)
		return p.write(w, report, "Not proved: "+report.Reason+".")
	}
	claim.Rule = rule
	var result *proof.Result
	if err := gamelib.Try(func() { result = proof.Prove(claim) }); err != nil {
		return err
	}
	intro := ""
	if g.Rule() == "" {
		intro = fmt.Sprintf("%v is the rule %s\n", g, rule)
	}
	if result.Proved() && claim.Losing == "" {
		var f *formula.Formula
		if gamelib.Try(func() { f = formula.Losing(result) }) == nil && f != nil { // the proof stands without one
			report.Losing, report.LosingProved = f.String(), new(f.Proved())
		}
	}
	return p.show(w, report, intro, result)
}

// Check runs the verifier on a saved certificate. One that does not pass is an
// error, after the report has been written.
func (p Proving) Check(w io.Writer, path string) error {
	if err := p.check(); err != nil {
		return err
	}
	c, err := proof.Load(path)
	if err != nil {
		return err
	}
	result := proof.Check(c)
	err = p.show(w, proofReport{Version: 1, Game: c.Rule}, "The rule is "+c.Rule+"\n", result)
	if err == nil && !result.Proved() {
		return fmt.Errorf("%s proves nothing", path)
	}
	return err
}

// check refuses, before any work, what could not be done after it.
func (p Proving) check() error {
	if p.Plot != "" && !strings.HasSuffix(strings.ToLower(p.Plot), ".svg") {
		return fmt.Errorf("the automaton is drawn as SVG, so %s must end in .svg", p.Plot)
	}
	if p.JSON && p.Trace != nil {
		return fmt.Errorf("--trace is for a reader, and does not go with --format json")
	}
	return nil
}

func (p Proving) show(w io.Writer, report proofReport, intro string, r *proof.Result) error {
	report.Proved, report.Counterexample, report.Reason = r.Proved(), r.Counterexample(), r.Reason()
	report.Certificate = r.Certificate()
	if r.Proved() && report.Certificate.Losing != "" {
		report.Losing, report.LosingProved = report.Certificate.Losing, new(true)
	} else if report.Losing != "" {
		standing := map[bool]string{true: "proved", false: "checked, not proved"}[*report.LosingProved]
		intro += fmt.Sprintf("The mover loses if %s (%s).\n", report.Losing, standing)
	}
	text := ""
	if !p.JSON {
		text = intro + r.String()
	}
	if !r.Proved() {
		return p.write(w, report, text)
	}
	text += "\n\n" + r.Diagram().String()
	for _, at := range p.Trace {
		position, err := numbers.List(at)
		if err == nil {
			err = gamelib.Try(func() { text += "\n\n" + r.Trace(position...).String() })
		}
		if err != nil {
			return fmt.Errorf("--trace %s: %w", at, err)
		}
	}
	if err := p.write(w, report, text); err != nil {
		return err
	}
	if p.Plot != "" {
		if err := atomicfile.Write(p.Plot, []byte(r.Diagram().SVG()+"\n")); err != nil {
			return err
		}
	}
	if p.Save != "" {
		return report.Certificate.Save(p.Save)
	}
	return nil
}

func (p Proving) write(w io.Writer, report proofReport, text string) error {
	if p.JSON {
		return writeJSON(w, report)
	}
	if !report.Proved && p.Save+p.Plot != "" {
		text += "\nWith no proof, no file is written."
	}
	_, err := fmt.Fprintln(w, text)
	return err
}
