package graphfile

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// sampleSize is the number of lines from which a file's form is judged.
const sampleSize = 2000

var (
	dotStart = sync.OnceValue(func() *regexp.Regexp {
		const gap = `(?:\s|/\*(?s:.*?)\*/|(?://|#).*\n)`
		return regexp.MustCompile(`(?im)(?:^|\*/)[ \t]*((?:strict` + gap + `+)?(?:di)?graph` +
			`(?:` + gap + `+[^\s"{>=:,-][^\s{]*|` + gap + `*["“][^\n]*["”])?` + gap + `*\{)`)
	})
	foreign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:(<\?xml|<graphml|<gexf|<!DOCTYPE|<html)|([{\[]\s*\n|\{\s*["'][^\n]*:|\[\s*[\[{(].*[\]})]\s*\]\s*$)|` +
			`((?:graph|flowchart) +(?:TD|TB|LR|RL|BT)\b)|(graph\s*\[)|(\*[Vv]ertices)|((?:\d+.*\n)+#\s*\n\d+ \d)|(\S+:\s*\n\s*- [^\s>→,]+\n))`)
	})
)

// parse reads a tidied text in the form that the options name, or that most
// of its lines have.
func (r *reader) parse(text string) error {
	head := text[:min(len(text), 1<<16)]
	if r.Input == "dot" || r.Input == "" && dotStart().MatchString(head) {
		return r.parseDOT(text)
	}
	if m := foreign().FindStringSubmatch(head); m != nil && r.Input == "" {
		for i, kind := range []string{"XML", "JSON", "Mermaid", "GML", "Pajek", "Trivial Graph Format", "YAML"} {
			if m[i+1] != "" {
				return errorAt(0, "this looks like %s, which is not read; write one move a line, as in \"a -> b\", "+
					"or use CSV or DOT", kind)
			}
		}
	}
	sep := separator(r.Separator)
	if first, _, _ := strings.Cut(text, "\n"); len(strings.Trim(first, `"`)) == 5 &&
		strings.HasPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep=") {
		if sep == nil {
			sep = separator(strings.Trim(first, `"`)[4:])
		}
		text = text[len(first):]
	}
	all, sample := sampled(text)
	if mended := r.keepRows(text, sample, sep); mended != text {
		all, sample = sampled(mended)
	}
	link, found := style(sample)
	if link != nil && r.Input != "csv" && r.Columns == "" {
		return r.parseLinks(r.watch(all), sample, link, sep)
	}
	if sep == nil {
		sep = found
	}
	return r.parseTable(r.watch(all), sample, sep)
}

// sampled returns the lines of a text, and the first of them.
func sampled(text string) (all iter.Seq[line], sample []line) {
	all = undecorate(lines(text))
	for l := range all {
		if sample = append(sample, l); len(sample) == sampleSize {
			break
		}
	}
	return all, sample
}

// separator gives the mark that [Options.Separator] names, or nil for none.
func separator(name string) mark {
	switch strings.ToLower(name) {
	case "":
		return nil
	case "tab", `\t`:
		return tab
	case "space", " ":
		return space
	case "comma":
		return mark{","}
	case "semicolon":
		return mark{";"}
	}
	return mark{name}
}

// undecorate strips list bullets, and the brackets of lines such as "(a, b),",
// if most lines have them.
func undecorate(all iter.Seq[line]) iter.Seq[line] {
	tuple := func(s string) (string, bool) {
		inner, ok := unwrap(strings.Trim(s, " \t,"))
		return inner, ok && comma.in(inner)
	}
	count, bullets, tuples := 0, 0, 0
	for l := range all {
		if bullet().MatchString(l.text) {
			bullets++
		}
		if _, ok := tuple(l.text); ok {
			tuples++
		}
		if count++; count == 100 {
			break
		}
	}
	if 2*bullets <= count && tuples < count {
		return all
	}
	return func(yield func(line) bool) {
		for l := range all {
			if tuples < count {
				l.text = l.text[len(bullet().FindString(l.text)):]
			} else if inner, ok := tuple(l.text); ok {
				l.text = inner
			}
			if !yield(l) {
				return
			}
		}
	}
}

// style finds what most lines have between their names: a link, which is an
// arrow or a colon, or else the separator of a table.
func style(sample []line) (link, sep mark) {
	separators := []mark{tab, semicolon, {","}, bar, comma}
	votes := make([]int, len(separators))
	arrows, colons, spaces := 0, 0, 0
	tabsAreSpaces := true
	for _, l := range sample {
		text := strings.TrimSpace(uncomment(l.text))
		if whole := strings.TrimSpace(l.text); len(space.split(nil, whole)) == 2 {
			text = whole // a move needs its second word, even one that begins as a comment does
		}
		parted := false
		for i, m := range separators {
			if m.in(strings.TrimRight(text, ";,")) {
				votes[i]++
				parted = true
			}
		}
		if tab.in(text) && len(tab.split(nil, text)) != len(space.split(nil, text)) {
			tabsAreSpaces = false
		}
		switch {
		case arrow.in(text):
			arrows++
		case hasHead(text):
			colons++
		case !parted && space.in(text):
			spaces++
		}
	}
	best := 0
	for i := range votes {
		if votes[i] > votes[best] {
			best = i
		}
	}
	sep = separators[best]
	if votes[best] == 0 || spaces > 2*votes[best] || best == 0 && spaces > 0 && tabsAreSpaces {
		sep = space
	}
	switch {
	case arrows > 0 && arrows >= max(colons, votes[best]) && 2*arrows >= spaces:
		link = arrow
	case colons > 0 && colons >= votes[best] && 2*colons >= spaces && colons != 1 ||
		colons == 1 && votes[best] <= 1 && spaces <= 1 && hasHead(sample[len(sample)-1].text):
		link = colon
	}
	return link, sep
}

// hasHead reports whether a line is a name, a colon and a list.
func hasHead(s string) bool {
	at, sep := colon.index(s, 0)
	if at <= 0 {
		return false
	}
	head, rest := strings.TrimSpace(s[:at]), s[at+len(sep):]
	if rest == "" || rest[0] == ' ' {
		return !semicolon.in(head) && !tab.in(head)
	}
	return !colon.in(rest) && !comma.in(head) && !semicolon.in(head) && !tab.in(head)
}
