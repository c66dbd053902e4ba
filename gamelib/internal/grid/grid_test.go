package grid

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

var seeds = flag.Int("seeds", 150, "how many random rules to try")

// A brute finds values by recursion on the reference listing of moves.
type brute struct {
	rule   *notation.Rule
	misere bool
	memo   map[[notation.MaxNumbers]int]int
	work   int
	most   int // positions that it takes on
	failed error
}

var errTooLong, errCycle = errors.New("brute force gave up"), errors.New("a cycle")

func (b *brute) value(position []int) int {
	var key [notation.MaxNumbers]int
	copy(key[:], position)
	if v, ok := b.memo[key]; ok || b.failed != nil {
		if v < 0 && b.failed == nil {
			b.failed = fmt.Errorf("%w through %v", errCycle, position)
		}
		return v
	}
	b.memo[key] = -1
	var options []int
	err := b.rule.Options(position, func(_ int, parts []int) bool {
		x := 0
		for part := range slices.Chunk(slices.Clone(parts), len(position)) {
			x ^= b.value(part)
		}
		options = append(options, x)
		b.work++
		if b.work > 1e6 || len(b.memo) > b.most {
			b.failed = errTooLong
		}
		return b.failed == nil
	})
	if err != nil {
		b.failed = err
	}
	if b.failed != nil {
		return 0
	}
	b.memo[key] = gamelib.Mex(options...)
	if b.misere && options == nil {
		b.memo[key] = 1
	}
	return b.memo[key]
}

// compare holds the tables of a rule to brute force, and returns how they were made.
func compare(t *testing.T, r *notation.Rule, bounds []int, misere bool) (method string) {
	t.Helper()
	s, budget := New(r), walk.Start("", 0)
	var outcomes *Bits
	var values []int32
	err := gamelib.Try(func() { outcomes, values = s.Outcomes(bounds, misere, budget), s.Values(bounds, misere, budget) })
	if err == nil && outcomes == nil && values == nil {
		return "declined"
	}
	b := &brute{rule: r, misere: misere, most: 3e4 + Volume(bounds), memo: map[[notation.MaxNumbers]int]int{}}
	var want []int32
	var losing, listed [][]int
	position := make([]int, len(bounds))
	for more := true; more; more = Advance(position, bounds) {
		v := -1
		if ok, err := r.Holds(position); err != nil {
			b.failed = err
		} else if ok {
			v = b.value(position)
		}
		want = append(want, int32(v))
		if v == 0 {
			losing = append(losing, slices.Clone(position))
		}
	}
	switch {
	case b.failed == errTooLong:
		return "unchecked"
	case err == nil && values == nil && errors.Is(b.failed, errCycle):
		justify(t, r, bounds, misere, outcomes)
		return "justified"
	case (b.failed == nil) != (err == nil):
		t.Fatalf("%v below %v: the table says %v, and brute force %v", r, bounds, err, b.failed)
	case err != nil:
		return "error"
	case values != nil && !slices.Equal(values, want):
		t.Fatalf("%v below %v, misère %v: values\n%v, want\n%v", r, bounds, misere, values, want)
	}
	if outcomes != nil {
		outcomes.Each(func(position []int) { listed = append(listed, slices.Clone(position)) })
		if !slices.EqualFunc(listed, losing, slices.Equal) {
			t.Fatalf("%v below %v, misère %v: losing\n%v, want\n%v", r, bounds, misere, listed, losing)
		}
	}
	switch p := s.plan(bounds, MaxOutcomes, budget); {
	case p == nil && s.planMixed(bounds, budget) != nil:
		return "mixed"
	case p == nil:
		return "forward"
	case p.crossings != nil:
		return "crossing"
	case p.inverses != nil:
		return "inverse"
	case p.scaleds != nil:
		return "scaled"
	}
	return "words"
}

// justify checks the outcomes of a rule with cycles. Each must follow from those
// of earlier positions: a win from one move, and a loss from all.
func justify(t *testing.T, r *notation.Rule, bounds []int, misere bool, outcomes *Bits) {
	t.Helper()
	position := make([]int, len(bounds))
	for more := true; more; more = Advance(position, bounds) {
		if ok, _ := r.Holds(position); !ok {
			continue
		}
		moves, toWon, toLost := 0, 0, 0
		err := r.Options(position, func(_ int, part []int) bool {
			moves++
			if _, inside := place(part, bounds); inside && slices.Compare(part, position) < 0 && outcomes.Losing(part) {
				toLost++
			} else if inside && slices.Compare(part, position) < 0 {
				toWon++
			}
			return true
		})
		wins := toLost > 0 || misere && moves == 0
		if err != nil || wins == outcomes.Losing(position) || !wins && toWon < moves {
			t.Fatalf("%v, misère %v: the outcome at %v does not follow from its moves (%v)", r, misere, position, err)
		}
	}
}

