package plots

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// Cutting shows a sheet of the Cutting Game, of up to 40 by 40 squares. If a
// move is given, as the two sheets that it leaves, they are drawn apart.
func Cutting(width, height int, pieces ...gamelib.Pair) *Figure {
	caption.Require(min(width, height) >= 2, "both sides of a sheet must be at least 2, and this one is %d by %d",
		width, height)
	caption.Limit(max(width, height), 40, "squares along a sheet's side", "draw a smaller sheet")
	const gap, foot = 22.0, 24
	side := float64(min(28, 640/max(width, height)))
	w, h := side*float64(width), side*float64(height)
	title, corners := fmt.Sprintf("A sheet of %d×%d", width, height), [][2]float64{{0, 0}}
	var cut [4]float64
	switch {
	case len(pieces) == 0:
		pieces = []gamelib.Pair{{width, height}}
	case len(pieces) != 2 || min(pieces[0][0], pieces[0][1], pieces[1][0], pieces[1][1]) < 1:
		caption.Require(false, "a cut leaves two sheets, not %v", pieces)
	case pieces[0][1] == height && pieces[1] == gamelib.Pair{width - pieces[0][0], height}:
		x := side * float64(pieces[0][0])
		corners, cut, w = append(corners, [2]float64{x + gap, 0}), [4]float64{x + gap/2, 0, x + gap/2, h}, w+gap
	case pieces[0][0] == width && pieces[1] == gamelib.Pair{width, height - pieces[0][1]}:
		y := side*float64(pieces[0][1]) + foot
		corners, cut, h = append(corners, [2]float64{0, y + gap/2}), [4]float64{0, y, w, y}, h+foot+gap/2
	default:
		caption.Require(false, "no cut of %d×%d leaves %v and %v", width, height, pieces[0], pieces[1])
	}
	pieces = slices.Clone(pieces)
	name := func(p gamelib.Pair) string { return fmt.Sprintf("%d×%d", p[0], p[1]) }
	if len(pieces) == 2 {
		title += ", cut into " + name(pieces[0]) + " and " + name(pieces[1])
	}
	f := diagram(title, "Squared paper, which is cut along its lines.", w, h+foot, func(p pen) {
		for i, piece := range pieces {
			x0, y0 := corners[i][0], corners[i][1]
			x1, y1 := x0+side*float64(piece[0]), y0+side*float64(piece[1])
			p.rect(x0, y0, x1, y1, look{fill: palette.GoldWash})
			var lines vg.Path
			for x := x0 + side; x < x1; x += side {
				lines = append(lines, polyline(p.at(x, y0), p.at(x, y1))...)
			}
			for y := y0 + side; y < y1; y += side {
				lines = append(lines, polyline(p.at(x0, y), p.at(x1, y))...)
			}
			p.path(lines, look{stroke: palette.Line, width: 0.7})
			p.rect(x0, y0, x1, y1, look{stroke: palette.Ink, width: 1.5})
			p.text(p.at((x0+x1)/2, y1+13), name(piece), lettering{size: 12, color: palette.Muted})
		}
		if len(pieces) == 2 {
			p.line(cut[0], cut[1], cut[2], cut[3], look{stroke: palette.Accent, width: 2, dashed: true})
		}
	})
	if len(pieces) == 2 {
		f.key = []entry{{dashes, palette.Accent, "the cut"}}
	}
	return f
}

