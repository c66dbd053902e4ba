// Package coins solves coin-turning games, on a row and on a grid.
//
// Coins are numbered from 1 at the left. A move turns over a set of coins that
// the rule allows, of which the rightmost must go from heads to tails. The
// player who cannot move loses. A position is worth the XOR of the values of
// its heads, each taken alone.
//
// Bad arguments and sizes past a limit panic with gamelib's error values.
package coins

import (
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/played"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

const (
	// MaxPlace is the last place in a row under a rule that has a formula.
	MaxPlace = 1 << 62
	// MaxRulePlace is the last place under a rule made by [New].
	MaxRulePlace = 100_000
	// MaxSide is the last row and the last column of a grid.
	MaxSide = 1 << 30
	// MaxListed is the most coins, over all its moves, in one list.
	MaxListed = 2_000_000
)

// A Rule is a coin-turning game on a row. It is not safe for concurrent use.
type Rule struct {
	name  string
	moves func(place int, turn func(others ...int))
	// formula, if not nil, is the value of a lone head.
	formula func(place int) int
	// solve, if not nil, reports the moves whose other coins are worth want.
	solve   func(place, want int, turn func(others ...int))
	table   []int           // values of places 1, 2, ... where there is no formula
	watched *walk.Rule[int] // moves, if they are a caller's function
}

// New returns the game whose moves are reported by a function. Given the place
// of the rightmost coin, it calls turn once for each move, with the places of
// the other coins that the move turns; turn() turns that coin alone.
func New(name string, moves func(place int, turn func(others ...int))) *Rule {
	if moves == nil {
		panic(fault.Argument("the rule is nil"))
	}
	r := &Rule{name: name, moves: moves, watched: walk.NewRule(moves, gamelib.DefaultLimit, moves)}
	r.watched.OnForget = func() { r.table = nil }
	return r
}

// Forget is [gamelib.Game.Forget] for a rule made by [New].
func (r *Rule) Forget() {
	if r.watched != nil {
		r.watched.Forget()
	}
}

// ask begins a question, and forgets the values if the moves have changed.
func (r *Rule) ask(table bool) {
	if r.watched != nil {
		r.watched.Era(table)
	}
}

// follow makes g forget whenever one of the rules does, and returns g.
func follow[P comparable](g *gamelib.Game[P], rules ...*Rule) *gamelib.Game[P] {
	for _, r := range rules {
		if r.watched != nil {
			rule := describe.Rule[P](g)
			rule.Fixed = false
			rule.Follow(r.watched)
		}
	}
	return g
}

// String returns the name of the game.
func (r *Rule) String() string { return r.name }

// Values returns the values of a lone head in places 1 to n; place 1 has index 0.
func (r *Rule) Values(n int) []int {
	if n < 0 {
		panic(fault.Argument("cannot list the values of %d coins", n))
	}
	fault.AtMost(n, MaxListed, "coins in one list", "")
	r.ask(true)
	values := make([]int, n)
	for place := n; place >= 1; place-- { // the last first, in case it is refused
		values[place-1] = r.lone(place)
	}
	return values
}

// Value returns the nim-value of the row with heads in the given places.
func (r *Rule) Value(heads ...int) int {
	heads = sortedPlaces(heads)
	slices.Reverse(heads)
	r.ask(false)
	return r.sum(heads)
}

// Wins reports whether the player to move wins with heads in the given places.
func (r *Rule) Wins(heads ...int) bool { return r.Value(heads...) != 0 }

// Moves returns every move from the row with heads in the given places, each
// as the ascending places that it turns. The list is sorted.
func (r *Rule) Moves(heads ...int) [][]int {
	return r.list(sortedPlaces(heads), r.moves)
}

// WinningMoves returns those of [Rule.Moves] that win.
func (r *Rule) WinningMoves(heads ...int) [][]int {
	return r.changing(sortedPlaces(heads), r.Value(heads...))
}

// Game returns the game on whole rows, for sums, graphs and misère play, in
// which two heads do not cancel as two equal parts of a sum would.
func (r *Rule) Game() *gamelib.Game[Row] {
	value := func(row Row) int { return r.Value(row.Places()...) }
	return follow(played.Game(r.name, played.Rules[Row, []int]{
		Moves:   func(row Row) [][]int { return r.Moves(row.Places()...) },
		Play:    func(row Row, move []int) Row { return Row{toggle(row.heads, move)} },
		Value:   value,
		MovesTo: func(row Row, want int) [][]int { return r.changing(row.Places(), value(row)^want) },
		Admit:   func(row Row, moves int) { checkOptions(moves, row.heads.Len()) },
	}), r)
}

// checkOptions refuses to build too many positions of so many heads.
func checkOptions(moves, heads int) {
	fault.AtMost(moves*heads, 10*MaxListed, "heads in the options of one position", "")
}

func (r *Rule) sum(places []int) int {
	x := 0
	for _, p := range places {
		x ^= r.lone(p)
	}
	return x
}

// lone returns the value of a lone head.
func (r *Rule) lone(place int) int {
	if r.formula != nil {
		return r.formula(place)
	}
	if place > len(r.table) {
		r.extend(place)
	}
	return r.table[place-1]
}

func (r *Rule) extend(last int) {
	checkPlace(last, MaxRulePlace)
	task := walk.Start(r.name+" coins", last)
	defer task.End()
	r.watched.Hold()
	defer r.watched.Release()
	var options []int
	for place := len(r.table) + 1; place <= last; place++ {
		task.Report(place)
		options = options[:0]
		r.watched.Watch(place, func(others ...int) {
			fault.AtMost(len(options)+1, gamelib.DefaultLimit, "moves from one coin", "")
			task.Step()
			r.check(place, others)
			options = append(options, r.sum(others))
		})
		r.table = append(r.table, gamelib.Mex(options...))
	}
}

// check panics unless others are distinct places to the left of place.
func (r *Rule) check(place int, others []int) {
	rising, falling := true, true
	for i, p := range others {
		if p < 1 || p >= place {
			panic(fault.Argument("%s turns coin %d with coin %d, but the other coins must lie to its left, "+
				"from place 1 on", r.name, p, place))
		}
		rising = rising && (i == 0 || others[i-1] < p)
		falling = falling && (i == 0 || others[i-1] > p)
	}
	if !rising && !falling && len(slices.Compact(slices.Sorted(slices.Values(others)))) < len(others) {
		panic(fault.Argument("%s turns one coin twice in the move %v from coin %d", r.name, slices.Clone(others), place))
	}
}

// changing returns the moves at the given heads that change the value by XOR
// with change.
func (r *Rule) changing(heads []int, change int) [][]int {
	if change == 0 {
		return nil
	}
	return r.list(heads, func(place int, turn func(...int)) {
		want := change ^ r.lone(place)
		if r.solve != nil {
			r.solve(place, want, turn)
			return
		}
		r.moves(place, func(others ...int) {
			if r.sum(others) == want {
				turn(others...)
			}
		})
	})
}

// list gathers the moves that source reports at each head.
func (r *Rule) list(heads []int, source func(place int, turn func(others ...int))) [][]int {
	task := walk.Start(r.name+" moves", len(heads))
	defer task.End()
	var moves [][]int
	listed := 0
	for i, place := range heads {
		task.Report(i)
		source(place, func(others ...int) {
			listed += len(others) + 1
			checkListed(listed)
			r.check(place, others)
			move := slices.Concat(others, []int{place})
			slices.Sort(move)
			moves = append(moves, move)
		})
	}
	slices.SortFunc(moves, slices.Compare)
	return slices.CompactFunc(moves, slices.Equal)
}

func checkListed(coins int) {
	fault.AtMost(coins, MaxListed, "coins in one list of moves", "")
}
