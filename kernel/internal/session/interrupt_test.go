package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/testenv"
)

func mustRun(t *testing.T, e engine.Engine, code string) string {
	t.Helper()
	out := new(transcript)
	if err := e.Execute(engine.Cell{Code: code, Number: 1}, out); err != nil {
		t.Fatalf("%s\n%v\n%s", code, err, strings.Join(err.Trace, "\n"))
	}
	return strings.TrimSpace(out.String())
}

// interruptAt runs code and interrupts it once ready is true of its output.
func interruptAt(e engine.Engine, code string, ready func(*transcript) bool) (*transcript, *engine.Error) {
	out, done := new(transcript), make(chan *engine.Error)
	go func() { done <- e.Execute(engine.Cell{Code: code, Number: 2}, out) }()
	for !ready(out) {
		select {
		case err := <-done:
			return out, err
		case <-time.After(5 * time.Millisecond):
		}
	}
	e.Interrupt()
	return out, <-done
}

func TestInterruptStopsOnlyItsOwnCell(t *testing.T) {
	stuck := map[string]string{
		"a loop that recovers":   `for { func() { defer func() { recover() }(); for {} }() }`,
		"a lock":                 `mu.Lock()`,
		"a wait for goroutines":  `var wg sync.WaitGroup; wg.Add(1); go func() { for {} }(); wg.Wait()`,
		"a send":                 `idle <- 1`,
		"a range and a select":   `go func() { for range idle {} }(); select { case <-make(chan int): }`,
		"a condition":            `var m sync.Mutex; c := sync.NewCond(&m); func() { m.Lock(); defer m.Unlock(); for { c.Wait() } }()`,
		"a Locker":               `var l sync.Locker = &mu; l.Lock()`,
		"a reader's Locker":      `var rw sync.RWMutex; rw.Lock(); rw.RLocker().Lock()`,
		"a method value":         `lock := mu.Lock; lock()`,
		"a deferred wait":        `var wg sync.WaitGroup; wg.Add(1); func() { defer wg.Wait() }()`,
		"endless deferred calls": `var wg sync.WaitGroup; wg.Add(1); func() { defer wg.Wait(); defer func() { for {} }(); for {} }()`,
		"a group's goroutine":    `var wg sync.WaitGroup; wg.Go(func() { for {} }); wg.Wait()`,
	}
	eachEngine(t, func(t *testing.T, _ engine.Mode, e engine.Engine) {
		mustRun(t, e, `
var mu sync.Mutex
mu.Lock()
idle, ask := make(chan int), make(chan int)
go func() { for n := range ask { ask <- 2 * n } }()`)
		for name, code := range stuck {
			_, err := interruptAt(e, `fmt.Println("started"); `+code, started)
			if err == nil || err.Kind != engine.Interrupted {
				t.Errorf("%s: got %v", name, err)
			}
		}
		// The earlier goroutine lives on, and the interrupted ones left nothing behind.
		got := mustRun(t, e, `
ask <- 21
mu.Unlock()
mu.Lock()
select { case idle <- 1: panic("a receiver is left"); case <-idle: panic("a sender is left"); default: }
<-ask`)
		if got != "42" {
			t.Errorf("got %s", got)
		}
	})
}

func started(out *transcript) bool { return strings.Contains(out.String(), "started") }

func TestInterruptStopsAShellPipeline(t *testing.T) {
	for _, program := range []string{"sh", "sleep", "cat", "ps"} {
		testenv.Program(t, program)
	}
	eachEngine(t, func(t *testing.T, _ engine.Mode, e engine.Engine) {
		mustRun(t, e, `kept := 42`)
		if _, err := interruptAt(e, "!echo started; sleep 600 | cat", started); err == nil || err.Kind != engine.Interrupted {
			t.Errorf("got %v", err)
		}
		compare(t, mustRun(t, e, `kept`), "42")
	})
}

func TestInterruptMakesDeferredCalls(t *testing.T) {
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		mustRun(t, e, `
var mu sync.Mutex
tidied := 0
func release() { for range 3 { tidied++ }; mu.Unlock() }`)
		stuck := []string{`for {}`, `<-make(chan int)`}
		if mode != engine.Interpret {
			mustRun(t, e, `func drain[C ~chan T, T any](c C) { for range c {} }`)
			stuck = append(stuck, `drain(make(chan int))`)
		}
		for _, code := range stuck {
			_, err := interruptAt(e, `func() { mu.Lock(); defer func() { release() }(); fmt.Println("started"); `+code+` }()`, started)
			if err == nil || err.Kind != engine.Interrupted {
				t.Errorf("%s: got %v", code, err)
			}
			if got := mustRun(t, e, `free, n := mu.TryLock(), tidied; mu.Unlock(); tidied = 0; fmt.Println(free, n)`); got != "true 3" {
				t.Errorf("%s: got %s", code, got)
			}
		}
	})
}

