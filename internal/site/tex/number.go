package tex

import (
	"slices"
	"strings"
)

// The environments that LaTeX numbers: as a whole, and row by row.
var (
	single = []string{"equation", "multline"}
	rows   = []string{"align", "alignat", "eqnarray", "flalign", "gather", "xalignat"}
)

// A Label names a row of a formula. Number is empty for one in inline mathematics.
type Label struct{ Name, Number string }

// Number gives a \tag, from next, to each row that LaTeX would number and to any
// other row of a display that has a \label. It takes the labels out and returns them.
func Number(tex string, display bool, next func() string) (string, []Label) {
	var out strings.Builder
	var labels []Label
	from := 0 // of what is not yet in out
	var row struct {
		labels             []string
		tag                string
		filled, unnumbered bool
	}
	endRow := func(at int, numbered bool) {
		if row.tag == "" && row.filled && display && (numbered && !row.unnumbered || row.labels != nil) {
			row.tag = next()
			out.WriteString(tex[from:at] + `\tag{` + row.tag + "}")
			from = at
		}
		for _, name := range row.labels {
			labels = append(labels, Label{name, row.tag})
		}
		row.labels, row.tag, row.filled, row.unnumbered = nil, "", false, false
	}
	outer, depth, base := "", 0, 0 // the display environment; the open groups; those open around it
	s := &scanner{tex: tex}
	for t := range s.all() {
		plain := strings.TrimSuffix(outer, "*")
		switch t.text {
		case `\begin`:
			name := s.argument()
			depth++
			if kind := strings.TrimSuffix(name, "*"); outer == "" && (slices.Contains(single, kind) || slices.Contains(rows, kind)) {
				outer, base = name, depth
			}
		case `\end`:
			s.argument()
			if outer != "" && depth == base {
				endRow(t.start, outer == plain)
				outer = ""
			}
			depth--
		case `\\`:
			if depth == base && slices.Contains(rows, plain) {
				endRow(t.start, outer == plain)
				if strings.HasPrefix(tex[s.at:], "[") {
					s.options()
				}
			}
		case `\label`:
			row.labels = append(row.labels, s.argument())
			out.WriteString(tex[from:t.start] + " ")
			from = s.at
		case `\tag`:
			s.skip("*")
			row.tag = s.argument()
		case `\nonumber`, `\notag`:
			row.unnumbered = true
		case "{":
			depth++
		case "}":
			depth--
		default:
			row.filled = true
		}
	}
	if row.labels != nil {
		tex += "\n" // which ends a comment
	}
	endRow(len(tex), false)
	return out.String() + tex[from:], labels
}
