package search

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
)

const (
	shardBits = 6
	pageSize  = 1 << 9
)

var seed = maphash.MakeSeed()

// A register numbers positions and keeps what is known of them, for any number
// of goroutines. Finding one takes no lock. It never forgets, and takes 24 to 40
// bytes a position beside the position itself. The zero register is empty.
type register[P comparable] struct {
	// Each table is a hash table with linear probing, at most half full. A slot
	// is 32 bits of a position's hash and then its number, or 0.
	tables [1 << shardBits]atomic.Pointer[[]atomic.Uint64]
	// A position's number is its place in the pages.
	pages atomic.Pointer[[]*[pageSize]record[P]]
	_     [128]byte

	shards [1 << shardBits]struct {
		sync.Mutex // held to change the table of the same index
		filled     int
		_          [48]byte
	}
	paging sync.Mutex
	// Each searcher fills a page of its own, and next is its place there. That
	// is never the first of a page, so that no position has the number 0.
	next [maxSearchers]struct {
		number uint32
		_      [124]byte
	}
}

type record[P comparable] struct {
	position P
	known    atomic.Uint64
}

func hashOf[P comparable](p P) uint32 { return uint32(maphash.Comparable(seed, p)) }

func (r *register[P]) at(number uint32) *record[P] {
	return &(*r.pages.Load())[number/pageSize][number%pageSize]
}

// find returns a position's number and what is known of it, or zeros. It may
// miss one that is being added.
func (r *register[P]) find(p P, hash uint32) (uint32, Known) {
	table := r.tables[hash>>(32-shardBits)].Load()
	if table == nil {
		return 0, 0
	}
	slots, mask := *table, uint32(len(*table)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := slots[i].Load()
		if slot == 0 {
			return 0, 0
		}
		if uint32(slot>>32) == hash {
			if found := r.at(uint32(slot)); found.position == p {
				return uint32(slot), Known(found.known.Load())
			}
		}
	}
}

// guess returns the number in the first slot that a search for a hash reads. If
// that is 0, no position has the hash.
func (r *register[P]) guess(hash uint32) uint32 {
	table := r.tables[hash>>(32-shardBits)].Load()
	if table == nil {
		return 0
	}
	return uint32((*table)[hash&uint32(len(*table)-1)].Load())
}

// add returns a position's number, and whether the given searcher gave it one.
func (r *register[P]) add(p P, hash uint32, searcher int) (number uint32, added bool) {
	shard, table := &r.shards[hash>>(32-shardBits)], &r.tables[hash>>(32-shardBits)]
	shard.Lock()
	defer shard.Unlock()
	if number, _ = r.find(p, hash); number != 0 {
		return number, false
	}
	next := &r.next[searcher].number
	if *next%pageSize == 0 {
		*next = r.newPage() + 1
	}
	number = *next
	*next++
	r.at(number).position = p
	shard.filled++
	if old := table.Load(); old == nil || 2*shard.filled > len(*old) {
		table.Store(doubled(old))
	}
	place(*table.Load(), uint64(hash)<<32|uint64(number))
	return number, true
}

// newPage returns the first number of a new page.
func (r *register[P]) newPage() uint32 {
	r.paging.Lock()
	defer r.paging.Unlock()
	var pages []*[pageSize]record[P]
	if old := r.pages.Load(); old != nil {
		pages = *old
	}
	pages = append(pages, new([pageSize]record[P]))
	r.pages.Store(&pages)
	return uint32(len(pages)-1) * pageSize
}

func doubled(old *[]atomic.Uint64) *[]atomic.Uint64 {
	if old == nil {
		return new(make([]atomic.Uint64, 8))
	}
	slots := make([]atomic.Uint64, 2*len(*old))
	for i := range *old {
		if slot := (*old)[i].Load(); slot != 0 {
			place(slots, slot)
		}
	}
	return &slots
}

func place(slots []atomic.Uint64, slot uint64) {
	mask := uint32(len(slots) - 1)
	i := uint32(slot>>32) & mask
	for slots[i].Load() != 0 {
		i = (i + 1) & mask
	}
	slots[i].Store(slot)
}

// learn adds to what is known of a position.
func (r *register[P]) learn(number uint32, k Known) {
	known := &r.at(number).known
	for {
		old := known.Load()
		if now := uint64(merge(Known(old), k)); now == old || known.CompareAndSwap(old, now) {
			return
		}
	}
}
