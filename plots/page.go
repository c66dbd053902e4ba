package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/grundybook/grundybook/plots/internal/palette"
	"github.com/grundybook/grundybook/plots/internal/scene"
)

const (
	margin     = 14
	titleLine  = 19
	keyLine    = 19
	noteLine   = 15
	leastWidth = 320 // so that a small diagram's title is not squeezed
)

// newFigure returns an empty figure in the house style.
func newFigure(title, alt string, width, height float64) *Figure {
	p := plot.New()
	p.Title.Text, p.Title.TextStyle = title, scene.Sans(14, palette.Ink)
	p.Title.TextStyle.Font.Weight = xfont.WeightBold
	p.Title.TextStyle.XAlign, p.Title.TextStyle.YAlign = text.XCenter, text.YTop
	p.Legend.TextStyle = scene.Sans(12, palette.Ink)
	p.TextHandler = p.Legend.TextStyle.Handler
	restyle := func(s *text.Style, size vg.Length) {
		to := scene.Sans(size, palette.Muted)
		s.Color, s.Font, s.Handler = to.Color, to.Font, to.Handler
	}
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&a.Label.TextStyle, 12)
		restyle(&a.Tick.Label, 11)
		a.Label.Padding, a.Padding, a.Tick.Length = 5, 4, 4
		a.LineStyle = draw.LineStyle{Color: palette.Line, Width: 1}
		a.Tick.LineStyle, a.Tick.Marker = a.LineStyle, wholeTicks{}
	}
	return &Figure{plot: p, alt: alt, area: vg.Point{X: vg.Length(width), Y: vg.Length(height)}}
}

// An entry is one item of a figure's key.
type entry struct {
	symbol symbol
	color  color.NRGBA
	text   string
}

type symbol int

const (
	swatch symbol = iota
	ring
	frame
	stroke
	dashes
	arrow
	gradient // the whole gradient, then the text
	heading  // the key's name
	remark   // text alone
)

// indent is the room that the symbol takes before the text.
func (e entry) indent() vg.Length {
	switch e.symbol {
	case gradient:
		return 2*palette.Shades + 7
	case heading, remark:
		return 0
	}
	return 21
}

func (e entry) width() vg.Length {
	if e.symbol == remark {
		return scene.Sans(11.5, nil).Width(e.text) + 7
	}
	return e.indent() + scene.Sans(11.5, nil).Width(e.text) + 12
}

func (e entry) draw(p pen, left vg.Point) {
	at := func(x, y vg.Length) vg.Point { return left.Add(vg.Point{X: x, Y: y}) }
	line := look{stroke: e.color, width: 2}
	words := lettering{size: 11.5, color: palette.Muted, align: flushLeft}
	switch e.symbol {
	case swatch:
		p.path(box(at(4, -6), at(16, 6)), look{fill: e.color, stroke: palette.Line, width: 0.5})
	case ring:
		p.circle(at(10, 0), 5.5, line)
	case frame:
		p.path(box(at(4, -6), at(16, 6)), line)
	case stroke, dashes:
		line.dashed = e.symbol == dashes
		p.path(polyline(at(0, 0), at(17, 0)), line)
	case arrow:
		p.path(polyline(at(0, 0), at(11, 0)), line)
		p.path(polygon(at(17, 0), at(9, 3.5), at(9, -3.5)), look{fill: e.color})
	case gradient:
		bar := image.NewNRGBA(image.Rect(0, 0, palette.Shades, 1))
		for k := range palette.Shades {
			bar.SetNRGBA(k, 0, palette.Shade(k))
		}
		p.canvas.DrawImage(vg.Rectangle{Min: at(0, -6), Max: at(2*palette.Shades, 6)}, bar)
	case heading:
		words.color = palette.Ink
	}
	p.text(at(e.indent(), 0), e.text, words)
}

// A page is a figure measured for drawing: title, plot and key, top to bottom.
type page struct {
	size  vg.Point
	title []string
	plot  plot.Plot // a copy, since drawing a plot changes it
	body  vg.Point  // the size of the plot with its axes
	drop  vg.Length // extra space under the title
	side  string    // the vertical axis's label, if the page draws it
	key   [][]entry
}

