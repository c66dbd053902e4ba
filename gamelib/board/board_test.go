package board_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/board"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/internal/fault/faulttest"
)

func TestStripsAreDawsonsKayles(t *testing.T) {
	g := gamelib.Heaps(func(n int, to func(...int)) {
		for i := 0; i+2 <= n; i++ {
			to(i, n-2-i)
		}
	})
	for n := range 400 {
		// The second run makes every small value the target in turn.
		m := n * 7 % 61
		var want [][4]int
		for i := range n + m {
			if i+2 <= n && !g.Wins(i, n-2-i, m) || i > n && !g.Wins(n, i-n-1, n+m-1-i) {
				want = append(want, [4]int{i, 0, i + 1, 0})
			}
		}
		b := board.NewCram(n+1+m, 1).Block(n, 0)
		if got := b.WinningMoves(); b.Value() != g.Value(n, m) || !slices.Equal(got, want) {
			t.Fatalf("runs of %d and %d: value %d and moves %v, want %d and %v", n, m, b.Value(), got, g.Value(n, m), want)
		}
	}
	if got, want := board.NewCram(1, board.MaxSide).Value(), heapgame.DawsonsKayles().Value(board.MaxSide); got != want {
		t.Errorf("the longest strip: got %d, want %d", got, want)
	}
}

func TestPathsAreDawsonsChess(t *testing.T) {
	for n := range board.MaxVertices + 1 {
		if got, want := board.NodeKaylesGrid(1, n).Value(), heapgame.DawsonsChess().Value(n); got != want {
			t.Errorf("a path of %d: got %d, want %d", n, got, want)
		}
	}
}

// Dominoes are vertices, joined when they overlap. Node Kayles uses none of
// Cram's reflections or symmetry, so this checks those on larger boards.
func TestCramIsNodeKaylesOnDominoes(t *testing.T) {
	boards := []board.Cram{
		board.NewCram(4, 5), board.NewCram(3, 7), board.NewCram(2, 11), board.NewCram(5, 5).Block(0, 1),
		board.NewCram(5, 5).Block(2, 2), board.NewCram(4, 6).Play([4]int{1, 1, 1, 2}),
	}
	r := rand.New(rand.NewPCG(1, 2))
	for len(boards) < 100 { // with holes, and pieces inside them
		rows, cols := 3+r.IntN(5), 3+r.IntN(5)
		b := board.NewCram(rows, cols)
		for _, cell := range r.Perm(rows * cols) {
			if len(b.Moves()) > 26 {
				b = b.Block(cell/cols, cell%cols)
			}
		}
		boards = append(boards, b)
	}
	for _, b := range boards {
		moves := b.Moves()
		var edges [][2]int
		for i, m := range moves {
			after := b.Play(m).Moves()
			for j := range i {
				if !slices.Contains(after, moves[j]) {
					edges = append(edges, [2]int{i, j})
				}
			}
		}
		twin := board.NewNodeKayles(len(moves), edges...)
		var want [][4]int
		for _, v := range twin.WinningMoves() {
			want = append(want, moves[v])
		}
		if got := b.WinningMoves(); b.Value() != twin.Value() || !slices.Equal(got, want) {
			t.Errorf("%v: value %d and moves %v, want %d and %v", b, b.Value(), got, twin.Value(), want)
		}
	}
}

func TestHugeBoards(t *testing.T) {
	const n = board.MaxSide
	even := board.NewCram(n, n)
	if even.Wins() || even.Value() != 0 || even.WinningMoves() != nil {
		t.Error("two even sides should lose")
	}
	odd := board.NewCram(n, 5)
	if !odd.Wins() || odd.Play([4]int{n/2 - 1, 2, n / 2, 2}).Wins() {
		t.Error("the central domino should win")
	}
	if got := gamelib.Sum(board.CramGame().At(board.NewCram(n, 0)), gamelib.Nim().At(1)).WinningMoves(); len(got) != 1 {
		t.Errorf("a board with no cells beside a heap: %v", got)
	}
	for bar, want := range map[board.Chomp][2]int{
		board.NewChomp(n, n): {1, 1}, board.NewChomp(2, n): {1, n - 1}, board.NewChomp(n, 2): {n - 1, 1},
		board.NewChomp(n, 1): {1, 0}, board.NewChomp(n, 7).Play([2]int{1, 1}): {7, 0},
	} {
		if got := bar.WinningMoves(); !bar.Wins() || !slices.Equal(got, [][2]int{want}) || bar.Play(want).Value() != 0 {
			t.Errorf("%v: got %v, want %v", bar, got, want)
		}
	}
	if !board.NewChomp(n, n-1).Wins() {
		t.Error("a whole bar should win")
	}
}

