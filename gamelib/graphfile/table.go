package graphfile

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A row is a line cut into cells, which still have their quotes.
type row struct {
	line
	cells []string
}

func (t row) cell(i int) string {
	if i < len(t.cells) {
		return t.cells[i]
	}
	return ""
}

// A table is lines that one separator cuts into rows.
type table struct {
	lines iter.Seq[line]
	sep   mark
	// top holds the first rows, without those already known not to be data.
	top []row
	// indent counts the columns on the left that are empty.
	indent int
}

func (t *table) cut(cells []string, l line) row {
	text := l.text
	if t.sep.isSpace() {
		text = strings.TrimRight(uncomment(text), " \t;,")
	} else if t.sep[0] != ";" {
		text = strings.TrimRight(text, " ;")
	}
	cells = t.sep.split(cells[:0], text)
	if len(cells) > t.indent && strings.Join(cells[:t.indent], "") == "" {
		cells = slices.Delete(cells, 0, t.indent)
	}
	return row{l, cells}
}

// rows yields the rows from the first of t.top to the end of the file. Each
// row's cells are valid until the next.
func (t *table) rows(yield func(row) bool) {
	if len(t.top) == 0 {
		return
	}
	var current row
	for l := range t.lines {
		if l.number >= t.top[0].number {
			if current = t.cut(current.cells, l); len(current.cells) > 0 && !yield(current) {
				return
			}
		}
	}
}

// parseTable reads every form that has no arrows or colons.
func (r *reader) parseTable(all iter.Seq[line], sample []line, sep mark) error {
	t := &table{lines: all, sep: sep}
	for _, l := range sample {
		if cut := t.cut(nil, l); len(cut.cells) > 0 {
			t.top = append(t.top, cut)
		}
	}
	if len(t.top) == 0 {
		return nil
	}
	if r.Input == "matrix" || r.Input == "" && r.Columns == "" {
		if done, err := r.parseMatrix(t); done || err != nil {
			return err
		}
	}
	l, header, err := r.findHeader(t)
	if err != nil || len(t.top) == 0 {
		return err
	}
	if !l.found() {
		if r.Input == "judge" || r.Input == "" && r.Header == "" && (header == nil || sep.isSpace()) {
			if done, err := r.parseJudge(t); done || err != nil {
				return err
			}
		}
		if l, err = r.guessLayout(t, header != nil); err != nil {
			return err
		}
	}
	return r.addRows(t, l, header)
}

// findHeader drops the titles and the header from t.top. It returns the
// header's cells, and the layout if the header or the options give one.
func (r *reader) findHeader(t *table) (l layout, header []string, err error) {
	chosen, named := layout{}, false
	if r.Columns != "" {
		chosen, named, _ = r.chosenColumns(nil)
	}
	for i, candidate := range t.top[:min(len(t.top), maxTitles)] {
		if r.Header == "no" || r.Input == "judge" {
			break
		}
		l = knownHeader(candidate.cells)
		if named {
			l, _, _ = r.chosenColumns(candidate.cells)
		} else if !l.found() || t.sep.isSpace() && len(candidate.cells) > 2 && !l.list && i+1 < len(t.top) &&
			len(candidate.cells) != len(t.top[i+1].cells) {
			continue
		} else if r.Header == "" && !isFromTo(candidate.cells[l.from], candidate.cells[l.to[0]]) &&
			!unused([]string{candidate.cells[l.from], candidate.cells[l.to[0]]},
				slices.DeleteFunc(slices.Clone(t.top), func(o row) bool { return slices.Equal(o.cells, candidate.cells) })) {
			continue
		}
		if !l.found() {
			continue
		}
		// A row of group names may stand above the real header, but not a move.
		if slices.ContainsFunc(t.top[:i], func(o row) bool {
			return o.cell(l.from) != "" && o.cell(l.to[0]) != "" && !unused([]string{o.cell(l.from)}, t.top[i+1:])
		}) && !named {
			break
		}
		for _, title := range t.top[:i] {
			r.note(title.number, "%s was skipped, since it is above the header", quote(title.text))
		}
		if chosen.found() {
			l = chosen
		}
		l.open = l.open || r.Input == "adjacency"
		t.top = t.top[i+1:]
		return l, candidate.cells, nil
	}
	if named {
		return layout{}, nil, errorAt(0, "no header has the columns %s", quote(r.Columns))
	}
	if r.Columns == "" {
		t.dedent()
	}
	if !slices.ContainsFunc(t.top, func(o row) bool { return len(o.cells) > 1 }) {
		return chosen, nil, nil
	}
	width := max(2, len(t.top[len(t.top)/2].cells))
	t.top = t.top[r.titles(t.top, func(o row) bool {
		return len(o.cells) != width || strings.HasSuffix(o.cells[0], ":") ||
			!t.sep.isSpace() && isMetadata(strings.TrimSuffix(unquote(o.cells[0]), " by"))
	}):]
	if r.Header == "yes" || r.Header == "" && r.unknownHeader(t.top) {
		header, t.top = t.top[0].cells, t.top[1:]
	}
	return chosen, header, nil
}

