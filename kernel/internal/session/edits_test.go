package session_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/session"
)

var remark = regexp.MustCompile(`(?m)^(note: |!).*\n`)

func TestSampleEdits(t *testing.T) {
	cases := readCases(t, "testdata/edits.txt")
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				out, refusal := play(e, c.cells)
				remarks := strings.Join(remark.FindAllString(out.String(), -1), "")
				switch {
				case mode == engine.Interpret && refusal != "" && !strings.Contains(refusal, "cannot translate"):
				case c.note != "" && strings.Contains(remarks, c.note):
				default:
					compare(t, out.String(), c.stdout)
				}
			})
		}
	})
}

func TestWhatDependsOnWhat(t *testing.T) {
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		for _, c := range readCases(t, "testdata/depends.txt") {
			// The analysis is the same for both engines, so most cases are not worth a compiler's time.
			if compiled := strings.HasPrefix(c.name, "compiled:"); compiled == (mode == engine.Auto) && mode != engine.Compile ||
				strings.HasPrefix(c.name, "both:") {
				t.Run(c.name, func(t *testing.T) {
					got, _ := play(e, c.cells)
					compare(t, got.String(), c.stdout)
				})
			}
		}
	})
}

func TestAnalyze(t *testing.T) {
	page := []struct{ code, want string }{
		{`import m "math"; const most = 2; position := []int{3, 4}; calls := 0`, "defines [calls m most position]"},
		{`func sum(xs []int) (s int) { for _, x := range xs { s += x }; return s * most }`, "defines [sum] reads [most] needs [0]"},
		{`func bump(xs []int) { xs[0]++ }`, "defines [bump]"},
		{`fmt.Println(sum(position), m.Pi)`, "reads [m most position sum] needs [0 1]"},
		{`alias, copied := position[1:], slices.Clone(position)`, "defines [alias copied] reads [position] needs [0]"},
		{`bump(alias)`, "reads [alias bump position] changes [alias position] needs [0 2 4]"},
		{`sort.Ints(copied)`, "reads [copied] changes [copied] needs [4]"},
		{`g := gamelib.Heaps(func(n int, to func(...int)) { if n >= sum(position) { to(0) } })`,
			"defines [g] reads [most position sum] needs [0 1 5]"},
		{`g.Values(5)`, "reads [g most position sum] needs [0 1 5 7]"},
		{`tick := func() { calls++ }`, "defines [tick] reads [calls] needs [0]"},
		{`tick()`, "reads [calls tick] changes [calls] needs [0 9]"},
		{"type stack []int\nfunc (s *stack) push() { *s = append(*s, 1) }\nvar st stack", "defines [st stack stack.push]"},
		{`fmt.Println(st)`, "reads [st stack] needs [11]"},
		{`st.push()`, "reads [st stack stack.push] changes [st] needs [11]"},
		{"broken := g.Values(\nfunc other() {}", "defines [broken other] reads [g most position sum] needs [0 1 5 7] invalid"},
		{`len(broken)`, "reads [broken] needs [14] invalid"},
		{`calls := calls + 1`, "defines [calls] reads [calls] needs [0 10]"},
		{"%reset\nx := 1", "defines [x]"},
		{`x + calls`, "reads [x] changes [x] needs [17] invalid"},
	}
	var cells []string
	for _, cell := range page {
		cells = append(cells, cell.code)
	}
	e := session.New(session.Options{Mode: engine.Interpret})
	e.Analyze(append(slices.Clone(cells[:3]), "position = nil")) // what it keeps of another page must not show
	for i, effects := range e.Analyze(cells) {
		got := fmt.Sprint("defines ", effects.Defines, " reads ", effects.Reads, " changes ", effects.Changes, " needs ", effects.Needs)
		got = strings.TrimSpace(regexp.MustCompile(` ?\w+ \[\]`).ReplaceAllString(got, ""))
		if effects.Invalid {
			got += " invalid"
		}
		if got != page[i].want {
			t.Errorf("%s:\n got %s\nwant %s", cells[i], got, page[i].want)
		}
	}
}

func TestUndefine(t *testing.T) {
	e := session.New(session.Options{Mode: engine.Interpret})
	out, _ := play(e, []string{"x := 1\nfunc f() int { return x }\ntype T int\nfunc (T) m() {}"})
	e.Undefine("x", "T.m", "never")
	for _, step := range [][2]string{{"x", "undefined: x"}, {"f()", "undefined: x"}, {"T(0).m()", "no field or method m"}, {"x := 5\nf()", ""}} {
		err := e.Execute(engine.Cell{Code: step[0]}, out)
		if (err == nil) != (step[1] == "") || err != nil && !strings.Contains(err.Message, step[1]) {
			t.Errorf("%s: got %v, want %q", step[0], err, step[1])
		}
	}
	compare(t, out.String(), "5")
}
