package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
	"github.com/grundybook/grundybook/plots/internal/scene"
)

const (
	chartWidth = 600
	// Dots are vectors up to mostVectorDots, then one image, and past mostDots
	// they give way to a density picture.
	mostVectorDots = 700
	mostDots       = 10_000
	mostExceptions = 300
)

// Values charts the values of heaps 0, 1, 2, ... as coloured dots. Past 10,000
// heaps it is [Density].
func Values(values []int) *Figure {
	f := heapChart(values)
	f.scatter(values)
	return f
}

// Density charts any number of values in a small file: the darker a spot, the
// more heaps near that size have that value. Black ticks mark the zeros.
func Density(values []int) *Figure {
	f := heapChart(values)
	f.density(values)
	return f
}

// describe sums up a sequence of values for alt text.
func describe(values []int) string {
	return fmt.Sprintf("Heaps 0 to %s have values %s. The largest is %s. Value 0 at: %s.",
		caption.Number(len(values)-1), caption.List(values, 24), caption.Number(largest(values)), caption.List(zeros(values), 12))
}

// heapChart returns axes that fit the values.
func heapChart(values []int) *Figure {
	caption.Require(len(values) > 0, "there are no heaps to draw")
	n, top := float64(len(values)), float64(largest(values))
	f := newFigure("The values of heaps 0 to "+caption.Number(len(values)-1), describe(values),
		min(chartWidth, max(300, 30*n)), min(300, max(110, 26*(top+1)))).Labels("heap size", "nim-value")
	padX, padY := max(0.6, n/100), max(0.5, top/40)
	f.span(-padX, n-1+padX, -padY, top+padY)
	f.paint(func(p pen) {
		if f.well {
			p.path(box(p.area.Min, p.area.Max), look{fill: palette.Well})
		}
	})
	return f
}

// rules draws a faint line at each tick of the vertical axis.
func rules(p pen) {
	var path vg.Path
	for _, t := range p.plot.Y.Tick.Marker.Ticks(p.plot.Y.Min, p.plot.Y.Max) {
		if !t.IsMinor() && p.shows(p.plot.X.Min, t.Value) {
			path = append(path, polyline(p.at(p.plot.X.Min, t.Value), p.at(p.plot.X.Max, t.Value))...)
		}
	}
	p.path(path, look{stroke: palette.Faint, width: 1})
}

// scatter draws the values in the way that suits their number.
func (f *Figure) scatter(values []int) {
	if len(values) > mostDots {
		f.density(values)
		return
	}
	values = slices.Clone(values)
	f.key, f.well = valueKey(values, true), len(values) > mostVectorDots
	f.paint(func(p pen) {
		rules(p)
		var heaps []int
		for n, v := range values {
			if v >= 0 && p.shows(float64(n), float64(v)) {
				heaps = append(heaps, n)
			}
		}
		// One colour at a time makes a smaller file, and the zeros go on top.
		slices.SortStableFunc(heaps, func(a, b int) int { return values[b] - values[a] })
		at := func(n int) vg.Point { return p.at(float64(n), float64(values[n])) }
		step := p.at(1, 0).X - p.at(0, 0).X
		if len(heaps) > mostVectorDots {
			stipple(p, heaps, at, values)
			return
		}
		if step >= 4 {
			var stems vg.Path
			for _, n := range heaps {
				if values[n] > 0 {
					stems = append(stems, polyline(p.at(float64(n), max(0, p.plot.Y.Min)), at(n))...)
				}
			}
			p.path(stems, look{stroke: palette.Stem, width: 1})
		}
		for _, n := range heaps {
			c := palette.Value(values[n])
			p.circle(at(n), max(2.4, min(5.5, step*0.62)), look{fill: c, stroke: rim(c), width: 0.7})
		}
	})
}

// rim is the outline that sets a dot of a pale colour off from the paper.
func rim(c color.NRGBA) color.NRGBA { return palette.Mix(c, palette.Ink, 2, 5) }

