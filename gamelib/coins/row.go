package coins

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Row is a row of coins, as a position of [Rule.Game]. It is immutable and
// comparable, and the zero Row is all tails.
type Row struct{ heads numbers.Packed }

// Heads returns the row with heads in the given places and tails elsewhere.
func Heads(places ...int) Row { return Row{}.Turn(places...) }

// Places returns the places of the heads, ascending.
func (r Row) Places() []int { return r.heads.Ints() }

// Turn returns the row with the coins in the given places turned over.
func (r Row) Turn(places ...int) Row { return Row{toggle(r.heads, sortedPlaces(places))} }

// String shows the coins up to the last head, as in "THTH". A row without
// heads, or with one past place 100, lists their places instead.
func (r Row) String() string {
	heads := r.Places()
	if len(heads) == 0 || heads[len(heads)-1] > 100 {
		return fmt.Sprint("heads ", heads)
	}
	text := []byte(strings.Repeat("T", heads[len(heads)-1]))
	for _, p := range heads {
		text[p-1] = 'H'
	}
	return string(text)
}

// sortedPlaces returns a sorted copy of places, which must be distinct and in range.
func sortedPlaces(places []int) []int {
	places = slices.Clone(places)
	slices.Sort(places)
	for i, p := range places {
		checkPlace(p, MaxPlace)
		if i > 0 && p == places[i-1] {
			panic(fault.Argument("place %d is given twice", p))
		}
	}
	return places
}

func checkPlace(place, most int) {
	if place < 1 {
		panic(fault.Argument("there is no place %d: coins are numbered from 1", place))
	}
	fault.AtMost(place, most, "places for coins", "")
}

// toggle returns the numbers that are in just one of two ascending lists.
func toggle(list numbers.Packed, turned []int) numbers.Packed {
	heads := list.Ints()
	var after []int
	for len(heads) > 0 && len(turned) > 0 {
		switch {
		case heads[0] < turned[0]:
			after, heads = append(after, heads[0]), heads[1:]
		case turned[0] < heads[0]:
			after, turned = append(after, turned[0]), turned[1:]
		default:
			heads, turned = heads[1:], turned[1:]
		}
	}
	return numbers.Pack(slices.Concat(after, heads, turned)...)
}

// A Sheet is a grid of coins, as a position of [Tartan.Game]. It is immutable
// and comparable, and the zero Sheet is all tails.
type Sheet struct{ heads numbers.Packed }

// SheetOf returns the grid with heads at the given {row, column} places.
func SheetOf(places ...[2]int) Sheet { return Sheet{}.Turn(places...) }

// Places returns the places of the heads, sorted.
func (s Sheet) Places() [][2]int {
	places := make([][2]int, s.heads.Len())
	for i := range places {
		code := s.heads.At(i)
		places[i] = [2]int{code >> 32, code & (1<<32 - 1)}
	}
	return places
}

// Turn returns the grid with the coins in the given places turned over.
func (s Sheet) Turn(places ...[2]int) Sheet {
	codes := make([]int, len(places))
	for i, p := range places {
		checkPlace(p[0], MaxSide)
		checkPlace(p[1], MaxSide)
		codes[i] = p[0]<<32 | p[1]
	}
	slices.Sort(codes)
	for i := 1; i < len(codes); i++ {
		if code := codes[i]; code == codes[i-1] {
			panic(fault.Argument("place (%d, %d) is given twice", code>>32, code&(1<<32-1)))
		}
	}
	return Sheet{toggle(s.heads, codes)}
}

// String lists the places of the heads.
func (s Sheet) String() string { return fmt.Sprint("heads ", s.Places()) }
