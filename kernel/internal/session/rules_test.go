package session_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/testenv"
	"github.com/grundybook/grundybook/kernel/internal/worker"
)

// The compiler rewrites a rule's calls of to. These tests hold the result to the
// interpreter, which calls to as Go does, and to brute force.

// TestCompiledRulesAreHeardOut has each rule do something after a winning move,
// which would go unseen if the rule were left there.
func TestCompiledRulesAreHeardOut(t *testing.T) {
	cell := `type pair struct{ a, b int }
var seen int
var list, table, cell, ptr = []int{0}, map[int]int{}, [1]int{}, &pair{}
var none *pair
var boxed any = list
func note() int { seen++; return 0 }
func try(name string, rule func(int, func(...int))) {
	defer func() { fmt.Println(name, recover(), seen, list, table, cell, *ptr) }()
	fmt.Print(gamelib.Heaps(rule).Losing(2))
}
`
	afterwards := []string{
		"seen++", "seen += n", "list[0]++", "table[n] = 1", "cell[0]++", "ptr.a++", "(*ptr).b++", "_ = note()", "defer note()",
		"for seen = range 99 {}", "for _, cell[0] = range [1]int{7} {}", "q := ptr; q.a++", "q := list; q[0]++", "q := &seen; *q++",
		"copy(list, []int{9})", "delete(table, 1)", "func() { seen++ }()", "os.Args = nil; seen = len(os.Args)", `panic("late")`,
		"_ = 1 / (n - 1)", "x := 5; x %= n - 1; _ = x", "_ = 1 << -n", "_ = list[n]", "_ = cell[n]", "_ = none.a", "_ = list[:n+5]",
		"_ = boxed == boxed", "switch boxed { case boxed: }", "_ = boxed.(int)", "_ = make([]int, -n)",
		`_ = "a"[n]`, "for i := range 2 { _ = cell[i] }", "for i := 0; i <= 1; i++ { _ = cell[i] }",
		"for i := range cell { i++; _ = cell[i] }", "for i := -1; i < 1; i++ { _ = cell[i] }", "for i := 0; i < 1; i-- { _ = cell[i] }",
		"for k := range 2 { _ = n % k }", "for k := 1; k < 3; k++ { k--; _ = n / k }", "for i := range list { _ = [0]int{} == [0]int{}; _ = n / i }",
		"for i := range [2]int{} { _ = cell[i] }", "for k := 1; k < n+1; k++ { _ = cell[k] }",
		"n = 7", "return", "continue outer",
		"inner: switch { case n > 5: break inner; default: to(0); continue }; seen++", "to = nil",
	}
	for _, code := range afterwards {
		cell += fmt.Sprintf(`try(%q, func(n int, to func(...int)) {
outer:
	for range n {
		for m := range 2 {
			to(0)
			if m == 1 { %s }
		}
		if seen += n; to == nil { break outer }
		seen++
	}
})
`, code, code)
	}
	want, refusal := play(start(t, engine.Interpret), []string{cell})
	if lines := strings.Count(want.String(), "\n"); refusal != "" || lines != len(afterwards) {
		t.Fatalf("the interpreter wrote %d lines:\n%s", lines, want)
	}
	got, _ := play(start(t, engine.Compile), []string{cell})
	compare(t, got.String(), want.String())
}

