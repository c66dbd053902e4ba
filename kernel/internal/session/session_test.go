package session_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/internal/testenv"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the generated notebooks")
	seeds     = flag.Uint64("seeds", 12, "how many notebooks to generate")
)

func TestSubsetAgreesWithGo(t *testing.T) {
	cases := readCases(t, "testdata/subset.txt")
	want := underGo(t, cases)
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		for i, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				got, refusal := play(e, c.cells)
				if construct, outside := strings.CutPrefix(c.name, "refused: "); !outside || mode != engine.Interpret {
					compare(t, got.String(), want[i])
				} else if !strings.Contains(refusal, construct) {
					t.Errorf("want a refusal of %s, got %s", construct, got)
				}
			})
		}
	})
}

func TestGeneratedNotebooksAgreeWithGo(t *testing.T) {
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		var cases []notebook
		count, size := *seeds, 24
		if mode != engine.Interpret { // a compiled cell takes a thousand times as long
			count, size = (count+5)/6, 9
		}
		for seed := range count {
			cases = append(cases, generate(*firstSeed+seed, size, mode == engine.Auto))
		}
		for i, want := range underGo(t, cases) {
			if got, _ := play(e, cases[i].cells); !compare(t, got.String(), want) {
				t.Logf("in %s:\n%s", cases[i].name, strings.Join(cases[i].cells, "\n-- cell\n"))
			}
		}
	})
}

func TestDifferencesFromAProgram(t *testing.T) {
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		for _, c := range readCases(t, "testdata/notebook.txt") {
			if mode != engine.Interpret || !strings.HasPrefix(c.name, "compiled:") {
				t.Run(c.name, func(t *testing.T) {
					if strings.Contains(strings.Join(c.cells, "\n"), "\n$ ") {
						testenv.Program(t, "sh", "cmd")
					}
					got, _ := play(e, c.cells)
					compare(t, got.String(), c.stdout)
				})
			}
		}
	})
}

func TestSampleCells(t *testing.T) {
	cases := readCases(t, "testdata/cells.txt")
	eachEngine(t, func(t *testing.T, mode engine.Mode, e engine.Engine) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				switch got, refusal := play(e, c.cells); {
				case c.refused != "" && mode == engine.Interpret:
					if !strings.Contains(refusal, c.refused) {
						t.Errorf("want a refusal of %s, got %s", c.refused, got)
					}
				case c.fail == "":
					compare(t, got.String(), c.stdout)
				case !strings.Contains(got.String(), c.fail) || !strings.HasPrefix(got.String(), "!"):
					t.Errorf("want a failure with %q, got %s", c.fail, got)
				}
			})
		}
	})
}
