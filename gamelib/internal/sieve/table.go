package sieve

import (
	"fmt"
	"slices"
	"time"

	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// MaxHeaps is the greatest length of a table.
const MaxHeaps = 1<<31 - 1<<20

// A Table holds the nim-values of one game's first heaps, and computes more
// on request. It is not safe for concurrent use.
type Table struct {
	game   string // names the rule, in checkpoints and progress reports
	values Values
	engine engine

	checkpoint string // the file kept up to date, if any
	saved      int    // the heaps that it holds
	due        time.Time
}

// An engine finds a game's values.
type engine interface {
	// step appends some final values, toward n in all, to v, which has room for
	// n. It takes some tens of milliseconds at most, and leaves nothing running.
	step(v *Values, n int)
}

// Octal returns an empty table for an octal game. digits[k] says what may
// remain of a heap after k tokens are taken: 1 nothing, 2 one heap, 4 two
// heaps. digits[0], the digit before the point, is 0 or 4. Octal panics on
// any other digit: parsers check their input first.
func Octal(digits []uint8) *Table {
	if len(digits) == 0 || digits[0]&^4 != 0 || slices.Max(digits) > 7 {
		panic(fmt.Sprintf("sieve: %v is not an octal code", digits))
	}
	for len(digits) > 1 && digits[len(digits)-1] == 0 {
		digits = digits[:len(digits)-1]
	}
	code := make([]byte, len(digits))
	for k, d := range digits {
		code[k] = '0' + d
	}
	return &Table{game: string(code[:1]) + "." + string(code[1:]), engine: newOctal(digits, false)}
}

// Grundy returns an empty table for Grundy's game, in which a move splits a
// heap into two unequal heaps.
func Grundy() *Table {
	return &Table{game: "grundy", engine: newOctal([]uint8{4}, true)}
}

// Subtraction returns an empty table for the game in which a move takes away
// one of the numbers in set. It panics unless they are all positive.
func Subtraction(set []int) *Table {
	set = slices.Compact(slices.Sorted(slices.Values(set)))
	if len(set) > 0 && set[0] < 1 {
		panic(fmt.Sprintf("sieve: a move takes %d tokens", set[0]))
	}
	return SubtractionFunc("subtract:"+numbers.Join(set, ","), func(n int) []int { return below(set, n) })
}

// SubtractionFunc is like [Subtraction] for a set without end: below(n)
// returns its members less than n, in ascending order. The name game, such as
// "subtract:squares", identifies the set in checkpoints.
func SubtractionFunc(game string, below func(n int) []int) *Table {
	return &Table{game: game, engine: &subtraction{source: below, kernels: bestKernels()}}
}

// Len returns the number of heaps computed so far.
func (t *Table) Len() int { return t.values.Len() }

// At returns the value of heap n, which must be less than Len.
func (t *Table) At(n int) int { return t.values.At(n) }

// Values returns all the values computed so far, without copying them.
func (t *Table) Values() Values { return t.values.Slice(0, t.Len()) }

// Extend computes values until Len is at least n; it may go somewhat further.
// It reports to package progress, and a table that is interrupted there keeps
// what it had computed. It fails if n is over [MaxHeaps], or if the table's
// checkpoint cannot be written.
func (t *Table) Extend(n int) error {
	if n <= t.Len() {
		return nil
	}
	if n > MaxHeaps {
		return fmt.Errorf("%d heaps is more than the limit of %d", n, MaxHeaps)
	}
	task := walk.Start("nim-values of "+shorten(t.game), n)
	defer task.End()
	finished := false
	defer func() {
		if !finished {
			_ = t.Save() // the caller hears of the interrupt, or of the first failure
		}
	}()
	// Going a little further keeps a run of small requests cheap.
	goal := max(n, min(MaxHeaps, t.Len()+min(t.Len()/64, unit)))
	for t.Len() < goal {
		t.engine.step(&t.values, t.values.reserve(goal))
		task.Report(min(t.Len(), n))
		if err := t.saveIfDue(); err != nil {
			return err
		}
	}
	finished = true
	return nil
}

func shorten(game string) string {
	if len(game) > 40 {
		return game[:37] + "..."
	}
	return game
}
