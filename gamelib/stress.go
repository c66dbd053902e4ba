package gamelib

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/equal"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// The bounds of a stress test.
const (
	exhaustiveCases = 5000    // tried before any random case
	randomCases     = 1000    // unless Inputs says otherwise
	smallerCases    = 100_000 // tried to show that a failure is the smallest
)

// Inputs describes the cases of a stress test.
type Inputs struct {
	// Min and Max bound each number. Keep Max within the brute force's reach.
	Min, Max int
	// Heaps is the most numbers in a list, if both functions take lists; 0 means 4.
	Heaps int
	// Random is the number of random cases; 0 means 1000.
	Random int
	// Seed picks the random cases, which are the same on every run.
	Seed int
}

// A StressResult says whether two functions agreed, and if not, where.
type StressResult struct {
	Passed bool
	// Input is the smallest that was found on which they differ. Want is the
	// brute force's answer there, and Got the solution's, or its panic.
	Input     []int
	Want, Got string
	// Smallest says that no input with a smaller total fails. If it is false,
	// Input was shrunk from a random case, and there were too many to try.
	Smallest bool
	// Exhaustive and Random count the cases of each kind that agreed.
	Exhaustive, Random int

	small, all smallcases.Space
}

// Stress compares a solution with a brute force: on every small input, smallest
// total first, and then on random ones. A random failure is shrunk.
//
// Each function takes ints, or one array, []int or ...int, and may return
// anything that [AssertEqual] compares. So a game's Wins or Value method will do
// as the brute force. Inputs that it refuses with an [*ArgumentError] are left
// out. A panic of the solution is a wrong answer; one of the brute force goes on.
func Stress(solution, bruteForce any, in Inputs) *StressResult {
	s := newStress(solution, bruteForce, in)
	s.budget = walk.Start("stress testing", 0)
	defer s.budget.End()
	r := s.result
	for p := range r.small.All() {
		if s.fails(p, &r.Exhaustive) {
			s.minimise()
			return r
		}
	}
	random := rand.New(rand.NewPCG(uint64(in.Seed), 5))
	for i := 0; i < s.random && r.small != r.all; i++ {
		if s.fails(s.draw(random), &r.Random) {
			s.shrink()
			s.minimise()
			return r
		}
	}
	if r.Exhaustive+r.Random == 0 {
		panic(fault.Argument("the brute force refused every input that was tried from %v", r.all))
	}
	r.Passed = true
	return r
}

type stress struct {
	solution, bruteForce smallcases.Func
	random               int
	result               *StressResult
	budget               *walk.Budget
}

func newStress(solution, bruteForce any, in Inputs) *stress {
	f, err := smallcases.NewFunc(solution)
	brute, bruteErr := smallcases.NewFunc(bruteForce)
	fault.Must(errors.Join(err, bruteErr))
	switch {
	case f.Arity != 0 && brute.Arity != 0 && f.Arity != brute.Arity:
		panic(fault.Argument("the solution takes %d numbers, and the brute force %d", f.Arity, brute.Arity))
	case max(f.Arity, brute.Arity) > smallcases.MaxLength:
		panic(fault.Limit("numbers in an input", smallcases.MaxLength, ""))
	case in.Min < 0 || in.Max <= in.Min || in.Max > 1<<56:
		panic(fault.Argument("the inputs need 0 ≤ Min < Max ≤ 2^56, not Min %d and Max %d", in.Min, in.Max))
	case in.Heaps < 0 || in.Heaps > smallcases.MaxLength:
		panic(fault.Argument("the number of heaps must be between 1 and %d, not %d", smallcases.MaxLength, in.Heaps))
	case in.Random < 0 || in.Random > smallcases.Limit:
		panic(fault.Argument("the number of random cases must be between 1 and %d, not %d",
			smallcases.Limit, in.Random))
	}
	all := smallcases.Space{Shortest: 1, Longest: cmp.Or(in.Heaps, 4), Min: in.Min, Max: in.Max}
	if arity := max(f.Arity, brute.Arity); arity > 0 {
		all.Shortest, all.Longest = arity, arity
	}
	small := all
	small.Longest, small.Max = max(all.Shortest, min(all.Longest, 4)), min(all.Max, all.Min+exhaustiveCases)
	for small.Size() > exhaustiveCases {
		small.Max--
	}
	return &stress{f, brute, cmp.Or(in.Random, randomCases), &StressResult{small: small, all: all}, nil}
}

