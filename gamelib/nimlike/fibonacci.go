package nimlike

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// MaxFibonacciHeap is the largest heap for which a non-zero value of
// [Fibonacci] Nim is computed.
const MaxFibonacciHeap = 20_000

// Fibonacci returns Fibonacci Nim. The position {n, most} is a heap of n from
// which 1 to most may be taken; the next player may then take up to twice as
// many. A game on a fresh heap starts at {n, n-1}. In the positions that moves
// leave, most is never more than n.
//
// The player to move wins exactly when the smallest term of [Zeckendorf](n)
// can be taken.
func Fibonacci() *gamelib.Game[gamelib.Pair] {
	take := func(n, k int) gamelib.Pair { return gamelib.Pair{n - k, k + min(k, n-k-k)} }
	rule := func(p gamelib.Pair, to func(...gamelib.Pair)) {
		for k := range min(p[0], p[1]) {
			to(take(p[0], k+1))
		}
	}
	var table fibonacciTable
	return describe.Fixed(gamelib.Pairs(rule)).Named("Fibonacci Nim").With(gamelib.Shortcuts[gamelib.Pair]{
		Wins: fibonacciWins,
		Value: func(p gamelib.Pair) (int, bool) {
			if !fibonacciWins(p) {
				return 0, true
			}
			table.extend(p[0])
			return table.value(p[0], p[1]), true
		},
		MovesTo: func(p gamelib.Pair, value int, to func(...gamelib.Pair)) bool {
			if value != 0 {
				return false
			}
			// What is left must have no term up to twice what is taken, so
			// what is taken is a tail of the heap's own terms.
			k := 0
			for _, term := range slices.Backward(Zeckendorf(p[0])) {
				if k += term; k <= p[1] && !fibonacciWins(take(p[0], k)) {
					to(take(p[0], k))
				}
			}
			return true
		},
	})
}

func fibonacciWins(p gamelib.Pair) bool {
	terms := Zeckendorf(p[0])
	return len(terms) > 0 && terms[len(terms)-1] <= p[1]
}

// Zeckendorf returns the one way to write n as a sum of Fibonacci numbers
// (1, 2, 3, 5, ...) of which no two are equal or neighbours, largest first.
func Zeckendorf(n int) []int {
	if n < 0 {
		panic(fault.Argument("the negative number %d is not a sum of Fibonacci numbers", n))
	}
	before, term := 1, 1
	for before <= n-term {
		before, term = term, before+term
	}
	var terms []int
	for ; n > 0; before, term = term-before, before {
		if term <= n {
			terms = append(terms, term)
			n -= term
		}
	}
	return terms
}

// A fibonacciTable holds the values of all smaller heaps. Raising the amount
// that may be taken only adds moves, so the value never falls, and t[n][v] is
// the least amount with which a heap of n is worth more than v.
type fibonacciTable [][]int

func (t fibonacciTable) value(n, most int) int {
	if most >= n {
		return len(t[n])
	}
	v, _ := slices.BinarySearch(t[n], most+1)
	return v
}

func (t *fibonacciTable) extend(heap int) {
	fault.AtMost(heap, MaxFibonacciHeap, "counters in a heap when a value of Fibonacci Nim is asked for", "")
	if heap < len(*t) {
		return
	}
	task := walk.Start("Fibonacci Nim heaps", heap)
	defer task.End()
	seen := make([]bool, heap+2)
	for n := len(*t); n <= heap; n++ {
		task.Report(n)
		clear(seen)
		var rises []int
		for k := 1; k <= n; k++ {
			seen[t.value(n-k, 2*k)] = true
			for seen[len(rises)] {
				rises = append(rises, k)
			}
		}
		*t = append(*t, rises)
	}
}
