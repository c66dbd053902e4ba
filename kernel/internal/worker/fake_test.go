package worker

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/worker/link"
	"github.com/grundybook/grundybook/kernel/internal/worker/workerside"
)

func TestMain(m *testing.M) {
	if workerside.Started() {
		log.Fatal(workerside.Serve(func(link.Config) engine.Engine {
			log.SetFlags(0)
			return &fake{stop: make(chan struct{}, 1), lines: bufio.NewReader(os.Stdin)}
		}))
	}
	if os.Getenv("WORKER_TEST_PARENT") != "" {
		beParent()
	}
	os.Exit(m.Run())
}

// beParent starts a worker with a child of its own, prints their process IDs
// and waits to be killed.
func beParent() {
	w, err := Start(Options{Mode: engine.Interpret})
	if err != nil {
		log.Fatal(err)
	}
	out := new(record)
	if err := w.Execute(engine.Cell{Code: "pid; spawn"}, out); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.TrimPrefix(out.String(), "stdout:"))
	log.Fatal(w.Execute(engine.Cell{Code: "hang"}, out))
}

// fake is an engine whose cells are lists of deeds, separated by "; ".
type fake struct {
	engine.Engine
	declared []string
	stop     chan struct{}
	lines    *bufio.Reader
	hoard    [][]byte
}

func (f *fake) Interrupt() {
	select {
	case f.stop <- struct{}{}:
	default:
	}
}

func (f *fake) Inspect(string, int) string { return strings.Join(f.declared, " ") }

func (f *fake) Execute(cell engine.Cell, out engine.Output) *engine.Error {
	for len(f.stop) > 0 {
		<-f.stop
	}
	for deed := range strings.SplitSeq(cell.Code, "; ") {
		verb, arg, _ := strings.Cut(deed, " ")
		if cell.DeclareOnly && verb != "declare" && verb != "poison" {
			continue
		}
		if err := f.do(verb, arg, cell, out); err != nil {
			return err
		}
	}
	return nil
}

func (f *fake) do(verb, arg string, cell engine.Cell, out engine.Output) *engine.Error {
	n, _ := strconv.Atoi(arg)
	switch verb {
	case "declare":
		f.declared = append(f.declared, arg)
	case "poison":
		if cell.DeclareOnly {
			os.Exit(9)
		}
	case "fail":
		return engine.Errorf(arg, "failed")
	case "out":
		fmt.Print(arg)
	case "err":
		fmt.Fprint(os.Stderr, arg)
	case "log":
		log.Print(arg)
	case "bytes":
		for _, b := range []byte(arg) {
			_, _ = os.Stdout.Write([]byte{b})
			time.Sleep(time.Millisecond)
		}
	case "lines":
		for i := range n {
			fmt.Println(i)
		}
	case "show":
		out.Display(engine.Display{Data: engine.Bundle{"text/plain": arg}})
	case "flood", "gallery", "loop":
		for len(f.stop) == 0 {
			switch verb {
			case "flood":
				fmt.Print("遊戲")
			case "gallery":
				out.Display(engine.Display{Data: engine.Bundle{"text/plain": "x"}})
			default:
				time.Sleep(time.Millisecond)
			}
		}
		return engine.Errorf(engine.Interrupted, "stopped")
	case "hang":
		time.Sleep(time.Hour)
	case "scan":
		var word string
		_, err := fmt.Scan(&word)
		fmt.Printf("%s,%v", word, err)
	case "line":
		line, err := f.lines.ReadString('\n')
		fmt.Printf("%d,%v", len(line), err)
	case "ask":
		line, err := out.Input(arg, true)
		fmt.Printf("%s,%v", line, err)
	case "close":
		_, _, _ = os.Stdin.Close(), os.Stdout.Close(), os.Stderr.Close()
	case "pid":
		fmt.Print(os.Getpid(), " ")
	case "spawn":
		cmd := exec.Command("sh", "-c", "set -m; sleep 600 & printf $!")
		cmd.Stdout = os.Stdout
		if err := cmd.Run(); err != nil {
			return engine.Errorf(engine.Failure, "%v", err)
		}
	default:
		f.die(verb, n)
	}
	return nil
}

// record is an engine.Output that writes down what it is given.
type record struct {
	mu      sync.Mutex
	events  []string
	calls   int
	answers chan string // nil if input is not allowed
}

func (r *record) add(kind, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls++
	if n := len(r.events); n > 0 && strings.HasPrefix(kind, "std") && strings.HasPrefix(r.events[n-1], kind) {
		r.events[n-1] += text
		return
	}
	r.events = append(r.events, kind+":"+text)
}

func (r *record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.events, "|")
}

func (r *record) Stream(name, text string) { r.add(name, strings.ToValidUTF8(text, "<split>")) }
func (r *record) Display(d engine.Display) { r.add("show", d.Data["text/plain"]) }
func (r *record) Clear(wait bool)          { r.add("clear", fmt.Sprint(wait)) }

func (r *record) Input(prompt string, _ bool) (string, error) {
	if r.answers == nil {
		return "", io.EOF
	}
	r.add("ask", prompt)
	return <-r.answers, nil
}
