package search

import "github.com/grundybook/grundybook/gamelib/internal/walk"

// A Shared is a game whose pieces are their own names, and whose moves any
// goroutine may list. It is searched on every core. Its values are below [Any].
type Shared struct {
	crew
	spaces []*sharedSpace
}

// NewShared returns a search through a table, which spends a step of the budget
// on each piece that it expands. newExpand is called once for each goroutine, and
// returns its [Space.Expand].
func NewShared(b *walk.Budget, table *Compact, newExpand func() func(piece uint64, m *Moves)) *Shared {
	s := new(Shared)
	s.trial = shift / 8
	s.hire = func() Space {
		space := &sharedSpace{table: table, expand: newExpand()}
		s.spaces = append(s.spaces, space)
		return space
	}
	s.rest = func() {
		for _, space := range s.spaces {
			table.count(space.added)
			expanded := space.expanded
			space.expanded, space.added = 0, 0
			b.Spend(expanded)
		}
	}
	return s
}

// Settle searches until it is known whether a piece is worth n.
func (s *Shared) Settle(piece uint64, n int) Known { return s.settle(piece, n) }

type sharedSpace struct {
	table           *Compact
	expand          func(piece uint64, m *Moves)
	expanded, added int
	_               [128]byte // keeps two cores' counters out of one cache line
}

func (s *sharedSpace) Expand(piece uint64, m *Moves) {
	s.expanded++
	s.expand(piece, m)
}

func (s *sharedSpace) Look(piece uint64) Known { return s.table.Look(piece) }
func (s *sharedSpace) Beyond(uint64) int       { panic("search: a shared game has a value past the limit") }

func (s *sharedSpace) Store(piece uint64, k Known) {
	if s.table.store(piece, k) {
		s.added++
	}
}
