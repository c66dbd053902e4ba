package worker

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/testenv"
)

func waitForEnd(t *testing.T, pids string) {
	t.Helper()
	if len(strings.Fields(pids)) != 2 {
		t.Fatalf("want two process IDs, got %q", pids)
	}
	for pid := range strings.FieldsSeq(pids) {
		eventually(t, "the end of process "+pid, func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestNothingOutlivesItsParent(t *testing.T) {
	testenv.Program(t, "sh")
	testenv.Program(t, "sleep")
	w, out := start(t, Options{}), new(record)
	result := background(t, w, out, "pid; spawn; err .; hang", "stderr")
	if err := w.Close(); err != nil || <-result == nil {
		t.Errorf("Close: %v, or the cell succeeded", err)
	}
	waitForEnd(t, strings.TrimSuffix(strings.TrimPrefix(out.String(), "stdout:"), "|stderr:."))

	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), "WORKER_TEST_PARENT=1")
	pipe, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	pids, _ := bufio.NewReader(pipe).ReadString('\n')
	_ = parent.Process.Kill()
	_ = parent.Wait()
	waitForEnd(t, pids)
}