func TestChompWithTwoWinningBites(t *testing.T) {
	if got, want := board.NewChomp(8, 10).WinningMoves(), [][2]int{{3, 8}, {4, 5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	faulttest.Arguments(t, map[string]func(){
		"cannot be -1 by 2":   func() { board.NewCram(-1, 2) },
		"(2, 0) is not a":     func() { board.NewCram(2, 2).Play([4]int{1, 0, 2, 0}) },
		"not neighbours":      func() { board.NewCram(2, 2).Play([4]int{0, 0, 1, 1}) },
		"no room":             func() { board.NewChomp(0, 3) },
		"first row":           func() { board.ChompRows(0) },
		"after a row of 2":    func() { board.ChompRows(2, 3) },
		"never taken":         func() { board.NewChomp(2, 2).Play([2]int{}) },
		"no square (1, 1)":    func() { board.ChompRows(2, 1).Play([2]int{1, 1}) },
		"has 2 vertices":      func() { board.NewNodeKayles(2, [2]int{0, 2}) },
		"has no vertex 1":     func() { board.NodeKaylesGrid(1, 3).Play(0).Play(1) },
		"cannot have -1 vert": func() { board.NewNodeKayles(-1) },
	})
	faulttest.Limits(t, map[string]func(){
		"along a side":     func() { board.NewChomp(1, board.MaxSide+1) },
		"45 connected":     func() { board.NewCram(7, 7).Wins() },
		"free cells":       func() { board.NewCram(1e9, 3).WinningMoves() },
		"36 connected":     func() { board.NewCram(8, 8).Block(0, 0).Value() },
		"2000 cells":       func() { board.NewCram(90, 90).Block(0, 0).Value() },
		"moves are listed": func() { board.NewCram(1e9, 1e9).Moves() },
		"search of Chomp":  func() { board.NewChomp(3, 400).WinningMoves() },
		"positions times":  func() { board.NewChomp(200, 201).Value() },
		"times squares":    func() { board.NewChomp(1e9, 1e9).Value() },
		"rows of a Chomp":  func() { board.NewChomp(1e9, 1).Rows() },
		"2000 vertices":    func() { board.NodeKaylesGrid(1e9, 1e9) },
	})
	faulttest.Stops(t, map[string]func(){
		"Cram":           func() { board.NewCram(5, 8).Value() },
		"Node Kayles":    func() { board.NodeKaylesGrid(7, 9).Value() },
		"a large graph":  func() { board.NodeKaylesGrid(9, 9).Value() },
		"Chomp's winner": func() { board.NewChomp(4, 110).WinningMoves() },
		// The bars that the limit's documentation names are taken on.
		"Chomp 3×270": func() { board.NewChomp(3, 270).Value() },
		"Chomp 4×110": func() { board.NewChomp(4, 110).Value() },
		"Chomp 13×14": func() { board.NewChomp(13, 14).Value() },
	})
}

// BenchmarkSolve finds the value and every winning move. Run it with -benchtime 1x,
// since a later round of Cram may find the last one's table.
func BenchmarkSolve(b *testing.B) {
	const target = 5.0 // seconds
	for _, c := range []struct {
		name  string
		solve func() (value, moves int)
	}{
		{"Cram5x5", func() (int, int) { p := board.NewCram(5, 5); return p.Value(), len(p.WinningMoves()) }},
		{"Cram4x7", func() (int, int) { p := board.NewCram(4, 7); return p.Value(), len(p.WinningMoves()) }},
		{"Chomp3x100", func() (int, int) { p := board.NewChomp(3, 100); return p.Value(), len(p.WinningMoves()) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if value, moves := c.solve(); (value == 0) != (moves == 0) {
					b.Fatalf("value %d with %d winning moves", value, moves)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/target, "of-target")
		})
	}
}

func ExampleCram() {
	b := board.NewCram(2, 3)
	fmt.Println(b.Value(), b.Play([4]int{0, 1, 1, 1}), board.NewCram(4, 5).Value())
	// Output: 1 .#./.#. 2
}

func ExampleChomp() {
	bar := board.NewChomp(3, 4)
	bites := bar.WinningMoves()
	fmt.Println(bites, bar.Play(bites[0]))
	// Output: [[1 2]] (4 2 2)
}

func ExampleNodeKayles() {
	path := board.NodeKaylesGrid(1, 5)
	fmt.Println(path.Value(), path.WinningMoves(), path.Play(2), path.Play(0).Edges())
	// Output: 3 [2] {0 4} [[2 3] [3 4]]
}
