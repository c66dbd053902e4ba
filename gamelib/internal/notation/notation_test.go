package notation

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

var spellings = [][2]string{
	{"n → n−1; n–3\n n-4 // three moves", "n -> n-1; n-3; n-4"},
	{"n -> n-k if 2k ≤ n and not k = 2 or k ≠ 3×n", "n -> n-k if 2*k <= n && !(k == 2) || k != 3*n"},
	{"（ａ，ｂ）－＞（ａ－ｋ，ｂ）；［ａ，ｂ－１］", "(a, b) -> (a-k, b); (a, b-1)"},
	{"let m = 3, p = 2m\nn ->\n n-k\n  if 1 <= k <= p;", "n -> n-k if 1 <= k && k <= 6"},
	{"n => n-k²; n - k(k+1)/2; n -> n-2(k+1)", "n -> n-k*k; n-k*(k+1)/2; n-2*(k+1)"},
	{"n -> (k, n-k) if 2k < n; (n-1)/2; () if n == 1", "n -> k, n-k if 2*k < n; (n-1)/2; () if n == 1"},
	{"n -> n-k for k ∈ {1, 3…4}", "n -> n-k for k in 1..1; n-k for k in 3..4"},
	{"(a,b) where b<=a -> (a-i,min(b,a,i)) for i = 1..a", "(a, b) where b <= a -> (a-i, min(min(b, a), i)) for i in 1..a"},
	{"n -> n-k if k&(k-1) == 0 && n mod 0x10 < 1e3", "n -> n-k if k&(k-1) == 0 && n%16 < 1000"},
	{"n -> n-k if k in {1, 3..5} && n > 2", "n -> n-k if (k == 1 || 3 <= k && k <= 5) && n > 2"},
	{"n -> n-k if k+1 in 2..n/2 or n%3 ∉ {0}", "n -> n-k if 2 <= k+1 && k+1 <= n/2 || !(n%3 == 0)"},
	{"n -> n-1 // one\rn-3\r\nn-4", "n -> n-1; n-3; n-4"},
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		r, err := Parse(c[0])
		if err != nil || r.String() != c[1] || !IsRule(c[0]) {
			t.Errorf("%q reads as %v, %v; want %s", c[0], r, err, c[1])
		}
	}
}

