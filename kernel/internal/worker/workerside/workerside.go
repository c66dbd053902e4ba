// Package workerside is the worker process's side of the link: it runs an engine
// on behalf of its parent, and ends when the parent does.
package workerside

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/worker/link"
)

// Started reports whether this process was started as a worker.
func Started() bool { return os.Getenv(link.Env) != "" }

// Serve runs the engine that newEngine returns, on the calling goroutine.
// It returns only if the process cannot be set up as a worker.
func Serve(newEngine func(link.Config) engine.Engine) error {
	fd, err := strconv.ParseUint(os.Getenv(link.Env), 10, 64)
	if err != nil {
		return errors.New("a worker is started by the kernel, not by hand")
	}
	if err := os.Unsetenv(link.Env); err != nil {
		return err
	}
	files, err := takeFiles(uintptr(fd))
	if err != nil {
		return fmt.Errorf("worker: %w", err)
	}
	dec := json.NewDecoder(files.fromParent)
	var config link.Config
	if err := dec.Decode(&config); err != nil {
		return fmt.Errorf("worker: reading its settings: %w", err)
	}
	c := &child{
		parent:  link.NewSender(files.toParent, config.Mark, files.copies[0], files.copies[1]),
		calls:   make(chan link.Message, 1),
		files:   files,
		stdin:   stdin{file: os.Stdin},
		answers: map[int]chan link.Message{},
	}
	if err := c.stdin.open(); err != nil {
		return fmt.Errorf("worker: %w", err)
	}
	log.SetOutput(logWriter{c})
	go c.watchMemory(config.Memory)
	go func() {
		c.listen(dec)
		endFamily()
		if config.Scratch != "" {
			_ = os.RemoveAll(config.Scratch) // nobody is left to tell
		}
		os.Exit(0)
	}()
	c.engine = newEngine(config)
	for {
		c.parent.Send(c.call(<-c.calls))
	}
}

// A child is also the engine.Output of every cell.
type child struct {
	engine engine.Engine
	parent *link.Sender
	calls  chan link.Message
	files  *files
	stdin  stdin

	mu          sync.Mutex
	interrupted chan struct{} // closed by an interrupt; new for each cell
	answers     map[int]chan link.Message
	questions   int
}

// listen returns when the parent has gone.
func (c *child) listen(dec *json.Decoder) {
	for {
		var m link.Message
		if dec.Decode(&m) != nil {
			return
		}
		c.mu.Lock()
		switch m.Op {
		case link.Interrupt:
			if c.interrupted != nil && !isClosed(c.interrupted) {
				close(c.interrupted)
			}
		case link.Answer:
			if answer := c.answers[m.ID]; answer != nil {
				answer <- m
			}
		case link.Execute:
			c.interrupted = make(chan struct{})
			c.calls <- m
		default:
			c.calls <- m
		}
		c.mu.Unlock()
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (c *child) call(m link.Message) link.Message {
	done := link.Message{Op: link.Done}
	switch m.Op {
	case link.Execute:
		done.Error = c.execute(m.Cell)
	case link.Complete:
		done.Completion = c.engine.Complete(m.Text, m.Cursor)
	case link.Inspect:
		done.Text = c.engine.Inspect(m.Text, m.Cursor)
	case link.IsComplete:
		done.Text = string(c.engine.IsComplete(m.Text))
	}
	return done
}

func (c *child) execute(cell engine.Cell) *engine.Error {
	c.mu.Lock()
	interrupted := c.interrupted
	c.mu.Unlock()
	if err := errors.Join(c.files.reopen(), c.stdin.renew()); err != nil {
		return engine.Errorf(engine.Failure, "opening the standard streams: %v", err)
	}
	finished := make(chan struct{})
	var helpers sync.WaitGroup
	helpers.Go(func() { c.relayInterrupt(interrupted, finished) })
	helpers.Go(func() { c.serveStdin(interrupted, finished) })
	err := c.engine.Execute(cell, c)
	close(finished)
	helpers.Wait()
	if isClosed(interrupted) && (err == nil || err.Kind != engine.Interrupted) && c.stdin.abandoned {
		return engine.Errorf(engine.Interrupted, "the cell was interrupted while it waited for input")
	}
	return err
}

// relayInterrupt repeats an interrupt until the cell ends, because the first
// may reach the engine before the cell does.
func (c *child) relayInterrupt(interrupted, finished <-chan struct{}) {
	select {
	case <-interrupted:
	case <-finished:
		return
	}
	for {
		c.engine.Interrupt()
		select {
		case <-time.After(100 * time.Millisecond):
		case <-finished:
			return
		}
	}
}

func (c *child) Stream(name, text string) {
	c.parent.Send(link.Message{Op: link.Stream, Name: name, Text: text})
}

func (c *child) Display(d engine.Display) {
	c.parent.Send(link.Message{Op: link.Display, Display: d})
}

func (c *child) Clear(wait bool) { c.parent.Send(link.Message{Op: link.Clear, Wait: wait}) }

func (c *child) Input(prompt string, password bool) (string, error) {
	return c.ask(prompt, password, nil)
}

var errNoAnswer = errors.New("interrupted while waiting for input")

func (c *child) ask(prompt string, password bool, cancel <-chan struct{}) (string, error) {
	answer := make(chan link.Message, 1)
	c.mu.Lock()
	c.questions++
	id, interrupted := c.questions, c.interrupted
	c.answers[id] = answer
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.answers, id)
	}()
	c.parent.Send(link.Message{Op: link.Ask, ID: id, Text: prompt, Password: password})
	select {
	case m := <-answer:
		if m.Error != nil && m.Error.Kind == engine.Interrupted { // it may have overtaken the interrupt itself
			c.engine.Interrupt()
		}
		if m.Error != nil {
			return "", errors.New(m.Error.Message)
		}
		return m.Text, nil
	case <-interrupted:
		c.engine.Interrupt() // before the cell can run on
	case <-cancel:
	}
	return "", errNoAnswer
}

// logWriter sends package log's lines as messages, which keep their place
// among the lines of standard output on every system.
type logWriter struct{ c *child }

func (w logWriter) Write(p []byte) (int, error) {
	w.c.Stream("stderr", string(p))
	return len(p), nil
}