// prompt is a front end whose user presses Stop when asked for a line.
type prompt struct{ *transcript }

func (prompt) Input(string, bool) (string, error) {
	return "", engine.Errorf(engine.Interrupted, "stop")
}

func TestStopAtAPromptEndsTheCell(t *testing.T) {
	eachEngine(t, func(t *testing.T, _ engine.Mode, e engine.Engine) {
		for _, read := range []string{`var n int; fmt.Scan(&n)`, `if bufio.NewScanner(os.Stdin).Scan() {}`, `display.Input("?")`} {
			out := new(transcript)
			err := e.Execute(engine.Cell{Code: `func() { defer fmt.Print("tidied"); ` + read + `; fmt.Print("went on") }()`}, prompt{out})
			if err == nil || err.Kind != engine.Interrupted || out.String() != "tidied" {
				t.Errorf("%s: got %v and %q", read, err, out)
			}
		}
	})
}

func TestAccidentsKeepVariables(t *testing.T) {
	eachEngine(t, func(t *testing.T, _ engine.Mode, e engine.Engine) {
		mustRun(t, e, `kept := 42`)
		for _, code := range []string{
			`var wg sync.WaitGroup; wg.Go(func() { panic("boom") }); wg.Wait(); kept = 0`,
			`time.AfterFunc(time.Millisecond, func() { panic("boom") }); time.Sleep(time.Hour)`,
			`ctx, cancel := context.WithCancel(context.Background()); context.AfterFunc(ctx, func() { panic("boom") }); cancel(); select {}`,
		} {
			if err := e.Execute(engine.Cell{Code: code}, new(transcript)); err == nil || !strings.Contains(err.Message, "in a goroutine: boom") {
				t.Errorf("%s: got %v", code, err)
			}
		}
		for _, code := range []string{`s := []any{1, nil}; s[1] = s; s`, `m := map[int]any{}; m[0] = m; m[1] = m; m`} {
			if got := mustRun(t, e, code); !strings.Contains(got, "contains itself") {
				t.Errorf("%s shows %s", code, got)
			}
		}
		if got := mustRun(t, e, `kept`); got != "42" {
			t.Errorf("got %s", got)
		}
	})
}

func TestLongLibraryCallShowsProgress(t *testing.T) {
	out, err := interruptAt(start(t, engine.Interpret), `gamelib.Heaps(func(n int, to func(...int)) { for k := range n { to(k) } }).Values(100_000)`,
		func(out *transcript) bool {
			out.mu.Lock()
			defer out.mu.Unlock()
			return len(out.displays) > 1
		})
	if err == nil || err.Kind != engine.Interrupted {
		t.Fatalf("got %v", err)
	}
	first, last := out.displays[0], out.displays[len(out.displays)-1]
	if !strings.Contains(first.Data["text/html"], "<progress") || first.Update || !last.Update || last.ID != first.ID || last.Data["text/plain"] != "" {
		t.Errorf("want a bar that is updated and then removed, got %+v", out.displays)
	}
}

// Compiled frames name their cell's text; interpreted ones are gomacro's.
func TestSlowCodeIsCompiled(t *testing.T) {
	e := start(t, engine.Auto)
	mustRun(t, e, `import "runtime/debug"
began := time.Now()
func native() bool { return strings.Contains(strings.Join(strings.Split(string(debug.Stack()), "\n")[5:], "\n"), "cell-") }`)
	for name, c := range map[string]struct{ code, want string }{
		"a short loop stays interpreted": {`x := 0; for i := range 1000 { x ^= i }; native()`, "false"},
		"a long loop is compiled first":  {`func table(n int) bool { x := 0; for i := range n { for j := range i { x ^= j } }; return native() }; table(5000)`, "true"},
		"a function is compiled as it runs": {`func probe() bool { return native() }
for !probe() && time.Since(began) < 5*time.Minute { time.Sleep(time.Millisecond) }; probe()`, "true"},
		"so is a literal that something else holds": {`held := []func(...int) bool{func(...int) bool { runtime.GC(); return native() }}
for !held[0]() && time.Since(began) < 5*time.Minute { time.Sleep(time.Millisecond) }; held[0]()`, "true"},
	} {
		if got := mustRun(t, e, c.code); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

// The worker's parent knows a cell as it was typed, with the lines that are not Go.
func TestCrashNamesItsPlace(t *testing.T) {
	e := start(t, engine.Compile)
	for _, first := range []string{"// plain", "%go111module on", "// Windows\r"} {
		err := e.Execute(engine.Cell{Code: first + "\nvar mu sync.Mutex\nmu.Unlock()", Number: 7}, new(transcript))
		if err == nil || err.Kind != engine.Crashed || err.Trace[0] != "at cell 7, line 3" {
			t.Errorf("after %q: got %#v", first, err)
		}
	}
}
