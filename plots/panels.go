package plots

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/plots/internal/caption"
)

// SideBySide joins up to 24 figures into one, left to right and then downward,
// with one key for all. It shrinks them a little if that fits more on a row.
func SideBySide(figures ...*Figure) *Figure {
	caption.Require(len(figures) > 0 && !slices.Contains(figures, nil), "there is no figure to put in a panel")
	caption.Limit(len(figures), 24, "panels", "join fewer figures")
	const pageWidth, gutter = 760, 22
	var pages []*page
	var columns int
	var widest vg.Length
	// The fewest rows come first, each as evenly filled as can be.
	for rows := 1; len(pages) < len(figures); rows++ {
		columns, pages, widest = (len(figures)+rows-1)/rows, nil, 0
		room := vg.Length((pageWidth - gutter*(columns-1)) / columns)
		for _, f := range figures {
			pg := f.panel(room, columns == 1)
			if pg == nil {
				break
			}
			pages, widest = append(pages, pg), max(widest, pg.size.X)
		}
	}
	var corners []vg.Point
	var bottom vg.Length
	for row := range slices.Chunk(pages, columns) {
		top := bottom
		for i, pg := range row {
			corners = append(corners, vg.Point{X: vg.Length(i)*(widest+gutter) + whole((widest-pg.size.X)/2), Y: top})
			bottom = max(bottom, top+pg.size.Y+gutter)
		}
		// Panels stand on one floor, so that their axes and ground lines are level.
		for _, pg := range row {
			pg.drop = bottom - gutter - top - pg.size.Y
		}
	}
	var alt []string
	var key []entry
	for _, f := range figures {
		alt = append(alt, f.String())
		for _, e := range f.key {
			if !slices.Contains(key, e) {
				key = append(key, e)
			}
		}
	}
	width := vg.Length(columns)*(widest+gutter) - gutter
	f := diagram("", strings.Join(alt, " "), float64(width), float64(bottom-gutter), func(p pen) {
		p.canvas.Push()
		defer p.canvas.Pop()
		p.canvas.Translate(p.at(0, 0))
		p.canvas.Scale(float64(p.scale), float64(p.scale))
		for i, pg := range pages {
			pg.draw(p.canvas, vg.Point{X: corners[i].X, Y: -corners[i].Y})
		}
	})
	f.key = key
	f.foreign = slices.ContainsFunc(figures, func(f *Figure) bool { return f.foreign })
	return f
}

// panel measures f without its key, shrunk to the given width. If that would
// leave it too small to read it returns nil, or f at full size if alone.
func (f *Figure) panel(room vg.Length, alone bool) *page {
	g, p := *f, *f.plot
	g.plot, g.key = &p, nil
	if !g.bare {
		p.Title.TextStyle.Font.Size = 12.5
	}
	least := min(room, max(60, p.Title.TextStyle.Width(p.Title.Text)+2), 200)
	if over := g.measure(least).size.X - room; over > 0 && !alone {
		k := (g.area.X - over) / g.area.X
		switch {
		case !g.rigid && g.area.X-over >= 280, g.tiled && k >= 0.45 && g.area.X-over >= 170, g.rigid && k >= 0.8:
		default:
			return nil
		}
		if g.area.X *= k; g.rigid {
			g.area.Y *= k
		}
	}
	return g.measure(least)
}
