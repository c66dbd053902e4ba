package plots

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// longestStrip is the most cells along either side of a strip.
const longestStrip = 700

// Strip shows the values of heaps 0, 1, 2, ... as coloured cells, folded into
// rows of the given width. When the width is a period, the columns line up.
// There may be at most 700 rows and 700 columns.
func Strip(values []int, width int) *Figure {
	t, cell := fold(slices.Clone(values), width, largest(values))
	f := t.strip(fmt.Sprintf("Values folded into rows of %d", width), describe(values), cell)
	if t.rows == 1 {
		f.Title("The value of each heap")
	}
	f.key = valueKey(values, written(values, cell))
	return f
}

// OutcomeStrip is [Strip] for outcomes: wins[n] tells whether the player to
// move wins a heap of size n. The cells show the heap sizes.
func OutcomeStrip(wins []bool, width int) *Figure {
	values := make([]int, len(wins))
	for n, w := range wins {
		values[n] = outcomeValue(w)
	}
	t, cell := fold(values, width, len(wins)-1)
	t.color, t.label = outcomeColor, strconv.Itoa
	alt := fmt.Sprintf("Heaps 0 to %d in rows of %d. The player to move loses at: %s.", len(wins)-1, t.columns,
		caption.List(zeros(values), 16))
	f := t.strip("Dark heaps lose for the player to move", alt, cell)
	if len(wins) <= mostLabelledCells && written([]int{len(wins) - 1}, cell) {
		f.Labels("", "").plot.HideAxes()
	}
	f.key = outcomeKey()
	return f
}

// fold lays values out in rows, and chooses a cell that fits the widest label.
func fold(values []int, width, widest int) (t tiles, cell int) {
	caption.Require(len(values) > 0, "there are no heaps to draw")
	caption.Require(width > 0, "a strip cannot be folded at width %d", width)
	t = valueTiles(min(width, len(values)), values)
	t.downward = true
	caption.Limit(t.columns, longestStrip, "columns in a strip", "fold it at a smaller width")
	caption.Limit(t.rows, longestStrip, "rows in a strip", "draw fewer heaps, or fold it at a greater width")
	return t, min(max(28, 8+7*len(strconv.Itoa(widest))), longestStrip/t.columns, longestStrip/t.rows)
}

func (t tiles) strip(title, alt string, cell int) *Figure {
	// A tall strip's cells are wider than they are high, and a flat one's higher.
	width, height := max(cell, min(28, longestStrip/t.columns)), max(min(cell, 28), min(22, 200/t.rows))
	f := t.figure(title, alt, width, height)
	if t.rows == 1 {
		f.plot.HideY()
		return f.Labels("heap size", "")
	}
	f.plot.Y.Tick.Marker = wholeTicks{dense: height >= 14, label: func(row int) string { return caption.Number(row * t.columns) }}
	return f.Labels(fmt.Sprintf("heap size mod %d", t.columns), "row starts at")
}

// PeriodStrip is [Strip] folded at the period, with a line where the preperiod
// ends and a box around each exception. See [Period].
func PeriodStrip(values []int, preperiod, period int) *Figure {
	r := repeating(values, preperiod, period)
	f := Strip(values, period).Title(r.title()).Alt(r.alt())
	if preperiod > 0 {
		f.paint(func(p pen) {
			x, y, right := float64(preperiod%period)-0.5, float64(preperiod/period)-0.5, float64(period)-0.5
			edge := polyline(p.at(x, y), p.at(right, y))
			if preperiod%period > 0 {
				edge = polyline(p.at(-0.5, y+1), p.at(x, y+1), p.at(x, y), p.at(right, y))
			}
			p.path(edge, look{stroke: palette.Paper, width: 6})
			p.path(edge, look{stroke: palette.Ink, width: 2, dashed: true})
		})
		f.key = append(f.key, entry{dashes, palette.Ink, "end of the preperiod"})
	}
	if n := len(r.exceptions); n > 0 && n <= mostExceptions {
		f.paint(func(p pen) {
			cells := make([][2]int, n)
			for i, heap := range r.exceptions {
				cells[i] = [2]int{heap % period, heap / period}
			}
			p.frameCells(cells...)
		})
		f.key = append(f.key, entry{frame, palette.Accent, "exception"})
	}
	return f
}

// Compare shows several games' values one above another, a named row of cells
// for each: at most 100 games of 700 heaps.
func Compare(names []string, values ...[]int) *Figure {
	caption.Require(len(names) == len(values), "there are %s for %s", caption.Count(len(names), "name"),
		caption.Count(len(values), "row"))
	heaps := 0
	for _, row := range values {
		heaps = max(heaps, len(row))
	}
	caption.Require(heaps > 0, "there are no heaps to draw")
	caption.Limit(heaps, longestStrip, "heaps in a row", "compare fewer heaps")
	caption.Limit(len(names), 100, "games", "compare fewer games")
	all := slices.Repeat([]int{-1}, heaps*len(values))
	var alt []string
	for i, row := range values {
		copy(all[i*heaps:], row)
		if i < 12 {
			alt = append(alt, fmt.Sprintf("%s: %s.", names[i], caption.List(row, 12)))
		}
	}
	t := valueTiles(heaps, all)
	t.downward = true
	cell := max(1, min(26, 640/heaps))
	f := t.figure("The values of "+caption.Count(len(names), "game")+", heap by heap", strings.Join(alt, " "), cell, 26)
	f.Labels("heap size", "")
	f.plot.Y.Tick.Marker = named(names, 28)
	f.key = valueKey(all, written(all, cell))
	return f
}
