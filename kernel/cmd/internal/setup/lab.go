package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/grundybook/grundybook/internal/site/course"
	"github.com/grundybook/grundybook/kernel/internal/toolchain"
)

// PrepareIfPossible is [toolchain.Toolchain.Prepare] for those who can do without
// a compiler. It fails only if ctx ends.
func PrepareIfPossible(ctx context.Context, warm bool, log io.Writer) error {
	tools, err := toolchain.Find(ctx)
	if err == nil {
		err = tools.Prepare(ctx, warm, log)
	}
	if ctx.Err() != nil {
		return errors.New("stopped before the compiler was set up; `grundybook doctor` finishes that")
	}
	if err != nil {
		fmt.Fprintf(log, "Cells will be interpreted, which is enough for the course. They cannot be compiled: %v\n", err)
	}
	return nil
}

// HandOut writes into dir those of files that are not there yet.
func HandOut(dir string, files []course.File) (written int, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	for _, f := range files {
		isNew, err := writeNew(filepath.Join(dir, f.Name), f.Data)
		if err != nil {
			return written, err
		}
		if isNew {
			written++
		}
	}
	return written, nil
}

const getJupyter = "install it with `pip install jupyterlab` or `conda install -c conda-forge jupyterlab`"

// FindLab returns the program that starts JupyterLab.
func FindLab() (string, error) {
	if lab, err := exec.LookPath("jupyter-lab"); err == nil {
		return lab, nil
	}
	if jupyter, err := exec.LookPath("jupyter"); err == nil { // it may be a link into an environment
		if jupyter, err = filepath.EvalSymlinks(jupyter); err == nil {
			if lab, err := exec.LookPath(filepath.Join(filepath.Dir(jupyter), "jupyter-lab")); err == nil {
				return lab, nil
			}
		}
	}
	return "", errors.New("JupyterLab is not on the PATH; " + getJupyter)
}

// RunLab runs JupyterLab in dir, on this terminal, until it ends.
func RunLab(lab, dir string, args []string) error {
	cmd := exec.Command(lab, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			if s != os.Interrupt { // the terminal gives it Ctrl-C itself
				_ = cmd.Process.Signal(s) // it may have just ended
			}
		case err := <-ended:
			if err != nil {
				return fmt.Errorf("JupyterLab ended with %w", err)
			}
			return nil
		}
	}
}
