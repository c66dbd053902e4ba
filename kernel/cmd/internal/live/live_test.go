package live

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestReadyBuiltEngine puts the engine beside this program, as a release does.
func TestReadyBuiltEngine(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	built, err := Build(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range built {
		if err := os.WriteFile(filepath.Join(filepath.Dir(self), name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", "")
	t.Setenv("GRUNDYBOOK_CACHE", t.TempDir())
	files, err := Engine(os.Stderr)(t.Context())
	if size := len(files[engineFile]); err != nil || size == 0 || size > 16_000_000 {
		t.Errorf("got an engine of %d bytes, where 16 MB is the most, and %v", size, err)
	}
	for _, name := range []string{engineFile, supportFile} {
		if err := os.Remove(filepath.Join(filepath.Dir(self), name)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Engine(os.Stderr)(t.Context()); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Errorf("with neither Go nor an engine, got %v", err)
	}
}
