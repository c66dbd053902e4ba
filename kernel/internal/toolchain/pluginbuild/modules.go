package pluginbuild

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A sessionModule is the go.mod and go.sum of a session. They begin as the
// kit's, and the kit's sources stay the main module: under any other name or
// version its packages would not be the ones in the worker.
type sessionModule struct {
	mod, sum []byte
	extended bool     // it differs from the kit's
	adopted  []string // the user's go.mod and go.work files that it includes
}

func (c *Compiler) currentModule() (m sessionModule, err error) {
	if m = c.module; m.mod == nil {
		m.mod, m.sum, err = readModule(c.kit.Sources())
	}
	return m, err
}

func readModule(dir string) (mod, sum []byte, err error) {
	if mod, err = os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
		sum, err = os.ReadFile(filepath.Join(dir, "go.sum"))
	}
	return mod, sum, err
}

// Get makes a module's packages available to Export and Plugin. Without a
// version it takes the latest, or the one that the session already uses.
func (c *Compiler) Get(ctx context.Context, moduleAtVersion string) error {
	path, version, _ := strings.Cut(moduleAtVersion, "@")
	if module.CheckImportPath(path) != nil || strings.ContainsAny(version, " \t") || version == "none" {
		return fmt.Errorf("%q is not a module and version, such as github.com/google/uuid@v1.6.0", moduleAtVersion)
	}
	if err := c.lock(ctx); err != nil {
		return err
	}
	defer c.unlock()
	if within(path, Module) {
		return nil
	}
	for pinned, have := range c.pinned {
		if path == pinned && (version == "" || version == have) {
			return nil
		}
		if path == pinned && module.CanonicalVersion(version) == version {
			return c.conflict(moduleAtVersion, pinned, version)
		}
	}
	next, err := c.currentModule()
	if err != nil {
		return err
	}
	next.extended = true
	if _, next, err = c.goWith(ctx, next, "get", moduleAtVersion); err == nil {
		c.module = next
	}
	return err
}

func within(path, module string) bool { return path == module || strings.HasPrefix(path, module+"/") }

// goWith runs a go command against m, and returns what it has made of m.
func (c *Compiler) goWith(ctx context.Context, m sessionModule, verb string, args ...string) ([]byte, sessionModule, error) {
	dir, err := c.workDir()
	if err != nil {
		return nil, m, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "go.mod")
	if err := errors.Join(os.WriteFile(file, m.mod, 0o600), os.WriteFile(filepath.Join(dir, "go.sum"), m.sum, 0o600)); err != nil {
		return nil, m, err
	}
	out, goErr := Run(ctx, c.kit.Go(ctx, dir, append([]string{verb, "-modfile=" + file}, args...)...))
	if m.mod, m.sum, err = readModule(dir); err == nil {
		err = c.checkPins(m, args[len(args)-1]) // a conflict explains whatever else went wrong
	}
	if err == nil {
		err = goErr
	}
	return out, m, err
}

// checkPins fails if m has changed the version of a module that is in use.
func (c *Compiler) checkPins(m sessionModule, subject string) error {
	f, err := modfile.Parse("go.mod", m.mod, nil)
	if err != nil {
		return err
	}
	for _, r := range f.Replace {
		if have, ok := c.pinned[r.Old.Path]; ok && (r.Old.Version == "" || r.Old.Version == have) {
			return c.conflict(subject, r.Old.Path, "replaced by "+r.New.String())
		}
	}
	for _, r := range f.Require {
		if have, ok := c.pinned[r.Mod.Path]; ok && have != r.Mod.Version {
			return c.conflict(subject, r.Mod.Path, r.Mod.Version)
		}
	}
	return nil
}

func (c *Compiler) conflict(subject, path, wanted string) error {
	if have, ok := c.kit.Linked[path]; ok {
		return fmt.Errorf("%s needs %s %s, but the kernel is built with %s, and a program can hold only one version of a module",
			subject, path, wanted, have)
	}
	return fmt.Errorf("%s needs %s %s, but this session has already loaded %s; restart the kernel to change it",
		subject, path, wanted, c.pinned[path])
}

// moduleFor returns a module that provides the packages: the session's, joined
// if need be by the user's own.
func (c *Compiler) moduleFor(paths []string) (sessionModule, error) {
	m, err := c.currentModule()
	if err != nil {
		return m, err
	}
	f, err := modfile.Parse("go.mod", m.mod, nil)
	if err != nil {
		return m, err
	}
	for _, path := range paths {
		first, _, _ := strings.Cut(path, "/")
		plain := !strings.Contains(first, ".")
		if within(path, Module) || plain && exists(filepath.Join(c.kit.GoRoot, "src", path)) || c.isLinked(path) {
			continue
		}
		required := slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return within(path, r.Mod.Path) })
		ws, err := findWorkspace()
		switch {
		case err != nil && !required:
			return m, err
		case err == nil && ws.provides(path) && !slices.Contains(m.adopted, ws.file):
			if err := ws.addTo(f, c.kit.Sources()); err != nil {
				return m, err
			}
			m.mod, m.sum = modfile.Format(f.Syntax), slices.Concat(m.sum, ws.sums)
			m.adopted = append(slices.Clip(m.adopted), ws.file)
		case !required && plain:
			return m, fmt.Errorf("package %s is not in the standard library, nor in a module in or above the current directory", path)
		case !required:
			return m, fmt.Errorf("no module provides package %s; fetch its module first, with %%get MODULE@VERSION", path)
		}
		m.extended = true
	}
	return m, nil
}

func (c *Compiler) isLinked(path string) bool {
	for linked := range c.kit.Linked {
		if within(path, linked) {
			return true
		}
	}
	return false
}