// stipple draws many dots as one image.
func stipple(p pen, heaps []int, at func(n int) vg.Point, values []int) {
	const fine = 2 // pixels of the image to one of the page
	size := p.area.Size()
	img := image.NewPaletted(image.Rect(0, 0, int(whole(size.X))*fine, int(whole(size.Y))*fine), color.Palette{color.NRGBA{}})
	for v := range palette.Distinct {
		img.Palette = append(img.Palette, palette.Mix(palette.Value(v), palette.Ink, 1, 6))
	}
	radius := max(2, 4-len(heaps)/1600)
	for _, n := range heaps {
		index := uint8(img.Palette[1:].Index(palette.Mix(palette.Value(values[n]), palette.Ink, 1, 6)) + 1)
		x, y := int((at(n).X-p.area.Min.X)*fine+0.001), int((p.area.Max.Y-at(n).Y)*fine+0.001)
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				if dx*dx+dy*dy <= radius*radius+1 {
					img.SetColorIndex(x+dx, y+dy, index)
				}
			}
		}
	}
	p.canvas.DrawImage(p.area, img)
}

// density counts the values in bins of about a pixel and shades them by the
// count's power of two.
func (f *Figure) density(values []int) {
	top := largest(values)
	across, up := (len(values)-1)/chartWidth+1, top/512+1
	columns, rows := (len(values)-1)/across+1, top/up+1
	counts := make([]int, columns*rows)
	var losing []float64
	for x := range columns {
		part := values[x*across : min(len(values), (x+1)*across)]
		for _, v := range part {
			if v >= 0 {
				counts[(rows-1-v/up)*columns+x]++
			}
		}
		if i := slices.Index(part, 0); i >= 0 {
			losing = append(losing, float64(x*across+i))
		}
	}
	powers := bits.Len(uint(largest(counts)))
	stride := (powers + 7) / 8 // powers of two to a shade
	img := image.NewPaletted(image.Rect(0, 0, columns, rows), color.Palette{color.NRGBA{}})
	f.key, f.well = nil, true
	for power := 0; power < powers; power += stride {
		// The palest shades are skipped: a lone heap must still show.
		shades := (powers-1)/stride + 1
		c := ramp(power/stride+(shades+1)/2, shades+(shades+1)/2)
		text := caption.Number(1<<power) + "+"
		if power == 0 {
			text += " heaps in a spot"
		}
		img.Palette, f.key = append(img.Palette, c), append(f.key, entry{swatch, c, text})
	}
	for i, n := range counts {
		if n > 0 {
			img.Pix[i] = uint8((bits.Len(uint(n))-1)/stride + 1)
		}
	}
	if len(losing) > 0 {
		f.key = append(f.key, entry{swatch, palette.Loss, "value 0"})
	}
	if rows > 100 {
		height := float64(rows * max(1, 360/rows))
		f.area.Y = vg.Length(math.Round(height * (f.plot.Y.Max - f.plot.Y.Min) / (float64(rows) * float64(up))))
	}
	f.paint(func(p pen) {
		p.canvas.DrawImage(vg.Rectangle{Min: p.at(-0.5, -0.5),
			Max: p.at(float64(columns*across)-0.5, float64(rows)*float64(up)-0.5)}, img)
		var ticks vg.Path
		for _, n := range losing {
			ticks = append(ticks, polyline(p.at(n, 0).Add(vg.Point{Y: -4}), p.at(n, 0).Add(vg.Point{Y: 4}))...)
		}
		p.path(ticks, look{stroke: palette.Loss, width: 1.5})
	})
}

// A repetition is a sequence that has been checked to repeat.
type repetition struct {
	heaps, preperiod, period, saltus int
	exceptions                       []int
}

