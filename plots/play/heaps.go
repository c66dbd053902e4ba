package play

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
)

const (
	mostHeaps   = 10
	mostStones  = 100
	mostOptions = 6000
	wythoffSide = 24

	tooBig   = "a bigger board is too big to play on"
	keysHelp = " The arrow keys and Enter work too."
)

// Nim returns a game of Nim on up to 10 heaps of up to 100 stones.
func Nim(heaps ...int) *Board {
	b := Heaps(gamelib.Nim(), heaps...)
	b.data["reveal"] = "Show binary"
	return b
}

// A heap is what the page knows about one size of heap.
type heap struct {
	Value   int     `json:"value"`
	Options [][]int `json:"options"`
	// Wins[x] is the option that wins when the whole position has value x, or -1.
	Wins []int `json:"wins"`
	// Stall is the option that leaves the most stones, for a lost position.
	Stall int `json:"stall"`
}

// Heaps returns a game of any heap rule, whose moves may split a heap. It takes
// up to 10 heaps; no heap that can arise may have more than 100 stones, and
// all sizes together may have up to 6000 moves.
func Heaps(g *gamelib.Game[int], heaps ...int) *Board {
	caption.Require(g != nil, "the game to play is nil")
	checkHeaps(heaps, mostStones)
	known, taking := explore(g, heaps)
	g.Value(heaps...) // reports a cycle as it is met from the start, and not in the order of a map
	top := 1
	for n, h := range known {
		h.Value = g.Value(n)
		top = max(top, h.Value)
	}
	places := bits.Len(uint(top))
	for n, h := range known {
		h.Wins = slices.Repeat([]int{-1}, 1<<places)
		for i, parts := range h.Options {
			if x := gamelib.NimSum(h.Value, g.Value(parts...)); h.Wins[x] < 0 {
				h.Wins[x] = i
			}
			if stones(parts) > stones(h.Options[h.Stall]) {
				h.Stall = i
			}
		}
		if taking && n > 0 {
			// An emptied heap keeps its row.
			for i, parts := range h.Options {
				h.Options[i] = []int{stones(parts)}
			}
		}
	}
	help := "Click a heap, then choose what your move leaves of it."
	if taking {
		help = "Click a bright stone to take it and all to its right."
		if known[0] == nil {
			known[0] = &heap{Options: [][]int{}, Wins: []int{}}
		}
	}
	b := newBoard("Play "+cmp.Or(g.Name(), "this game")+" against the computer", help+" Whoever cannot move loses."+keysHelp,
		plots.Heaps(heaps...).Alt("Heaps of "+caption.List(heaps, mostHeaps)+" stones."),
		map[string]any{"start": slices.Clone(heaps), "heaps": known, "bits": places, "taking": taking, "reveal": "Show values"},
		"match", "heaps")
	heaps = slices.Clone(heaps)
	b.fields = func() []*field { return []*field{fieldOf(g, nil, heaps)} }
	return b
}

func checkHeaps(heaps []int, largest int) {
	caption.Require(len(heaps) > 0, "a board needs at least one heap")
	caption.Limit(len(heaps), mostHeaps, "heaps", tooBig)
	caption.Require(slices.Min(heaps) >= 0, "a heap cannot have size %d", slices.Min(heaps))
	caption.Limit(slices.Max(heaps), largest, "stones in a heap", tooBig)
}

func stones(parts []int) (total int) {
	for _, n := range parts {
		total += n
	}
	return total
}

// explore lists the options of every size that can arise, and reports whether
// they all just take stones from a heap.
func explore(g *gamelib.Game[int], start []int) (known map[int]*heap, taking bool) {
	known = map[int]*heap{}
	options := 0
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; known[n] == nil {
			caption.Limit(n, mostStones, "stones in a heap", tooBig)
			known[n] = &heap{Options: [][]int{}}
			for _, parts := range g.Options(n) {
				options++
				caption.Limit(options, mostOptions, "moves", tooBig)
				caption.Limit(len(parts), mostStones, "parts in one move", tooBig)
				known[n].Options, queue = append(known[n].Options, append([]int{}, parts...)), append(queue, parts...)
			}
		}
	}
	// Empty heaps that are out of play would only clutter a move.
	dead := known[0] == nil || len(known[0].Options) == 0
	taking = dead
	for n, h := range known {
		var distinct [][]int
		for _, parts := range h.Options {
			if slices.Sort(parts); dead {
				parts = slices.DeleteFunc(parts, func(size int) bool { return size == 0 })
			}
			if !slices.ContainsFunc(distinct, func(other []int) bool { return slices.Equal(parts, other) }) {
				distinct = append(distinct, parts)
			}
			taking = taking && len(parts) <= 1 && stones(parts) < n
		}
		h.Options = append(h.Options[:0], distinct...)
	}
	return known, taking
}

// Wythoff returns Wythoff's game on two heaps of up to 24 stones, played as a
// piece that moves left, down or diagonally toward the corner of a board.
func Wythoff(first, second int) *Board {
	checkHeaps([]int{first, second}, wythoffSide)
	g := gamelib.Wythoff()
	replies := make([][]gamelib.Pair, first+1)
	for a := range replies {
		for b := range second + 1 {
			reply := gamelib.Pair{a, max(0, b-1)}
			if moves := g.WinningMoves(gamelib.Pair{a, b}); len(moves) > 0 {
				reply = moves[0].To[0]
			} else if a > b {
				reply = gamelib.Pair{a - 1, b}
			}
			replies[a] = append(replies[a], reply)
		}
	}
	b := newBoard("Play Wythoff's game against the computer",
		"The red piece stands at the first heap's size across and the second's up. Click a square to its left, "+
			"below it or on its diagonal. Whoever reaches (0, 0) wins."+keysHelp,
		plots.Heaps(first, second).Alt("Heaps of "+caption.List([]int{first, second}, 2)+" stones."),
		map[string]any{"start": gamelib.Pair{first, second}, "values": g.Grid(first+1, second+1), "replies": replies,
			"reveal": "Show values"},
		"match", "wythoff")
	b.fields = func() []*field { return []*field{fieldOf(g, nil, []gamelib.Pair{{first, second}})} }
	return b
}
