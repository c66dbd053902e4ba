package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sort"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/progress"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// ValueGrid shows value(x, y) for x and y from first to last inclusive, at most
// 512 of each. Up to 33 by 33 the values are also written in their cells.
func ValueGrid(first, last int, value func(x, y int) int) *Figure {
	t, cell := square(first, last, value)
	alt := fmt.Sprintf("A grid of values for both numbers from %d to %d. The largest is %d. Value 0 at: %s.",
		first, last, largest(t.values), t.losses())
	f := t.figure("The value of every pair", alt, cell, cell).Labels("first heap", "second heap")
	// The numbers need not be one game's values, so the key says nothing of losing.
	f.spareKey = valueKey(t.values, false)
	if slices.Contains(t.values, 0) {
		f.spareKey[0].text = "0"
	}
	if !written(t.values, cell) {
		f.key = f.spareKey
	}
	return f
}

// OutcomeGrid shows whether the player to move wins (x, y), for x and y from
// first to last inclusive, at most 512 of each.
func OutcomeGrid(first, last int, wins func(x, y int) bool) *Figure {
	caption.Require(wins != nil, "the function to draw is nil")
	t, cell := square(first, last, func(x, y int) int { return outcomeValue(wins(x, y)) })
	t.color, t.label = outcomeColor, nil
	alt := fmt.Sprintf("A grid of outcomes for both numbers from %d to %d. The player to move loses at: %s.", first,
		last, t.losses())
	f := t.figure("Dark cells lose for the player to move", alt, min(cell, 26), min(cell, 26)).Labels("first heap", "second heap")
	f.key = outcomeKey()
	return f
}

// square evaluates a grid and chooses the side of its cells.
func square(first, last int, value func(x, y int) int) (t tiles, cell int) {
	caption.Require(value != nil, "the function to draw is nil")
	caption.Require(first <= last, "a grid cannot run from %d down to %d", first, last)
	caption.Require(first >= -1e9 && last <= 1e9, "a grid's numbers must be within a billion of 0, not %d to %d", first, last)
	side := last - first + 1
	caption.Limit(side, 512, "cells along a grid's side", "draw a smaller part")
	task := progress.Start("filling the grid", int64(side))
	defer task.End()
	values := make([]int, 0, side*side)
	for y := range side {
		task.Report(int64(y))
		for x := range side {
			values = append(values, value(first+x, first+y))
		}
	}
	t = valueTiles(side, values)
	t.x0, t.y0 = first, first
	if side > 24 && side <= 33 {
		return t, 17
	}
	return t, max(1, min(32, max(420/side, min(2, 600/side))))
}

// losses lists the first cells that hold 0.
func (t tiles) losses() string {
	var pairs []string
	for _, i := range zeros(t.values) {
		pairs = append(pairs, "("+strconv.Itoa(t.x0+i%t.columns)+", "+strconv.Itoa(t.y0+i/t.columns)+")")
	}
	return caption.List(pairs, 12)
}

// Wythoff shows the losing positions of Wythoff's game with heaps from 0 to
// last, at most 511, and the two rays that they follow.
func Wythoff(last int) *Figure {
	caption.Require(last >= 0, "a heap cannot have size %d", last)
	game := gamelib.Wythoff()
	f := OutcomeGrid(0, last, func(x, y int) bool { return game.Wins(gamelib.Pair{x, y}) })
	f.paint(func(p pen) {
		end := float64(last) + 0.5
		ray := look{stroke: palette.Accent, width: 1.5}
		if last > 60 {
			ray.width = 0.5
		}
		p.path(append(polyline(p.at(0, 0), p.at(end, end/math.Phi)), polyline(p.at(0, 0), p.at(end/math.Phi, end))...), ray)
		name := lettering{size: 12, color: palette.Accent, bold: true, align: flushRight}
		if p.area.Size().X >= 200 {
			p.text(p.at(end/math.Phi, end).Add(vg.Point{X: -44, Y: -12}), "slope φ", name)
			p.text(p.at(end, end/math.Phi).Add(vg.Point{X: -6, Y: -72}), "slope 1/φ", name)
		}
	})
	f.key = append(f.key, entry{stroke, palette.Accent, "rays, φ = 1.618…"})
	return f.Title("Wythoff's losing positions follow two rays")
}

// Survey maps the periods of a family of games that has two parameters, with a
// name for each column and row, at most 64 of each. The function returns the
// period of one game, 0 if none was proved, or -1 if there is no such game.
func Survey(columns, rows []string, period func(column, row int) int) *Figure {
	caption.Require(period != nil, "the function to draw is nil")
	caption.Require(len(columns) > 0 && len(rows) > 0, "a survey needs at least one column and one row")
	caption.Limit(max(len(columns), len(rows)), 64, "columns or rows", "map a smaller family")
	task := progress.Start("mapping the survey", int64(len(rows)*len(columns)))
	defer task.End()
	var periods []int
	var open []string
	games := 0
	for y := range rows {
		for x := range columns {
			task.Report(int64(len(periods)))
			n := period(x, y)
			if periods = append(periods, n); n >= 0 {
				games++
			}
			if n == 0 {
				open = append(open, "row "+rows[y]+" column "+columns[x])
			}
		}
	}
	t := valueTiles(len(columns), periods)
	t.downward = true
	// Periods are magnitudes, so they get a ramp and not the values' colours.
	bounds := []int{1, 2, 5, 10, 20, 100, 1000}
	shade := func(class int) entry {
		text := caption.Number(bounds[class])
		switch {
		case class == 0:
			text = "period 1"
		case class == len(bounds)-1:
			text += " or more"
		default:
			text += "–" + caption.Number(bounds[class+1]-1)
		}
		return entry{swatch, ramp(class, len(bounds)), text}
	}
	t.color = func(n int) color.NRGBA {
		if n == 0 {
			return palette.Gold
		}
		return shade(sort.Search(len(bounds), func(i int) bool { return bounds[i] > n }) - 1).color
	}
	t.label = func(i int) string {
		if periods[i] == 0 {
			return "?"
		}
		return strconv.Itoa(periods[i])
	}
	alt := fmt.Sprintf("A map of %s by period. The longest period is %s. No period was proved for: %s.",
		caption.Count(games, "game"), caption.Number(largest(periods)), caption.List(open, 8))
	width := min(max(34, 10+7*len(strconv.Itoa(largest(periods)))), max(10, 680/len(columns)))
	f := t.figure(fmt.Sprintf("A period is proved for %d of %s", games-len(open), caption.Count(games, "game")), alt,
		width, min(26, max(10, 560/len(rows))))
	f.plot.X.Tick.Marker, f.plot.Y.Tick.Marker = named(columns, 12), named(rows, 28)
	for class, least := range bounds {
		if least <= largest(periods) {
			f.key = append(f.key, shade(class))
		}
	}
	if len(open) > 0 {
		f.key = append(f.key, entry{swatch, palette.Gold, "none proved"})
	}
	return f
}

// ramp returns one of some shades of blue, from light to dark.
func ramp(shade, shades int) color.NRGBA {
	const steps = 8
	at := 2 * steps * shade / max(1, shades-1)
	if at <= steps {
		return palette.Mix(palette.Win, palette.Value(1), at, steps)
	}
	return palette.Mix(palette.Value(1), color.NRGBA{0x08, 0x2f, 0x66, 0xff}, at-steps, steps)
}
