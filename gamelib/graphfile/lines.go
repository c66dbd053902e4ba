package graphfile

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]") })

// tidy removes what editors, terminals and web pages leave in a text, and
// blanks the lines that hold no data. Line numbers do not change.
func (r *reader) tidy(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\r\n", "\n")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.Contains(text, "\x1b") {
		text = colourCode().ReplaceAllString(text, "")
	}
	text = strings.Map(func(c rune) rune {
		switch c {
		case '\r', '\u0085', '\u2028', '\u2029':
			return '\n'
		case 0, '\x1a', '\u00ad', '\u200b', '\u200e', '\u200f', '\u202a', '\u202c', '\u2060', '\ufeff':
			return -1
		case '\v', '\f':
			return ' '
		}
		if c >= utf8.RuneSelf && unicode.IsSpace(c) {
			return ' '
		}
		return c
	}, text)
	if i := strings.IndexFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }); i >= 0 {
		c, _ := utf8.DecodeRuneInString(text[i:])
		return "", errorAt(1+strings.Count(text[:i], "\n"), "control character %U: is this a text file? If it is, "+
			"name its encoding with %s", c, r.option("encoding", "NAME"))
	}
	at := 0
	for n := 0; n < r.Skip && at < len(text); n++ {
		line, _, _ := strings.Cut(text[at:], "\n")
		at = min(len(text), at+len(line)+1)
	}
	return r.unfence(blankBefore(text, at))
}

// blankBefore empties the lines before offset at.
func blankBefore(text string, at int) string {
	if at == 0 {
		return text
	}
	return strings.Repeat("\n", strings.Count(text[:at], "\n")) + text[at:]
}

// unfence keeps the inside of a Markdown code fence, if there is one.
func (r *reader) unfence(text string) (string, error) {
	if !strings.Contains(text, "```") {
		return text, nil
	}
	var edges [][2]int // where each fence line starts and ends
	at := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			edges = append(edges, [2]int{at, at + len(line)})
		}
		at += len(line)
	}
	switch {
	case len(edges) == 0:
		return text, nil
	case len(edges) > 2:
		return "", errorAt(1+strings.Count(text[:edges[2][0]], "\n"), "a second code fence; keep one graph to a file")
	case len(edges) == 1 && strings.TrimSpace(text[edges[0][1]:]) == "":
		return text[:edges[0][0]], nil
	case len(edges) == 1:
		edges = append(edges, [2]int{len(text), len(text)})
	}
	if strings.TrimSpace(text[:edges[0][0]]+text[edges[1][1]:]) != "" {
		r.note(1+strings.Count(text[:edges[0][0]], "\n"), "only the text inside this code fence was read")
	}
	return blankBefore(text[:edges[1][0]], edges[0][1]), nil
}

// A line is one record of a text. It spans several lines of the file when a
// quoted name holds a line break.
type line struct {
	number int
	text   string
}

// lines yields the records of a text that are not blank, rules or comments.
func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		rest := text
		for number := 1; rest != ""; {
			record, _, _ := strings.Cut(rest, "\n")
			comment := isComment(strings.TrimLeft(record, " \t"))
			if !comment && strings.Contains(record, `"`) {
				record = rest[:recordEnd(rest)]
			}
			rest = rest[min(len(rest), len(record)+1):]
			if !comment && !isBlank(record) && !yield(line{number, record}) {
				return
			}
			number += 1 + strings.Count(record, "\n")
		}
	}
}

// recordEnd finds the first line break outside quotes.
func recordEnd(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\n':
			return i
		case '"':
			i += max(groupLen(s, i), 1) - 1
		}
	}
	return len(s)
}

// isComment reports whether s starts a comment. "#1" is a name, and "#," heads
// a column of row numbers.
func isComment(s string) bool {
	if s == "" {
		return false
	}
	if s[0] == '#' {
		return len(s) == 1 || !strings.ContainsRune("0123456789,;\t", rune(s[1]))
	}
	return strings.HasPrefix(s, "//") || strings.HasPrefix(s, "% ") || strings.HasPrefix(s, "%%")
}

// isBlank reports whether a line holds only separators, or is ruled across.
func isBlank(s string) bool {
	if strings.TrimLeft(s, " \t,;|\"") == "" {
		return !strings.Contains(s, `"""`) && !strings.Contains(strings.ReplaceAll(s, `""`, ""), `"`)
	}
	return strings.TrimLeft(s, " \t,;|:+-=_") == "" &&
		(strings.Contains(s, "---") || strings.Contains(s, "===") || strings.Contains(s, ":-"))
}

// The lengths past which a double quote, and any other quote or bracket, is
// taken to have no partner. A quoted cell may hold a long list of names.
const (
	maxQuoted = 1 << 20
	maxGroup  = 1 << 12
)

