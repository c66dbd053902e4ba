//go:build unix

// Package jupytertest tests and measures the installed kernel through Jupyter's
// own client. The client's side is the Python in testdata. The tests use POSIX
// signals and shell commands.
package jupytertest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/site/course"
	"github.com/grundybook/grundybook/internal/site/notebook"
	"github.com/grundybook/grundybook/internal/testenv"
	"github.com/grundybook/grundybook/kernel/internal/toolchain"
)

func findPython(t testing.TB) string {
	candidates := []string{"python3", "python"}
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		candidates = append([]string{filepath.Join(filepath.Dir(jupyter), "python3")}, candidates...)
	}
	for _, python := range candidates {
		if exec.Command(python, "-c", "import jupyter_client, jupyter_kernel_test").Run() == nil {
			return python
		}
	}
	testenv.Missing(t, "no Python with jupyter_client and jupyter_kernel_test is on the PATH")
	return ""
}

func run(t testing.TB, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, out)
	}
	return string(out)
}

// install registers a kernel for each engine, under the engine's name, where
// only this test's Jupyter will look. Then it deletes the program that did so.
// It returns why cells cannot be compiled, if they cannot.
func install(t testing.TB) (noCompiler error) {
	dir := t.TempDir()
	t.Setenv("GRUNDYBOOK_CACHE", filepath.Join(dir, "cache"))
	t.Setenv("GRUNDYBOOK_BACKGROUND", "off")
	t.Setenv("JUPYTER_PATH", filepath.Join(dir, "a prefix", "share", "jupyter"))
	t.Setenv("JUPYTER_RUNTIME_DIR", filepath.Join(dir, "runtime"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	t.Setenv("PYTHONPATH", "testdata")
	program := filepath.Join(dir, "grundybook")
	run(t, "go", "build", "-o", program, "../../grundybook")
	for _, mode := range []string{"interpret", "compile", "auto"} {
		run(t, program, "install", "--prefix", filepath.Join(dir, "a prefix"), "--name", mode, "--engine", mode)
	}
	if report := run(t, program, "doctor"); !strings.Contains(report, "ok      interpreter") {
		t.Fatal(report)
	}
	if err := os.Remove(program); err != nil {
		t.Fatal(err)
	}
	_, err := toolchain.Find(t.Context())
	return err
}

func TestThroughJupyter(t *testing.T) {
	python := findPython(t)
	noCompiler := install(t)
	for _, suite := range []string{
		"protocol.Conformance", "protocol.Protocol", "protocol.WithoutGo",
		"accidents.Interpreted", "accidents.Compiled", "accidents.Cleanliness", "compiling.Compiling",
	} {
		t.Run(suite, func(t *testing.T) {
			if noCompiler != nil && !strings.HasPrefix(suite, "protocol.") && suite != "accidents.Interpreted" {
				testenv.Missing(t, "%v", noCompiler)
			}
			t.Parallel()
			run(t, python, "-m", "unittest", suite)
		})
	}
}

// BenchmarkKernel reports each figure, and logs it beside its target. One
// round takes a few minutes:
//
//	go test -run '^$' -bench Kernel -benchtime 1x -timeout 30m -v ./kernel/cmd/internal/jupytertest
func BenchmarkKernel(b *testing.B) {
	python := findPython(b)
	if err := install(b); err != nil {
		testenv.Missing(b, "%v", err)
	}
	chapters := map[string][]string{}
	for _, name := range course.Files() {
		nb, err := course.Source(name)
		if err != nil {
			b.Fatal(err)
		}
		for _, cell := range nb.Cells {
			if cell.Type == notebook.Code {
				chapters[name] = append(chapters[name], cell.Source)
			}
		}
	}
	input, err := json.Marshal(chapters)
	if err != nil {
		b.Fatal(err)
	}
	for _, part := range []string{"responsiveness", "speed", "rerun", "course", "long-session", "interrupts"} {
		b.Run(part, func(b *testing.B) {
			for b.Loop() {
				measure(b, exec.Command(python, "-m", "targets", part), input)
			}
		})
	}
}

func measure(b *testing.B, cmd *exec.Cmd, input []byte) {
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	var figures map[string]float64
	if err == nil {
		err = json.Unmarshal(out, &figures)
	}
	if err != nil {
		b.Fatal(err)
	}
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}
