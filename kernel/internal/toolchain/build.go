package toolchain

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"go/version"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/modfile"

	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
)

const workerPackage = "./kernel/internal/worker/compilingworker"

// Built reports whether the worker exists.
func (t *Toolchain) Built() bool {
	_, err := pluginbuild.Load(t.Kit.Dir)
	return err == nil
}

// Build builds the worker, unless it exists. If another process is building
// it, Build waits for that one.
func (t *Toolchain) Build(ctx context.Context) error {
	err := t.exclusively(ctx, "build", func(scratch string) error {
		if t.Built() {
			return nil
		}
		return t.build(ctx, scratch)
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("building the worker: %w", err)
	}
	return err
}

// Prepare builds the worker if need be, and with warm also what cells commonly
// import. It tells log if it has work to do.
func (t *Toolchain) Prepare(ctx context.Context, warm bool, log io.Writer) error {
	if !t.Built() {
		fmt.Fprintln(log, "Setting up the compiler. This is done once, and can take a few minutes.")
		if err := t.Build(ctx); err != nil {
			return err
		}
	}
	if !warm || t.Warmed() {
		return nil
	}
	fmt.Fprintln(log, "Compiling the packages that cells often import.")
	return t.Warm(ctx)
}

// exclusively does a job that no two processes may do to a kit at once.
func (t *Toolchain) exclusively(ctx context.Context, name string, job func(scratch string) error) error {
	release, err := t.Hold()
	if err != nil {
		return err
	}
	defer release()
	return underLock(ctx, filepath.Join(t.Kit.Dir, name), job)
}

// underLock does a job while it holds the file name.lock, and gives it the empty directory name.tmp.
func underLock(ctx context.Context, name string, job func(scratch string) error) error {
	lock := flock.New(name + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	// The name is fixed so that what a killed job leaves goes with the next one.
	scratch := name + ".tmp"
	defer os.RemoveAll(scratch)
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return err
	}
	return job(scratch)
}

func (t *Toolchain) build(ctx context.Context, scratch string) error {
	kit := t.Kit
	if err := t.extract(); err != nil {
		return err
	}
	program := filepath.Join(scratch, "worker")
	if _, err := pluginbuild.Run(ctx, kit.Go(ctx, scratch, "build", "-trimpath", "-ldflags=-w", "-o", program, workerPackage)); err != nil {
		return err
	}
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return err
	}
	kit.Linked = map[string]string{}
	for _, m := range info.Deps {
		kit.Linked[m.Path] = m.Version
	}
	kit.Linker = fastLinker(ctx, kit.CC, scratch)
	if err := os.Rename(program, kit.Worker()); err != nil {
		return err
	}
	return kit.Save()
}

func (t *Toolchain) extract() error {
	if err := copySources(t.Kit.Sources(), t.sources, nil); err != nil || !version.IsValid(t.Kit.GoVersion) {
		return err
	}
	// A module that needs a newer Go than go.mod names would raise that
	// line, and so change how the worker's own packages compile.
	f, err := readGoMod(t.sources)
	if err != nil {
		return err
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(t.Kit.GoVersion, "go"), "-")
	if err := f.AddGoStmt(number); err != nil {
		return err
	}
	return writeFile(filepath.Join(t.Kit.Sources(), "go.mod"), modfile.Format(f.Syntax))
}

// fastLinker names a linker faster than the system's default with which the C
// compiler can make a shared library, or returns "".
func fastLinker(ctx context.Context, cc, scratch string) string {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" { // elsewhere Go has its own reasons to choose
		return ""
	}
	args := append(strings.Fields(cc), "-fuse-ld=gold", "-shared", "-fPIC", "-o", filepath.Join(scratch, "probe.so"), "-x", "c", "-")
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin = strings.NewReader("int probe;")
	if cmd.Run() != nil {
		return ""
	}
	return "gold"
}

// common are the packages that most notebooks import.
var common = []string{
	"bufio", "cmp", "errors", "fmt", "iter", "maps", "math", "math/big", "math/bits", "math/rand", "math/rand/v2",
	"os", "runtime/cgo", "slices", "sort", "strconv", "strings", "sync", "time",
	pluginbuild.Module + "/kernel/internal/rt", pluginbuild.Module + "/internal/sink",
}

// libraries returns the module's own packages that cells can import.
func libraries(sources fs.FS) (paths []string) {
	for _, pattern := range []string{"gamelib/*.go", "gamelib/*/*.go", "plots/*.go", "plots/*/*.go", "kernel/display/*.go"} {
		files, _ := fs.Glob(sources, pattern) // the pattern is well formed
		for _, file := range files {
			paths = append(paths, path.Join(pluginbuild.Module, path.Dir(file)))
		}
	}
	return slices.Compact(paths)
}

func (t *Toolchain) warmMark() string { return filepath.Join(t.Kit.Dir, "warm") }

// Warmed reports whether Warm has succeeded lately. Go drops from its own cache
// whatever has not been used for five days.
func (t *Toolchain) Warmed() bool {
	info, err := os.Stat(t.warmMark())
	return err == nil && time.Since(info.ModTime()) < 24*time.Hour
}

// Warm compiles the commonly imported packages for plugins, so that the first
// compiled cell need not. The worker must be built.
func (t *Toolchain) Warm(ctx context.Context) error {
	return t.exclusively(ctx, "warm", func(scratch string) error {
		kit, err := pluginbuild.Load(t.Kit.Dir)
		if err != nil || t.Warmed() {
			return err
		}
		if err := pluginbuild.New(kit, scratch).Warm(ctx, slices.Concat(common, libraries(t.sources))...); err != nil {
			return err
		}
		return writeFile(t.warmMark(), nil)
	})
}
