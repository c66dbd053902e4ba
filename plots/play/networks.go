package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/hackenbush"
	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/layout"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// zoom enlarges a figure's layout for fingers.
const zoom = 1.25

func zoomed(x float64) int { return pixel(x * zoom) }

// through returns the line through some points of a layout.
func through(points ...layout.Point) shape {
	var pairs []string
	for _, p := range points {
		pairs = append(pairs, fmt.Sprintf("%g,%g", float64(zoomed(10*p.X))/10, float64(zoomed(10*p.Y))/10))
	}
	return shape{kind: line, points: strings.Join(pairs, " ")}
}

// curve follows a starting point and then three points for each cubic piece.
func curve(c []layout.Point) shape {
	const steps = 10
	points := c[:1:1]
	for ; len(c) >= 4; c = c[3:] {
		for k := 1; k <= steps; k++ {
			t, u := float64(k)/steps, float64(steps-k)/steps
			var p layout.Point
			for i, weight := range [4]float64{u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t} {
				p.X, p.Y = p.X+weight*c[i].X, p.Y+weight*c[i].Y
			}
			points = append(points, p)
		}
	}
	return through(points...)
}

// Token is [Tokens] with one token.
func Token(g *gamelib.Graph, start string) *Board {
	return Tokens(g, start).Title("Slide the token against the computer")
}

// Tokens returns the game in which a move slides any one of up to 10 tokens
// along an arrow. Tokens may share a node. The graph may have up to 200 nodes
// and 1000 edges, and cycles; with cycles the limits of [Board.Misere] apply.
func Tokens(g *gamelib.Graph, start ...string) *Board {
	caption.Require(len(start) > 0, "a board needs at least one token")
	caption.Limit(len(start), mostHeaps, "tokens", tooBig)
	picture := plots.PlainGraph(g, start...) // refuses an unknown name
	d, names := layout.Graph(g)
	f := &field{Name: "tokens on a graph", InPlace: true, Ordered: true, Verb: [2]string{"Move from", "moved from"}}
	f.help = "Click a gold token, and then a node that an arrow leads to from there."
	if len(start) == 1 {
		f.Verb, f.help = [2]string{"Move to", "moved to"}, "Click a node that an arrow leads to from the gold one."
	}
	node := func(v, grow int) shape {
		at := shape{kind: disc, x: zoomed(d.Centres[v].X), y: zoomed(d.Centres[v].Y), text: names[v]}
		at.w, at.h = zoomed(d.Widths[v])+grow, zoomed(layout.Height)+grow
		return at
	}
	for _, a := range d.Arrows {
		head := through(a.Head[:]...)
		head.fill = palette.Line
		f.Backdrop = append(f.Backdrop, f.ids(curve(a.Curve).stroked(palette.Line, 1.5), head)...)
	}
	var tokens []int
	for v := range names {
		f.Backdrop = append(f.Backdrop, f.ids(node(v, 0).filled(palette.Paper))...)
	}
	for _, name := range start {
		v, _ := g.Index(name)
		tokens = append(tokens, v)
	}
	nodes := gather(f, tokens, func(v int) []shape {
		return []shape{node(v, 0).filled(palette.Gold)}
	}, func(v int, to func([]shape, ...int)) {
		for _, w := range g.Successors(v) {
			if len(start) == 1 {
				to([]shape{node(w, 9).ringed()}, w)
			} else {
				to([]shape{node(v, 9).ringed(), node(w, 9).ringed()}, w)
			}
		}
	})
	for i, v := range nodes {
		f.Parts[i].Label = names[v]
		note := shape{kind: disc, x: zoomed(d.Badges[v].X), y: zoomed(d.Badges[v].Y), w: 20, h: 20}
		f.Notes = append(f.Notes, f.ids(badge(note, f.Parts[i].Value))...)
	}
	return arena(picture, false, f)
}

// Hackenbush returns green Hackenbush on a drawing of up to 60 edges, within
// the limits of [Game]. What stands apart on the ground is counted apart, and
// any one piece of 12 edges fits.
func Hackenbush(g hackenbush.Graph) *Board {
	edges := g.Edges()
	caption.Limit(len(edges), 60, "edges", tooBig)
	b := layout.Grow(edges)
	f := &field{Name: "Hackenbush", InPlace: true, Verb: [2]string{"Cut", "cut"}}
	f.help = "Click an edge to cut it. Whatever is then not joined to the ground falls."
	f.Backdrop = f.ids(segment(0, zoomed(b.Height), zoomed(b.Width), zoomed(b.Height)).stroked(palette.Ink, 3))
	var lines []shape
	for _, c := range b.Curves {
		lines = append(lines, curve(c[:]))
	}
	// A position is a set of edges, one to a bit.
	gather(f, standing(edges, 1<<len(edges)-1), func(set int) (shapes []shape) {
		var joints []shape
		for i, e := range edges {
			if set>>i&1 == 0 {
				continue
			}
			shapes = append(shapes, lines[i].stroked(palette.Green, 5))
			for _, v := range e {
				at := b.Places[v]
				joint := shape{kind: disc, x: zoomed(at.X), y: zoomed(at.Y), w: 22, h: 22}
				joint = joint.filled(palette.Paper).saying("%d", v)
				if v != hackenbush.Ground && !slices.Contains(joints, joint) {
					joints = append(joints, joint)
				}
			}
		}
		return append(shapes, joints...)
	}, func(set int, to func([]shape, ...int)) {
		for i, e := range edges {
			if set>>i&1 == 1 {
				to([]shape{lines[i].saying("edge %d–%d", e[0], e[1])}, standing(edges, set^1<<i)...)
			}
		}
	})
	return arena(plots.Hackenbush(g), false, f)
}

// standing splits a set of edges into the pieces that meet only at the ground,
// and leaves out those that do not reach it.
func standing(edges [][2]int, set int) (pieces []int) {
	for first, e := range edges {
		if set>>first&1 == 0 || !slices.Contains(e[:], hackenbush.Ground) {
			continue
		}
		piece := 1 << first
		for queue := []int{e[0], e[1]}; len(queue) > 0; queue = queue[1:] {
			for i, next := range edges {
				if queue[0] != hackenbush.Ground && (set&^piece)>>i&1 == 1 && slices.Contains(next[:], queue[0]) {
					piece, queue = piece|1<<i, append(queue, next[:]...)
				}
			}
		}
		pieces, set = append(pieces, piece), set&^piece
	}
	return pieces
}
