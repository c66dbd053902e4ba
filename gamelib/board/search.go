package board

import (
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/search"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

const (
	// MaxSearched is the most pieces that one question about Cram, or about a
	// graph of at most [MaxVertices], may examine. Its table takes up to 1.2 GB.
	MaxSearched = 1_000_000_000
	// MaxPieces bounds the pieces that one question about a larger graph
	// remembers, counted in units of 30 bytes.
	MaxPieces = 20_000_000
)

// A piece is a connected part of a position, as a search names it.
type piece struct {
	name uint64
	size int
}

// A sum is a position as pieces beside a Nim heap.
type sum struct {
	pieces []piece
	heap   int
}

// A solver answers questions about sums. It must be ended.
type solver struct {
	*walk.Budget
	settle func(piece uint64, n int) search.Known
}

// newSolver returns a solver that searches on every core. newExpand returns the
// function by which one goroutine lists the moves from a piece.
func newSolver(label string, table *search.Compact, newExpand func() func(uint64, *search.Moves)) solver {
	b := walk.Start(label, 0).Limit("pieces in one search", MaxSearched, "")
	return solver{b, search.NewShared(b, table, newExpand).Settle}
}

func (s solver) value(p sum) int {
	for _, piece := range p.pieces {
		value, _ := s.settle(piece.name, search.Any).Value()
		p.heap ^= value
	}
	return p.heap
}

// worth reports whether the nim-value of a sum is n.
func (s solver) worth(p sum, n int) bool {
	if len(p.pieces) == 0 {
		return p.heap == n
	}
	slices.SortFunc(p.pieces, func(a, b piece) int { return b.size - a.size })
	n ^= s.value(sum{p.pieces[1:], p.heap})
	return s.settle(p.pieces[0].name, n) == search.Exactly(n)
}

// A lister passes on the moves from a piece. Most pieces are settled by a move
// whose value is at hand, so the other moves wait until the end. They are then
// looked up together, since nearly every look-up misses the processor's cache.
type lister struct {
	table *search.Compact
	// discount comes off a piece's size for each value that it is known not to have.
	discount int
	pieces   []piece
	moves    []listed
	touched  uint64 // keeps the reads from being optimised away
	_        [128]byte
}

// A listed move leaves a heap and the pieces before end, back to the last move's.
type listed struct{ end, heap, bias int }

// add takes a move, whose pieces were appended to l.pieces, and tells whether
// the question is settled.
func (l *lister) add(after sum, bias int, m *search.Moves) bool {
	start := len(l.pieces)
	end := start
	for _, p := range after.pieces[start:] {
		if value, ok := l.table.AtHand(p.name); ok {
			after.heap ^= value
			continue
		}
		after.pieces[end] = p
		end++
	}
	l.pieces = after.pieces[:end]
	if end > start {
		l.moves = append(l.moves, listed{end, after.heap, bias})
		return false
	}
	if !m.Worth(after.heap) {
		return false
	}
	l.pieces, l.moves = l.pieces[:0], l.moves[:0]
	return true
}

// report passes on the moves that have waited.
func (l *lister) report(m *search.Moves) {
	var touched uint64
	for _, p := range l.pieces {
		touched += l.table.Touch(p.name)
	}
	pieces, moves, start := l.pieces, l.moves, 0
	l.pieces, l.moves, l.touched = pieces[:0], moves[:0], touched
	for _, move := range moves {
		m.Heap(move.heap)
		for _, p := range pieces[start:move.end] {
			k := l.table.Look(p.name)
			m.Part(p.name, p.size, k)
			if move.end == start+1 {
				move.bias -= l.discount * bits.OnesCount64(uint64(k))
			}
		}
		if m.End(move.bias) {
			return
		}
		start = move.end
	}
}