// dedent drops the columns on the left that are empty in every row.
func (t *table) dedent() {
	indent := 1 << 30
	for _, o := range t.top {
		if len(o.cells) > 1 {
			indent = min(indent, slices.IndexFunc(o.cells, func(c string) bool { return c != "" }))
		}
	}
	if indent == 1<<30 || indent == 0 || !slices.ContainsFunc(t.top, func(o row) bool { return len(o.cells) > indent+1 }) {
		return
	}
	t.indent = indent
	for i, o := range t.top {
		t.top[i] = t.cut(nil, o.line)
	}
}

// guessLayout decides between one move a row and one position a row, for a
// table whose header does not say.
func (r *reader) guessLayout(t *table, headed bool) (layout, error) {
	edges, adjacency := layout{to: []int{1}}, layout{to: []int{1}, open: true}
	switch r.Input {
	case "edges":
		return edges, nil
	case "adjacency":
		return adjacency, nil
	}
	var wide row
	heads := map[string]bool{}
	repeats, widths, middles := false, map[int]bool{}, map[string]bool{}
	labelled, numbered := true, true
	for o := range t.rows {
		if len(widths) <= 2 {
			widths[len(o.cells)] = true
		}
		if len(o.cells) > 2 && wide.cells == nil {
			wide = row{o.line, slices.Clone(o.cells)}
		}
	}
	if len(widths) == 1 && widths[1] {
		return layout{}, errorAt(t.top[0].number, "%s is one name, but a move needs two: where from and where to; "+
			"if something else parts them, name it with %s", quote(t.top[0].text), r.option("separator", "CHARACTER"))
	}
	if wide.cells == nil {
		return edges, nil
	}
	for i, o := range t.top {
		repeats = repeats || heads[o.cells[0]]
		heads[o.cells[0]], middles[o.cell(1)] = true, true
		labelled = labelled && (strings.HasPrefix(o.cell(2), "{") || isDecimal(o.cell(2)) && !isDecimal(o.cell(1)))
		first, _ := number(t.top[0].cells[0])
		numbered = numbered && o.cells[0] == strconv.Itoa(first+i)
	}
	even := len(widths) == 1
	switch middle := wide.cells[1]; {
	case even && len(middles) == 1 && (middle == "--" || middle == "-" || middle == "—" || middle == "–"):
		return layout{}, errorAt(wide.number, "%s has no direction, and moves need one: write \"a -> b\"", quote(wide.text))
	case even && len(middles) == 1 && len(wide.cells) == 3 && (middle == ">" || strings.EqualFold(middle, "to")):
		return layout{to: []int{2}}, nil
	case even && (labelled || repeats && (!t.sep.isSpace() || isDecimal(wide.cells[2]) && isDecimal(wide.cells[0]))):
		r.note(wide.number, "each row was read as a move from column 1 to column 2, and the other columns were "+
			"ignored; %s or %s reads them", r.option("columns", "FROM,TO"), r.option("input", "adjacency"))
		return edges, nil
	case !even && !repeats && (len(t.top) == sampleSize || !unused(wide.cells, t.top)):
		r.note(wide.number, "each row was read as a position and all its moves; %s reads only the first two columns",
			r.option("input", "edges"))
		return adjacency, nil
	}
	hint := ""
	if t.sep.isSpace() {
		hint = "; a name with a space needs quotes"
	} else if numbered {
		hint = "; " + r.option("columns", "2,3") + " passes over row numbers"
	}
	if !headed && wide.number == t.top[0].number && !even {
		hint += "; " + r.option("skip", strconv.Itoa(wide.number)) + " passes over a title"
	}
	return layout{}, errorAt(wide.number, "%s has %d cells: use %s if a row is a position and all its moves, "+
		"or %s if it is one move and other columns%s",
		quote(wide.text), len(wide.cells), r.option("input", "adjacency"), r.option("input", "edges"), hint)
}