// shareEverything makes small tables take the paths of large ones.
func shareEverything(t *testing.T) {
	shared, turned := sharedFrom, turnedFrom
	sharedFrom, turnedFrom = 1, 1
	t.Cleanup(func() { sharedFrom, turnedFrom = shared, turned })
}

var boundsFor = [][]int{1: {200}, 2: {17, 70}, 3: {6, 9, 7}, 4: {4, 4, 3, 4}}

func TestShortStepsAlongLongRows(t *testing.T) {
	for text, bounds := range map[string][]int{
		"(a, b) -> (a-1, b) if (a^b)%3 == 0; (a, b-2) if b%7 < 5": {5, 700},
		"n -> n-2; n-7; n-56":                     {140_000},
		"n -> n-2; n-7; n-57":                     {1000},
		"n where n%11 != 3 -> n-1; n-9":           {1000},
		"(a, b) -> (a-1, b); (a, b-3); (a, b-56)": {3, 70_000},
	} {
		r, err := notation.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := compare(t, r, bounds, false); got != "words" {
			t.Errorf("%v: %s, want words", r, got)
		}
	}
}

func TestChecksOnMoreThanOneBatch(t *testing.T) {
	for text, want := range map[string]string{
		"(a, b) -> (a-1, b); (a, b-1); (a-k, b-k) if (a+k*b)%5 == 0": "crossing",
		"(a, b) -> (a-1, b); (a, b-k) if (a+b*k)%61 == 7":            "inverse",
	} {
		r, err := notation.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := compare(t, r, []int{20, 1100}, false); got != want {
			t.Errorf("%v: %s, want %s", r, got, want)
		}
	}
}

