package conformance

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/board"
	"github.com/grundybook/grundybook/gamelib/coins"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/internal/published"
	"github.com/grundybook/grundybook/gamelib/nimber"
	"github.com/grundybook/grundybook/gamelib/nimlike"
	"github.com/grundybook/grundybook/internal/testenv"
)

// choose turns least to most coins, all within span neighbouring places.
func choose(least, most, span int) func(int, func(...int)) {
	return func(place int, turn func(...int)) {
		var extend func(others []int, from int)
		extend = func(others []int, from int) {
			if len(others)+1 >= least {
				turn(others...)
			}
			for p := from; p < place && len(others)+1 < most; p++ {
				extend(append(others, p), p+1)
			}
		}
		extend(nil, max(1, place-span+1))
	}
}

func rulerFives(place int, turn func(...int)) {
	var run []int
	for p := place - 1; p >= 0 && len(run) < 5; p-- {
		turn(run...)
		run = append(run, p)
	}
}

func grunt(place int, turn func(...int)) {
	for p := 2; p < place+1-p; p++ {
		turn(1, p, place+1-p)
	}
}

func sym(place int, turn func(...int)) {
	var inward func(others []int, left, right int)
	inward = func(others []int, left, right int) {
		switch {
		case left > right:
			turn(others...)
			return
		case left == right:
			turn(append(others, left)...)
		default:
			inward(append(others, left, right), left+1, right-1)
		}
		inward(others, left+1, right-1)
	}
	turn()
	for left := 1; left < place; left++ {
		inward([]int{left}, left+1, place-1)
	}
}

func TestPublishedCoinTurning(t *testing.T) {
	rules := map[string]*coins.Rule{"Mock Turtles": coins.MockTurtles(), "Ruler": coins.Ruler(), "Turnips": coins.Turnips()}
	for name, rule := range map[string]func(int, func(...int)){
		"Moidores": choose(1, 9, 99), "Triplets": choose(3, 3, 99), "Mock Turtle Fives": choose(1, 3, 5),
		"Triplet Fives": choose(3, 3, 5), "Ruler Fives": rulerFives, "Grunt": grunt, "Sym": sym,
	} {
		rules[name] = coins.New(name, rule)
	}
	type game struct {
		Name   string
		Values []int
	}
	games := published.Read[struct{ Games []game }](t, "coin-turning.json").Games
	if len(games) != len(rules) {
		t.Fatalf("the table has %d games, and the test %d", len(games), len(rules))
	}
	for _, g := range games {
		if got := rules[g.Name].Values(len(g.Values)); !slices.Equal(got, g.Values) {
			t.Errorf("%s: got %v, want %v", g.Name, got, g.Values)
		}
	}
}

var slowBoards = flag.String("boards", "", "published Cram boards to solve besides the quick ones, as in '4x11 5x9'")

// Boards of over 30 cells are left to GRUNDYBOOK_FULL_TESTS=1, and those of over
// 40 to -boards. Every board past the limit must be refused.
func TestPublishedCram(t *testing.T) {
	type entry struct{ Rows, Cols, Value int }
	solved := 0
	for _, b := range published.Read[struct{ Boards []entry }](t, "cram.json").Boards {
		cells, even := b.Rows*b.Cols, b.Rows%2 == 0 && b.Cols%2 == 0
		reach := even || cells <= board.MaxCramRegion
		asked := slices.Contains(strings.Fields(*slowBoards), fmt.Sprintf("%dx%d", b.Rows, b.Cols))
		if reach && !even && !asked && (cells > 40 || cells > 30 && !testenv.Full()) {
			continue
		}
		got := -1
		err := gamelib.Try(func() { got = board.NewCram(b.Rows, b.Cols).Value() })
		if _, refused := errors.AsType[*gamelib.LimitError](err); reach && got != b.Value || !reach && !refused {
			t.Errorf("%d×%d: got %d, %v; the published value is %d", b.Rows, b.Cols, got, err, b.Value)
		}
		if err == nil {
			solved++
		}
	}
	if solved < 15 {
		t.Errorf("only %d boards were solved", solved)
	}
}

func TestPublishedSequences(t *testing.T) {
	antidiagonals := func(f func(a, b int) int) func(int) int {
		return func(i int) int {
			d := 0
			for ; i > d; d++ {
				i -= d + 1
			}
			return f(d-i, i)
		}
	}
	heap := func(g *gamelib.Game[int]) func(int) int { return func(n int) int { return g.Value(n) } }
	queens, squares, corners := gamelib.Wythoff(), heapgame.Squares(), coins.Product(coins.Twins(), coins.Twins())
	terms := map[string][]func(int) int{
		"A000201": {func(n int) int { return gamelib.WythoffPair(n)[0] }},
		"A001950": {func(n int) int { return gamelib.WythoffPair(n)[1] }},
		"A002186": {heap(heapgame.Kayles())},
		"A002187": {heap(heapgame.DawsonsChess()), func(n int) int { return board.NewCram(1, n+1).Value() }},
		"A002188": {heap(heapgame.Grundy())},
		"A003987": {antidiagonals(func(a, b int) int { return gamelib.Nim().Value(a, b) })},
		"A004481": {antidiagonals(func(a, b int) int { return queens.Value(gamelib.Pair{a, b}) })},
		"A014586": {heap(squares)},
		"A030193": {func(i int) int {
			for n := 0; ; n++ {
				if !squares.Wins(n) {
					if i--; i < 0 {
						return n
					}
				}
			}
		}},
		"A051775": {
			antidiagonals(func(a, b int) int { return int(nimber.Mul(uint64(a), uint64(b))) }),
			antidiagonals(func(a, b int) int { return corners.Value([2]int{a + 1, b + 1}) }),
		},
	}
	type sequence struct {
		ID     string
		Offset int
		Values []int
	}
	for _, s := range published.Read[struct{ Sequences []sequence }](t, "oeis.json").Sequences {
		for way, term := range terms[s.ID] {
			for i, want := range s.Values {
				if got := term(s.Offset + i); got != want {
					t.Fatalf("%s, way %d, term %d: got %d, want %d", s.ID, way, s.Offset+i, got, want)
				}
			}
		}
		delete(terms, s.ID)
	}
	if len(terms) > 0 {
		t.Errorf("%d sequences are missing from the table", len(terms))
	}
}

// In the judge's staircase the first stair is the floor.
func TestPublishedStaircase(t *testing.T) {
	type problem struct{ Source, Input, Output string }
	problems := published.Read[struct{ Problems []problem }](t, "judge-samples.json").Problems
	p := problems[slices.IndexFunc(problems, func(p problem) bool { return p.Source == "CSES 1099" })]
	lines, got := strings.Split(p.Input, "\n"), ""
	for i := 2; i < len(lines); i += 2 {
		var steps []int
		for _, word := range strings.Fields(lines[i])[1:] {
			n, err := strconv.Atoi(word)
			if err != nil {
				t.Fatal(err)
			}
			steps = append(steps, n)
		}
		got += fmt.Sprintln(map[bool]string{true: "first", false: "second"}[nimlike.Staircase().Wins(nimlike.Row(steps...))])
	}
	if got != p.Output {
		t.Errorf("got %q, want %q", got, p.Output)
	}
}
