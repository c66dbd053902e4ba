package board

import (
	"cmp"
	"math/bits"
	"sync"
	"weak"

	"github.com/grundybook/grundybook/gamelib/internal/search"
)

// A grid is the geometry of Cram on a board whose rows, each followed by a bit
// that is never set, fit in 64 bits. Cells are then neighbours exactly when they
// are 1 or stride bits apart, so a piece may be shifted by any number of bits.
type grid struct {
	width, stride uint
	gaps          uint64         // the bit after each row
	mirror        [8][256]uint64 // for each byte of a set, its cells reflected left to right
	transposed    [8][256]uint64 // likewise in the diagonal, for the first width rows
	table         *search.Compact
}

// grids keeps the last search of each width, since one question about a board is
// usually followed by another. One whose table has grown is kept only until the
// next garbage collection.
var grids struct {
	sync.Mutex
	small [9]*grid
	large [9]weak.Pointer[grid]
}

func fitsGrid(width, height int) bool { return width <= height && (width+1)*height <= 65 }

// takeGrid returns a grid that no other goroutine is using, until it is put back.
func takeGrid(width int) *grid {
	grids.Lock()
	g := cmp.Or(grids.large[width].Value(), grids.small[width])
	grids.small[width], grids.large[width] = nil, weak.Pointer[grid]{}
	grids.Unlock()
	if g != nil {
		return g
	}
	g = &grid{width: uint(width), stride: uint(width + 1), table: search.NewCompact()}
	for cell := range uint(64) {
		row, col := cell/g.stride, cell%g.stride
		if col == g.width {
			g.gaps |= 1 << cell
			continue
		}
		for b := range 256 {
			if b>>(cell%8)&1 == 1 {
				g.mirror[cell/8][b] |= 1 << (row*g.stride + g.width - 1 - col)
				g.transposed[cell/8][b] |= 1 << (col*g.stride + row)
			}
		}
	}
	return g
}

func (g *grid) putBack() {
	grids.Lock()
	defer grids.Unlock()
	if g.table.Grown() {
		grids.large[g.width] = weak.Make(g)
	} else {
		grids.small[g.width] = g
	}
}

func image(by *[8][256]uint64, set uint64) uint64 {
	return by[0][byte(set)] | by[1][byte(set>>8)] | by[2][byte(set>>16)] | by[3][byte(set>>24)] |
		by[4][byte(set>>32)] | by[5][byte(set>>40)] | by[6][byte(set>>48)] | by[7][byte(set>>56)]
}

func shifted(set uint64) uint64 { return set >> (bits.TrailingZeros64(set) & 63) }

// aligned returns a shifted piece to whole rows, against the first column.
func (g *grid) aligned(piece uint64) uint64 {
	for piece&g.gaps != 0 {
		piece <<= 1
	}
	return piece
}

// measure returns an estimate of the work of searching a piece, and the Euler
// characteristic of any set: the number of its pieces less that of its holes. The
// work goes by the cells, the holes and the cells with four neighbours. The
// weights were fitted on boards up to 4×9.
func (g *grid) measure(set uint64) (size, euler int) {
	s := g.stride & 63
	across, down := set&(set>>1), set&(set>>s)
	cells, inner := bits.OnesCount64(set), bits.OnesCount64(across&(across<<1)&down&(down<<s))
	euler = cells - bits.OnesCount64(across) - bits.OnesCount64(down) + bits.OnesCount64(down&(down>>1))
	return 8*cells + 16*(1-euler) + 4*inner, euler
}

// split returns the sum of the given pieces and those of an aligned set, which
// has at most so many holes unless it is in one piece.
func (g *grid) split(pieces []piece, set uint64, holes int) sum {
	s := g.stride & 63
	left, right, up, down := set<<1, set>>1, set<<s, set>>s
	set &= left | right | up | down
	// Of two cells whose only neighbour is the same cell, one can never be covered.
	leaves := set &^ (left&right | up&down | (left|right)&(up|down))
	a, b, c, d := set&(leaves<<s), set&(leaves<<1), set&(leaves>>1), set&(leaves>>s)
	set &^= (b&a)>>1 | (c&(a|b))<<1 | (d&(a|b|c))<<s
	// That makes a domino of each piece with only one move in it.
	left, right, up, down = set<<1, set>>1, set<<s, set>>s
	leaves = set &^ (left&right | up&down | (left|right)&(up|down))
	dominoes := leaves & (leaves<<1 | leaves>>1 | leaves<<s | leaves>>s)
	heap := bits.OnesCount64(dominoes) >> 1 & 1
	for set &^= dominoes; set != 0; {
		part := set
		size, euler := g.measure(set)
		if euler+holes > 1 {
			part = g.first(set)
			size, _ = g.measure(part)
		}
		set &^= part
		if name := g.canonical(part); name != 0 {
			pieces = append(pieces, piece{name, size})
		}
	}
	return sum{pieces, heap}
}

