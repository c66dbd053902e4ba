package search

import (
	"syscall"
	"unsafe"
)

// huge asks for a new table to be kept in huge pages. With small ones nearly
// every look-up misses the processor's cache of pages too.
func huge[T any](table []T) {
	if size := len(table) * int(unsafe.Sizeof(table[0])); size >= 2<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size), syscall.MADV_HUGEPAGE) // only advice
	}
}
