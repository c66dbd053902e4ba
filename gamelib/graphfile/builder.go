package graphfile

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A reader gathers the positions and moves of one file.
type reader struct {
	Options
	names []string
	index map[string]int32
	edges [][2]int32
	// bare lists the rows that name a position and no move.
	bare  []bareRow
	notes []string
	task  *walk.Budget
}

type bareRow struct {
	line int
	node int32
}

// errorAt makes an error at a line, or in the file as a whole if line is 0.
func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Reason: fmt.Sprintf(format, args...)}
}

func (r *reader) note(line int, format string, args ...any) {
	r.notes = append(r.notes, errorAt(line, format, args...).Error())
}

func (r *reader) noteOnce(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// option spells a setting as the person who gave the options would write it.
func (r *reader) option(name, value string) string {
	if r.Flags {
		return "--" + name + " " + value
	}
	if name != "skip" {
		value = strconv.Quote(value)
	}
	return "Options{" + strings.ToUpper(name[:1]) + name[1:] + ": " + value + "}"
}

// quote shows a piece of the file in a message, shortened if it is long.
func quote(s string) string {
	s = strings.TrimSpace(s)
	count := 0
	for i := range s {
		if count++; count > 60 {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}

func (r *reader) tick() {
	r.task.At(len(r.edges))
	r.task.Step()
}

// watch reports progress as lines go by.
func (r *reader) watch(all iter.Seq[line]) iter.Seq[line] {
	return func(yield func(line) bool) {
		for l := range all {
			if r.tick(); !yield(l) {
				return
			}
		}
	}
}

// loose reduces a name to what a hurried typist would keep the same.
func loose(name string) string {
	name = strings.ToLower(strings.TrimRight(strings.Join(strings.Fields(norm.NFKC.String(name)), " "), ".。"))
	whole, _ := cutPoint(name)
	return whole
}

// cutPoint turns "12.0", as data tools write a whole number, into "12".
func cutPoint(name string) (whole string, ok bool) {
	whole, zeros, _ := strings.Cut(name, ".")
	if whole == "" || zeros == "" || strings.Trim(zeros, "0") != "" || strings.Trim(whole, "0123456789") != "" {
		return name, false
	}
	return whole, true
}

// node gives the number of the position with a name, adding it if it is new.
func (r *reader) node(line int, name string) (int32, error) {
	if r.Names != "loose" {
		if id, ok := r.index[name]; ok {
			return id, nil
		}
	}
	name = norm.NFC.String(name)
	key := name
	if r.Names == "loose" {
		key = loose(name)
	}
	if id, ok := r.index[key]; ok {
		return id, nil
	}
	switch {
	case name == "":
		return 0, errorAt(line, "a position has an empty name")
	case len(name) > maxName:
		return 0, errorAt(line, "the name %s is longer than the limit of %d bytes", quote(name), maxName)
	case len(r.names) == MaxNodes:
		return 0, errorAt(line, "more positions than the limit of %d", MaxNodes)
	}
	r.index[key] = int32(len(r.names))
	r.names = append(r.names, name)
	return int32(len(r.names) - 1), nil
}

// isPlaceholder reports whether a cell is a way of writing "nothing".
func isPlaceholder(cell string) bool {
	if len(cell) > len("(none)") {
		return false
	}
	switch strings.ToLower(cell) {
	case "-", "–", "—", "∅", "none", "(none)", "null", "nan", "n/a", "#n/a":
		return true
	}
	return false
}

// isNothing reports whether a cell where targets belong says that there are none.
func (r *reader) isNothing(cell string) bool {
	if r.Names == "exact" || !isPlaceholder(cell) {
		return unquote(cell) == ""
	}
	r.noteOnce(fmt.Sprintf("%q was read as no move; %s reads it as a position", cell, r.option("names", "exact")))
	return true
}

// cell gives the position that a cell names.
func (r *reader) cell(line int, cell string) (int32, error) {
	if strings.HasPrefix(cell, `"`) && groupLen(cell, 0) == 0 {
		return 0, errorAt(line, "the quote that opens %s is never closed", quote(cell))
	}
	return r.node(line, unquote(cell))
}

// nodes gives the positions that the cells name, passing over empty cells.
func (r *reader) nodes(line int, cells []string) ([]int32, error) {
	ids := make([]int32, 0, len(cells))
	for _, cell := range cells {
		if unquote(cell) != "" {
			id, err := r.cell(line, cell)
			if err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func (r *reader) move(line int, from, to int32) error {
	return r.moves(line, []int32{from}, []int32{to})
}

// moves adds a move from each of from to each of to.
func (r *reader) moves(line int, from, to []int32) error {
	if len(r.edges)+len(from)*len(to) > MaxMoves {
		return errorAt(line, "more moves than the limit of %d", MaxMoves)
	}
	for _, u := range from {
		for _, v := range to {
			r.edges = append(r.edges, [2]int32{u, v})
		}
	}
	return nil
}

// review looks over the finished graph for signs of a slip in the file.
func (r *reader) review() error {
	if len(r.names) == 0 {
		return errorAt(0, `no moves found; write one a line, as in "a -> b"`)
	}
	moves, reached := make([]bool, len(r.names)), make([]bool, len(r.names))
	for _, e := range r.edges {
		moves[e[0]], reached[e[1]] = true, true
	}
	var alone []bareRow
	for _, b := range r.bare {
		if moves[b.node] && r.Input != "edges" {
			return errorAt(b.line, "the move from %s leads nowhere; complete the line, "+
				"put a name such as \"none\" in quotes, or delete the line", quote(r.names[b.node]))
		}
		if !reached[b.node] && !moves[b.node] {
			alone = append(alone, b)
		}
	}
	if len(alone) > 0 && r.Input == "" {
		r.note(alone[0].line, "%s was read as a position with no moves to or from it%s", quote(r.names[alone[0].node]),
			more(len(alone)))
	}
	if r.Names == "" && len(r.index) > 0 {
		r.reviewNames(moves, reached)
	}
	r.dropPoints()
	return nil
}

// dropPoints renames the positions if they are all numbers such as 12.0, and
// stay distinct without the point.
func (r *reader) dropPoints() {
	_, zeros, _ := strings.Cut(r.names[0], ".")
	if r.Names == "exact" || slices.ContainsFunc(r.names, func(name string) bool {
		whole, ok := cutPoint(name)
		return !ok || len(name) != len(whole)+1+len(zeros)
	}) {
		return
	}
	for i, name := range r.names {
		r.names[i], _ = cutPoint(name)
	}
}

// reviewNames reports names that may be one name typed in two ways, or
// several names run together.
func (r *reader) reviewNames(moves, reached []bool) {
	seen := map[string]string{}
	var twins, lists []string
	for i, name := range r.names {
		r.tick()
		if isPlaceholder(name) && !moves[i] {
			r.note(0, "%q was read as a position; if it means no move, leave its cell empty", name)
		}
		if strings.Trim(name, "0123456789abcdefghijklmnopqrstuvwxyz_") == "" {
			continue
		}
		key := loose(name)
		other, ok := seen[key]
		if _, exact := r.index[key]; exact && key != name {
			other, ok = key, true
		}
		if ok && key != "" {
			twins = append(twins, quote(other)+" and "+quote(name))
		} else if key != name {
			seen[key] = name
		}
		if at := strings.IndexFunc(name, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",;:，、", c) }); at > 0 && !moves[i] {
			if _, known := r.index[name[:at]]; known {
				lists = append(lists, name)
			}
		}
	}
	if twins != nil {
		r.note(0, "%s were kept as different positions%s; %s makes them one, and %s accepts them as they are", twins[0],
			more(len(twins)), r.option("names", "loose"), r.option("names", "exact"))
	}
	if lists != nil {
		r.note(0, "%s was read as one name, though it starts with the name of another position%s; "+
			"%s accepts it as it is", quote(lists[0]), more(len(lists)), r.option("names", "exact"))
	}
	if last := r.edges[max(0, len(r.edges)-1):]; len(last) == 1 && !reached[last[0][0]] {
		if name := r.names[last[0][0]]; strings.HasPrefix(strings.ToLower(name), "total") {
			r.note(0, "%s was read as a position; delete its row if it is a footer", quote(name))
		}
	}
}

func more(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", count-1)
}
