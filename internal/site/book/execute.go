package book

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/grundybook/grundybook/internal/site/notebook"
	"github.com/grundybook/grundybook/internal/site/runner"
)

// execute gives every chapter its outputs and returns how many it had to run.
// One failure does not stop the others, whose results the next build can use.
func (b *Builder) execute(ctx context.Context, chapters []*chapter) (int, error) {
	if b.results == nil || b.Force {
		b.results = map[string][]byte{}
	}
	var wanted []string
	var jobs []func() error
	for _, c := range chapters {
		if len(c.nb.Code()) == 0 {
			continue
		}
		key := b.fingerprint(c)
		wanted = append(wanted, key)
		if !restoreOutputs(c.nb, b.results[key]) {
			jobs = append(jobs, func() error { return b.run(ctx, c, key) })
		}
	}
	// A file that a cell saves is no reason to build again, or to give up this build.
	b.mu.Lock()
	for _, c := range chapters {
		for _, path := range c.dataFiles {
			delete(b.inputs, path)
		}
	}
	b.mu.Unlock()
	failures := make([]error, len(jobs))
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, job := range jobs {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() {
			failures[i] = job()
			<-slots
		})
	}
	running.Wait()
	for _, c := range chapters {
		for _, path := range c.dataFiles {
			b.watch(path)
		}
	}
	maps.DeleteFunc(b.results, func(key string, _ []byte) bool { return !slices.Contains(wanted, key) })
	if ctx.Err() != nil {
		return 0, errors.New("stopped before the book was built")
	}
	return len(jobs), errors.Join(failures...)
}

func (b *Builder) run(ctx context.Context, c *chapter, key string) error {
	began := time.Now()
	opts := runner.Options{Dir: filepath.Dir(c.path), Timeout: b.Timeout}
	if c.builtIn { // whatever the course saves is not left in the reader's folder
		var err error
		if opts.Dir, err = os.MkdirTemp("", "grundybook-"); err != nil {
			return err
		}
		defer os.RemoveAll(opts.Dir)
	}
	done := func() {}
	opts.Begin = func(cell int) {
		done()
		done = b.timeCell(c.nb.Place(cell))
	}
	err := runner.Run(ctx, c.nb, b.Start, opts)
	done()
	if err != nil {
		if failed, ok := errors.AsType[*runner.CellError](err); ok && c.nb.Cells[failed.Cell].HasTag(notebook.ExerciseTag) {
			return fmt.Errorf("%w\nThe book runs this exercise with its blank, the code after \"// END SOLUTION:\"", err)
		}
		return err
	}
	b.logf("ran %s (%.1f s)", c.path, time.Since(began).Seconds())
	dropRemovedOutputs(c.nb)
	var results []result
	for _, cell := range c.nb.Cells {
		if cell.Type == notebook.Code {
			results = append(results, result{cell.Count, cell.Outputs})
		}
	}
	encoded, err := json.Marshal(results)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.results[key] = encoded
	return err
}

// timeCell says so if the cell at a place is slow, unless done is called first.
func (b *Builder) timeCell(place string) (done func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		select {
		case <-stop:
			return
		case <-time.After(cmp.Or(b.SlowAfter, 10*time.Second)):
		}
		b.logf("%s is still running", place)
		b.mu.Lock()
		b.slow = append(b.slow, place)
		b.mu.Unlock()
		<-stop
		b.mu.Lock()
		defer b.mu.Unlock()
		b.slow = slices.DeleteFunc(b.slow, func(p string) bool { return p == place })
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// A result is what running a code cell added to it. Only the program that
// stored one can find it again, since the engine is part of the fingerprint.
type result struct {
	Count   int
	Outputs []notebook.Output
}

func restoreOutputs(nb *notebook.Notebook, encoded []byte) bool {
	var results []result
	if json.Unmarshal(encoded, &results) != nil || len(results) != len(nb.Code()) {
		return false
	}
	for i, c := range nb.Cells {
		if c.Type == notebook.Code {
			nb.Cells[i].Count, nb.Cells[i].Outputs = results[0].Count, results[0].Outputs
			results = results[1:]
		}
	}
	return true
}

// fingerprint stands for all that a chapter's outputs are known to depend on:
// the engine, the code, and the files that the code names in strings.
func (b *Builder) fingerprint(c *chapter) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q", b.EngineID, c.Name, c.nb.Language())
	for _, cell := range c.nb.Cells {
		if cell.Type != notebook.Code {
			continue
		}
		fmt.Fprintf(h, "%q %q", cell.Source, cell.Metadata["tags"])
		if c.builtIn {
			continue
		}
		for _, path := range stringsIn(cell.Source) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(c.path), path)
			}
			if s := stampOf(path); s != (stamp{}) && s.mode.IsRegular() {
				c.dataFiles = append(c.dataFiles, path)
				fmt.Fprintf(h, "%q", contentID(path, s))
			}
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

// ProgramID changes whenever the running program does.
func ProgramID() string {
	path, err := os.Executable()
	if err != nil {
		return rand.Text()
	}
	f, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer f.Close()
	h := crc32.NewIEEE() // of tens of megabytes, on every build
	size, err := io.Copy(h, f)
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(size, h.Sum32())
}

// contentID changes when a file's content does. It reads only small files.
func contentID(path string, s stamp) string {
	if s.size < 16<<20 {
		if data, err := os.ReadFile(path); err == nil {
			return digest(data)
		}
	}
	return fmt.Sprint(s)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// stringsIn returns the values of the string literals in code.
func stringsIn(code string) []string {
	var values []string
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		_, tok, literal := s.Scan()
		if tok == token.EOF {
			return values
		}
		if value, err := strconv.Unquote(literal); tok == token.STRING && err == nil {
			values = append(values, value)
		}
	}
}
