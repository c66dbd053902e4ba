package heapgame

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
)

// The bits of a code's digit: what a move may leave of the heap.
const (
	leaveNone = 1 << iota
	leaveOne
	leaveTwo
	leaveThree
)

const (
	hexDigits = "0123456789ABCDEF"
	maxDigits = 255 // after the point
	// A game that leaves three heaps takes up to cubic time, so its table and the
	// search for its period are kept short.
	maxHex, maxHexSearch = 1 << 14, 1 << 12
)

// Code returns the take-and-break game with an octal or hexadecimal code, such
// as "0.77", ".137", "4.07" or "0.3F".
//
// Digit k after the point says what may remain of a heap from which k tokens
// are taken. It is the sum of 1 for nothing, 2 for one heap, 4 for two heaps
// and 8 for three, none of them empty. The digit before the point is for
// taking no token, so it is 0, 4, 8 or C. [Explain] puts a code into words.
//
// A code has at most 255 digits after the point. The table of a game that
// leaves three heaps holds at most 2^14 heaps, of which package period searches
// the first 4096.
func Code(code string) *gamelib.Game[int] {
	digits := parseCode(code)
	return codeGame(spell(digits), digits)
}

func parseCode(code string) []uint8 {
	whole, fraction, ok := strings.Cut(strings.TrimSpace(code), ".")
	fault.AtMost(len(fraction), maxDigits, "digits after a code's point", "")
	if !ok || len(whole) > 1 || whole+fraction == "" {
		panic(fault.Argument("%.40q is not a code: a code has one digit, a point and more digits, as in 0.77", code))
	}
	if whole == "" {
		whole = "0"
	}
	var digits []uint8
	for _, r := range whole + fraction {
		d := strings.IndexRune(hexDigits, unicode.ToUpper(r))
		if d < 0 {
			panic(fault.Argument("the code %.40q has the bad digit %q: digits are 0 to 9 and A to F", code, r))
		}
		digits = append(digits, uint8(d))
	}
	if digits[0]&(leaveNone|leaveOne) != 0 {
		panic(fault.Argument("the code %.40q allows a move that takes nothing and splits nothing: "+
			"the digit before the point must be 0, 4, 8 or C", code))
	}
	if len(digits) == 1 {
		digits = append(digits, 0)
	}
	return digits
}

func spell(digits []uint8) string {
	text := []byte{hexDigits[digits[0]], '.'}
	for _, d := range digits[1:] {
		text = append(text, hexDigits[d])
	}
	return string(text)
}

func codeGame(name string, digits []uint8) *gamelib.Game[int] {
	for len(digits) > 1 && digits[len(digits)-1] == 0 {
		digits = digits[:len(digits)-1]
	}
	// Heap 0 is unlike the others, since a digit treats it apart and it cannot
	// be a part of a split; so a periodicity check starts at heap 1.
	f := &heaps.Family{Name: name, Limit: MaxHeaps, Reach: len(digits) - 1, First: 1}
	switch top := slices.Max(digits); {
	case top >= leaveThree:
		f.Table, f.Limit = sieve.Sequence(spell(digits), 4, (&hexTable{digits: digits}).next), maxHex
		f.SearchLimit = maxHexSearch
	case top >= leaveTwo:
		f.Table, f.Theorem = sieve.Octal(digits), heaps.GuySmith
	default:
		f.Table, f.Theorem = sieve.Octal(digits), heaps.Window
	}
	return newGame(f, func(n int, to func(...int)) {
		for take, d := range digits {
			rest := n - take
			if d&leaveNone != 0 && rest == 0 || d&leaveOne != 0 && rest > 0 {
				to(rest)
			}
			for a := 1; d&leaveTwo != 0 && a <= rest/2; a++ {
				to(a, rest-a)
			}
			for a := 1; d&leaveThree != 0 && a <= rest/3; a++ {
				for b := a; b <= (rest-a)/2; b++ {
					to(a, b, rest-a-b)
				}
			}
		}
	})
}

// Explain puts the moves of a [Code] into words, one digit a row.
func Explain(code string) *gamelib.Table {
	digits := parseCode(code)
	t := gamelib.NewTable("The moves of "+spell(digits), "take", "digit", "move")
	for take, d := range digits {
		if d == 0 {
			continue
		}
		var bits, leaves []string
		for i, words := range []string{"nothing", "one heap", "two heaps", "three heaps"} {
			if d>>i&1 != 0 {
				bits, leaves = append(bits, fmt.Sprint(1<<i)), append(leaves, words)
			}
		}
		digit, left := hexDigits[d:d+1], leaves[len(leaves)-1]
		if len(bits) > 1 {
			digit += " = " + strings.Join(bits, "+")
			left = strings.Join(leaves[:len(leaves)-1], ", ") + " or " + left
		}
		switch take {
		case 0:
			t.Add(take, digit, "split a heap into "+left+", taking nothing")
		case 1:
			t.Add(take, digit, "take 1 token from a heap, leaving "+left)
		default:
			t.Add(take, digit, fmt.Sprintf("take %d tokens from a heap, leaving %s", take, left))
		}
	}
	t.Note = "There are no other moves. A heap that is left has at least one token."
	if len(t.Rows) == 0 {
		t.Note = "There are no moves."
	}
	return t
}
