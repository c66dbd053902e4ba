package search

import (
	"math/bits"
	"reflect"
	"runtime"

	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
	"github.com/grundybook/grundybook/internal/sink"
)

// A cell is a byte of knowledge: a value below 127, or else a bit for each of
// the values up to ceiling that it is not, and whether it is on the path.
const (
	cellValue = 0x80
	cellOpen  = 0x40
	cellNone  = 0x3f
	// ceiling is the largest value that a piece is searched against. Each such
	// question asks the rule again, so past it finding every value is cheaper.
	ceiling = 5
	// smallHeap bounds the ints that are taken for heaps. All their values are
	// found as soon as any but 0 is needed, since few can be spared.
	smallHeap = 1 << 16
	// Play on an int that goes deeper than this moves by short steps, so that
	// nearly every position is needed, and finding every value is quicker.
	longChain = 1 << 10
)

func known(cell uint8) Known {
	if cell&cellValue != 0 {
		return Exactly(int(cell &^ cellValue))
	}
	return Known(cell & cellNone)
}

// A Table keeps what searches have found about the positions of a rule: at most a
// byte for each, in an array if they are small numbers. The zero Table is empty.
type Table[P comparable] struct {
	box      box
	numbers  walk.Numbering[P] // the positions outside the box
	numbered []uint8
	searches int
	idle     *space[P]    // left by the last question, if that ended well, for the next
	register *register[P] // in place of the rest, if the rule is concurrent
}

// A Game is what the search needs of a game beside its rule.
type Game[P comparable] struct {
	Rule *walk.Rule[P]
	// Size, if not nil, says how much play is left in a position.
	Size func(P) int
	// Found returns a value that has been found, and Value finds one in full.
	Found func(P) (int, bool)
	Value func(P) int
	// Concurrent says that the rule and Size may be called on several goroutines at once.
	Concurrent bool
}

// valued settles a position at some depth by its value, if that has been found
// or is cheaper to find than the answer to the question, and tells whether it did.
func (g *Game[P]) valued(p P, m *Moves, ceiling, depth int) bool {
	if value, ok := g.Found(p); ok {
		m.Settle(value)
		return true
	}
	heap, isInt := any(p).(int)
	isHeap := isInt && heap < smallHeap && g.Size == nil
	pastCeiling := m.Want() > ceiling && (m.Want() < Any || bits.TrailingZeros64(^uint64(m.Known())) > ceiling)
	if pastCeiling || isHeap && m.Want() > 0 || isInt && depth > longChain || m.Waiting() > g.Rule.Limit {
		m.Settle(g.Value(p))
		return true
	}
	return false
}

// Worth tells whether a position in canonical form has the value n. The caller
// holds the rule.
func (t *Table[P]) Worth(g Game[P], p P, n int) bool {
	if g.Concurrent && runtime.GOARCH != "wasm" { // a browser has one core, and is spared the code
		return t.worthTogether(g, p, n)
	}
	s := t.idle
	if s == nil {
		s = &space[P]{table: t}
		s.searcher, s.to = New(s), sink.Wrap(&s.sink, s.record)
		if reflect.TypeFor[P]().Kind() != reflect.Interface {
			s.view, s.numeric = numbers.ViewOf(p)
		}
	}
	t.idle, s.Game, s.current, s.added = nil, g, p, 0
	worth := s.worth(n)
	if cap(s.searcher.path)+cap(s.searcher.moves.pieces) <= keptRoom {
		t.idle = s
	}
	return worth
}

// keptRoom is the most frames and pieces that an idle space has room for.
const keptRoom = 1 << 10

// worth answers the question about the current position.
func (s *space[P]) worth(n int) bool {
	if i := s.index(&s.current); i >= 0 && known(s.table.box.get(i)).Settles(n) {
		return known(s.table.box.get(i)) == Exactly(n)
	}
	s.budget = walk.Start("searching for a win", 0).Until(s.Rule.Limit)
	s.table.searches++
	defer s.close()
	piece, _ := s.find(&s.current)
	return s.searcher.Settle(piece, n) == Exactly(n)
}

// A space is a rule as a [Space], for one question at a time.
type space[P comparable] struct {
	Game[P]
	table    *Table[P]
	view     numbers.View[P]
	numeric  bool
	budget   *walk.Budget
	searcher *Searcher
	to       func(parts ...P)
	added    int // positions new to the table
	tooMany  bool

	// These belong to the position being expanded.
	current P
	out     *Moves
	moves   int
	sink    sink.Sink // which is done once the question about it is settled
}

func (s *space[P]) close() {
	s.searcher.Close()
	s.table.searches--
	if s.tooMany && s.table.searches == 0 {
		*s.table = Table[P]{} // give back what a runaway rule took
	}
	s.budget.End()
}

func (s *space[P]) fail(what string) {
	s.tooMany = true
	panic(s.Rule.Over(what, s.Rule.Limit, s.current))
}

func (s *space[P]) count() {
	s.added++
	s.budget.At(s.added)
	if s.added > s.Rule.Limit {
		s.fail("positions")
	}
}

// boxed tells whether positions are kept in the box, when they fit.
func (s *space[P]) boxed() bool { return s.numeric && s.view.Len > 0 && s.view.Len <= maxNumbers }

// index returns the place of a position in the box, or -1.
func (s *space[P]) index(p *P) int {
	if !s.boxed() {
		return -1
	}
	return s.table.box.index(numbers.InPlace(p))
}

