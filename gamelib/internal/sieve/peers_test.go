//go:build linux || darwin

package sieve

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/testenv"
)

var (
	sparsePeer = flag.String("sparse", "", "command line of a rare-and-common solver, which is given CODE and N")
	naivePeer  = flag.String("naive", "", "command line of a plain quadratic solver, which is given CODE and N")
	otherCodes = flag.String("codes", "0.126:16 0.142:16 0.172:15 0.034:18 0.36:18 0.362:18 0.366:18 0.444:18 0.74:17 0.764:17 0.776:17 0.564:17 4.344:15",
		"unsolved games to compare, each with the power of 2 that is its number of heaps")
	rounds = flag.Int("rounds", 1, "least number of interleaved rounds; the best time counts")
)

// A run is a command, and the best of its timings.
type run struct {
	env     string
	args    []string
	seconds float64
	cpu     float64 // seconds of processor time, on all cores together
	peak    float64 // bytes of resident memory
	digest  [sha256.Size]byte
	head    []byte // of the output
}

func peer(line, game string, n int) *run {
	return &run{args: append(strings.Fields(line), game, fmt.Sprint(n))}
}

// race times the runs in turn, as whole processes that print to a file.
// Quick races get up to five rounds. It reports the processor time of the
// first over that of the second, which a busy machine hardly changes.
func race(b *testing.B, runs ...*run) {
	path := filepath.Join(b.TempDir(), "output")
	for round, start := 0, time.Now(); round < *rounds || round < 5 && time.Since(start) < 2*time.Second; round++ {
		for _, r := range runs {
			if err := r.time(path); err != nil {
				b.Fatalf("%s: %v", r.args, err)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(runs[0].cpu/runs[1].cpu, "x-cpu")
}

func (r *run) time(path string) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	defer out.Close()
	cmd := exec.Command(r.args[0], r.args[1:]...)
	cmd.Env, cmd.Stdout = append(os.Environ(), strings.Fields(r.env)...), out
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	if seconds := time.Since(start).Seconds(); r.seconds == 0 || seconds < r.seconds {
		r.seconds = seconds
	}
	if cpu := (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(); r.cpu == 0 || cpu < r.cpu {
		r.cpu = cpu
	}
	if r.peak = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss); runtime.GOOS == "linux" {
		r.peak *= 1024
	}
	if r.head, err = io.ReadAll(io.NewSectionReader(out, 0, 1024)); err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.NewSectionReader(out, 0, math.MaxInt64))
	hash.Sum(r.digest[:0])
	return err
}

// raceSame is race for runs that must all print the same.
func raceSame(b *testing.B, runs ...*run) {
	race(b, runs...)
	for _, r := range runs {
		if r.digest != runs[0].digest {
			b.Fatalf("%s %s and %s print different values", r.env, r.args, runs[0].args)
		}
	}
}

// summarize reports a figure that earlier sub-benchmarks have gathered, and
// whether it meets its target.
func summarize(b *testing.B, name, unit string, figure, least, most float64) {
	if math.IsNaN(figure) || math.IsInf(figure, 0) || figure == 0 {
		return // its measurements were filtered out
	}
	verdict := "met"
	if figure < least || figure > most {
		verdict = "MISSED"
	}
	b.Run("target/"+name+"/"+verdict, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(figure, unit)
	})
}

