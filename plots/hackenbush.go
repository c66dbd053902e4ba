package plots

import (
	"fmt"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/gamelib/hackenbush"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/layout"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// Hackenbush shows a drawing of up to 200 edges standing on the ground, with
// the edges in cuts in red.
func Hackenbush(g hackenbush.Graph, cuts ...[2]int) *Figure {
	edges := g.Edges()
	caption.Limit(len(edges), 200, "edges", "a bigger drawing cannot be read as a picture")
	marked := map[[2]int]bool{}
	for _, e := range cuts {
		g.Cut(e) // refuses an edge that is not there
		marked[layout.Ordered(e)] = true
	}
	b := layout.Grow(edges)
	alt := fmt.Sprintf("A Hackenbush drawing in which vertex 0 is the ground, with edges: %s.", caption.List(edges, 40))
	if len(cuts) > 0 {
		alt += " Marked for cutting: " + caption.List(cuts, 20) + "."
	}
	f := diagram("A Hackenbush drawing of "+caption.Count(len(edges), "edge"), alt, b.Width, b.Height+8, func(p pen) {
		at := func(pt layout.Point) vg.Point { return p.at(pt.X, pt.Y) }
		p.rect(0, b.Height, b.Width, b.Height+8, look{fill: palette.Faint})
		var paths [2]vg.Path
		for i, c := range b.Curves {
			path := &paths[0]
			if marked[layout.Ordered(edges[i])] {
				path = &paths[1]
			}
			path.Move(at(c[0]))
			path.CubeTo(at(c[1]), at(c[2]), at(c[3]))
		}
		p.path(paths[0], look{stroke: palette.Green, width: 3})
		p.path(paths[1], look{stroke: palette.Accent, width: 4, dashed: true})
		p.line(0, b.Height, b.Width, b.Height, look{stroke: palette.Ink, width: 2})
		for _, v := range b.Vertices {
			p.circle(at(b.Places[v]), 9, look{fill: palette.Paper, stroke: palette.Ink, width: 1.2})
		}
		for _, v := range b.Vertices {
			name := strconv.Itoa(v)
			p.text(at(b.Places[v]), name, lettering{size: min(10.5, 28/vg.Length(len(name))), color: palette.Ink})
		}
	})
	if len(cuts) > 0 {
		f.key = []entry{{dashes, palette.Accent, "cut"}}
	}
	if b.Width > 900 || b.Height > 900 {
		f.Size(900, 900)
	}
	return f
}
