package prover

import (
	"fmt"
	"math"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
	"github.com/grundybook/grundybook/internal/numbers"
)

const (
	maxMeasures = 20_000 // candidates of one kind
	maxSamples  = 200
)

// A sample is one move, from a position to one of its parts.
type sample struct{ from, to []int }

// findEnds returns measures that show that play ends. It fits them to sample
// moves, and each move on which the verifier sees them fail is the next sample.
func findEnds(g *verify.Game) []verify.Measure {
	d := len(g.Tracks)
	ends := []verify.Measure{{Weights: slices.Repeat([]int{1}, d)}}
	kinds := measureKinds(g.Rule)
	var (
		samples    []sample
		candidates []verify.Measure
		rises      string // the first move on which the plain sum does not fall
	)
	for {
		stall := g.Ends(ends)
		if stall == nil {
			return ends
		}
		s, ok := witness(g, stall)
		if ok && slices.Equal(s.from, s.to) {
			panic(giveUp{fault.Cycle(numbers.Label(s.from))})
		}
		if rises == "" {
			rises = g.Rule.MoveString(stall.Move)
			if ok {
				rises += fmt.Sprintf(" (as in %s → %s)", numbers.Label(s.from), numbers.Label(s.to))
			}
		}
		samples = append(samples, s)
		ends = nil
		for ok && len(samples) <= maxSamples {
			ends = fit(candidates, samples, g.Space.Spend)
			if ends != nil || len(kinds) == 0 {
				break
			}
			candidates, kinds = append(candidates, kinds[0]()...), kinds[1:]
		}
		if ends == nil {
			panic(giveUp{fmt.Errorf("that play ends is out of reach: the move %s does not lower the sum of the numbers, "+
				"and no other sum or sequence of sums was found to fall on every move", rises)})
		}
	}
}

// witness returns the least move of a stall, if it fits an int.
func witness(g *verify.Game, stall *verify.Stall) (s sample, ok bool) {
	moves := g.Space.Every(stall.When)
	if len(moves.Vars) == 0 {
		moves = g.Domain
	}
	least := g.Space.Least(moves)
	if least == nil {
		return s, false
	}
	on := func(tracks []automaton.Var) []int {
		numbers := make([]int, len(tracks))
		for i, v := range tracks {
			if at := slices.Index(moves.Vars, v); at >= 0 {
				numbers[i] = least[at]
			}
		}
		return numbers
	}
	return sample{on(g.Tracks), on(stall.Part)}, true
}

// measureKinds lists the candidates by kind, from the easiest to read. Negative
// weights serve games that count up to a goal.
func measureKinds(rule *notation.Rule) []func() []verify.Measure {
	d, goal := len(rule.Names), 0
	rule.Walk(func(e *notation.Expr) {
		if e.Op == notation.Num {
			goal = max(goal, e.N, -e.N)
		}
	})
	widest := min(int(math.Pow(maxMeasures, 1/float64(d))), 200) - 1
	signed := max(1, min(widest/2, 2))
	kind := func(least, most, constant int) func() []verify.Measure {
		return func() []verify.Measure { return measures(d, least, most, constant) }
	}
	return []func() []verify.Measure{
		kind(0, 1, 0), kind(0, min(3, widest), 0), kind(0, widest, 0),
		kind(-signed, signed, 0), kind(-signed, signed, goal), kind(-signed, signed, 4*d*min(goal, math.MaxInt>>8)),
	}
}

// measures lists those with weights in a range, the lightest first.
func measures(d, least, most, constant int) []verify.Measure {
	all := [][]int{nil}
	for range d {
		var longer [][]int
		for _, w := range all {
			for x := most; x >= least; x-- {
				longer = append(longer, append(slices.Clip(w), x))
			}
		}
		all = longer
	}
	size := func(w []int) (sum int) {
		for _, x := range w {
			sum += max(x, -x)
		}
		return sum
	}
	slices.SortStableFunc(all, func(a, b []int) int { return size(a) - size(b) })
	list := []verify.Measure{{Weights: slices.Repeat([]int{1}, d)}}
	for _, w := range all {
		list = append(list, verify.Measure{Weights: w, Constant: constant})
	}
	return list
}

// fit returns a sequence of candidates that falls on every sample, or nil.
func fit(candidates []verify.Measure, samples []sample, spend func(int)) (ends []verify.Measure) {
	at := func(m verify.Measure, position []int) int {
		sum := m.Constant
		for i, n := range position {
			sum += m.Weights[i] * n
		}
		return sum
	}
	for len(samples) > 0 {
		spend(16 * len(candidates))
		best, rest := -1, samples
		for i, m := range candidates {
			if slices.ContainsFunc(samples, func(s sample) bool { return at(m, s.to) > at(m, s.from) || at(m, s.to) < 0 }) {
				continue
			}
			spend(16 * len(samples))
			level := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return at(m, s.to) < at(m, s.from) })
			if len(level) == 0 {
				return append(ends, m)
			}
			if best < 0 && len(level) < len(samples) {
				best, rest = i, level
			}
		}
		if best < 0 {
			return nil
		}
		ends, samples = append(ends, candidates[best]), rest
	}
	return ends
}
