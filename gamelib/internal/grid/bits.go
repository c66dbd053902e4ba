package grid

import "math/bits"

// A row is a set of small numbers, a bit each.
type row []uint64

func newRow(n int) row { return make(row, (n+63)/64) }

func (r row) has(x int) bool { return r[x>>6]>>(x&63)&1 != 0 }
func (r row) set(x int)      { r[x>>6] |= 1 << (x & 63) }

// fill adds the numbers from lo to hi.
func (r row) fill(lo, hi int) {
	if lo > hi {
		return
	}
	first, last := ^uint64(0)<<(lo&63), ^uint64(0)>>(63-hi&63)
	words := r[lo>>6 : hi>>6+1]
	if len(words) == 1 {
		words[0] |= first & last
		return
	}
	words[0] |= first
	words[len(words)-1] |= last
	for i := 1; i < len(words)-1; i++ {
		words[i] = ^uint64(0)
	}
}

// clip removes the numbers that are not from lo to hi.
func (r row) clip(lo, hi int) {
	if lo > hi {
		clear(r)
		return
	}
	clear(r[:lo>>6])
	clear(r[hi>>6+1:])
	r[lo>>6] &= ^uint64(0) << (lo & 63)
	r[hi>>6] &= ^uint64(0) >> (63 - hi&63)
}

// orShifted adds x+shift for each x in src, which has the length of r.
func (r row) orShifted(src row, shift int) {
	words, up := shift>>6, uint(shift&63) // rounded down, so up is never negative
	var carry uint64
	switch {
	case words >= len(r) || -words > len(r):
		return
	case words >= 0:
		r = r[words:]
	default:
		carry = src[-words-1] >> (64 - up)
		src = src[-words:]
		if up > 0 {
			r[len(src)] |= lastOf(src, carry, up)
		}
		r = r[:len(src)]
	}
	src = src[:len(r)]
	if up == 0 {
		for i, w := range src {
			r[i] |= w
		}
		return
	}
	down := (64 - up) & 63
	for i, w := range src {
		r[i] |= w<<(up&63) | carry
		carry = w >> down
	}
}

// lastOf returns the bits that a shift by up carries out of the end of src.
func lastOf(src row, carry uint64, up uint) uint64 {
	if len(src) == 0 {
		return carry
	}
	return src[len(src)-1] >> (64 - up)
}

// orMasked adds the members of src that are in mask.
func (r row) orMasked(src, mask row) {
	for i := range r {
		r[i] |= src[i] & mask[i]
	}
}

// each calls visit with the members below n, in order.
func (r row) each(n int, visit func(x int)) {
	for i, w := range r {
		for ; w != 0; w &= w - 1 {
			x := i<<6 + bits.TrailingZeros64(w)
			if x >= n {
				return
			}
			visit(x)
		}
	}
}

// A box lays out the points below its sides as rows along the last coordinate,
// each padded to whole words, in lexicographic order.
type box struct {
	sides       []int
	strides     []int // in bits
	rows, words int   // words in each row
}

// newBox returns false if the box would have more than most bits.
func newBox(sides []int, most int) (box, bool) {
	d := len(sides)
	b := box{sides: sides, strides: make([]int, d), rows: 1, words: (min(sides[d-1], most) + 63) / 64}
	b.strides[d-1] = 1
	for i := d - 2; i >= 0; i-- {
		b.strides[i] = b.rows * b.words * 64
		if sides[i] > most/b.strides[i] {
			return box{}, false
		}
		b.rows *= sides[i]
	}
	return b, sides[d-1] <= most
}

func (b *box) width() int { return b.sides[len(b.sides)-1] }

func (b *box) bitmap() row { return make(row, b.rows*b.words) }

func (b *box) row(bitmap row, r int) row { return bitmap[r*b.words : (r+1)*b.words] }

func (b *box) index(point []int) (i int) {
	for axis, stride := range b.strides {
		i += stride * point[axis]
	}
	return i
}

// start sets all but the last coordinate to those of a row.
func (b *box) start(point []int, r int) {
	for i := len(b.sides) - 2; i >= 0; i-- {
		point[i], r = r%b.sides[i], r/b.sides[i]
	}
}

// Advance moves a point to the next below sides, and returns false after the
// last.
func Advance(point, sides []int) bool {
	for i := len(sides) - 1; i >= 0; i-- {
		point[i]++
		if point[i] < sides[i] {
			return true
		}
		point[i] = 0
	}
	return false
}
