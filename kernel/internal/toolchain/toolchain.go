// Package toolchain finds Go and a C compiler, and builds with them the worker
// that can compile cells.
//
// A plugin loads only into a program built by the same Go from the same
// sources at the same paths. So the worker is built on the user's machine, with
// -trimpath, from the sources that this program embeds, and is kept in the
// user's cache under a name that changes with either.
package toolchain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/grundybook/grundybook"
	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
)

// A Toolchain is a Go installation that can build plugins, and the place in the
// cache of the worker that it builds.
type Toolchain struct {
	// Kit is complete only once [Toolchain.Built] is true.
	Kit     pluginbuild.Kit
	cache   string
	sources fs.FS
}

// Find returns the toolchain on the PATH. Its error says what to install.
func Find(ctx context.Context) (*Toolchain, error) { return find(ctx, grundybook.Sources) }

func find(ctx context.Context, sources fs.FS) (*Toolchain, error) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" && runtime.GOOS != "freebsd" {
		return nil, fmt.Errorf("cells cannot be compiled on %s, where Go has no plugins; on Windows, run the kernel under WSL", runtime.GOOS)
	}
	goMod, err := readGoMod(sources)
	if err != nil {
		return nil, err
	}
	least := goMod.Go.Version
	install := fmt.Sprintf("install Go %s or later (https://go.dev/dl/) and restart the kernel", least)
	program, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("there is no go command on the PATH; " + install)
	}
	cache, err := openCache()
	if err != nil {
		return nil, err
	}
	env, err := goEnv(ctx, program, cache, least)
	if err != nil {
		return nil, fmt.Errorf("%s does not work (%w); %s", program, err, install)
	}
	goVersion, _, _ := strings.Cut(env["GOVERSION"], " ")
	if version.IsValid(goVersion) && version.Compare(goVersion, "go"+least) < 0 {
		return nil, fmt.Errorf("%s is %s; %s", program, goVersion, install)
	}
	cc := cmp.Or(strings.TrimSpace(env["CC"]), "cc")
	if _, err := exec.LookPath(strings.Trim(strings.Fields(cc)[0], `"'`)); err != nil {
		how := "for example with `sudo apt install gcc` or `sudo dnf install gcc`"
		if runtime.GOOS == "darwin" {
			how = "with `xcode-select --install`"
		}
		return nil, fmt.Errorf("there is no C compiler (%s) on the PATH; install one, %s, and restart the kernel", cc, how)
	}
	kit := pluginbuild.Kit{GoVersion: goVersion, GoRoot: env["GOROOT"], ToolDir: env["GOTOOLDIR"], CC: cc}
	kit.Tags = buildTags(env["GOFLAGS"])
	for _, name := range pinnedEnv {
		kit.Env = append(kit.Env, name+"="+env[name])
	}
	id, err := fingerprint(sources, fmt.Sprintln(env["GOVERSION"], kit.GoRoot, kit.ToolDir, kit.Env, kit.Tags))
	kit.Dir = filepath.Join(cache, "workers", id)
	return &Toolchain{Kit: kit, cache: cache, sources: sources}, err
}

// pinnedEnv are the settings that a worker and its plugins must agree on.
var pinnedEnv = []string{"CC", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOFIPS140"}

var tagsFlag = regexp.MustCompile(`(?:^|\s)(?:'--?tags=([^']*)'|"--?tags=([^"]*)"|--?tags=(\S*))`)

// buildTags returns the tags that the go command would take from GOFLAGS. Its
// other flags are not passed on: a worker and its plugins need their own.
func buildTags(goflags string) (tags string) {
	for _, m := range tagsFlag.FindAllStringSubmatch(goflags, -1) {
		tags = strings.Join(strings.Fields(m[1]+m[2]+m[3]), ",")
	}
	return tags
}

func readGoMod(sources fs.FS) (*modfile.File, error) {
	data, err := fs.ReadFile(sources, "go.mod")
	if err != nil {
		return nil, err
	}
	return modfile.Parse("go.mod", data, nil)
}

// goEnv asks the go command about itself, in a module that needs the given
// version: an older Go then switches to a newer one, if it is set up to.
func goEnv(ctx context.Context, program, cache, least string) (map[string]string, error) {
	dir := filepath.Join(cache, "go-probe", least)
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err != nil {
		if err := writeFile(filepath.Join(dir, "go.mod"), []byte("module probe\n\ngo "+least+"\n")); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	args := append([]string{"env", "-json", "GOVERSION", "GOROOT", "GOTOOLDIR", "GOFLAGS"}, pinnedEnv...)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GO111MODULE=on", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	out, err := pluginbuild.Run(ctx, cmd)
	if err != nil {
		return nil, err
	}
	var env map[string]string
	return env, json.Unmarshal(out, &env)
}

// fingerprint names what is built from sources with the given settings.
func fingerprint(sources fs.FS, settings string) (string, error) {
	h := sha256.New()
	fmt.Fprint(h, settings)
	err := eachSource(sources, func(name string, data []byte) error {
		fmt.Fprintln(h, name, len(data))
		_, err := h.Write(data)
		return err
	})
	return hex.EncodeToString(h.Sum(nil)[:12]), err
}

// eachSource visits the files that a worker is built from, in a fixed order.
func eachSource(sources fs.FS, visit func(name string, data []byte) error) error {
	return fs.WalkDir(sources, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(sources, name)
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}
