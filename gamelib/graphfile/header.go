package graphfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The words that head a column, in lower case and strongest first: a table
// with "from, move, to" has its targets under "to".
const (
	fromWords = "from source src tail parent origin before von quelle de desde da van 從 从 來源 来源 源 откуда из " +
		"position node vertex state name 局面 位置 節點 节点"
	toWords = "to target dst dest destination head child next after successor nach ziel vers à hasta hacia para " +
		"naar 到 至 目標 目标 куда в"
	listWords = "moves successors options children targets neighbors neighbours adjacent adjacency 後繼 后继"
	weakWords = "option neighbor neighbour move"
)

// maybeHeaders are as likely to be a move as a header, unless no other row has them.
const maybeHeaders = "start/end start/finish begin/end u/v old/new current/next 起點/終點 起点/终点 始点/終点"

// A layout says which columns of a table hold what.
type layout struct {
	from int
	to   []int
	// list is set when a cell may list several targets, and open when
	// targets run on to the end of the row.
	list, open bool
}

func (l layout) found() bool { return len(l.to) > 0 }

// headerWords gives the words of a column's title, without numbers.
func headerWords(cell string) []string {
	var spaced []rune
	for _, c := range norm.NFKC.String(unquote(cell)) {
		if unicode.IsUpper(c) && len(spaced) > 0 && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, c)
	}
	return strings.FieldsFunc(strings.ToLower(string(spaced)), func(c rune) bool { return !unicode.IsLetter(c) })
}

// knownHeader finds the columns that a row names, if it is a familiar header.
func knownHeader(cells []string) layout {
	if len(cells) > 1000 {
		return layout{}
	}
	words := make([][]string, len(cells))
	for i, cell := range cells {
		if w := headerWords(cell); len(w) <= 3 {
			words[i] = w
		}
	}
	find := func(candidates string, except int) (columns []int, word string) {
		for word := range strings.FieldsSeq(candidates) {
			for i := range cells {
				if i != except && slices.Contains(words[i], word) {
					columns = append(columns, i)
				}
			}
			if columns != nil {
				return columns, word
			}
		}
		return nil, ""
	}
	from, _ := find(fromWords, -1)
	if from == nil {
		return layout{}
	}
	l := layout{from: from[0]}
	var word string
	if l.to, word = find(toWords+" "+listWords+" "+weakWords, l.from); l.to == nil {
		if len(from) != 2 || slices.ContainsFunc(from, func(i int) bool { return !strings.ContainsAny(cells[i], "12") }) {
			return layout{}
		}
		return layout{from: from[0], to: from[1:]} // node1, node2
	}
	// Several target columns are alike but for a number: "move 1, move 2".
	first := words[l.to[0]]
	l.to = slices.DeleteFunc(l.to, func(i int) bool { return !slices.Equal(words[i], first) })
	l.list = slices.ContainsFunc(first, func(w string) bool { return slices.Contains(strings.Fields(listWords), w) }) ||
		word == "next"
	l.open = l.list && l.to[len(l.to)-1] == len(cells)-1
	return l
}

// isFromTo reports whether two cells are a header even if positions have the
// same names.
func isFromTo(from, to string) bool {
	return strings.EqualFold(unquote(from), "from") && strings.EqualFold(unquote(to), "to")
}

// unused reports whether none of names occurs in rows, apart from in rows
// that repeat them all, as the header of a second page does.
func unused(names []string, rows []row) bool {
	set := map[string]bool{}
	for _, name := range names {
		set[unquote(name)] = name != ""
	}
	for _, t := range rows {
		if !slices.Equal(t.cells, names) && slices.ContainsFunc(t.cells, func(c string) bool { return set[unquote(c)] }) {
			return false
		}
	}
	return true
}

// maxTitles is the number of lines above a table that may be titles.
const maxTitles = 20

// titles counts and reports the rows at the top that are no part of the
// data: those of an odd shape, which share no name with the rows below.
func (r *reader) titles(rows []row, odd func(row) bool) int {
	if r.Header == "no" {
		return 0
	}
	end := 0
	for end < min(len(rows)-1, maxTitles) && odd(rows[end]) {
		end++
	}
	for i, t := range rows[:end] {
		// Numbers in a title, such as a date, say nothing about the rows below.
		words := slices.DeleteFunc(slices.Clone(t.cells), func(c string) bool { _, ok := number(c); return ok })
		if len(words) == 0 || !unused(words, rows[end:]) {
			return i
		}
		r.note(t.number, "%s was skipped as a title; %s reads it as data", quote(t.text), r.option("header", "no"))
	}
	return end
}

// shape classes a name by its first character.
func shape(name string) int {
	c, _ := utf8.DecodeRuneInString(unquote(name))
	switch {
	case unicode.IsUpper(c):
		return 0
	case unicode.IsLower(c):
		return 1
	case unicode.IsLetter(c):
		return 2
	}
	return 3
}

// unknownHeader reports whether the first row is a header in words that are
// not familiar. It is taken for one when its cells occur nowhere else and are
// words of another shape than the names below, and either way the reader is told.
func (r *reader) unknownHeader(rows []row) bool {
	if len(rows) < 3 || len(rows[0].cells) < 2 || !unused(rows[0].cells, rows[1:]) {
		return false
	}
	var below [4]bool
	for _, t := range rows[1:] {
		for _, cell := range t.cells {
			below[shape(cell)] = true
		}
	}
	first := rows[0]
	words := slices.DeleteFunc(slices.Clone(first.cells), func(c string) bool { return shape(c) == 3 })
	if len(words) == 0 {
		return false
	}
	pair := strings.ToLower(unquote(first.cells[0]) + "/" + unquote(first.cells[1]))
	if !below[shape(words[0])] || slices.Contains(strings.Fields(maybeHeaders), pair) {
		r.note(first.number, "%s was skipped as a header; %s reads it as a move", quote(first.text), r.option("header", "no"))
		return true
	}
	r.note(first.number, "%s was read as a move, though no other line has these names; if it is a header, use %s",
		quote(first.text), r.option("header", "yes"))
	return false
}

// chosenColumns reads [Options.Columns] against a header, which may be nil.
func (r *reader) chosenColumns(header []string) (l layout, named, ok bool) {
	var columns []int
	for _, name := range comma.split(nil, r.Columns) {
		i := slices.IndexFunc(header, func(c string) bool { return strings.EqualFold(unquote(c), unquote(name)) })
		if n, ok := number(name); ok && n > 0 {
			i = n - 1
		} else {
			named = true
		}
		if i < 0 {
			return layout{}, named, false
		}
		columns = append(columns, i)
	}
	return layout{from: columns[0], to: columns[1:]}, named, true
}
