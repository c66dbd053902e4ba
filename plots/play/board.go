// Package play puts games to play, sliders to drag and proofs to step through
// in a notebook or any web page, with no server and no extension.
//
// The reader moves with mouse, finger or keyboard and the computer answers
// perfectly. Its answers are tables that gamelib computes when the board is
// made; the page only looks them up. Where scripts do not run, a board shows a
// picture instead.
//
// As in package plots, a position that makes no sense panics with a
// *gamelib.ArgumentError, and one past a stated limit with a
// *gamelib.LimitError. [Heaps] and [Labelling] refuse a game that can go round
// in a circle with a *gamelib.CycleError; other boards play it, as a draw.
package play

import (
	"bytes"
	"compress/zlib"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"image/color"
	"strings"

	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

//go:embed web
var web embed.FS

// A Board is a game, a step-through or a set of sliders that shows itself as HTML.
type Board struct {
	picture *plots.Figure
	// parts names the scripts and style sheets in web that the board needs.
	parts []string
	// data reaches the scripts as JSON.
	data map[string]any
	// fields gives the games on the board, for sums. It is nil if there are none.
	fields func() []*field
	misere bool
}

func newBoard(title, help string, picture *plots.Figure, data map[string]any, parts ...string) *Board {
	data["help"] = help
	return (&Board{picture: picture, parts: parts, data: data}).Title(title)
}

// Title replaces the board's title, and returns the board.
func (b *Board) Title(title string) *Board {
	b.data["title"] = title
	b.picture.Title(title)
	return b
}

// String describes the picture that [Board.SVG] returns.
func (b *Board) String() string { return b.picture.String() }

// SVG returns a still picture of the board.
func (b *Board) SVG() string { return b.picture.SVG() }

// Previews returns the still picture as [plots.Figure.Previews] does.
func (b *Board) Previews() (png, pdf []byte) { return b.picture.Previews() }

// HTML returns the board as a fragment that loads nothing and is the same on
// every run. It holds the still picture, which its one script replaces.
func (b *Board) HTML() string {
	var colors [][2]string
	for v := range palette.Distinct {
		c := palette.Value(v)
		colors = append(colors, [2]string{palette.Hex(c), palette.Hex(palette.On(c))})
	}
	style := theme()
	var script string
	for _, part := range append([]string{"card"}, b.parts...) {
		script += source(part+".js", "\n")
		style += source(part+".css", "")
	}
	// Only numbers and strings are in these, so this cannot fail. It escapes <, >
	// and &, so no text can end the script.
	encoded, _ := json.Marshal(b.data)
	looks, _ := json.Marshal(map[string]any{"colors": colors, "style": style})
	// The function is the same for all boards of a kind, so a book keeps it once a page.
	script = "Object.assign(data, " + string(looks) + ");\n" + script
	return fmt.Sprintf(`<div class="grundybook-play"><img alt="%s" style="max-width:100%%" src="data:image/svg+xml;base64,%s">`+
		`<div><small>This is a still picture. Run the cell, or open the book, to use the board.</small></div>`+
		"<script>((host, data) => {\n%s})(document.currentScript.parentNode, %s)</script></div>",
		html.EscapeString(b.String()), base64.StdEncoding.EncodeToString([]byte(b.SVG())), script, encoded)
}

// theme returns the style sheet that names the colours, light and dark.
func theme() string {
	var light, both string
	for _, v := range []struct {
		name  string
		role  palette.Role
		color color.NRGBA
	}{
		{"paper", palette.Fill, palette.Paper}, {"faint", palette.Fill, palette.Faint},
		{"wash", palette.Fill, palette.AccentWash}, {"stone", palette.Fill, palette.Value(1)},
		{"ink", palette.Text, palette.Ink}, {"muted", palette.Text, palette.Muted}, {"line", palette.Stroke, palette.Line},
		{"accent", palette.Stroke, palette.Accent}, {"blue", palette.Stroke, palette.Blue},
		{"green", palette.Stroke, palette.Green},
	} {
		light += fmt.Sprintf("--%s:%s;", v.name, palette.Hex(v.color))
		both += fmt.Sprintf("--%s:light-dark(%s,%s);", v.name, palette.Hex(v.color), palette.Hex(palette.Dark(v.role, v.color)))
	}
	return ".card{" + light + "}@supports (color:light-dark(red,red)){.card{" + both + "}}"
}

// mostPacked is the most bytes of answers or frames that a board carries.
const mostPacked = 200_000

// pack returns v for web/unpack.js, compressed unless it is small.
func pack(v any, hint string) any {
	text, _ := json.Marshal(v) // it is only numbers and strings
	if len(text) < 2000 {
		return json.RawMessage(text)
	}
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(text) // a Buffer cannot fail
	_ = w.Close()
	packed := base64.StdEncoding.EncodeToString(b.Bytes())
	caption.Limit(len(packed), mostPacked, "bytes that a board carries", hint)
	return packed
}

// source returns a file of web without its indentation and comment lines, or
// "" if the part has no such file.
func source(name, lineEnd string) string {
	text, _ := web.ReadFile("web/" + name)
	var b strings.Builder
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			b.WriteString(line + lineEnd)
		}
	}
	return b.String()
}
