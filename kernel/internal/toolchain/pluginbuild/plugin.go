package pluginbuild

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/grundybook/grundybook/internal/engine"
)

const (
	// CellCacheSize bounds the directory of compiled cells, in bytes.
	CellCacheSize = 1 << 30
	// pruneEvery is how many plugins are linked between checks of that bound.
	pruneEvery = 16
)

// An archive is a compiled package.
type archive struct {
	path string
	id   string // changes with its code, and with any code that it depends on
	file string
}

// Plugin returns a plugin made of pkgs, which come in dependency order and end
// with its main package. A compiler's complaints are the text of the error.
func (c *Compiler) Plugin(ctx context.Context, pkgs []engine.Package) (string, error) {
	if len(pkgs) == 0 {
		return "", errors.New("a plugin needs a package")
	}
	archives, err := c.plan(ctx, pkgs)
	if err != nil {
		return "", err
	}
	main := archives[pkgs[len(pkgs)-1].Path]
	plugin := filepath.Join(c.kit.Cells(), main.id+".so")
	if touch(plugin) {
		return plugin, nil
	}
	dir, err := c.workDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := os.MkdirAll(c.kit.Cells(), 0o700); err != nil {
		return "", err
	}
	var config strings.Builder // where the compiler and the linker find each package
	for path, a := range archives {
		if path != main.path {
			fmt.Fprintf(&config, "packagefile %s=%s\n", path, a.file)
		}
	}
	if err := write(dir, "importcfg", config.String()); err != nil {
		return "", err
	}
	for _, pkg := range pkgs {
		if err := c.compile(ctx, dir, pkg, archives[pkg.Path]); err != nil {
			return "", err
		}
	}
	if err := c.link(ctx, dir, main, plugin); err != nil {
		return "", err
	}
	if c.links.Add(1)%pruneEvery == 1 {
		go prune(c.kit.Cells(), CellCacheSize)
	}
	return plugin, nil
}

// plan returns the archives of pkgs, built or not, and of all their
// dependencies, by import path.
func (c *Compiler) plan(ctx context.Context, pkgs []engine.Package) (map[string]archive, error) {
	archives := map[string]archive{}
	imports := []string{"runtime", "runtime/cgo"} // the linker adds these
	for _, pkg := range pkgs {
		for _, path := range pkg.Imports {
			if _, given := archives[path]; !given {
				imports = append(imports, path)
			}
		}
		archives[pkg.Path] = archive{}
	}
	if err := c.lock(ctx); err != nil {
		return nil, err
	}
	slices.Sort(imports)
	deps, err := c.resolve(ctx, slices.Compact(imports))
	c.unlock()
	if err != nil {
		return nil, err
	}
	for _, p := range deps {
		// A build ID need not change with an indirect dependency.
		parts := []string{p.BuildID}
		for _, path := range p.Imports {
			parts = append(parts, archives[path].id)
		}
		archives[p.ImportPath] = archive{p.ImportPath, digest(parts...), p.Export}
	}
	for _, pkg := range pkgs {
		parts := []string{filepath.Base(c.kit.Dir), pkg.Path, pkg.Source}
		for _, path := range slices.Sorted(slices.Values(pkg.Imports)) {
			parts = append(parts, archives[path].id)
		}
		id := digest(parts...)
		archives[pkg.Path] = archive{pkg.Path, id, filepath.Join(c.kit.Cells(), id+".a")}
	}
	return archives, nil
}

func (c *Compiler) compile(ctx context.Context, dir string, pkg engine.Package, target archive) error {
	if touch(target.file) {
		return nil
	}
	if err := write(dir, "cell.go", pkg.Source); err != nil {
		return err
	}
	args := []string{"-o", "cell.a", "-p", pkg.Path, "-importcfg", "importcfg", "-trimpath", dir + "=>",
		"-dynlink", "-complete", "-nolocalimports", "-dwarf=false", "-pack"}
	if lang := version.Lang(c.kit.GoVersion); lang != "" {
		args = append(args, "-lang="+lang)
	}
	if _, err := Run(ctx, c.toolCommand(ctx, dir, "compile", append(args, "cell.go"))); err != nil {
		return err
	}
	object := filepath.Join(dir, "cell.a")
	if err := renameTables(object, object, pluginTables, hiddenTables(target.id)); err != nil {
		return err
	}
	return os.Rename(object, target.file)
}

func (c *Compiler) link(ctx context.Context, dir string, main archive, plugin string) error {
	if err := renameTables(main.file, filepath.Join(dir, "main.a"), hiddenTables(main.id), pluginTables); err != nil {
		return err
	}
	args := []string{"-o", "cell.so", "-importcfg", "importcfg", "-buildmode=plugin", "-pluginpath", main.path,
		"-installsuffix", "dynlink", "-s", "-w", "-extld", c.kit.CC}
	if c.kit.Linker != "" {
		args = append(args, "-extldflags=-fuse-ld="+c.kit.Linker)
	}
	cmd := c.toolCommand(ctx, dir, "link", append(args, "main.a"))
	cmd.Env = append(cmd.Env, "GOROOT=") // as -trimpath does
	if _, err := Run(ctx, cmd); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, "cell.so"), plugin)
}

// toolCommand spends memory, which a tool holds only briefly, to save time.
func (c *Compiler) toolCommand(ctx context.Context, dir, tool string, args []string) *exec.Cmd {
	cmd := c.kit.command(ctx, dir, c.tool(tool), args...)
	cmd.Env = append(cmd.Env, "GOGC=400")
	return cmd
}

func write(dir, name, text string) error {
	return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)
}

// touch reports whether a file is in the cache, and marks it as used.
func touch(file string) bool {
	now := time.Now()
	return os.Chtimes(file, now, now) == nil
}

// prune removes the least recently used files of dir until size bytes remain.
// It spares those of the last minute, which some kernel may be about to open.
func prune(dir string, size int64) {
	for _, f := range NewestFirst(dir, false) {
		if size -= f.Size(); size < 0 && time.Since(f.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, f.Name())) // another kernel may have
		}
	}
}
