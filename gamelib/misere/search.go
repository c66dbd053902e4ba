package misere

import (
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A search holds what is known about sums of forms, keyed by sum.appendKey.
// Only finished answers enter its maps, so a question may be abandoned at any
// point.
type search struct {
	forms     []shape // forms[0] is the empty heap
	formByKey map[string]form
	outcomes  map[string]bool
	genera    map[string]*genusNode

	// These belong to the question being answered.
	budget                         *walk.Budget
	limit, examined, stored, tried int
}

func newSearch() *search {
	return &search{forms: make([]shape, 1), formByKey: map[string]form{}, outcomes: map[string]bool{},
		genera: map[string]*genusNode{}}
}

func (s *search) overLimit(what string, limit int) error {
	return fault.Adjustable(what, limit, "misère play has to search whole sums; try smaller parts, or")
}

// examine counts a new position against the limit.
func (s *search) examine() {
	s.examined++
	s.budget.At(s.examined)
	if s.examined > s.limit {
		panic(s.overLimit("positions", s.limit))
	}
}

// try counts a move in a sum against the limit, which so bounds the time that
// a question can take as well as its memory.
func (s *search) try() {
	s.budget.Step()
	if s.tried++; s.tried > 8*s.limit {
		panic(s.overLimit("moves to try", 8*s.limit))
	}
}

// store counts moves that are held in memory, or released if n is negative.
func (s *search) store(n int) {
	if s.stored += n; s.stored > 8*s.limit {
		panic(s.overLimit("moves waiting to be examined", 8*s.limit))
	}
}

// known gives the outcome of a tidy sum, if it needs no search.
func (s *search) known(whole sum, key []byte) (wins, ok bool) {
	if len(whole) == 0 || whole[len(whole)-1] < 0 { // Nim heaps only: Bouton's rule
		return (s.normal(whole) != 0) == (len(whole) > 0 && whole[0] < heap(1)), true
	}
	wins, ok = s.outcomes[string(key)]
	return wins, ok
}

// wins tells whether the player to move wins a tidy sum.
func (s *search) wins(root sum) bool {
	key := root.appendKey(nil)
	if wins, ok := s.known(root, key); ok {
		return wins
	}
	type frame struct {
		key  string
		open []string // options not yet known to be wins for the opponent
	}
	var path []frame
	enter := func(at string) {
		s.examine()
		var open, likely []string
		won := false
		s.options(sumOfKey(at), func(after sum) bool {
			key = after.appendKey(key[:0])
			wins, ok := s.known(after, key)
			switch {
			case ok:
				won = !wins
			case s.normal(after) == 0:
				likely = append(likely, string(key))
			default:
				open = append(open, string(key))
			}
			return !won
		})
		if won {
			s.outcomes[at] = true
			return
		}
		// The moves that win in normal play often win here, so they are tried first.
		s.store(len(open) + len(likely))
		path = append(path, frame{at, append(open, likely...)})
	}
	rootKey := string(key)
	for enter(rootKey); len(path) > 0; {
		top := &path[len(path)-1]
		if len(top.open) > 0 {
			next := top.open[len(top.open)-1]
			wins, ok := s.outcomes[next]
			if !ok {
				enter(next)
				continue
			}
			if wins {
				s.store(-1)
				top.open = top.open[:len(top.open)-1]
				continue
			}
		}
		s.store(-len(top.open))
		s.outcomes[top.key], path = len(top.open) > 0, path[:len(path)-1]
	}
	return s.outcomes[rootKey]
}
