package graphfile

import (
	"fmt"
	"slices"
	"strconv"
)

// numbers appends a row's cells to list, if all are whole numbers.
func numbers(list []int, o row) ([]int, bool) {
	for _, cell := range o.cells {
		n, ok := number(unquote(cell))
		if !ok {
			return list, false
		}
		list = append(list, n)
	}
	return list, true
}

// numberedNodes adds the n positions base, base+1, ..., as nodes 0 to n-1.
func (r *reader) numberedNodes(at, n, base int) error {
	if n > MaxNodes {
		return errorAt(at, "%d positions are more than the limit of %d", n, MaxNodes)
	}
	for i := range n {
		r.names = append(r.names, strconv.Itoa(base+i))
	}
	return nil
}

// parseJudge reads the form of programming contests, "n m" and then m moves
// between n numbered positions, if the file is in it or must be.
func (r *reader) parseJudge(t *table) (done bool, err error) {
	first, must := t.top[0], r.Input == "judge"
	misfit := func(at int, format string, args ...any) (bool, error) {
		if must {
			return true, errorAt(at, format, args...)
		}
		return false, nil
	}
	counts, ok := numbers(nil, first)
	if !ok || len(counts) > 3 {
		return misfit(first.number, "%s should count the positions and the moves", quote(first.text))
	}
	if len(counts) == 1 {
		return r.parseCounted(t, counts[0])
	}
	n, m := counts[0], counts[1]
	width := 2
	if len(t.top) > 1 && len(t.top[1].cells) == 3 && len(counts) == 2 {
		width = 3 // the moves have weights
	}
	var (
		rows, extra, lowest, highest = 0, 0, 1, 0
		extraLine, highLine          int
		ends                         []int
	)
	for o := range t.rows {
		if o.number == first.number {
			continue
		}
		if ends, ok = numbers(ends[:0], row{cells: o.cells[:min(2, len(o.cells))]}); !ok {
			return misfit(o.number, "%s should be two numbers", quote(o.text))
		}
		// A problem's input may end with where the tokens start.
		if rows == m && (extra > 0 || len(o.cells) != width || len(counts) == 3) && extra < 2 && m > 0 {
			if extra++; extra == 1 {
				extraLine = o.number
			}
			continue
		}
		if len(o.cells) != width || extra > 0 {
			return misfit(o.number, "%s should be %d numbers", quote(o.text), width)
		}
		rows++
		lowest = min(lowest, ends[0], ends[1])
		if top := max(ends[0], ends[1]); top > highest {
			highest, highLine = top, o.number
		}
	}
	if rows != m || highest > n-1+lowest || m == 0 && !must {
		if !must && len(counts) == 2 && (rows == m || highest <= n && m > 0 && (m >= n || rows < m)) {
			r.note(first.number, "%s was read as a move, since the %d lines below do not fit %d positions and %d "+
				"moves; %s says why", quote(first.text), rows, n, m, r.option("input", "judge"))
		}
		if rows != m {
			return misfit(first.number, "%d moves are announced, but %d follow", m, rows)
		}
		if must {
			return misfit(highLine, "there is no position %d among %d numbered from %d", highest, n, lowest)
		}
		return false, nil
	}
	if err := r.numberedNodes(first.number, n, lowest); err != nil {
		return true, fmt.Errorf("%w; if this line is a move, use %s", err, r.option("input", "edges"))
	}
	if !must {
		r.note(first.number, "%s was read as %d positions, numbered from %d, and %d moves; %s reads it as a move",
			quote(first.text), n, lowest, m, r.option("input", "edges"))
	}
	if extra > 0 {
		r.note(extraLine, "the numbers after the last move were ignored")
	}
	for o := range t.rows {
		if o.number != first.number && len(r.edges) < m {
			ends, _ = numbers(ends[:0], row{cells: o.cells[:2]})
			if err := r.move(o.number, int32(ends[0]-lowest), int32(ends[1]-lowest)); err != nil {
				return true, err
			}
		}
	}
	return true, nil
}

