package graphfile

import (
	"iter"
	"slices"
	"strings"
)

// A linked line is lists of names with a link between each and the next:
// "a -> b, c -> d" or "a: b c".
type linked struct {
	lists []string
	links []string
}

func cutLinks(text string, link mark) linked {
	var l linked
	for from := 0; ; {
		at, sep := link.index(text, from)
		if at < 0 {
			l.lists = append(l.lists, strings.TrimSpace(text[from:]))
			return l
		}
		l.lists, l.links = append(l.lists, strings.TrimSpace(text[from:at])), append(l.links, sep)
		from = at + len(sep)
	}
}

// statements cuts "a -> b; b -> c" in two, and leaves "a -> b; c" whole.
func statements(text string, link mark) []string {
	text = strings.TrimRight(uncomment(text), " \t,;")
	for _, m := range []mark{semicolon, comma} {
		if parts := m.split(nil, text); len(parts) > 1 &&
			!slices.ContainsFunc(parts, func(s string) bool { return !link.in(s) }) {
			return parts
		}
	}
	return []string{text}
}

// parseLinks reads lines with arrows or colons. sep parts the names in a
// list; if it is nil, the sample decides.
func (r *reader) parseLinks(all iter.Seq[line], sample []line, link, sep mark) error {
	var top []row
	for _, l := range sample {
		words := space.split(nil, strings.Map(func(c rune) rune {
			if strings.ContainsRune(",;[]{}", c) {
				return ' '
			}
			return c
		}, strings.Join(cutLinks(uncomment(l.text), link).lists, " ")))
		top = append(top, row{l, words})
	}
	skip := r.titles(top, func(t row) bool {
		l := cutLinks(strings.TrimSpace(t.text), link)
		return len(l.links) == 0 || l.lists[1] == "" && space.in(l.lists[0]) || link[0] == colon[0] && isMetadata(l.lists[0])
	})
	if skip < len(top) {
		if l := cutLinks(top[skip].text, link); r.Header == "yes" || r.Header == "" && len(l.lists) == 2 &&
			knownHeader(l.lists).found() && unused(top[skip].cells, top[skip+1:]) {
			skip++
		}
	}
	if skip == len(sample) {
		return nil
	}
	sample = sample[skip:]
	labelled := r.Input == "edges"
	if sep == nil && labelled {
		sep = space
	} else if sep == nil {
		sep, labelled = r.listSeparator(sample, link)
	}
	for l := range all {
		if l.number < sample[0].number {
			continue
		}
		for _, text := range statements(l.text, link) {
			cut := cutLinks(text, link)
			if last := &cut.lists[len(cut.links)]; labelled && len(cut.links) > 0 {
				if words := sep.split(nil, *last); len(words) > 1 {
					*last = strings.TrimSuffix(words[0], ":")
				}
			}
			if err := r.addLinked(l.number, cut, sep); err != nil {
				return err
			}
		}
	}
	return nil
}

// isMetadata reports whether a word before a colon labels a detail of the file.
func isMetadata(word string) bool {
	return slices.Contains(strings.Fields("title name game graph author date created exported generated version note "+
		"notes description"), strings.ToLower(word))
}

