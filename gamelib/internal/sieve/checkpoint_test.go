package sieve

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grundybook/grundybook/internal/progress"
	"github.com/grundybook/grundybook/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCheckpointResumes(t *testing.T) {
	for _, fresh := range []func() *Table{
		Grundy,
		func() *Table { return tableOf("0.76") },
		func() *Table { return Subtraction(members(9000, isPrime)) },
	} {
		whole, path := fresh(), filepath.Join(t.TempDir(), "run")
		must(t, whole.Extend(9000))
		want := whole.Values().Ints()
		for _, n := range []int{0, 10, 700, 3001, 9000} {
			// A table that has begun by itself takes the file's longer one.
			table := fresh()
			must(t, table.Extend(n/10))
			must(t, table.Checkpoint(path))
			expect(t, table, want[:n], "resumed")
			must(t, table.Save())
			if again := fresh(); again.Checkpoint(path) != nil || again.Len() < n {
				t.Fatalf("%s: the file holds %d of %d heaps", shorten(table.game), again.Len(), n)
			}
		}
	}
}

func TestVersionOneStillOpens(t *testing.T) {
	for width, values := range map[int]string{1: "0007", 2: "00000700", 4: "0000000007000000"} {
		body, err := hex.DecodeString(fmt.Sprintf("%x01000000"+"04000000%x"+"%02x000000"+"0200000000000000%s",
			"grundybook checkpoint\n", "0.77", width, values))
		must(t, err)
		data := sealed(body)
		v, err := decode(data, "0.77")
		if err != nil || !slices.Equal(v.Ints(), []int{0, 7}) || !bytes.Equal(encode("0.77", v), data) {
			t.Errorf("width %d: %v, %v", width, v, err)
		}
	}
}

func sealed(body []byte) []byte {
	sum := sha256.Sum256(body)
	return append(slices.Clone(body), sum[:]...)
}

func TestBadCheckpointsAreLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	refused := func(data []byte, why string) {
		t.Helper()
		must(t, os.WriteFile(path, data, 0o666))
		table := tableOf("0.77")
		err := table.Checkpoint(path)
		if err == nil || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), path) {
			t.Fatalf("got %v, want an error with the path and %q", err, why)
		}
		expect(t, table, definition("0.77", 50), "after a refusal")
		must(t, table.Save())
		if now, _ := os.ReadFile(path); !bytes.Equal(now, data) {
			t.Fatalf("the file was changed after %v", err)
		}
	}
	good := encode("0.77", valuesOf(definition("0.77", 20)))
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		refused(flipped, "left alone")
		refused(good[:i], "left alone")
	}
	refused(append(slices.Clone(good), 0), "damaged")
	refused([]byte("my thesis, which is longer than the magic\n"), "not a grundybook checkpoint")
	refused(encode("0.07", Values{}), `of the game "0.07", not of "0.77"`)
	newer := slices.Clone(good[:len(good)-sha256.Size])
	newer[len(magic)] = 2
	refused(sealed(newer), "version 2")

	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "run")} {
		if err := Grundy().Checkpoint(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, x := range []int{1, 300, 70000} {
		data := encode("0.6", valuesOf([]int{0, x}))
		f.Add(data[:len(data)-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if v, err := decode(sealed(body), "0.6"); err == nil && !bytes.Equal(encode("0.6", v), sealed(body)) {
			t.Errorf("%x was read as %v", body, v)
		}
	})
}

// A stopper interrupts at every seventh report.
type stopper struct{ reports int }

func (s *stopper) End(*progress.Task) {}
func (s *stopper) Report(*progress.Task) {
	if s.reports++; s.reports%7 == 0 {
		runtime.Goexit()
	}
}

func TestInterruptKeepsAndSavesTheWork(t *testing.T) {
	for game, n := range map[string]int{"0.354": 200000, "0.007": 9000} {
		whole, table, path := tableOf(game), tableOf(game), filepath.Join(t.TempDir(), "run")
		must(t, whole.Extend(n))
		must(t, table.Checkpoint(path))
		progress.Watch(&stopper{})
		runs := 0
		for ; table.Len() < n; runs++ {
			done := make(chan error, 1)
			go func() {
				defer close(done)
				done <- table.Extend(n)
			}()
			if err, finished := <-done; finished {
				must(t, err)
			} else if saved, err := load(path, game); err != nil || saved.Len() != table.Len() {
				t.Errorf("%s: %d heaps were saved of %d (%v)", game, saved.Len(), table.Len(), err)
			}
		}
		progress.Watch(nil)
		if expect(t, table, whole.Values().Ints(), "interrupted"); runs < 3 {
			t.Errorf("%s was interrupted only %d times", game, runs-1)
		}
	}
}

func TestKilledRunResumes(t *testing.T) {
	const variable = "SIEVE_TEST_CHECKPOINT"
	if path := os.Getenv(variable); path != "" {
		saveEvery = 0
		table := Grundy()
		must(t, table.Checkpoint(path))
		must(t, table.Extend(1<<24))
		return
	}
	if runtime.GOARCH == "wasm" {
		testenv.Missing(t, "there are no processes to kill")
	}
	path, heaps := filepath.Join(t.TempDir(), "run"), 0
	for round := range 4 {
		cmd := exec.Command(os.Args[0], "-test.run=^TestKilledRunResumes$")
		cmd.Env = append(os.Environ(), variable+"="+path)
		must(t, cmd.Start())
		stop := func() {
			_ = cmd.Process.Kill() // what matters is the file
			_ = cmd.Wait()
		}
		// Whenever the file exists it must be whole.
		for before, start := heaps, time.Now(); heaps < before+1000; time.Sleep(time.Millisecond) {
			v, err := load(path, "grundy")
			if err != nil && !os.IsNotExist(err) && runtime.GOOS != "windows" || time.Since(start) > time.Minute {
				stop()
				t.Fatalf("the checkpoint is stuck at %d heaps: %v", heaps, err)
			}
			heaps = max(heaps, v.Len())
		}
		time.Sleep(time.Duration(round) * 700 * time.Microsecond)
		stop()
	}
	whole, table := Grundy(), Grundy()
	if must(t, table.Checkpoint(path)); table.Len() < heaps {
		t.Fatalf("resumed from %d heaps, after %d were saved", table.Len(), heaps)
	}
	must(t, whole.Extend(table.Len()+5000))
	expect(t, table, whole.Values().Ints(), "killed")
}