// parseCounted reads the contests' other form: n, and then for each position
// its number of moves and their targets.
func (r *reader) parseCounted(t *table, n int) (done bool, err error) {
	first := t.top[0]
	var lists [][]int
	fits, pairs, base, highest := true, true, 1, 0
	for o := range t.rows {
		if o.number == first.number {
			continue
		}
		list, ok := numbers(nil, o)
		pairs = pairs && len(list) == 2
		if fits = fits && ok && list[0] == len(list)-1; fits {
			for _, to := range list[1:] {
				base, highest = min(base, to), max(highest, to)
			}
			lists = append(lists, list[1:])
		}
	}
	if !fits || len(lists) != n || highest > n-1+base || n == 0 {
		if r.Input == "judge" || pairs && len(t.top) > 1 && n > 0 {
			return true, errorAt(first.number,
				"%s could be a count or a position without moves: pass over it with %s, or read it with %s",
				quote(first.text), r.option("skip", strconv.Itoa(first.number)), r.option("input", "edges"))
		}
		return false, nil
	}
	if r.Input != "judge" && base == 1 && highest < n {
		return true, errorAt(first.number, "the positions could be numbered from 0 or from 1, "+
			"since no move leads to 0 or to %d; %s numbers them from 0", n, r.option("input", "judge"))
	}
	if highest < n {
		base = 0
	}
	if err := r.numberedNodes(first.number, n, base); err != nil {
		return true, err
	}
	if r.Input != "judge" {
		r.note(first.number, "%s was read as the number of positions, numbered from %d, and each line as a count of "+
			"moves and their targets; %s reads it otherwise", quote(first.text), base, r.option("input", "adjacency"))
	}
	for from, list := range lists {
		for _, to := range list {
			if err := r.move(first.number, int32(from), int32(to-base)); err != nil {
				return true, err
			}
		}
	}
	return true, nil
}

// entry reads a cell of an adjacency matrix.
func entry(cell string) (move, ok bool) {
	switch unquote(cell) {
	case "", "0", "0.0", "FALSE", "False", "false":
		return false, true
	case "1", "1.0", "x", "X", "TRUE", "True", "true":
		return true, true
	}
	return false, false
}

// isEntries reports whether all of cells could be in a matrix.
func isEntries(cells []string) bool {
	return !slices.ContainsFunc(cells, func(c string) bool { _, ok := entry(c); return !ok })
}

// matrixNames gives the names above a matrix that has the same ones down its side.
func matrixNames(rows []row) []string {
	n := len(rows) - 1
	header := rows[0].cells
	if n < 2 || len(header) != n && len(header) != n+1 {
		return nil
	}
	names := header[len(header)-n:]
	for i, o := range rows[1:] {
		if unquote(o.cells[0]) != unquote(names[i]) || len(o.cells) > n+1 || !isEntries(o.cells[1:]) {
			return nil
		}
	}
	return names
}

// matrixNodes adds the positions that a line above a matrix names.
func (r *reader) matrixNodes(at int, names []string) error {
	_, err := r.nodes(at, names)
	if err == nil && len(r.names) != len(names) {
		return errorAt(at, "the matrix has an empty or a repeated name")
	}
	return err
}

// parseMatrix reads a square of zeros and ones, with or without names along
// its top and side, if the file is one or must be.
func (r *reader) parseMatrix(t *table) (done bool, err error) {
	must := r.Input == "matrix"
	if last := t.top[len(t.top)-1]; !isEntries(last.cells[1:]) && !must {
		return false, nil
	}
	var rows []row
	widest := 0
	for o := range t.rows {
		rows, widest = append(rows, row{o.line, slices.Clone(o.cells)}), max(widest, len(o.cells))
		if len(rows) > maxTitles+widest+1 {
			break
		}
	}
	for top := range min(len(rows), maxTitles) {
		body := rows[top:]
		names, side := matrixNames(body), 1
		if names != nil && (len(names) > 2 || must || body[0].cells[0] == "") {
			body = body[1:]
			err = r.matrixNodes(rows[top].number, names)
		} else if side = 0; (len(body) > 2 || must) &&
			!slices.ContainsFunc(body, func(o row) bool { return len(o.cells) != len(body) || !isEntries(o.cells) }) {
			if top > 0 && len(rows[top-1].cells) == len(body) {
				err = r.matrixNodes(rows[top-1].number, rows[top-1].cells)
			} else {
				err = r.numberedNodes(body[0].number, len(body), 1)
			}
		} else {
			continue
		}
		if err != nil {
			return true, err
		}
		if !must {
			r.note(body[0].number, "these %d rows were read as a matrix, with moves from a row to a column; "+
				"%s or %s reads them otherwise", len(body), r.option("input", "edges"), r.option("input", "adjacency"))
		}
		for from, o := range body {
			for to, cell := range o.cells[side:] {
				if move, _ := entry(cell); move {
					if err := r.move(o.number, int32(from), int32(to)); err != nil {
						return true, err
					}
				}
			}
		}
		return true, nil
	}
	if must {
		return true, errorAt(rows[0].number, "a matrix is a square of 0 and 1, "+
			"with the same names along its top and its side, or none")
	}
	return false, nil
}