func TestEachShapeTakesItsPath(t *testing.T) {
	shareEverything(t)
	for _, c := range [][2]string{
		{"words", "n -> n-1; n-3; n-70"},
		{"words", "n -> n-k*k"},
		{"words", "n -> n-k if k%2 == 1 && n%5 != 0"},
		{"words", "n -> n-(1<<k); n-3*k-1"},
		{"words", "(a, b) -> (a-k, b); (a, b-k); (a-k, b-k); (a-1, b-2); (a-2, b-1)"},
		{"words", "(a, b) -> (a-2*k, b+k); (a+k, b-2*k)"},
		{"words", "(a, b) -> (a, b-k) if b%2 == 0; (a-2, b+1); (a-k, b) if a^b > 3"},
		{"words", "(a, b) where a <= b && b%7 != 3 -> (a-k, b); (a, b-k) if k <= b"},
		{"words", "(a, b, c) -> (a-k, b, c); (a, b-k, c); (a, b, c-k); (a-1, b-1, c-1)"},
		{"words", "(a, b, c) -> (a-k, b, c); (a+k, b-k, c); (a, b+k, c-k)"},
		{"inverse", "n -> n-k if 2*k <= n"},
		{"inverse", "n -> n-k for k in 1..n/3"},
		{"inverse", "n -> n/d for d in 2..6 if n > 0"},
		{"inverse", "n -> n-k if gcd(n, k) == 1"},
		{"inverse", "(n, m) -> (n-k, 2*k) if k <= m"},
		{"inverse", "(a, b) -> (k-1, a-k); (k-1, b-k)"},
		{"scaled", "(a, b) -> (a-k*b, b) if b > 0; (a, b-k*a) if a > 0"},
		{"scaled", "(a, b) where a+b != 9 -> (a-2*k*b, b) if b > 1 && b%3 != 0; (a, b-(a+2)*k); (a-1, b-1)"},
		{"scaled", "(a, b, c) -> (a-k*(b+1), b, c-2*(k*(b+1))); (a, b-k*a*c, c) if a > 0 && c > 0"},
		{"inverse", "(a, b) -> (a-k*b, b) if b > 0 && k < a; (a, b-k*a) if a > 0 && k > 1"},
		{"inverse", "(a, b) -> (a-i, b-j) for i in 0..a, j in 0..b if i+j > 0 && abs(i-j) < 2"},
		{"inverse", "(a, b, c) -> (a-k, min(b, a-k), min(c, a-k)) if k < a; (a, b-k, min(c, b-k)); (a, b, c-k)"},
		{"inverse", "(a, b) -> (a-1, b); (a, b-k) if (a+b+k)%5 == 0 && k&a == 0"},
		{"crossing", "(a, b) -> (a-1, b); (a, b-1); (a-k, b) if (a+b+k)%5 == 0"},
		{"crossing", "(a, b) -> (a, b-1); (a-k, b-k) if (a+k)%3 == 0 && 2*k < b"},
		{"crossing", "(a, b) -> (a-k, b) if k&b == 0; (a, b-k) if k&a == 0"},
		{"crossing", "(a, b) where a != b -> (a, b-2); (a-2*k, b+k) if (a^k)%3 != 0 && 3*k > b-a && k < b"},
		{"crossing", "(a, b, c) -> (a-1, b, c); (a, b-1, c-k) if c%k == 1; (a-k, b-k, c) if k*c%4 == 2"},
		{"mixed", "n -> n-k if k < n && n%k == 0"},
		{"mixed", "n -> n&(n-1) if n > 0"},
		{"mixed", "n -> n-n%10 if n%10 > 0; n-1; n-n/10 if n >= 10"},
		{"mixed", "(a, b) -> (a%b, b) if b > 0 && a >= b; (a, b-k)"},
		{"mixed", "(a, b) where a != 2*b+1 -> (a^b, b) if a^b < a; (a, a^b) if a^b < b; (a-1, b); (a, b-3)"},
		{"mixed", "(a, b, c) -> (a-k, b, c); (a, b&c, c) if b&c < b; (a, b, c-k*k)"},
		{"mixed", "n -> n-1; n-2 if 9/(2*n-3) > 1"},
		{"mixed", "(a, b) -> (a-k, b); (a, b-k); (a, b/(a-b+1)) if a > b && b > 0"},
		{"forward", "n where 9/(2*n-3) != 1 -> n-1; n-2"},
		{"error", "(a, b) -> (a-k, b); (a, b-k); (a-1, b/(a-b-3)) if a > b"},
		{"error", "n -> n-1; n-2 if 9/(n-3) > 1"},
		{"declined", "n -> n-1; n if n == 4 || n == 5"},
		{"justified", "n -> n-1; n-2; n if n == 2"},
		{"declined", "(a, b) -> (a-1, 2*b); (a, b-1)"},
	} {
		r, err := notation.Parse(c[1])
		if err != nil {
			t.Fatal(err)
		}
		for _, misere := range []bool{false, true} {
			if got := compare(t, r, boundsFor[len(r.Names)], misere); got != c[0] {
				t.Errorf("%v: %s, want %s", r, got, c[0])
			}
		}
	}
}

func randomRule(random *rand.Rand) string {
	names := []string{"a", "b", "c", "d"}[:[]int{1, 1, 2, 2, 2, 3, 3, 4}[random.IntN(8)]]
	// In a pattern, X is the number being written, Y any other, and # a digit.
	pick := func(own string, patterns ...string) string {
		var out []byte
		for _, c := range []byte(patterns[random.IntN(len(patterns))]) {
			switch c {
			case 'X':
				out = append(out, own...)
			case 'Y':
				out = append(out, names[random.IntN(len(names))]...)
			case '#':
				out = append(out, "1122335"[random.IntN(7)])
			default:
				out = append(out, c)
			}
		}
		return string(out)
	}
	condition := func() string {
		return pick("", "k <= #", "k < Y", "#*k <= Y", "k >= Y/#", "k != #", "k%# == 0", "Y%# == 0",
			"Y > Y", "Y != Y+#", "k <= 2#", "(k == # || k > Y)", "Y&k == 0", "(Y+Y)%3 != 1", "k*k <= Y",
			"Y > 0", "Y%k == 0", "!(Y < # && k > 1)", "abs(Y-Y) < k", "k > #",
			"(Y+k)%3 == 0", "(Y^k)/# != Y", "(k == Y || Y/k == 2)")
	}
	var moves []string
	for range 1 + random.IntN(3) {
		var part []string
		falls := random.IntN(len(names))
		for i, name := range names {
			switch {
			case i == falls && random.IntN(16) == 0:
				part = append(part, pick(name, "(X-1)&Y-1", "X%(Y+1)-1", "X-1-(X^Y)%#", "X-1-abs(9/(2*Y-X-7))"))
			case i == falls:
				part = append(part, pick(name, "X-k", "X-k", "X-k", "X-#", "X-#*k", "X-k-#",
					"X-k*k", "(X-1)>>#", "X-k*(Y+1)", "X-(Y+#)*k*#", "X-k-j", "X/2-k", "X-6#"))
			case random.IntN(2) == 0:
				part = append(part, name)
			default:
				part = append(part, pick(name, "X-k", "X-k", "X-#", "X+1", "X+k", "X/#",
					"min(X, Y-k)", "k", "X%3", "X-j+1", "max(X-k, 0)", "Y", "X-k+#", "X+k-#"))
			}
		}
		move := "(" + strings.Join(part, ", ") + ")"
		move += pick("", "", "", "", "", "", "", "", "", "", "", " for k in #..Y", " for j in 0..#", ", "+move)
		move += []string{"", "", " if " + condition(), " if " + condition() + " && " + condition()}[random.IntN(4)]
		moves = append(moves, move)
	}
	where := pick("", "", "", "", "", "", " where Y <= Y+#", " where Y%4 != #")
	return "(" + strings.Join(names, ", ") + ")" + where + " -> " + strings.Join(moves, "; ")
}

