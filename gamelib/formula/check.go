package formula

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/gamelib/internal/subject"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Half is one of the two things that the mex condition asks of a position.
type Half string

// The halves. For a claim about who loses, read "losing" for the value 0.
const (
	// Reaches asks that every value below the position's be one move away.
	Reaches Half = "every smaller value is one move away"
	// Avoids asks that no move keep the position's value.
	Avoids Half = "no move keeps the value"
)

// A Report says whether a claim meets the mex condition, and if not, where.
type Report struct {
	Holds bool
	// Position is the one with the smallest total at which the condition fails,
	// and Half is the half that fails there.
	Position []int
	Half     Half
	// Move holds the parts left by a move that keeps the value, if Avoids fails.
	Move [][]int
	// Missing is the least value that no move reaches, if Reaches fails.
	Missing int
	// Checked counts the positions tried, and Scope says which were on offer.
	Checked int
	Scope   string

	why string
}

// Check tries the mex condition for a claim at every position of g with numbers
// from 0 to largest, smallest total first. It asks g for its moves and not for
// its values, so it follows the proof that the claim would need.
//
// The claim gives values or says where the player to move loses. It is a
// function such as func(a, b int) int or func(p [3]int) bool, a [*Formula], or
// text in the notation of rules, such as "a ^ b" or "n%4 == 0". In text the
// numbers are called as in the rule or struct, or else n, or a, b, c, …
// A claim about who loses says nothing of sums, so a move that leaves several
// parts is judged by g's own values.
func Check[P comparable](g *gamelib.Game[P], largest int, claim any) *Report {
	return check(subject.Of(g), largest, claim, false)
}

// CheckMisere is [Check] for a claim about who loses when the last to move loses.
func CheckMisere[P comparable](g *gamelib.Game[P], largest int, claim any) *Report {
	return check(subject.Of(g), largest, claim, true)
}

// A checker holds a claim, which gives 1 for losing if it is a condition.
type checker struct {
	game              *subject.Game
	claim             func(p []int) int
	condition, misere bool
	budget            *walk.Budget
}

func check(g *subject.Game, largest int, claim any, misere bool) *Report {
	c := &checker{game: g, misere: misere}
	c.read(claim)
	if misere && !c.condition {
		panic(fault.Argument("under the misère rule a claim must say who loses, and not give values"))
	}
	space := smallcases.Space{Shortest: len(g.Names), Longest: len(g.Names), Max: largest}
	space.MustFit()
	c.budget = walk.Start("checking a formula", space.Size())
	defer c.budget.End()
	r := &Report{Holds: true, Scope: space.String()}
	for p := range space.All() {
		if !g.Legal(p) {
			continue
		}
		r.Checked++
		c.budget.At(r.Checked)
		if c.condition {
			c.outcome(p, r)
		} else {
			c.value(p, r)
		}
		if r.Half != "" {
			r.Holds, r.Position = false, slices.Clone(p)
			break
		}
	}
	if r.Checked == 0 {
		panic(fault.Argument("the game has no position among %v", space))
	}
	return r
}

func (c *checker) read(claim any) {
	names := c.game.Names
	switch claim := claim.(type) {
	case *Formula:
		claim.mustExist()
		c.claim, c.condition = func(p []int) int { return claim.At(p...) }, claim.IsCondition()
	case string:
		c.readText(claim)
	default:
		f, err := smallcases.NewFunc(claim)
		if err != nil || !f.IsClaim() && !f.IsNumber() || f.Arity != 0 && f.Arity != len(names) {
			panic(fault.Argument("a claim must be text, a formula, or like func(%s int) int or bool, but this is %T",
				strings.Join(names, ", "), claim))
		}
		c.condition = f.IsClaim()
		c.claim = func(p []int) int {
			defer smallcases.Blame("the claim", &p)
			switch answer := f.Call(p); answer {
			case true:
				return 1
			case false:
				return 0
			default:
				return answer.(int)
			}
		}
	}
}

