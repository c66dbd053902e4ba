// Package prover searches for proofs about a rule, and for counterexamples.
//
// Nothing here is trusted. It guesses automata from tables and measures from
// sample moves, and only package verify turns them into a theorem.
package prover

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/subject"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Question is a claim to prove, or with no claim a request to find one.
type Question struct {
	Rule      *notation.Rule
	Misere    bool
	Condition *notation.Expr  // the mover loses exactly where it holds
	Cases     []notation.Case // the nim-value; normal play only
	Values    bool            // find the values too; normal play only
	Steps     int64
}

// An Answer holds a theorem, a counterexample, or the reason for neither.
type Answer struct {
	Theorem        *verify.Theorem
	Counterexample []int
	Reason         string
}

type prover struct {
	Question
	meter  *meter
	solver *solver
	binary *verify.Game // the rule in base 2, which says all that any numeration can
	ends   []verify.Measure
	grows  bool // some move leads to a later word
	agree  int  // the positions on which the claim has been seen to hold
}

// glance is the steps that the smallest positions get before any automaton.
const glance = 1 << 17

// Prove answers a question. It returns an error, which names the position, if
// the rule or the claim cannot be evaluated at a small one.
func Prove(q Question) (Answer, error) {
	p := &prover{Question: q, meter: newMeter("looking for a proof", q.Steps)}
	defer p.meter.end()
	splits := slices.ContainsFunc(q.Rule.Moves, func(m notation.Move) bool { return len(m.Parts) > 1 })
	p.solver = newSolver(q.Rule, q.Misere, q.Values || q.Cases != nil || splits, p.meter)
	if splits && q.Misere {
		return p.misereSums()
	}
	if a, settled, err := p.scan(glance); settled {
		return a, err
	}
	var a Answer
	claimed := q.Condition != nil || q.Cases != nil
	steps := p.meter.left()
	if claimed {
		steps -= steps / 8
	}
	why := p.meter.attempt(steps, func() { a = p.prove() })
	if why == nil {
		return a, nil
	}
	if p.binary != nil && p.ends == nil {
		why = cmp.Or(p.findCycle(q.Steps/64), why)
	}
	if claimed && !isCycle(why) { // a table may still show a counterexample
		if a, settled, err := p.scan(q.Steps / 8); settled {
			return a, err
		}
	}
	if claimed && !isCycle(why) && p.agree > 0 {
		why = fmt.Errorf("%w; the claim holds for the %d smallest positions", why, p.agree)
	}
	return Answer{Reason: why.Error()}, nil
}

// scan solves the smallest positions for so many steps. That may settle the
// question, with a counterexample, a cycle or an error.
func (p *prover) scan(steps int64) (a Answer, settled bool, err error) {
	err = p.meter.attempt(steps, func() { a.Counterexample = p.firstMistake(p.solver.solve) })
	var bad *notation.EvalError
	switch {
	case isCycle(err):
		return Answer{Reason: err.Error()}, true, nil
	case errors.As(err, &bad) && !errors.Is(err, notation.ErrOverflow):
		return a, true, err
	}
	return a, err == nil, nil
}

// firstMistake returns the smallest position at which the claim differs from
// solve, unless the budget ends first.
func (p *prover) firstMistake(solve func(position []int) int32) []int {
	agree := 0
	for position := range p.solver.bySum {
		if !p.claimFits(position, int(solve(position))) {
			return slices.Clone(position)
		}
		agree++
		p.agree = max(p.agree, agree)
	}
	return nil
}

// misereSums answers for misère play of a move that splits. No proof is in
// reach, but a search of whole sums may find a small counterexample.
func (p *prover) misereSums() (a Answer, err error) {
	if p.Condition != nil {
		game := subject.OfText(p.Rule.Text)
		err = p.meter.attempt(glance/16, func() {
			a.Counterexample = p.firstMistake(func(position []int) (answer int32) {
				if err := gamelib.Try(func() {
					if game.MisereWins(position) {
						answer = 1
					}
				}); err != nil {
					panic(giveUp{err})
				}
				return answer
			})
		})
	}
	var bad *notation.EvalError
	switch {
	case a.Counterexample != nil:
		return a, nil
	case isCycle(err):
		return Answer{Reason: err.Error()}, nil
	case errors.As(err, &bad), errors.As(err, new(*gamelib.ArgumentError)):
		return a, err
	}
	a.Reason = "misère play of a move that splits is out of reach: " +
		"who loses a sum depends on all its parts, and there may be any number"
	if p.agree > 0 {
		a.Reason += fmt.Sprintf("; the claim holds for the %d smallest positions", p.agree)
	}
	return a, nil
}

func isCycle(err error) bool { return errors.As(err, new(*gamelib.CycleError)) }

// findCycle returns a cycle that the smallest positions lead to, or nil. It asks
// for their values, since those follow every move.
func (p *prover) findCycle(steps int64) error {
	s := newSolver(p.Rule, false, true, p.meter)
	err := p.meter.attempt(steps, func() { s.bySum(func(position []int) bool { return s.solve(position) >= 0 }) })
	if !isCycle(err) {
		return nil
	}
	return err
}

// claimFits reports whether the claim, if there is one, gives the solver's answer.
func (p *prover) claimFits(position []int, answer int) bool {
	claimed, fits, err := 0, true, error(nil)
	switch {
	case p.Condition != nil:
		claimed, err = p.Condition.Eval(position)
		fits = (claimed == 1) == (answer == 0)
	case p.Cases != nil:
		claimed, fits, err = notation.EvalCases(p.Cases, position)
		fits = fits && claimed == answer
	}
	if err != nil {
		panic(giveUp{&notation.EvalError{Position: slices.Clone(position), In: "the claim", Err: err}})
	}
	return fits
}

