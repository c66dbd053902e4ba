package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/site/notebook"
	"github.com/grundybook/grundybook/internal/site/runner"
	"github.com/grundybook/grundybook/kernel/cmd/internal/starter"
	"github.com/grundybook/grundybook/kernel/internal/toolchain"
	"github.com/grundybook/grundybook/kernel/internal/worker"
)

// Doctor prints to out what works, and how to get what is missing. It sets up
// the compiler if it can. It fails only if something is there but broken.
func Doctor(ctx context.Context, out, log io.Writer) error {
	broken := false
	report := func(subject, verdict, detail string, err error) {
		if err != nil {
			broken, detail = broken || verdict == "broken", err.Error()
		} else {
			verdict = "ok"
		}
		fmt.Fprintf(out, "%-8s%-13s%s\n", verdict, subject, detail)
	}
	fmt.Fprintln(out, Describe())

	limit, err := worker.MemoryLimit()
	if err == nil {
		err = tryCell(ctx, engine.Interpret)
	}
	report("interpreter", "broken", "ran a cell; a notebook may use "+worker.FormatSize(limit)+" of memory", err)

	if tools, err := toolchain.Find(ctx); err != nil {
		report("compiler", "missing", "", fmt.Errorf("%w (the course does not need it)", err))
	} else {
		if err = tools.Prepare(ctx, true, log); err == nil {
			err = tryCell(ctx, engine.Compile)
		}
		if ctx.Err() != nil {
			return errors.New("stopped")
		}
		cache, _ := toolchain.CacheDir() // Find has succeeded with it
		report("compiler", "broken",
			fmt.Sprintf("ran a cell with %s and %s; the cache is %s", tools.Kit.GoVersion, tools.Kit.CC, cache), err)
	}

	lab, err := FindLab()
	report("JupyterLab", "missing", lab, err)
	dir, err := findKernelspec(lab)
	report("kernelspec", "missing", dir, err)
	if broken {
		return errors.New("something is broken; see above")
	}
	return nil
}

// findKernelspec looks where the given JupyterLab would, if there is one.
func findKernelspec(lab string) (string, error) {
	var places []Kernelspec
	for _, data := range filepath.SplitList(os.Getenv("JUPYTER_PATH")) {
		places = append(places, Kernelspec{filepath.Join(data, "kernels", DefaultName)})
	}
	prefixes := []string{"", "/usr/local", "/usr"}
	if lab != "" {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(lab)))
	}
	for _, prefix := range prefixes {
		if k, err := Locate(prefix, DefaultName); err == nil {
			places = append(places, k)
		}
	}
	for _, k := range places {
		if _, ours := k.read(); !ours {
			continue
		}
		if self, err := thisProgram(); err == nil && !holds(k.program(), self) {
			return "", fmt.Errorf("%s does not hold this build of grundybook; run `grundybook install`", k.Dir)
		}
		return k.Dir, nil
	}
	return "", errors.New("the kernel is not registered with Jupyter; run `grundybook install`")
}

func tryCell(ctx context.Context, mode engine.Mode) error {
	const code = "import \"fmt\"\nfor i := range 3 { fmt.Print(i ^ 5) }"
	nb := &notebook.Notebook{Cells: []notebook.Cell{{Type: notebook.Code, Source: code}}}
	if err := runner.Run(ctx, nb, starter.Workers(mode, io.Discard), runner.Options{}); err != nil {
		return cmp.Or(errors.Unwrap(err), err) // less the place, which is in no file
	}
	if got := nb.Cells[0].PlainText(); got != "547" {
		return fmt.Errorf("a cell printed %q instead of 547", got)
	}
	return nil
}