// BenchmarkPeers compares the grundybook command with other solvers, which
// print the values of heaps 0 to N-1 one a line:
//
//	go test -run '^$' -bench Peers -benchtime 1x ./gamelib/internal/sieve -args -sparse CMD -naive CMD
func BenchmarkPeers(b *testing.B) {
	if *sparsePeer == "" || *naivePeer == "" {
		testenv.Missing(b, "give the peers' command lines with -args -sparse CMD -naive CMD")
	}
	binary := filepath.Join(b.TempDir(), "grundybook")
	if out, err := exec.Command("go", "build", "-o", binary, "../../../kernel/cmd/grundybook").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	sg := func(env, game string, n int) *run {
		return &run{env: env, args: []string{binary, "sg", game, "-n", fmt.Sprint(n), "--format", "lines"}}
	}
	fmt.Printf("kernels: %s\n", Level())
	const million = 1 << 20
	inf := math.Inf(1)

	var logBest, logAVX2, logGo, games float64
	for _, game := range []string{"0.6", "grundy", "0.376", "0.354"} {
		b.Run("million/"+game, func(b *testing.B) {
			sparse, best := peer(*sparsePeer, game, million), sg("", game, million)
			avx2, plain := sg("GRUNDYBOOK_SIMD=avx2", game, million), sg("GRUNDYBOOK_SIMD=go", game, million)
			raceSame(b, sparse, best, avx2, plain)
			b.ReportMetric(best.seconds, "s")
			b.ReportMetric(sparse.seconds/best.seconds, "x-sparse")
			b.ReportMetric(sparse.seconds/avx2.seconds, "x-avx2")
			b.ReportMetric(sparse.seconds/plain.seconds, "x-go")
			logBest += math.Log(sparse.seconds / best.seconds)
			logAVX2 += math.Log(sparse.seconds / avx2.seconds)
			logGo += math.Log(sparse.seconds / plain.seconds)
			games++
		})
	}
	summarize(b, "mean>=6", "x-sparse", math.Exp(logBest/games), 6, inf)
	if len(vectorKernels()) > 0 {
		summarize(b, "avx2-mean>=3", "x-sparse", math.Exp(logAVX2/games), 3, inf)
	}
	summarize(b, "go-mean>=0.67", "x-sparse", math.Exp(logGo/games), 1/1.5, inf)

	worstSparse, worstBetter, treblecross := inf, inf, 0.0
	for _, code := range strings.Fields(*otherCodes) {
		b.Run("unsolved/"+code, func(b *testing.B) {
			game, power := "", uint8(0)
			if _, err := fmt.Sscan(strings.Replace(code, ":", " ", 1), &game, &power); err != nil {
				b.Fatalf("%s is not CODE:POWER", code)
			}
			sparse, ours := peer(*sparsePeer, game, 1<<power), sg("", game, 1<<power)
			if power > 16 { // the quadratic peer would be far behind, and take minutes
				raceSame(b, sparse, ours)
			} else {
				naive := peer(*naivePeer, game, 1<<power)
				raceSame(b, sparse, ours, naive)
				b.ReportMetric(naive.seconds/ours.seconds, "x-naive")
				worstBetter = min(worstBetter, naive.seconds/ours.seconds)
			}
			b.ReportMetric(ours.seconds, "s")
			b.ReportMetric(sparse.seconds/ours.seconds, "x-sparse")
			worstSparse = min(worstSparse, sparse.seconds/ours.seconds)
			worstBetter = min(worstBetter, worstSparse)
		})
	}
	summarize(b, "each-unsolved>=3", "x-sparse", worstSparse, 3, inf)
	summarize(b, "each-unsolved>=1", "x-better", worstBetter, 1, inf)
	b.Run("dense/0.007", func(b *testing.B) {
		naive, ours := peer(*naivePeer, "0.007", 1<<17), sg("", "0.007", 1<<17)
		raceSame(b, naive, ours)
		b.ReportMetric(ours.seconds, "s")
		treblecross = naive.seconds / ours.seconds
	})
	summarize(b, "0.007>=4", "x-naive", treblecross, 4, inf)

	worstProof := inf
	for _, p := range []struct {
		game              string
		preperiod, period int
	}{{"0.16", 105351, 149459}, {"0.56", 326640, 144}, {"0.127", 46578, 4}, {"0.376", 2268248, 4}, {"0.354", 10061916, 1180}} {
		b.Run("period/"+p.game, func(b *testing.B) {
			sparse := peer(*sparsePeer, p.game, 2*(p.preperiod+p.period)+len(p.game)-2)
			ours := &run{args: []string{binary, "period", p.game, "--max", "33554432", "--format", "json"}}
			race(b, sparse, ours)
			var got struct {
				Proved            bool
				Preperiod, Period int
			}
			if err := json.Unmarshal(ours.head, &got); err != nil || !got.Proved || got.Preperiod != p.preperiod || got.Period != p.period {
				b.Fatalf("got %s, want the published %+v", ours.head, p)
			}
			b.ReportMetric(ours.seconds, "s")
			b.ReportMetric(sparse.seconds/ours.seconds, "x-sparse")
			worstProof = min(worstProof, sparse.seconds/ours.seconds)
		})
	}
	summarize(b, "each-period>=3", "x-sparse", worstProof, 3, inf)

	var growth, memory float64
	b.Run("officers", func(b *testing.B) {
		idle, one, ten := sg("", "0.6", 1), sg("", "0.6", million), sg("", "0.6", 10*million)
		core := sg("GOMAXPROCS=1", "0.6", million)
		race(b, ten, one, idle, core)
		// Most of an idle process is pages of the binary, mapped from its file.
		growth, memory = ten.seconds/one.seconds, (ten.peak-idle.peak)/(10*million)
		b.ReportMetric(idle.seconds, "s-idle")
		b.ReportMetric(idle.peak/1e6, "MB-idle")
		b.ReportMetric(million/core.seconds/1e6, "Mvalues/s/core")
		b.ReportMetric(10*million/ten.seconds/1e6, "Mvalues/s")
		b.ReportMetric((ten.peak-one.peak)/(9*million), "B/extra-heap")
	})
	summarize(b, "tenfold<=11", "x-time", growth, 0, 11)
	summarize(b, "memory<=4", "B/heap", memory, 0, 4)
}