// outside marks the pieces that are positions' numbers, not places in the box.
const outside = 1 << 63

// find returns the piece that a position is, and its cell. It checks the
// position unless something is known of it.
func (s *space[P]) find(p *P) (piece uint64, cell uint8) {
	t := s.table
	i := s.index(p)
	if i < 0 && s.boxed() && t.box.grow(numbers.InPlace(p)) {
		i = s.index(p)
	}
	if i >= 0 {
		if t.box.get(i) == 0 {
			s.Rule.CheckMove(s.current, *p)
		}
		return pack(numbers.InPlace(p)), t.box.get(i)
	}
	id := t.numbers.Find(*p)
	if id == 0 {
		s.Rule.CheckMove(s.current, *p)
		s.count()
		id = t.numbers.Add(*p)
		t.numbered = walk.Push(t.numbered, 0)
	}
	return outside | uint64(id), t.numbered[id-1]
}

func (s *space[P]) position(piece uint64) P {
	if piece&outside != 0 {
		return s.table.numbers.At(int32(piece))
	}
	var room [maxNumbers]int
	return s.view.Make(unpack(room[:s.view.Len], piece))
}

// place returns the index in the box of a piece that is not outside.
func (s *space[P]) place(piece uint64) int {
	var room [maxNumbers]int
	return s.table.box.index(unpack(room[:s.view.Len], piece))
}

func (s *space[P]) cell(piece uint64) uint8 {
	if piece&outside != 0 {
		return s.table.numbered[int32(piece)-1]
	}
	return s.table.box.get(s.place(piece))
}

func (s *space[P]) setCell(piece uint64, cell uint8) {
	if piece&outside != 0 {
		s.table.numbered[int32(piece)-1] = cell
		return
	}
	s.table.box.set(s.place(piece), cell)
}

func (s *space[P]) Look(piece uint64) Known { return known(s.cell(piece)) }

func (s *space[P]) Store(piece uint64, k Known) {
	switch value, exact := k.Value(); {
	case !exact:
		s.setCell(piece, uint8(k&cellNone))
	case value < cellValue-1:
		s.setCell(piece, cellValue|uint8(value))
	default:
		s.setCell(piece, cellNone)
	}
}

func (s *space[P]) Beyond(piece uint64) int { return s.Value(s.position(piece)) }

func (s *space[P]) Expand(piece uint64, m *Moves) {
	p, cell := s.position(piece), s.cell(piece)
	if cell&^cellNone == cellOpen {
		panic(cycle(s.searcher.Path(), func(on uint64) string { return s.Rule.Label(s.position(on)) }))
	}
	s.current, s.out, s.moves, s.sink.Done = p, m, 0, false
	if cell == 0 && piece&outside == 0 {
		s.count()
	}
	s.setCell(piece, cell|cellOpen)
	if !s.valued(p, m, ceiling, len(s.searcher.path)) {
		s.Rule.Visit(p, s.to)
	}
}

// cycle returns the error for a path whose last piece is also an earlier one.
func cycle(path []uint64, label func(piece uint64) string) error {
	last := path[len(path)-1]
	return walk.Cycle(label(last), path[:len(path)-1], func(on uint64) (string, bool) { return label(on), on == last })
}

func (s *space[P]) record(parts ...P) {
	s.budget.Step()
	s.moves++
	if s.moves > s.Rule.Limit {
		s.fail("moves from one position")
	}
	if s.sink.Done {
		return
	}
	s.table.box.credit++
	if len(parts) == 1 && s.out.Want() == 0 { // the commonest move: to a position known to be won
		if i := s.index(&parts[0]); i >= 0 && s.table.box.get(i)&(cellValue|1) == 1 {
			return
		}
	}
	for i := range parts {
		piece, cell := s.find(&parts[i])
		size := 0
		if cell&cellValue == 0 {
			size = Size(s.Size, parts[i])
		}
		s.out.Part(piece, size, known(cell))
	}
	s.sink.Done = s.out.End(0)
}

// Size returns size(p), or if size is nil a guess at how much play is left in
// p: the total of its numbers, the length of its strings and the bits that are
// set in its unsigned integers.
func Size[P comparable](size func(P) int, p P) int {
	if size != nil {
		return min(max(size(p), 0), 1<<30)
	}
	switch p := any(p).(type) {
	case int:
		return min(max(p, 0), 1<<30)
	case uint64:
		return bits.OnesCount64(p)
	case [2]int:
		return min(max(p[0]+p[1], 0), 1<<30)
	}
	return min(max(sizeOf(reflect.ValueOf(p)), 0), 1<<30)
}

func sizeOf(v reflect.Value) int {
	size := 0
	switch kind := v.Kind(); {
	case v.CanInt():
		return int(v.Int())
	case kind == reflect.Uint8:
		return int(v.Uint())
	case v.CanUint():
		return bits.OnesCount64(v.Uint())
	case kind == reflect.String && v.Type() == reflect.TypeFor[numbers.Packed]():
		list := numbers.Packed(v.String())
		for i := range list.Len() {
			size += list.At(i)
		}
	case kind == reflect.String:
		return v.Len()
	case kind == reflect.Array:
		for i := range v.Len() {
			size += sizeOf(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			size += sizeOf(v.Field(i))
		}
	}
	return size
}
