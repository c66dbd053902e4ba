package release

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A module is a dependency, with the folders of it that are linked.
type module struct {
	Path, Version, Dir string
	Main               bool
	folders            map[string]bool // of its linked packages, and those above them
}

// linkedModules returns the other modules in the program and the browser's engine.
func linkedModules(ctx context.Context, platforms []Platform) ([]*module, error) {
	modules := map[string]*module{}
	for _, p := range append([]Platform{browser}, platforms...) {
		main := programPackage
		if p == browser {
			main = enginePackage
		}
		out, err := p.goCommand(ctx, "list", "-deps", "-json=ImportPath,Module", main)
		if err != nil {
			return nil, err
		}
		for list := json.NewDecoder(bytes.NewReader(out)); list.More(); {
			var pkg struct {
				ImportPath string
				Module     *module
			}
			if err := list.Decode(&pkg); err != nil {
				return nil, err
			}
			if pkg.Module == nil || pkg.Module.Main {
				continue
			}
			m := modules[pkg.Module.Path]
			if m == nil {
				m = pkg.Module
				m.folders, modules[m.Path] = map[string]bool{".": true}, m
			}
			for dir := path.Join(".", strings.TrimPrefix(pkg.ImportPath, m.Path)); dir != "."; dir = path.Dir(dir) {
				m.folders[dir] = true
			}
		}
	}
	return slices.SortedFunc(maps.Values(modules), func(a, b *module) int { return strings.Compare(a.Path, b.Path) }), nil
}

// licenceNames match a licence, a notice, or a folder of them.
var licenceNames = []string{"LICEN[CS]E*", "licen[cs]es", "COPYING*", "NOTICE*", "PATENTS", "THIRD_PARTY_LICENSES"}

func (m *module) licences() ([]file, error) {
	var patterns []string
	for _, dir := range slices.Sorted(maps.Keys(m.folders)) {
		for _, name := range licenceNames {
			patterns = append(patterns, path.Join(dir, name))
		}
	}
	files, err := readFiles(os.DirFS(m.Dir), patterns...)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("found no licence in the module %s", m.Path)
	}
	return files, err
}

// thirdPartyLicences returns the full text of the licences of everything that a
// release holds: Go, the linked modules and the book's browser libraries.
func thirdPartyLicences(ctx context.Context, root string, platforms []Platform) ([]byte, error) {
	var text bytes.Buffer
	add := func(owner string, files []file) {
		rule := strings.Repeat("=", 78)
		for _, f := range files {
			fmt.Fprintf(&text, "%s\n%s: %s\n%s\n\n%s\n\n", rule, owner, f.name, rule,
				bytes.TrimSpace(bytes.ToValidUTF8(f.data, []byte("?"))))
		}
	}
	modules, err := linkedModules(ctx, platforms)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		files, err := m.licences()
		if err != nil {
			return nil, err
		}
		add(m.Path+" "+m.Version, files)
		// Go has this licence too, but packaged copies of Go do not all keep theirs.
		if m.Path == "golang.org/x/sys" {
			add("Go's standard library and runtime", files)
		}
	}
	vendored := os.DirFS(filepath.Join(root, "internal", "site", "book", "third_party"))
	files, err := readFiles(vendored, "*/LICENSE", "*/*/LICENSE")
	add("The book's browser libraries", files)
	return text.Bytes(), err
}
