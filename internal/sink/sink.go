// Package sink lets a rule that the kernel has compiled do most of the work of
// its to in line, with no call and no slice.
//
// Go must allocate the arguments of a variadic function value, which may keep
// them. gamelib's never do. So gamelib hands a rule its to inside a [Sink], and
// the compiled rule looks there at each call; any other function finds no Sink,
// and is called as Go would call it. Outside a kernel nothing is wrapped.
package sink

import (
	"sync/atomic"
	"unsafe"
)

// MaxNumbers is the most ints in a position that a rule can look up itself.
const MaxNumbers = 8

// A Sink takes the moves from one position at a time, on one goroutine. The zero
// Sink needs to hear of every move.
type Sink struct {
	// Done says that no further move can change anything.
	Done bool
	// Left is how many more moves may go by unheard, if they change nothing.
	// Those along a ray of marked positions are not counted.
	Left int
	// Won has a bit for each position below Bounds, in lexicographic order, which
	// is set if a move to it changes nothing.
	Won    []uint64
	Bounds [MaxNumbers]int

	self methodValue    // s.move, with the same code whichever plugin wraps it
	to   func(...byte)  // a func(...P): slices are passed alike, whatever they hold
	room unsafe.Pointer // to size values of type P
	size int
}

// Tick counts a move that changes nothing, and tells whether it may go unheard.
// If not, Left is negative until the sink has heard of it.
func (s *Sink) Tick() bool {
	s.Left--
	return s.Left >= 0
}

// Has tells whether a place is marked in Won. The place must be within the bounds.
func (s *Sink) Has(place int) bool {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.Won)), uint(place)/64*8))&(1<<(uint(place)%64)) != 0
}

// Holds tells whether n is within the bounds, as a position's number k.
func (s *Sink) Holds(k, n int) bool { return uint(n) < uint(s.Bounds[k]) }

var enabled atomic.Bool

// Enable says that rules may be compiled to look for a Sink.
func Enable() { enabled.Store(true) }

func cast[To, From any](f From) To { return *(*To)(unsafe.Pointer(&f)) }

// Wrap returns a function that does what to does, and in which a rule finds s.
// to must not keep its slice.
func Wrap[P any](s *Sink, to func(...P)) func(...P) {
	if !enabled.Load() {
		return to
	}
	s.to, s.self = cast[func(...byte)](to), methodValue{moveCode, s}
	return cast[func(...P)](&s.self)
}

// Offer returns a rule that finds a Sink in every to, none of which may keep its slice.
func Offer[P any](rule func(P, func(...P))) func(P, func(...P)) {
	if !enabled.Load() {
		return rule
	}
	return func(p P, to func(...P)) {
		if find(cast[*methodValue](to)) == none {
			to = Wrap(new(Sink), to)
		}
		rule(p, to)
	}
}

func (s *Sink) move(parts ...byte) { s.to(parts...) }

// A methodValue is what the func value of a method points to. Any func value
// starts with its code.
type methodValue struct {
	code     uintptr
	receiver *Sink
}

var (
	none     = new(Sink) // which nothing writes to
	moveCode = cast[*methodValue](none.move).code
)

func find(f *methodValue) *Sink {
	if f == nil || f.code != moveCode {
		return none
	}
	return f.receiver
}

// An Outlet is a variadic function, and the Sink in it or else a zero one.
type Outlet[P any] struct {
	*Sink
	to func(...P)
}

// Open returns the outlet of a function.
func Open[P any](to func(...P)) Outlet[P] {
	s := find(cast[*methodValue](to))
	if s != none {
		to = cast[func(...P)](s.to)
	}
	return Outlet[P]{s, to}
}

// Send calls the function. It allocates only if that might keep the slice.
func (o Outlet[P]) Send(parts ...P) {
	room := o.take(len(parts))
	for i := range parts { //nolint:staticcheck // quicker than copy, for so few
		room[i] = parts[i]
	}
	o.to(room...)
}

// SendInts is Send for the one part that is made of the given ints.
func (o Outlet[P]) SendInts(ints ...int) {
	room := o.take(1)
	part := unsafe.Slice((*int)(unsafe.Pointer(&room[0])), len(ints))
	for i, n := range ints { //nolint:staticcheck // a wider copy would wait for the stores that made them
		part[i] = n
	}
	o.to(room...)
}

// take returns a place for n parts.
func (o Outlet[P]) take(n int) []P {
	if o.size < n {
		room := make([]P, n)
		if o.Sink == none {
			return room
		}
		o.room, o.size = unsafe.Pointer(&room[0]), n
	}
	return unsafe.Slice((*P)(o.room), n)
}
