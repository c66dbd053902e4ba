package plots

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
	"github.com/grundybook/grundybook/plots/internal/scene"
)

const (
	stoneStep  = 20 // from one stone's centre to the next
	mostStones = 100
)

func stone() look { return look{fill: palette.Value(1), stroke: rim(palette.Value(1)), width: 1} }

func checkHeaps(sizes []int) {
	caption.Require(len(sizes) > 0, "there are no heaps to draw")
	caption.Limit(len(sizes), 40, "heaps", "draw fewer")
	caption.Require(slices.Min(sizes) >= 0, "a heap cannot have size %d", slices.Min(sizes))
}

func tuple(sizes []int) string { return "(" + caption.List(sizes, len(sizes)) + ")" }

// Heaps shows up to 40 heaps as stones. A heap of over 100 is one plain pile.
func Heaps(sizes ...int) *Figure {
	checkHeaps(sizes)
	return piles(sizes, sizes).Title("The position " + tuple(sizes)).Alt(caption.Count(len(sizes), "heap") + " of stones.")
}

// HeapMove shows a move that takes stones from heaps, with the stones that it
// takes as dashed outlines.
func HeapMove(before, after []int) *Figure {
	checkHeaps(before)
	caption.Require(len(before) == len(after), "a move from %v to %v changes the number of heaps", before, after)
	taken := 0
	for i, n := range after {
		caption.Require(n >= 0 && n <= before[i], "a heap cannot go from %d to %d by losing stones", before[i], n)
		taken += before[i] - n
	}
	f := piles(before, after).Title("From " + tuple(before) + " to " + tuple(after))
	f.Alt("The move takes " + caption.Count(taken, "stone") + ".")
	f.key = []entry{{ring, palette.Accent, "taken"}}
	return f
}

func piles(before, after []int) *Figure {
	before, after = slices.Clone(before), slices.Clone(after)
	tall := max(1, min(10, largest(before)))
	floor := float64(tall*stoneStep + 2)
	var middles []float64
	var labels []string
	width := 0.0
	for i, n := range before {
		label := caption.Number(n)
		if after[i] != n {
			label += " → " + caption.Number(after[i])
		}
		stacks := 5
		if n <= mostStones {
			stacks = (n + tall - 1) / tall
		}
		room := max(float64(stacks*stoneStep), float64(whole(scene.Sans(14, nil).Width(label))), 26) + 24
		middles, labels, width = append(middles, width+room/2), append(labels, label), width+room
	}
	return diagram("", "", width, floor+26, func(p pen) {
		gone := look{stroke: palette.Accent, width: 1.5, dashed: true}
		for i, n := range before {
			if x := middles[i]; n > mostStones {
				p.path(polygon(p.at(x-50, floor), p.at(x-14, 4), p.at(x+14, 4), p.at(x+50, floor)), stone())
				continue
			}
			left := middles[i] - float64((n-1)/tall*stoneStep)/2
			for k := range n {
				l := stone()
				if k >= after[i] {
					l = gone
				}
				p.circle(p.at(left+float64(k/tall*stoneStep), floor-float64(k%tall*stoneStep)-11), 8.9, l)
			}
		}
		p.line(0, floor, width, floor, look{stroke: palette.Line, width: 1.5})
		for i, label := range labels {
			l := lettering{size: 13, color: palette.Ink, bold: true}
			if after[i] != before[i] {
				l.color = palette.Accent
			}
			p.text(p.at(middles[i], floor+15), label, l)
		}
	})
}

// BinaryHeaps shows each heap, of fewer than 128 stones, bundled into powers of
// two, and marks the bundles that do not pair off: the bits of the nim-sum.
func BinaryHeaps(sizes ...int) *Figure {
	checkHeaps(sizes)
	caption.Limit(largest(sizes), 127, "stones in a heap", "draw smaller heaps")
	sizes = slices.Clone(sizes)
	const step, left, top = 13, 44, 24
	sum, places := gamelib.NimSum(sizes...), max(1, bits.Len(uint(largest(sizes))))
	shape := func(bit int) (across, down int) { return 1 << ((bit + 1) / 2), 1 << (bit / 2) }
	edges := []float64{left} // of the columns, the largest bundles first
	for bit := places - 1; bit >= 0; bit-- {
		across, _ := shape(bit)
		edges = append(edges, edges[len(edges)-1]+float64(max(56, across*step+26)))
	}
	_, down := shape(places - 1)
	row := float64(down*step + 20)
	floor := top + row*float64(len(sizes))
	title := "Every bundle has a partner: the nim-sum is 0"
	if sum != 0 {
		title = fmt.Sprintf("The bundles without a partner make the nim-sum, %d", sum)
	}
	alt := fmt.Sprintf("The heaps %s bundled into powers of two.", tuple(sizes))
	return diagram(title, alt, edges[places], floor+24, func(p pen) {
		for i, n := range sizes {
			p.text(p.at(left-12, top+row*(float64(i)+0.5)), strconv.Itoa(n),
				lettering{size: 13, color: palette.Ink, bold: true, align: flushRight})
		}
		for column := range places {
			bit, x := places-1-column, (edges[column]+edges[column+1])/2
			verdict, l := "even", lettering{size: 12, color: palette.Muted}
			if sum>>bit&1 == 1 {
				verdict, l.color, l.bold = "odd", palette.Accent, true
				p.rect(edges[column]+2, 0, edges[column+1]-2, floor+24, look{fill: palette.AccentWash})
			}
			p.text(p.at(x, 12), strconv.Itoa(1<<bit)+"s", l)
			p.text(p.at(x, floor+13), verdict, l)
			across, down := shape(bit)
			for i, n := range sizes {
				if n>>bit&1 == 0 {
					continue
				}
				x0, y0 := x-float64(across*step)/2, top+row*(float64(i)+0.5)-float64(down*step)/2
				p.path(roundBox(p.at(x0-3, y0-3), p.at(x0+float64(across*step)+3, y0+float64(down*step)+3), 7*p.scale),
					look{fill: palette.Paper, stroke: palette.Line, width: 1})
				for k := range 1 << bit {
					p.circle(p.at(x0+step*(float64(k%across)+0.5), y0+step*(float64(k/across)+0.5)), 5.4, stone())
				}
			}
		}
		p.line(0, floor, edges[places], floor, look{stroke: palette.Line, width: 1})
	})
}