// CoinGrid shows up to 20 by 20 coins, with heads at the given {row, column}
// places, both from 1. Rings mark the coins in turned, as for a move of Turning
// Corners, and a dashed line goes round them.
func CoinGrid(rows, columns int, heads [][2]int, turned ...[2]int) *Figure {
	caption.Require(rows > 0 && columns > 0, "a grid cannot have %d by %d coins", rows, columns)
	caption.Limit(max(rows, columns), 20, "coins along a grid's side", "draw a smaller grid")
	for _, place := range slices.Concat(heads, turned) {
		caption.Require(min(place[0], place[1]) >= 1 && place[0] <= rows && place[1] <= columns,
			"there is no place %s in a grid of %d by %d", tuple(place[:]), rows, columns)
	}
	heads, turned = slices.Clone(heads), slices.Clone(turned)
	alt := "Heads, as row and column: " + caption.List(heads, 40) + "."
	if len(turned) > 0 {
		alt += " The move turns: " + caption.List(turned, 40) + "."
	}
	const step, edge = 38, 22
	title := fmt.Sprintf("A grid of %d×%d coins", rows, columns)
	f := diagram(title, alt, float64(columns*step+edge), float64(rows*step+edge), func(p pen) {
		at := func(place [2]int) vg.Point {
			return p.at(float64(place[1]*step+edge-step/2), float64(place[0]*step+edge-step/2))
		}
		number := lettering{size: 11, color: palette.Muted}
		for row := 1; row <= rows; row++ {
			p.text(vg.Point{X: p.at(8, 0).X, Y: at([2]int{row, 1}).Y}, strconv.Itoa(row), number)
		}
		for column := 1; column <= columns; column++ {
			p.text(vg.Point{X: at([2]int{1, column}).X, Y: p.at(0, 10).Y}, strconv.Itoa(column), number)
		}
		if len(turned) > 1 {
			lo, hi := turned[0], turned[0]
			for _, t := range turned {
				lo, hi = [2]int{min(lo[0], t[0]), min(lo[1], t[1])}, [2]int{max(hi[0], t[0]), max(hi[1], t[1])}
			}
			p.path(box(at(lo), at(hi)), look{fill: palette.AccentWash, stroke: palette.Accent, width: 2, dashed: true})
		}
		for i := range rows * columns {
			place := [2]int{i/columns + 1, i%columns + 1}
			p.coin(at(place), slices.Contains(heads, place), slices.Contains(turned, place))
		}
	})
	if len(turned) > 0 {
		f.key = []entry{{ring, palette.Accent, "turned by the move"}}
	}
	return f
}

// Shift shows the step of the Guy-Smith proof. A move takes some stones from a
// heap and leaves parts of a and b; beneath it is the same move in a heap that
// is longer by a period, all of which goes to b. The longer heap may have up to
// 60 stones.
func Shift(a, taken, b, period int) *Figure {
	caption.Require(min(a, taken, b) >= 0 && period > 0,
		"parts of %d and %d, with %d taken and a period of %d, make no sense", a, b, taken, period)
	caption.Limit(max(a, taken, b, period), 60, "stones", "draw a shorter heap")
	n := a + taken + b
	caption.Limit(n+period, 60, "stones", "draw a shorter heap")
	const left, pitch, top = 76.0, 84, 14
	step := float64(min(22, 660/(n+period)))
	alt := fmt.Sprintf("A move in a heap of %d takes %d and leaves %d and %d. "+
		"The same move in a heap of %d leaves %[3]d and %[6]d.",
		n, taken, a, b, n+period, b+period)
	f := diagram("The same move, in a heap one period longer", alt, left+step*float64(n+period)+4, pitch+top+44, func(p pen) {
		for row, more := range []int{0, period} {
			y := float64(top + row*pitch)
			p.text(p.at(left-12, y), "heap "+strconv.Itoa(n+more),
				lettering{size: 13, color: palette.Ink, bold: true, align: flushRight})
			for k := range n + more {
				l := stone()
				if k >= n {
					l = look{fill: palette.Gold, stroke: rim(palette.Gold), width: 1}
				} else if k >= a && k < a+taken {
					l = look{stroke: palette.Accent, width: 1.5, dashed: true}
				}
				p.circle(p.at(left+step*(float64(k)+0.5), y), vg.Length(0.42*step), l)
			}
			brace := func(first, count int, text string) {
				if x0, x1 := left+step*float64(first)+2, left+step*float64(first+count)-2; count > 0 {
					p.path(polyline(p.at(x0, y+14), p.at(x0, y+19), p.at(x1, y+19), p.at(x1, y+14)),
						look{stroke: palette.Line, width: 1.2})
					p.text(p.at((x0+x1)/2, y+31), text, lettering{size: 12, color: palette.Ink})
				}
			}
			brace(0, a, strconv.Itoa(a))
			brace(a+taken, b+more, []string{strconv.Itoa(b), fmt.Sprintf("%d + %d = %d", b, period, b+period)}[row])
		}
	})
	f.key = []entry{{swatch, palette.Gold, "one period more"}}
	if taken > 0 {
		f.key = append(f.key, entry{ring, palette.Accent, "taken"})
	}
	return f
}
