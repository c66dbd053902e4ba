package worker

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
)

func start(t *testing.T, opts Options) *Worker {
	t.Helper()
	opts.Mode = engine.Interpret
	w, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func expect(t *testing.T, w *Worker, out *record, code, want string) {
	t.Helper()
	if err := w.Execute(engine.Cell{Code: code}, out); err != nil || out.String() != want {
		t.Errorf("%s: got %q, %v; want %q", code, out, err, want)
	}
}

// background runs a cell until its output contains text, and returns where
// its result will arrive.
func background(t *testing.T, w *Worker, out *record, code, text string) <-chan *engine.Error {
	t.Helper()
	result := make(chan *engine.Error, 1)
	go func() { result <- w.Execute(engine.Cell{Code: code}, out) }()
	eventually(t, text, func() bool { return strings.Contains(out.String(), text) })
	return result
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %q", what)
		}
	}
}

func TestOrder(t *testing.T) {
	w := start(t, Options{})
	for range 30 {
		expect(t, w, new(record), "out a; show b; err c; show d; out e; log f; out g",
			"stdout:a|show:b|stderr:c|show:d|stdout:e|stderr:f\n|stdout:g")
	}
	expect(t, w, new(record), "bytes 尼姆 🎲", "stdout:尼姆 🎲")
	expect(t, w, new(record), "err panic: only words", "stderr:panic: only words")

	out, want := new(record), "stdout:"
	for i := range 10000 {
		want += fmt.Sprintln(i)
	}
	expect(t, w, out, "lines 10000", want)
	if out.calls > 2000 {
		t.Errorf("10000 lines came in %d pieces", out.calls)
	}
	if runtime.GOOS == "linux" {
		for range 30 {
			expect(t, w, new(record), "out a; err b; out c; out d; err e; err f; out g", "stdout:a|stderr:b|stdout:cd|stderr:ef|stdout:g")
		}
	}
}

// However the bytes are cut, the text and the places of the marks are the same.
func TestSplitter(t *testing.T) {
	const mark = "\xffMARK\xfe"
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var sent, want, got string
		for range 12 {
			piece := []string{"a", "尼", "🎲", "é", mark, "\xffMAx"}[random.IntN(6)]
			sent += piece
			want += strings.NewReplacer(mark, "|", "\xff", "\uFFFD").Replace(piece)
		}
		s := &splitter{mark: []byte(mark), emit: func(_, text string) { got += text }}
		for data := []byte(sent); len(data) > 0; {
			n := 1 + random.IntN(min(len(data), 9))
			s.add(chunk{0, slices.Clone(data[:n])})
			for data = data[n:]; s.stopped[0]; s.passMark() {
				got += "|"
			}
		}
		if s.finish(); got != want {
			t.Fatalf("%q became %q, want %q", sent, got, want)
		}
	}
}

func TestEndlessOutput(t *testing.T) {
	w := start(t, Options{Output: 1000})
	for code, want := range map[string]string{
		"flood":   "stdout:" + strings.Repeat("遊戲", 166) + "遊|stderr:\nOutput was cut at the limit of 1000 bytes",
		"gallery": strings.Repeat("show:x|", maxOutputs) + "stderr:\nOutput was cut at the limit of 5000 separate",
	} {
		out := new(record)
		result := background(t, w, out, code, "Output was cut")
		w.Interrupt()
		if err := <-result; err == nil || err.Message != "stopped" || !strings.HasPrefix(out.String(), want) {
			t.Errorf("%s: %v after %d bytes", code, err, len(out.String()))
		}
		expect(t, w, new(record), "out next", "stdout:next")
	}
}

func TestInput(t *testing.T) {
	w := start(t, Options{})
	user := func(lines ...string) *record {
		r := &record{answers: make(chan string, len(lines))}
		for _, line := range lines {
			r.answers <- line
		}
		return r
	}
	expect(t, w, user("3 4", "5 6"), "out n?; scan; scan; scan", "stdout:n?|ask:|stdout:3,<nil>4,<nil>|ask:|stdout:5,<nil>")
	expect(t, w, new(record), "scan; line; ask x", "stdout:,EOF0,EOF,EOF")
	expect(t, w, user(strings.Repeat("x", 200000)), "line", "ask:|stdout:200001,<nil>")
	expect(t, w, user("secret"), "ask key", "ask:key|stdout:secret,<nil>")

	silent := user()
	defer close(silent.answers)
	result := background(t, w, silent, "scan", "ask:")
	w.Interrupt()
	if err := <-result; err == nil || err.Kind != engine.Interrupted {
		t.Errorf("interrupted read: %v", err)
	}
	expect(t, w, user("7"), "scan", "ask:|stdout:7,<nil>")

	for range 2 {
		expect(t, w, new(record), "close; out unseen", "")
		expect(t, w, user("89"), "err a; line", "stderr:a|ask:|stdout:3,<nil>")
		expect(t, w, user("0"), "line", "ask:|stdout:2,<nil>")
	}
}

