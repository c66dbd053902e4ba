package catalog

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/gamelib/internal/prover"
)

func numbersOf(moves []Move) (lists [][]int) {
	for _, m := range sorted(moves) {
		lists = append(lists, append([]int{}, m.Numbers...))
	}
	return lists
}

func TestRulesAreSolvedFarOutAsTheirTheoremsSay(t *testing.T) {
	const far = 1_000_000_000_000_000_000
	for _, test := range []struct {
		name, rule string
		misere     bool
		sizes      []int
	}{
		{"wythoff", "(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)", false, []int{far, far / 10 * 9}},
		{"nim", "(a, b, c) -> (a-k, b, c); (a, b-k, c); (a, b, c-k)", false, []int{far, far - 77, far / 3}},
		{"nim", "(a, b) -> (a-k, b); (a, b-k)", true, []int{far, 1}},
		{"nim", "(a, b) -> (a-k, b); (a, b-k)", false, []int{far, 5, far / 7, 9}}, // a sum of two
		{"bash:3", "n -> n-k if k <= 3", true, []int{far}},
		{"fibonacci-nim", "(n, m) -> (n-k, 2*k) if k <= m", false, []int{far, far / 2}},
	} {
		want, err := position(t, test.name, test.sizes...).Solve(test.misere)
		if err != nil {
			t.Fatal(err)
		}
		got, err := position(t, test.rule, test.sizes...).Solve(test.misere)
		if err != nil || got.FirstWins != want.FirstWins || test.name == "nim" && got.Value != want.Value ||
			!reflect.DeepEqual(numbersOf(got.Moves), numbersOf(want.Moves)) {
			t.Fatalf("%s: got %+v, %v; want %+v", test.rule, got, err, want)
		}
		if after, err := got.Moves[0].Next().Solve(test.misere); err != nil || after.FirstWins {
			t.Errorf("%s: after a winning move: %+v, %v", test.rule, after, err)
		}
	}
}

func TestAProofAndASearchListTheSameMoves(t *testing.T) {
	for _, rule := range []string{"n -> n-k; k, n-k if k < n", "n -> n-1; () if n%5 == 3", "n -> n-1; n/2 if n > 0"} {
		start := position(t, rule, 0).s.(far)
		theorem := start.theorem(aim{values: true}, prover.Steps)
		for _, sizes := range [][]int{{0}, {3}, {8}, {23}, {3, 7}, {7, 7, 12}, {0, 13, 2}} {
			p := start.start(sizes).(far)
			wins, moves := p.byTheorem(theorem)
			wantWins, want := p.state.solve(false)
			if wins != wantWins || !reflect.DeepEqual(numbersOf(moves), numbersOf(want)) {
				t.Errorf("%s at %v: got %v, want %v", rule, sizes, numbersOf(moves), numbersOf(want))
			}
		}
	}
}

func TestTooManyWinningMovesStillGiveTheWinner(t *testing.T) {
	s, err := position(t, "n -> n-k if k%2 == 1", 1e18+1).Solve(false)
	if err != nil || !s.FirstWins || s.Unlisted == nil || !strings.Contains(s.Unlisted.Error(), "one of them leaves") {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestANamedGameHasTheValuesOfItsRule(t *testing.T) {
	for _, name := range []string{
		"nim", "bash:4", "subtract:1,3,4", "subtract:2..30,35", "allbut:2,4", "kayles", "dawson", "officers",
		"0.356", "4.07", "grundy", "lasker",
	} {
		named, _ := Parse(name)
		text, ok := named.AsRule()
		g, err := Parse(text)
		if !ok || err != nil || !slices.Equal(g.heap.Values(80), named.heap.Values(80)) {
			t.Errorf("%s is not %q: %v", name, text, err)
		}
	}
	for _, name := range []string{"cram", "subtract:squares", "0.3F", "moore:2", "ruler"} {
		named, _ := Parse(name)
		if text, ok := named.AsRule(); ok {
			t.Errorf("%s has the rule %q", name, text)
		}
	}
}
