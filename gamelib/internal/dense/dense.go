// Package dense lists the losing positions of a rule that is a Go function, with
// a bit for each position.
package dense

import (
	"slices"
	"unsafe"

	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
	"github.com/grundybook/grundybook/internal/sink"
)

// MaxPositions is the most positions that one list may cover, at 512 MB.
const MaxPositions = 1 << 32

// A Question asks for the losing positions of a game within bounds.
type Question[P comparable] struct {
	Game   describe.Game
	Bounds []int
	Misere bool
	// Wins solves a sum. It is asked about the moves that the table cannot
	// answer: those that split, leave the bounds or go to a later position.
	Wins func(parts ...P) bool
	// Quick says that Wins is quicker than the rule, and is to be asked about
	// every position.
	Quick bool
}

// Losing returns the losing positions, in lexicographic order.
func Losing[P comparable](q Question[P]) []P {
	s := &sweep[P]{Question: q, rule: describe.Rule[P](q.Game)}
	s.rule.Era(true)
	s.rule.Hold()
	defer s.rule.Release()
	s.setBounds()
	if slices.Contains(s.Bounds, 0) {
		return nil
	}
	if d, ok := describe.Of[describe.Outcomes](q.Game); ok && d.Losing(s.Bounds, q.Misere, s.described) {
		return s.losing
	}
	size := 1
	for _, bound := range s.Bounds {
		if bound > MaxPositions/size {
			panic(fault.Limit("positions", MaxPositions, "the bounds %v hold more", s.Bounds))
		}
		size *= bound
	}
	s.budget = walk.Start("finding the losing positions", size)
	defer s.budget.End()
	s.run(size)
	return s.losing
}

// A sweep goes through the positions in lexicographic order.
type sweep[P comparable] struct {
	Question[P]
	rule   *walk.Rule[P]
	view   numbers.View[P]
	budget *walk.Budget
	losing []P
	// one and several are what the rule is given as to.
	one     func(P) bool
	several func(...P)
	// seen has the bit of each position that is won, and whether the current one is.
	seen sink.Sink
	side int // seen.Bounds[0], which is 0 while a move has to be heard of
	// absent marks the places that are no position, and is nil until there is one.
	absent []uint64

	// These belong to the position being decided.
	current P
	at      int
	granted int // the moves that it has made, and seen.Left more
	later   []P // the parts of the moves that the table cannot answer
	ends    []int
}

func (s *sweep[P]) setBounds() {
	var ok bool
	s.view, ok = numbers.ViewOf(s.rule.Sample)
	if !ok {
		panic(fault.Argument("Losing needs a game whose positions are numbers: ints, arrays of them or Tuples"))
	}
	if len(s.Bounds) == 1 && s.view.Len > 1 {
		s.Bounds = slices.Repeat(s.Bounds, s.view.Len)
	}
	if len(s.Bounds) == 0 || s.view.Len > 0 && len(s.Bounds) != s.view.Len {
		panic(fault.Argument("Losing needs one bound, or one for each number of a position, but was given %d", len(s.Bounds)))
	}
	if least := slices.Min(s.Bounds); least < 0 {
		panic(fault.Argument("a bound cannot be %d", least))
	}
}

func (s *sweep[P]) described(numbers []int) {
	if p := s.view.Make(numbers); s.rule.Check == nil || s.rule.Check(p) == nil {
		s.list(p)
	}
}

func (s *sweep[P]) list(p P) {
	if len(s.losing) == s.rule.Limit {
		panic(fault.Adjustable("losing positions in one list", s.rule.Limit, "reached %s; lower the bound, or", s.rule.Label(p)))
	}
	s.losing = append(s.losing, p)
}

func has(set []uint64, i int) bool { return set[uint(i)/64]&(1<<(uint(i)%64)) != 0 }

func (s *sweep[P]) run(size int) {
	s.seen.Won = make([]uint64, size/64+1)
	s.one, s.several = s.step, s.move
	if s.view.Plain() && s.view.Len <= sink.MaxNumbers {
		copy(s.seen.Bounds[:], s.Bounds)
		s.one, s.several = quick(&s.seen, s.step, s.move)
	}
	s.several, s.side = sink.Wrap(&s.seen, s.several), s.seen.Bounds[0]
	at := make([]int, len(s.Bounds))
	for s.at = 0; s.at < size; s.at++ {
		s.budget.At(s.at)
		s.budget.Step()
		s.current = s.view.Make(at)
		switch {
		case s.rule.Check != nil && s.rule.Check(s.current) != nil:
			if s.absent == nil {
				s.absent = make([]uint64, len(s.seen.Won))
			}
			s.absent[s.at>>6] |= 1 << (s.at & 63)
		case s.decide():
			s.seen.Won[s.at>>6] |= 1 << (s.at & 63)
		default:
			s.list(s.current)
		}
		for k := len(at) - 1; k >= 0; k-- {
			at[k]++
			if at[k] < s.Bounds[k] {
				break
			}
			at[k] = 0
		}
	}
}