var refusals = [][2]string{
	{"", "column 1: expected a name for the position"},
	{"n ->", "column 5: expected a number, a name or a bracket, found the end"},
	{"n → n−1 $", "column 9: '$' has no meaning"},
	{"n -> n-1\n n/k", `line 2, column 4: k runs over 1, 2, 3, … and nothing bounds it: add its range, such as "for k in 1..n"`},
	{"n -> n-k^2", "write k*k"},
	{"n -> n-2^k", "write (1<<k)"},
	{"(a, b) -> (a-k*b, b)", "nothing bounds it"},
	{"(a, b) -> (a-1, b, 0)", "column 11: a position has 2 numbers, and this has 3"},
	{"(a, a) -> (a, a)", "column 5: the name a is already taken"},
	{"n -> n-1 if n%2", "column 14: n%2 is a number"},
	{"n -> n/2k", "two ways"},
	{"n -> sqrt(n)", "no function sqrt"},
	{"n -> n-1/0", "column 9: division by zero"},
	{"n -> n-99999999999999999999", "fits in an int"},
	{"n where k > 0 -> n-1", "column 9: k is not known here"},
	{"let m = 1..3; n -> n-m", "family"},
	{"n -> n-i for i in 1..j, j in 1..i", "depends on itself"},
	{"n -> " + strings.Repeat("(", 200), "nested"},
	{"n -> n-k if k <= m", `column 18: m runs over 1, 2, 3, … and nothing bounds it: add its range, such as "for m in 1..n"; if it is a parameter`},
	{"n -> n-k if k | n", `for "divides", write n%k == 0`},
	{"n -> n-k for k in [1, 3]", "column 19: a list goes in braces"},
	{"n -> n-k if k in (1, 3)", "column 18: a list goes in braces"},
	{"n -> n-k where k < 3", `column 10: the condition of a move starts with "if"`},
	{"n -> n-k if k in", "expected a number"},
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"n -> n-k if k <= n//2":          "write /2",
		"n -> n-1; (n-1) // 3 if n > 0":  "write /3",
		"n -> n-k if k <= n//k; n-1":     "write /k",
		"n -> n-1 if n < 10^12":          "write 1e12",
		"// 2\nn -> n-1 // 1 token\nn-2": "",
		"n -> n-1 // a move":             "",
	} {
		r, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Notes, "; "); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q has the notes %q, want %q", text, got, want)
		}
	}
	if _, err := Over("n").ParseCases("n//2"); err == nil || !strings.Contains(err.Error(), "write /2") {
		t.Errorf("the claim n//2 is read as n: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		if _, err := Parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func listed(r *Rule, position ...int) (string, error) {
	var moves [][]int
	err := r.Options(position, func(_ int, parts []int) bool {
		moves = append(moves, append([]int{}, parts...))
		return true
	})
	return fmt.Sprint(moves), err
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		rule     string
		position []int
		want     string
	}{
		{"n -> n-k*k", []int{10}, "[[9] [6] [1]]"},
		{"n -> n-(3*k*k-k)/2", []int{13}, "[[12] [8] [1]]"},
		{"n -> n-(1<<k) if n-(1<<k) < 9", []int{1<<62 + 1}, "[[1]]"},
		{"n -> n-k if k == 1 || k == 3", []int{1e18}, "[[999999999999999999] [999999999999999997]]"},
		{"n -> i, j if i < j && j < n", []int{4}, "[[1 2] [1 3] [2 3]]"},
		{"n -> n/k if n > 0 && k > 1 && n%k == 0", []int{6}, "[[3] [2] [1]]"},
		{"n -> n-j for j in k..2", []int{6}, "[[5] [4] [4]]"},
		{"(a, b) -> (a-k*b, b) if b > 0", []int{7, 3}, "[[4 3] [1 3]]"},
		{"(a, b) -> (a-k*b, b) if b > 0", []int{7, 0}, "[]"},
		{"(a, b) where b <= a -> (a-k, b); (a-1, b+k)", []int{4, 2}, "[[3 2] [2 2] [3 3]]"},
	} {
		r, err := Parse(c.rule)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := listed(r, c.position...); err != nil || got != c.want {
			t.Errorf("%s at %v: %s, %v; want %s", c.rule, c.position, got, err, c.want)
		}
	}
}

func TestErrorsNameThePosition(t *testing.T) {
	r, _ := Parse("(a, b) -> (a/b, 0); (a*a, 0)")
	if _, err := listed(r, 3, 0); !errors.Is(err, ErrDivision) || !strings.Contains(err.Error(), "(3, 0)") {
		t.Error(err)
	}
	if _, err := listed(r, 1<<32, 1); !errors.Is(err, ErrOverflow) || !strings.Contains(err.Error(), "(4294967296, 1)") {
		t.Error(err)
	}
}

func TestCasesAndFamilies(t *testing.T) {
	cases, err := Over("n").ParseCases("n+1 if n%4 == 3; n")
	if err != nil {
		t.Fatal(err)
	}
	for n, want := range []int{0, 1, 2, 4} {
		if got, ok, err := EvalCases(cases, []int{n}); got != want || !ok || err != nil {
			t.Errorf("at %d: %d, %v, %v", n, got, ok, err)
		}
	}
	members, err := Family("let a = 1..2, b = a+1..3; n -> n-a; n-b")
	if err != nil || len(members) != 3 || members[2].Text != "let a = 2, b = 3; n -> n-a; n-b" {
		t.Error(members, err)
	}
}

var edges = []int{0, 1, -1, 2, -2, 3, 7, -9, 62, 63, 64, 1 << 32, -1 << 31, 1 << 62, math.MaxInt, math.MinInt, -math.MaxInt}

