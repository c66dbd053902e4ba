package plots

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/gamelib/board"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// Coins shows a row of up to 200 coins, numbered from 1, with heads in the
// given places. Rings mark the coins in turned, as for a move.
func Coins(length int, heads []int, turned ...int) *Figure {
	caption.Require(length > 0, "a row cannot have %d coins", length)
	caption.Limit(length, 200, "coins", "draw a shorter row")
	for _, place := range slices.Concat(heads, turned) {
		caption.Require(place >= 1 && place <= length, "there is no place %d in a row of %s", place,
			caption.Count(length, "coin"))
	}
	heads, turned = slices.Sorted(slices.Values(heads)), slices.Clone(turned)
	const step, perRow, rowHeight = 36, 20, 60
	alt := fmt.Sprintf("A row of %s. Heads in places: %s.", caption.Count(length, "coin"), caption.List(heads, 40))
	if len(turned) > 0 {
		alt += " The move turns: " + caption.List(turned, 40) + "."
	}
	width, height := float64(min(length, perRow)*step+4), float64((length+perRow-1)/perRow*rowHeight-6)
	f := diagram("Heads in places "+caption.List(heads, 10), alt, width, height, func(p pen) {
		for i := range length {
			x, y := float64(i%perRow*step+step/2+2), float64(i/perRow*rowHeight+19)
			p.coin(p.at(x, y), slices.Contains(heads, i+1), slices.Contains(turned, i+1))
			p.text(p.at(x, y+28), strconv.Itoa(i+1), lettering{size: 11, color: palette.Muted})
		}
	})
	if len(heads) == 0 {
		f.Title("All tails")
	}
	if len(turned) > 0 {
		f.key = []entry{{ring, palette.Accent, "turned by the move"}}
	}
	return f
}

func (p pen) coin(at vg.Point, head, turned bool) {
	face, l := "T", look{fill: palette.Faint, stroke: palette.Line, width: 1}
	letter := lettering{size: 13, color: palette.Muted}
	if head {
		face, l.fill, l.stroke, letter.color, letter.bold = "H", palette.Gold, rim(palette.Gold), palette.Ink, true
	}
	p.circle(at, 13.5, l)
	p.text(at, face, letter)
	if turned {
		p.circle(at, 16.5, look{stroke: palette.Accent, width: 2})
	}
}

// Staircase shows the coins on steps 1, 2, ... of staircase Nim, with those on
// the odd steps, which decide the game, in gold. It takes up to 16 steps of up
// to 40 coins.
func Staircase(steps ...int) *Figure {
	checkHeaps(steps)
	caption.Limit(len(steps), 16, "steps", "draw a shorter staircase")
	caption.Limit(largest(steps), 40, "coins on a step", "draw fewer coins")
	steps = slices.Clone(steps)
	const rise, thick = 20, 8
	tread, height := float64(min(60, 700/(len(steps)+1))), 0
	for i, n := range steps {
		height = max(height, (i+1)*rise+n*thick+20)
	}
	floor := float64(height)
	const alt = "The number of coins on each step, from the lowest up."
	f := diagram("The staircase "+tuple(steps), alt, tread*float64(len(steps)+1), floor+22, func(p pen) {
		outline := []vg.Point{p.at(tread, floor)}
		for i := range steps {
			y := floor - float64((i+1)*rise)
			outline = append(outline, p.at(tread*float64(i+1), y), p.at(tread*float64(i+2), y))
		}
		p.path(polygon(append(outline, p.at(tread*float64(len(steps)+1), floor))...),
			look{fill: palette.Faint, stroke: palette.Line, width: 1})
		p.line(0, floor, tread, floor, look{stroke: palette.Line, width: 1})
		p.text(p.at(tread/2, floor+12), "out", lettering{size: 11, color: palette.Muted})
		for i, n := range steps {
			x, y, c := tread*(float64(i)+1.5), floor-float64((i+1)*rise), palette.Gold
			if i%2 == 1 {
				c = palette.Win
			}
			var coins vg.Path
			for k := range n {
				coins = append(coins, roundBox(p.at(x-15, y-float64(k*thick)-1), p.at(x+15, y-float64((k+1)*thick)),
					3*p.scale)...)
			}
			p.path(coins, look{fill: c, stroke: rim(c), width: 1})
			p.text(p.at(x, y-float64(n*thick)-10), strconv.Itoa(n), lettering{size: 13, color: palette.Ink, bold: true})
			p.text(p.at(x, floor+12), "step "+strconv.Itoa(i+1), lettering{size: 11, color: palette.Muted})
		}
	})
	f.key = []entry{{swatch, palette.Gold, "on an odd step"}, {swatch, palette.Win, "on an even step"}}
	return f
}

