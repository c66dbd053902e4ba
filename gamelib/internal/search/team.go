package search

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// shift is how many steps the searchers take between two reports.
	shift = 1 << 13
	// sharedDepth is how far down the path searchers keep out of each other's
	// way. Below it a piece takes less time than telling the others would.
	sharedDepth  = 9
	maxSearchers = 8
	markBits     = 12
)

// A team is searchers that all search the same piece, through one table. Each
// puts off the options that another is working on, except for the first, which
// most often settles the question. This is Weill's ABDADA (1996),
// doi:10.1145/228329.228345. A nil team is a searcher on its own.
type team struct {
	marks [1 << markBits]atomic.Uint64 // pieces being searched; a lost mark only costs time
}

func (t *team) shares(depth int) bool { return t != nil && depth <= sharedDepth }

func (t *team) mark(piece uint64, depth int, with uint64) {
	if t.shares(depth) {
		t.marks[scramble(piece)>>(64-markBits)].Store(with)
	}
}

func (t *team) busy(piece uint64, depth int) bool {
	return t.shares(depth) && t.marks[scramble(piece)>>(64-markBits)].Load() == piece
}

// A crew puts a team to work on every core. The first searcher runs on the
// goroutine that asks, and the others only ever while it does.
type crew struct {
	searchers []*Searcher
	// hire returns the space of one more searcher.
	hire func() Space
	// rest is called between shifts, when no other goroutine is running.
	rest func()
	// trial is how many steps a question must take before it is worth a team.
	trial int
	alone bool // the other searchers have been sent home
}

// errAlone is what a space panics with, on a searcher other than the first, if
// the rest of the search must be left to the first.
var errAlone = errors.New("search: the work cannot be shared")

// settle searches until it is known whether a piece is worth n.
func (c *crew) settle(piece uint64, n int) Known {
	if c.searchers == nil {
		c.searchers = []*Searcher{New(c.hire())}
	}
	defer c.close()
	first := c.searchers[0]
	first.start(piece, n)
	for i := 0; i < c.trial && len(first.path) > 0 && len(c.searchers) == 1; i++ {
		first.step()
	}
	c.rest()
	if len(first.path) == 0 {
		return first.result
	}
	if cores := min(runtime.GOMAXPROCS(0), maxSearchers); len(c.searchers) < cores && !c.alone {
		for len(c.searchers) < cores {
			c.searchers = append(c.searchers, New(c.hire()))
		}
		first.Close()
		shared := new(team)
		for _, s := range c.searchers {
			s.team = shared
		}
	}
	for {
		finished := c.work(piece, n)
		c.rest()
		if finished != nil {
			return finished.result
		}
	}
}

func (c *crew) close() {
	for _, s := range c.searchers {
		s.Close()
	}
}

// work lets the searchers go on until one has finished, which it returns, or has
// taken a shift of steps. However it ends, it leaves no goroutine running.
func (c *crew) work(piece uint64, n int) (finished *Searcher) {
	var stop atomic.Bool
	run := func(s *Searcher) {
		defer stop.Store(true)
		if len(s.path) == 0 {
			s.start(piece, n)
		}
		for i := 0; i < shift && len(s.path) > 0 && !stop.Load(); i++ {
			s.step()
		}
	}
	ends := make([]ending, len(c.searchers))
	var others sync.WaitGroup
	defer others.Wait()
	for i, s := range c.searchers[1:] {
		others.Go(func() { ends[i+1].watch(func() { run(s) }) })
	}
	run(c.searchers[0])
	others.Wait()
	for i, s := range c.searchers {
		switch end := ends[i]; {
		case end.failure == any(errAlone):
			c.alone = true
		case end.abrupt:
			c.repeat(s, end.failure)
		case len(s.path) == 0:
			finished = s
		}
	}
	if c.alone {
		for _, s := range c.searchers[1:] {
			s.Close()
		}
		c.searchers = c.searchers[:1]
	}
	return finished
}

// An ending is how a goroutine's work ended: abruptly with a panic's value, or
// abruptly with none if the goroutine exited, as a notebook's do at an interrupt.
type ending struct {
	abrupt  bool
	failure any
}

func (e *ending) watch(work func()) {
	e.abrupt = true
	defer func() { e.failure = recover() }()
	work()
	e.abrupt = false
}

// repeat makes the asker fail as a searcher's goroutine did. It first takes the
// searcher's last step again, so that a trace shows the place in the rule.
func (c *crew) repeat(s *Searcher, failure any) {
	c.rest()
	f := s.path[len(s.path)-1]
	s.moves = Moves{options: s.moves.options[:f.first], pieces: s.moves.pieces[:f.pieces], known: f.known, want: int(f.want)}
	s.space.Expand(f.piece, &s.moves)
	if failure == nil {
		runtime.Goexit()
	}
	panic(failure)
}
