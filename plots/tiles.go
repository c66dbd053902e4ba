package plots

import (
	"image"
	"image/color"
	"maps"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/plots/internal/palette"
	"github.com/grundybook/grundybook/plots/internal/scene"
)

// tiles is a rectangle of coloured cells, one around each whole point.
type tiles struct {
	x0, y0, columns, rows int
	// values holds the cells row by row; a missing or negative one is blank.
	values []int
	color  func(value int) color.NRGBA
	// label, which may be nil, is written in cell i if there is room.
	label func(i int) string
	// downward puts the first row at the top.
	downward bool
}

// Past these numbers of cells, vectors and then labels would swell an SVG.
const (
	mostVectorCells   = 500
	mostLabelledCells = 1100
)

// figure shows the tiles with cells of the given size.
func (t tiles) figure(title, alt string, cellWidth, cellHeight int) *Figure {
	f := newFigure(title, alt, float64(t.columns*cellWidth), float64(t.rows*cellHeight))
	f.rigid, f.tiled = true, true
	f.span(float64(t.x0)-0.5, float64(t.x0+t.columns)-0.5, float64(t.y0)-0.5, float64(t.y0+t.rows)-0.5)
	for _, a := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
		a.Width, a.Padding, a.Tick.Length, a.Tick.Marker = 0, 2, 3, wholeTicks{dense: min(cellWidth, cellHeight) >= 14,
			square: t.rows == t.columns}
	}
	if t.downward {
		f.plot.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
	f.paint(t.draw)
	return f
}

// centre returns the coordinates of cell i.
func (t tiles) centre(i int) (x, y float64) {
	return float64(t.x0 + i%t.columns), float64(t.y0 + i/t.columns)
}

func (t tiles) draw(p pen) {
	left, right := float64(t.x0)-0.5, float64(t.x0+t.columns)-0.5
	first, last := float64(t.y0)-0.5, float64(t.y0+t.rows)-0.5
	a, b := p.at(left, first), p.at(right, last)
	whole := vg.Rectangle{Min: vg.Point{X: a.X, Y: min(a.Y, b.Y)}, Max: vg.Point{X: b.X, Y: max(a.Y, b.Y)}}
	cell := vg.Point{X: whole.Size().X / vg.Length(t.columns), Y: whole.Size().Y / vg.Length(t.rows)}
	if len(t.values) > mostVectorCells {
		p.canvas.DrawImage(whole, t.image(a.Y < b.Y))
	} else {
		var colors []color.NRGBA
		paths := map[color.NRGBA]vg.Path{}
		for i, v := range t.values {
			if v >= 0 {
				c := t.color(v)
				if paths[c] == nil {
					colors = append(colors, c)
				}
				x, y := t.centre(i)
				paths[c] = append(paths[c], box(p.at(x-0.5, y-0.5), p.at(x+0.5, y+0.5))...)
			}
		}
		for _, c := range colors {
			p.path(paths[c], look{fill: c})
		}
	}
	var grout vg.Path
	for x := left + 1; x < right && cell.X >= 6; x++ {
		grout = append(grout, polyline(p.at(x, first), p.at(x, last))...)
	}
	for y := first + 1; y < last && cell.Y >= 6; y++ {
		grout = append(grout, polyline(p.at(left, y), p.at(right, y))...)
	}
	p.path(grout, look{stroke: palette.Paper, width: min(1.5, min(cell.X, cell.Y)/14+0.2)})
	if t.label != nil && len(t.values) <= mostLabelledCells {
		t.write(p, cell)
	}
}

// write labels the cells, at the largest size that fits them all, if that is legible.
func (t tiles) write(p pen, cell vg.Point) {
	longest := ""
	for i, v := range t.values {
		if v >= 0 && len(t.label(i)) > len(longest) {
			longest = t.label(i)
		}
	}
	size := min(13, cell.Y*0.66, (cell.X-3)/max(0.1, scene.Sans(1, nil).Width(longest)))
	if size < 8 {
		return
	}
	for _, ink := range []color.NRGBA{palette.Ink, palette.Paper} {
		for i, v := range t.values {
			if v >= 0 && palette.On(t.color(v)) == ink {
				p.text(p.at(t.centre(i)), t.label(i), lettering{size: size, color: ink})
			}
		}
	}
}

// image has one pixel for each cell.
func (t tiles) image(firstRowLowest bool) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, t.columns, t.rows), color.Palette{color.NRGBA{}})
	index := map[color.NRGBA]uint8{}
	for i, v := range t.values {
		if v < 0 {
			continue
		}
		c, row := t.color(v), i/t.columns
		if index[c] == 0 {
			index[c], img.Palette = uint8(len(img.Palette)), append(img.Palette, c)
		}
		if firstRowLowest {
			row = t.rows - 1 - row
		}
		img.SetColorIndex(i%t.columns, row, index[c])
	}
	return img
}

// valueTiles colours and labels cells by nim-value.
func valueTiles(columns int, values []int) tiles {
	return tiles{
		columns: columns, rows: max(1, (len(values)+columns-1)/columns), values: values,
		color: palette.Value, label: func(i int) string { return strconv.Itoa(values[i]) },
	}
}

// outcomeColor is for cells that hold 0 for a loss and 1 for a win.
func outcomeColor(v int) color.NRGBA {
	if v == 0 {
		return palette.Loss
	}
	return palette.Win
}

func outcomeValue(wins bool) int {
	if wins {
		return 1
	}
	return 0
}

func outcomeKey() []entry {
	return []entry{{swatch, palette.Loss, "player to move loses"}, {swatch, palette.Win, "player to move wins"}}
}

// valueKey explains the colours of the values that occur. If the figure
// writes the values out, it need only say what the dark one means.
func valueKey(values []int, written bool) []entry {
	seen := map[int]bool{}
	for _, v := range values {
		if v == 0 || v > 0 && !written {
			seen[min(v, palette.Distinct)] = true
		}
	}
	var key []entry
	for _, v := range slices.Sorted(maps.Keys(seen)) {
		switch v {
		case 0:
			key = append(key, entry{swatch, palette.Loss, "value 0: player to move loses"})
		case palette.Distinct:
			key = append(key, entry{swatch, palette.Value(v), strconv.Itoa(v) + " (colours repeat)"})
		default:
			key = append(key, entry{swatch, palette.Value(v), strconv.Itoa(v)})
		}
	}
	return key
}

// written reports whether cells of a size have room for every one of values.
func written(values []int, cell int) bool {
	return len(values) <= mostLabelledCells && cell >= 13 && 2*(cell-3) >= 9*len(strconv.Itoa(largest(values)))
}

// largest returns the largest value, or 0.
func largest(values []int) (top int) {
	for _, v := range values {
		top = max(top, v)
	}
	return top
}

// zeros returns the places of the zeros among values.
func zeros(values []int) (places []int) {
	for i, v := range values {
		if v == 0 {
			places = append(places, i)
		}
	}
	return places
}