// groupLen is the length of the quoted or bracketed text that starts at s[i],
// or 0 if none does. A quote opens only at the start of a name.
func groupLen(s string, i int) int {
	rest := s[i:min(len(s), i+maxGroup)]
	closing := ""
	switch {
	case s[i] == '(' || s[i] == '[' || s[i] == '{':
		depth := 0
		for j := range len(rest) {
			switch rest[j] {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				if depth--; depth == 0 {
					return j + 1
				}
			}
		}
		return 0
	case s[i] == '"':
		closing, rest = `"`, s[i:min(len(s), i+maxQuoted)]
	case s[i] == '\'':
		closing = "'"
	case s[i] != "“"[0]:
		return 0
	case strings.HasPrefix(rest, "“"):
		closing = "”"
	case strings.HasPrefix(rest, "‘"):
		closing = "’"
	default:
		return 0
	}
	if before, _ := utf8.DecodeLastRuneInString(s[:i]); isAlphanumeric(before) || before == '\'' {
		return 0
	}
	for j := len(closing); j < len(rest); j++ {
		if closing == `"` && strings.HasPrefix(rest[j:], `""`) {
			j++
		} else if strings.HasPrefix(rest[j:], closing) {
			// An apostrophe that guards a formula has no partner.
			if after, _ := utf8.DecodeRuneInString(rest[j+len(closing):]); isAlphanumeric(after) ||
				closing == "'" && guarded(rest) {
				return 0
			}
			return j + len(closing)
		}
	}
	return 0
}

// guarded reports whether s starts with the apostrophe that keeps a
// spreadsheet from taking it for a formula.
func guarded(s string) bool {
	return strings.HasPrefix(s, "'") && isFormula(s)
}

// isFormula reports whether s, without any apostrophes in front, starts as a
// spreadsheet's formulas do.
func isFormula(s string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(s, "' "))
	return strings.ContainsRune("=+-@\t\r\n＝＋－＠", first)
}

// A mark is the spellings of one separator, the longer first.
type mark []string

var (
	arrow = mark{"<-->", "<->", "<=>", "↔", "-->", "->", "==>", "=>", "–>", "—>", "－＞", "→", "⇒", "⟶", "➔", "➜",
		"↦", "<--", "<-", "←"}
	colon     = mark{":", "："}
	comma     = mark{",", "，", "、"}
	semicolon = mark{";", "；"}
	tab       = mark{"\t"}
	bar       = mark{"|"}
	space     = mark{" ", "\t"}
)

// index finds the first separator outside quotes and brackets, at or after
// offset from. It returns -1 if there is none.
func (m mark) index(s string, from int) (at int, spelling string) {
	for i := from; i < len(s); i++ {
		if c := s[i]; (c >= '0' && c <= '9' || c >= 'a' && c <= 'z') && len(m) > 1 {
			continue
		}
		for _, sep := range m {
			if s[i] == sep[0] && strings.HasPrefix(s[i:], sep) {
				return i, sep
			}
		}
		i += max(groupLen(s, i), 1) - 1
	}
	return -1, ""
}

func (m mark) in(s string) bool {
	at, _ := m.index(s, 0)
	return at >= 0
}

func (m mark) isSpace() bool { return m[0] == " " }

// split appends the trimmed cells of s to cells, without the empty ones at
// the end. A run of spaces is one separator.
func (m mark) split(cells []string, s string) []string {
	for from := 0; from <= len(s); {
		at, sep := m.index(s, from)
		if at < 0 {
			at, sep = len(s), " "
		}
		if cell := strings.TrimSpace(s[from:at]); cell != "" || !m.isSpace() {
			cells = append(cells, cell)
		}
		from = at + len(sep)
	}
	for len(cells) > 0 && unquote(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// uncomment drops a comment from the end of a typed line.
func uncomment(s string) string {
	if !strings.Contains(s, "#") && !strings.Contains(s, "//") {
		return s
	}
	for from := 0; ; {
		at, _ := space.index(s, from)
		if at < 0 {
			return s
		}
		if from = at + 1; isComment(s[from:]) {
			return s[:at]
		}
	}
}

// unquote gives the name that a cell holds.
func unquote(s string) string {
	if s == "" || s[0] != '"' && s[0] != '\'' && s[0] != "“"[0] {
		return s
	}
	if groupLen(s, 0) == len(s) {
		_, size := utf8.DecodeRuneInString(s)
		inner := s[size : len(s)-size]
		if s[0] == '"' {
			inner = strings.ReplaceAll(inner, `""`, `"`)
		}
		s = strings.TrimSpace(inner)
	}
	if guarded(s) {
		return s[1:]
	}
	return s
}

// unwrap removes the brackets around the whole of s.
func unwrap(s string) (inner string, ok bool) {
	if len(s) < 2 || !strings.Contains("() [] {}", s[:1]+s[len(s)-1:]) || s[0] == ' ' || s[len(s)-1] == ' ' {
		return s, false
	}
	if n := groupLen(s, 0); n != len(s) && (n != 0 || len(s) <= maxGroup) {
		return s, false
	}
	return strings.TrimSpace(s[1 : len(s)-1]), true
}

var bullet = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*•]|\d+[.)])\s+`) })

// number reads a whole number that is not negative, in ASCII or full-width digits.
func number(s string) (n int, ok bool) {
	s, _ = cutPoint(s)
	for _, c := range s {
		if c >= '０' && c <= '９' {
			c += '0' - '０'
		}
		if c < '0' || c > '9' {
			return 0, false
		}
		n = min(n*10+int(c-'0'), 1<<50)
	}
	return n, s != ""
}