// fails records p if the functions differ on it, and otherwise counts it in agreed.
func (s *stress) fails(p []int, agreed *int) bool {
	s.budget.Spend(64) // a brute force is slow
	want, refused := s.expected(p)
	if refused {
		return false
	}
	got, stopped := s.actual(p)
	if !stopped && equal.Values(got, want) {
		*agreed++
		return false
	}
	s.result.Input, s.result.Want, s.result.Got = slices.Clone(p), fmt.Sprint(want), fmt.Sprint(got)
	return true
}

func (s *stress) expected(p []int) (want any, refused bool) {
	defer smallcases.Blame("the brute force", &p)
	err := fault.Catch[*ArgumentError](func() { want = s.bruteForce.Call(p) })
	return want, err != nil
}

func (s *stress) actual(p []int) (got any, stopped bool) {
	defer func() {
		if r := recover(); r != nil {
			got, stopped = fmt.Sprint("panic: ", r), true
		}
	}()
	return s.solution.Call(p), false
}

// draw favours what solutions get wrong: the bounds, equal and nearly equal
// numbers, and powers of two.
func (s *stress) draw(r *rand.Rand) []int {
	all := s.result.all
	p := make([]int, all.Shortest+r.IntN(all.Longest-all.Shortest+1))
	span := all.Max - all.Min + 1
	for i := range p {
		n := all.Min + r.IntN(span)
		switch r.IntN(10) {
		case 0:
			n = []int{all.Min, all.Min + 1, all.Max}[r.IntN(3)]
		case 1:
			n = 1<<r.IntN(bits.Len(uint(all.Max))) + r.IntN(3) - 1
		case 2:
			n = all.Min + r.IntN(1+span>>r.IntN(bits.Len(uint(span))))
		case 3, 4:
			if i > 0 {
				n = p[r.IntN(i)] + []int{0, 0, 1, -1}[r.IntN(4)]
			}
		}
		p[i] = min(max(n, all.Min), all.Max)
	}
	return p
}

// shrink drops and lowers the numbers of the failing input while it still fails.
func (s *stress) shrink() {
	for tries, shrunk := 0, true; shrunk && tries < smallerCases; {
		shrunk = slices.ContainsFunc(s.smaller(s.result.Input), func(p []int) bool {
			tries++
			return s.fails(p, new(int))
		})
	}
}

// smaller lists p less one or two numbers, and with one or all of them lowered.
func (s *stress) smaller(p []int) (all [][]int) {
	space := s.result.all
	for i := range p {
		for j := i; j < len(p); j++ {
			q := slices.Delete(slices.Clone(p), j, j+1)
			if i < j {
				q = slices.Delete(q, i, i+1)
			}
			if len(q) >= space.Shortest {
				all = append(all, q)
			}
		}
	}
	for step := 1 << bits.Len(uint(slices.Max(p)-space.Min)); step > 0; step /= 2 {
		together := slices.Clone(p)
		for i, n := range p {
			if n-step >= space.Min {
				q := slices.Clone(p)
				q[i], together[i] = n-step, n-step
				all = append(all, q)
			}
		}
		if !slices.Equal(together, p) {
			all = append(all, together)
		}
	}
	return all
}

// minimise tries the inputs in order until one fails, if that is within reach.
func (s *stress) minimise() {
	r, tries := s.result, 0
	for p := range r.all.All() {
		if tries++; tries > smallerCases {
			return
		}
		if s.fails(p, new(int)) {
			r.Smallest = true
			return
		}
	}
}

// String gives the failing input with both answers, or says what was tried.
func (r *StressResult) String() string {
	if r.Passed {
		text := fmt.Sprintf("No difference in %s: %v", numbers.Count(r.Exhaustive+r.Random, "case"), r.small)
		if r.Random > 0 {
			text += fmt.Sprintf(", and %d drawn from %v", r.Random, r.all)
		}
		return text + "."
	}
	which := "the smallest that fails"
	if !r.Smallest {
		which = "the smallest found"
	}
	return fmt.Sprintf("Wrong answer.\ninput:    %s (%s)\nexpected: %s\nactual:   %s",
		numbers.Label(r.Input), which, r.Want, r.Got)
}

// MustPass returns r, or panics with an [*AssertionError] if the functions differed.
func (r *StressResult) MustPass() *StressResult {
	if !r.Passed {
		panic(fault.Assertion("at %s the solution gives %s, and the brute force %s",
			numbers.Label(r.Input), r.Got, r.Want))
	}
	return r
}
