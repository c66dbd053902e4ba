package pluginbuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/grundybook/grundybook/internal/atomicfile"
)

// A listed package is one that the go command has built for plugins.
type listed struct {
	ImportPath, Export, BuildID string
	Imports                     []string
	Name, Dir                   string
	Module                      *listedModule

	shared bool   // the same in every session with this kit
	stamp  string // of its files, if the user can edit them
}

type listedModule struct {
	Path, Version string
	Replace       *struct{ Version string }
}

// editable reports whether p comes from a directory of the user's.
func (p *listed) editable() bool {
	return p.Module != nil && p.Module.Replace != nil && p.Module.Replace.Version == ""
}

func stampDir(dir string) string {
	var parts []string
	for _, f := range NewestFirst(dir, false) {
		parts = append(parts, fmt.Sprint(f.Name(), f.Size(), f.ModTime()))
	}
	return digest(parts...)
}

// Export returns the file that holds a package's export data. The package may
// be standard, from a module that was got, or from the user's own module.
func (c *Compiler) Export(ctx context.Context, importPath string) (string, error) {
	if importPath == "unsafe" {
		return "", errors.New("package unsafe has no export data")
	}
	if err := c.lock(ctx); err != nil {
		return "", err
	}
	defer c.unlock()
	deps, err := c.resolve(ctx, []string{importPath})
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(deps, func(p *listed) bool { return p.editable() && stampDir(p.Dir) != p.stamp }) {
		if err := c.list(ctx, []string{importPath}); err != nil { // it fails if their code differs
			return "", err
		}
	}
	if c.packages[importPath].Name == "main" {
		return "", fmt.Errorf("%q is a program, not an importable package", importPath)
	}
	return c.packages[importPath].Export, nil
}

// Warm builds ahead of time those of the packages that are not built already.
func (c *Compiler) Warm(ctx context.Context, paths ...string) error {
	if err := c.lock(ctx); err != nil {
		return err
	}
	defer c.unlock()
	c.recall()
	return c.list(ctx, paths)
}

// resolve returns the given packages and all that they depend on.
func (c *Compiler) resolve(ctx context.Context, paths []string) ([]*listed, error) {
	c.recall()
	deps, missing := c.closure(paths)
	if len(missing) == 0 {
		return deps, nil
	}
	for _, path := range missing {
		if err := module.CheckImportPath(path); err != nil {
			return nil, err
		}
		if slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, path) || strings.Contains(path, "...") {
			return nil, fmt.Errorf("%q is not a package", path)
		}
	}
	if err := c.list(ctx, missing); err != nil {
		return nil, err
	}
	if deps, missing = c.closure(paths); len(missing) > 0 {
		return nil, fmt.Errorf("package %s has no Go files to build", missing[0])
	}
	return deps, nil
}

// closure also returns those of paths that are not wholly built: never, or
// not since Go's own cache was cleaned.
func (c *Compiler) closure(paths []string) (deps []*listed, missing []string) {
	built := map[string]bool{"unsafe": true, "C": true}
	var visit func(path string) bool
	visit = func(path string) bool {
		ok, seen := built[path]
		if seen {
			return ok
		}
		p := c.packages[path]
		if ok = p != nil && exists(p.Export); ok {
			for _, imported := range p.Imports {
				ok = visit(imported) && ok
			}
			deps = append(deps, p)
		}
		built[path] = ok
		return ok
	}
	for _, path := range paths {
		if !visit(path) {
			missing = append(missing, path)
		}
	}
	return deps, missing
}

// list builds packages and their dependencies, and notes where they are.
func (c *Compiler) list(ctx context.Context, paths []string) error {
	next, err := c.moduleFor(paths)
	if err != nil {
		return err
	}
	args := []string{"-export", "-deps", "-trimpath", "-buildmode=plugin", "-json=ImportPath,Export,BuildID,Imports,Name,Dir,Module"}
	if next.extended {
		args = append(args, "-mod=mod")
	}
	out, next, err := c.goWith(ctx, next, "list", append(args, paths...)...)
	if err != nil {
		return err
	}
	var found []*listed
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		p := new(listed)
		if err := dec.Decode(p); err != nil {
			return fmt.Errorf("reading the output of go list: %w", err)
		}
		if old := c.packages[p.ImportPath]; old != nil && old.editable() && old.BuildID != p.BuildID {
			return fmt.Errorf("package %s has changed since this kernel loaded it; restart the kernel to use the new code", p.ImportPath)
		}
		found = append(found, p)
	}
	c.module = next
	for _, p := range found { // dependencies come first
		c.note(p)
	}
	c.remember()
	return nil
}

func (c *Compiler) note(p *listed) {
	m := p.Module
	p.shared = m == nil || m.Path == Module || m.Replace == nil && c.kit.Linked[m.Path] == m.Version
	for _, imported := range p.Imports {
		if dep := c.packages[imported]; dep != nil && !dep.shared {
			p.shared = false
		}
	}
	if p.editable() {
		p.stamp = stampDir(p.Dir)
	} else if m != nil && m.Path != Module && m.Replace == nil {
		c.pinned[m.Path] = m.Version
	}
	c.packages[p.ImportPath] = p
}

// The record of shared packages saves later sessions from running go list.
func (c *Compiler) record() string { return filepath.Join(c.kit.Dir, "packages.json") }

func (c *Compiler) readRecord() map[string]*listed {
	packages := map[string]*listed{}
	if data, err := os.ReadFile(c.record()); err != nil || json.Unmarshal(data, &packages) != nil {
		return map[string]*listed{}
	}
	for _, p := range packages {
		p.shared = true
	}
	return packages
}

func (c *Compiler) recall() {
	if c.packages == nil {
		c.packages = c.readRecord()
	}
}

// remember adds to the record. If another kernel writes it at the same moment,
// or it cannot be written, some packages are listed again another day.
func (c *Compiler) remember() {
	all := c.readRecord()
	mine := maps.Clone(c.packages)
	maps.DeleteFunc(mine, func(_ string, p *listed) bool { return !p.shared })
	maps.Copy(all, mine)
	if data, err := json.Marshal(all); err == nil {
		_ = atomicfile.Write(c.record(), data)
	}
}
