package plots

import (
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
	"github.com/grundybook/grundybook/plots/internal/scene"
)

// Histogram shows how many heaps have each value, on a logarithmic scale if
// the counts differ a hundredfold. If rare is not nil, it sets the rare values
// against the common ones. Past 600 values, a bar stands for several.
func Histogram(values []int, rare func(value int) bool) *Figure {
	caption.Require(len(values) > 0, "there are no heaps to count")
	top := largest(values)
	width := top/chartWidth + 1
	var counts [2][]int // common, rare
	for class := range counts {
		counts[class] = make([]int, top/width+1)
	}
	each := map[int]int{}
	for _, v := range values {
		if v >= 0 {
			each[v]++
		}
	}
	var totals [2]int
	commonest := 0
	for _, v := range slices.Sorted(maps.Keys(each)) {
		class := 0
		if rare != nil && rare(v) {
			class = 1
		}
		counts[class][v/width] += each[v]
		totals[class] += each[v]
		if each[v] > each[commonest] {
			commonest = v
		}
	}
	all := slices.DeleteFunc(slices.Concat(counts[:]...), func(n int) bool { return n == 0 })
	most := float64(max(1, largest(all)))
	alt := fmt.Sprintf("A histogram of %s from 0 to %s. The commonest is %d, at %s.",
		caption.Count(totals[0]+totals[1], "value"), caption.Number(top), commonest, caption.Count(each[commonest], "heap"))
	f := newFigure("How often each value occurs", alt, float64(min(chartWidth, max(300, 36*len(counts[0])))), 220)
	f.Labels("nim-value", "heaps")
	pad := max(0.6, float64(top)/100)
	f.span(-pad, float64(len(counts[0]))*float64(width)-1+pad, 0, most*1.05)
	f.plot.X.Tick.Marker = wholeTicks{dense: top < 25}
	if len(all) > 0 && most >= 100*float64(slices.Min(all)) {
		f.plot.Y.Scale, f.plot.Y.Tick.Marker, f.plot.Y.Min, f.plot.Y.Max = plot.LogScale{}, decades{}, 0.5, most*1.5
		f.plot.Y.Label.Text += " (logarithmic scale)"
	}
	if rare != nil {
		f.Title(fmt.Sprintf("Rare values occur at %s of %s", caption.Number(totals[1]),
			caption.Count(totals[0]+totals[1], "heap")))
		f.key = []entry{{swatch, palette.Value(1), "common"}, {swatch, palette.Accent, "rare"}}
	}
	f.paint(func(p pen) {
		rules(p)
		half := float64(width) / 2
		if len(counts[0]) <= 150 {
			half *= 0.8
		}
		for class, c := range []color.NRGBA{palette.Value(1), palette.Accent} {
			var bars vg.Path
			for bin, n := range counts[class] {
				if n == 0 {
					continue
				}
				x := (float64(bin)+0.5)*float64(width) - 0.5
				bar := box(p.at(x-half, p.plot.Y.Min), p.at(x+half, float64(n)))
				if rare == nil && top < 64 {
					p.path(bar, look{fill: palette.Value(bin), stroke: rim(palette.Value(bin)), width: 0.7})
				} else {
					bars = append(bars, bar...)
				}
			}
			p.path(bars, look{fill: c})
		}
	})
	return f
}

// Bars shows named amounts as horizontal bars, at most 100, none negative.
func Bars(names []string, amounts []int) *Figure {
	caption.Require(len(names) == len(amounts), "there are %s for %s", caption.Count(len(names), "name"),
		caption.Count(len(amounts), "bar"))
	caption.Require(len(names) > 0, "there are no bars to draw")
	caption.Limit(len(names), 100, "bars", "draw fewer")
	caption.Require(slices.Min(amounts) >= 0, "a bar cannot have length %d", slices.Min(amounts))
	amounts = slices.Clone(amounts)
	var alt []string
	for i, name := range names {
		alt = append(alt, name+": "+caption.Number(amounts[i]))
	}
	const width = 460
	f := newFigure("The longest bar is "+caption.Short(names[slices.Index(amounts, largest(amounts))], 60),
		"A bar chart. "+caption.List(alt, 20)+".", width, float64(24*len(names)))
	room := float64(scene.Sans(11, nil).Width(caption.Number(largest(amounts)))) + 8
	f.span(0, float64(max(1, largest(amounts)))*width/(width-room), -0.5, float64(len(names))-0.5)
	f.plot.Y.Scale, f.plot.Y.Tick.Marker = plot.InvertedScale{Normalizer: plot.LinearScale{}}, named(names, 40)
	f.paint(func(p pen) {
		for i, n := range amounts {
			p.rect(0, float64(i)-0.36, float64(n), float64(i)+0.36, look{fill: palette.Value(1)})
		}
		for i, n := range amounts {
			p.text(p.at(float64(n), float64(i)).Add(vg.Point{X: 4}), caption.Number(n),
				lettering{size: 11, color: palette.Ink, align: flushLeft})
		}
	})
	return f
}

