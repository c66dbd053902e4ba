package gamelib_test

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/progress"
)

// laying returns the game of laying shapes on the free cells of a board, whose
// rows are stride bits apart. A move leaves the connected pieces.
func laying(stride int, shapes ...uint64) func(uint64, func(...uint64)) {
	return func(free uint64, to func(...uint64)) {
		pieces := make([]uint64, 0, 4)
		for cells := free; cells != 0; cells &= cells - 1 {
			for _, shape := range shapes {
				shape <<= bits.TrailingZeros64(cells)
				if free&shape != shape {
					continue
				}
				pieces = pieces[:0]
				for rest := free &^ shape; rest != 0; {
					piece := rest & -rest
					for old := uint64(0); piece != old; {
						old, piece = piece, rest&(piece|piece<<1|piece>>1|piece<<stride|piece>>stride)
					}
					pieces, rest = append(pieces, piece>>bits.TrailingZeros64(piece)), rest&^piece
				}
				to(pieces...)
			}
		}
	}
}

// emptyBoard has a spare bit after each row.
func emptyBoard(rows, cols int) (free uint64) {
	for range rows {
		free = free<<(cols+1) | (1<<cols - 1)
	}
	return free
}

// onCores has the test search with a team, whatever the machine.
func onCores(t *testing.T, n int) {
	t.Helper()
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// helping tells whether it is called on a goroutine that a search started.
func helping() bool {
	stack := make([]byte, 1<<13)
	return strings.Contains(string(stack[:runtime.Stack(stack, false)]), "WaitGroup).Go")
}

// Random shapes on random boards, and random graphs whose values pass every ceiling.
func TestConcurrentAgreesWithTheDefinition(t *testing.T) {
	onCores(t, 4)
	r := rand.New(rand.NewPCG(9, 10))
	shapes := []uint64{1, 0b11, 0b111, 1<<5 | 1, 1<<5 | 0b11, 0b11<<5 | 1, 1<<10 | 1<<5 | 1}
	for range 16 {
		rule := laying(5, 0b11, shapes[r.IntN(len(shapes))], shapes[3+r.IntN(4)])
		value, g := definition(rule), gamelib.New(rule).Concurrent()
		for range 4 {
			p := emptyBoard(5, 4) &^ (1<<r.IntN(10) | 1<<(10+r.IntN(10)) | 0b1111<<(20+r.IntN(4)))
			equal(t, g.Wins(p), value(p) != 0)
			equal(t, g.Wins(p, 0b111), value(p) != value(0b111))
			equal(t, g.WinningMoves(p), gamelib.New(rule).WinningMoves(p))
		}
	}
	concurrentAgrees(t, func(i int) int { return i })
	concurrentAgrees(t, func(i int) string { return fmt.Sprint(i) })
	concurrentAgrees(t, func(i int) any { return pair{i, -i} })
}

func concurrentAgrees[P comparable](t *testing.T, name func(int) P) {
	t.Helper()
	r := rand.New(rand.NewPCG(11, 12))
	for round := range 10 {
		n, most := 1000+r.IntN(1000), 2+r.IntN(12)
		moves := map[P][][]P{}
		for i := 1; i < n; i++ {
			count, reach := r.IntN(most)+1, 30
			if round%5 == 0 && i < 300 {
				count, reach = 200, 200
			}
			for range count {
				parts := []P{name(max(0, i-1-r.IntN(reach)))}
				if round%2 == 0 && r.IntN(3) == 0 {
					parts = append(parts, name(r.IntN(i)))
				}
				moves[name(i)] = append(moves[name(i)], parts)
			}
		}
		rule := func(p P, to func(...P)) {
			for _, parts := range moves[p] {
				to(parts...)
			}
		}
		value, g := definition(rule), gamelib.New(rule).Concurrent()
		for i := range 40 {
			p, q := name(n-1-i), name(r.IntN(n))
			equal(t, g.Wins(p), value(p) != 0)
			equal(t, g.Wins(p, q), value(p) != value(q))
		}
	}
}

// sabotaged is Cram that goes wrong on the goroutines that the search starts. The
// asker's is slow until one has, so that it cannot finish first.
func sabotaged(wrong func(free uint64, to func(...uint64))) *gamelib.Game[uint64] {
	var calls atomic.Int64
	var struck atomic.Bool
	cram := laying(6, 0b11, 1<<6|1)
	return gamelib.New(func(free uint64, to func(...uint64)) {
		switch {
		case helping():
			struck.Store(true)
			wrong(free, to)
		case !struck.Load() && calls.Add(1) > 300:
			time.Sleep(time.Millisecond)
		}
		cram(free, to)
	}).Concurrent()
}

func TestConcurrentFailuresReachTheAsker(t *testing.T) {
	onCores(t, 4)
	start := emptyBoard(7, 5)
	type moves = func(...uint64)

	var failure any
	func() {
		defer func() { failure = recover() }()
		sabotaged(func(uint64, moves) { panic([]string{"not comparable"}) }).Wins(start)
	}()
	equal(t, failure, "[not comparable]")

	returned, ended := false, make(chan struct{})
	go func() {
		defer close(ended)
		sabotaged(func(uint64, moves) { runtime.Goexit() }).Wins(start)
		returned = true
	}()
	<-ended
	equal(t, returned, false)

	const offBoard = 1 << 63
	fails[*gamelib.ArgumentError](t, "off the board", func() {
		sabotaged(func(_ uint64, to moves) { to(offBoard) }).Require(func(free uint64) error {
			if free == offBoard {
				return errors.New("off the board")
			}
			return nil
		}).Wins(start)
	})
	fails[*gamelib.LimitError](t, "moves from one", func() {
		sabotaged(func(_ uint64, to moves) {
			for {
				to(1)
			}
		}).SetLimit(100_000).Wins(start)
	})
}

func TestConcurrentRefuses(t *testing.T) {
	onCores(t, 4)
	for _, tail := range []uint{0, 5000} { // before and after a team starts
		ring := gamelib.New(func(n uint, to func(...uint)) {
			if n == tail+3 {
				n = tail
			}
			to(n + 1)
		}).Concurrent()
		for range 2 {
			fails[*gamelib.CycleError](t, fmt.Sprintf(": %d → %d → %d → %[1]d", tail+1, tail+2, tail+3), func() { ring.Wins(0) })
		}
	}
	cram := gamelib.New(laying(5, 0b11, 1<<5|1)).Concurrent().SetLimit(2000)
	fails[*gamelib.LimitError](t, "2000 positions", func() { cram.Wins(emptyBoard(9, 4)) })
	equal(t, cram.SetLimit(gamelib.DefaultLimit).Wins(emptyBoard(5, 4)), true)
}

// A tripwire ends a question at the first report after it is armed.
type tripwire struct {
	armed atomic.Bool
	done  int64
	ended int
}

func (s *tripwire) Report(t *progress.Task) {
	if s.armed.Load() {
		s.done = t.Done
		panic(&gamelib.AssertionError{Reason: "stopped"})
	}
}

func (s *tripwire) End(*progress.Task) { s.ended++ }

func TestConcurrentStops(t *testing.T) {
	onCores(t, 4)
	var running atomic.Int64
	watcher := new(tripwire)
	g := sabotaged(func(uint64, func(...uint64)) {
		running.Add(1)
		defer running.Add(-1)
		watcher.armed.Store(true)
		runtime.Gosched()
	})
	progress.Watch(watcher)
	defer progress.Watch(nil)
	fails[*gamelib.AssertionError](t, "stopped", func() { g.Wins(emptyBoard(7, 5)) })
	equal(t, running.Load(), 0)
	equal(t, watcher.ended, 1)
	equal(t, watcher.done > 0, true)

	progress.Watch(nil)
	equal(t, g.Wins(emptyBoard(4, 5)), true)
	equal(t, g.Wins(emptyBoard(4, 5), 0b11_11), false)
}

// BenchmarkConcurrent reports how many times as long Wins takes without Concurrent,
// and with it on one core, as with it on every core.
func BenchmarkConcurrent(b *testing.B) {
	b.Run("cram-4x8", func(b *testing.B) { againstOneCore(b, dominoes, emptyBoard(8, 4)) })
	b.Run("cram-5x7", func(b *testing.B) { againstOneCore(b, laying(6, 0b11, 1<<6|1), emptyBoard(7, 5)) })
	b.Run("trominoes-6x7", func(b *testing.B) { againstOneCore(b, laying(7, 0b111, 1<<14|1<<7|1), emptyBoard(7, 6)) })
	b.Run("three-heaps", func(b *testing.B) { againstOneCore(b, nimShared, triple{90, 80, 70}) })
}

func againstOneCore[P comparable](b *testing.B, rule func(P, func(...P)), p P) {
	cores := runtime.GOMAXPROCS(0)
	var spent [3]time.Duration
	for b.Loop() {
		var wins [3]bool
		for i, g := range []*gamelib.Game[P]{gamelib.New(rule), gamelib.New(rule).Concurrent(), gamelib.New(rule).Concurrent()} {
			runtime.GOMAXPROCS([]int{cores, 1, cores}[i])
			runtime.GC()
			start := time.Now()
			wins[i] = g.SetLimit(50_000_000).Wins(p)
			spent[i] += time.Since(start)
			g.Forget()
		}
		if wins[0] != wins[1] || wins[0] != wins[2] {
			b.Fatal("the answers differ:", wins)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(spent[2].Seconds()/float64(b.N), "s")
	b.ReportMetric(spent[0].Seconds()/spent[2].Seconds(), "×plain")
	b.ReportMetric(spent[1].Seconds()/spent[2].Seconds(), "×one-core")
}

func ExampleGame_Concurrent() {
	// Take two neighbouring cells from a row, whose free cells are bits.
	g := gamelib.New(func(free uint64, to func(...uint64)) {
		for pair := uint64(0b11); pair <= free; pair <<= 1 {
			if free&pair == pair {
				to(free &^ pair)
			}
		}
	}).Concurrent()
	fmt.Println(g.Wins(1<<20-1), g.Wins(1<<21-1))
	// Output: true false
}