// stage runs one stage of a proof, and names it if the budget ends there.
func (p *prover) stage(name string, f func()) {
	err := p.meter.attempt(p.meter.left(), f)
	if errors.Is(err, errSpent) || errors.Is(err, errTooBig) {
		err = fmt.Errorf("%s is out of reach: %w", name, err)
	}
	if err != nil {
		panic(giveUp{err})
	}
}

func (p *prover) prove() (a Answer) {
	p.stage("translating the rule", func() {
		p.binary = verify.Translate(p.Rule, automaton.NewSpace(automaton.Base(2), p.meter.spend))
	})
	p.stage("showing that play ends", func() { p.ends = findEnds(p.binary) })
	var c verify.Certificate
	switch {
	case p.Cases != nil:
		p.stage("translating the claim", func() { c = p.aboutValues(p.binary, p.binary.Cases(p.Cases)) })
	case p.Condition != nil:
		p.stage("translating the claim", func() { c = p.aboutLosing(p.binary.Condition(p.Condition)) })
	}
	if p.Cases == nil && (p.Condition == nil || p.solver.values) {
		truth, err := p.search()
		switch {
		case err != nil:
			panic(giveUp{err})
		case p.Condition == nil:
			return Answer{Theorem: truth}
		}
		c = p.aboutValues(p.binary, truth.Values()) // moves that split are proved in base 2
		p.stage("comparing the claim with the truth", func() { a.Counterexample = p.differs(truth) })
	} else {
		// A claim with a far exception is a large automaton, where the truth is small.
		if p.meter.attempt(p.Steps/32, func() { a = p.check(c) }) == nil {
			return a
		}
		a.Counterexample = p.againstTruth()
	}
	if a.Counterexample == nil {
		p.stage("checking the claim for all positions", func() { a = p.check(c) })
	}
	return a
}

// againstTruth gives a share of the budget to finding the truth, and returns the
// least position at which the claim differs from it, or nil.
func (p *prover) againstTruth() (least []int) {
	_ = p.meter.attempt(p.meter.left()/8, func() { // every caller has another way
		if truth, err := p.search(); err == nil {
			least = p.differs(truth)
		}
	})
	return least
}

func (p *prover) aboutLosing(losing *automaton.DFA) verify.Certificate {
	return verify.Certificate{Misere: p.Misere, Losing: verify.TableOf(losing), Ends: p.ends}
}

func (p *prover) aboutValues(g *verify.Game, values *automaton.DFA) verify.Certificate {
	c, table := p.aboutLosing(g.Zeros(values)), verify.TableOf(values)
	c.Values = &table
	return c
}

// check has the claim verified, with a certificate that stands for it.
func (p *prover) check(c verify.Certificate) Answer {
	c.Condition, c.Cases = p.Condition, p.Cases
	theorem, failure := verify.Check(p.binary, c)
	switch {
	case failure == nil:
		return Answer{Theorem: theorem}
	case failure.At == nil:
		return Answer{Reason: failure.Why}
	}
	return Answer{Counterexample: p.counterexample(failure.At)}
}

var errHuge = errors.New("the claim is false, but only at numbers past 2^63")

// counterexample returns a smallest one, given the positions that fail the test.
//
// A position may fail only because one of its options is wrong. One that no
// other precedes in the order in which play falls is wrong itself, and every
// position before it is right. If that order is not by the sum, the truth is
// sought as well, to compare the claim with it.
func (p *prover) counterexample(failing *automaton.DFA) (least []int) {
	g := p.binary
	if slices.ContainsFunc(p.ends[0].Weights, func(w int) bool { return w != 1 }) {
		least = p.againstTruth()
		if least != nil {
			return least
		}
	}
	for !failing.Empty() {
		least = g.Space.Least(failing)
		if least == nil {
			panic(giveUp{errHuge})
		}
		failing = g.Space.And(failing, g.Lower(p.ends, least))
	}
	return least
}

// differs returns the least position at which the claim and a theorem disagree.
func (p *prover) differs(truth *verify.Theorem) []int {
	g := truth.Game()
	var wrong *automaton.DFA
	if p.Condition != nil {
		wrong = g.Space.Xor(truth.Losing(), g.Condition(p.Condition))
	} else {
		wrong = g.Space.Minus(truth.Values(), g.Cases(p.Cases))
		wrong = g.Space.Exists(wrong, func(v automaton.Var) bool { return v == verify.Value })
	}
	least := g.Space.Least(wrong)
	if least == nil && !wrong.Empty() {
		panic(giveUp{errHuge})
	}
	return least
}

// Check runs the verifier alone, within a budget.
func Check(rule *notation.Rule, n automaton.Numeration, c verify.Certificate, steps int64) (a Answer) {
	m := newMeter("checking a certificate", steps)
	defer m.end()
	err := m.attempt(steps, func() {
		g := verify.Translate(rule, automaton.NewSpace(n, m.spend))
		var failure *verify.Failure
		a.Theorem, failure = verify.Check(g, c)
		if failure == nil {
			return
		}
		a.Reason = "the certificate is rejected: " + failure.Why
		if failure.At != nil {
			if least := g.Space.Least(failure.At); least != nil {
				a.Reason += ", at " + numbers.Label(least)
			}
		}
	})
	if err != nil {
		return Answer{Reason: "the certificate could not be checked: " + err.Error()}
	}
	return a
}
