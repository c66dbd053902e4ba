package toolchain

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/grundybook/grundybook"
	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
)

// wasmCache is the directory of the cache that holds programs for browsers.
const wasmCache = "browser-engines"

// Wasm is a program for browsers, with the wasm_exec.js of the Go that built it.
type Wasm struct{ Gzipped, Support []byte }

// BuildWasm compiles one of this module's programs to WebAssembly, unless the
// cache has it. It needs no C compiler, and tells log if it has to build.
func BuildWasm(ctx context.Context, pkg string, log io.Writer) (*Wasm, error) {
	cache, err := openCache()
	if err != nil {
		return nil, err
	}
	id, err := fingerprint(grundybook.Sources, pkg+"\n")
	if err != nil {
		return nil, err
	}
	engines := filepath.Join(cache, wasmCache)
	program, support := filepath.Join(engines, id, "program.wasm.gz"), filepath.Join(engines, id, "wasm_exec.js")
	w := new(Wasm)
	err = underLock(ctx, filepath.Join(engines, "build"), func(scratch string) (err error) {
		if w.Gzipped, err = os.ReadFile(program); err == nil {
			if w.Support, err = os.ReadFile(support); err == nil {
				return nil
			}
		}
		if w, err = compileWasm(ctx, pkg, scratch, log); err != nil {
			return err
		}
		for i, old := range pluginbuild.NewestFirst(engines, true) {
			if i >= KeptWorkers { // scratch is the newest, and holds the place of the new one
				_ = os.RemoveAll(filepath.Join(engines, old.Name())) // it is tried again next time
			}
		}
		return errors.Join(writeFile(support, w.Support), writeFile(program, w.Gzipped))
	})
	return w, err
}

func compileWasm(ctx context.Context, pkg, scratch string, log io.Writer) (*Wasm, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("there is no go command on the PATH; install Go (https://go.dev/dl/), " +
			"or use a release archive, which has the engine ready built")
	}
	fmt.Fprintln(log, "Building the engine for browsers. This is done once, and may take a few minutes.")
	if err := copySources(scratch, grundybook.Sources, nil); err != nil {
		return nil, err
	}
	goCommand := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir = scratch
		cmd.Env = append(cmd.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0",
			"GOWORK=off", "GO111MODULE=on", "GOFLAGS=-buildvcs=false")
		return pluginbuild.Run(ctx, cmd)
	}
	if err := slimInterpreter(scratch, goCommand); err != nil {
		return nil, err
	}
	if err := slimFonts(scratch, goCommand); err != nil {
		return nil, err
	}
	if _, err := goCommand("build", "-trimpath", "-ldflags=-s -w", "-o", "program.wasm", pkg); err != nil {
		return nil, err
	}
	root, err := goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	support, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(filepath.Join(scratch, "program.wasm"))
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = z.Write(program)
	err = errors.Join(err, z.Close())
	return &Wasm{packed.Bytes(), support}, err
}

// slimInterpreter makes the module in dir use a copy of gomacro without its
// tables of the standard library and of itself. Cells reach only the tables of
// package bindings, and the others would link megabytes that every reader
// downloads, net/http among them.
func slimInterpreter(dir string, goCommand func(...string) ([]byte, error)) error {
	isTable := func(name string) bool {
		folder, file := path.Split(name)
		return file == "x_package.go" || (folder == "imports/" || folder == "imports/thirdparty/") && file != "a_package.go"
	}
	return useCopy(dir, "_gomacro", "github.com/cosmos72/gomacro", isTable, goCommand)
}

// standIns gives, for each font that the program does without, the one that
// takes its place. A browser sets a figure's text itself, so the fonts are there
// only to measure it, and each is 200 KB to download.
var standIns = map[string]string{
	"monobold": "monoregular", "monoitalic": "monoregular", "monobolditalic": "monoregular",
	"sansitalic": "sansregular", "sansbolditalic": "sansbold",
	"serifitalic": "serifregular", "serifbolditalic": "serifbold",
}

// slimFonts makes the module in dir use a copy of gonum/plot's fonts with the [standIns].
func slimFonts(dir string, goCommand func(...string) ([]byte, error)) error {
	const module, folder = "codeberg.org/go-fonts/liberation", "_fonts"
	isLeftOut := func(name string) bool { return standIns[strings.TrimPrefix(path.Dir(name), "liberation")] != "" }
	if err := useCopy(dir, folder, module, isLeftOut, goCommand); err != nil {
		return err
	}
	for font, other := range standIns {
		source := fmt.Appendf(nil, "package liberation%s\n\nimport other %q\n\nvar TTF = other.TTF\n", font, module+"/liberation"+other)
		if err := writeFile(filepath.Join(dir, folder, "liberation"+font, "data.go"), source); err != nil {
			return err
		}
	}
	return nil
}

// useCopy makes the module in dir use a copy of another, in folder, without the files that skip names.
func useCopy(dir, folder, module string, skip func(name string) bool, goCommand func(...string) ([]byte, error)) error {
	out, err := goCommand("mod", "download", "-json", module)
	if err != nil {
		return err
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(out, &downloaded); err != nil {
		return err
	}
	if err := copySources(filepath.Join(dir, folder), os.DirFS(downloaded.Dir), skip); err != nil {
		return err
	}
	_, err = goCommand("mod", "edit", "-replace", module+"=./"+folder)
	return err
}

// copySources copies sources to dir, except those that skip, if not nil, names.
func copySources(dir string, sources fs.FS, skip func(name string) bool) error {
	return eachSource(sources, func(name string, data []byte) error {
		if skip != nil && skip(name) {
			return nil
		}
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		return os.WriteFile(file, data, 0o600)
	})
}
