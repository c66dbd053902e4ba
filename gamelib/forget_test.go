package gamelib_test

import (
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/coins"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/loopy"
	"github.com/grundybook/grundybook/gamelib/misere"
	"github.com/grundybook/grundybook/gamelib/period"
	"github.com/grundybook/grundybook/internal/memory"
)

// questions makes every kind of game and solver from one function, which says
// whether k may be taken from n, and returns a question for each.
func questions(allowed func(n, k int) bool, size int) []func() any {
	game := func() *gamelib.Game[int] {
		return gamelib.Heaps(func(n int, to func(...int)) {
			for k := 1; k <= min(n, 9); k++ {
				if allowed(n, k) {
					to(n - k)
				}
			}
		})
	}
	turning := func() *coins.Rule {
		return coins.New("turning", func(place int, turn func(...int)) {
			game().Rule()(place-1, func(left ...int) { turn(left[0] + 1) })
		})
	}
	subtraction := func() *gamelib.Game[int] {
		return heapgame.SubtractionFunc(func(k int) bool { return k <= 9 && allowed(size, k) })
	}
	a, b, c, d, e := game(), game(), game(), game(), game()
	solver, solution := misere.New(game()), loopy.Heaps(game(), 0, size)
	sum, misereSum := gamelib.Sum(game().At(size), gamelib.Nim().At(1)), misere.Sum(game().At(size))
	outer := gamelib.Heaps(func(n int, to func(...int)) {
		for left := range e.Value(n) {
			to(left)
		}
	})
	rule, rows, tartan := turning(), misere.New(turning().Game()), coins.Product(turning(), coins.Ruler())
	f, g := subtraction(), subtraction()
	return []func() any{
		func() any { return a.Values(size + 1) },
		func() any { return b.Value(size) },
		func() any { return []bool{c.Wins(size), c.Wins(size - 1), c.Wins(size - 2)} },
		func() any { return d.WinningMoves(size, 1) },
		func() any { return outer.Value(size) },
		func() any { return solver.Genus(size) },
		func() any { return solution.Value(size) },
		func() any { return sum.Value() },
		func() any { return misereSum.Genus() },
		func() any { return rule.Value(size + 1) },
		func() any { return rows.Genus(coins.Heads(size + 1)) },
		func() any { return tartan.Value([2]int{size + 1, 2}) },
		func() any { return f.Value(size) },
		func() any { return period.Find(g, 200) },
	}
}

func TestChangedRuleIsNoticed(t *testing.T) {
	most := 1
	allowed := func(_, k int) bool { return k <= most }
	old := questions(allowed, 23)
	for _, most = range []int{1, 2, 5, 3, 4, 4, 1, 6, 2, 9, 8, 7, 3} {
		for i, fresh := range questions(allowed, 23) {
			equal(t, old[i](), fresh())
		}
	}
}

// The change is at one position of thousands, which a sample is sure to miss
// unless it is made often. The host's word is enough.
func TestHostMakesGamesForget(t *testing.T) {
	var stamps []*memory.Stamp
	memory.Watch(func(s *memory.Stamp, _ any) { stamps = append(stamps, s) })
	stuck := -1
	allowed := func(n, k int) bool { return k <= 2 && n != stuck }
	old := questions(allowed, 3002)
	memory.Watch(nil)
	for round := range 3 {
		for _, s := range stamps {
			s.Forget()
		}
		for i, fresh := range questions(allowed, 3002) {
			equal(t, old[i](), fresh())
		}
		stuck = 2900 + 2*round
	}
}

func TestUnchangedRuleKeepsItsTable(t *testing.T) {
	asked := 0
	g := gamelib.Heaps(func(n int, to func(...int)) {
		asked++
		for k := range map[int]bool{1: true, 3: true, 4: true} { // in any order
			if k <= n {
				to(n - k)
			}
		}
	})
	g.Values(100_000)
	asked = 0
	g.Values(100_000)
	equal(t, asked < 2000, true)
	g.Forget().Values(100_000)
	equal(t, asked >= 100_000, true)
}

func TestChangeFoundLateIsReported(t *testing.T) {
	takes := []int{1, 2, 3}
	g := gamelib.Heaps(func(n int, to func(...int)) {
		for _, k := range takes {
			if k <= n {
				to(n - k)
			}
		}
	})
	for range 100_000 {
		g.Value(10)
	}
	g.Value(10)
	takes = takes[:2]
	fails[*gamelib.ArgumentError](t, "other moves", func() {
		for range 100 {
			g.Value(10)
		}
	})
	equal(t, g.Value(10), 1)
}

func TestRuleThatNowFailsElsewhereHasChanged(t *testing.T) {
	next := []int{0, 0, 1, 2}
	g := gamelib.Heaps(func(n int, to func(...int)) {
		if n > 0 {
			to(next[n])
		}
	})
	equal(t, g.Value(3), 1)
	next = []int{0, 0, 0}
	equal(t, g.Value(2), 1)
}
