package explore

import (
	"bytes"
	"flag"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/testenv"
)

var (
	peer    = flag.String("peer", "", "a `command` that, given a rule's name and a bound, prints what losing does")
	program = flag.String("grundybook", "grundybook", "the `program` that is compared with the peer")
)

const threeRows = "(a-k, min(b, a-k), min(c, a-k)) if k < a; (a, b-k, min(c, b-k)); (a, b, c-k)"

var benchmarked = []struct {
	name, rule string
	bound      int
}{
	{"wythoff", wythoff, 1500},
	{"maharaja", wythoff + "; (a-1, b-2); (a-2, b-1)", 1500},
	{"nim", "(a, b, c) -> (a-k, b, c); (a, b-k, c); (a, b, c-k)", 200},
	{"nim-step", "(a, b, c) -> (a-k, b, c); (a, b-k, c); (a, b, c-k); (a-1, b-1, c-1)", 200},
	{"take-two", "(a, b) -> (a-2*k, b+k); (a+k, b-2*k)", 1500},
	{"king", "(a, b) -> (a-1, b); (a, b-1); (a-1, b-1)", 1500},
	{"chomp", "(a, b, c) -> " + threeRows, 140},
	{"chomp-where", "(a, b, c) where b <= a && c <= b -> " + threeRows, 140},
	{"squares", "n -> n-k*k", 2_000_000},
	{"two-squares", "(a, b) -> (a-k*k, b); (a, b-k*k)", 1500},
	{"fibonacci", "(n, m) -> (n-k, 2*k) if k <= m", 1500},
	{"euclid", "(a, b) -> (a-k*b, b) if b > 0; (a, b-k*a) if a > 0", 1500},
	{"delete", "(a, b) -> (k-1, a-k); (k-1, b-k)", 700},
	{"half", "n -> n-k if 2*k <= n", 50_000},
	{"divisors", "n -> n-k if k < n && n%k == 0", 200_000},
	{"coprime", "n -> n-k if gcd(n, k) == 1", 4000},
	{"remainder", "(a, b) -> (a%b, b) if b > 0 && a >= b; (a, b-k)", 1500},
	{"disjoint", "(a, b) -> (a-k, b) if k&b == 0; (a, b-k) if k&a == 0", 1000},
	{"halve", "n -> n-1; n/2 if n > 0", 5_000_000},
	{"digit", "n -> n-n%10 if n%10 > 0; n-1; n-n/10 if n >= 10", 5_000_000},
	{"xor", "(a, b) -> (a^b, b) if a^b < a; (a, a^b) if a^b < b; (a-1, b)", 1500},
	{"mean", "(a, b, c) -> (a-1, b, c); (a, (a+c)/2, c) if b > (a+c)/2; (a, b, a&b) if c > a&b", 200},
	{"ray-if-position", "(a, b) -> (a-1, b); (a, b-2); (a-k, b-k) if a*b%3 == 1", 1500},
	{"ray-if-sum", "(a, b) -> (a-1, b); (a, b-1); (a-k, b) if (a+b+k)%5 == 0", 1000},
	{"ray-if-bits", "(a, b) -> (a-1, b); (a, b-1); (a-k, b-k) if (a^k)%3 == 0", 1000},
}

// BenchmarkLosing runs the command losing and a peer in turn, as whole processes,
// checks that they print the same, and reports the ratio of their best times, by
// the clock and in processor time.
// The peer is meant to be a memoised search of an array, in C++ at -O2, that
// stops at the first winning move:
//
//	go test ./internal/cli/explore -run - -bench Losing -benchtime 3x -grundybook ./grundybook -peer ./peer
func BenchmarkLosing(b *testing.B) {
	if *peer == "" {
		testenv.Missing(b, "give the peer's command with -peer")
	}
	for _, c := range benchmarked {
		b.Run(c.name, func(b *testing.B) {
			bound := strconv.Itoa(c.bound)
			commands := [][]string{{*program, "losing", c.rule, "-n", bound}, append(strings.Fields(*peer), c.name, bound)}
			best, least := []time.Duration{time.Hour, time.Hour}, []time.Duration{time.Hour, time.Hour}
			var printed [2]bytes.Buffer
			for b.Loop() {
				for i, command := range commands {
					printed[i].Reset()
					cmd := exec.Command(command[0], command[1:]...)
					cmd.Stdout = &printed[i]
					start := time.Now()
					if err := cmd.Run(); err != nil {
						b.Fatalf("%v: %v", cmd, err)
					}
					best[i] = min(best[i], time.Since(start))
					least[i] = min(least[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
				}
			}
			if !bytes.Equal(printed[0].Bytes(), printed[1].Bytes()) {
				b.Fatal("the peer prints other positions")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(least[0].Seconds()*1000, "cpu-ms")
			b.ReportMetric(least[1].Seconds()*1000, "peer-cpu-ms")
			b.ReportMetric(least[1].Seconds()/least[0].Seconds(), "×peer-cpu")
			b.ReportMetric(best[1].Seconds()/best[0].Seconds(), "×peer")
		})
	}
}
