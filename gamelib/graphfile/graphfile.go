// Package graphfile reads and writes the graphs of games.
//
// It tells these forms apart by their content:
//
//	a b           an edge list, one move a line
//	a -> b -> c   arrows, also → and =>
//	a: b, c       an adjacency list, with or without the colon and commas
//	from,to       CSV or TSV, with titles, headers and other columns
//	5 5           the contest judges' form: n and m, then m moves
//	0 1 0         a square matrix, with or without names
//	digraph {}    DOT
//
// Text is UTF-8, UTF-16 or UTF-32 unless [Options.Encoding] says otherwise.
// A file that could mean two things is refused if neither is the likelier, and
// otherwise read with a note; both name the option that settles it.
package graphfile

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// The limits of a file.
const (
	MaxBytes = 1 << 30
	MaxNodes = 10_000_000
	MaxMoves = 50_000_000
)

// maxName is the most bytes in a position's name.
const maxName = 4000

// Options settle what a file leaves open. An empty field leaves it to the file.
type Options struct {
	// Input is the form: "edges" (a move a row; other columns are ignored),
	// "adjacency" (a position and all its moves), "csv" (a table, whatever its
	// cells look like), "judge", "matrix" or "dot".
	Input string
	// Encoding is a name such as "big5", "gbk", "shift_jis" or "windows-1252".
	Encoding string
	// Separator parts the names on a line: one character, or "tab", "space",
	// "comma" or "semicolon".
	Separator string
	// Header is "yes" if the first row is not data, and "no" if every row is.
	Header string
	// Columns gives the column of the positions and then those of their
	// targets, by title or by number from 1: "before,after" or "2,3".
	Columns string
	// Skip is the number of lines to pass over at the top.
	Skip int
	// Names is "loose" to take names that differ only in letter case, width,
	// spacing or a final full stop for one position. It is "exact" to keep them
	// apart without a note, and to read "none" or "-" as a name like any other.
	Names string
	// Flags makes messages spell these options as command-line flags.
	Flags bool
}

// Check returns an error if an option has a value that means nothing.
func (o Options) Check() error {
	for _, f := range [][3]string{
		{"input", o.Input, "edges, adjacency, csv, judge, matrix, dot"},
		{"header", o.Header, "yes, no"},
		{"names", o.Names, "exact, loose"},
	} {
		if f[1] != "" && !slices.Contains(strings.Split(f[2], ", "), f[1]) {
			return fmt.Errorf("%s cannot be %q; choose from %s", f[0], f[1], f[2])
		}
	}
	if sep := separator(o.Separator); sep != nil {
		if c, size := utf8.DecodeRuneInString(sep[0]); size != len(sep[0]) || isAlphanumeric(c) ||
			strings.ContainsRune("\"\r\n", c) {
			return fmt.Errorf("separator cannot be %q; give one punctuation mark, or tab, space, comma or semicolon", o.Separator)
		}
	}
	if columns := comma.split(nil, o.Columns); o.Columns != "" &&
		(len(columns) < 2 || slices.Contains(columns, "") || slices.Contains(columns, "0")) {
		return fmt.Errorf("columns cannot be %q; give two titles or two numbers from 1, as in 2,3", o.Columns)
	}
	if o.Skip < 0 {
		return fmt.Errorf("cannot skip %d lines", o.Skip)
	}
	if o.Encoding != "" {
		_, err := findCharset(o.Encoding)
		return err
	}
	return nil
}

// An Error says why a file was refused.
type Error struct {
	Line   int // counting from 1; 0 if no one line is at fault
	Reason string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Reason
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Reason)
}

// ReadFile is [Read] for the file at path, which its errors name.
func ReadFile(path string, options Options) (g *gamelib.Graph, notes []string, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder, not a file of moves", path)
	} else if err == nil && info.Size() > MaxBytes {
		return nil, nil, fmt.Errorf("%s: %w", path, errTooBig())
	}
	if g, notes, err = Read(f, options); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return g, notes, err
}

func errTooBig() error { return errorAt(0, "the file is larger than the limit of %d bytes", MaxBytes) }

// Read reads a graph, with its nodes in the order they are first named. The
// notes tell of each choice that it made between two readings of the text, and
// should be shown to whoever supplied it.
func Read(from io.Reader, options Options) (g *gamelib.Graph, notes []string, err error) {
	if err := options.Check(); err != nil {
		return nil, nil, err
	}
	r := &reader{Options: options, index: map[string]int32{}, task: walk.Start("reading moves", 0)}
	defer r.task.End()
	data, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxBytes {
		return nil, nil, errTooBig()
	}
	text, err := r.decode(data)
	if err == nil {
		text, err = r.tidy(text)
	}
	if err == nil {
		err = r.parse(text)
	}
	if err == nil {
		err = r.review()
	}
	if err != nil {
		return nil, nil, err
	}
	g = gamelib.NewGraph()
	for _, name := range r.names {
		r.tick()
		g.Node(name)
	}
	for _, e := range r.edges {
		g.Link(int(e[0]), int(e[1]))
	}
	return g, r.notes, nil
}

// DOT returns g in Graphviz's language. If remarks is not nil, remarks[i] is
// drawn under the name of node i.
func DOT(g *gamelib.Graph, remarks []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	var b strings.Builder
	b.WriteString("digraph {\n")
	names := g.Names()
	for i := range names {
		names[i] = `"` + escape(names[i]) + `"`
		b.WriteString("\t" + names[i])
		if i < len(remarks) && remarks[i] != "" {
			b.WriteString(` [label="\N\n` + escape(remarks[i]) + `"]`)
		}
		b.WriteString(";\n")
	}
	for i, name := range names {
		for _, j := range g.Successors(i) {
			b.WriteString("\t" + name + " -> " + names[j] + ";\n")
		}
	}
	b.WriteString("}\n")
	return b.String()
}

// CSV returns g under the header "from,to", one move a row. A position with no
// move to or from it has a row with an empty second cell. A name that a
// spreadsheet would run as a formula gets an apostrophe in front, which [Read]
// takes off again.
func CSV(g *gamelib.Graph) string {
	names, linked := g.Names(), make([]bool, g.Len())
	for i, name := range names {
		if isFormula(name) {
			name = "'" + name
		}
		// Quotes go on more names than CSV needs, so that none reads as a
		// comment, an arrow or the header.
		if name == "from" || isPlaceholder(name) ||
			strings.ContainsFunc(name, func(c rune) bool { return !isAlphanumeric(c) && c != '_' }) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		names[i] = name
		for _, j := range g.Successors(i) {
			linked[i], linked[j] = true, true
		}
	}
	var b strings.Builder
	b.WriteString("from,to\n")
	for i, name := range names {
		if !linked[i] {
			b.WriteString(name + ",\n")
		}
		for _, j := range g.Successors(i) {
			b.WriteString(name + "," + names[j] + "\n")
		}
	}
	return b.String()
}
