package misere_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/internal/published"
	"github.com/grundybook/grundybook/gamelib/misere"
	"github.com/grundybook/grundybook/gamelib/period"
	"github.com/grundybook/grundybook/internal/progress"
)

// A referee plays whole positions out, and knows no theory.
type referee struct {
	rule  func(int, func(...int))
	known map[string]bool
}

func (r referee) wins(parts ...int) bool {
	parts = slices.DeleteFunc(slices.Sorted(slices.Values(parts)), func(n int) bool { return n == 0 })
	key := fmt.Sprint(parts)
	if wins, ok := r.known[key]; ok {
		return wins
	}
	moves, wins := 0, false
	for i, p := range parts {
		r.rule(p, func(left ...int) {
			moves++
			wins = wins || !r.wins(slices.Concat(parts[:i], left, parts[i+1:])...)
		})
	}
	r.known[key] = wins || moves == 0
	return r.known[key]
}

func TestPublishedQuotients(t *testing.T) {
	type game struct {
		Game                  string
		Growth                [][3]int
		Order, Losing, Period int
		To                    int `json:"to_heap"`
	}
	games := published.Read[struct{ Games []game }](t, "misere-quotients.json").Games
	if len(games) == 0 {
		t.Fatal("the table is empty")
	}
	for _, want := range games {
		heaps := want.To + 1
		if want.To == 0 {
			heaps = 1000
		}
		q := misere.New(heapgame.Code(want.Game)).HeapQuotient(heaps)
		var growth [][3]int
		for _, g := range q.Growth {
			growth = append(growth, [3]int{g.At, g.Order, g.Losing})
		}
		if !slices.Equal(growth, want.Growth) || q.Stopped != nil || q.Period != want.Period || q.Proved != (want.To == 0) ||
			q.Proved && (q.Order != want.Order || len(q.Losing()) != want.Losing) {
			t.Errorf("got %s %v\nwant %+v", q.Summary(), growth, want)
		}
	}
}

func notakto() *gamelib.Game[int] {
	lines := []int{0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124}
	return gamelib.New(func(board int, to func(...int)) {
		for cell := range 9 {
			next := board | 1<<cell
			if slices.ContainsFunc(lines, func(line int) bool { return next&line == line }) {
				to()
			} else if next != board {
				to(next)
			}
		}
	})
}

// Plambeck and Whitehead, arXiv:1301.1672.
func TestNotakto(t *testing.T) {
	q := misere.New(notakto()).Quotient(0)
	if q.Order != 18 || len(q.Losing()) != 4 || q.Stopped != nil {
		t.Error(q.Summary())
	}
	if !q.Wins(0) || q.Wins(0, 0) || !q.Wins(0, 0, 0) {
		t.Error("the first player wins on one board and on three, and loses on two")
	}
}

func TestRandomGamesAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 1))
	proved := 0
	for round := range 60 {
		g := heapgame.Code(fmt.Sprintf("%d.%03o", 4*(round%7/6), 1+rng.IntN(511)))
		if round%3 == 0 { // a rule with no pattern, whose moves may raise a heap
			order, moves := append([]int{0}, rng.Perm(9)...), map[int][][]int{}
			for i := 1; i < len(order); i++ {
				order[i]++
				for range rng.IntN(4) {
					moves[order[i]] = append(moves[order[i]], []int{order[rng.IntN(i)], order[rng.IntN(min(i, 3))]})
				}
			}
			g = gamelib.Heaps(func(n int, to func(...int)) {
				for _, m := range moves[n] {
					to(m...)
				}
			})
		}
		s, r := misere.New(g.SetLimit(20_000)), referee{g.Rule(), map[string]bool{}}
		q := s.HeapQuotient(80)
		if q.Proved {
			proved++
		}
		for range 60 {
			var parts []int
			for left := 1 + rng.IntN(22); left > 0 && len(parts) < 5; left -= parts[len(parts)-1] {
				parts = append(parts, 1+rng.IntN(min(left, q.Heaps-1, 3+rng.IntN(20))))
				if round%3 == 0 {
					left -= 3
				}
			}
			if q.Wins(parts...) != r.wins(parts...) {
				t.Fatalf("%v is wrong in %v", parts, q)
			}
			want := slices.DeleteFunc(g.Moves(parts...), func(m gamelib.Move[int]) bool { return r.wins(m.After()...) })
			if got := s.WinningMoves(parts...); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("in %v the winning moves are %v, not %v", g, want, got)
			}
		}
	}
	if proved < 10 {
		t.Errorf("only %d games were solved for all heaps", proved)
	}
}

// The same rule as a bare function has no theorem, so each of its heaps is verified.
func TestAProvedPeriodGoesOn(t *testing.T) {
	for _, g := range []*gamelib.Game[int]{heapgame.Code("0.77"), heapgame.Code("0.123"), heapgame.Subtraction(2, 5, 7)} {
		all, some := misere.New(g).HeapQuotient(1000), misere.New(gamelib.Heaps(g.Rule())).HeapQuotient(500)
		if !all.Proved || some.Proved || some.Heaps != 500 || some.Covers(500) || !all.Covers(1<<60) {
			t.Fatal(all.Summary(), some.Summary())
		}
		for n := range 500 {
			if all.Of(n) != some.Of(n) {
				t.Fatalf("heap %d of %v is %s, not %s", n, g, some.Of(n), all.Of(n))
			}
		}
	}
}

