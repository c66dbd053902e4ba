//go:build unix

package jupytertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// JupyterLab here is a script that says how it was started.
func TestLab(t *testing.T) {
	dir := t.TempDir()
	program, notebooks := filepath.Join(dir, "grundybook"), filepath.Join(dir, "my course")
	run(t, "go", "build", "-o", program, "../../grundybook")
	t.Setenv("JUPYTER_DATA_DIR", filepath.Join(dir, "jupyter"))
	t.Setenv("PATH", dir)

	out, err := exec.Command(program, "lab", notebooks).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "pip install jupyterlab") {
		t.Errorf("without JupyterLab: %v\n%s", err, out)
	}
	edited := filepath.Join(notebooks, "04-bouton.ipynb")
	if handout, err := os.ReadFile(edited); err != nil || !strings.Contains(string(handout), `"name": "grundybook"`) {
		t.Fatalf("the handout does not ask for the kernel: %v", err)
	}
	for file, text := range map[string]string{edited: "mine", filepath.Join(dir, "jupyter-lab"): "#!/bin/sh\necho started with $1 among *.ipynb\n"} {
		if err := os.WriteFile(file, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	said := run(t, program, "lab", notebooks, "--", "--no-browser") + run(t, program, "doctor") + run(t, program, "uninstall")
	for _, want := range []string{
		"0 new", "Cells will be interpreted", "started with --no-browser among 00-start.ipynb",
		"missing compiler", "ok      kernelspec", "Removed the kernel",
	} {
		if !strings.Contains(said, want) {
			t.Errorf("want %q in\n%s", want, said)
		}
	}
	if kept, _ := os.ReadFile(edited); string(kept) != "mine" {
		t.Error("an edited notebook was overwritten")
	}
}
