package heapgame

import (
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// MaxSet is the greatest number of members in the set of [Subtraction] or
// [AllBut]. No member may be over 10^18.
const MaxSet = 100_000

// Subtraction returns the game in which a move takes from a heap one of the
// numbers in set.
func Subtraction(set ...int) *gamelib.Game[int] {
	if len(set) == 0 {
		panic(fault.Argument("a subtraction game needs at least one number to take"))
	}
	set = checkedSet(set)
	f := &heaps.Family{Name: "subtract " + braces(set), Table: sieve.Subtraction(set), Limit: MaxHeaps,
		Theorem: heaps.Window, Reach: set[len(set)-1]}
	return newGame(f, func(n int, to func(...int)) { subtract(n, set, to) })
}

func subtract(n int, set []int, to func(...int)) {
	for _, take := range set {
		if take > n {
			return
		}
		to(n - take)
	}
}

// checkedSet returns a sorted copy of set, without repeats.
func checkedSet(set []int) []int {
	set = slices.Compact(slices.Sorted(slices.Values(set)))
	fault.AtMost(len(set), MaxSet, "numbers in a set", "")
	for _, take := range set {
		if take < 1 {
			panic(fault.Argument("a move takes at least 1 token, so %d cannot be in the set", take))
		}
		if take > 1e18 {
			panic(fault.Argument("%d is over the limit of 10^18 for a number in a set", take))
		}
	}
	return set
}

// braces writes a set for people, leaving out the middle of a long one.
func braces(set []int) string {
	if len(set) > 16 {
		return "{" + numbers.Join(set[:6], ", ") + ", …, " + numbers.Join(set[len(set)-2:], ", ") + "}"
	}
	return "{" + numbers.Join(set, ", ") + "}"
}

// SubtractionFunc returns the game in which a move takes from a heap any
// positive number k for which allowed(k) is true. It remembers the answers;
// see [gamelib.Game.Forget]. Its table, like those of [Squares], [Primes] and
// [Fibonacci], holds at most 2^26 heaps.
func SubtractionFunc(allowed func(k int) bool) *gamelib.Game[int] {
	if allowed == nil {
		panic(fault.Argument("the function that says what may be taken is nil"))
	}
	// As a rule, so that a change is noticed, k has one move if it is allowed.
	watched := walk.NewRule(allowed, 1, func(k int, to func(...int)) {
		if allowed(k) {
			to()
		}
	})
	g := endless("subtract by a rule", "subtract:rule", watched, func(_ []int, k int) (member bool) {
		watched.Hold()
		defer watched.Release()
		watched.Watch(k, func(...int) { member = true })
		return member
	})
	heaps.Of(g).Anonymous = true
	return g
}

// Squares returns the game in which a move takes 1, 4, 9, 16, … tokens.
func Squares() *gamelib.Game[int] {
	return endless("subtract a square", "subtract:squares", nil, func(smaller []int, k int) bool {
		root := len(smaller) + 1
		return k == root*root
	})
}

// Primes returns the game in which a move takes 2, 3, 5, 7, 11, … tokens.
func Primes() *gamelib.Game[int] {
	return endless("subtract a prime", "subtract:primes", nil, func(smaller []int, k int) bool {
		for _, p := range smaller {
			if p*p > k {
				break
			}
			if k%p == 0 {
				return false
			}
		}
		return k > 1
	})
}

// Fibonacci returns the game in which a move takes 1, 2, 3, 5, 8, … tokens.
// It is not Fibonacci Nim, where the last move bounds the next.
func Fibonacci() *gamelib.Game[int] {
	return endless("subtract a Fibonacci number", "subtract:fibonacci", nil, func(smaller []int, k int) bool {
		n := len(smaller)
		return n < 2 || k == smaller[n-1]+smaller[n-2]
	})
}

// endless returns a subtraction game whose set has no largest member. member
// tells whether k belongs to it, given the members below k; key names it in
// checkpoints. watched, if not nil, is the caller's function behind member.
func endless(name, key string, watched *walk.Rule[int], member func(smaller []int, k int) bool) *gamelib.Game[int] {
	var set []int
	next := 1 // set holds the members below next
	below := func(n int) []int {
		if n > next {
			task := walk.Start("listing the numbers to take", n)
			defer task.End()
			for ; next < n; next++ {
				task.At(next)
				task.Step()
				if member(set, next) {
					set = append(set, next)
				}
			}
		}
		end, _ := slices.BinarySearch(set, n)
		return set[:end:end]
	}
	f := &heaps.Family{Name: name, Table: sieve.SubtractionFunc(key, below), Limit: maxWide}
	g := newGame(f, func(n int, to func(...int)) {
		if n >= maxWide {
			panic(fault.Limit("heaps", maxWide, "%s", "the moves from "+strconv.Itoa(n)+" were asked for"))
		}
		subtract(n, below(n+1), to)
	})
	if watched != nil {
		watched.OnForget = func() { set, next, f.Table = nil, 1, sieve.SubtractionFunc(key, below) }
		describe.Rule[int](g).Follow(watched)
	}
	return g
}

// AllBut returns the game in which a move takes from a heap any positive
// number that is not in set. With an empty set it is Nim. Its table holds at
// most 2^26 heaps.
func AllBut(set ...int) *gamelib.Game[int] {
	set = checkedSet(set)
	f := &heaps.Family{Name: "take all but " + braces(set), Limit: maxWide, Theorem: heaps.AllBut,
		Table: sieve.Sequence("allbut:"+numbers.Join(set, ","), 1+1<<16/(len(set)+1), allButValues(set))}
	if len(set) > 0 {
		f.Reach = set[len(set)-1]
	}
	legal := func(take int) bool {
		_, barred := slices.BinarySearch(set, take)
		return !barred
	}
	known := f.Shortcuts()
	// Each value first appears after all smaller ones, and again only within
	// Reach heaps, so the heaps that have it lie around any point at which the
	// values cross it.
	known.MovesTo = func(n, value int, to func(...int)) bool {
		if n == 0 {
			return true
		}
		low, high := 0, n-1
		for f.Value(n); low < high; {
			if mid := low + (high-low)/2; f.Value(mid) < value {
				low = mid + 1
			} else {
				high = mid
			}
		}
		for rest := low + min(f.Reach, n-1-low); rest >= max(0, low-f.Reach-1); rest-- {
			if f.Value(rest) == value && legal(n-rest) {
				to(rest)
			}
		}
		return true
	}
	return newGame(f, func(n int, to func(...int)) {
		for take := 1; take <= n; take++ {
			if legal(take) {
				to(n - take)
			}
		}
	}).With(known)
}

// allButValues returns the recurrence of an all-but game. Every earlier value
// is an option unless all the heaps that have it lie at a barred distance.
func allButValues(set []int) func(v *sieve.Values) int {
	var count []int32 // of the heaps below counted, by value
	counted := 0
	return func(v *sieve.Values) int {
		n := v.Len()
		for ; counted < n; counted++ {
			x := v.At(counted)
			for x >= len(count) {
				count = append(count, 0)
			}
			count[x]++
		}
		end, _ := slices.BinarySearch(set, n+1)
		mex := len(count)
		for _, take := range set[:end] {
			x := v.At(n - take)
			if count[x]--; count[x] == 0 {
				mex = min(mex, x)
			}
		}
		for _, take := range set[:end] {
			count[v.At(n-take)]++
		}
		return mex
	}
}