func TestInterrupt(t *testing.T) {
	w := start(t, Options{})
	w.Interrupt() // an idle worker ignores it
	expect(t, w, new(record), "declare f; out ok", "stdout:ok")

	result := background(t, w, new(record), "out go; loop", "go")
	w.Interrupt()
	w.Interrupt() // a double click must not cost the variables
	if err := <-result; err == nil || err.Message != "stopped" {
		t.Errorf("loop: %v", err)
	}

	out := new(record)
	result = background(t, w, out, "out go; hang", "go")
	w.Interrupt()
	eventually(t, "advice", func() bool { return strings.Contains(out.String(), "Interrupt again") })
	w.Interrupt()
	if err := <-result; err == nil || !strings.Contains(err.Message, "restarted") || !slices.Contains(err.Trace, lostState) {
		t.Errorf("hang: %v", err)
	}
	if got := w.Inspect("", 0); got != "f" {
		t.Errorf("restored %q", got)
	}
}

func recurse(n int) int { return recurse(n+1) + 1 } //nolint:staticcheck // the overflow is the point

func (f *fake) die(how string, n int) {
	switch how {
	case "exit":
		os.Exit(n)
	case "exitlater":
		time.AfterFunc(50*time.Millisecond, func() { os.Exit(n) })
	case "fatal":
		log.Fatal("last words")
	case "recurse":
		debug.SetMaxStack(1 << 20)
		fmt.Print(recurse(0))
	case "gopanic":
		go panic("boom")
		select {}
	case "unlock":
		new(sync.Mutex).Unlock()
	case "race":
		m := map[int]int{}
		for range 4 {
			go func() {
				for i := 0; ; i++ {
					m[i%64] = i
				}
			}()
		}
		select {}
	case "hoard":
		for {
			f.hoard = append(f.hoard, make([]byte, 1<<20))
			time.Sleep(100 * time.Microsecond)
		}
	}
}

func TestAccidents(t *testing.T) {
	w := start(t, Options{Memory: 128 << 20})
	expect(t, w, new(record), "declare f; out once", "stdout:once")
	_ = w.Execute(engine.Cell{Code: "declare g; fail panic"}, new(record))
	_ = w.Execute(engine.Cell{Code: "fail compile error; declare never"}, new(record))
	for _, c := range []struct{ code, message, output string }{
		{"out bye; exit 0", "os.Exit(0)", "stdout:bye"},
		{"exit 3", "os.Exit(3)", ""},
		{"err panic: mine; exit 1", "os.Exit(1)", "stderr:panic: mine"},
		{"fatal", "log.Fatal", "stderr:last words\n"},
		{"err deep; recurse", "stack overflow", "stderr:deep"},
		{"gopanic", "panic in a goroutine: boom", ""},
		{"unlock", "unlock of unlocked mutex", ""},
		{"race", "concurrent map writes", ""},
		{"hoard", "limit of 128 MiB", ""},
	} {
		out := new(record)
		err := w.Execute(engine.Cell{Code: c.code}, out)
		if err == nil || err.Kind != engine.Crashed || !strings.Contains(err.Message, c.message) ||
			!slices.Equal(err.Trace, []string{lostState}) || out.String() != c.output {
			t.Errorf("%s: got %#v after %q", c.code, err, out)
		}
		if got := w.Inspect("", 0); got != "f g" {
			t.Errorf("%s: restored %q", c.code, got)
		}
	}
}

func TestDeathBetweenCells(t *testing.T) {
	w := start(t, Options{})
	_ = w.Execute(engine.Cell{Code: "declare lost; poison", Number: 1}, new(record))
	_ = w.Execute(engine.Cell{Code: "declare kept; exitlater 4", Number: 2}, new(record))
	<-w.process.dead
	out := new(record)
	err := w.Execute(engine.Cell{Code: "out on"}, out)
	for _, want := range []string{"between cells: os.Exit(4)", "What cell 1 declared could not be restored", "stdout:on"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("got %q, %v; want %q", out, err, want)
		}
	}
	if got := w.Inspect("", 0); got != "kept" {
		t.Errorf("restored %q", got)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "500M": 500 << 20, "1.5gb": 3 << 29, "8 GiB": 8 << 30, "2k": 2048,
		"": -1, "G": -1, "-1": -1, "NaN": -1, "1e30": -1, "5MM": -1, "5iB": -1, "lots": -1,
	} {
		if got, ok := parseSize(text); ok != (want >= 0) || ok && got != want {
			t.Errorf("parseSize(%q) = %d, %v", text, got, ok)
		}
	}
	t.Setenv(memoryEnv, "lots")
	if _, err := Start(Options{}); err == nil || !strings.Contains(err.Error(), memoryEnv) {
		t.Errorf("Start: %v", err)
	}
}
