package graphfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A picture of a board, such as #.. or +---, may begin as a comment or a ruled
// line does. Such a name is told by the rest of the file, and put in quotes.

// A naming is what the lines that are surely data say of a file's names.
type naming struct {
	names map[string]bool
	// pictures holds the lengths of the names that have a # or no letter or digit,
	// and signs their characters.
	pictures map[int]bool
	signs    map[rune]bool
	link     mark
	sep      mark
	widths   map[int]bool // of a table's rows
}

var word = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|<?(?:--?|==?)>|<--?|[→←:]|[^\s,;|:→←"]+`)
})

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func newNaming(sample []line, sep mark) *naming {
	n := &naming{names: map[string]bool{}, pictures: map[int]bool{}, signs: map[rune]bool{'#': true}, widths: map[int]bool{}}
	if n.link, n.sep = style(sample); sep != nil {
		n.sep = sep
	}
	for _, l := range sample {
		names := n.sep.split(nil, l.text)
		if !n.isTable() {
			names = word().FindAllString(uncomment(l.text), -1)
		}
		n.widths[len(names)] = true
		for _, name := range names {
			if name = unquote(name); name == "" || n.link != nil && slices.Contains(n.link, name) {
				continue
			}
			n.names[name] = true
			if strings.Contains(name, "#") || !strings.ContainsFunc(name, isAlphanumeric) {
				n.pictures[utf8.RuneCountInString(name)] = true
				for _, c := range name {
					n.signs[c] = true
				}
			}
		}
	}
	return n
}

// isTable reports whether something else than spaces parts the cells.
func (n *naming) isTable() bool { return n.link == nil && !n.sep.isSpace() }

// knows reports whether a word is a name in the file, or a picture like the others.
func (n *naming) knows(name string) bool {
	return n.names[name] || len(name) > 1 && n.pictures[utf8.RuneCountInString(name)] &&
		!strings.ContainsFunc(name, func(c rune) bool { return !n.signs[c] })
}

// keepRows returns text with quotes on the names that would be taken for comments.
func (r *reader) keepRows(text string, sample []line, sep mark) string {
	if !slices.ContainsFunc([]string{"#", "//", "%", "---", "==="}, func(s string) bool { return strings.Contains(text, s) }) {
		return text
	}
	if len(sample) == 0 { // every row may begin with #
		_, sample = sampled(strings.NewReplacer("# ", "# ", "#", ".").Replace(text[:min(len(text), 1<<16)]))
	}
	n := newNaming(sample, sep)
	var out strings.Builder
	kept, skipped := 0, 0 // how many lines there are of each kind; the first is noted
	from := 0             // of what is not yet in out
	for at, number := 0, 1; at < len(text); {
		r.tick()
		record, _, _ := strings.Cut(text[at:], "\n")
		suspect := isComment(strings.TrimLeft(record, " \t")) || isBlank(record)
		if !suspect && strings.Contains(record, `"`) {
			record = text[at : at+recordEnd(text[at:])]
		}
		mended, shaped := record, false
		if suspect && n.isTable() {
			mended, shaped = n.row(record)
		} else if !n.isTable() && (suspect || uncomment(record) != record) {
			mended, shaped = n.typed(record, suspect)
		}
		if mended != record {
			out.WriteString(text[from:at] + mended)
			from = at + len(record)
			if kept++; kept == 1 {
				r.note(number, "%s was read as moves, as is any line like it; a comment begins with \"# \"", quote(record))
			}
		} else if shaped {
			if skipped++; skipped == 1 {
				r.note(number, "%s was skipped as a comment, as is any line like it; "+
					"put its first name in quotes to have it read", quote(record))
			}
		}
		at, number = at+len(record)+1, number+1+strings.Count(record, "\n")
	}
	if from == 0 {
		return text
	}
	return out.String() + text[from:]
}

// row mends a line of a table that looks like a comment or a rule. If it stays a
// comment, shaped tells whether it could have been a row.
func (n *naming) row(record string) (mended string, shaped bool) {
	cells := n.sep.split(nil, record)
	if !n.sep.in(record) || len(cells) == 0 || len(cells) > 1 && !n.widths[len(cells)] && !n.knows(cells[0]) {
		return record, false
	}
	first := cells[0]
	bare := strings.TrimLeft(first, "#/% ")
	switch {
	case first == "" || strings.Contains(first, `"`):
		return record, false
	case n.knows(first), !isComment(first) && n.sep[0] != "|" && strings.Contains(record, "+"):
	case !isComment(first), knownHeader(append([]string{bare}, cells[1:]...)).found():
		return record, false
	case strings.Contains(first, " ") || n.names[bare] && strings.ContainsFunc(bare, isAlphanumeric): // a row that was commented out
		return record, n.names[bare] || !strings.Contains(bare, " ")
	}
	return strings.Replace(record, first, `"`+first+`"`, 1), false
}

// typed is row for a line whose names are parted by spaces, arrows or a colon.
func (n *naming) typed(record string, leads bool) (mended string, shaped bool) {
	places := word().FindAllStringIndex(record, -1)
	words := make([]string, len(places))
	for i, p := range places {
		words[i] = record[p[0]:p[1]]
	}
	isLink := func(i int) bool { return 0 <= i && i < len(words) && slices.Contains(n.link, words[i]) }
	if leads && (len(words) < 2 || !n.knows(words[0]) || !isLink(1) && !n.knows(words[1])) {
		shaped = len(words) > 1 && isComment(words[0]) && strings.Trim(words[0], "#/%-=") != ""
		return record, shaped && (isLink(1) || n.link == nil && n.widths[len(words)] && n.names[words[1]])
	}
	from := 0
	for i, w := range words {
		if !isComment(w) && (i > 0 || !leads) {
			continue
		}
		if !n.knows(w) && (!isLink(i-1) || words[i-1] == ":" || strings.Trim(w, "#/%") == "") {
			break
		}
		mended += record[from:places[i][0]] + `"` + w + `"`
		from = places[i][1]
	}
	return mended + record[from:], false
}
