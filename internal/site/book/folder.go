package book

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/grundybook/grundybook/internal/atomicfile"
)

// The book's own records, inside its folder. The site works without them.
const (
	stateFolder  = ".grundybook"
	manifestFile = stateFolder + "/manifest.json"
	lockFile     = stateFolder + "/lock"
	resultPrefix = stateFolder + "/outputs-"
)

// A manifest lists the files that the book wrote. No other file is ever
// replaced or removed, nor is one of these once somebody has changed it.
type manifest struct {
	Version int `json:"version"`
	// Files has the digest of each file; during a build, the old and the new.
	Files map[string][]string `json:"files"`
}

// A folder is where a book is written.
type folder struct {
	dir string
	manifest
}

// Write builds the book and brings dir up to date with it. If the build fails,
// the site in dir stays as it was.
func (b *Builder) Write(ctx context.Context, dir string) (*Site, error) {
	b.folder = dir
	if _, err := b.load(); err != nil {
		return nil, err // before there is any folder to tidy away
	}
	f := &folder{dir: dir}
	if err := os.MkdirAll(f.path(stateFolder), 0o777); err != nil {
		return nil, fmt.Errorf("cannot write the book to %s: %w", dir, errors.Unwrap(err))
	}
	lock := flock.New(f.path(lockFile), flock.SetPermissions(0o666))
	// A file system that has no locks is no reason to refuse.
	if locked, err := lock.TryLock(); err == nil && !locked {
		return nil, fmt.Errorf("another grundybook is writing to %s", dir)
	}
	defer lock.Close()
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	b.results = f.readResults()

	site, buildErr := b.Build(ctx)
	files := map[string][]byte{}
	for key, data := range b.results {
		files[resultPrefix+key] = data
	}
	if buildErr != nil {
		return nil, errors.Join(buildErr, f.update(files, resultPrefix))
	}
	if err := f.update(files, resultPrefix); err != nil {
		return nil, err
	}
	maps.Copy(files, site.Files)
	return site, f.update(files, "")
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f *folder) readManifest() error {
	f.manifest = manifest{Version: 1}
	data, err := os.ReadFile(f.path(manifestFile))
	if err == nil {
		err = json.Unmarshal(data, &f.manifest)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s cannot be read, so it is not known which files are the book's; write to a new folder: %w",
			f.path(manifestFile), err)
	case f.Version != 1:
		return fmt.Errorf("%s was written by a newer grundybook; write to a new folder", f.dir)
	case f.Files == nil:
		f.Files = map[string][]string{}
	}
	maps.DeleteFunc(f.Files, func(name string, _ []string) bool { return !filepath.IsLocal(name) })
	return nil
}

func (f *folder) writeManifest() error {
	data, err := json.MarshalIndent(f.manifest, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(f.path(manifestFile), data)
}

func (f *folder) readResults() map[string][]byte {
	results := map[string][]byte{}
	for name := range f.Files {
		if key, ok := strings.CutPrefix(name, resultPrefix); ok {
			results[key], _ = os.ReadFile(f.path(name)) // without it, the notebook runs again
		}
	}
	return results
}

// current returns the digest of what is at name: "" if nothing is, and one
// that matches no content if it is a link, a folder or unreadable.
func (f *folder) current(name string) string {
	info, err := os.Lstat(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err == nil && info.Mode().IsRegular() {
		if data, err := os.ReadFile(f.path(name)); err == nil {
			return digest(data)
		}
	}
	return "not a file"
}

// update writes the files that differ, and removes the book's other files whose
// names have the prefix. If anything is in the way it changes nothing.
func (f *folder) update(files map[string][]byte, prefix string) error {
	var changed, inTheWay []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch now := f.current(name); {
		case now == digest(files[name]):
		case now == "", slices.Contains(f.Files[name], now), strings.HasPrefix(name, resultPrefix):
			changed = append(changed, name)
		default:
			inTheWay = append(inTheWay, f.path(name))
		}
	}
	if inTheWay != nil {
		return fmt.Errorf("the book will not replace files that it did not write, or that were edited since; "+
			"move them, or write to another folder:\n  %s",
			strings.Join(inTheWay, "\n  "))
	}
	// The manifest goes first, so that a build that is cut short disowns nothing.
	for _, name := range changed {
		f.Files[name] = append(f.Files[name], digest(files[name]))
	}
	if err := f.writeManifest(); err != nil {
		return err
	}
	for _, name := range changed {
		if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Write(f.path(name), files[name]); err != nil {
			return err
		}
	}
	for name, digests := range f.Files {
		if data, wanted := files[name]; wanted {
			f.Files[name] = []string{digest(data)}
		} else if strings.HasPrefix(name, prefix) {
			if err := f.remove(name, digests); err != nil {
				return err
			}
		}
	}
	return f.writeManifest()
}

// remove removes a file if it is as the book wrote it, and the folders that
// this leaves empty.
func (f *folder) remove(name string, digests []string) error {
	delete(f.Files, name)
	if !slices.Contains(digests, f.current(name)) {
		return nil
	}
	if err := os.Remove(f.path(name)); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.path(dir)); err != nil || !info.IsDir() || os.Remove(f.path(dir)) != nil {
			break
		}
	}
	return nil
}
