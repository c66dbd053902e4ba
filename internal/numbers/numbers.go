// Package numbers deals in lists of integers: it writes them as text, packs them
// into comparable values, and lets generic code see a position as one.
package numbers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Max is the largest number that is read.
const Max = 1_000_000_000_000_000_000

// Fold returns text in lower case, with full-width characters and the
// punctuation of word processors made plain.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '、' || r == '،':
			return ','
		case r == '。' || r == '·':
			return '.'
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '’' || r == '‘':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r): // byte order marks and other invisibles
			return -1
		}
		return unicode.ToLower(r)
	}, width.Fold.String(text))
	return strings.TrimSpace(strings.ReplaceAll(text, "…", "..."))
}

// Parse reads one number from 0 to [Max]: 1000000, 1_000_000, 1e6 or 10^6.
func Parse(text string) (int, error) {
	text = Fold(text)
	plain := strings.ReplaceAll(text, "_", "")
	factor, base, power := plain, "1", "0"
	if a, b, ok := strings.Cut(plain, "^"); ok {
		factor, base, power = "1", a, b
	} else if a, b, ok := strings.Cut(plain, "e"); ok {
		factor, base, power = a, "10", b
	}
	var n [3]uint64
	for i, digits := range []string{factor, base, power} {
		unsigned := strings.TrimPrefix(digits, "-")
		if unsigned == "" || strings.Trim(unsigned, "0123456789") != "" {
			return 0, fmt.Errorf("%.40q is not a whole number", text)
		}
		if unsigned != digits {
			return 0, fmt.Errorf("%.40s is negative", text)
		}
		n[i], _ = strconv.ParseUint(digits, 10, 64) // on overflow, the largest
	}
	x := n[0]
	for range min(n[2], 64) {
		if n[1] > 0 && x > Max/n[1] {
			x = Max + 1
			break
		}
		x *= n[1]
	}
	if x > Max {
		return 0, fmt.Errorf("%.40s is over the limit of 10^18", text)
	}
	return int(x), nil
}

// items splits folded text at commas, semicolons, spaces and brackets.
func items(text string) ([]string, error) {
	list := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,;{}[]()", r) })
	for i, item := range list {
		if i > 0 && len(item) == 3 && item[0] == '0' && strings.Contains(text, ","+item) {
			return nil, fmt.Errorf("%.40q is ambiguous: commas separate numbers, so write a large one without them", text)
		}
	}
	return list, nil
}

// List reads numbers in order: "3 4 5", "(3, 4, 5)" or "5x7".
func List(text string) ([]int, error) {
	words, err := items(strings.NewReplacer("x", " ", "×", " ").Replace(Fold(text)))
	if err != nil {
		return nil, err
	}
	list := make([]int, len(words))
	for i, word := range words {
		if list[i], err = Parse(word); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Set reads a set of at most limit numbers, and returns them in ascending
// order: "1,3,4", "{1, 3, 4}", "1..5", "1-5, 9" or "2, 4, ..., 10".
func Set(text string, limit int) ([]int, error) {
	text = strings.NewReplacer("...", " .. ", "..", " .. ", "~", " .. ", " to ", " .. ", " - ", " .. ", " and ", " ", " or ", " ").Replace(Fold(text))
	words, err := items(text)
	if err != nil {
		return nil, err
	}
	var tokens []string
	for _, word := range words {
		if from, to, ok := strings.Cut(word, "-"); ok && from != "" {
			tokens = append(tokens, from, "..", to)
		} else {
			tokens = append(tokens, word)
		}
	}
	// Dots that are an item of their own continue a progression; others are a range.
	progression := strings.Contains(strings.ReplaceAll(text, " ", ""), ",..")
	var set []int
	for i := 0; i < len(tokens); i++ {
		ranged := tokens[i] == ".."
		if ranged {
			if i++; len(set) == 0 || i == len(tokens) {
				return nil, fmt.Errorf("a range needs both its ends, as in 1..5")
			}
		}
		last, err := Parse(tokens[i])
		if err != nil {
			return nil, err
		}
		first, step := last, 1
		if ranged {
			start := set[len(set)-1]
			if progression && len(set) > 1 {
				step = start - set[len(set)-2]
			}
			if step < 1 || last < start || (last-start)%step != 0 || progression && len(set) > 2 && set[len(set)-3] != start-2*step {
				return nil, fmt.Errorf("the numbers do not rise from %d to %d in equal steps", start, last)
			}
			first = start + step
		}
		if len(set)+(last-first)/step >= limit && first <= last {
			return nil, fmt.Errorf("the set is over the limit of %d numbers", limit)
		}
		for x := first; x <= last; x += step {
			set = append(set, x)
		}
	}
	slices.Sort(set)
	return slices.Compact(set), nil
}

// Join writes numbers with sep between them.
func Join(list []int, sep string) string {
	var b []byte
	for i, x := range list {
		if i > 0 {
			b = append(b, sep...)
		}
		b = strconv.AppendInt(b, int64(x), 10)
	}
	return string(b)
}

// Label writes a position as "7" or "(1, 2, 3)".
func Label(position []int) string {
	if len(position) == 1 {
		return strconv.Itoa(position[0])
	}
	return "(" + Join(position, ", ") + ")"
}

// Count writes "1 heap" or "3 heaps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