// TestCompiledRulesAreCheap fails if a rule no longer finds gamelib's sink, as
// when a release of Go lays out a method value otherwise.
func TestCompiledRulesAreCheap(t *testing.T) {
	out, _ := play(start(t, engine.Compile), []string{`var turns int
func slide(p, d [2]int, to func(...[2]int)) {
	for k := 1; k*d[0] <= p[0] && k*d[1] <= p[1]; k++ {
		turns++
		to([2]int{p[0] - k*d[0], p[1] - k*d[1]})
	}
}
func queen(p [2]int, to func(...[2]int)) {
	for _, d := range [][2]int{{1, 0}, {0, 1}, {1, 1}} {
		slide(p, d, to)
	}
}`, `for _, ask := range []func(*gamelib.Game[[2]int]){
	func(g *gamelib.Game[[2]int]) { g.Losing(200) },
	func(g *gamelib.Game[[2]int]) { g.Grid(200, 200) },
	func(g *gamelib.Game[[2]int]) { g.Wins([2]int{200, 323}) },
} {
	var before, after runtime.MemStats
	turns = 0
	runtime.ReadMemStats(&before)
	ask(gamelib.Pairs(queen))
	runtime.ReadMemStats(&after)
	fmt.Println(int(after.Mallocs-before.Mallocs) < turns/10)
}`, `gamelib.Heaps(func(n int, to func(...int)) { // past the limit on moves, if it were heard out
	for k := 1; n > 0 && k < 1<<40; k++ {
		to(n % k)
	}
}).Losing(5)`, `gamelib.Heaps(func(n int, to func(...int)) {
turns:
	for k := 1; n > 0 && k < 1<<40; k++ {
		if k%2 == 0 {
			continue turns
		}
		to(n % k)
	}
}).Losing(5)`})
	compare(t, out.String(), "true\ntrue\ntrue\n[0]\n[0]")
}

// TestCompiledRulesOutsideTheSubset holds to Go what the interpreter refuses.
func TestCompiledRulesOutsideTheSubset(t *testing.T) {
	out, _ := play(start(t, engine.Compile), []string{`type blank struct{ n, _ int }
func give(to func(...blank)) { to(blank{1, 7}) }
give(func(parts ...blank) { fmt.Println(parts) })`, `type table map[any]int
func try(rule func(int, func(...int))) {
	defer func() { fmt.Println(recover() != nil) }()
	fmt.Print(gamelib.Heaps(rule).Losing(3))
}
try(func(n int, to func(...int)) { for k := range n { to(k); if k == 1 { _ = []*table{{[]int{}: 1}} } } })
try(func(n int, to func(...int)) { for k := range n { to(k); if k == 1 { _ = table{[]int{}: 1} } } })
try(func(n int, to func(...int)) { for k := range n { to(k); if k == 1 { _ = [1]int([]int{}) } } })
try(func(n int, to func(...int)) { for k := range n { to(k); if k == 1 { goto out } }; return; out: panic(n) })
try(func(n int, to func(...int)) {
	if n == 2 { goto loop }
	return
loop:
	for k := range n { to(k) }
})`, `nim := gamelib.Pairs(func(p [2]int, to func(...[2]int)) {
	for k := range p[0] { to([2]int{k, p[1]}) }
	for k := 1; k <= p[1]; k++ { to([2]int{p[0], p[1] - k}) }
})
fmt.Println(nim.Losing(4), misere.New(nim).Losing(4))`, `fmt.Println(gamelib.Try(func() {
	gamelib.Heaps(func(n int, to func(...int)) { for k := 0; n > 0; k++ { to(n - 1 + k - k) } }).Losing(3)
}) != nil)`})
	compare(t, out.String(), "[{1 0}]\ntrue\ntrue\ntrue\ntrue\n[0 1]false\n"+
		"[[0 0] [1 1] [2 2] [3 3]] [[0 1] [1 0] [2 2] [3 3]]\ntrue")
}

