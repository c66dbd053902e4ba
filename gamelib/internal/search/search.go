// Package search finds out who wins without finding every value.
//
// It asks of a piece whether it is worth n. One option worth n shows that it is
// not, so most options are never looked at, where a mex would need them all.
// Only if there is none does it ask about 0, then 1, and so on. Of an option in
// several pieces only the smaller are valued, and the largest is searched
// against a Nim heap.
//
// The method is from Lemoine and Viennot, "Nimbers are inevitable", Theoretical
// Computer Science 462 (2012), doi:10.1016/j.tcs.2012.09.002.
package search

import (
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// Any asks for a piece's value, whatever it is, as does any larger number.
const Any = 63

// Known is what is known of a piece's value: the value itself, or else a bit for
// each number below [Any] that it is not. The zero Known is nothing.
type Known uint64

// Exactly is the knowledge of a value.
func Exactly(value int) Known { return Known(value) | 1<<Any }

// Not is the knowledge that the value is not n.
func Not(n int) Known { return Known(0).not(n) }

// Value returns the value, if it is known.
func (k Known) Value() (int, bool) { return int(k &^ (1 << Any)), k>>Any == 1 }

// Settles tells whether k answers the question "is it worth n?".
func (k Known) Settles(n int) bool { return k>>Any == 1 || k>>min(uint(n), Any)&1 == 1 }

// not adds to k, which is not a value, that the value is not n.
func (k Known) not(n int) Known {
	if n >= Any {
		return k
	}
	return k | 1<<uint(n)
}

// A Space is a game as the search sees it: independent pieces, each with a name
// of 64 bits, and a table of what is known of them, which may forget.
type Space interface {
	// Expand reports the moves from a piece.
	Expand(piece uint64, m *Moves)
	Look(piece uint64) Known
	// Store ends the search of a piece that Expand began.
	Store(piece uint64, k Known)
	// Beyond returns a value that is not below [Any], or panics.
	Beyond(piece uint64) int
}

// An option is a move reduced by what is known: pieces[from:to], the largest
// last, beside a Nim heap.
type option struct{ from, to, heap, cost int32 }

// Moves takes the moves from one piece.
type Moves struct {
	options []option // those of every piece on the path
	pieces  []uint64
	known   Known
	want    int

	// These describe the move being reported.
	sizes []int
	heap  int
	last  Known
}

// Want returns the value that the piece is asked about, or [Any].
func (m *Moves) Want() int { return m.want }

// Known returns what is known of the piece so far.
func (m *Moves) Known() Known { return m.known }

// Waiting returns the number of moves that the search holds in memory.
func (m *Moves) Waiting() int { return len(m.options) }

// Settle gives the piece's value, in place of its moves.
func (m *Moves) Settle(value int) { m.known = Exactly(value) }

// Worth reports a whole move whose value is known, and tells whether the
// question is settled.
func (m *Moves) Worth(value int) (settled bool) {
	m.known = m.known.not(value)
	return m.known.Settles(m.want)
}

// Heap adds a Nim heap to what the move leaves.
func (m *Moves) Heap(n int) { m.heap ^= n }

// Part adds a piece to what the move leaves.
func (m *Moves) Part(piece uint64, size int, k Known) {
	if value, ok := k.Value(); ok {
		m.heap ^= value
		return
	}
	from := len(m.pieces) - len(m.sizes)
	if i := slices.Index(m.pieces[from:], piece); i >= 0 { // twins cancel
		m.pieces, m.sizes = slices.Delete(m.pieces, from+i, from+i+1), slices.Delete(m.sizes, i, i+1)
		m.last = 0
		return
	}
	m.pieces, m.sizes, m.last = walk.Push(m.pieces, piece), append(m.sizes, size), k
	pieces := m.pieces[from:]
	for i := len(pieces) - 1; i > 0 && m.sizes[i-1] > m.sizes[i]; i-- {
		pieces[i-1], pieces[i] = pieces[i], pieces[i-1]
		m.sizes[i-1], m.sizes[i] = m.sizes[i], m.sizes[i-1]
	}
}

// End ends a move, and tells whether the question is settled, so that no more
// moves are needed. Moves are tried in the order of their largest piece's size
// plus the bias, and otherwise in the order reported.
func (m *Moves) End(bias int) (settled bool) {
	to := len(m.pieces)
	switch n := len(m.sizes); {
	case n == 0:
		m.known = m.known.not(m.heap)
	case n == 1 && m.want == 0 && m.last.Settles(m.heap):
		m.pieces = m.pieces[:to-1]
	default:
		cost := min(m.sizes[n-1], 1<<30) + bias
		m.options = walk.Push(m.options, option{from: int32(to - n), to: int32(to), heap: int32(m.heap), cost: int32(cost)})
	}
	m.sizes, m.heap = m.sizes[:0], 0
	return m.known.Settles(m.want)
}

// A frame is a piece on the path. Its options are options[first:], up to the
// next frame's first.
type frame struct {
	piece               uint64
	known               Known
	first, next, pieces int32
	want, sought        int8 // sought is the value that options are being searched for
	// absent says that no option is worth want.
	absent bool
	// An option that another searcher is working on is put off to a second pass.
	putOff, second bool
}

// A Searcher searches depth first, on a stack of its own, so that it can be
// paused and has no limit on the length of play.
type Searcher struct {
	space Space
	moves Moves
	path  []frame
	// finished is the piece last settled, and result what was found of it.
	finished uint64
	result   Known
	team     *team     // nil if it works alone
	_        [128]byte // keeps two searchers out of one cache line
}

// New returns a searcher for a space.
func New(space Space) *Searcher { return &Searcher{space: space} }

// Path returns the pieces being searched, from the root down.
func (s *Searcher) Path() []uint64 {
	pieces := make([]uint64, len(s.path))
	for i, f := range s.path {
		pieces[i] = f.piece
	}
	return pieces
}

// Close abandons the search under way, if any, and stores what it has found.
func (s *Searcher) Close() {
	for len(s.path) > 0 {
		s.leave()
	}
}

// Settle searches until it is known whether a piece is worth n. It leaves
// limits and progress to the space.
func (s *Searcher) Settle(piece uint64, n int) Known {
	s.start(piece, n)
	for len(s.path) > 0 {
		s.step()
	}
	return s.result
}

func (s *Searcher) start(piece uint64, n int) {
	s.finished, s.result = piece, s.space.Look(piece)
	if !s.result.Settles(n) {
		s.enter(piece, n, s.result)
	}
}

func (s *Searcher) enter(piece uint64, want int, k Known) {
	m := &s.moves
	m.known, m.want, s.result = k, min(want, Any), 0
	first := int32(len(m.options))
	s.path = walk.Push(s.path, frame{
		piece: piece, known: k, first: first, pieces: int32(len(m.pieces)), want: int8(m.want), sought: -1,
	})
	s.space.Expand(piece, m)
	s.path[len(s.path)-1].known = m.known
	if m.known.Settles(want) {
		s.leave()
		return
	}
	order(m.options[first:])
	s.team.mark(piece, len(s.path), piece)
}

func order(options []option) {
	if len(options) > 64 {
		slices.SortFunc(options, func(a, b option) int {
			if a.cost == b.cost {
				return int(a.from - b.from)
			}
			return int(a.cost - b.cost)
		})
		return
	}
	for i, o := range options {
		for ; i > 0 && options[i-1].cost > o.cost; i-- {
			options[i] = options[i-1]
		}
		options[i] = o
	}
}

func (s *Searcher) leave() {
	f, m := &s.path[len(s.path)-1], &s.moves
	s.space.Store(f.piece, f.known)
	s.team.mark(f.piece, len(s.path), 0)
	s.finished, s.result = f.piece, f.known
	m.options, m.pieces, s.path = m.options[:f.first], m.pieces[:f.pieces], s.path[:len(s.path)-1]
}

// step works on the last piece of the path until it is settled, or needs
// another piece to be searched.
func (s *Searcher) step() {
	f, m := &s.path[len(s.path)-1], &s.moves
	if s.team.shares(len(s.path)) {
		f.known = merge(f.known, s.space.Look(f.piece))
	}
	for !f.known.Settles(int(f.want)) {
		// An option worth want settles the question without the lower values.
		sought := int(f.want)
		if f.absent || sought == Any {
			sought = bits.TrailingZeros64(uint64(^f.known))
		}
		if sought == Any {
			f.known = Exactly(s.space.Beyond(f.piece))
			break
		}
		if f.absent && sought == int(f.want) {
			f.known = Exactly(sought)
			break
		}
		if int8(sought) != f.sought {
			f.sought, f.next, f.putOff, f.second = int8(sought), f.first, false, false
		}
		switch {
		case int(f.next) < len(m.options):
			if !s.try(f, &m.options[f.next]) {
				return
			}
		case f.putOff:
			f.next, f.putOff, f.second = f.first, false, true
		case f.sought == f.want:
			f.absent = true
		default:
			f.known = Exactly(sought)
		}
	}
	s.leave()
}

// try makes progress on whether an option has the value sought, and returns
// false if it had to enter a piece for that.
func (s *Searcher) try(f *frame, o *option) bool {
	if o.from == o.to {
		f.next++
		return true
	}
	piece, want := s.moves.pieces[o.from], Any
	if o.from+1 == o.to {
		want = int(f.sought) ^ int(o.heap)
	}
	k := s.result
	if piece != s.finished || !k.Settles(want) {
		k = s.space.Look(piece)
	}
	value, exact := k.Value()
	switch {
	case exact:
		o.heap ^= int32(value)
		o.from++
		if o.from == o.to {
			f.known = f.known.not(int(o.heap))
		}
	case k.Settles(want):
		f.next++
	case f.next > f.first && !f.second && s.team.busy(piece, len(s.path)+1):
		f.putOff = true
		f.next++
	default:
		s.enter(piece, want, k)
		return false
	}
	return true
}

// merge returns all that a and b know.
func merge(a, b Known) Known {
	if _, exact := a.Value(); exact {
		return a
	}
	if _, exact := b.Value(); exact {
		return b
	}
	return a | b
}
