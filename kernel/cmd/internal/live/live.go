// Package live supplies the engine that runs in a book's pages: the kernel's
// session compiled to WebAssembly, from package wasm below.
package live

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/grundybook/grundybook"
	"github.com/grundybook/grundybook/kernel/internal/toolchain"
)

// The engine's two files, which must come from the same Go.
const (
	engineFile  = "grundybook-engine.wasm.gz"
	supportFile = "wasm_exec.js"
)

// Engine returns a function that supplies the engine's files by name. They are
// taken from beside the executable, where a release archive has them, or else
// built once and cached; log is told of a build. With them comes the notice
// that whoever publishes the engine owes to its dependencies.
func Engine(log io.Writer) func(context.Context) (map[string][]byte, error) {
	return func(ctx context.Context) (map[string][]byte, error) {
		files, err := besideExecutable()
		if err != nil {
			if files, err = Build(ctx, log); err != nil {
				return nil, err
			}
		}
		files["NOTICE.txt"], err = grundybook.Sources.ReadFile("NOTICE")
		return files, err
	}
}

// Build returns the engine's two files, which a release archive carries beside
// the executable. They are made from this program's own sources.
func Build(ctx context.Context, log io.Writer) (map[string][]byte, error) {
	wasm, err := toolchain.BuildWasm(ctx, "./kernel/cmd/internal/live/wasm", log)
	if err != nil {
		return nil, fmt.Errorf("building the engine for browsers: %w", err)
	}
	return map[string][]byte{engineFile: wasm.Gzipped, supportFile: wasm.Support}, nil
}

func besideExecutable() (map[string][]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	files := map[string][]byte{}
	for _, name := range []string{engineFile, supportFile} {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(self), name))
		if err != nil {
			return nil, err
		}
		files[name] = data
	}
	return files, nil
}
