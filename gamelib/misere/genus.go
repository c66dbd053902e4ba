package misere

import (
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Genus sums up how a position behaves in misère play beside Nim heaps of
// two stones, as in Winning Ways, chapter 13.
type Genus struct {
	// Normal is the value in normal play.
	Normal int
	// Misere[k] is the misère nim-value of the position beside k heaps of two.
	// The list is as short as it can be, given that its last two entries
	// alternate for ever.
	Misere []int
	// Tame tells whether the position can be played as the Nim position of the
	// same genus, in sums with other tame positions. If not, it is wild.
	//
	// A position is tame when its normal and misère values are those of some
	// Nim position, its tame options alone give both as their mex, and from each
	// wild option there is a move to a tame position with the same normal value
	// and a move to one with the same misère value.
	Tame bool
}

// at returns the misère nim-value beside k heaps of two.
func (g Genus) at(k int) int {
	if over := k - (len(g.Misere) - 1); over > 0 {
		k -= over + over%2
	}
	return g.Misere[k]
}

func (g Genus) superscript() string {
	if slices.ContainsFunc(g.Misere, func(v int) bool { return v > 9 }) {
		return "(" + numbers.Join(g.Misere, ",") + ")"
	}
	return numbers.Join(g.Misere, "")
}

// String writes the genus as "4^146", or "8^(6,10,8)" if an entry exceeds 9.
func (g Genus) String() string { return strconv.Itoa(g.Normal) + "^" + g.superscript() }

// HTML writes the genus with a raised superscript.
func (g Genus) HTML() string { return strconv.Itoa(g.Normal) + "<sup>" + g.superscript() + "</sup>" }

// A genusNode is a genus with what the test of tameness needs to know about
// the position's options.
type genusNode struct {
	Genus
	// The normal and misère values of a wild position's tame options.
	tameNormal, tameMisere []int
}

// knownGenus gives the genus of a tidy sum, or nil if it needs a search.
func (s *search) knownGenus(whole sum, key []byte) *genusNode {
	if len(whole) > 0 && whole[len(whole)-1] > 0 {
		return s.genera[string(key)]
	}
	x := s.normal(whole)
	if whole.nimHeap() == 0 || whole.nimHeap() == 1 {
		return &genusNode{Genus: Genus{x, []int{x ^ 1, x ^ 2, x}, true}}
	}
	return &genusNode{Genus: Genus{x, []int{x, x ^ 2}, true}}
}

// genus returns the genus of a tidy sum.
func (s *search) genus(root sum) *genusNode {
	key := root.appendKey(nil)
	if g := s.knownGenus(root, key); g != nil {
		return g
	}
	rootKey := string(key)
	var options []*genusNode
	// A sum stays on the stack, under its unknown options, until they are known.
	s.store(1)
	for stack := []string{rootKey}; len(stack) > 0; {
		depth := len(stack)
		at := stack[depth-1]
		if s.genera[at] == nil {
			options = options[:0]
			s.options(sumOfKey(at), func(after sum) bool {
				key = after.appendKey(key[:0])
				if g := s.knownGenus(after, key); g != nil {
					options = append(options, g)
				} else {
					stack = append(stack, string(key))
				}
				return true
			})
			if len(stack) > depth {
				s.store(len(stack) - depth)
				continue
			}
			s.examine()
			s.genera[at] = genusFrom(options)
		}
		s.store(-1)
		stack = stack[:depth-1]
	}
	return s.genera[rootKey]
}

// genusFrom finds the genus of a position from those of its options, of which
// there is at least one.
func genusFrom(options []*genusNode) *genusNode {
	g := new(genusNode)
	values, settled := make([]int, len(options)), 0
	for i, o := range options {
		values[i], settled = o.Normal, max(settled, len(o.Misere))
		if o.Tame {
			g.tameNormal, g.tameMisere = append(g.tameNormal, o.Normal), append(g.tameMisere, o.Misere[0])
		}
	}
	g.Normal = gamelib.Mex(values...)
	// Once every option alternates, each entry depends only on the one before
	// and on whether k is odd, so the first repeat goes on for ever.
	for k := 0; k <= settled || g.Misere[k-1] != g.Misere[k-3]; k++ {
		values = values[:len(options)]
		for i, o := range options {
			values[i] = o.at(k)
		}
		if k > 0 { // take both stones from a heap of two, or one
			values = append(values, g.Misere[k-1], g.Misere[k-1]^1)
		}
		g.Misere = append(g.Misere, gamelib.Mex(values...))
	}
	for n := len(g.Misere); n > 2 && g.Misere[n-1] == g.Misere[n-3]; n-- {
		g.Misere = g.Misere[:n-1]
	}
	normal, misere := g.Normal, g.Misere[0]
	g.Tame = (normal == misere || normal+misere == 1) &&
		gamelib.Mex(g.tameNormal...) == normal && gamelib.Mex(g.tameMisere...) == misere &&
		!slices.ContainsFunc(options, func(o *genusNode) bool {
			return !o.Tame && (!slices.Contains(o.tameNormal, normal) || !slices.Contains(o.tameMisere, misere))
		})
	if g.Tame {
		g.tameNormal, g.tameMisere = nil, nil
	}
	slices.Sort(g.tameNormal)
	slices.Sort(g.tameMisere)
	g.tameNormal, g.tameMisere = slices.Clone(slices.Compact(g.tameNormal)), slices.Clone(slices.Compact(g.tameMisere))
	return g
}
