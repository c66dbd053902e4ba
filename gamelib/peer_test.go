package gamelib_test

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/numbers"
	"github.com/grundybook/grundybook/internal/testenv"
)

var peer = flag.String("peer", "", "a `command` that, given a rule's name and a bound, prints the losing positions")

// The rules below are each written four ways: for New, for New with one slice
// for all moves, for Whole, and for Whole with a return as soon as to
// says so.

func wythoffParts(p pair, to func(...pair)) {
	for k := 1; k <= p[0]; k++ {
		to(pair{p[0] - k, p[1]})
	}
	for k := 1; k <= p[1]; k++ {
		to(pair{p[0], p[1] - k})
	}
	for k := 1; k <= min(p[0], p[1]); k++ {
		to(pair{p[0] - k, p[1] - k})
	}
}

func wythoffShared(p pair, to func(...pair)) {
	room := make([]pair, 0, 1)
	for k := 1; k <= p[0]; k++ {
		to(append(room[:0:1], pair{p[0] - k, p[1]})...)
	}
	for k := 1; k <= p[1]; k++ {
		to(append(room[:0:1], pair{p[0], p[1] - k})...)
	}
	for k := 1; k <= min(p[0], p[1]); k++ {
		to(append(room[:0:1], pair{p[0] - k, p[1] - k})...)
	}
}

func wythoffWhole(stop bool) func(pair, func(pair) bool) {
	return func(p pair, to func(pair) bool) {
		for k := 1; k <= p[0]; k++ {
			if !to(pair{p[0] - k, p[1]}) && stop {
				return
			}
		}
		for k := 1; k <= p[1]; k++ {
			if !to(pair{p[0], p[1] - k}) && stop {
				return
			}
		}
		for k := 1; k <= min(p[0], p[1]); k++ {
			if !to(pair{p[0] - k, p[1] - k}) && stop {
				return
			}
		}
	}
}

func nimParts(p triple, to func(...triple)) {
	for k := 1; k <= p[0]; k++ {
		to(triple{p[0] - k, p[1], p[2]})
	}
	for k := 1; k <= p[1]; k++ {
		to(triple{p[0], p[1] - k, p[2]})
	}
	for k := 1; k <= p[2]; k++ {
		to(triple{p[0], p[1], p[2] - k})
	}
}

func nimShared(p triple, to func(...triple)) {
	room := make([]triple, 0, 1)
	for k := 1; k <= p[0]; k++ {
		to(append(room[:0:1], triple{p[0] - k, p[1], p[2]})...)
	}
	for k := 1; k <= p[1]; k++ {
		to(append(room[:0:1], triple{p[0], p[1] - k, p[2]})...)
	}
	for k := 1; k <= p[2]; k++ {
		to(append(room[:0:1], triple{p[0], p[1], p[2] - k})...)
	}
}

func nimWhole(stop bool) func(triple, func(triple) bool) {
	return func(p triple, to func(triple) bool) {
		for k := 1; k <= p[0]; k++ {
			if !to(triple{p[0] - k, p[1], p[2]}) && stop {
				return
			}
		}
		for k := 1; k <= p[1]; k++ {
			if !to(triple{p[0], p[1] - k, p[2]}) && stop {
				return
			}
		}
		for k := 1; k <= p[2]; k++ {
			if !to(triple{p[0], p[1], p[2] - k}) && stop {
				return
			}
		}
	}
}

func squaresParts(n int, to func(...int)) {
	for k := 1; k*k <= n; k++ {
		to(n - k*k)
	}
}

func squaresShared(n int, to func(...int)) {
	room := make([]int, 0, 1)
	for k := 1; k*k <= n; k++ {
		to(append(room[:0:1], n-k*k)...)
	}
}

func squaresWhole(stop bool) func(int, func(int) bool) {
	return func(n int, to func(int) bool) {
		for k := 1; k*k <= n; k++ {
			if !to(n-k*k) && stop {
				return
			}
		}
	}
}

// BenchmarkLosing compares Losing on a rule that is a Go function with a peer,
// which is meant to be a memoised search of an array, in C++ at -O2, that stops
// at the first winning move. It is the peer of the command's benchmark.
//
//	go test ./gamelib -run - -bench Losing -benchtime 1x -peer ./peer
func BenchmarkLosing(b *testing.B) {
	if *peer == "" {
		testenv.Missing(b, "give the peer's command with -peer")
	}
	racePeer(b, "wythoff", 700, wythoffParts, wythoffShared, wythoffWhole)
	racePeer(b, "nim", 100, nimParts, nimShared, nimWhole)
	racePeer(b, "squares", 500_000, squaresParts, squaresShared, squaresWhole)
}

