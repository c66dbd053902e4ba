// Package sessionworker puts a session in a worker process.
package sessionworker

import (
	"fmt"
	"os"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/native"
	"github.com/grundybook/grundybook/kernel/internal/session"
	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
	"github.com/grundybook/grundybook/kernel/internal/worker/link"
	"github.com/grundybook/grundybook/kernel/internal/worker/workerside"
)

// ServeIfWorker does not return if this process was started as a worker. A
// test that starts workers calls it first in TestMain.
func ServeIfWorker() {
	if workerside.Started() {
		fmt.Fprintln(os.Stderr, Serve(nil))
		os.Exit(1)
	}
}

// Serve makes this process a worker, and returns only if it cannot. The program
// that package toolchain builds passes open; without it, cells are interpreted.
func Serve(open native.Opener) error {
	os.Args = os.Args[:1] // a cell is a program that was given no arguments
	return workerside.Serve(func(config link.Config) engine.Engine {
		if open == nil {
			return session.New(session.Options{Mode: config.Mode, NoCompiler: config.NoCompiler})
		}
		kit, err := pluginbuild.Load(config.Kit)
		if err != nil {
			return session.New(session.Options{Mode: config.Mode, NoCompiler: err.Error() + "; restart the kernel"})
		}
		return session.New(session.Options{Mode: config.Mode, Compiler: pluginbuild.New(kit, config.Scratch), Open: open})
	})
}
