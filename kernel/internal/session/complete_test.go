package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/engine"
)

const known = `
// move takes stones from a heap.
type move struct{ heap, take int }
// left is what the move leaves.
func (m *move) left(size int) int { return size - m.take }
type pile struct {
	size int // how many are left
}
moves, 石子 := []move{{}}, 3
game := gamelib.Heaps(func(n int, to func(...int)) {})`

func TestComplete(t *testing.T) {
	e := start(t, engine.Interpret)
	mustRun(t, e, known)
	for _, c := range []struct{ code, replaces, offers, omits string }{
		{"mov‸", "mov", "moves", "game"},
		{`fmt.Println("必敗", 石‸)`, "石", "石子", "moves"},
		{"moves[0].‸", "", "left", "moves"},
		{"moves[len(moves)-1].ta‸ + 1", "ta", "take", "heap"},
		{"game.Val‸", "Val", "Value", "rule"},
		{"game.‸", "", "WinningMoves", "rule"},
		{"strings.Cu‸", "Cu", "Cut", "Count"},
		{"gamel‸", "gamel", "gamelib", "game"},
		{"func f(builder strings.Builder) {\n\tif true {\n\t\tx := builder.Wr‸", "Wr", "WriteString", "grow"},
		{"for index := range 3 {\n\tfmt.Println(ind‸", "ind", "index", "int"},
		{"import b \"math/bits\"\nb.Le‸", "Le", "Len", "OnesCount"},
		{`import "math/b‸`, "math/b", "math/bits", "bits"},
		{"%ti‸", "%ti", "%time", "time"},
		{"%‸", "%", "%go111module", "%"},
		{"game.Named(\"a)\").\n\tSetLimit(9). // why\n\tVal‸", "Val", "Values", "rule"},
		{"x := []move{{heap: 1, ta‸", "ta", "take", "true"},
		{"r := &period.Result{\n\t‸\n}", "", "Saltus", "provable"},
		{"m := map[string]move{\"a\": {take: moves[0].‸", "", "heap", "game"},
		{"slices.SortFunc(moves, func(p, q move) int { return p.‸", "", "take", "q"},
		{"gamelib.New[[3]int](nil).Wi‸", "Wi", "Wins", "rule"},
		{"if first := moves[0]; first.‸", "", "heap", "game"},
		{"if first := moves[0]; fir‸", "fir", "first", "game"},
		{"for m := moves[0]; m.ta‸", "ta", "take", "heap"},
		{"for _, m := range []move{{}} {\n\tif m.heap > 0 && m.ta‸", "ta", "take", "heap"},
		{"switch v := any(game).(type) {\ncase *move:\n\tv.‸", "", "left", "Wins"},
		{"switch first := moves[0]; {\ncase first.‸", "", "left", "Wins"},
		{"defer game.Val‸", "Val", "Value", "Wins"},
		{"x := ) 3\ngame.Val‸", "Val", "Value", "rule"},
		{"later‸\nfunc laterOn() {}\nlaterStill := 1", "later", "laterOn", "laterStill"},
		{"plotter.NewS‸", "NewS", "NewScatter", "NewLine"},
		{"fallt‸", "fallt", "fallthrough", "false"},
	} {
		cursor := strings.Index(c.code, "‸")
		code := strings.Replace(c.code, "‸", "", 1)
		got := e.Complete(code, cursor)
		has := func(text string) bool {
			return slices.ContainsFunc(got.Matches, func(m engine.Match) bool { return m.Text == text })
		}
		if code[got.Start:got.End] != c.replaces || !has(c.offers) || has(c.omits) {
			t.Errorf("%s: replaces %q with %v", c.code, code[got.Start:got.End], got.Matches)
		}
	}
}

