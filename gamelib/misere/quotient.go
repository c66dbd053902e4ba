package misere

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/quotient"
)

// A Quotient does for sums of one game's positions what nim-values do in normal
// play (Plambeck and Siegel, arXiv:math/0609825). Each position has an element
// of a finite commutative monoid, a sum has the product of its parts' elements,
// and the element decides who wins. Two sums have the same element exactly when
// no further sum of these positions tells them apart.
//
// It is verified for every sum of the positions that it covers. An element is
// written as a product of generators, such as "ab^2", and the identity as "1".
// A Quotient is not safe for concurrent use.
type Quotient[P comparable] struct {
	Game  string
	Order int // the number of elements
	// Growth lists the positions that made the quotient larger, in turn.
	Growth []Growth[P]
	// Stopped is the limit that ended the search early, or nil.
	Stopped error

	// The quotient of a heap game covers the heaps below Heaps. If it is Proved
	// it covers all, and from Preperiod on their elements repeat with Period.
	Heaps             int
	Proved            bool
	Preperiod, Period int
	Certificate       *Certificate // nil unless Proved

	monoid  *quotient.Monoid
	parts   []P
	index   map[P]int // it may have later parts too
	label   func(...P) string
	form    func(P) P // the game's canonical form, by which index knows a part; may be nil
	ofHeaps bool
}

// A Certificate is the finite check behind a proved period: that heaps n and
// n+Period have the same element for From ≤ n < To. The periodicity theorem for
// quotients asks for the same bounds as those for nim-values, which package
// period explains under the same names.
type Certificate struct {
	Theorem string `json:"theorem"` // "window" or "guy-smith"
	Reach   int    `json:"reach"`
	From    int    `json:"from"`
	To      int    `json:"to"`
}

// A Growth gives the size of a quotient once it has taken in a position.
type Growth[P comparable] struct {
	At            P
	Order, Losing int
}

// Quotient returns the quotient of the given positions and of all that play can
// reach from them.
//
// Some quotients are infinite, so the search has a budget, which grows with the
// game's limit. When that is spent, the result is the last quotient verified.
func (s *Solver[P]) Quotient(positions ...P) *Quotient[P] {
	s.prepare(positions)
	s.asked = newGrowing(s.game)
	s.asked.addAll(positions, fullEffort)
	return s.asked.result()
}

// HeapQuotient is [Solver.Quotient] for heaps 0 to n-1 of a heap game. For an
// octal game or a finite subtraction game it stops as soon as it has proved a
// period, and then covers every heap.
func (s *Solver[P]) HeapQuotient(n int) *Quotient[P] {
	s.prepare(nil)
	w, ok := any(newGrowing(s.game)).(*growing[int])
	if !ok {
		panic(fault.Argument("HeapQuotient needs a game played on heaps; give other positions to Quotient"))
	}
	if n < 0 {
		panic(fault.Argument("there is no quotient of %d heaps", n))
	}
	s.asked = any(w).(*growing[P])
	addHeaps(w, n, fullEffort)
	return s.asked.result()
}

// LastQuotient returns what the latest call of [Solver.Quotient] or
// [Solver.HeapQuotient] had verified when it ended, even by an interrupt.
func (s *Solver[P]) LastQuotient() *Quotient[P] {
	s.prepare(nil)
	if s.asked == nil {
		return newGrowing(s.game).result()
	}
	return s.asked.result()
}

func (q *Quotient[P]) elementOf(p P) (quotient.Element, bool) {
	if n, isHeap := any(p).(int); isHeap && q.Proved && n >= q.Preperiod {
		// The heaps are the last parts, in order, and have been through a period.
		return q.monoid.Image[len(q.monoid.Image)-len(q.parts)+q.Preperiod+(n-q.Preperiod)%q.Period], true
	}
	if q.form != nil {
		p = q.form(p)
	}
	part, known := q.index[p]
	if !known || part >= len(q.monoid.Image) {
		return 0, false
	}
	return q.monoid.Image[part], true
}

// times returns the element of a sum beside the element x.
func (q *Quotient[P]) times(x quotient.Element, parts []P) quotient.Element {
	for _, p := range parts {
		y, covered := q.elementOf(p)
		if !covered {
			panic(fault.Argument("%s is not in this quotient, which is of %s", q.label(p), q.extent()))
		}
		x = q.monoid.Times(y, x)
	}
	return x
}

// Covers tells whether the quotient has an element for each of the positions.
func (q *Quotient[P]) Covers(parts ...P) bool {
	return !slices.ContainsFunc(parts, func(p P) bool {
		_, covered := q.elementOf(p)
		return !covered
	})
}

// Of returns the element of the sum of parts, which the quotient must cover.
func (q *Quotient[P]) Of(parts ...P) string { return q.word(q.monoid.Least(q.times(0, parts))) }

// Wins tells whether the player to move wins the sum of parts, which the
// quotient must cover.
func (q *Quotient[P]) Wins(parts ...P) bool { return !q.monoid.Losing[q.times(0, parts)] }

// Elements returns every element, the identity first.
func (q *Quotient[P]) Elements() []string {
	names := make([]string, q.Order)
	for x := range names {
		names[x] = q.word(q.monoid.Least(quotient.Element(x)))
	}
	return names
}

func (q *Quotient[P]) losing() (elements []quotient.Element) {
	for x, loses := range q.monoid.Losing {
		if loses {
			elements = append(elements, quotient.Element(x))
		}
	}
	return elements
}

// Losing returns the elements at which the player to move loses.
func (q *Quotient[P]) Losing() (names []string) {
	for _, x := range q.losing() {
		names = append(names, q.word(q.monoid.Least(x)))
	}
	return names
}

// Generators returns the positions whose elements are called a, b, c and so on:
// each is the first that no sum of earlier ones can stand for.
func (q *Quotient[P]) Generators() (positions []P) {
	for _, part := range q.monoid.Generators {
		positions = append(positions, q.parts[part])
	}
	return positions
}

// Relations returns the equations, such as "a^2 = 1", that define the monoid.
// Replacing a left side by its right side, for as long as one fits, turns any
// product of generators into the name of its element.
func (q *Quotient[P]) Relations() (equations []string) {
	for _, r := range q.monoid.Relations() {
		equations = append(equations, q.word(r.Parts)+" = "+q.word(q.monoid.Least(r.Equal)))
	}
	return equations
}

// word writes a sum of generators, given in order.
func (q *Quotient[P]) word(parts []int) string {
	if len(parts) == 0 {
		return "1"
	}
	var text strings.Builder
	for len(parts) > 0 {
		count := 1
		for count < len(parts) && parts[count] == parts[0] {
			count++
		}
		text.WriteString(letter(slices.Index(q.monoid.Generators, parts[0])))
		if count > 1 {
			text.WriteString("^" + strconv.Itoa(count))
		}
		parts = parts[count:]
	}
	return text.String()
}

// letter names a generator: a to z, and then a', b' and so on.
func letter(i int) string { return fmt.Sprintf("%c%s", 'a'+i%26, strings.Repeat("'", i/26)) }
