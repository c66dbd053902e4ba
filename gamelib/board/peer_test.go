package board_test

import (
	"flag"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/testenv"
)

var (
	peer    = flag.String("peer", "", "a `command` that solves Cram, given the rows and columns")
	program = flag.String("grundybook", "grundybook", "the `program` that is compared with the peer")
	boards  = flag.String("boards", "5x7 4x9", "the boards to solve")
)

var nimValue = regexp.MustCompile(`(?i)(?:nim-value is|nimber[a-z ]*:) (\d+)`)

// BenchmarkCramPeer runs the command solve and a peer in turn, as whole processes,
// and reports the ratios of their best times and of their processor times. The
// peer must print the same value, as in "nimber: 3". solve also lists the winning moves.
//
//	go test ./gamelib/board -run - -bench CramPeer -benchtime 3x -grundybook ./grundybook -peer 'igsolve cram'
func BenchmarkCramPeer(b *testing.B) {
	if *peer == "" {
		testenv.Missing(b, "give the peer's command with -peer")
	}
	for _, size := range strings.Fields(*boards) {
		b.Run(size, func(b *testing.B) {
			commands := [][]string{{*program, "solve", "cram"}, strings.Fields(*peer)}
			wall, cpu := []time.Duration{time.Hour, time.Hour}, []time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				var values [2]string
				for i, command := range commands {
					cmd := exec.Command(command[0], append(command[1:], strings.Split(size, "x")...)...)
					start := time.Now()
					out, err := cmd.Output()
					if err != nil {
						b.Fatalf("%v: %v", cmd, err)
					}
					wall[i] = min(wall[i], time.Since(start))
					cpu[i] = min(cpu[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
					found := nimValue.FindSubmatch(out)
					if found == nil {
						b.Fatalf("%v prints no nim-value:\n%s", cmd, out)
					}
					values[i] = string(found[1])
				}
				if values[0] != values[1] {
					b.Fatalf("the nim-value is %s, but the peer's is %s", values[0], values[1])
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(wall[0].Seconds(), "s")
			b.ReportMetric(wall[1].Seconds()/wall[0].Seconds(), "×peer")
			b.ReportMetric(cpu[1].Seconds()/cpu[0].Seconds(), "×peer-cpu")
		})
	}
}
