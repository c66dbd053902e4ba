package heaps

import (
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// A Theorem says that if g(n+p) = g(n)+s for every n from some heap n₀ up to
// but excluding a bound, then it is so for every n from n₀ on.
type Theorem string

// The theorems, by the names that certificates give them.
const (
	NoTheorem Theorem = ""
	Window    Theorem = "window"    // with s = 0: no move splits a heap
	GuySmith  Theorem = "guy-smith" // with s = 0: a move leaves at most two heaps
	AllBut    Theorem = "all-but"   // a move takes any number outside a finite set
)

// Check returns n₀ and the bound of f's theorem, for a period that holds from
// the given heap.
func (f *Family) Check(preperiod, period int) (from, to int) {
	from = max(preperiod, f.First)
	switch f.Theorem {
	case GuySmith:
		return from, 2*from + period + f.Reach
	case AllBut:
		return from, from + 2*f.Reach + 1
	}
	return from, from + f.Reach
}

// A Proof is a least period, and the check that establishes it.
type Proof struct {
	Preperiod, Period, Saltus int
	From, To                  int // n₀ and the bound
}

// Prove returns the proof of the game's period, or nil if there is none within
// the first limit heaps.
//
// Each theorem asks that the table end in a long enough repeat. The longest
// repeat at its end therefore gives a length below which no proof can be
// complete, and the table grows straight to that length. It also grows by a
// fixed fraction at least, which keeps the whole search linear.
func (f *Family) Prove(limit int) *Proof {
	if f.Theorem == NoTheorem {
		return nil
	}
	if f.proof == nil {
		defer f.save()
		f.proof = f.search(min(limit, f.Limit))
	}
	if f.proof == nil || f.proof.To+f.proof.Period > limit {
		return nil
	}
	return f.proof
}

func (f *Family) search(limit int) *Proof {
	if limit <= f.First {
		return nil
	}
	for n := min(64, limit); ; {
		v := f.extend(n)
		var period, missing, step int
		switch f.Theorem {
		case Window:
			period, missing = repeatIn(v.Slice(f.First, n), f.Reach)
			step = n / 4
		case GuySmith:
			enough := (n + f.Reach + 1) / 2
			period, missing = repeatIn(v.Slice(f.First, n), enough)
			missing, step = 2*(n-enough+missing)+f.Reach-n, n/32
		case AllBut:
			period, missing = Repeat(Differences(v.Ints()), 2*f.Reach)
			step = n / 4
		}
		if period > 0 {
			return f.certify(v, period)
		}
		if n+max(missing, 1) > limit {
			return nil
		}
		n = min(limit, n+max(missing, step, 1))
	}
}

// certify lowers the preperiod as far as it goes, and states the shortest
// check that proves the period.
func (f *Family) certify(v sieve.Values, period int) *Proof {
	p := &Proof{Period: period, Preperiod: v.Len() - period}
	p.Saltus = v.At(v.Len()-1) - v.At(p.Preperiod-1)
	if f.Theorem != AllBut {
		p.Saltus, p.Preperiod = 0, v.RepeatsFrom(period)
	}
	for p.Preperiod > 0 && v.At(p.Preperiod-1+period) == v.At(p.Preperiod-1)+p.Saltus {
		p.Preperiod--
	}
	p.From, p.To = f.Check(p.Preperiod, period)
	return p
}

// Differences returns each value less the one before it. They repeat exactly
// where the values are arithmetic-periodic.
func Differences(values []int) []int {
	d := make([]int, max(0, len(values)-1))
	for i := range d {
		d[i] = values[i+1] - values[i]
	}
	return d
}

func repeatIn(v sieve.Values, length int) (shift, missing int) {
	switch v.Width() {
	case 1:
		return Repeat(v.U8, length)
	case 2:
		return Repeat(v.U16, length)
	}
	return Repeat(v.U32, length)
}

// Repeat returns the least shift at which the last length elements of s occur
// earlier in s. If there is none, it returns 0 and the number of elements by
// which the longest such repeat falls short.
//
// It is the Z algorithm, read from the end of s, and takes linear time.
func Repeat[T uint8 | uint16 | uint32 | int](s []T, length int) (shift, missing int) {
	task := walk.Start("looking for a repeat", len(s))
	defer task.End()
	last := len(s) - 1
	z := make([]int32, min(length, len(s))) // z[p] is the length of the repeat at shift p
	longest := 0
	left, right := 0, 0 // the repeat that reaches furthest back: its shift, and its end
	for p := 1; p+min(longest+1, length) <= len(s); p++ {
		if p&(1<<22-1) == 0 {
			task.Report(p)
		}
		k := 0
		if p < right {
			k = min(int(z[p-left]), right-p)
		}
		if p+k >= right {
			for k < length && p+k <= last && s[last-k] == s[last-p-k] {
				k++
			}
			if k == length {
				return p, 0
			}
			left, right, longest = p, p+k, max(longest, k)
		}
		if p < len(z) {
			z[p] = int32(k)
		}
	}
	return 0, length - longest
}
