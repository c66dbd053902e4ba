package walk

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/sink"
)

// States of a numbered position that has no result yet.
const (
	unknown = -1
	open    = -2 // on the path being walked
)

// A Memo keeps the results of a [Fold], which are not negative. The zero Memo
// is empty.
type Memo[P comparable] struct {
	numbers Numbering[P]
	// Results are by number. That of number 0, the nothing, is 0.
	Results []int
	folds   int // more than one if a rule asks its own game a question
}

// Result returns the result for p, if it has one.
func (m *Memo[P]) Result(p P) (int, bool) {
	id := m.numbers.Find(p)
	if id == 0 {
		return 0, false
	}
	return m.Results[id], m.Results[id] >= 0
}

func (m *Memo[P]) add(p P) int32 {
	if m.Results == nil {
		m.Results, m.numbers.Dense = []int{0}, true
	}
	m.Results = Push(m.Results, unknown)
	return m.numbers.Add(p)
}

// A Fold finds a result for each position from the results of its options. It
// goes depth first, on a stack of its own, and asks the rule about each
// position once in the life of its memo.
type Fold[P comparable] struct {
	// Leaf, if not nil, gives the results that need no walk.
	Leaf func(p P) (int, bool)

	rule    *Rule[P]
	memo    *Memo[P]
	budget  *Budget
	combine func(moves []int32) int
	to      func(parts ...P)
	sink    sink.Sink
	path    []frame
	parts   []int32 // the moves of every position on the path
	added   int     // positions numbered for the current question
	moves   int     // moves reported from the current position
	tooMany bool
}

// A frame is a position on the path. Its moves are parts[start:], up to the
// next frame's start, and those before next have results.
type frame struct{ id, start, next int32 }

// NewFold returns a fold that takes a position's result from combine, which is
// given each move as the numbers of its parts, the last of them complemented;
// see [Part]. The caller defers [Fold.Close].
func NewFold[P comparable](r *Rule[P], m *Memo[P], b *Budget, combine func(moves []int32) int) *Fold[P] {
	f := &Fold[P]{rule: r, memo: m, budget: b, combine: combine}
	f.to = sink.Wrap(&f.sink, f.record)
	m.folds++
	r.Hold()
	return f
}

// Part returns the number of the part that an entry of a list of moves names.
func Part(entry int32) int32 { return entry ^ entry>>31 }

// Close leaves the memo fit for use, however the fold ended.
func (f *Fold[P]) Close() {
	for _, on := range f.path {
		f.memo.Results[on.id] = unknown
	}
	f.rule.Release()
	f.memo.folds--
	if f.tooMany && f.memo.folds == 0 {
		*f.memo = Memo[P]{} // give back what a runaway rule took
	}
}

func (f *Fold[P]) current() P { return f.memo.numbers.At(f.path[len(f.path)-1].id) }

func (f *Fold[P]) fail(what string, limit int) {
	f.tooMany = true
	panic(f.rule.Over(what, limit, f.current()))
}

// record is [Rule.Checked] for the hot loop: it checks only new positions.
func (f *Fold[P]) record(parts ...P) {
	limit := f.rule.Limit
	f.budget.Step()
	f.moves++
	if f.moves > limit {
		f.fail("moves from one position", limit)
	}
	if len(f.parts)+len(parts) > 8*limit {
		f.fail("moves waiting to be examined", 8*limit)
	}
	if len(parts) == 0 {
		f.parts = Push(f.parts, 0)
	}
	for _, p := range parts {
		id := f.memo.numbers.Find(p)
		if id == 0 {
			f.rule.CheckMove(f.current(), p)
			f.added++
			if f.added > limit {
				f.fail("positions", limit)
			}
			f.budget.Found(f.added)
			id = f.memo.add(p)
		}
		f.parts = Push(f.parts, id)
	}
	f.parts[len(f.parts)-1] ^= -1
}

// Result returns the result for p.
func (f *Fold[P]) Result(p P) int {
	m := f.memo
	f.added, p = 0, f.rule.Form(p)
	root := m.numbers.Find(p)
	if root == 0 {
		root = m.add(p)
		f.added++
	}
	if m.Results[root] < 0 {
		f.enter(root)
	}
	for len(f.path) > 0 {
		top := &f.path[len(f.path)-1]
		for int(top.next) < len(f.parts) && m.Results[Part(f.parts[top.next])] >= 0 {
			top.next++
		}
		if int(top.next) < len(f.parts) {
			f.enter(Part(f.parts[top.next]))
			continue
		}
		m.Results[top.id] = f.combine(f.parts[top.start:])
		f.parts, f.path = f.parts[:top.start], f.path[:len(f.path)-1]
	}
	return m.Results[root]
}

func (f *Fold[P]) enter(id int32) {
	m := f.memo
	p := m.numbers.At(id)
	if m.Results[id] == open {
		panic(Cycle(f.rule.Label(p), f.path, func(on frame) (string, bool) {
			return f.rule.Label(m.numbers.At(on.id)), on.id == id
		}))
	}
	if f.Leaf != nil {
		if v, ok := f.Leaf(p); ok {
			m.Results[id] = v
			return
		}
	}
	start := int32(len(f.parts))
	f.path = Push(f.path, frame{id, start, start})
	m.Results[id], f.moves = open, 0
	f.rule.Visit(p, f.to)
	if moves := f.parts[start:]; len(moves) == f.moves && len(moves) > 1 && moves[0] != ^0 && moves[len(moves)-1] != ^0 {
		// Small heaps first: in a game like Nim that keeps the path short.
		first, isHeap := any(m.numbers.At(^moves[0])).(int)
		if isHeap && first > any(m.numbers.At(^moves[len(moves)-1])).(int) {
			slices.Reverse(moves)
		}
	}
}

// Cycle returns the error for a path that has come back to the position with a
// name. step gives the name of a step, and whether it is that position.
func Cycle[S any](name string, path []S, step func(S) (string, bool)) error {
	var names []string
	for _, on := range slices.Backward(path) {
		text, first := step(on)
		if first {
			break
		}
		names = append(names, text)
	}
	names = append(names, name)
	slices.Reverse(names)
	return fault.Cycle(names...)
}
