package worker

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/grundybook/grundybook/internal/engine"
)

const lostState = "All variables were lost. Imports, types and functions are restored; run again the cells that set variables."

// lost returns the error of a cell that cost the worker its life.
func lost(kind, message string, where ...string) *engine.Error {
	return &engine.Error{Kind: kind, Message: message, Trace: append(where, lostState)}
}

// crashIndex returns where in some standard error the runtime seems to begin
// its report of a crash, or len(text).
func crashIndex(text []byte) int {
	first := len(text)
	for _, sign := range []string{
		"fatal error: ", "panic: ", "runtime: ", "unexpected fault address",
		"SIGSEGV: ", "SIGABRT: ", "SIGBUS: ", "SIGILL: ", "SIGFPE: ", "SIGQUIT: ", "SIGTRAP: ", "Exception 0x",
	} {
		if i := bytes.Index(text, []byte(sign)); i >= 0 {
			first = min(first, i)
		}
	}
	return first
}

// explain says why a process died, from how it ended and its crash report.
func (p *process) explain(dump string) *engine.Error {
	state := p.cmd.ProcessState
	code := state.ExitCode()
	switch {
	case dump != "" && code != 0 && code != 1:
		return lost(engine.Crashed, explainDump(dump), p.cellFrames(dump)...)
	case code == 1:
		return lost(engine.Crashed, "os.Exit(1) or log.Fatal ended the worker process")
	case code >= 0:
		return lost(engine.Crashed, fmt.Sprintf("os.Exit(%d) ended the worker process", code))
	case state.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL:
		return lost(engine.Crashed, "the worker process was killed, as the system does when it is out of memory")
	}
	return lost(engine.Crashed, fmt.Sprintf("the worker process was ended (%v)", state))
}

func explainDump(dump string) string {
	reason, _, _ := strings.Cut(dump, "\n")
	for line := range strings.Lines(dump) {
		if text, ok := strings.CutPrefix(line, "panic: "); ok {
			return "panic in a goroutine: " + strings.TrimSpace(text)
		}
		if text, ok := strings.CutPrefix(line, "fatal error: "); ok {
			reason = strings.TrimSpace(strings.ReplaceAll(text, "fatal error: ", "")) // two threads may write at once
			break
		}
	}
	switch {
	case strings.Contains(reason, "stack overflow"):
		return "stack overflow: a function calls itself too deeply, or without end"
	case strings.Contains(reason, "out of memory"), strings.Contains(reason, "cannot allocate memory"):
		return "out of memory: the cell asked for more than the system can give"
	case strings.Contains(reason, "concurrent map"):
		return "fatal error: " + reason + ": goroutines that share a map must guard it with a sync.Mutex"
	case strings.Contains(reason, "deadlock"):
		return "deadlock: every goroutine is waiting for another"
	}
	return "fatal error: " + reason
}

// cellFrames lists the innermost few places in cells on the stack of the
// goroutine that crashed. Only compiled cells have any.
func (p *process) cellFrames(dump string) []string {
	_, stack, _ := strings.Cut(dump, "\ngoroutine ")
	stack, _, _ = strings.Cut(stack, "\n\n")
	var places []string
	for line := range strings.Lines(stack) {
		file, rest, _ := strings.Cut(strings.TrimSpace(line[strings.LastIndexByte(line, '/')+1:]), ":")
		number, _, _ := strings.Cut(rest, " ")
		cell, known := p.cells.Load(file)
		if place := fmt.Sprintf("at cell %d, line %s", cell, number); known && len(places) < 5 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}
