package plots

import (
	"fmt"
	"image/color"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/numbers"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// Grid shows the nim-values of a game on two numbers, both below n, which is
// at most 512. Whatever is not a position of the game is left blank.
func Grid[P comparable](g *gamelib.Game[P], n int) *Figure {
	caption.Require(g != nil, "the game to draw is nil")
	caption.Require(n > 0, "there are no positions below %d", n)
	caption.Limit(n, 512, "cells along a grid's side", "draw a smaller part, or only the losing positions with Losing")
	return ValueGrid(0, n-1, pairValues(g, n)).Labels("first number", "second number").ofGame(g.Name())
}

// pairValues returns the value of each pair below n, or -1 for no position.
func pairValues[P comparable](g *gamelib.Game[P], n int) func(x, y int) int {
	var like P
	switch any(like).(type) {
	case gamelib.Pair:
		values := g.Grid(n, n)
		return func(x, y int) int { return values[x][y] }
	case nil:
		// Only a position can tell what type a Game[any] is played on.
		for side := 2; any(like) == nil && side < 2*max(n, 2); side *= 2 {
			if lost := g.Losing(side, side); len(lost) > 0 {
				like = lost[0]
			}
		}
	}
	view, ok := numbers.ViewOf(like)
	caption.Require(ok && (view.Len == 0 || view.Len == 2),
		"Grid needs a game on two numbers; for one use Values, and for three Losing or Slices")
	return func(x, y int) int {
		p := view.Make([]int{x, y})
		if g.Check(p) != nil {
			return -1
		}
		return g.Value(p)
	}
}

// ofGame puts the name of a game, if it has one, in front of the title.
func (f *Figure) ofGame(name string) *Figure {
	if title := f.plot.Title.Text; name != "" {
		f.Title(name + ": " + strings.ToLower(title[:1]) + title[1:])
	}
	return f
}

// Losing shows the losing positions of a game on one, two or three numbers.
// The bounds are as for [gamelib.Game.Losing], and at most 10,000. One number
// gives a strip. Two give points, with rays fitted by least squares if the
// points keep to some. Of three numbers the last is shown by shade.
func Losing[P comparable](g *gamelib.Game[P], bounds ...int) *Figure {
	caption.Require(g != nil, "the game to draw is nil")
	checkBounds(bounds)
	bounds, positions := losing(g, bounds)
	return points(bounds, positions).ofGame(g.Name())
}

// losing returns a bound for each number, and the losing positions as numbers.
func losing[P comparable](g *gamelib.Game[P], bounds []int) ([]int, iter.Seq[[]int]) {
	var like P
	if view, ok := numbers.ViewOf(like); ok && view.Len > 0 {
		checkCount(view.Len) // before the work
	}
	all := g.Losing(bounds...)
	if len(all) > 0 {
		like = all[0]
	}
	view, _ := numbers.ViewOf(like)
	if len(bounds) == 1 && view.Len > 0 {
		bounds = slices.Repeat(bounds, view.Len)
	}
	checkCount(len(bounds))
	return slices.Clone(bounds), func(yield func([]int) bool) {
		var list []int
		for _, p := range all {
			list = view.Append(list[:0], p)
			if !yield(list) {
				return
			}
		}
	}
}

// Slices shows the losing positions of a game on three numbers, with the first
// two below n, at most 512, and a panel for each of up to 24 third numbers. If
// none is given they are 0 to 5.
func Slices[P comparable](g *gamelib.Game[P], n int, thirds ...int) *Figure {
	caption.Require(g != nil, "the game to draw is nil")
	if len(thirds) == 0 {
		thirds = []int{0, 1, 2, 3, 4, 5}
	}
	caption.Limit(len(thirds), 24, "panels", "draw fewer slices")
	caption.Limit(n, 512, "cells along a grid's side", "draw a smaller part")
	caption.Require(slices.Min(thirds) >= 0, "a third number cannot be %d", slices.Min(thirds))
	bounds := []int{n, n, min(slices.Max(thirds), longestSide) + 1}
	checkBounds(bounds)
	_, positions := losing(g, bounds)
	lost := map[[3]int]bool{}
	var like P
	for p := range positions {
		if slices.Contains(thirds, p[2]) {
			lost[[3]int(p)] = true
		}
	}
	view, typed := numbers.ViewOf(like)
	var panels []*Figure
	for _, z := range thirds {
		t, _ := square(0, n-1, func(x, y int) int {
			if typed && g.Check(view.Make([]int{x, y, z})) != nil {
				return -1
			}
			return outcomeValue(!lost[[3]int{x, y, z}])
		})
		t.color, t.label = outcomeColor, nil
		cell := max(1, min(20, 180/n))
		f := t.figure("third number "+strconv.Itoa(z), "The player to move loses at: "+t.losses()+".", cell, cell)
		f.key = outcomeKey()
		panels = append(panels, f.Labels("first number", "second number"))
	}
	return SideBySide(panels...).Title("Dark cells lose for the player to move").ofGame(g.Name())
}

// Magnitudes is [ValueGrid] for numbers whose size matters, such as counts or
// lengths of play: they are shaded along a gradient. A negative one is left blank.
func Magnitudes(first, last int, value func(x, y int) int) *Figure {
	t, cell := square(first, last, value)
	high := largest(t.values)
	low := high
	for _, v := range t.values {
		if v >= 0 {
			low = min(low, v)
		}
	}
	t.color = func(v int) color.NRGBA { return palette.Shade(shade(v, low, high)) }
	alt := fmt.Sprintf("A grid for both numbers from %d to %d, shaded from %d to %d.", first, last, low, high)
	f := t.figure("The lighter, the larger", alt, cell, cell).Labels("first number", "second number")
	f.key = gradientKey("", low, high)[1:]
	return f
}
