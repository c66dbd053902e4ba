package board

import (
	"sync"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

const (
	// MaxCramRegion is the most free cells in one connected region that a search
	// of Cram takes on. The board around them may have [MaxGraph] cells. Strips one
	// cell wide and boards that symmetry settles have no such limits.
	MaxCramRegion = 45
	// MaxCramCells is the size of a region up to which a search takes seconds at
	// most. It is also the limit on a board that does not fit in 64 bits with a
	// spare one after each of its short rows, such as 8×8.
	MaxCramCells = 36
)

// Wins reports whether the player to move wins. It answers at once for every
// empty board with an even side.
func (b Cram) Wins() bool {
	if symmetric, centre := b.symmetry(); symmetric {
		return centre
	}
	if b.strip() {
		return b.Value() != 0
	}
	s, after, end := b.solver()
	defer end()
	return !s.worth(after(noMove), 0)
}

// Value returns the nim-value. It answers at once for strips one cell wide and
// for empty boards with two even sides.
func (b Cram) Value() int {
	if symmetric, centre := b.symmetry(); symmetric && !centre {
		return 0
	}
	if b.strip() {
		value := 0
		for _, run := range b.runs() {
			value ^= stripValue(run[1])
		}
		return value
	}
	s, after, end := b.solver()
	defer end()
	return s.value(after(noMove))
}

// WinningMoves returns every winning move, sorted.
func (b Cram) WinningMoves() [][4]int { return b.movesTo(0) }

func (b Cram) movesTo(value int) [][4]int {
	if b.rows == 0 || b.cols == 0 {
		return nil
	}
	if symmetric, centre := b.symmetry(); symmetric && !centre && value == 0 {
		return nil
	}
	if b.strip() {
		return b.stripMoves(value)
	}
	s, after, end := b.solver()
	defer end()
	if s.worth(after(noMove), value) {
		return nil
	}
	var moves [][4]int
	for i, m := range b.Moves() {
		if s.worth(after(i), value) {
			moves = append(moves, m)
		}
	}
	return moves
}

// symmetry reports whether the second player can answer every move by its
// image under a half turn, except that a domino on the very centre is its own
// image; and whether that domino can be played.
func (b Cram) symmetry() (symmetric, centre bool) {
	covered, last := b.covered.Ints(), b.rows*b.cols-1
	for i, cell := range covered {
		if covered[len(covered)-1-i] != last-cell {
			return false, false
		}
	}
	middle := b.Free(b.rows/2, b.cols/2)
	if b.rows%2 == 1 && b.cols%2 == 1 {
		return !middle, false
	}
	return true, middle && b.rows%2 != b.cols%2
}

// solver returns a solver, a function that gives it what move number i leaves,
// and the function that ends it.
func (b Cram) solver() (s solver, after func(i int) sum, end func()) {
	width, height := min(b.rows, b.cols), max(b.rows, b.cols)
	fits, most := fitsGrid(width, height), MaxCramRegion
	if !fits {
		most = MaxCramCells
	}
	if b.covered != "" && b.rows*b.cols > MaxGraph {
		panic(fault.Limit("cells on the board in a search of Cram", MaxGraph, ""))
	}
	if b.rows*b.cols > MaxGraph || b.largestRegion() > most {
		panic(fault.Limit("connected free cells in a search of Cram", most, ""))
	}
	moves := b.Moves()
	if !fits {
		cells := Graph{Vertices: b.rows * b.cols}
		for _, m := range moves {
			cells.Edges = append(cells.Edges, [2]int{m[0]*b.cols + m[1], m[2]*b.cols + m[3]})
		}
		s, after = cells.ArcKayles().edges.solver()
		return s, after, s.End
	}
	bit := func(row, col int) uint64 {
		if b.cols > b.rows {
			row, col = col, row
		}
		return 1 << (row*(width+1) + col)
	}
	var free uint64
	for _, m := range moves {
		free |= bit(m[0], m[1]) | bit(m[2], m[3])
	}
	g := takeGrid(width)
	s = newSolver("Cram positions", g.table, g.newExpand)
	after = func(i int) sum {
		if i == noMove {
			return g.split(nil, free, MaxVertices)
		}
		m := moves[i]
		return g.split(nil, free&^bit(m[0], m[1])&^bit(m[2], m[3]), MaxVertices)
	}
	return s, after, func() {
		s.End()
		g.putBack()
	}
}

func (b Cram) largestRegion() int {
	seen := make([]bool, b.rows*b.cols)
	var fill func(row, col int) int
	fill = func(row, col int) int {
		if !b.Free(row, col) || seen[row*b.cols+col] {
			return 0
		}
		seen[row*b.cols+col] = true
		return 1 + fill(row+1, col) + fill(row-1, col) + fill(row, col+1) + fill(row, col-1)
	}
	most := 0
	for cell := range seen {
		most = max(most, fill(cell/b.cols, cell%b.cols))
	}
	return most
}

func (b Cram) strip() bool { return min(b.rows, b.cols) == 1 }

// runs returns the start and length of each run of free cells in a strip.
func (b Cram) runs() [][2]int {
	var runs [][2]int
	start := 0
	for _, end := range append(b.covered.Ints(), b.rows*b.cols) {
		runs = append(runs, [2]int{start, end - start})
		start = end + 1
	}
	return runs
}

func (b Cram) stripMoves(value int) [][4]int {
	total := b.Value() ^ value
	if total == 0 {
		return nil
	}
	var moves [][4]int
	for _, run := range b.runs() {
		start, n := run[0], run[1]
		want, last := total^stripValue(n), -1
		for i := 0; i+2 <= n; i++ {
			if stripValue(i)^stripValue(n-2-i) == want {
				if len(moves) == MaxMoves {
					panic(fault.Limit("winning moves in one list", MaxMoves, ""))
				}
				cell := start + i
				moves = append(moves, [4]int{cell / b.cols, cell % b.cols, (cell + 1) / b.cols, (cell + 1) % b.cols})
				last = i
			}
			// Away from both ends the test repeats: a whole period
			// without a win means that there is none until the far end.
			if i == stripStart+stripPeriod && last < stripStart {
				i = max(i, n-2-stripStart)
			}
		}
	}
	return moves
}

// A strip is the octal game 0.07, whose values repeat from stripStart on.
const stripStart, stripPeriod = 53, 34

func stripValue(n int) int {
	if n >= stripStart {
		n = stripStart + (n-stripStart)%stripPeriod
	}
	return stripValues()[n]
}

var stripValues = sync.OnceValue(func() []int {
	g := make([]int, stripStart+stripPeriod)
	for n := range g {
		var seen uint64
		for i := 0; i+2 <= n; i++ {
			seen |= 1 << (g[i] ^ g[n-2-i])
		}
		for seen>>g[n]&1 == 1 {
			g[n]++
		}
	}
	return g
})
