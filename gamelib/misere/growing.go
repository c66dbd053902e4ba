package misere

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/quotient"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A search for a quotient may take so many steps for each position that the
// game's limit allows: when it is asked for, and when it is tried as a shortcut.
// A step is about one look-up in a table.
const fullEffort, quickEffort = 250, 25

// A growing quotient takes in one position after another.
type growing[P comparable] struct {
	game    *gamelib.Game[P]
	builder *quotient.Builder
	stars   int       // its first parts are the Nim heaps below this
	parts   []P       // and the rest are these
	index   map[P]int // the number of each as a part
	last    Quotient[P]
}

func newGrowing[P comparable](g *gamelib.Game[P]) *growing[P] {
	w := &growing[P]{game: g, builder: quotient.New(), index: map[P]int{}}
	w.last = Quotient[P]{Game: g.String(), label: g.Label, form: describe.Rule[P](g).Canonical, index: w.index}
	w.keep()
	return w
}

// keep makes the builder's present quotient the last verified one.
func (w *growing[P]) keep() {
	q := &w.last
	q.monoid, q.parts, q.Order = w.builder.Monoid, w.parts, w.builder.Order
}

// run calls work with a budget and a function that adds a position with all
// that it leads to. A limit that stops it is noted in the last quotient.
func (w *growing[P]) run(effort, total int, work func(b *walk.Budget, add func(P))) {
	budget := walk.Start("finding a misère quotient", total)
	defer budget.End()
	limit := effort * w.game.Limit()
	spend := func(steps int) {
		budget.Spend(steps)
		if budget.Steps() > int64(limit) {
			panic(fault.Adjustable("steps", limit, "the next quotient may be infinite;"))
		}
	}
	if w.stars > len(w.builder.Image) {
		w.addStars(spend)
	}
	var memo walk.Memo[P]
	var path []P
	var flat []int32
	fold := walk.NewFold(describe.Rule[P](w.game), &memo, budget, func(moves []int32) int {
		flat = flat[:0]
		for _, entry := range moves {
			if id := walk.Part(entry); id != 0 {
				flat = append(flat, int32(memo.Results[id]))
			}
			if entry < 0 {
				flat = append(flat, quotient.End)
			}
		}
		w.addPart(path[len(path)-1], flat, spend)
		path = path[:len(path)-1]
		return len(w.builder.Image) - 1
	})
	defer fold.Close()
	fold.Leaf = func(p P) (int, bool) {
		part, known := w.index[p]
		if !known {
			path = append(path, p)
		}
		return part, known
	}
	w.last.Stopped = fault.Catch[*gamelib.LimitError](func() { work(budget, func(p P) { fold.Result(p) }) })
}

func (w *growing[P]) addStars(spend func(int)) {
	var moves []int32
	for size := range int32(w.stars) {
		if int(size) == len(w.builder.Image) {
			w.builder.Add(moves, spend)
		}
		moves = append(moves, size, quotient.End)
	}
}

func (w *growing[P]) addPart(p P, moves []int32, spend func(int)) {
	order := w.builder.Order
	if !w.builder.Add(moves, spend) {
		panic(fault.Limit("elements in a trial quotient", quotient.MaxOrder, "the next quotient may be infinite"))
	}
	w.index[p], w.parts = len(w.builder.Image)-1, append(w.parts, p)
	w.keep()
	if q := &w.last; q.Order != order {
		q.Growth = append(q.Growth, Growth[P]{p, q.Order, len(q.losing())})
	}
}

// addHeaps goes on to heap n-1, or until a period is proved.
func addHeaps(w *growing[int], n, effort int) {
	q, family := &w.last, heaps.Of(w.game)
	q.ofHeaps = true
	w.run(effort, n, func(budget *walk.Budget, add func(int)) {
		for q.Heaps < n && !q.Proved {
			budget.At(q.Heaps)
			if w.game.Check(q.Heaps) == nil {
				add(q.Heaps)
			}
			q.Heaps++
			if family != nil {
				budget.Spend(provePeriod(q, family))
			}
			budget.Step()
		}
	})
}

// provePeriod applies the periodicity theorem, and returns its cost. Past the
// theorem's bound, a heap has options with the same elements as the heap one
// period before it, so the verification of that heap is its own as well.
func provePeriod(q *Quotient[int], f *heaps.Family) (steps int) {
	if f.Theorem != heaps.Window && f.Theorem != heaps.GuySmith || len(q.parts) != q.Heaps {
		return 0
	}
	// These games only lower heaps, so part n is heap n.
	elements := q.monoid.Image[len(q.monoid.Image)-q.Heaps:]
	for p := 1; p+f.Reach <= q.Heaps; p++ {
		start := q.Heaps - p
		for start > 0 && elements[start-1] == elements[start-1+p] {
			start--
		}
		steps += 1 + q.Heaps - p - start
		c := Certificate{Theorem: string(f.Theorem), Reach: f.Reach}
		c.From, c.To = f.Check(start, p)
		if c.To+p <= q.Heaps {
			q.Proved, q.Preperiod, q.Period, q.Certificate = true, start, p, &c
			break
		}
	}
	return steps
}

// result returns the last verified quotient, as a value of its own.
func (w *growing[P]) result() *Quotient[P] {
	q := w.last
	q.Growth = slices.Clone(q.Growth)
	if q.Proved {
		c := *q.Certificate
		q.Certificate = &c
	}
	return &q
}