// randomRule returns the type of a position, and the body of a rule on it that
// ends: every move lowers the total of the numbers.
func randomRule(r *rand.Rand, id int) (position, body string) {
	n := 1 + r.IntN(4)
	at := func(i int) string { return fmt.Sprintf("p[%d]", i) }
	position = fmt.Sprintf("[%d]int", n)
	switch {
	case n == 1:
		position, at = []string{"int", "heap"}[r.IntN(2)], func(int) string { return "int(p)" }
	case n == 2 && r.IntN(2) == 0:
		position, at = "pair", func(i int) string { return "p." + "ab"[i:i+1] }
	}
	for range 1 + r.IntN(4) {
		var parts, tests []string
		lowered := r.IntN(n)
		for i := range n {
			part := at(i) + []string{"", "", "-1", "-k"}[r.IntN(4)]
			if i == lowered {
				part = at(i) + []string{"-k", "-2*k", "-k*k"}[r.IntN(3)]
			}
			parts, tests = append(parts, part), append(tests, part+" >= 0")
		}
		if n > 1 && r.IntN(4) == 0 { // which may leave the bounds, or go to a later position
			parts[lowered] += "-1"
			parts[(lowered+1)%n] += "+1"
			tests = append(tests, parts[lowered]+" >= 0")
		}
		left := position + "{" + strings.Join(parts, ", ") + "}"
		if n == 1 {
			left = position + "(" + parts[0] + ")"
		}
		move := []string{"to(%s)", "to(%s)", "q := %s; to(q)", "if k%%3 != 1 { to(%s) }", "turns++; to(%s)", "func() { to(%s) }()",
			"if to(%s); k > 2 { break }", "switch { default: to(%s) }", "var zero " + position + "; to(%s, zero)"}[r.IntN(9)]
		body += fmt.Sprintf("for k := 1; k <= %d && %s; k++ { %s }\n",
			[]int{1, 3, 99 + id}[r.IntN(3)], strings.Join(tests, " && "), fmt.Sprintf(move, left))
	}
	return position, body
}

func TestCompiledRulesAgreeWithBruteForce(t *testing.T) {
	const rules = 40
	cell := `type heap int
type pair struct{ a, b int }
var turns int
func check[P comparable](rule func(P, func(...P))) {
	values := map[P]int{}
	var value func(P) int
	value = func(p P) int {
		if _, ok := values[p]; !ok {
			var moves [][]P
			rule(p, func(parts ...P) { moves = append(moves, parts) })
			var options []int
			for _, parts := range moves {
				options = append(options, 0)
				for _, q := range parts {
					options[len(options)-1] ^= value(q)
				}
			}
			values[p] = gamelib.Mex(options...)
		}
		return values[p]
	}
	bound := []int{300, 20, 8, 5}[unsafe.Sizeof(*new(P))/unsafe.Sizeof(0)-1]
	var want []P
	g, h, agree := gamelib.New(rule), gamelib.New(rule), true
	all := gamelib.New(func(P, func(...P)) {}).Losing
	for _, p := range all(bound) {
		if value(p) == 0 {
			want = append(want, p)
		}
		agree = agree && g.Wins(p) == (value(p) != 0) && h.Value(p) == value(p)
	}
	m := misere.New(gamelib.New(rule)) // whose Wins looks nothing up in line
	small := min(bound, 12) / 2
	lost := slices.DeleteFunc(all(small), func(p P) bool { return m.Wins(p) })
	agree = agree && slices.Equal(misere.New(gamelib.New(rule)).Losing(small), lost)
	fmt.Println(agree, slices.Equal(gamelib.New(rule).Losing(bound), want))
}
`
	r := rand.New(rand.NewPCG(1, 2))
	for i := range rules {
		position, body := randomRule(r, i)
		cell += fmt.Sprintf("check(func(p %s, to func(...%[1]s)) {\n%s})\n", position, body)
	}
	out, _ := play(start(t, engine.Compile), []string{cell})
	compare(t, out.String(), strings.Repeat("true true\n", rules))
}

var peer = flag.String("peer", "", "a `command` that, given a rule's name and a bound, prints the losing positions")

