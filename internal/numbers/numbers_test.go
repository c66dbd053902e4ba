package numbers

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func check[T any](t *testing.T, read func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := read(text)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestList(t *testing.T) {
	check(t, List, map[string]string{
		"3 4 5": "[3 4 5]", "(3，４, 0)": "[3 4 0]", "5X7": "[5 7]", "": "[]",
		"10^18 1e6 2^20 1_000 0^0 1^99": "[1000000000000000000 1000000 1048576 1000 1 1]",
		"1000000000000000001":           "over the limit", "2^64": "over the limit", "99999999999999999999": "over the limit",
		"3 -4": "negative", "1.5": "not a whole number", "e": "not a whole number", "1,000": "ambiguous",
	})
}

func TestSet(t *testing.T) {
	check(t, func(text string) ([]int, error) { return Set(text, 6) }, map[string]string{
		"{4, 1, 3, 3}": "[1 3 4]", "1、3；４": "[1 3 4]", "1, 3 or 4": "[1 3 4]", "1..6": "[1 2 3 4 5 6]", "3..3": "[3]",
		"1, 4–6": "[1 4 5 6]", "1 to 3": "[1 2 3]", "2, 4, …, 10": "[2 4 6 8 10]", "1,...,3": "[1 2 3]",
		"1..7": "over the limit", "1..1e18": "over the limit", "5..1": "equal steps", "1,3,...,8": "equal steps",
		"1,2,4,...,8": "equal steps", "1,3,...": "both its ends", "..3": "both its ends", "1,-2": "negative",
	})
}

func TestLabelsAndCounts(t *testing.T) {
	got := []string{Label(nil), Label([]int{7}), Label([]int{1, -2}), Count(0, "heap"), Count(1, "heap")}
	if want := []string{"()", "7", "(1, -2)", "0 heaps", "1 heap"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
