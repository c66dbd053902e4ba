package search

import (
	"slices"
	"sync/atomic"

	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/sink"
)

const (
	// ruleTrial is how many steps a rule's search takes before it gets a team.
	ruleTrial = 256
	// teamCeiling is the ceiling of a search whose rule is concurrent. It is
	// higher, since finding every value takes only one core.
	teamCeiling = 15
	// firstScan is the depth at which a path is first searched for a cycle.
	firstScan = 64
	// tally is how many new positions a searcher counts before it tells the others.
	tally = 256
	// batch is how many moves are looked up together.
	batch = 8
)

// A question is one call of [Table.Worth] for a concurrent rule.
type question[P comparable] struct {
	crew
	added   atomic.Int64 // positions new to the register, less those not yet told
	tooMany atomic.Bool
}

// worthTogether is [Table.Worth] on every core.
func (t *Table[P]) worthTogether(g Game[P], p P, n int) bool {
	if t.register == nil {
		t.register = new(register[P])
	}
	number, _ := t.register.add(p, hashOf(p), 0)
	if k := Known(t.register.at(number).known.Load()); k.Settles(n) {
		return k == Exactly(n)
	}
	q, budget := new(question[P]), walk.Start("searching for a win", 0).Until(g.Rule.Limit)
	defer budget.End()
	defer func() {
		if q.tooMany.Load() {
			t.register = nil // give back what a runaway rule took
		}
	}()
	q.trial = ruleTrial
	q.rest = func() { budget.Report(int(q.added.Load())) }
	q.hire = func() Space {
		h := &hand[P]{Game: g, question: q, register: t.register, index: len(q.searchers), scanAt: firstScan}
		h.to = sink.Wrap(&h.sink, h.record)
		if h.index == 0 {
			h.budget = budget
			return h
		}
		// The game's guard and its values belong to the asker.
		r := g.Rule
		h.Rule = &walk.Rule[P]{Moves: r.Moves, Check: r.Check, Canonical: r.Canonical, Label: r.Label, Limit: r.Limit, Fixed: true}
		h.Found = func(P) (int, bool) { return 0, false }
		h.Value = func(P) int { panic(errAlone) }
		return h
	}
	return q.settle(uint64(number), n) == Exactly(n)
}

// A hand is a concurrent rule as a [Space], for one searcher. A piece is a
// position's number in the register.
type hand[P comparable] struct {
	Game[P]
	question *question[P]
	register *register[P]
	index    int
	budget   *walk.Budget // nil but for the first
	to       func(parts ...P)
	untold   int // new positions
	scanAt   int

	// These belong to the position being expanded. Most are settled by a move
	// whose value is known, so the other moves wait, and are not yet numbered.
	current P
	out     *Moves
	moves   int
	sink    sink.Sink // which is done once the question about it is settled
	parts   []waitingPart[P]
	ends    []int // move i leaves parts[ends[i]:ends[i+1]]
	looked  int   // how many moves have been looked up
	_       [128]byte
}

type waitingPart[P comparable] struct {
	position     P
	hash, number uint32
	known        Known
}

func (h *hand[P]) position(piece uint64) P { return h.register.at(uint32(piece)).position }

func (h *hand[P]) Look(piece uint64) Known { return Known(h.register.at(uint32(piece)).known.Load()) }

func (h *hand[P]) Store(piece uint64, k Known) { h.register.learn(uint32(piece), k) }

func (h *hand[P]) Beyond(piece uint64) int { return h.Value(h.position(piece)) }

func (h *hand[P]) fail(what string) {
	h.question.tooMany.Store(true)
	panic(h.Rule.Over(what, h.Rule.Limit, h.current))
}

func (h *hand[P]) Expand(piece uint64, m *Moves) {
	p, searcher := h.position(piece), h.question.searchers[h.index]
	if len(searcher.path) >= h.scanAt {
		h.scan(searcher.Path())
	}
	if h.valued(p, m, teamCeiling, len(searcher.path)) {
		return
	}
	h.current, h.out, h.moves, h.sink.Done = p, m, 0, false
	h.parts, h.ends, h.looked = h.parts[:0], append(h.ends[:0], 0), 0
	h.Rule.Visit(p, h.to)
	if !h.sink.Done {
		h.look()
	}
	for i := 1; i < len(h.ends) && !h.sink.Done; i++ {
		for _, part := range h.parts[h.ends[i-1]:h.ends[i]] {
			if part.number == 0 {
				part.number = h.add(part.position, part.hash)
			}
			size := 0
			if _, valued := part.known.Value(); !valued {
				size = Size(h.Size, part.position)
			}
			m.Part(uint64(part.number), size, part.known)
		}
		h.sink.Done = m.End(0)
	}
}

// scan fails if a piece is on a path twice. A search that is caught in a cycle
// goes ever deeper, so it is enough to look each time that the depth has doubled.
func (h *hand[P]) scan(path []uint64) {
	sorted := slices.Sorted(slices.Values(path))
	if len(slices.Compact(sorted)) == len(path) {
		h.scanAt *= 2
		return
	}
	seen := map[uint64]bool{}
	for i, piece := range path {
		if seen[piece] {
			panic(cycle(path[:i+1], func(on uint64) string { return h.Rule.Label(h.position(on)) }))
		}
		seen[piece] = true
	}
}

func (h *hand[P]) add(p P, hash uint32) uint32 {
	number, added := h.register.add(p, hash, h.index)
	if !added {
		return number
	}
	h.untold++
	if h.untold == tally {
		h.question.added.Add(tally)
		h.untold = 0
	}
	told := int(h.question.added.Load())
	if told+h.untold > h.Rule.Limit {
		h.fail("positions")
	}
	if h.budget != nil {
		h.budget.At(told)
	}
	return number
}

func (h *hand[P]) record(parts ...P) {
	if h.budget != nil {
		h.budget.Step()
	}
	h.moves++
	if h.moves > h.Rule.Limit {
		h.fail("moves from one position")
	}
	if h.sink.Done {
		return
	}
	for _, p := range parts {
		h.parts = walk.Push(h.parts, waitingPart[P]{position: p, hash: hashOf(p)})
	}
	h.ends = walk.Push(h.ends, len(h.parts))
	if len(h.ends) > h.looked+batch {
		h.look()
	}
}

// look looks up the latest moves, together, since nearly every look-up misses
// the processor's cache twice.
func (h *hand[P]) look() {
	fresh := h.parts[h.ends[h.looked]:]
	for i := range fresh {
		fresh[i].number = h.register.guess(fresh[i].hash)
	}
	for i := range fresh {
		if fresh[i].number != 0 {
			fresh[i].known = h.Look(uint64(fresh[i].number))
		}
	}
	for ; h.looked+1 < len(h.ends) && !h.sink.Done; h.looked++ {
		heap, valued := 0, true
		for i := h.ends[h.looked]; i < h.ends[h.looked+1]; i++ {
			part := &h.parts[i]
			if part.number != 0 {
				part.number, part.known = h.register.find(part.position, part.hash)
			}
			if part.number == 0 {
				h.Rule.CheckMove(h.current, part.position)
			}
			value, ok := part.known.Value()
			heap, valued = heap^value, valued && ok
		}
		h.sink.Done = valued && h.out.Worth(heap)
	}
}