func (s *sweep[P]) decide() bool {
	if s.Quick {
		return s.Wins(s.current)
	}
	if s.rule.Canonical != nil {
		if i := s.index(s.rule.Canonical(s.current)); s.decided(i) {
			return has(s.seen.Won, i)
		}
	}
	s.granted, s.later, s.ends = min(s.rule.Limit, grant), s.later[:0], s.ends[:0]
	s.seen.Done, s.seen.Left = false, s.granted
	if s.Misere { // it matters whether there is any move
		s.seen.Bounds[0] = 0
	}
	if s.rule.Steps != nil {
		s.rule.Steps(s.current, s.one)
	} else {
		s.rule.Moves(s.current, s.several)
	}
	won, moves := s.seen.Done, s.granted-s.seen.Left
	s.budget.Spend(moves / 16)
	start := 0
	for _, end := range s.ends {
		won = won || !s.Wins(s.later[start:end]...)
		start = end
	}
	return won || s.Misere && moves == 0
}

// index returns the place of a position, or -1 if it is outside the bounds.
func (s *sweep[P]) index(p P) int {
	var room [16]int
	numbers := s.view.Append(room[:0], p)
	if len(numbers) != len(s.Bounds) {
		return -1
	}
	i := 0
	for k, n := range numbers {
		if uint(n) >= uint(s.Bounds[k]) {
			return -1
		}
		i = i*s.Bounds[k] + n
	}
	return i
}

func (s *sweep[P]) decided(i int) bool {
	return uint(i) < uint(s.at) && (s.absent == nil || !has(s.absent, i))
}

// grant is how many moves from one position are made between two reports.
const grant = 1 << 16

// count counts a move, and reports during a long run of them from one position.
func (s *sweep[P]) count() {
	s.seen.Bounds[0] = s.side
	if s.seen.Left > 0 {
		s.seen.Left--
		return
	}
	more := min(s.rule.Limit-s.granted, grant)
	if more == 0 {
		panic(s.rule.Over("moves from one position", s.rule.Limit, s.current))
	}
	s.granted, s.seen.Left = s.granted+more, more-1
	s.budget.Report(s.at)
}

func (s *sweep[P]) putOff(parts ...P) {
	for _, p := range parts {
		s.rule.CheckMove(s.current, p)
	}
	s.later = append(s.later, parts...)
	s.ends = append(s.ends, len(s.later))
}

// step takes a move to one position, and tells whether more moves are needed.
func (s *sweep[P]) step(p P) bool {
	s.count()
	if s.seen.Done {
		return false
	}
	i := s.index(p)
	if !s.decided(i) {
		s.putOff(p)
		return true
	}
	s.seen.Done = !has(s.seen.Won, i)
	return !s.seen.Done
}

// quick puts the commonest moves ahead of step and move: those after a winning
// one, and those to a position which is won. It is written out for one to three
// ints, whose size is a constant once P is known. If quick were inlined, Go would
// inline nothing into its closures.
//
//go:noinline
func quick[P comparable](s *sink.Sink, step func(P) bool, move func(...P)) (func(P) bool, func(...P)) {
	const word = unsafe.Sizeof(0)
	quickStep := func(p P) bool {
		if s.Done {
			return !s.Tick() && step(p)
		}
		at, size := unsafe.Pointer(&p), unsafe.Sizeof(p)
		if size == word && won1(s, at) || size == 2*word && won2(s, at) || size == 3*word && in3(s, at) && won3(s, at) {
			return s.Tick() || step(p)
		}
		return step(p)
	}
	return quickStep, func(parts ...P) {
		at, size := unsafe.Pointer(unsafe.SliceData(parts)), unsafe.Sizeof(parts[0])
		if s.Done || len(parts) == 1 &&
			(size == word && won1(s, at) || size == 2*word && won2(s, at) || size == 3*word && in3(s, at) && won3(s, at)) {
			if s.Tick() {
				return
			}
		}
		move(parts...)
	}
}

// These are small enough to be inlined.

func won1(s *sink.Sink, at unsafe.Pointer) bool { return s.Holds(0, *(*int)(at)) && s.Has(*(*int)(at)) }

func won2(s *sink.Sink, at unsafe.Pointer) bool {
	n := (*[2]int)(at)
	return s.Holds(0, n[0]) && s.Holds(1, n[1]) && s.Has(n[0]*s.Bounds[1]+n[1])
}

func in3(s *sink.Sink, at unsafe.Pointer) bool {
	n := (*[3]int)(at)
	return s.Holds(0, n[0]) && s.Holds(1, n[1]) && s.Holds(2, n[2])
}

func won3(s *sink.Sink, at unsafe.Pointer) bool {
	n := (*[3]int)(at)
	return s.Has((n[0]*s.Bounds[1]+n[1])*s.Bounds[2] + n[2])
}

// move takes a move to any number of parts.
func (s *sweep[P]) move(parts ...P) {
	if len(parts) == 1 {
		s.step(parts[0])
		return
	}
	s.count()
	if !s.seen.Done {
		s.putOff(parts...)
	}
}
