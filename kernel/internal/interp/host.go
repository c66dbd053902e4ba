package interp

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// host binds a function written with reflect. It sees mirrors where lowered code passes erasures.
func (l *lowerer) host(in, out []reflect.Type, fn func([]reflect.Value) []reflect.Value) string {
	return l.bind(reflect.MakeFunc(reflect.FuncOf(in, out, false), fn))
}

// procedure binds a function of one argument and no result.
func (l *lowerer) procedure(m reflect.Type, fn func(reflect.Value)) string {
	return l.host([]reflect.Type{m}, nil, func(in []reflect.Value) []reflect.Value {
		fn(in[0])
		return nil
	})
}

// pointerView binds a function that turns a *from into a *to.
func (l *lowerer) pointerView(from, to reflect.Type) string {
	t := reflect.FuncOf([]reflect.Type{reflect.PointerTo(from)}, []reflect.Type{reflect.PointerTo(to)}, false)
	identity := func(p unsafe.Pointer) unsafe.Pointer { return p }
	return l.bind(reflect.NewAt(t, unsafe.Pointer(&identity)).Elem())
}

// channel returns the type through which host code uses a channel of type t.
func (l *lowerer) channel(t types.Type) reflect.Type {
	return reflect.ChanOf(reflect.BothDir, l.erase(l.mirror(t.Underlying().(*types.Chan).Elem())))
}

// choose is a select statement that an interrupt ends.
func choose(cases ...reflect.SelectCase) (int, reflect.Value, bool) {
	i, v, ok := reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(rt.Interrupted())}))
	if i == len(cases) {
		rt.Exit()
	}
	return i, v, ok
}

// receive lowers v, ok := <-c.
func (l *lowerer) receive(c value) string {
	m := l.channel(c.typ)
	return l.host([]reflect.Type{m}, []reflect.Type{m.Elem(), boolType}, func(in []reflect.Value) []reflect.Value {
		_, v, ok := choose(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: in[0]})
		return []reflect.Value{v, reflect.ValueOf(ok)}
	}) + "(" + c.text + ")"
}

func (l *lowerer) send(c value, v string) string {
	m := l.channel(c.typ)
	return l.host([]reflect.Type{m, m.Elem()}, nil, func(in []reflect.Value) []reflect.Value {
		choose(reflect.SelectCase{Dir: reflect.SelectSend, Chan: in[0], Send: in[1]})
		return nil
	}) + "(" + c.text + ", " + v + ")"
}

// iterator binds a function that takes a map and returns a function yielding its entries.
func (l *lowerer) iterator(t types.Type) string {
	m := l.erase(l.mirror(t))
	next := reflect.FuncOf(nil, []reflect.Type{m.Key(), m.Elem(), boolType}, false)
	return l.host([]reflect.Type{m}, []reflect.Type{next}, func(in []reflect.Value) []reflect.Value {
		entries := in[0].MapRange()
		return []reflect.Value{reflect.MakeFunc(next, func([]reflect.Value) []reflect.Value {
			if entries.Next() {
				return []reflect.Value{entries.Key(), entries.Value(), reflect.ValueOf(true)}
			}
			return []reflect.Value{reflect.Zero(m.Key()), reflect.Zero(m.Elem()), reflect.ValueOf(false)}
		})}
	})
}

func runeAt(s string, i int) (rune, int) { return utf8.DecodeRuneInString(s[i:]) }

// A frame holds the deferred calls of one activation of a function.
type frame struct {
	deferred []func()
	panicked any
}

func newFrame() *frame { return new(frame) }

func (f *frame) push(call func()) { f.deferred = append(f.deferred, call) }

func (f *frame) run(body func()) {
	defer f.unwind()
	body()
}

// unwind makes the last deferred call, and defers itself for the others.
func (f *frame) unwind() {
	if len(f.deferred) == 0 {
		return
	}
	last := len(f.deferred) - 1
	call := f.deferred[last]
	f.deferred = f.deferred[:last]
	defer f.unwind()
	f.panicked = recover()
	call()
	if f.panicked != nil {
		panic(f.panicked)
	}
}

func (f *frame) recover() (value any) {
	value, f.panicked = f.panicked, nil
	return value
}

// These fail by doing the forbidden thing, so the panic is the runtime's own.

func raise(value any) { panic(value) }

var (
	nowhere  *int
	minusOne = -1
)

func nilPointer()            { raise(*nowhere) }
func negativeShift()         { raise(1 << minusOne) }
func badIndex(i, length int) { _ = make([]struct{}, length)[i] }

func badUnsignedIndex(i, length int) { _ = make([]struct{}, length)[uint(i)] }

func badMake(length, most int) {
	if length < 0 || length > most {
		raise(make([]byte, minusOne))
	}
	raise(make([]byte, 0, minusOne))
}

func needRoom(length, more int) {
	if length+more < 0 {
		raise(append(make([]struct{}, length), make([]struct{}, more)...))
	}
}

func signedToFloat32(n int64) float32  { return float32(n) }
func unsignedToFloat32(n uint) float32 { return float32(n) }

// badSlice panics for the bounds of a slice expression, of which there are count.
// Bit i of unsigned says that bound i was unsigned.
func badSlice(low, high, most, limit, count, unsigned int, isSlice bool) {
	bounds, measure := []int{low, high, most}[:count], "length"
	if isSlice {
		measure = "capacity"
	}
	words, detail := make([]string, count), ""
	spell := func(i int) {
		if words[i] = strconv.Itoa(bounds[i]); unsigned>>i&1 != 0 {
			words[i] = strconv.FormatUint(uint64(uint(bounds[i])), 10)
		}
	}
	i := count - 1
	for above := limit; uint(bounds[i]) <= uint(above); i-- {
		above = bounds[i]
	}
	switch spell(i); {
	case words[i][0] == '-':
	case i == count-1:
		detail = fmt.Sprintf(" with %s %d", measure, limit)
	default:
		spell(i + 1)
	}
	raise(runtimeError{errors.New("runtime error: slice bounds out of range [" + strings.Join(words, ":") + "]" + detail)})
}

// Builtins whose results gomacro's operators cannot give, by name and argument type.
var (
	floatHelpers = map[string]any{
		"minfloat32": func(a, b float32) float32 { return min(a, b) },
		"maxfloat32": func(a, b float32) float32 { return max(a, b) },
		"minfloat64": func(a, b float64) float64 { return min(a, b) },
		"maxfloat64": func(a, b float64) float64 { return max(a, b) },
	}
	complexHelpers = map[string]any{
		"realcomplex64":  func(c complex64) float32 { return real(c) },
		"realcomplex128": func(c complex128) float64 { return real(c) },
		"imagcomplex64":  func(c complex64) float32 { return imag(c) },
		"imagcomplex128": func(c complex128) float64 { return imag(c) },
		"complexfloat32": func(a, b float32) complex64 { return complex(a, b) },
		"complexfloat64": func(a, b float64) complex128 { return complex(a, b) },
	}
)
