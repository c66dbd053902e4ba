// Package pluginbuild turns cells into plugins, inside the worker that will load
// them.
//
// The go command builds whatever cells import, and says where it put it. The
// cells themselves go straight to Go's compiler and linker: that is faster,
// and the go command would refuse packages that are all named main, import
// each other, and import one of the kernel's internal packages.
package pluginbuild

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
)

// A Compiler serves one session. It is safe for concurrent use.
type Compiler struct {
	kit     *Kit
	scratch string
	goStamp time.Time
	links   atomic.Int64

	turn     chan struct{} // a lock that a context can give up on, for the rest
	packages map[string]*listed
	module   sessionModule
	pinned   map[string]string // modules whose version can no longer change
}

// New returns a Compiler that keeps its temporary files under scratch.
func New(kit *Kit, scratch string) *Compiler {
	c := &Compiler{kit: kit, scratch: scratch, turn: make(chan struct{}, 1), pinned: map[string]string{}}
	maps.Copy(c.pinned, kit.Linked)
	c.goStamp = c.stampGo()
	return c
}

func (c *Compiler) lock(ctx context.Context) error {
	select {
	case c.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Compiler) unlock() { <-c.turn }

func (c *Compiler) tool(name string) string { return filepath.Join(c.kit.ToolDir, name) }

func (c *Compiler) stampGo() time.Time {
	info, err := os.Stat(c.tool("compile"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// workDir returns a new directory in which to run tools, for the caller to remove.
func (c *Compiler) workDir() (string, error) {
	if !c.stampGo().Equal(c.goStamp) {
		return "", errors.New("the Go installation has changed since this kernel started; restart the kernel")
	}
	if !exists(c.kit.Sources()) {
		return "", errors.New("grundybook's cache was removed since this kernel started; restart the kernel")
	}
	if err := os.MkdirAll(c.scratch, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(c.scratch, "")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// NewestFirst lists the directories in dir, or else its other files.
func NewestFirst(dir string, directories bool) (found []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && e.IsDir() == directories {
			found = append(found, info)
		}
	}
	slices.SortStableFunc(found, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return found
}

// digest names a list of strings.
func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
