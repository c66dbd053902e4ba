package session_test

import (
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/engine"
)

// A concurrent game calls a cell's function on goroutines that no cell started.
func TestConcurrentRule(t *testing.T) {
	eachEngine(t, func(t *testing.T, _ engine.Mode, e engine.Engine) {
		mustRun(t, e, `
import ("runtime"; "sync/atomic")
var calls, running int64
func cram(late func()) *gamelib.Game[int] {
	atomic.StoreInt64(&calls, 0)
	return gamelib.New(func(free int, to func(...int)) {
		atomic.AddInt64(&running, 1)
		defer func() { atomic.AddInt64(&running, -1) }()
		if atomic.AddInt64(&calls, 1) > 1000 {
			late()
		}
		for cell := 1; cell <= free; cell <<= 1 {
			for _, domino := range []int{cell | cell<<1, cell | cell<<5} {
				if free&domino == domino {
					to(free &^ domino)
				}
			}
		}
	}).Sized(func(free int) int { return bits.OnesCount(uint(free)) }).Concurrent()
}
func rows(n int) int { return (1<<(5*n) - 1) / 31 * 15 }
cores := runtime.GOMAXPROCS(3)`)
		defer mustRun(t, e, `_ = runtime.GOMAXPROCS(cores)`)
		for _, late := range []string{`fmt.Println("started")`, `fmt.Println("started"); for {}`, `fmt.Println("started"); select {}`} {
			_, err := interruptAt(e, `cram(func() { `+late+` }).Wins(rows(11))`, started)
			if err == nil || err.Kind != engine.Interrupted {
				t.Errorf("%s: got %v", late, err)
			}
			compare(t, mustRun(t, e, `running`), "0")
		}
		err := e.Execute(engine.Cell{Code: "cram(func() {\npanic(\"late\")\n}).Wins(rows(11))"}, new(transcript))
		if err == nil || err.Kind != engine.Panic || len(err.Trace) == 0 || !strings.Contains(err.Trace[0], `panic("late")`) {
			t.Errorf("got %+v, want the rule's panic and its place", err)
		}
		compare(t, mustRun(t, e, `g := cram(func() {}); fmt.Println(g.Wins(rows(5)), g.Wins(rows(4)), calls > 1000)`), "true false true")
	})
}
