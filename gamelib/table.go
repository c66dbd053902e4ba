package gamelib

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/markup"
)

// A Table is rows of text that can show themselves in several formats. All its
// text is plain: each format escapes what it would otherwise act on. Columns
// of numbers are aligned right, and short rows are padded.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Note   string // a remark under the table

	marks map[[2]int]bool
}

// NewTable returns a table with no rows. The title may be empty.
func NewTable(title string, header ...string) *Table {
	return &Table{Title: title, Header: slices.Clone(header)}
}

// Add appends a row, writing each cell as [fmt.Sprint] does, and returns t.
func (t *Table) Add(cells ...any) *Table {
	row := make([]string, len(cells))
	for i, c := range cells {
		row[i] = fmt.Sprint(c)
	}
	t.Rows = append(t.Rows, row)
	return t
}

// Mark draws attention to a cell, and returns t. Rows and columns count from
// 0, and the header is not a row.
func (t *Table) Mark(row, column int) *Table {
	if row < 0 || row >= len(t.Rows) || column < 0 || column >= len(t.Rows[row]) {
		panic(fault.Argument("the table has no cell in row %d, column %d", row, column))
	}
	if t.marks == nil {
		t.marks = map[[2]int]bool{}
	}
	t.marks[[2]int{row, column}] = true
	return t
}

// Marked tells whether a cell has been marked.
func (t *Table) Marked(row, column int) bool { return t.marks[[2]int{row, column}] }

func isNumber(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return s != "" && s != "." && strings.Trim(s, "0123456789.") == "" && strings.Count(s, ".") <= 1
}

// numeric tells for each column whether it holds only numbers and blanks.
func (t *Table) numeric() []bool {
	n := len(t.Header)
	for _, row := range t.Rows {
		n = max(n, len(row))
	}
	right := slices.Repeat([]bool{true}, n)
	for _, row := range t.Rows {
		for c, s := range row {
			right[c] = right[c] && (s == "" || isNumber(s))
		}
	}
	return right
}

// each calls f with the header, if any, as row -1, and then with every row,
// all padded to the same number of columns. f may change the cells.
func (t *Table) each(columns int, f func(r int, cells []string)) {
	cells := make([]string, columns)
	if len(t.Header) > 0 {
		copy(cells, t.Header)
		f(-1, cells)
	}
	for r, row := range t.Rows {
		clear(cells[copy(cells, row):])
		f(r, cells)
	}
}

// oneLine makes text safe for a terminal and for formats built on lines.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// textWidth returns the number of terminal columns that s fills.
func textWidth(s string) int {
	n := 0
	for _, r := range s {
		if r < 0x300 {
			n++
		} else if k := width.LookupRune(r).Kind(); unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			continue
		} else if k == width.EastAsianWide || k == width.EastAsianFullwidth {
			n += 2
		} else {
			n++
		}
	}
	return n
}

// String returns the table as aligned text, with marked cells in brackets.
func (t *Table) String() string {
	right := t.numeric()
	hasMark := make([]bool, len(right))
	for at := range t.marks {
		if at[1] < len(right) {
			hasMark[at[1]] = true
		}
	}
	text := func(r, c int, s string) string {
		switch s = oneLine(s); {
		case t.Marked(r, c):
			return "[" + s + "]"
		case hasMark[c]:
			return " " + s + " "
		}
		return s
	}
	widths := make([]int, len(right))
	t.each(len(right), func(r int, cells []string) {
		for c, s := range cells {
			widths[c] = max(widths[c], textWidth(text(r, c, s)))
		}
	})
	var lines []string
	if t.Title != "" {
		lines = append(lines, oneLine(t.Title))
	}
	t.each(len(right), func(r int, cells []string) {
		for c, s := range cells {
			s = text(r, c, s)
			if pad := strings.Repeat(" ", widths[c]-textWidth(s)); right[c] {
				cells[c] = pad + s
			} else {
				cells[c] = s + pad
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(cells, "  "), " "))
	})
	if t.Note != "" {
		lines = append(lines, oneLine(t.Note))
	}
	return strings.Join(lines, "\n")
}

func escapeHTML(s string) string { return markup.Escape(oneLine(s)) }

// HTML returns the table as an HTML fragment, with marked cells bold and shaded.
func (t *Table) HTML() string {
	right := t.numeric()
	var b strings.Builder
	b.WriteString("<div>")
	if t.Title != "" {
		b.WriteString("<p><b>" + escapeHTML(t.Title) + "</b></p>")
	}
	b.WriteString(`<table style="border-collapse:collapse;margin-left:0;font-variant-numeric:tabular-nums">` + "\n")
	t.each(len(right), func(r int, cells []string) {
		tag := "td"
		if r < 0 {
			tag = "th"
			b.WriteString("<thead>")
		} else if r == 0 {
			b.WriteString("<tbody>")
		}
		b.WriteString("<tr>")
		for c, s := range cells {
			s, style := escapeHTML(s), "text-align:left"
			if right[c] {
				style = "text-align:right"
			}
			if t.Marked(r, c) {
				s, style = "<b>"+s+"</b>", style+";background:rgba(230,159,0,.35)"
			}
			fmt.Fprintf(&b, `<%s style="padding:.2em .6em;%s">%s</%s>`, tag, style, s, tag)
		}
		b.WriteString("</tr>")
		if r < 0 {
			b.WriteString("</thead>")
		} else if r == len(t.Rows)-1 {
			b.WriteString("</tbody>")
		}
		b.WriteByte('\n')
	})
	b.WriteString("</table>")
	if t.Note != "" {
		b.WriteString("<p>" + escapeHTML(t.Note) + "</p>")
	}
	b.WriteString("</div>")
	return b.String()
}

func escapeMarkdown(s string) string {
	var b strings.Builder
	for _, r := range strings.TrimSpace(oneLine(s)) {
		if strings.ContainsRune("\\`*_[]<>|#$&~!", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Markdown returns the table as a pipe table, with marked cells bold.
func (t *Table) Markdown() string {
	right := t.numeric()
	var b strings.Builder
	if title := escapeMarkdown(t.Title); title != "" {
		b.WriteString("**" + title + "**\n\n")
	}
	rule := "|"
	for _, r := range right {
		if r {
			rule += " ---: |"
		} else {
			rule += " --- |"
		}
	}
	if len(t.Header) == 0 && len(right) > 0 {
		b.WriteString("|" + strings.Repeat("  |", len(right)) + "\n" + rule + "\n")
	}
	t.each(len(right), func(r int, cells []string) {
		for c, s := range cells {
			if cells[c] = escapeMarkdown(s); t.Marked(r, c) && cells[c] != "" {
				cells[c] = "**" + cells[c] + "**"
			}
		}
		b.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		if r < 0 {
			b.WriteString(rule + "\n")
		}
	})
	if note := escapeMarkdown(t.Note); note != "" {
		b.WriteString("\n*" + note + "*\n")
	}
	return b.String()
}

// CSV returns the header and rows as comma-separated values. Text that a
// spreadsheet would run as a formula gets an apostrophe in front. For Excel
// to read a file of it as UTF-8, write "\ufeff" first, as the book does.
func (t *Table) CSV() string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	t.each(len(t.numeric()), func(_ int, cells []string) {
		for c, s := range cells {
			first, _ := utf8.DecodeRuneInString(strings.TrimLeft(s, " "))
			if strings.ContainsRune("=+-@\t\r\n＝＋－＠", first) && !isNumber(s) {
				cells[c] = "'" + s
			}
		}
		_ = w.Write(cells) // a Builder cannot fail
	})
	w.Flush()
	return b.String()
}