func repeating(values []int, preperiod, period int) repetition {
	caption.Require(preperiod >= 0 && period > 0, "a preperiod of %d and a period of %d make no sense", preperiod, period)
	caption.Require(period <= len(values)-preperiod, "%s do not reach the end of a period of %d from heap %d",
		caption.Count(len(values), "value"), period, preperiod)
	r := repetition{heaps: len(values), preperiod: preperiod, period: period}
	for n := preperiod; n+period < len(values); n++ {
		if n == preperiod {
			r.saltus = values[n+period] - values[n]
		}
		if values[n+period]-values[n] != r.saltus {
			caption.Require(false, "the values do not have period %d from heap %d: heap %d has value %d and heap %d has value %d",
				period, preperiod, n, values[n], n+period, values[n+period])
		}
	}
	for n, v := range values[:preperiod] {
		if laps := (preperiod - n + period - 1) / period; v >= 0 && v != values[n+laps*period]-laps*r.saltus {
			r.exceptions = append(r.exceptions, n)
		}
	}
	return r
}

func (r repetition) title() string {
	s := "Period " + caption.Number(r.period)
	if r.saltus != 0 {
		s += " with saltus " + caption.Number(r.saltus)
	}
	if r.preperiod == 0 {
		return s + " from the start"
	}
	return s + " from heap " + caption.Number(r.preperiod) + ", after " + caption.Count(len(r.exceptions), "exception")
}

func (r repetition) alt() string {
	return fmt.Sprintf("The values of heaps 0 to %s, which repeat every %s from heap %s. Exceptions at: %s.",
		caption.Number(r.heaps-1), caption.Count(r.period, "heap"), caption.Number(r.preperiod), caption.List(r.exceptions, 20))
}

// Period is [Values] with the preperiod shaded, the periods marked off, and a
// ring around each exception: a heap in the preperiod whose value is not the
// one that the repeating pattern would give it. Past 300 exceptions only the
// last ones are ringed. The values must repeat as claimed, exactly or rising
// by the same saltus in each period.
func Period(values []int, preperiod, period int) *Figure {
	r := repeating(values, preperiod, period)
	f := heapChart(values).Title(r.title()).Alt(r.alt())
	const headroom = 22
	f.area.Y += headroom
	f.plot.Y.Max += (f.plot.Y.Max - f.plot.Y.Min) * headroom / float64(f.area.Y-headroom)
	start, end := float64(preperiod)-0.5, float64(len(values))-0.5
	shade := palette.GoldWash
	f.paint(func(p pen) {
		low, high := p.plot.Y.Min, p.plot.Y.Max
		if preperiod > 0 {
			p.rect(-0.5, low, start, high, look{fill: shade})
		}
		from, to := p.at(start, high), p.at(start+float64(period), high)
		var fences vg.Path
		for x := start; x <= end && (x == start || to.X-from.X >= 12); x += float64(period) {
			fences = append(fences, polyline(p.at(x, low), p.at(x, high))...)
		}
		p.path(fences, look{stroke: palette.Line, width: 1, dashed: true})
		p.path(box(from, vg.Point{X: max(to.X, from.X+1.5), Y: to.Y - 4}), look{fill: palette.Blue})
		name, at := lettering{size: 11.5, color: palette.Blue, bold: true, align: flushLeft}, from.Add(vg.Point{X: 3, Y: -13})
		text := "period " + caption.Number(period)
		width := scene.Sans(12.5, nil).Width(text)
		at.X = min(at.X, p.area.Max.X-width)
		p.path(box(at.Add(vg.Point{X: -1, Y: -7}), at.Add(vg.Point{X: width, Y: 7})), look{fill: palette.Paper})
		p.text(at, text, name)
	})
	f.scatter(values)
	if preperiod > 0 {
		f.key = append(f.key, entry{swatch, shade, "preperiod"})
	}
	if len(r.exceptions) > 0 {
		var rings [][2]float64
		for _, n := range r.exceptions[max(0, len(r.exceptions)-mostExceptions):] {
			rings = append(rings, [2]float64{float64(n), float64(values[n])})
		}
		f.paint(func(p pen) {
			for _, at := range rings {
				p.circle(p.at(at[0], at[1]), max(2.4, min(5.5, (p.at(1, 0).X-p.at(0, 0).X)*0.62))+2.6,
					look{stroke: palette.Accent, width: 1.5})
			}
		})
		text := "exception"
		if len(rings) < len(r.exceptions) {
			text = "the last " + caption.Count(len(rings), text)
		}
		f.key = append(f.key, entry{ring, palette.Accent, text})
	}
	return f
}
