package toolchain

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/grundybook/grundybook/internal/atomicfile"
	"github.com/grundybook/grundybook/kernel/internal/toolchain/pluginbuild"
)

// KeptWorkers is how many workers the cache keeps, besides any that are in use.
const KeptWorkers = 3

// The cache has these directories, and leaves any others alone.
var cacheDirs = []string{"workers", "compiled-cells", "worker-scratch", "go-probe", wasmCache}

// CacheDir returns where the cache is, or would be.
func CacheDir() (string, error) {
	if dir := os.Getenv("GRUNDYBOOK_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no place for a cache (%w); set GRUNDYBOOK_CACHE to a directory", err)
	}
	return filepath.Join(dir, "grundybook"), nil
}

// openCache makes sure that nobody else can read the user's cells in the
// cache, or put programs in it.
func openCache() (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	for _, name := range cacheDirs {
		dir := filepath.Join(cache, name)
		if err = os.MkdirAll(dir, 0o700); err == nil {
			err = makePrivate(dir)
		}
		if err != nil {
			return "", fmt.Errorf("the cache cannot be used (%w); set GRUNDYBOOK_CACHE to a directory of your own", err)
		}
	}
	return cache, nil
}

func writeFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(file, data)
}

// Scratch returns the name of a new directory for one worker's temporary files.
// It is beside the cache's other files, so that they can be moved into place.
func (t *Toolchain) Scratch() string { return filepath.Join(t.cache, "worker-scratch", rand.Text()) }

func useLock(kit string) *flock.Flock { return flock.New(filepath.Join(kit, "use.lock")) }

// Hold keeps the worker in the cache until release is called or this process
// ends, and removes the least recently used ones.
func (t *Toolchain) Hold() (release func(), err error) {
	// This lock keeps a kit from being removed between its creation and its own.
	all := flock.New(filepath.Join(t.cache, "workers", "all.lock"))
	if err := all.Lock(); err != nil {
		return nil, err
	}
	defer all.Close()
	now, use := time.Now(), useLock(t.Kit.Dir)
	if err := os.MkdirAll(t.Kit.Dir, 0o700); err != nil {
		return nil, err
	}
	if err := errors.Join(os.Chtimes(t.Kit.Dir, now, now), use.RLock()); err != nil {
		return nil, err
	}
	for i, kit := range pluginbuild.NewestFirst(filepath.Join(t.cache, "workers"), true) {
		if i >= KeptWorkers {
			_ = removeKit(filepath.Join(t.cache, "workers", kit.Name())) // it is tried again next time
		}
	}
	for _, dir := range pluginbuild.NewestFirst(filepath.Join(t.cache, "worker-scratch"), true) {
		if time.Since(dir.ModTime()) > 24*time.Hour { // left by a power cut
			_ = os.RemoveAll(filepath.Join(t.cache, "worker-scratch", dir.Name()))
		}
	}
	return func() { _ = use.Close() }, nil
}

func removeKit(dir string) error {
	use := useLock(dir)
	if _, err := os.Stat(use.Path()); err != nil {
		return fmt.Errorf("%s is not one of the kernel's", dir)
	}
	if free, err := use.TryLock(); !free {
		return errors.Join(errors.New("a running kernel uses "+dir), err)
	}
	defer use.Close()
	_ = os.Remove(filepath.Join(dir, "kit.json")) // first, so that a half-removed kit is not taken for whole
	return os.RemoveAll(dir)
}

// RemoveCache deletes the cache, unless a kernel is using it.
func RemoveCache() error {
	cache, err := CacheDir()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(cache, "go-probe")); err != nil {
		return nil // the kernel has never used this directory
	}
	for _, kit := range pluginbuild.NewestFirst(filepath.Join(cache, "workers"), true) {
		if err := removeKit(filepath.Join(cache, "workers", kit.Name())); err != nil {
			return err
		}
	}
	for _, name := range cacheDirs {
		if err := os.RemoveAll(filepath.Join(cache, name)); err != nil {
			return err
		}
	}
	_ = os.Remove(cache) // unless the user keeps something else in it
	return nil
}