// boardTiles returns a board's cells, with row 0 at the top, and their side.
func boardTiles(rows, columns int, value func(row, column int) int) (t tiles, cell int) {
	caption.Limit(max(rows, columns), 40, "cells along a board's side", "draw a smaller board")
	caption.Require(rows > 0 && columns > 0, "the board has no cells to draw")
	t = tiles{columns: columns, rows: rows, downward: true}
	for i := range rows * columns {
		t.values = append(t.values, value(i/columns, i%columns))
	}
	return t, min(34, 680/max(rows, columns))
}

// Cram shows a board of up to 40 by 40 cells, with the given moves played on it
// in turn as numbered dominoes.
func Cram(b board.Cram, moves ...[4]int) *Figure {
	rows, columns := b.Size()
	t, cell := boardTiles(rows, columns, func(row, column int) int { return outcomeValue(b.Free(row, column)) })
	t.color = func(free int) color.NRGBA { return []color.NRGBA{palette.Muted, palette.Faint}[free] }
	title := fmt.Sprintf("Cram on %d×%d", rows, columns)
	alt := fmt.Sprintf("A board with %s covered.", caption.Count(len(zeros(t.values)), "cell"))
	moves = slices.Clone(moves)
	if len(moves) > 0 {
		title += " after " + caption.Count(len(moves), "move")
		alt += " Dominoes, as row and column of each end: " + caption.List(moves, 20) + "."
	}
	for _, m := range moves {
		b = b.Play(m) // refuses a move that is not legal
	}
	f := t.figure(title, alt, cell, cell).Labels("column", "row")
	f.paint(func(p pen) {
		side := p.at(1, 0).X - p.at(0, 0).X
		for i, m := range moves {
			c := palette.Value(i%2 + 1)
			x0, x1 := float64(min(m[1], m[3])), float64(max(m[1], m[3]))
			y0, y1 := float64(min(m[0], m[2])), float64(max(m[0], m[2]))
			p.path(roundBox(p.at(x0-0.4, y0-0.4), p.at(x1+0.4, y1+0.4), side/6), look{fill: c, stroke: rim(c), width: 1})
			p.text(p.at((x0+x1)/2, (y0+y1)/2), strconv.Itoa(i+1),
				lettering{size: min(13, side/2), color: palette.Ink, bold: true})
		}
	})
	if slices.Contains(t.values, 0) {
		f.key = append(f.key, entry{swatch, palette.Muted, "covered"})
	}
	for player, name := range []string{"first player", "second player"}[:min(2, len(moves))] {
		f.key = append(f.key, entry{swatch, palette.Value(player + 1), name})
	}
	return f
}

// Chomp shows a bar of up to 40 by 40 squares, with a box around each of the
// given bites. If there is just one, what it would eat is faded.
func Chomp(b board.Chomp, bites ...[2]int) *Figure {
	rows, columns := b.Size()
	caption.Limit(max(rows, columns), 40, "cells along a board's side", "draw a smaller board")
	lengths, left := b.Rows(), b.Rows()
	var cells [][2]int
	for _, bite := range bites {
		if after := b.Play(bite); len(bites) == 1 { // Play refuses a bite that is not legal
			left = after.Rows()
		}
		cells = append(cells, [2]int{bite[1], bite[0]})
	}
	chocolate := color.NRGBA{0xa8, 0x6b, 0x3c, 0xff}
	colors := []color.NRGBA{palette.Ink, chocolate, palette.Mix(chocolate, palette.Paper, 7, 10)}
	t, cell := boardTiles(rows, columns, func(row, column int) int {
		switch {
		case row == 0 && column == 0:
			return 0
		case row < len(left) && column < left[row]:
			return 1
		case column < lengths[row]:
			return 2
		}
		return -1
	})
	t.color = func(v int) color.NRGBA { return colors[v] }
	alt := "The poisoned square is at the top left."
	if len(bites) > 0 {
		alt += " Bites, as row and column: " + caption.List(bites, 20) + "."
	}
	f := t.figure("Chomp with rows "+caption.List(lengths, 12), alt, cell, cell).Labels("column", "row")
	f.paint(func(p pen) {
		p.path(append(polyline(p.at(-0.2, -0.2), p.at(0.2, 0.2)), polyline(p.at(-0.2, 0.2), p.at(0.2, -0.2))...),
			look{stroke: palette.Win, width: 2})
		p.frameCells(cells...)
	})
	f.key = []entry{{swatch, palette.Ink, "poison"}}
	if len(bites) > 0 {
		f.key = append(f.key, entry{frame, palette.Accent, "bite"})
	}
	if len(bites) == 1 {
		f.key = append(f.key, entry{swatch, colors[2], "eaten"})
	}
	return f
}