// Lines charts up to six named series of numbers against 0, 1, 2, ... A long
// series is thinned to its highs and lows. Numbers that are not finite are
// left out.
func Lines(names []string, series ...[]float64) *Figure {
	colors := []color.NRGBA{palette.Blue, palette.Value(7), palette.Green, palette.Value(5), palette.Ink, palette.Gold}
	caption.Require(len(names) == len(series), "there are %s for %s", caption.Count(len(names), "name"),
		caption.Count(len(series), "line"))
	caption.Limit(len(series), len(colors), "lines", "draw fewer")
	lo, hi, longest, integers := math.Inf(1), math.Inf(-1), 0, true
	lines := make([][][2]float64, len(series))
	var alt []string
	for i, ys := range series {
		longest, lines[i] = max(longest, len(ys)), thin(ys)
		for _, pt := range lines[i] {
			lo, hi, integers = min(lo, pt[1]), max(hi, pt[1]), integers && pt[1] == math.Trunc(pt[1])
		}
		if n := len(lines[i]); n > 0 {
			short := func(y float64) string { return strconv.FormatFloat(y, 'g', 7, 64) }
			alt = append(alt, fmt.Sprintf("%s goes from %s to %s.", names[i], short(lines[i][0][1]), short(lines[i][n-1][1])))
		}
	}
	caption.Require(lo <= hi, "there are no numbers to draw")
	f := newFigure(caption.Short(strings.Join(names, " and "), 120), "A line chart. "+strings.Join(alt, " "), chartWidth-40, 240)
	padX, padY := max(0.3, float64(longest)/100), hi/20-lo/20
	if lo == hi {
		padY = max(1, math.Abs(hi)/20)
	}
	f.span(-padX, float64(longest-1)+padX, lo-padY, hi+padY)
	if !integers {
		f.plot.Y.Tick.Marker = plot.DefaultTicks{}
	}
	for i, name := range names {
		f.key = append(f.key, entry{[]symbol{stroke, dashes}[i%2], colors[i], caption.Short(name, 60)})
	}
	f.paint(func(p pen) {
		rules(p)
		for i, line := range lines {
			var points []vg.Point
			for _, pt := range line {
				points = append(points, p.at(pt[0], pt[1]))
			}
			p.path(polyline(points...), look{stroke: colors[i], width: 1.8, dashed: i%2 == 1})
			if longest <= 60 {
				for _, pt := range points {
					p.circle(pt, 3, look{fill: colors[i]})
				}
			}
		}
	})
	return f
}

// thin keeps the ends of a series and the extremes of each of 300 stretches.
func thin(ys []float64) (points [][2]float64) {
	step := (len(ys)-1)/300 + 1
	for start := 0; start < len(ys); start += step {
		first, low, high, last := -1, -1, -1, -1
		for i := start; i < min(len(ys), start+step); i++ {
			switch y := ys[i]; {
			case math.IsNaN(y) || math.IsInf(y, 0):
				continue
			case first < 0:
				first, low, high = i, i, i
			case y < ys[low]:
				low = i
			case y > ys[high]:
				high = i
			}
			last = i
		}
		keep := []int{min(low, high), max(low, high)}
		if len(points) == 0 {
			keep = slices.Insert(keep, 0, first)
		}
		if start+step >= len(ys) {
			keep = append(keep, last)
		}
		for _, i := range slices.Compact(keep) {
			if i >= 0 {
				points = append(points, [2]float64{float64(i), ys[i]})
			}
		}
	}
	return points
}
