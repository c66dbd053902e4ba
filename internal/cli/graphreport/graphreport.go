// Package graphreport does the work of "grundybook graph": it reads a graph,
// solves it and writes the result.
package graphreport

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/graphfile"
	"github.com/grundybook/grundybook/gamelib/loopy"
	"github.com/grundybook/grundybook/internal/progress"
	"github.com/grundybook/grundybook/plots"
)

// A Request is one run of the command.
type Request struct {
	// File is a path, or "-" for standard input.
	File    string
	Options graphfile.Options
	// Format is "table", "json", "csv", "dot" or "edges".
	Format string
	// Tokens names the positions of a sum to solve as well.
	Tokens []string
	// Plot is the path of a figure to draw, if not empty.
	Plot string
}

// Run writes the result to out, and how the file was read to remarks.
func (r Request) Run(in io.Reader, out, remarks io.Writer) error {
	g, err := r.read(in, remarks)
	if err != nil {
		return err
	}
	for _, name := range r.Tokens {
		if _, ok := g.Index(name); !ok {
			return fmt.Errorf("%s has no position %q to put a token on", r.File, name)
		}
	}
	w := bufio.NewWriter(out) // it keeps the first error for Flush
	if refusal := gamelib.Try(func() { err = r.write(w, g) }); refusal != nil {
		return refusal
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

func (r Request) read(in io.Reader, remarks io.Writer) (g *gamelib.Graph, err error) {
	r.Options.Flags = true
	var notes []string
	name := r.File
	if name == "-" {
		name = "standard input"
		if g, notes, err = graphfile.Read(in, r.Options); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	} else if g, notes, err = graphfile.ReadFile(name, r.Options); err != nil {
		return nil, err
	}
	for _, note := range notes {
		_, _ = fmt.Fprintf(remarks, "note: %s: %s\n", name, note)
	}
	return g, nil
}

func (r Request) write(w *bufio.Writer, g *gamelib.Graph) error {
	if r.Plot != "" {
		if err := r.draw(g); err != nil {
			return err
		}
	}
	if r.Format == "edges" {
		_, err := w.WriteString(graphfile.CSV(g))
		return err
	}
	s := loopy.Solve(g)
	var text string
	switch r.Format {
	case "json":
		return r.writeJSON(w, g, s)
	case "csv":
		text = sheet(g, s).CSV()
	case "dot":
		labels := make([]string, g.Len())
		each(g, func(i int, name string) { labels[i] = fmt.Sprintf("%v, value %v", s.Outcome(name), s.Value(name)) })
		text = graphfile.DOT(g, labels)
	default:
		text = s.Table().String() + "\n"
		if len(r.Tokens) > 0 {
			text += "\n" + r.sumTable(s).String() + "\n"
		}
	}
	_, err := w.WriteString(text)
	return err
}

func (r Request) draw(g *gamelib.Graph) error {
	from, err1 := os.Stat(r.File)
	to, err2 := os.Stat(r.Plot)
	if err1 == nil && err2 == nil && os.SameFile(from, to) {
		return fmt.Errorf("the figure would overwrite the graph's own file, %s", r.Plot)
	}
	return plots.Graph(g, r.Tokens...).Save(r.Plot)
}

// each visits the nodes, and reports progress.
func each(g *gamelib.Graph, visit func(i int, name string)) {
	task := progress.Start("writing the result", int64(g.Len()))
	defer task.End()
	for i := range g.Len() {
		if i%1024 == 1023 {
			task.Report(int64(i))
		}
		visit(i, g.Name(i))
	}
}

// sheet is the result with each position's moves, so that it reads back as
// the same graph.
func sheet(g *gamelib.Graph, s *loopy.Solution[string]) *gamelib.Table {
	t := gamelib.NewTable("", "name", "outcome", "value", "remoteness", "moves")
	each(g, func(i int, name string) {
		far := ""
		if n := s.Remoteness(name); n >= 0 {
			far = strconv.Itoa(n)
		}
		var moves []string
		for _, j := range g.Successors(i) {
			to := g.Name(j)
			if strings.ContainsAny(to, " \t\n,;|\"'()[]{}-–—∅/，；、") ||
				slices.Contains([]string{"none", "null", "nan"}, strings.ToLower(to)) {
				to = `"` + strings.ReplaceAll(to, `"`, `""`) + `"`
			}
			moves = append(moves, to)
		}
		t.Add(name, s.Outcome(name), s.Value(name), far, strings.Join(moves, "; "))
	})
	return t
}

func (r Request) sumTable(s *loopy.Solution[string]) *gamelib.Table {
	outcome := s.Outcome(r.Tokens...)
	t := gamelib.NewTable(fmt.Sprintf("Tokens on %s: a %v for the player to move, value %v",
		strings.Join(r.Tokens, " and "), outcome, s.Value(r.Tokens...)))
	if outcome != loopy.Loss {
		t.Header = []string{"best move from", "to"}
		for _, m := range s.BestMoves(r.Tokens...) {
			t.Add(m.From, m.To[0])
		}
	}
	return t
}

// A verdict has a value if it is finite, and otherwise the exits.
type verdict struct {
	Outcome string `json:"outcome"`
	Value   *int   `json:"value,omitempty"`
	Exits   []int  `json:"exits,omitempty"`
}

func judge(s *loopy.Solution[string], tokens ...string) verdict {
	value := s.Value(tokens...)
	v := verdict{Outcome: value.Outcome().String(), Exits: value.Exits}
	if !value.Infinite {
		v.Value = &value.N
	}
	return v
}

type node struct {
	Name string `json:"name"`
	verdict
	Remoteness *int `json:"remoteness,omitempty"`
}

type sum struct {
	Tokens []string `json:"tokens"`
	verdict
	Moves [][]string `json:"moves"`
}

// writeJSON writes a node at a time, so that a large result is never held whole.
func (r Request) writeJSON(w *bufio.Writer, g *gamelib.Graph, s *loopy.Solution[string]) (err error) {
	put := func(before string, value any) {
		if err != nil {
			return
		}
		var text []byte
		if text, err = json.Marshal(value); err == nil {
			_, _ = w.WriteString(before)
			_, err = w.Write(text)
		}
	}
	before := `{"nodes":[`
	each(g, func(_ int, name string) {
		n := node{Name: name, verdict: judge(s, name)}
		if far := s.Remoteness(name); far >= 0 {
			n.Remoteness = &far
		}
		put(before, n)
		before = ","
	})
	_ = w.WriteByte(']')
	if len(r.Tokens) > 0 {
		total := sum{r.Tokens, judge(s, r.Tokens...), [][]string{}}
		if s.Outcome(r.Tokens...) != loopy.Loss {
			for _, m := range s.BestMoves(r.Tokens...) {
				total.Moves = append(total.Moves, m.After())
			}
		}
		put(`,"sum":`, total)
	}
	_, _ = w.WriteString("}\n")
	return err
}
