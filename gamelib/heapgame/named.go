package heapgame

import (
	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
)

// Kayles returns the game 0.77: knock down one pin of a row, or two neighbours.
func Kayles() *gamelib.Game[int] { return codeGame("Kayles", parseCode("0.77")) }

// DawsonsChess returns the game 0.137: take a token from a row, together with
// the neighbours that it has.
func DawsonsChess() *gamelib.Game[int] { return codeGame("Dawson's chess", parseCode("0.137")) }

// DawsonsKayles returns the game 0.07: take two neighbours from a row. Its heap
// n+1 has the value of heap n of [DawsonsChess].
func DawsonsKayles() *gamelib.Game[int] { return codeGame("Dawson's Kayles", parseCode("0.07")) }

// Treblecross returns the game 0.007: take three neighbours from a row. In the
// game on paper both players mark crosses in a strip, and the first to make
// three in a row wins; an empty strip of n ≥ 3 cells is the heap n+2.
func Treblecross() *gamelib.Game[int] { return codeGame("Treblecross", parseCode("0.007")) }

// Officers returns the game 0.6: take one token, and leave the rest of its heap
// as one heap or two.
func Officers() *gamelib.Game[int] { return codeGame("Officers", parseCode("0.6")) }

// Grundy returns Grundy's game: split a heap into two of different sizes.
func Grundy() *gamelib.Game[int] {
	f := &heaps.Family{Name: "Grundy's game", Table: sieve.Grundy(), Limit: MaxHeaps}
	return newGame(f, func(n int, to func(...int)) {
		for a := 1; a < n-a; a++ {
			to(a, n-a)
		}
	})
}

// Lasker returns Lasker's Nim: take any number from a heap, or split it in two.
// Its table holds at most 2^26 heaps, but any one value is found at once.
func Lasker() *gamelib.Game[int] {
	f := &heaps.Family{Name: "Lasker's Nim", Limit: maxWide,
		Table: sieve.Sequence("lasker", 1<<16, func(v *sieve.Values) int { return laskerValue(v.Len()) })}
	known := f.Shortcuts()
	known.Value = func(n int) (int, bool) {
		fault.AtMost(n, 1e18, "tokens in a heap", "")
		return laskerValue(n), true
	}
	return newGame(f, func(n int, to func(...int)) {
		for rest := n - 1; rest >= 0; rest-- {
			to(rest)
		}
		for a := 1; a <= n/2; a++ {
			to(a, n-a)
		}
	}).With(known)
}

// laskerValue is Nim's value with each 4k+3 and 4k+4 exchanged, as Sprague
// proved.
func laskerValue(n int) int {
	switch {
	case n%4 == 3:
		return n + 1
	case n%4 == 0 && n > 0:
		return n - 1
	}
	return n
}