func TestQuietInText(t *testing.T) {
	e := start(t, engine.Interpret)
	mustRun(t, e, known)
	for _, code := range []string{`fmt.Println("game‸`, `fmt.Println("a\" game.‸")`, "s := `a\ngame‸", "x := 1 // game‸", "/* game.‸ */", "r := '‸"} {
		cursor, code := strings.Index(code, "‸"), strings.Replace(code, "‸", "", 1)
		if got, help := e.Complete(code, cursor), e.Inspect(code, cursor); len(got.Matches) > 0 || help != "" {
			t.Errorf("%s: offers %v and says %q", code, got.Matches, help)
		}
	}
}

func TestInspect(t *testing.T) {
	e := start(t, engine.Interpret)
	mustRun(t, e, known)
	for code, want := range map[string]string{
		"moves[0].le‸ft":                           "left(size int) int\n\nleft is what the move leaves.",
		"mo‸ve":                                    "move takes stones",
		"石子‸":                                      "var 石子 int",
		"gamelib.Mex(0, ‸":                         "\n\nMex ",
		"game.Value‸(3)":                           "\n\nValue ",
		"period.Res‸ult":                           "\t// Certificate is nil unless Proved.\n\tCertificate *Certificate\n}",
		"period.Find(game, 9).Cert‸ificate":        "nil unless Proved",
		"gamelib.Shortcuts[int]{Wi‸ns: nil}":       "played alone",
		"pi‸le":                                    "\t// how many are left\n\tsize int\n}",
		"pile{}.si‸ze":                             "how many are left",
		"game.\n\tWin‸s(3)":                        "\n\nWins ",
		"gamelib.New[int](rule(\"(\"), ‸":          "\n\nNew ",
		"if fir‸st := moves[0]; first.heap > 0 {}": "var first move",
		"switch v := any(1).(type) {\ncase int:\n\tprint(v‸": "var v int",
		"gamelib.Hea‸ps":       "to(n - 1)",
		"strin‸gs":             "Package strings",
		"strings.Cut(\"\", ‸)": "func strings.Cut(s string, sep string)",
	} {
		if got := e.Inspect(strings.Replace(code, "‸", "", 1), strings.Index(code, "‸")); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", code, got)
		}
	}
	if got := e.Inspect("nothing", 3); got != "" {
		t.Errorf("an unknown name is described as %q", got)
	}
}

func TestIsComplete(t *testing.T) {
	e := start(t, engine.Interpret)
	for code, want := range map[string]engine.Completeness{
		"x := 1": engine.Complete, "": engine.Complete, "%help": engine.Complete, "func f() {}\nf()": engine.Complete,
		"for {": engine.Incomplete, "x := 1 +": engine.Incomplete, "s := `a": engine.Incomplete,
		"x := )": engine.Invalid, "1 2": engine.Invalid,
	} {
		if got := e.IsComplete(code); got != want {
			t.Errorf("%q is %s", code, got)
		}
	}
}

func TestValuesShowThemselves(t *testing.T) {
	e := start(t, engine.Interpret)
	for code, mime := range map[string]string{
		`p := plot.New(); p`:                                               "image/svg+xml",
		`plots.Heaps(3, 4, 5)`:                                             "image/svg+xml",
		`image.NewGray(image.Rect(0, 0, 2, 2))`:                            "image/png",
		`Display(display.Math("x"))`:                                       "text/latex",
		`display.JSON(display.MIMEMap{"a": 1})`:                            "application/json",
		`display.Auto("<b>bold</b>")`:                                      "text/html",
		`display.Live(1)(display.Markdown("*"))`:                           "text/markdown",
		`display.Data{Data: display.MIMEMap{display.MIMETypeHTML: "<i>"}}`: "text/html",
	} {
		out, _ := play(e, []string{"import \"gonum.org/v1/plot\"\n" + code})
		if len(out.displays) == 0 || out.displays[len(out.displays)-1].Data[mime] == "" {
			t.Errorf("%s shows no %s: %s", code, mime, out)
		}
	}
}
