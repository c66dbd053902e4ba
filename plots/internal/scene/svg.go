package scene

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	xfont "golang.org/x/image/font"

	"github.com/grundybook/grundybook/plots/internal/palette"
)

// SVG writes the scene with alt as its accessible name. It follows the colour
// scheme of its page. It has no ids or scripts, and its style sheet agrees with
// every other figure's, so any number can sit inline in one page.
func (s *Scene) SVG(alt string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" role="img"`+
		` class="grundybook-figure"`+
		` style="max-width:100%%;height:auto" font-family="Arial,'Liberation Sans',Helvetica,sans-serif" stroke-linejoin="round"><title>%s</title>`,
		num(s.width), num(s.height), html.EscapeString(printable(alt)))
	t, styles := theme{rules: map[string]string{}}, make([]string, len(s.marks))
	for i, m := range s.marks {
		styles[i] = style(m)
		if !s.light {
			styles[i] += t.classes(m)
		}
	}
	if !s.light {
		b.WriteString(t.sheet())
	}
	// Neighbouring marks of one style share a group.
	for rest := s.marks; len(rest) > 0; {
		attrs, n := styles[0], 1
		for n < len(rest) && styles[n] == attrs {
			n++
		}
		if n == 1 {
			element(&b, rest[0], attrs)
		} else {
			b.WriteString("<g" + attrs + ">")
			for _, m := range rest[:n] {
				element(&b, m, "")
			}
			b.WriteString("</g>")
		}
		rest, styles = rest[n:], styles[n:]
	}
	b.WriteString("</svg>\n")
	return b.String()
}

// tenths rounds x. The nudge keeps exact ties, which are common, from going
// different ways on processors that fuse multiplication and addition.
func tenths(x float64) int { return int(math.Floor(x*10 + 0.5001)) }

func decimal(tenths int) string { return strconv.FormatFloat(float64(tenths)/10, 'f', -1, 64) }
func num(x float64) string      { return decimal(tenths(x)) }

func paint(name string, c color.NRGBA) string {
	switch c.A {
	case 0:
		return " " + name + `="none"`
	case 0xff:
		return " " + name + `="` + palette.Hex(c) + `"`
	}
	return fmt.Sprintf(` %[1]s="%s" %[1]s-opacity="%.2[3]f"`, name, palette.Hex(c), float64(c.A)/0xff)
}

func style(m mark) string {
	switch m := m.(type) {
	case *shape:
		s := paint("fill", m.fill)
		if m.stroke.A > 0 {
			s += paint("stroke", m.stroke)
			if w := decimal(max(1, tenths(m.width))); w != "1" {
				s += ` stroke-width="` + w + `"`
			}
		}
		if len(m.dash) > 0 {
			lengths := make([]string, len(m.dash))
			for i, d := range m.dash {
				lengths[i] = num(d)
			}
			s += ` stroke-dasharray="` + strings.Join(lengths, " ") + `"`
			if m.offset != 0 {
				s += ` stroke-dashoffset="` + num(m.offset) + `"`
			}
		}
		return s
	case *label:
		s := paint("fill", m.color) + ` font-size="` + num(m.size) + `"`
		switch m.anchor {
		case 0.5:
			s += ` text-anchor="middle"`
		case 1:
			s += ` text-anchor="end"`
		}
		f := m.face.Font
		switch f.Variant {
		case "Serif":
			s += ` font-family="'Times New Roman','Liberation Serif',serif"`
		case "Mono":
			s += ` font-family="'Courier New','Liberation Mono',monospace"`
		}
		if f.Weight >= xfont.WeightSemiBold {
			s += ` font-weight="bold"`
		}
		if f.Style != xfont.StyleNormal {
			s += ` font-style="italic"`
		}
		return s
	}
	return ` style="image-rendering:pixelated"`
}

func element(b *strings.Builder, m mark, attrs string) {
	switch m := m.(type) {
	case *shape:
		if m.radius > 0 {
			b.WriteString(`<circle cx="` + num(m.centre.x) + `" cy="` + num(m.centre.y) + `" r="` + num(m.radius) +
				`"` + attrs + "/>")
			return
		}
		b.WriteString(`<path d="`)
		pathData(b, m.path)
		b.WriteString(`"` + attrs + "/>")
	case *label:
		x, y := num(m.at.x), num(m.at.y)
		if degrees := num(m.angle * 180 / math.Pi); degrees != "0" {
			attrs += ` transform="rotate(` + degrees + " " + x + " " + y + `)"`
		}
		// Words keep to the room left for them, whatever font a viewer puts in.
		if utf8.RuneCountInString(m.text) > 3 && strings.Trim(m.text, "0123456789,") != "" {
			attrs += ` textLength="` + num(m.size*ems(m.face.Face, m.text)) + `" lengthAdjust="spacingAndGlyphs"`
		}
		b.WriteString(`<text x="` + x + `" y="` + y + `"` + attrs + ">" + html.EscapeString(m.text) + "</text>")
	case *picture:
		fmt.Fprintf(b, `<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none"%s href="data:image/png;base64,%s"/>`,
			num(m.min.x), num(m.min.y), num(m.max.x-m.min.x), num(m.max.y-m.min.y), attrs,
			base64.StdEncoding.EncodeToString(encodePNG(m.image)))
	}
}

// pathData writes a path in relative steps, which are shorter. They are
// differences of rounded points, so no error builds up.
func pathData(b *strings.Builder, path []segment) {
	var pen, start [2]int
	write := func(op byte, numbers ...int) {
		b.WriteByte(op)
		for i, n := range numbers {
			if i > 0 && n >= 0 {
				b.WriteByte(' ')
			}
			b.WriteString(decimal(n))
		}
	}
	for _, s := range path {
		var d [6]int
		for i, p := range s.p {
			d[2*i], d[2*i+1] = tenths(p.x)-pen[0], tenths(p.y)-pen[1]
		}
		switch {
		case s.op == 'Z':
			write('z')
			pen = start
			continue
		case s.op == 'C':
			write('c', d[:]...)
			d[0], d[1] = d[4], d[5]
		case s.op == 'M':
			write('m', d[0], d[1])
			start = [2]int{pen[0] + d[0], pen[1] + d[1]}
		case d[0] == 0 && d[1] == 0:
		case d[1] == 0:
			write('h', d[0])
		case d[0] == 0:
			write('v', d[1])
		default:
			write('l', d[0], d[1])
		}
		pen = [2]int{pen[0] + d[0], pen[1] + d[1]}
	}
}

func encodePNG(img image.Image) []byte {
	var b bytes.Buffer
	// Only an empty image or a failing writer is an error, and neither gets here.
	_ = png.Encode(&b, img)
	return b.Bytes()
}