func racePeer[P comparable](b *testing.B, name string, bound int, parts, shared func(P, func(...P)),
	whole func(bool) func(P, func(P) bool)) {
	games := []*gamelib.Game[P]{gamelib.New(parts), gamelib.New(shared), gamelib.Whole(whole(false)), gamelib.Whole(whole(true))}
	for i, way := range []string{"New", "NewSharing", "Whole", "WholeStopping"} {
		b.Run(fmt.Sprint(name, bound, "/", way), func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				var got bytes.Buffer
				for _, p := range games[i].Losing(bound) {
					fmt.Fprintln(&got, strings.Trim(fmt.Sprint(p), "[]"))
				}
				ours += time.Since(start)
				start = time.Now()
				args := append(strings.Fields(*peer), name, strconv.Itoa(bound))
				want, err := exec.Command(args[0], args[1:]...).Output()
				theirs += time.Since(start)
				if err != nil || !bytes.Equal(got.Bytes(), want) {
					b.Fatal("the peer prints other positions; its error is", err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()/float64(b.N), "s")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "ours/peer")
			if i == 0 {
				b.ReportMetric(ruleAlone(parts, bound).Seconds()*float64(b.N)/theirs.Seconds(), "rule-alone/peer")
			}
		})
	}
}

// ruleAlone estimates, from one position in 17, how long a rule takes to report
// its moves to a function that does nothing. No solver can take less.
func ruleAlone[P comparable](rule func(P, func(...P)), bound int) time.Duration {
	const sparse = 17
	var zero P
	view, _ := numbers.ViewOf(zero)
	at, start := make([]int, view.Len), time.Now()
	for i := 0; i < int(math.Pow(float64(bound), float64(view.Len))); i += sparse {
		for k, rest := 0, i; k < view.Len; k, rest = k+1, rest/bound {
			at[k] = rest % bound
		}
		rule(view.Make(at), func(...P) {})
	}
	return time.Since(start) * sparse
}

// BenchmarkOutcomeMemory reports what outcomes take, for a game of few moves:
// all that Losing allocates apart from its result, and what Wins keeps.
func BenchmarkOutcomeMemory(b *testing.B) {
	const side = 1500
	king := func(p pair, to func(pair) bool) {
		_ = (p[0] == 0 || to(pair{p[0] - 1, p[1]})) && (p[1] == 0 || to(pair{p[0], p[1] - 1})) &&
			(p[0] == 0 && p[1] == 0 || to(pair{}))
	}
	var before, listed, kept runtime.MemStats
	for b.Loop() {
		runtime.GC()
		runtime.ReadMemStats(&before)
		g := gamelib.Whole(king)
		g.Losing(side)
		runtime.ReadMemStats(&listed)
		for i := side*side - 1; i >= 0; i-- {
			g.Wins(pair{i / side, i % side})
		}
		runtime.GC()
		runtime.ReadMemStats(&kept)
		runtime.KeepAlive(g)
	}
	b.ReportMetric(float64(listed.TotalAlloc-before.TotalAlloc)/side/side, "Losing-B/position")
	b.ReportMetric((float64(kept.HeapAlloc)-float64(before.HeapAlloc))/side/side, "Wins-B/position")
}

// BenchmarkWins reports how many times as long Value takes as Wins, for rules
// that a user would write.
func BenchmarkWins(b *testing.B) {
	b.Run("three-heaps", func(b *testing.B) { winsAgainstValue(b, nimParts, triple{60, 50, 40}) })
	b.Run("wythoff", func(b *testing.B) { winsAgainstValue(b, wythoffParts, pair{200, 324}) })
	b.Run("cram-4x6", func(b *testing.B) { winsAgainstValue(b, dominoes, 0b01111_01111_01111_01111_01111_01111) })
	b.Run("grundy", func(b *testing.B) {
		winsAgainstValue(b, func(n int, to func(...int)) {
			for a := 1; a < n-a; a++ {
				to(a, n-a)
			}
		}, 3000)
	})
	b.Run("chain", func(b *testing.B) { winsAgainstValue(b, chain, 1_000_000) })
}

// dominoes is Cram on rows of four cells and a gap, split into connected pieces.
func dominoes(free uint64, to func(...uint64)) {
	for cell := uint64(1); cell <= free; cell <<= 1 {
		for _, domino := range []uint64{cell | cell<<1, cell | cell<<5} {
			if free&domino != domino {
				continue
			}
			var pieces []uint64
			for rest := free &^ domino; rest != 0; {
				piece := rest & -rest
				for old := uint64(0); piece != old; {
					old, piece = piece, rest&(piece|piece<<1|piece>>1|piece<<5|piece>>5)
				}
				pieces, rest = append(pieces, piece), rest&^piece
			}
			to(pieces...)
		}
	}
}

func winsAgainstValue[P comparable](b *testing.B, rule func(P, func(...P)), p P) {
	var spent [2]time.Duration
	gamelib.New(rule).Value(p) // or the first to run would pay for the heap's pages
	for b.Loop() {
		runtime.GC()
		start := time.Now()
		wins := gamelib.New(rule).Wins(p)
		spent[0] += time.Since(start)
		runtime.GC()
		start = time.Now()
		value := gamelib.New(rule).Value(p)
		spent[1] += time.Since(start)
		if wins != (value != 0) {
			b.Fatal("Wins and Value disagree")
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N), "Wins-ms")
	b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "Value/Wins")
}