// listSeparator decides what parts the names after a link. Spaces do so only
// when no name before a link has one. It also tells whether what follows the
// first name is a label, as in "a -> b (take 1)", and not more names.
func (r *reader) listSeparator(sample []line, link mark) (sep mark, labelled bool) {
	names := map[string]bool{}
	spacedHead, repeats := false, false
	var lists []line
	for _, l := range sample {
		for _, text := range statements(l.text, link) {
			cut := cutLinks(text, link)
			repeats = repeats || names[unquote(cut.lists[0])]
			names[unquote(cut.lists[0])] = true
			spacedHead = spacedHead || space.in(cut.lists[0]) && len(cut.links) > 0
			for _, list := range cut.lists[1:] {
				lists = append(lists, line{l.number, openList(list, cut.lists[0])})
			}
		}
	}
	for _, m := range []mark{semicolon, comma, bar, tab} {
		if slices.ContainsFunc(lists, func(l line) bool { return m.in(l.text) }) {
			return m, false
		}
	}
	var several []row
	for _, l := range lists {
		if words := space.split(nil, l.text); len(words) == 1 {
			names[unquote(words[0])] = true
		} else if len(words) > 1 && !names[unquote(l.text)] {
			several = append(several, row{l, words})
		}
	}
	isArrow := link[0] == arrow[0]
	unknown := func(word string) bool { return !names[unquote(word)] }
	for _, o := range several {
		first, second := o.cells[0], o.cells[1]
		switch {
		case spacedHead && !isArrow:
			r.note(o.number, "%s was read as one name; if it is a list, use %s", quote(o.text), r.option("separator", "space"))
			return comma, false
		case spacedHead:
			return comma, false
		case isArrow && (strings.HasSuffix(first, ":") ||
			unknown(second) && (shape(first) != shape(second) || isDecimal(first) != isDecimal(second))):
			r.note(o.number, "in %s, what follows the first name was ignored as a label; "+
				"%s reads it as more positions, and %s as part of the name",
				quote(o.text), r.option("separator", "space"), r.option("separator", "comma"))
			return space, true
		}
	}
	for _, o := range several {
		if isArrow && (repeats || slices.ContainsFunc(o.cells[1:], unknown)) ||
			!slices.ContainsFunc(o.cells, func(w string) bool { return !unknown(w) }) {
			r.note(o.number, "%s was read as %d positions; %s reads it as one name, and %s as a name and a label",
				quote(o.text), len(o.cells), r.option("separator", "comma"), r.option("input", "edges"))
			break
		}
	}
	if several == nil {
		return comma, false
	}
	return space, false
}

// openList removes the brackets around a list, unless names have brackets too.
func openList(list, head string) string {
	if inner, ok := unwrap(list); ok && (head == "" || head[0] != list[0] || strings.HasPrefix(inner, list[:1]) ||
		inner == "" && list[0] == '{') {
		return inner
	}
	return list
}

func (r *reader) addLinked(at int, l linked, sep mark) error {
	head := l.lists[0]
	switch {
	case head == "":
		return errorAt(at, "no position to move from")
	case len(l.links) == 0 && (space.in(head) || sep.in(head)):
		return errorAt(at, "%s has no arrow or colon, as the other lines have; "+
			"put it in quotes if it is one position, or start it with # if it is a remark", quote(head))
	case sep.in(head):
		return errorAt(at, "%s could be one position or several; put a name in quotes, or say what parts names with %s",
			quote(head), r.option("separator", "semicolon"))
	case len(l.links) > 1 && slices.Contains(colon, l.links[0]):
		return errorAt(at, "more than one colon; put a name that has a colon in quotes")
	}
	first, err := r.cell(at, head)
	if err != nil {
		return err
	}
	if len(l.links) == 0 {
		r.bare = append(r.bare, bareRow{at, first})
	}
	left := []int32{first}
	for i, link := range l.links {
		list := openList(l.lists[i+1], head)
		if r.isNothing(list) {
			if i > 0 || len(l.links) > 1 {
				return errorAt(at, "no position after %q", link)
			}
			if list == "" && !slices.Contains(colon, link) {
				r.bare = append(r.bare, bareRow{at, first})
			}
			break
		}
		right, err := r.nodes(at, sep.split(nil, list))
		if err != nil {
			return err
		}
		if !slices.Contains([]string{"<--", "<-", "←"}, link) {
			err = r.moves(at, left, right)
		}
		if err == nil && (link[0] == '<' || link == "←" || link == "↔") {
			err = r.moves(at, right, left)
		}
		if err != nil {
			return err
		}
		left = right
	}
	return nil
}
