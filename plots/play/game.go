package play

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/numbers"
	"github.com/grundybook/grundybook/plots/internal/caption"
)

// Game returns a board for any game, starting from the sum of up to 10
// positions. Up to 10,000 positions may arise, with 100,000 moves in all. Moves
// may split a position, and may go round in circles, which is a draw.
//
// The function draw sketches one position. The reader makes a move by clicking
// what it changes in the sketch: one shape if that is always enough, as in
// Chomp, and otherwise each of them, as in Cram. Parts that each keep to their
// own cells are drawn together, and others side by side. A move that the
// sketches cannot tell from another is offered on a button.
//
// If draw is nil, a pair of small numbers is a piece on a grid, other numbers
// are rows of stones, and a string is a row of squares. Anything else is
// written out, with a button for each move.
func Game[P comparable](g *gamelib.Game[P], draw func(p P, s *Sketch), start ...P) *Board {
	f := fieldOf(g, draw, start)
	return arena(f.opening().Alt("The position is "+g.Label(start...)+"."), false, f)
}

func fieldOf[P comparable](g *gamelib.Game[P], draw func(p P, s *Sketch), start []P) *field {
	caption.Require(g != nil, "the game to play is nil")
	caption.Require(len(start) > 0, "a board needs a position to start from")
	caption.Limit(len(start), mostHeaps, "parts to start from", tooBig)
	if err := g.Check(start...); err != nil {
		panic(err)
	}
	f := &field{Name: cmp.Or(g.Name(), "this game")}
	positions := gather(f, start, nil, func(p P, to func([]shape, ...P)) {
		for _, parts := range g.Options(p) {
			to(nil, parts...)
		}
	})
	sketches, values := make([]Sketch, len(positions)), make([]any, len(positions))
	var lists [][]int
	for i, p := range positions {
		f.Parts[i].Label, values[i] = caption.Short(g.Label(p), 60), p
		if draw != nil {
			draw(p, &sketches[i])
		} else if view, ok := numbers.ViewOf(p); ok {
			lists = append(lists, view.Append(nil, p))
		}
	}
	switch {
	case draw != nil:
		f.show(sketches)
	case len(lists) == len(positions) && f.showNumbers(lists), f.showStrings(values):
	default:
		f.showLabels()
	}
	return f
}

// A layer is what a sketch has on each spot.
type layer struct {
	spots []int // in the order of drawing
	on    map[int][]int
}

// show gives each part its sketch, and each move the spots that it changes.
func (f *field) show(sketches []Sketch) {
	layers := make([]layer, len(sketches))
	for i, s := range sketches {
		f.Parts[i].Shapes, layers[i].on = f.ids(s.shapes...), map[int][]int{}
		for k, spot := range s.spots {
			if spot.kind == "" {
				continue
			}
			id := f.ids(spot)[0]
			if layers[i].on[id] == nil {
				layers[i].spots = append(layers[i].spots, id)
			}
			layers[i].on[id] = append(layers[i].on[id], f.Parts[i].Shapes[k])
		}
	}
	f.InPlace = f.keepsToCells(layers)
	single := true
	handles := make([][]int, len(f.Parts))
	for i, p := range f.Parts {
		for k, m := range p.Moves {
			if len(m[1]) <= 1 || f.InPlace {
				p.Moves[k][0] = changed(layers[i], merge(layers, m[1]))
			}
		}
		if single {
			handles[i], single = handlesOf(p.Moves)
		}
	}
	if !single {
		f.help = "Click each thing that your move changes, until just one move is left; " +
			"a second click plays what you have chosen."
		return
	}
	f.help = "Click what your move changes."
	for i, p := range f.Parts {
		for k, m := range p.Moves {
			if len(m[0]) > 0 {
				p.Moves[k][0] = []int{handles[i][k]}
			}
		}
	}
}

// merge lays the given parts over one another.
func merge(layers []layer, parts []int) layer {
	if len(parts) == 1 {
		return layers[parts[0]]
	}
	all := layer{on: map[int][]int{}}
	for _, p := range parts {
		all.spots = append(all.spots, layers[p].spots...)
		maps.Copy(all.on, layers[p].on)
	}
	return all
}

// keepsToCells reports whether parts can never be drawn over one another.
func (f *field) keepsToCells(layers []layer) bool {
	apart := func(parts []int) bool {
		all := merge(layers, parts)
		return len(all.spots) == len(all.on)
	}
	for i, p := range f.Parts {
		if len(layers[i].spots) == 0 && len(p.Shapes)+len(p.Moves) > 0 {
			return false // it is only words
		}
		outside := func(spot int) bool { return layers[i].on[spot] == nil }
		for _, m := range p.Moves {
			if !apart(m[1]) || slices.ContainsFunc(merge(layers, m[1]).spots, outside) {
				return false
			}
		}
	}
	return apart(f.Start)
}

// changed returns the spots that differ, starting with those that gain a shape.
func changed(before, after layer) []int {
	spots := []int{}
	for _, spot := range after.spots {
		if len(after.on[spot]) > len(before.on[spot]) {
			spots = append(spots, spot)
		}
	}
	for _, spot := range before.spots {
		if a, b := before.on[spot], after.on[spot]; len(b) <= len(a) && !slices.Equal(a, b) {
			spots = append(spots, spot)
		}
	}
	return spots
}

// handlesOf finds for each move a spot that no other move as small changes, so
// that a click there can only mean that move.
func handlesOf(moves []move) (handles []int, ok bool) {
	type claim struct{ size, moves int }
	smallest := map[int]claim{}
	for _, m := range moves {
		for _, spot := range m[0] {
			switch c := smallest[spot]; {
			case c.moves == 0 || len(m[0]) < c.size:
				smallest[spot] = claim{len(m[0]), 1}
			case len(m[0]) == c.size:
				smallest[spot] = claim{c.size, c.moves + 1}
			}
		}
	}
	handles = make([]int, len(moves))
	for k, m := range moves {
		i := slices.IndexFunc(m[0], func(spot int) bool { return smallest[spot] == claim{len(m[0]), 1} })
		if i >= 0 {
			handles[k] = m[0][i]
		} else if len(m[0]) > 0 {
			return nil, false
		}
	}
	return handles, true
}

// showStrings draws short strings as squares, with a new row after "/" or a
// line break.
func (f *field) showStrings(positions []any) bool {
	sketches, colors := make([]Sketch, len(positions)), map[rune]int{'.': Plain, ' ': Plain, '_': Plain}
	for i, p := range positions {
		text, ok := p.(string)
		if !ok || len(text) > 100 {
			return false
		}
		column, row := 0, 0
		for _, r := range text {
			if r == '/' || r == '\n' {
				column, row = 0, row+1
				continue
			}
			if colors[r] == 0 {
				colors[r] = len(colors) - 2
			}
			sketches[i].Square(column, row, colors[r], strings.Trim(string(r), "._"))
			column++
		}
	}
	f.show(sketches)
	return true
}

func (f *field) showLabels() {
	f.help = "Choose what your move leaves."
	for i, p := range f.Parts {
		plate := label(0, 0, p.Label)
		plate.kind, plate.w, plate.h = box, plate.w+24, unit
		f.Parts[i].Shapes = f.ids(plate.filled(colorOf(Plain)))
	}
}