// expand writes "ab^2" as "abb".
func expand(word string) (letters string) {
	for word = strings.TrimPrefix(word, "1"); word != ""; {
		count, rest := 1, word[1:]
		if strings.HasPrefix(rest, "^") {
			_, _ = fmt.Sscanf(rest, "^%d", &count)
			rest = strings.TrimLeft(rest, "^0123456789")
		}
		letters, word = letters+strings.Repeat(word[:1], count), rest
	}
	return letters
}

func TestRelationsDefineTheMonoid(t *testing.T) {
	q := misere.New(heapgame.Kayles()).HeapQuotient(1000)
	generators, relations, rng := q.Generators(), q.Relations(), rand.New(rand.NewPCG(2, 7))
	for range 300 {
		var parts []int
		var word []rune
		for range rng.IntN(12) {
			i := rng.IntN(len(generators))
			parts, word = append(parts, generators[i]), append(word, rune('a'+i))
		}
		for i := 0; i < len(relations); i++ {
			left, right, _ := strings.Cut(relations[i], " = ")
			rest := string(word)
			for _, letter := range expand(left) {
				rest = strings.Replace(rest, string(letter), "", 1)
			}
			if len(rest)+len(expand(left)) == len(word) {
				word, i = []rune(rest+expand(right)), -1
			}
		}
		if slices.Sort(word); string(word) != expand(q.Of(parts...)) {
			t.Fatalf("the relations turn %v into %s, not %s", parts, string(word), q.Of(parts...))
		}
	}
}

func TestAnEndedSearchKeepsWhatItVerified(t *testing.T) {
	q := misere.New(heapgame.Code("0.07").SetLimit(10_000)).HeapQuotient(100)
	if !errors.As(q.Stopped, new(*gamelib.LimitError)) || q.Heaps != 25 || q.Order != 24 || q.Covers(25) {
		t.Error(q.Summary())
	}
	s := misere.New(heapgame.Code("0.07"))
	progress.Watch(stopAt(25))
	defer progress.Watch(nil)
	func() {
		defer func() { _ = recover() }()
		t.Error("not interrupted:", s.HeapQuotient(100).Summary())
	}()
	if q := s.LastQuotient(); q.Heaps != 25 || q.Order != 24 {
		t.Error(q.Summary())
	}
}

type stopAt int64

func (stopAt) End(*progress.Task) {}

func (n stopAt) Report(t *progress.Task) {
	if t.Done >= int64(n) {
		panic("interrupted")
	}
}

func TestLongRows(t *testing.T) {
	s := misere.New(heapgame.Kayles())
	moves := s.WinningMoves(1_000_000, 5)
	if len(moves) == 0 || s.Wins(moves[0].After()...) || s.Wins(moves[len(moves)-1].After()...) {
		t.Errorf("%d winning moves", len(moves))
	}
	// Value always searches.
	for _, code := range []string{"0.77", "0.15", "0.123"} {
		s := misere.New(heapgame.Code(code))
		for n, v := range s.Values(36) {
			if want := s.Value(n); v != want {
				t.Errorf("heap %d of %s has the misère value %d, not %d", n, code, want, v)
			}
		}
	}
	if gamelib.Try(func() { s.Values(1000) }) == nil {
		t.Error("values that need an endless search were not refused")
	}
	s = misere.New(heapgame.Code("0.15"))
	if v := s.Values(100_000); (v[99_999] == 0) == s.Wins(99_999) {
		t.Errorf("a row of 99,999 has the value %d", v[99_999])
	}
}

func TestNamesStayText(t *testing.T) {
	g := gamelib.New(func(p string, to func(...string)) {
		if p != "" {
			to(p[1:])
		}
	}).Named("<i>")
	if page := misere.New(g).Quotient("x<i>$").HTML(); strings.Contains(page, "<i>") || !strings.Contains(page, "&lt;i&gt;") {
		t.Error(page)
	}
}

func TestQuotientKnowsPositionsByTheirCanonicalForms(t *testing.T) {
	plain, s := misere.New(gamelib.Wythoff()), misere.New(gamelib.Wythoff().Canonical(gamelib.Sorted))
	q := s.Quotient(gamelib.Pair{2, 1})
	for _, parts := range [][]gamelib.Pair{{{2, 1}}, {{1, 2}}, {{1, 2}, {1, 1}}, {{2, 0}, {1, 2}, {1, 0}}} {
		if !q.Covers(parts...) || q.Wins(parts...) != plain.Wins(parts...) {
			t.Fatalf("the quotient is wrong about %v", parts)
		}
		if got, want := fmt.Sprint(s.WinningMoves(parts...)), fmt.Sprint(plain.WinningMoves(parts...)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNamesAreKeptFromTheTypesetter(t *testing.T) {
	for _, name := range []string{"$a$", `\(a\)`} {
		g := heapgame.Subtraction(1, 2).Named(name)
		for _, page := range []string{misere.New(g).Quotient(3).HTML(), period.Find(g, 100).HTML()} {
			ignored := regexp.MustCompile(`<span class="[^"]*mathjax_ignore">[^<]*</span>`)
			if !strings.Contains(page, name) || strings.Contains(ignored.ReplaceAllString(page, ""), name) {
				t.Errorf("%s would be typeset in %s", name, page)
			}
		}
	}
}
