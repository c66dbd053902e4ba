package gamelib

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// wythoffSide is the largest heap whose Sprague-Grundy values are computed.
const wythoffSide = 2000

// Wythoff returns the game on two heaps in which a move takes any number of
// stones from one heap, or the same number from both. The winner and winning
// moves of one pair come at once, in exact arithmetic, for heaps of any size.
// The other values have no known formula, and are limited to heaps of 2000.
func Wythoff() *Game[Pair] {
	var table wythoffTable
	return describe.Fixed(Pairs(func(p Pair, to func(...Pair)) {
		for k := 1; k <= p[0]; k++ {
			to(Pair{p[0] - k, p[1]})
		}
		for k := 1; k <= p[1]; k++ {
			to(Pair{p[0], p[1] - k})
		}
		for k := 1; k <= min(p[0], p[1]); k++ {
			to(Pair{p[0] - k, p[1] - k})
		}
	})).Named("Wythoff").With(Shortcuts[Pair]{
		Value:   func(p Pair) (int, bool) { return table.value(p), true },
		Wins:    func(p Pair) bool { return !wythoffCold(p) },
		MovesTo: wythoffMoves,
	})
}

// WythoffPair returns the k-th losing position of Wythoff's game, which is
// (⌊kφ⌋, ⌊kφ⌋+k) for the golden ratio φ. It is exact for k from 0 to 10¹⁸.
func WythoffPair(k int) Pair {
	if k < 0 || k > 1e18 {
		panic(fault.Argument("Wythoff pairs are numbered from 0 to 10^18, not %d", k))
	}
	a := k + overPhi(k)
	return Pair{a, a + k}
}

// overPhi returns ⌊n/φ⌋ = ⌊(√(5n²) − n)/2⌋, which is also ⌊nφ⌋ − n.
func overPhi(n int) int {
	if n < 1<<23 { // 5n² < 2⁴⁹, so rounding cannot carry its root past an integer
		return (int(math.Sqrt(float64(5*n*n))) - n) / 2
	}
	x, r := big.NewInt(int64(n)), big.NewInt(5)
	r.Mul(r, x).Mul(r, x).Sqrt(r).Sub(r, x).Rsh(r, 1)
	return int(r.Int64())
}

func wythoffCold(p Pair) bool {
	a, k := min(p[0], p[1]), max(p[0], p[1])-min(p[0], p[1])
	return a-k == overPhi(k)
}

// wythoffPartner returns what must be added to n to give the other heap of the
// one losing pair that has a heap of n.
func wythoffPartner(n int) int {
	if k := overPhi(n) + 1; n > 0 && n-k == overPhi(k) {
		return k
	}
	return overPhi(n) - n
}

func wythoffMoves(p Pair, value int, to func(...Pair)) bool {
	if value != 0 {
		return false
	}
	a, b := p[0], p[1]
	if d := wythoffPartner(b); d < a-b {
		to(Pair{b + d, b})
	}
	if d := wythoffPartner(a); d < b-a {
		to(Pair{a, a + d})
	}
	if k := max(a, b) - min(a, b); min(a, b)-k > overPhi(k) {
		take := min(a, b) - k - overPhi(k)
		to(Pair{a - take, b - take})
	}
	return true
}

// A valueSet holds values up to 2*wythoffSide; no value exceeds the stones left.
type valueSet [2*wythoffSide/64 + 1]uint64

// A wythoffTable grows as a staircase, so the sets for a new cell's row, column
// and diagonal hold exactly the values of its options.
type wythoffTable struct {
	values                   [][]int16
	rows, columns, diagonals []valueSet
}

func (w *wythoffTable) value(p Pair) int {
	a, b := min(p[0], p[1]), max(p[0], p[1])
	switch {
	case a < len(w.values) && b < len(w.values[a]):
		return int(w.values[a][b])
	case a == 0:
		return b
	case wythoffCold(p):
		return 0
	case b > wythoffSide:
		panic(fault.Limit("stones in a heap", wythoffSide,
			"the value of %s in Wythoff's game is out of reach, though its winner and winning moves are not", label(p)))
	}
	if w.values == nil {
		const n = wythoffSide + 1
		*w = wythoffTable{make([][]int16, n), make([]valueSet, n), make([]valueSet, n), make([]valueSet, 2*n)}
	}
	t := walk.Start("finding values", 0)
	defer t.End()
	first := a
	for first > 0 && len(w.values[first-1]) <= b {
		first--
	}
	for i := first; i <= a; i++ {
		for j := len(w.values[i]); j <= b; j++ {
			t.Step()
			row, column, diagonal := &w.rows[i], &w.columns[j], &w.diagonals[i-j+wythoffSide]
			k := 0
			for row[k]|column[k]|diagonal[k] == math.MaxUint64 {
				k++
			}
			bit := bits.TrailingZeros64(^(row[k] | column[k] | diagonal[k]))
			row[k] |= 1 << bit
			column[k] |= 1 << bit
			diagonal[k] |= 1 << bit
			w.values[i] = append(w.values[i], int16(64*k+bit))
		}
	}
	return int(w.values[a][b])
}
