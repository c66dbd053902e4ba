package play

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
)

const stepsHelp = "Press Next, or use the left and right arrow keys."

// A tableStep shows a table with some cells, given by row and column, marked.
type tableStep struct {
	Text  string     `json:"text"`
	Rows  [][]string `json:"rows"`
	Marks [][2]int   `json:"marks"`
}

// Bouton returns a step-through of finding the winning move in Nim, on up to 10
// heaps of up to 127 stones. If the position is lost, it shows how a move
// spoils the nim-sum and then finds the reply.
func Bouton(heaps ...int) *Board {
	checkHeaps(heaps, 127)
	picture := plots.BinaryHeaps(heaps...)
	heaps = slices.Clone(heaps)
	places := max(1, bits.Len(uint(slices.Max(heaps))))
	sumRow := len(heaps) + 1
	var steps []tableStep
	add := func(withSum bool, marks [][2]int, format string, args ...any) {
		rows := [][]string{{"", "size"}}
		for bit := places - 1; bit >= 0; bit-- {
			rows[0] = append(rows[0], strconv.Itoa(1<<bit)+"s")
		}
		for i, n := range append(slices.Clone(heaps), gamelib.NimSum(heaps...)) {
			row := []string{"heap " + strconv.Itoa(i+1), strconv.Itoa(n)}
			for bit := places - 1; bit >= 0; bit-- {
				row = append(row, strconv.Itoa(n>>bit&1))
			}
			rows = append(rows, row)
		}
		if rows[sumRow][0] = "nim-sum"; !withSum {
			rows = rows[:sumRow]
		}
		steps = append(steps, tableStep{fmt.Sprintf(format, args...), rows, append([][2]int{}, marks...)})
	}
	// cells marks the given bits in some rows.
	cells := func(mask int, rows ...int) (marks [][2]int) {
		for bit := range places {
			for _, row := range rows {
				if mask>>bit&1 == 1 {
					marks = append(marks, [2]int{row, 1 + places - bit})
				}
			}
		}
		return marks
	}
	board := func() *Board {
		return newBoard("Bouton's move, step by step", stepsHelp, picture, map[string]any{"steps": steps}, "steps", "bouton")
	}

	add(false, nil, "Write the heaps in binary, one above another.")
	x := gamelib.NimSum(heaps...)
	if x == 0 {
		add(true, nil, "Every column has an even number of 1s, so the nim-sum is 0. There is no winning move.")
		if slices.Max(heaps) == 0 {
			return board()
		}
		i := slices.Index(heaps, slices.Max(heaps))
		heaps[i]--
		x = gamelib.NimSum(heaps...)
		add(true, cells(x, i+1, sumRow), "Any move changes one row, so some column turns odd. "+
			"Say one stone is taken from heap %d: the nim-sum is now %d. Find the reply.", i+1, x)
	} else {
		add(true, cells(x, sumRow), "Write a 1 under each column that has an odd number of 1s. That is the nim-sum, "+
			"%d. The aim is to make it 0.", x)
	}
	top := 1 << (bits.Len(uint(x)) - 1)
	moves := gamelib.Nim().WinningMoves(heaps...)
	var rows []int
	for _, m := range moves {
		rows = append(rows, m.Part+1)
	}
	add(true, cells(top, append(rows, sumRow)...), "Find the leftmost odd column: the %ds. "+
		"An odd number is not zero, so some heap has a 1 there. Heaps that do: %s.", top, caption.List(rows, len(rows)))
	i, old := moves[0].Part, moves[0].From
	row := [][2]int{{i + 1, 0}, {i + 1, 1}}
	add(true, append(cells(x, i+1, sumRow), row...), "Choose heap %d, and get ready to flip its digit in every odd column.", i+1)
	heaps = moves[0].After()
	add(true, append(cells(x, i+1), row...), "Flip them: %d ⊕ %d = %d. The leftmost digit to change went from 1 to "+
		"0, so the heap got smaller, and this is a legal move.", old, x, heaps[i])
	add(true, cells(1<<places-1, sumRow), "Take %d from heap %d, leaving (%s). Every column is even: "+
		"the nim-sum is 0, and the opponent is lost.", old-heaps[i], i+1, caption.List(heaps, len(heaps)))
	return board()
}
