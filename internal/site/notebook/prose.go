package notebook

import (
	"regexp"
	"strings"
	"sync"
)

// The bytes that [Mask] puts in the place of others. No notebook's text needs them.
const (
	InListing = '\x01'
	InCode    = '\x02'
	InComment = '\x03'
)

// pattern compiles a regular expression when it is first used.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// containers matches the marks of the quotations and list items that a line is in.
var containers = pattern(`^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*`)

// Mask returns Markdown with each byte of its fenced listings, inline code and
// comments replaced, except the line breaks. So what a search finds in the mask
// is markup, at the same offset as in the text. A comment that is never closed
// is left as it is.
func Mask(text string) string {
	mask := []byte(text)
	lastClose := strings.LastIndex(text, "-->")
	for i := 0; i < len(text); {
		size, kind := 1, byte(0)
		if n := listingAt(text, i); n > 0 {
			size, kind = n, InListing
		} else if text[i] == '\\' && !strings.HasPrefix(text[i+1:], "\n") {
			size = 2
		} else if text[i] == '`' {
			size, kind = codeAt(text[i:])
		} else if i+2 <= lastClose && strings.HasPrefix(text[i:], "<!--") {
			size, kind = strings.Index(text[i+2:], "-->")+len("<!-->"), InComment
		}
		for j := i; kind != 0 && j < i+size; j++ {
			if mask[j] != '\n' {
				mask[j] = kind
			}
		}
		i += size
	}
	return string(mask)
}

// listingAt returns the length of the fenced block whose first line starts at
// i, or 0. A block that is not closed ends with its quotation, or with the text.
func listingAt(text string, i int) int {
	if i > 0 && text[i-1] != '\n' {
		return 0
	}
	first, rest, _ := strings.Cut(text[i:], "\n")
	if !strings.Contains(first, "```") && !strings.Contains(first, "~~~") {
		return 0
	}
	prefix := containers().FindString(first)
	f, ok := openFence(first[len(prefix):])
	if !ok {
		return 0
	}
	size := len(first)
	for line := range strings.SplitSeq(rest, "\n") {
		inner := strings.TrimLeft(line, " \t>")
		if strings.Contains(prefix, ">") && !strings.HasPrefix(strings.TrimSpace(line), ">") {
			break
		}
		size += 1 + len(line)
		if f.closedBy(inner) && len(line)-len(inner) <= len(prefix)+3 {
			break
		}
	}
	return min(size, len(text)-i)
}

// paragraphEnd matches a blank line, or one that opens a block.
var paragraphEnd = pattern("^[ \t>]*(?:\n|```|~~~|<!--|</?(?i:details|summary|div)|#+ |$)")

// codeAt returns the length of the inline code at the start of text, or else of
// the backticks there, which are only text.
func codeAt(text string) (size int, kind byte) {
	run := func(i int) int { return len(text) - i - len(strings.TrimLeft(text[i:], "`")) }
	opening := run(0)
	for i := opening; i < len(text); i++ {
		if text[i] == '\n' && paragraphEnd().MatchString(text[i+1:]) {
			break
		}
		if n := run(i); n == opening {
			return i + n, InCode
		} else if n > 0 {
			i += n - 1
		}
	}
	return opening, 0
}

// A span is the bytes of a text from start up to end.
type span struct{ start, end int }

// without returns text less the spans, which are in order. A span that fills its
// lines takes its last line break along, so it does not part a paragraph or table.
func without(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var kept strings.Builder
	from := 0
	for _, s := range spans {
		kept.WriteString(text[from:max(from, s.start)])
		from = max(from, s.end)
		if (s.start == 0 || text[s.start-1] == '\n') && strings.HasPrefix(text[from:], "\n") {
			from++
		}
	}
	return strings.Trim(kept.String()+text[from:], "\n")
}

var maskedComment = pattern("\x03(?:[\x03\n]*\x03)?")

// WithoutComments returns Markdown less its comments and all that is in them.
func WithoutComments(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	var spans []span
	for _, m := range maskedComment().FindAllStringIndex(Mask(text), -1) {
		spans = append(spans, span{m[0], m[1]})
	}
	return without(text, spans)
}

// OpenComment returns the line on which a comment opens that is never closed, or "".
func OpenComment(text string) string {
	if i := strings.Index(Mask(text), "<!--"); i >= 0 {
		return lineAt(text, i)
	}
	return ""
}

// lineAt returns the line that holds offset i.
func lineAt(text string, i int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:i], '\n')+1:], "\n")
	return line
}

// A Footnote is the definition of one.
type Footnote struct {
	// Label is in lower case, and Text is Markdown.
	Label, Text string
	span
}

var (
	footnoteStart = pattern(`(?m)^ {0,3}\[\^([^\]\n]+)\]:[ \t]*`)
	blockStart    = pattern("^(?:\\[[^\\]]+\\]:|#{1,6} |<|>|[-*+] |\\d+[.)] |---|\x01)")
	indentation   = pattern(`(?m)^(?: {1,4}|\t)`)
)

// footnotes finds the definitions in text. One goes on to the end of its
// paragraph, and through the indented ones after it.
func footnotes(text string) []Footnote {
	if !strings.Contains(text, "[^") {
		return nil
	}
	var notes []Footnote
	mask := Mask(text)
	for _, m := range footnoteStart().FindAllStringSubmatchIndex(mask, -1) {
		if len(notes) > 0 && m[0] < notes[len(notes)-1].end {
			continue
		}
		end, at := m[1], m[1]
		for line := range strings.SplitSeq(text[m[1]:], "\n") {
			indented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
			masked := strings.TrimLeft(mask[at:at+len(line)], " ")
			opens := footnoteStart().MatchString(masked) || !indented && (at > end+1 || blockStart().MatchString(masked))
			if at > m[1] && !isBlank(line) && opens {
				break
			}
			if !isBlank(line) {
				end = at + len(line)
			}
			at += len(line) + 1
		}
		label := strings.ToLower(text[m[2]:m[3]])
		notes = append(notes, Footnote{label, indentation().ReplaceAllString(text[m[1]:end], ""), span{m[0], end}})
	}
	return notes
}

// CutFootnotes parts Markdown from the footnotes that it defines.
func CutFootnotes(text string) (string, []Footnote) {
	notes := footnotes(text)
	spans := make([]span, len(notes))
	for i, note := range notes {
		spans[i] = note.span
	}
	return without(text, spans), notes
}
