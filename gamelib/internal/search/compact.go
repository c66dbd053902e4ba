package search

import (
	"math/bits"
	"sync/atomic"
)

// An entry of a [Compact] table is the low bits of a piece's scrambled name,
// whose high bits are implied by its bucket, and then a code: either a value,
// or a bit for each small number that the value is not. An empty entry is 0.
const (
	codeBits  = 12
	codeValue = 1 << (codeBits - 1)
	codeMask  = 1<<codeBits - 1
	// A bucket is one cache line.
	bucketSize = 8
	// maxBucketBits makes the largest table 1.2 GB.
	maxBucketBits = 24
)

// A Compact is a transposition table of nine bytes a piece, for any number of
// goroutines. It doubles as it fills, up to 1.2 GB. A full bucket forgets an
// entry, but no two pieces are ever confused.
type Compact struct {
	buckets [][bucketSize]atomic.Uint64
	// values has an entry for each bucket: the last value stored in it or read from it.
	values  []atomic.Uint64
	shift   uint // 64 less the bits of a bucket's index
	entries int
}

// NewCompact returns an empty table, of 288 KB.
func NewCompact() *Compact {
	t := new(Compact)
	t.allocate(codeBits)
	return t
}

// allocate gives t so many bits' worth of empty buckets.
func (t *Compact) allocate(indexBits uint) {
	t.buckets, t.values = make([][bucketSize]atomic.Uint64, 1<<indexBits), make([]atomic.Uint64, 1<<indexBits)
	t.shift = 64 - indexBits
	huge(t.buckets)
	huge(t.values)
}

// Grown tells whether t is larger than a new table.
func (t *Compact) Grown() bool { return len(t.buckets) > 1<<codeBits }

// scramble is a bijection whose high bits depend on every bit of x.
func scramble(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return (x ^ x>>32) * 0xd6e8feb86659fd93
}

// Touch reads the bucket of a piece. Touching several pieces before looking
// them up lets the processor wait for all their cache lines at once.
func (t *Compact) Touch(piece uint64) uint64 {
	return t.buckets[scramble(piece)>>(t.shift&63)][0].Load()
}

// AtHand returns the values of most of the pieces that have one. It reads one
// word, in an array that is far likelier than the table to be in the processor's cache.
func (t *Compact) AtHand(piece uint64) (int, bool) {
	h := scramble(piece)
	value := t.values[h>>(t.shift&63)].Load() ^ (h<<codeBits | codeValue)
	return int(value), value < codeValue
}

// Look returns what is known of a piece.
func (t *Compact) Look(piece uint64) Known {
	h := scramble(piece)
	bucket := &t.buckets[h>>(t.shift&63)]
	for i := range bucket {
		entry := bucket[i].Load()
		if code := entry ^ h<<codeBits; code <= codeMask {
			if code >= codeValue {
				t.values[h>>(t.shift&63)].Store(entry)
			}
			return decode(code)
		}
		if entry == 0 {
			break
		}
	}
	return 0
}

func decode(code uint64) Known { return Known(code&^codeValue | code&codeValue<<(64-codeBits)) }

func encode(k Known) uint64 { return uint64(k)&(codeValue-1) | uint64(k)>>Any*codeValue }

// store adds to what is known of a piece, and tells whether the piece is new.
// Of two goroutines that store at once, one may go unheard.
func (t *Compact) store(piece uint64, k Known) bool {
	if encode(k) == 0 {
		return false
	}
	h := scramble(piece)
	if _, exact := k.Value(); exact {
		t.values[h>>(t.shift&63)].Store(h<<codeBits | encode(k))
	}
	bucket := &t.buckets[h>>(t.shift&63)]
	for i := range bucket {
		entry := bucket[i].Load()
		if code := entry ^ h<<codeBits; code <= codeMask {
			bucket[i].Store(h<<codeBits | encode(merge(k, decode(code))))
			return entry == 0
		}
		if entry == 0 {
			bucket[i].Store(h<<codeBits | encode(k))
			return true
		}
	}
	// The first entries are the oldest, and so mostly the small, common pieces.
	bucket[bucketSize/2+h%(bucketSize/2)].Store(h<<codeBits | encode(k))
	return false
}

// count notes new entries, and doubles a table that is half full. No other
// goroutine may be using it.
func (t *Compact) count(added int) {
	t.entries += added
	for t.entries > len(t.buckets)*bucketSize/2 && len(t.buckets) < 1<<maxBucketBits {
		old := t.buckets
		t.allocate(65 - t.shift)
		bit := uint(64 + codeBits - bits.Len(uint(len(old)))) // where an entry has the index's new bit
		for b := range old {
			var filled [2]int
			for i := range old[b] {
				entry := old[b][i].Load()
				if entry == 0 {
					break
				}
				half := entry >> bit & 1
				t.buckets[2*b+int(half)][filled[half]].Store(entry)
				filled[half]++
				if entry&codeValue != 0 && t.values[2*b+int(half)].Load() == 0 {
					t.values[2*b+int(half)].Store(entry)
				}
			}
		}
	}
}
