// Package proof proves who loses a game, and its nim-values, for all positions
// at once. The game is a rule as text, in the notation of package rule.
//
//	p := proof.Losing("(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)")
//	p.Proved()                 // true: an automaton on Fibonacci digits
//	p.WinningMoves(1e18, 1e17) // at once
//
// A search guesses an automaton that reads the digits of a position. A separate
// verifier then carries out the two-step test on it for all positions, and
// checks that play ends. Only that verifier makes a [Result] proved. The proof
// is about whole numbers, which never overflow.
//
// No method proves every rule. Finding no proof is a result with a reason; a
// rule or claim that makes no sense panics with a [*gamelib.ArgumentError].
package proof

import (
	"math"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/prover"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
)

// A Claim is a statement about a rule. With neither Losing nor Value, it asks
// for the losing positions to be found.
type Claim struct {
	Rule   string
	Misere bool // whoever moves last loses
	// Losing is a condition that holds exactly where the mover loses: "a^b == 0".
	Losing string
	// Value is the nim-value. It may have cases, of which the first that applies
	// counts: "n+1 if n%4 == 3; n".
	Value string
	// FindValues asks for the nim-values to be found, not only who loses.
	FindValues bool
	// Effort multiplies the budget, and is at most 1000. At 0 or 1 the search
	// gives up after a few seconds. The budget counts steps, not time, so a
	// result is the same on every machine.
	Effort float64
}

const (
	maxEffort = 1000
	maxMoves  = 100_000
)

// A Result is a proof, a counterexample, or the reason why there is neither. It
// never changes, and may be shared between goroutines.
type Result struct {
	claim  Claim
	rule   *notation.Rule
	notes  []string
	answer prover.Answer
}

// Losing finds the positions in which the mover loses, and proves it.
func Losing(rule string) *Result { return Prove(Claim{Rule: rule}) }

// MisereLosing is [Losing] for misère play.
func MisereLosing(rule string) *Result { return Prove(Claim{Rule: rule, Misere: true}) }

// Values finds the nim-values, and proves them.
func Values(rule string) *Result { return Prove(Claim{Rule: rule, FindValues: true}) }

// LosesIf proves that the mover loses exactly where a condition holds, or finds
// the smallest counterexample.
func LosesIf(rule, condition string) *Result {
	return Prove(Claim{Rule: rule, Losing: stated(condition)})
}

// ValueIs proves that an expression is the nim-value, or finds the smallest
// counterexample.
func ValueIs(rule, expression string) *Result {
	return Prove(Claim{Rule: rule, Value: stated(expression)})
}

func stated(claim string) string {
	if strings.TrimSpace(claim) == "" {
		panic(fault.Argument("the claim is empty"))
	}
	return claim
}

// Prove proves or refutes a claim. It reports its progress, and can be
// interrupted, like any long computation of the library.
func Prove(c Claim) *Result {
	r, q, err := parse(c)
	if err == nil {
		r.answer, err = prover.Prove(q)
	}
	fault.Must(err)
	return r
}

// parse returns a result with no answer yet, and the question that it stands for.
func parse(c Claim) (r *Result, q prover.Question, err error) {
	switch {
	case c.Losing != "" && c.Value != "":
		return nil, q, fault.Argument("a claim is about who loses or about the value, not both")
	case c.Misere && (c.Value != "" || c.FindValues):
		return nil, q, fault.Argument("nim-values belong to normal play; in misère play, claim who loses")
	case math.IsNaN(c.Effort) || c.Effort < 0 || c.Effort > maxEffort:
		return nil, q, fault.Argument("the effort must be from 0 to %d, not %v", maxEffort, c.Effort)
	}
	q = prover.Question{Misere: c.Misere, Values: c.FindValues, Steps: prover.Steps}
	if c.Effort > 0 {
		q.Steps = int64(c.Effort * prover.Steps)
	}
	q.Rule, err = notation.Parse(c.Rule)
	switch {
	case err == nil && c.Losing != "":
		q.Condition, err = q.Rule.ParseCondition(c.Losing)
	case err == nil && c.Value != "":
		q.Cases, err = q.Rule.ParseCases(c.Value)
	}
	if err != nil {
		return nil, q, err
	}
	claimed := []*notation.Expr{q.Condition}
	for _, one := range q.Cases {
		claimed = append(claimed, one.Value, one.If)
	}
	return &Result{claim: c, rule: q.Rule, notes: slices.Concat(q.Rule.Notes, notation.Notes(claimed...))}, q, nil
}

// Proved reports whether the verifier has passed a certificate.
func (r *Result) Proved() bool { return r.answer.Theorem != nil }

// Counterexample returns the numbers of a position at which the claim is false,
// or nil. It has the least sum, and of those it is the first in lexicographic
// order. Where a move can raise the sum and the truth is itself out of reach, a
// far counterexample is instead the first in the order in which play falls.
func (r *Result) Counterexample() []int { return slices.Clone(r.answer.Counterexample) }

// Reason names what is out of reach. It is empty if there is a proof or a
// counterexample.
func (r *Result) Reason() string { return r.answer.Reason }

// theorem returns what was proved, having checked that the numbers are a position.
func (r *Result) theorem(position []int) *verify.Theorem {
	t := r.mustBeProved()
	fault.Must(prover.CheckPosition(t, position))
	return t
}

func (r *Result) mustBeProved() *verify.Theorem {
	if !r.Proved() {
		panic(fault.Argument("there is no proof to answer from. %s", r.verdict()))
	}
	return r.answer.Theorem
}

// Loses reports whether the mover loses a position, in time linear in its
// digits. Like the methods below, it needs a proof.
func (r *Result) Loses(position ...int) bool { return prover.Loses(r.theorem(position), position) }

// Value returns the nim-value of a position. It needs a proof about values.
func (r *Result) Value(position ...int) int {
	t := r.theorem(position)
	if t.Values() == nil {
		panic(fault.Argument("this proof is about who loses; for the nim-values use proof.Values or proof.ValueIs"))
	}
	return prover.Value(t, position)
}

// WinningMoves returns every winning move as the numbers that it leaves, sorted
// and without repeats. It refuses to list more than 100,000.
func (r *Result) WinningMoves(position ...int) [][]int {
	moves, complete := prover.MovesTo(r.theorem(position), position, 0, maxMoves)
	if !complete {
		panic(prover.Unlisted(moves, maxMoves))
	}
	return moves
}

// Matches reports whether a condition is shown to hold in exactly the positions
// that were proved to lose. It is false too if the numeration of the proof
// cannot express the condition.
func (r *Result) Matches(condition string) bool {
	t := r.mustBeProved()
	e, err := r.rule.ParseCondition(condition)
	fault.Must(err)
	return prover.Describes(t, e)
}
