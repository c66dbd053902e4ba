// Package release builds the archives that people without Go install from.
package release

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/internal/atomicfile"
	"github.com/grundybook/grundybook/kernel/cmd/internal/live"
	"github.com/grundybook/grundybook/kernel/cmd/internal/setup"
	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
)

const (
	programPackage = pluginbuild.Module + "/kernel/cmd/grundybook"
	enginePackage  = pluginbuild.Module + "/kernel/cmd/internal/live/wasm"
)

// A Platform is a GOOS and a GOARCH.
type Platform struct{ OS, Arch string }

func (p Platform) String() string { return p.OS + "/" + p.Arch }

var (
	platforms = []Platform{
		{"linux", "amd64"}, {"linux", "arm64"},
		{"darwin", "amd64"}, {"darwin", "arm64"},
		{"windows", "amd64"}, {"windows", "arm64"},
	}
	browser = Platform{"js", "wasm"}
)

// Select returns the platforms that match any of the names, or all of them if
// there are no names. A name is a system, an architecture or "system/architecture".
func Select(names []string) ([]Platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p Platform) bool { return p.matches(name) }) {
			return nil, fmt.Errorf("%q is none of the platforms %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p Platform) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, p.matches)
	}), nil
}

func (p Platform) matches(name string) bool {
	return name == p.OS || name == p.Arch || name == p.String()
}

// goCommand runs the go command for the platform and returns what it prints.
// Without cgo the program needs no C library, and loses nothing: cells are
// compiled in a worker that it builds on the user's machine.
func (p Platform) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(cmd.Environ(), "GOOS="+p.OS, "GOARCH="+p.Arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off")
	return pluginbuild.Run(ctx, cmd)
}

// Build writes in dir an archive for each platform, and their checksums, and
// returns the files' paths. The current directory must be in the checkout that
// this program was built from.
func Build(ctx context.Context, dir string, platforms []Platform, log io.Writer) (written []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "grundybook-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	common, err := commonFiles(ctx, platforms, log)
	if err != nil {
		return nil, err
	}
	var sums bytes.Buffer
	for _, p := range platforms {
		fmt.Fprintln(log, "Building for", p)
		name, data, err := p.archive(ctx, common, scratch)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", p, err)
		}
		if err := atomicfile.Write(filepath.Join(dir, name), data); err != nil {
			return nil, err
		}
		written = append(written, filepath.Join(dir, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	sumsFile := filepath.Join(dir, "SHA256SUMS")
	return append(written, sumsFile), atomicfile.Write(sumsFile, sums.Bytes())
}

// commonFiles returns what every archive holds besides its program.
func commonFiles(ctx context.Context, platforms []Platform, log io.Writer) ([]file, error) {
	root, err := checkout(ctx)
	if err != nil {
		return nil, err
	}
	// The chapters are there because the manual links to them.
	manual, err := readFiles(os.DirFS(root), "LICENSE", "NOTICE", "*.md", "environment.yml", "docs", "notebooks/*.md")
	if err != nil {
		return nil, err
	}
	licences, err := thirdPartyLicences(ctx, root, platforms)
	if err != nil {
		return nil, err
	}
	built, err := live.Build(ctx, log)
	var engine []file
	for _, name := range slices.Sorted(maps.Keys(built)) {
		engine = append(engine, file{name: name, data: built[name]})
	}
	return slices.Concat(engine, manual, []file{{name: "THIRD_PARTY_LICENSES.txt", data: licences}}), err
}

func checkout(ctx context.Context) (string, error) {
	out, err := browser.goCommand(ctx, "list", "-m", "-f", "{{.Dir}}", pluginbuild.Module)
	if err != nil {
		return "", errors.Join(errors.New("run this in a checkout of grundybook"), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// readFiles reads the files that match the patterns and those in the folders
// that do, except for Go source.
func readFiles(fsys fs.FS, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(fsys, pattern) // the patterns are well formed
		for _, match := range matches {
			err := fs.WalkDir(fsys, match, func(name string, d fs.DirEntry, err error) error {
				if err != nil || d.IsDir() || path.Ext(name) == ".go" {
					return err
				}
				data, err := fs.ReadFile(fsys, name)
				files = append(files, file{name: name, data: data})
				return err
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// archive builds the program, which the go command stamps with the commit, and
// packs it with the common files.
func (p Platform) archive(ctx context.Context, common []file, scratch string) (name string, data []byte, err error) {
	program, extension, pack := file{name: "grundybook", executable: true}, ".tar.gz", packTar
	if p.OS == "windows" {
		program.name, extension, pack = "grundybook.exe", ".zip", packZip
	}
	built := filepath.Join(scratch, program.name)
	if _, err := p.goCommand(ctx, "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", built, programPackage); err != nil {
		return "", nil, err
	}
	if program.data, err = os.ReadFile(built); err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("grundybook-%s-%s-%s", setup.Version, p.OS, p.Arch)
	var packed bytes.Buffer
	err = pack(&packed, folder, append([]file{program}, common...))
	return folder + extension, packed.Bytes(), err
}