// first returns the piece of a set that holds its first cell.
func (g *grid) first(set uint64) uint64 {
	s := g.stride & 63
	for part := set & -set; ; {
		grown := set & (part | part<<1 | part>>1 | part<<s | part>>s)
		grown = set & (grown | grown<<1 | grown>>1 | grown<<s | grown>>s)
		if grown == part || grown == set {
			return grown
		}
		part = grown
	}
}

// canonical returns the least of the shifted reflections and rotations of an
// aligned piece, or 0 if the piece is plainly worth 0.
func (g *grid) canonical(piece uint64) uint64 {
	name, turned := shifted(piece), shifted(bits.Reverse64(piece))
	if name == turned {
		// Copying each move through the centre wins, unless a domino can
		// overlap its own image.
		last := uint(bits.Len64(name) - 1)
		central := name>>(last/2)&1 == 1 || (last-g.stride)%2 == 0 && name>>((last-g.stride)/2)&1 == 1
		if !central {
			return 0
		}
	}
	mirrored := image(&g.mirror, piece)
	least := min(name, turned, shifted(mirrored), shifted(bits.Reverse64(mirrored)))
	if least>>(g.width*g.stride-1) == 0 {
		top := piece
		for top&(1<<g.stride-1) == 0 {
			top >>= g.stride
		}
		if top>>(g.width*g.stride) == 0 {
			a := image(&g.transposed, top)
			b := image(&g.mirror, a)
			least = min(least, shifted(a), shifted(b), shifted(bits.Reverse64(a)), shifted(bits.Reverse64(b)))
		}
	}
	return least
}

// cutting returns the first cells of the dominoes whose free neighbours do not lie
// in one arc around them. Only those can split a set. A domino's second cell is
// along bits on, and the other way across the board is side bits.
func cutting(set uint64, along, side uint) uint64 {
	along, side = along&63, side&63
	before, after := set<<along, set>>along>>along
	up0, down0 := set<<side, set>>side
	up1, down1 := set>>along<<side, down0>>along
	starts := [...]uint64{
		up0 &^ (before & (up0 << along)), up1 &^ up0, after &^ (up1 & (after << side)),
		down1 &^ (after & (after >> side)), down0 &^ down1, before &^ (down0 & (before >> side)),
	}
	var one, two uint64
	for _, start := range starts {
		one, two = one|start, two|one&start
	}
	return two
}

// newExpand returns a function that lists the moves from a piece. Those that may
// split it come first, since the values of small pieces are mostly known. Among
// equals, those near its middle are tried first.
func (g *grid) newExpand() func(uint64, *search.Moves) {
	l := &lister{table: g.table, discount: 12}
	return func(name uint64, m *search.Moves) {
		set, s := g.aligned(name), g.stride&63
		// A domino that makes a new hole leaves the piece whole.
		_, euler := g.measure(set)
		middle := bits.TrailingZeros64(set) + bits.Len64(set) - 1
		across, down := set&(set>>1), set&(set>>s)
		cutAcross, cutDown := cutting(set, 1, s), cutting(set, s, 1)
		for i, cells := range [...]uint64{across & cutAcross, down & cutDown, across &^ cutAcross, down &^ cutDown} {
			step := [2]uint{1, s}[i&1]
			for ; cells != 0; cells &= cells - 1 {
				cell := cells & -cells
				off := 2*bits.TrailingZeros64(cell) + int(step) - middle
				if l.add(g.split(l.pieces, set&^(cell|cell<<step), 1-euler), max(off, -off)/2, m) {
					return
				}
			}
		}
		l.report(m)
	}
}
