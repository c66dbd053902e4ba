package worker

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/toolchain"
	"github.com/grundybook/grundybook/kernel/internal/worker/link"
)

// backgroundEnv, if "off", stops a kernel from building in the background.
const backgroundEnv = "GRUNDYBOOK_BACKGROUND"

// A launcher knows which program to run cells in: the worker that can compile
// if it is built, and otherwise this one.
type launcher struct {
	opts       Options
	tools      *toolchain.Toolchain // nil if there is none, or none is wanted
	noCompiler string
	close      func()
}

func newLauncher(opts Options) (*launcher, error) {
	l := &launcher{opts: opts, close: func() {}}
	if opts.Mode == engine.Interpret {
		return l, nil
	}
	tools, err := toolchain.Find(opts.Context)
	var release func()
	if err == nil {
		release, err = tools.Hold()
	}
	if err != nil {
		l.noCompiler = err.Error()
		return l, opts.Context.Err()
	}
	l.tools, l.close = tools, sync.OnceFunc(release)
	l.noCompiler = "the compiler is not set up yet; run `grundybook doctor` and restart the kernel"
	switch {
	case opts.Build == BuildFirst:
		if err := tools.Prepare(opts.Context, false, opts.Log); err != nil {
			l.noCompiler = err.Error()
		}
	case opts.Build == BuildMeanwhile && os.Getenv(backgroundEnv) != "off" && (!tools.Built() || !tools.Warmed()):
		l.noCompiler = "the compiler is being set up, which takes a few minutes the first time; " +
			"then restart the kernel once (`grundybook doctor` waits for it, and shows any problem)"
		l.buildMeanwhile()
	}
	if err := opts.Context.Err(); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *launcher) buildMeanwhile() {
	ctx, cancel := context.WithCancel(context.Background())
	var building sync.WaitGroup
	building.Go(func() {
		if err := l.tools.Prepare(ctx, true, io.Discard); err != nil && ctx.Err() == nil {
			fmt.Fprintln(l.opts.Log, "grundybook:", err)
		}
	})
	release := l.close
	l.close = func() {
		cancel()
		building.Wait()
		release()
	}
}

func (l *launcher) start(output *relay) (*process, error) {
	config := link.Config{Mode: l.opts.Mode, Memory: l.opts.Memory}
	if l.tools != nil && l.tools.Built() {
		config.Kit, config.Scratch = l.tools.Kit.Dir, l.tools.Scratch()
		return startProcess(l.tools.Kit.Worker(), l.opts.Dir, config, output)
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	config.NoCompiler = l.noCompiler
	return startProcess(self, l.opts.Dir, config, output)
}
