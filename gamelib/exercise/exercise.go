// Package exercise checks a reader's answers. A check never panics, whatever
// the attempt does: it returns a [Result], whose text starts with "Correct" or
// "Not yet".
package exercise

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/equal"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// listLength is the most heaps given to a function that takes a list.
const listLength = 3

// A Result says whether an attempt is right and, if not, where it goes wrong.
type Result struct {
	Correct bool
	Detail  string
}

func (r Result) verdict() string {
	if r.Correct {
		return "Correct"
	}
	return "Not yet"
}

// String returns "Correct: " or "Not yet: ", and then the detail.
func (r Result) String() string { return r.verdict() + ": " + r.Detail }

// HTML returns the same words with a coloured bar beside them.
func (r Result) HTML() string {
	colour := "#e69f00"
	if r.Correct {
		colour = "#009e73"
	}
	return fmt.Sprintf(`<p class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid %s;padding:.3em .7em"><b>%s</b>: %s</p>`,
		colour, r.verdict(), html.EscapeString(r.Detail))
}

func notYet(format string, args ...any) Result { return Result{Detail: fmt.Sprintf(format, args...)} }

// Predict compares a prediction with the truth, and does not give the truth
// away. Text is compared without regard to case or surrounding space, integers
// whatever their types, and lists element by element.
func Predict(prediction, truth any) Result {
	p, isText := prediction.(string)
	t, wantsText := truth.(string)
	if equal.Values(prediction, truth) || isText && wantsText && strings.EqualFold(strings.TrimSpace(p), t) {
		return Result{true, fmt.Sprintf("the answer is %v.", truth)}
	}
	if isText {
		return notYet("the answer is not %q.", p)
	}
	return notYet("the answer is not %v.", prediction)
}

// Function compares an attempt with a reference on every input made of numbers
// from 0 to largest, and reports the smallest on which they differ. Each takes
// ints, or one array of ints such as a [gamelib.Pair], or one []int or ...int,
// which is given lists of up to three numbers. So a game's Value or Wins method
// can be the reference for an attempt on any fixed number of heaps. Inputs that
// the reference refuses with a [*gamelib.ArgumentError] are left out.
func Function(largest int, attempt, reference any) Result {
	f, err := smallcases.NewFunc(attempt)
	ref, refErr := smallcases.NewFunc(reference)
	if err := errors.Join(err, refErr); err != nil {
		return notYet("%v.", err)
	}
	if f.Arity != 0 && ref.Arity != 0 && f.Arity != ref.Arity {
		return notYet("your function takes %d numbers, and it should take %d.", f.Arity, ref.Arity)
	}
	return run(max(f.Arity, ref.Arity), largest, func(p []int) string {
		var want any
		if fault.Catch[*gamelib.ArgumentError](func() { want = ref.Call(p) }) != nil {
			return skip
		}
		if got := f.Call(p); !equal.Values(got, want) {
			return fmt.Sprintf("your function gives %v, and it should give %v", got, want)
		}
		return ""
	})
}

// Check is for attempts with more than one right answer. It calls ok, which
// takes the inputs that [Function] describes and returns a bool, and reports
// the smallest input on which it is false.
func Check(largest int, ok any) Result {
	f, err := smallcases.NewFunc(ok)
	if err != nil || !f.IsClaim() {
		return notYet("need a function from ints or one list of ints to a bool, not %T.", ok)
	}
	return run(f.Arity, largest, func(p []int) string {
		if !f.Call(p).(bool) {
			return "your answer is wrong"
		}
		return ""
	})
}

// HeapRule checks that a rule has the same moves as the reference game from
// every heap of 0 to largest.
func HeapRule(largest int, attempt func(n int, to func(...int)), reference *gamelib.Game[int]) Result {
	return run(1, largest, func(p []int) string {
		return compareMoves(p[0], attempt, reference)
	})
}

// PairRule is [HeapRule] for games on pairs.
func PairRule(largest int, attempt func(p gamelib.Pair, to func(...gamelib.Pair)), reference *gamelib.Game[gamelib.Pair]) Result {
	return run(2, largest, func(p []int) string {
		return compareMoves(gamelib.Pair(p), attempt, reference)
	})
}

func compareMoves[P comparable](p P, attempt func(P, func(...P)), reference *gamelib.Game[P]) string {
	if reference.Check(p) != nil {
		return skip
	}
	moves := func(g *gamelib.Game[P]) (keys, names []string) {
		for _, option := range g.Options(p) {
			// An empty heap that has no moves may be reported or left out.
			var parts []string
			for _, q := range option {
				var zero P
				if q != zero || reference.Check(q) != nil || len(reference.Options(q)) > 0 {
					parts = append(parts, g.Label(q))
				}
			}
			slices.Sort(parts)
			keys, names = append(keys, strings.Join(parts, "+")), append(names, g.Label(option...))
		}
		return keys, names
	}
	got, gotNames := moves(gamelib.New(attempt).SetLimit(100_000))
	want, wantNames := moves(reference)
	for i, k := range got {
		if !slices.Contains(want, k) {
			return "your rule moves to " + gotNames[i] + ", which is not allowed"
		}
	}
	for i, k := range want {
		if !slices.Contains(got, k) {
			return "your rule misses the move to " + wantNames[i]
		}
	}
	return ""
}

// skip is the complaint about an input that is not a position of the game.
const skip = "skip"

// run tries inputs of the given length, or lists if it is 0, until test
// complains or panics.
func run(arity, largest int, test func(p []int) (complaint string)) Result {
	space := smallcases.Space{Shortest: arity, Longest: arity, Max: largest}
	if arity == 0 {
		space.Shortest, space.Longest = 1, listLength
	}
	if largest < 0 || space.Size() > smallcases.Limit {
		return notYet("cannot try %v.", space)
	}
	task := walk.Start("checking an exercise", space.Size())
	defer task.End()
	checked := 0
	for p := range space.All() {
		task.Report(checked)
		switch complaint := guard(test, p); complaint {
		case "":
			checked++
		case skip:
		default:
			return notYet("at %s, %s.", numbers.Label(p), complaint)
		}
	}
	if checked == 0 {
		return notYet("there was nothing to check in %v.", space)
	}
	return Result{true, fmt.Sprintf("it passes all %d cases, with numbers up to %d.", checked, largest)}
}

func guard(test func([]int) string, p []int) (complaint string) {
	defer func() {
		if r := recover(); r != nil {
			complaint = fmt.Sprintf("the code stopped: %v", r)
		}
	}()
	return test(p)
}