func isDecimal(s string) bool {
	return strings.ContainsAny(s, "0123456789") && strings.Trim(unquote(s), "0123456789.,-+") == ""
}

// addRows reads the data of a table.
func (r *reader) addRows(t *table, l layout, header []string) error {
	last := slices.Max(l.to)
	direction := slices.IndexFunc(header, func(c string) bool { return strings.EqualFold(unquote(c), "type") })
	var targets []string
	for o := range t.rows {
		if header != nil && slices.Equal(o.cells, header) { // a second page
			continue
		}
		if header != nil && r.Names != "exact" && isRemark(o, l) {
			r.noteOnce("rows that name no position and no move were skipped, such as those of units or remarks")
			continue
		}
		if err := r.checkRow(t, o, l, header); err != nil {
			return err
		}
		if direction >= 0 && strings.EqualFold(unquote(o.cell(direction)), "undirected") {
			return errorAt(o.number, "this edge is undirected, and moves need a direction")
		}
		targets = targets[:0]
		for _, i := range l.to {
			targets = append(targets, o.cell(i))
		}
		if l.open && len(o.cells) > last {
			targets = append(targets, o.cells[last+1:]...)
		}
		if l.list && !t.sep.isSpace() {
			targets = splitLists(targets, o.cell(l.from))
		}
		from, err := r.cell(o.number, o.cell(l.from))
		if err != nil {
			return err
		}
		before := len(r.edges)
		for _, cell := range targets {
			if !r.isNothing(cell) {
				to, err := r.cell(o.number, cell)
				if err == nil {
					err = r.move(o.number, from, to)
				}
				if err != nil {
					return err
				}
			}
		}
		if len(r.edges) == before && !l.list && !l.open && len(l.to) == 1 {
			r.bare = append(r.bare, bareRow{o.number, from})
		}
	}
	return nil
}

// isRemark reports whether all that a row says is in columns that are not read.
func isRemark(o row, l layout) bool {
	says := func(i int) bool { name := unquote(o.cell(i)); return name != "" && !isPlaceholder(o.cell(i)) }
	return !l.open && !says(l.from) && !slices.ContainsFunc(l.to, says)
}

// checkRow refuses a row that does not fit its table.
func (r *reader) checkRow(t *table, o row, l layout, header []string) error {
	free := l.open || r.Input == "edges" || r.Columns != ""
	switch {
	case unquote(o.cell(l.from)) == "":
		return errorAt(o.number, "%s has no position to move from", quote(o.text))
	case len(o.cells) == 1 && !l.open && !l.list && !t.sep.isSpace() && !t.sep.in(o.text) && r.Input != "edges":
		return errorAt(o.number, "%s has one cell, but a move needs two, parted by %q; "+
			"end a position without moves with %[2]q", quote(o.text), t.sep[0])
	case header != nil && len(o.cells) > max(len(header), 2) && !free && knownHeader(header).found():
		return errorAt(o.number, "%s has %d cells, but the header has %d; put a name that holds %q in "+
			"quotes, or use %s", quote(o.text), len(o.cells), len(header), t.sep[0], r.option("input", "adjacency"))
	case t.sep.isSpace() && r.Separator == "" && strings.ContainsAny(o.text, ",;>→，") &&
		slices.ContainsFunc(o.cells, func(c string) bool { return comma.in(c) || semicolon.in(c) || arrow.in(c) }):
		return errorAt(o.number, "%s has another separator than the spaces of the other lines; "+
			"use one throughout, or %s", quote(o.text), r.option("separator", "space"))
	}
	return nil
}

// splitLists cuts cells such as "b, c" or "b c" into names.
func splitLists(cells []string, head string) []string {
	var names []string
	head = unquote(head)
	for _, cell := range cells {
		list := openList(unquote(cell), head)
		parts := []string{list}
		for _, m := range []mark{semicolon, comma, bar, space} {
			if m.in(list) && (!m.in(head) || m[0] == ";") {
				parts = m.split(nil, list)
				break
			}
		}
		names = append(names, parts...)
	}
	return names
}