func (c *checker) readText(text string) {
	r := c.game.Rule
	if r == nil {
		r = notation.Over(c.game.Names...)
	}
	cases, err := r.ParseCases(text)
	if condition, notOne := r.ParseCondition(text); notOne == nil {
		cases, c.condition = []notation.Case{{Value: condition}}, true
	} else if err != nil {
		panic(fault.Argument("%v", err))
	}
	c.claim = func(p []int) int {
		v, applies, err := notation.EvalCases(cases, p)
		if err != nil {
			panic(fault.Argument("the claim fails at %s: %v", numbers.Label(p), err))
		}
		if !applies {
			panic(fault.Argument("no case of the claim applies at %s", numbers.Label(p)))
		}
		return v
	}
}

// moves returns the first move from p that found accepts, and whether there is one.
func (c *checker) moves(p []int, found func(parts []int) bool) (move [][]int, ok bool) {
	c.game.EachMove(p, c.budget, func(parts []int) {
		if !ok && found(parts) {
			move, ok = slices.Collect(slices.Chunk(slices.Clone(parts), len(p))), true
		}
	})
	return move, ok
}

func leaves(move [][]int) string {
	var parts []string
	for _, p := range move {
		parts = append(parts, numbers.Label(p))
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, " + ")
}

func (c *checker) claimedValue(p []int) int {
	v := c.claim(p)
	if v < 0 {
		panic(fault.Argument("the claim gives %d at %s, but no value is negative", v, numbers.Label(p)))
	}
	return v
}

func (c *checker) value(p []int, r *Report) {
	claimed := c.claimedValue(p)
	var reached []int
	move, keeps := c.moves(p, func(parts []int) bool {
		v := 0
		for part := range slices.Chunk(parts, len(p)) {
			v ^= c.claimedValue(part)
		}
		reached = append(reached, v)
		return v == claimed
	})
	if keeps {
		r.Half, r.Move = Avoids, move
		r.why = fmt.Sprintf("No move may keep the value, but the claim gives %d both to %s and to %s, one move away.",
			claimed, numbers.Label(p), leaves(move))
	} else if mex := gamelib.Mex(reached...); mex < claimed {
		r.Half, r.Missing = Reaches, mex
		r.why = fmt.Sprintf("Every smaller value must be one move away, "+
			"but the claim gives %d to %s, and no move reaches %d.",
			claimed, numbers.Label(p), mex)
	}
}

func (c *checker) outcome(p []int, r *Report) {
	stuck := true
	move, wins := c.moves(p, func(parts []int) bool {
		stuck = false
		switch {
		case len(parts) == len(p):
			return c.claim(parts) == 1
		case c.misere:
			return !c.game.MisereWins(parts)
		}
		return c.game.Value(parts) == 0
	})
	switch loses := c.claim(p) == 1; {
	case stuck && c.misere && loses:
		r.Half = Avoids
		r.why = "Whoever cannot move has won under the misère rule, but the claim calls " +
			numbers.Label(p) + " losing."
	case loses && wins:
		r.Half, r.Move = Avoids, move
		r.why = fmt.Sprintf("No move may lead from losing to losing, "+
			"but the claim calls %s losing, and it moves to %s, which is losing too.",
			numbers.Label(p), leaves(move))
	case !loses && !wins && (!stuck || !c.misere):
		r.Half = Reaches
		r.why = fmt.Sprintf("A winning position needs a move to a losing one, "+
			"but the claim calls %s winning, and it has none.",
			numbers.Label(p))
	}
}

func (r *Report) sentences() (verdict, grounds string) {
	if r.Holds {
		return "Both halves of the mex condition hold.",
			fmt.Sprintf("Checked at %d positions: %s. That is no proof for larger ones.", r.Checked, r.Scope)
	}
	return "False at " + numbers.Label(r.Position) + ".", r.why
}

// String gives the verdict, and the half and the move by which a claim fails.
func (r *Report) String() string {
	verdict, grounds := r.sentences()
	return verdict + " " + grounds
}

// HTML is [Report.String] as a paragraph.
func (r *Report) HTML() string {
	verdict, grounds := r.sentences()
	return paragraph + "<strong>" + html.EscapeString(verdict) + "</strong> " + html.EscapeString(grounds) + "</p>"
}

// MustHold returns r, or panics with a [*gamelib.AssertionError] if the claim failed.
func (r *Report) MustHold() *Report {
	if !r.Holds {
		panic(fault.Assertion("%v", r))
	}
	return r
}