func TestRandomRulesAgreeWithBruteForce(t *testing.T) {
	shareEverything(t)
	methods := map[string]int{}
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		r, err := notation.Parse(randomRule(random))
		if err != nil {
			continue
		}
		bounds := slices.Clone(boundsFor[len(r.Names)])
		for i := range bounds {
			bounds[i] -= random.IntN(bounds[i]) * random.IntN(2)
		}
		methods[compare(t, r, bounds, seed%3 == 0)]++
	}
	t.Log(methods)
	if min(methods["words"], methods["inverse"]) < *seeds/10 || min(methods["mixed"], methods["crossing"]) < *seeds/50 ||
		methods["forward"] == 0 {
		t.Errorf("some path is seldom taken: %v", methods)
	}
}

func TestCursorListsWhatTheReferenceDoes(t *testing.T) {
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 8))
		r, err := notation.Parse(randomRule(random))
		if err != nil {
			continue
		}
		cursor := r.Compile().Cursor()
		for range 10 {
			position := make([]int, len(r.Names))
			for i := range position {
				position[i] = random.IntN(60)
			}
			var got, want []int
			failure := r.Options(position, func(_ int, parts []int) bool { want = append(want, parts...); return true })
			err := gamelib.Try(func() {
				cursor.Each(position, func(parts []int) bool {
					got = append(got, parts...)
					return true
				})
			})
			if (err == nil) != (failure == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%v at %v: %v, %v; want %v, %v", r, position, got, err, want, failure)
			}
		}
	}
}

func TestDivisorsAreListedInOrder(t *testing.T) {
	r, _ := notation.Parse("(n, lo, hi) -> (k, 0, 0) for k in lo..hi if n%k == 0")
	cursor, random := r.Compile().Cursor(), rand.New(rand.NewPCG(1, 9))
	for i := range 6000 { // small numbers bring the sieve in, and large ones pass it
		n, lo, hi := 1+random.IntN(1<<(1+i%40)), 1+random.IntN(3), 20+random.IntN(3000)
		var got, want []int
		for k := lo; k <= hi; k++ {
			if n%k == 0 {
				want = append(want, k)
			}
		}
		cursor.Each([]int{n, lo, hi}, func(parts []int) bool {
			got = append(got, parts[0])
			return true
		})
		if !slices.Equal(got, want) {
			t.Fatalf("the divisors of %d from %d to %d: %v, want %v", n, lo, hi, got, want)
		}
	}
}

func TestShortLastSideIsNotPadded(t *testing.T) {
	r, _ := notation.Parse("(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)")
	bounds := []int{100_000, 3}
	table := New(r).Outcomes(bounds, false, walk.Start("", 0))
	if size := 64 * len(table.losing); size > 2*Volume(bounds) || !table.Losing([]int{2, 1}) {
		t.Errorf("%d bits for %d positions, and (2, 1) loses: %v", size, Volume(bounds), table.Losing([]int{2, 1}))
	}
}

func TestBudgetStopsEveryHand(t *testing.T) {
	shareEverything(t)
	r, _ := notation.Parse("(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)")
	err := gamelib.Try(func() { New(r).Values([]int{2000, 2000}, false, walk.Start("", 0).Limit("steps", 1e6, "")) })
	if err == nil || !strings.Contains(err.Error(), "1000000 steps") {
		t.Error(err)
	}
}
