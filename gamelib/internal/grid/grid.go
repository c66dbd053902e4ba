// Package grid tabulates a rule given as text on a box of positions.
//
// Outcomes come from a sieve, a bit a position. In an order in which every move
// goes down, the next position that is not yet marked loses, and everything
// that can move to it is marked. The work is then in proportion to the moves
// into losing positions, and most of it is done a word at a time:
//
//   - a step, which moves by a fixed vector, shifts a whole row; short ones
//     within a row are looked up for eight positions at once;
//   - a ray keeps, for each row, which lines have met a losing position, so it
//     costs two shifts however long it is;
//   - a ray whose step is one of the numbers that stay is marked point by point;
//   - any other move is solved for the positions that it can come from, which
//     lie in runs, and its conditions are evaluated on many of those at once;
//   - if that is a ray across rows, a row with many losing positions is instead
//     shifted onto each later row, which leaves few moves to evaluate;
//   - a move for which that fails is tried from the positions that the others
//     leave unmarked, until one wins.
//
// Nim-values come from the same sieve: the positions of value v are the losing
// ones of the game without those of smaller values. Where a move would have to be
// tried they are evaluated position by position, as are the outcomes of a rule
// that splits.
package grid

import (
	"math"
	"runtime"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/shape"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// MaxOutcomes is the most positions in a table of outcomes.
var MaxOutcomes = map[bool]int{false: 1 << 34, true: 1 << 31}[runtime.GOARCH == "wasm"]

// MaxValues is the most positions in a table of values.
const MaxValues = 1 << 26

// A Solver makes the tables of one rule. Goroutines may share it.
type Solver struct {
	rule    *notation.Rule
	program *notation.Program
	pieces  []shape.Piece // nil if they are out of reach
	frame   *shape.Frame  // nil unless the rule has an order and does not split
}

// New studies the shape of a rule.
func New(r *notation.Rule) *Solver {
	s := &Solver{rule: r, program: r.Compile()}
	pieces, ok := shape.Pieces(r)
	if ok && !r.Splits() {
		s.frame = shape.Order(r, pieces, len(r.Names)-1)
	}
	s.pieces = pieces
	return s
}

// Pieces returns the linear pieces of the rule, or nil.
func (s *Solver) Pieces() []shape.Piece { return s.pieces }

// Quick reports whether the rule has an order and is linear throughout, so that
// its outcomes cost little more than their number.
func (s *Solver) Quick() bool {
	return s.frame != nil && !slices.ContainsFunc(s.pieces, func(p shape.Piece) bool {
		return p.Atoms != nil || p.Checks != nil && p.Vars != 0
	})
}

// Volume returns the number of points below bounds, or math.MaxInt if that is
// more.
func Volume(bounds []int) int {
	if slices.Min(bounds) <= 0 {
		return 0
	}
	volume := 1
	for _, n := range bounds {
		if n > math.MaxInt/volume {
			return math.MaxInt
		}
		volume *= n
	}
	return volume
}

// Bits are the outcomes of the positions whose numbers are below some bounds.
type Bits struct {
	bounds []int
	frame  *shape.Frame // nil if the box is in the position's own numbers
	box    box
	losing row
}

// Losing reports whether the mover loses at a position below the bounds. It is
// false for what is not a position.
func (t *Bits) Losing(position []int) bool {
	if t.frame == nil {
		return t.losing.has(t.box.index(position))
	}
	var point [notation.MaxNumbers]int
	t.frame.Into(point[:], position)
	return t.losing.has(t.box.index(point[:]))
}

// Each calls yield with the losing positions in lexicographic order, in a slice
// that it reuses.
func (t *Bits) Each(yield func(position []int)) {
	if Volume(t.bounds) == 0 {
		return
	}
	last := len(t.bounds) - 1
	position := make([]int, last+1)
	budget := walk.Start("listing positions", Volume(t.bounds))
	defer budget.End()
	visit := func(x int) {
		position[last] = x
		yield(position)
	}
	for more := true; more; more = Advance(position[:last], t.bounds[:last]) {
		position[last] = 0
		if t.frame != nil {
			for ; position[last] < t.bounds[last]; position[last]++ {
				if t.Losing(position) {
					yield(position)
				}
			}
			budget.Spend(t.bounds[last])
			continue
		}
		const stretch = 1 << 16
		words := t.losing[t.box.index(position)>>6:][:t.box.words]
		words[:min(len(words), stretch/64)].each(t.bounds[last], visit)
		budget.Spend(min(stretch, t.bounds[last]))
		for from := stretch; from < t.bounds[last]; from += stretch {
			words[from/64:].each(min(stretch, t.bounds[last]-from), func(x int) { visit(from + x) })
			budget.Spend(stretch)
		}
	}
}

// Outcomes finds who wins every position whose numbers are below bounds. It
// returns nil if it must leave that to a search: when play leaves any box that
// it can find, may not end, or splits in misère play. It counts a step for
// about a word's work, and gives the budget its progress in positions. It
// panics with gamelib's errors if arithmetic fails or the table is too large.
func (s *Solver) Outcomes(bounds []int, misere bool, budget *walk.Budget) *Bits {
	t := &Bits{bounds: slices.Clone(bounds)}
	if s.admit(bounds, MaxOutcomes, "outcomes") == 0 {
		return t
	}
	p := s.planAlongLongest(bounds, budget)
	if p == nil {
		p = s.plan(bounds, MaxOutcomes, budget)
	}
	if p == nil {
		p = s.planMixed(bounds, budget)
	}
	if p != nil {
		t.box, t.losing = p.box, p.outcomes(misere, budget)
		if !p.frame.Plain() {
			t.frame = p.frame
		}
	} else if b, ok := newBox(t.bounds, MaxOutcomes); ok && s.rule.Splits() {
		t.box, t.losing = b, s.splitOutcomes(b, misere, budget)
	}
	if t.losing == nil {
		return nil
	}
	return t
}

// turnedFrom is the volume from which the padding of short rows matters.
var turnedFrom = 1 << 16

// planAlongLongest returns a plan whose rows run along the longest side, if they
// would otherwise be mostly padding and the rule has such an order; or else nil.
func (s *Solver) planAlongLongest(bounds []int, budget *walk.Budget) *plan {
	const short = 8
	if s.frame == nil || Volume(bounds) < turnedFrom {
		return nil
	}
	longest := slices.Index(bounds, slices.Max(bounds))
	if width := bounds[s.frame.Axes[len(bounds)-1]]; width > short || width == bounds[longest] {
		return nil
	}
	turned := *s
	turned.frame = shape.Order(s.rule, s.pieces, longest)
	if turned.frame == nil || turned.frame.Sum >= 0 || turned.frame.Axes[len(bounds)-1] != longest {
		return nil
	}
	return turned.plan(bounds, MaxOutcomes, budget)
}

// Values is [Solver.Outcomes] for nim-values, which it returns in lexicographic
// order, with -1 for what is not a position. In misère play a position with no
// move has the value 1.
func (s *Solver) Values(bounds []int, misere bool, budget *walk.Budget) []int32 {
	if s.admit(bounds, MaxValues, "values") == 0 {
		return []int32{}
	}
	if values := s.windowValues(bounds, misere, budget); values != nil {
		return values
	}
	if p := s.plan(bounds, 16*MaxValues, budget); p != nil {
		return p.values(misere, budget)
	}
	return s.forwardValues(bounds, misere, budget)
}

func (s *Solver) admit(bounds []int, most int, what string) int {
	if len(bounds) != len(s.rule.Names) {
		panic(fault.Argument("a position has %d numbers, not %d", len(s.rule.Names), len(bounds)))
	}
	volume := Volume(bounds)
	if volume > most {
		asked := numbers.Label(bounds)
		panic(fault.Limit("positions in a table of "+what, most, "all those below %s were asked for", asked))
	}
	return volume
}

// spans returns the ranges of the numbers below bounds.
func spans(bounds []int) []notation.Span {
	spans := make([]notation.Span, len(bounds))
	for i, n := range bounds {
		spans[i].Hi = n - 1
	}
	return spans
}