var racers = []struct {
	name, position, rule string // the peer knows the rule by the name's first word
	bound                int
}{
	{"wythoff", "[2]int", `
	for k := 1; k <= p[0]; k++ { to([2]int{p[0] - k, p[1]}) }
	for k := 1; k <= p[1]; k++ { to([2]int{p[0], p[1] - k}) }
	for k := 1; k <= min(p[0], p[1]); k++ { to([2]int{p[0] - k, p[1] - k}) }`, 1500},
	{"nim", "[3]int", `
	for k := 1; k <= p[0]; k++ { to([3]int{p[0] - k, p[1], p[2]}) }
	for k := 1; k <= p[1]; k++ { to([3]int{p[0], p[1] - k, p[2]}) }
	for k := 1; k <= p[2]; k++ { to([3]int{p[0], p[1], p[2] - k}) }`, 200},
	{"nim copied", "[3]int", `
	for i := range p {
		for k := 1; k <= p[i]; k++ {
			q := p
			q[i] -= k
			to(q)
		}
	}`, 200},
	{"chomp", "[3]int", `
	a, b, c := p[0], p[1], p[2]
	for k := 1; k < a; k++ { to([3]int{a - k, min(b, a-k), min(c, a-k)}) }
	for k := 1; k <= b; k++ { to([3]int{a, b - k, min(c, b-k)}) }
	for k := 1; k <= c; k++ { to([3]int{a, b, c - k}) }`, 140},
	{"squares", "int", `
	for k := 1; k*k <= p; k++ { to(p - k*k) }`, 2_000_000},
}

// BenchmarkLosing compares a notebook that lists the losing positions of a Go
// function with a peer, which is meant to be a memoised search of an array, in C++
// at -O2, that stops at the first winning move. "whole" runs from the start of the
// worker, and includes compiling the rule; "again" is the same cell run once more.
// A "heard" rule counts its moves, and so no loop of it can be left at a winning one.
//
//	go test ./kernel/internal/session -run - -bench Losing -benchtime 3x -peer ./peer
func BenchmarkLosing(b *testing.B) {
	if *peer == "" {
		testenv.Missing(b, "give the peer's command with -peer")
	}
	for _, c := range racers {
		for name, rule := range map[string]string{c.name: c.rule, c.name + "-heard": strings.ReplaceAll(c.rule, "to(", "moves++; to(")} {
			b.Run(name, func(b *testing.B) {
				whole, again, theirs := time.Hour, time.Hour, time.Hour
				for b.Loop() {
					began := time.Now()
					args := append(strings.Fields(*peer), strings.Fields(c.name)[0], strconv.Itoa(c.bound))
					want, err := exec.Command(args[0], args[1:]...).Output()
					if theirs = min(theirs, time.Since(began)); err != nil {
						b.Fatal(err)
					}
					declare := fmt.Sprintf("var total int // new to the cache: %d\nfunc rule(p %s, to func(...%[2]s)) {\nmoves := 0%s\ntotal += moves\n}",
						began.UnixNano(), c.position, rule)
					first, second := raceNotebook(b, declare, c.bound, string(want))
					whole, again = min(whole, first), min(again, second)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(theirs.Seconds(), "peer-s")
				b.ReportMetric(whole.Seconds()/theirs.Seconds(), "whole/peer")
				b.ReportMetric(again.Seconds()/theirs.Seconds(), "again/peer")
			})
		}
	}
}

func raceNotebook(b *testing.B, declare string, bound int, want string) (whole, again time.Duration) {
	began := time.Now()
	w, err := worker.Start(worker.Options{Mode: engine.Auto, Build: worker.BuildFirst})
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	out := new(transcript)
	run := func(number int, code string) time.Duration {
		if err := w.Execute(engine.Cell{Code: code, Number: number}, out); err != nil {
			b.Fatal(err)
		}
		return time.Since(began)
	}
	list := fmt.Sprintf("fmt.Println(gamelib.New(rule).Losing(%d))", bound)
	run(1, declare)
	whole = run(2, list)
	again = run(3, list) - whole
	got := strings.Fields(strings.NewReplacer("[", " ", "]", " ").Replace(out.String()))
	if strings.Join(got, " ") != strings.Join(strings.Fields(want+want), " ") {
		b.Fatalf("the peer prints other positions than %.200s", out)
	}
	return whole, again
}