func TestArithmeticAgreesWithBig(t *testing.T) {
	for op, f := range map[Op]func(z, x, y *big.Int) *big.Int{
		Add: (*big.Int).Add, Sub: (*big.Int).Sub, Mul: (*big.Int).Mul, Div: (*big.Int).Quo, Mod: (*big.Int).Rem,
		Gcd: func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) },
		Shl: func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(min(y.Int64(), 99))) },
	} {
		for _, x := range edges {
			for _, y := range edges {
				got, err := Apply(op, x, y)
				if y == 0 && (op == Div || op == Mod) || y < 0 && op == Shl {
					if err == nil {
						t.Errorf("%d %v %d gave no error", x, op, y)
					}
					continue
				}
				want := f(new(big.Int), big.NewInt(int64(x)), big.NewInt(int64(y)))
				if want.IsInt64() != (err == nil) || err == nil && want.Int64() != int64(got) {
					t.Errorf("%d %v %d = %d, %v; want %v", x, op, y, got, err, want)
				}
			}
		}
	}
}

func TestSpansHoldEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() int {
		if random.IntN(3) == 0 {
			return edges[random.IntN(len(edges))]
		}
		return random.IntN(20) - 6
	}
	for range 200000 {
		e := &Expr{Op: Neg + Op(random.IntN(int(And-Neg))), X: &Expr{Op: Name}, Y: &Expr{Op: Name, N: 1}}
		env, spans := make([]int, 2), make([]Span, 2)
		for i := range env {
			env[i] = pick()
			spans[i] = Span{min(env[i], pick()), max(env[i], pick())}
		}
		v, err := e.Eval(env)
		if s := e.Span(spans); err == nil && (v < s.Lo || v > s.Hi) || err != nil && e.Safe(spans) {
			t.Fatalf("%v on %v is %d, %v, but on %v its span is %v", e.Op, env, v, err, spans, s)
		}
	}
}

func TestBatchesAgreeWithEval(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pick := func() int {
		return []int{edges[random.IntN(len(edges))], random.IntN(20) - 6, int(random.Uint32()), math.MaxUint32}[random.IntN(4)]
	}
	var number, condition func(depth int) *Expr
	number = func(depth int) *Expr {
		if depth == 0 || random.IntN(4) == 0 {
			return []*Expr{{Op: Num, N: pick()}, {Op: Name, N: random.IntN(3)}}[min(1, random.IntN(4))]
		}
		e := &Expr{Op: Neg + Op(random.IntN(int(Eq-Neg))), X: number(depth - 1)}
		if e.Op >= Add {
			e.Y = number(depth - 1)
		}
		return e
	}
	condition = func(depth int) *Expr {
		switch op := Eq + Op(random.IntN(int(Bool-Eq))); {
		case op < And || depth == 0:
			return &Expr{Op: min(op, Ge), X: number(depth), Y: number(depth)}
		case op == Not:
			return &Expr{Op: op, X: condition(depth - 1)}
		default:
			return &Expr{Op: op, X: condition(depth - 1), Y: condition(depth - 1)}
		}
	}
	var b Batch
	for i := range 4000 {
		e := []func(int) *Expr{number, condition}[i%2](1 + i%3)
		b.Size, b.Env[2] = random.IntN(Lanes+1), pick()
		for j := range b.Size {
			b.Column(0)[j], b.Column(1)[j] = pick(), pick()
		}
		for j, got := range e.CompileBatch(0b11)(&b) {
			env := []int{b.Column(0)[j], b.Column(1)[j], b.Env[2]}
			if want, err := e.Eval(env); err == nil && got != want || e.IsCondition() && got&^1 != 0 {
				t.Fatalf("expression %d, of operator %v, on %v is %d, want %d", i, e.Op, env, got, want)
			}
		}
	}
}

// FuzzParse checks that a text is refused with a place, or else read as a rule
// that prints as text which reads the same.
func FuzzParse(f *testing.F) {
	for _, c := range append(spellings, refusals...) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 300 {
			return
		}
		r, err := Parse(text)
		if err != nil {
			if syntax := new(SyntaxError); !errors.As(err, &syntax) || !strings.HasSuffix(err.Error(), "^") {
				t.Fatalf("%q: %v", text, err)
			}
			return
		}
		if titled, err := Parse(r.Title()); r.Lets != nil && (err != nil || titled.String() != r.String()) {
			t.Fatalf("%q has the title %q, which reads as %v, %v", text, r.Title(), titled, err)
		}
		again, err := Parse(r.String())
		if err != nil && !strings.Contains(err.Error(), "nested") || err == nil && len(again.String()) != len(r.String()) {
			t.Fatalf("%q prints as %q, which reads as %v, %v", text, r, again, err)
		}
	})
}
