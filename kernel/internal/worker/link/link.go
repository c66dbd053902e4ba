// Package link is what a worker process and its parent say to each other.
//
// Messages are JSON. The parent's travel on the worker's standard input and
// the worker's on an inherited pipe. What cells print travels apart, on the
// worker's real standard output and error, so that none of it is lost when the
// worker dies. Before each message the worker writes [Config.Mark] to both of
// those, which tells the parent where in the text the message belongs.
package link

import (
	"encoding/json"
	"io"
	"sync"

	"github.com/grundybook/grundybook/internal/engine"
)

// Env names the variable that holds the descriptor, or on Windows the handle,
// of the worker's pipe to its parent. It is set only in a worker.
const Env = "GRUNDYBOOK_WORKER_PIPE"

// Config is the first thing a worker reads.
type Config struct {
	Mode engine.Mode
	// Mark never occurs in UTF-8 text.
	Mark []byte
	// Memory is the number of bytes that the worker may use.
	Memory int64
	// Kit is the directory of the build that this worker came from, if it can
	// compile cells. If it cannot, NoCompiler says why.
	Kit, NoCompiler string
	// Scratch is a directory to create on demand. It goes when the worker does.
	Scratch string
}

// Op says what a [Message] is.
type Op string

// From the parent. The worker answers all but the last two with Done.
const (
	Execute    Op = "execute"     // Cell
	Complete   Op = "complete"    // Text, Cursor
	Inspect    Op = "inspect"     // Text, Cursor
	IsComplete Op = "is_complete" // Text
	Interrupt  Op = "interrupt"
	Answer     Op = "answer" // ID, and Text or Error
)

// From the worker.
const (
	Done        Op = "done"    // Error, Completion or Text
	Stream      Op = "stream"  // Name, Text
	Display     Op = "display" // Display
	Clear       Op = "clear"   // Wait
	Ask         Op = "ask"     // ID, Text, Password
	OutOfMemory Op = "out_of_memory"
)

// A Message has the fields that are listed beside its Op.
type Message struct {
	Op         Op
	ID         int               `json:",omitzero"`
	Name       string            `json:",omitzero"`
	Text       string            `json:",omitzero"`
	Cursor     int               `json:",omitzero"`
	Wait       bool              `json:",omitzero"`
	Password   bool              `json:",omitzero"`
	Cell       engine.Cell       `json:",omitzero"`
	Display    engine.Display    `json:",omitzero"`
	Completion engine.Completion `json:",omitzero"`
	Error      *engine.Error     `json:",omitzero"`
}

// A Sender writes messages. It is safe for concurrent use.
type Sender struct {
	mu      sync.Mutex
	enc     *json.Encoder
	mark    []byte
	streams []io.Writer
}

// NewSender returns a Sender that writes mark to each of streams before it
// writes a message to w.
func NewSender(w io.Writer, mark []byte, streams ...io.Writer) *Sender {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return &Sender{enc: enc, mark: mark, streams: streams}
}

// Send writes m. It reports no error: a write fails only when the other
// process has gone, and whoever reads from it learns that.
func (s *Sender) Send(m Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.streams {
		_, _ = w.Write(s.mark)
	}
	_ = s.enc.Encode(m)
}
