package render

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/site/notebook"
)

// A format is a MIME type that can be saved as a file.
type format struct {
	mime, ext, label string
	binary           bool // held as base64
}

var images = []format{
	{"image/svg+xml", ".svg", "SVG", false},
	{"image/png", ".png", "PNG", true},
	{"image/jpeg", ".jpg", "JPEG", true},
	{"image/gif", ".gif", "GIF", true},
	{"image/webp", ".webp", "WebP", true},
}

var downloads = []format{
	{"application/pdf", ".pdf", "PDF", true},
	{"text/csv", ".csv", "CSV", false},
	{"application/x-latex", ".tex", "LaTeX", false},
	{"text/x-markdown", ".md", "Markdown", false},
}

// store saves the bundle's data in format f and returns its address.
func (p *Page) store(name string, b engine.Bundle, f format) (address string, ok bool) {
	text, ok := b[f.mime]
	data := []byte(text)
	if f.binary {
		var err error
		data, err = base64.StdEncoding.DecodeString(text)
		ok = ok && err == nil
	} else if f.mime == "text/csv" && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		// Without the byte-order mark, Excel reads the file in the system's old encoding.
		data = []byte("\ufeff" + strings.TrimPrefix(text, "\ufeff"))
	} else if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && f.mime == "image/svg+xml" {
		data = decoded // as JupyterLab attaches one
	}
	switch {
	case !ok:
		return "", false
	case p.Store == nil:
		return "data:" + f.mime + ";base64," + base64.StdEncoding.EncodeToString(data), true
	}
	return p.Store(name+f.ext, data), true
}

// Image stores the best picture in a bundle and returns its address, or "".
func (p *Page) Image(name string, b engine.Bundle) string {
	address, _ := p.image(name, b)
	return address
}

func (p *Page) image(name string, b engine.Bundle) (string, format) {
	for _, f := range images {
		if address, ok := p.store(name, b, f); ok {
			return address, f
		}
	}
	return "", format{}
}

func preformatted(class, text string) string {
	if text == "" {
		return ""
	}
	// A browser drops one newline after <pre>.
	return fmt.Sprintf("<pre class=%q>\n%s</pre>", class, terminalHTML(text))
}

// followsTheme matches an SVG that has colours for a dark page, and so needs no white behind it.
var followsTheme = pattern(`prefers-color-scheme|light-dark\(`)

// Output renders one output. Its files are stored under name.
func (p *Page) Output(name string, o notebook.Output) string {
	switch {
	case o.Type == notebook.Failure:
		return preformatted("error", o.PlainText())
	case o.Type == notebook.Stream && o.Name == "stderr":
		return preformatted("stream stderr", o.Text)
	case o.Type == notebook.Stream:
		return preformatted("stream", o.Text)
	}
	var links []string
	offer := func(address string, f format) {
		links = append(links, fmt.Sprintf(`<a href="%s" download="%s">%s</a>`,
			html.EscapeString(address), html.EscapeString(name+f.ext), f.label))
	}
	var body string
	if markup, ok := o.Data["text/html"]; ok {
		body = p.outputHTML(markup)
	} else if address, f := p.image(name, o.Data); address != "" {
		alt := cmp.Or(o.Data["text/plain"], "A figure")
		attributes := imageSize(o, f)
		if followsTheme().MatchString(o.Data[f.mime]) {
			attributes += ` class="themed"`
		}
		body = fmt.Sprintf(`<img src="%s" alt="%s"%s loading="lazy">`,
			html.EscapeString(address), html.EscapeString(alt), attributes)
		offer(address, f)
	} else {
		body = p.textual(o.Data)
	}
	for _, f := range downloads {
		if address, ok := p.store(name, o.Data, f); ok {
			offer(address, f)
		}
	}
	exports := ""
	if links != nil {
		exports = `<p class="exports">Save as ` + strings.Join(links, " ") + "</p>"
	}
	return `<div class="display"><div class="scroll">` + body + "</div>" + exports + "</div>"
}

func (p *Page) textual(b engine.Bundle) string {
	if text, ok := b["text/markdown"]; ok {
		p.Define(text)
		return p.Markdown(text)
	}
	if tex, ok := b["text/latex"]; ok {
		text, math := liftPlain(tex)
		if math == nil {
			return "<p>" + formula{tex: tex, display: true}.html() + "</p>"
		}
		return "<p>" + math.restore(html.EscapeString(text), formula.html) + "</p>"
	}
	if script, ok := b["application/javascript"]; ok {
		return `<script src="data:text/javascript;charset=utf-8;base64,` + base64.StdEncoding.EncodeToString([]byte(script)) + `"></script>`
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(b["application/json"]), "", "  ") == nil {
		return preformatted("value", indented.String())
	}
	for _, mime := range slices.Sorted(maps.Keys(b)) {
		if mime != "text/plain" && !slices.ContainsFunc(downloads, func(f format) bool { return f.mime == mime }) {
			p.warn("", "the book cannot show %s, and shows this output as text", mime)
		}
	}
	return preformatted("value", b["text/plain"])
}

// imageSize returns width and height attributes, which keep the page still
// while its images load.
func imageSize(o notebook.Output, f format) string {
	var size struct{ Width, Height float64 }
	if json.Unmarshal(o.Metadata[f.mime], &size) != nil && !f.binary {
		size.Width, size.Height = svgSize(o.Data[f.mime])
	}
	var attributes string
	if size.Width > 0 {
		attributes = fmt.Sprintf(` width="%.0f"`, math.Ceil(size.Width))
	}
	if size.Height > 0 {
		attributes += fmt.Sprintf(` height="%.0f"`, math.Ceil(size.Height))
	}
	return attributes
}

// svgSize returns the size in pixels that an SVG file states, or zeros.
func svgSize(svg string) (width, height float64) {
	for dec := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := dec.RawToken()
		if err != nil {
			return 0, 0
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		for _, a := range root.Attr {
			switch a.Name.Local {
			case "width":
				width = pixels(a.Value)
			case "height":
				height = pixels(a.Value)
			}
		}
		return width, height
	}
}

func pixels(length string) float64 {
	scale := 1.0
	if strings.HasSuffix(length, "pt") {
		scale = 96.0 / 72
	}
	n, _ := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(length, "pt"), "px"), 64) // 0 for any other unit
	return n * scale
}
