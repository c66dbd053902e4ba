// Package memory lets whoever hosts the libraries make a game forget what it
// has worked out, when code or data that its rule reaches has changed.
//
// Forgetting is lazy. A game, and each solver made from it, compares the
// game's [Stamp.Era] with the one that it last saw at the start of a question,
// and drops its tables if they differ.
package memory

import (
	"slices"
	"sync/atomic"
)

// A Stamp stands for one game. It does not refer to the game, which holds it,
// so a weak pointer to a Stamp lives as long as the game does.
type Stamp struct {
	era     atomic.Uint64
	leaders []*Stamp
}

var (
	watcher atomic.Pointer[func(*Stamp, any)]
	guard   atomic.Pointer[func()]
	calm    atomic.Uint64 // odd during a calm
)

// Forget makes the game, every solver made from it and every sum that holds it
// forget. It is safe on any goroutine.
func (s *Stamp) Forget() { s.era.Add(1) }

// Era returns a number that changes whenever the game must forget.
func (s *Stamp) Era() uint64 {
	if g := guard.Load(); g != nil && *g != nil {
		(*g)()
	}
	era := s.era.Load()
	for _, leader := range s.leaders {
		era += leader.era.Load()
	}
	return era
}

// Follow makes the game forget whenever leader is told to, so that one Stamp
// can stand for many games. Only a watcher may call it.
func (s *Stamp) Follow(leader *Stamp) {
	if !slices.Contains(s.leaders, leader) {
		s.leaders = append(s.leaders, leader)
	}
}

// Guard sets a function that is called at the start of every question, on the
// asker's goroutine, in time to make games forget. nil removes it.
func Guard(g func()) { guard.Store(&g) }

// SetCalm says whether the host knows that no rule will change until it next calls SetCalm.
func SetCalm(now bool) {
	next := calm.Load()&^1 + 2
	if now {
		next++
	}
	calm.Store(next)
}

// Calm returns a number that belongs to the present calm alone, or 0 if there is none.
func Calm() uint64 {
	now := calm.Load()
	return now & 1 * now
}

// Watch sets the function that is told of every function on which a game's
// answers depend: its rule, checks, shortcuts and canonical form. It is called
// on the goroutine that gives the game that function. nil removes it.
func Watch(w func(s *Stamp, function any)) { watcher.Store(&w) }

// Uses tells the watcher that the game's answers depend on a function.
func (s *Stamp) Uses(function any) {
	if w := watcher.Load(); w != nil && *w != nil {
		(*w)(s, function)
	}
}