func (f *Figure) measure(least vg.Length) *page {
	pg := &page{plot: *f.plot}
	p := &pg.plot
	p.BackgroundColor = nil
	for _, s := range []*text.Style{
		&p.Title.TextStyle, &p.Legend.TextStyle,
		&p.X.Label.TextStyle, &p.X.Tick.Label, &p.Y.Label.TextStyle, &p.Y.Tick.Label,
	} {
		if plain, ok := s.Handler.(text.Plain); ok {
			s.Handler = scene.Text{Plain: plain}
		}
	}
	if t, ok := p.X.Tick.Marker.(wholeTicks); ok {
		p.X.Tick.Marker = t.along(f.area.X, true)
	}
	if t, ok := p.Y.Tick.Marker.(wholeTicks); ok {
		p.Y.Tick.Marker = t.along(f.area.Y, false)
	}
	if !f.bare {
		p.Title.Text = ""
		// gonum makes room for this label at the mean of the axis's ends, which on
		// a logarithmic scale leaves a gap above the plot.
		if _, log := p.Y.Scale.(plot.LogScale); log && p.Y.Label.Text != "" {
			pg.side, p.Y.Label.Text = p.Y.Label.Text, " "
		}
	}
	// The room that the axes take depends a little on the size, so guess and refine.
	pg.body = f.area.Add(vg.Point{X: 200, Y: 200})
	for range 3 {
		inside := p.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Max: pg.body}})
		if more := f.area.Sub(inside.Size()); max(more.X, -more.X, more.Y, -more.Y) < 2000 {
			pg.body = pg.body.Add(more)
		}
	}
	pg.size.X = whole(max(pg.body.X, least))
	if f.bare {
		pg.size.X = whole(max(pg.size.X, min(1200, p.Title.TextStyle.Width(p.Title.Text))))
	} else {
		pg.title = wrap(f.plot.Title.Text, p.Title.TextStyle, pg.size.X)
	}
	var used vg.Length
	for i, e := range f.key {
		if used += e.width(); i == 0 || used > pg.size.X+12 {
			pg.key, used = append(pg.key, nil), e.width()
		}
		pg.key[len(pg.key)-1] = append(pg.key[len(pg.key)-1], e)
	}
	pg.size.Y = band(len(pg.title), titleLine) + whole(pg.body.Y) + band(len(pg.key), keyLine)
	return pg
}

// band is the height of some lines of text and the space that sets them off.
func band(lines int, each vg.Length) vg.Length {
	if lines == 0 {
		return 0
	}
	return vg.Length(lines)*each + 8
}

// draw puts the page's top left corner at the given point.
func (pg *page) draw(c vg.Canvas, corner vg.Point) {
	middle, y := corner.X+pg.size.X/2, corner.Y
	style := pg.plot.Title.TextStyle
	style.XAlign, style.YAlign = text.XCenter, text.YBottom
	for i, line := range pg.title {
		style.Handler.Draw(c, line, style, vg.Point{X: middle, Y: y - vg.Length(i+1)*titleLine + 5})
	}
	y -= band(len(pg.title), titleLine) + pg.drop + whole(pg.body.Y)
	low := vg.Point{X: middle - pg.body.X/2, Y: y}
	// Whole pixels for the data's corner keep cells and rules crisp.
	inside := pg.plot.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Min: low, Max: low.Add(pg.body)}})
	low = low.Add(vg.Point{X: whole(inside.Min.X) - inside.Min.X, Y: whole(inside.Min.Y) - inside.Min.Y})
	pg.plot.Draw(draw.Canvas{Canvas: c, Rectangle: vg.Rectangle{Min: low, Max: low.Add(pg.body)}})
	if style := pg.plot.Y.Label.TextStyle; pg.side != "" {
		style.Rotation += math.Pi / 2
		style.Handler.Draw(c, pg.side, style,
			vg.Point{X: low.X + style.FontExtents().Ascent, Y: inside.Min.Y + inside.Size().Y/2})
	}
	for i, row := range pg.key {
		x := middle + 4
		for _, e := range row {
			x -= e.width() / 2
		}
		for _, e := range row {
			e.draw(pen{canvas: c, scale: 1}, vg.Point{X: whole(x), Y: y - vg.Length(i+1)*keyLine + 1})
			x += e.width()
		}
	}
}

// wrap breaks s into at most eight lines, at spaces where it can.
func wrap(s string, style text.Style, width vg.Length) []string {
	var lines []string
	for paragraph := range strings.Lines(s) {
		for rest := []rune(strings.TrimSpace(paragraph)); len(rest) > 0; {
			if len(lines) == 8 {
				lines[7] += "…"
				return lines
			}
			n, used := 0, vg.Length(0)
			for ; n < len(rest); n++ {
				if used += style.Width(string(rest[n])); used > width && n > 0 {
					break
				}
			}
			for space := n; n < len(rest) && space > n/2; space-- {
				if rest[space] == ' ' {
					n = space
					break
				}
			}
			lines, rest = append(lines, string(rest[:n])), rest[n:]
			rest = []rune(strings.TrimLeft(string(rest), " "))
		}
	}
	return lines
}

// record draws the figure on its card, with a note at the foot if one is given.
func (f *Figure) record(note string) *scene.Scene {
	pg, small := f.measure(leastWidth), scene.Sans(11, palette.Accent)
	notes := wrap(note, small, pg.size.X)
	size := pg.size.Add(vg.Point{X: 2 * margin, Y: 2*margin + band(len(notes), noteLine)})
	s := scene.New(size.X, size.Y)
	s.SetColor(palette.Paper)
	if f.plot.BackgroundColor != nil {
		s.SetColor(f.plot.BackgroundColor)
	}
	s.Fill(roundBox(vg.Point{}, size, 6))
	pg.draw(s, vg.Point{X: margin, Y: size.Y - margin})
	for i, line := range notes {
		small.Handler.Draw(s, line, small, vg.Point{X: margin, Y: margin + vg.Length(len(notes)-1-i)*noteLine})
	}
	return s
}

// recordWithFonts is record for the formats that must draw every glyph themselves.
func (f *Figure) recordWithFonts() *scene.Scene {
	s := f.record("")
	if r, missing := s.Missing(); missing {
		return f.record(fmt.Sprintf("No font on this machine has the character %U. "+
			"Install one (Noto Sans CJK has Chinese), or save as SVG.", r))
	}
	return s
}
