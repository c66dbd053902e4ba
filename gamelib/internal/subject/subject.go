// Package subject shows a game of any type of position as a game on lists of
// numbers, and tabulates as much of it as a count of steps allows.
package subject

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/textgame"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/gamelib/misere"
	"github.com/grundybook/grundybook/internal/numbers"
)

// tupleLength is the number of heaps on which a game on tuples is taken.
const tupleLength = 3

// A Game is a game whose positions are len(Names) natural numbers.
type Game struct {
	Name  string
	Names []string
	// Rule is nil unless the game was given as text.
	Rule *notation.Rule
	// Heap is nil unless positions are of type int.
	Heap *gamelib.Game[int]
	// Splits says that some move is known to leave several parts. For a rule
	// that is a function, that is learnt from the moves listed so far.
	Splits bool
	Legal  func(p []int) bool
	// Value returns the value of the sum of the positions that lie end to end in parts.
	Value func(parts []int) int
	// MisereWins is the like for who wins under the misère rule.
	MisereWins func(parts []int) bool

	described describe.Game
	limit     int
	each      lister
}

// A lister calls to with each move from p, and counts its tries with spend if it can.
type lister func(p []int, spend func(int), to func(parts []int))

// OfText returns the game of a rule, or panics if the text is not one.
func OfText(text string) *Game {
	r, err := notation.Parse(text)
	fault.Must(err)
	d := textgame.Describe(r)
	switch len(r.Names) {
	case 1:
		return Of(textgame.Game[int](d))
	case 2:
		return Of(textgame.Game[[2]int](d))
	case 3:
		return Of(textgame.Game[[3]int](d))
	case 4:
		return Of(textgame.Game[[4]int](d))
	}
	return Of(textgame.Game[gamelib.Tuple](d))
}

// Of returns g as a game on numbers, or panics if its positions are not numbers.
func Of[P comparable](g *gamelib.Game[P]) *Game {
	if g == nil {
		panic(fault.Argument("the game is nil"))
	}
	like := sample(g)
	view, ok := numbers.ViewOf(like)
	if !ok || view.Len > notation.MaxNumbers {
		panic(fault.Argument("a formula needs positions of 1 to %d ints, "+
			"such as int, [3]int or a struct of ints, not %T",
			notation.MaxNumbers, like))
	}
	s := &Game{Name: g.String(), Names: namesOf(reflect.TypeOf(like), view.Len), described: g, limit: g.Limit()}
	s.Heap, _ = any(g).(*gamelib.Game[int])
	if s.Rule, ok = notation.Of(g); ok {
		s.Names, s.Splits = s.Rule.Names, s.Rule.Splits()
	}
	var scratch []P
	positions := func(parts []int) []P {
		scratch = scratch[:0]
		for part := range slices.Chunk(parts, len(s.Names)) {
			scratch = append(scratch, view.Make(part))
		}
		return scratch
	}
	s.Legal = func(p []int) bool { return slices.Min(p) >= 0 && g.Check(view.Make(p)) == nil }
	s.Value = func(parts []int) int { return g.Value(positions(parts)...) }
	var solver *misere.Solver[P]
	s.MisereWins = func(parts []int) bool {
		if solver == nil {
			solver = misere.New(limited(g, s.Splits))
		}
		return solver.Wins(positions(parts)...)
	}
	s.each = functionMoves(s, g, view)
	if s.Rule != nil {
		s.each = textMoves(s.Rule)
	}
	return s
}

// limited returns g, or if its moves split a copy with a low limit, since the
// misère search of sums grows exponentially.
func limited[P comparable](g *gamelib.Game[P], splits bool) *gamelib.Game[P] {
	if !splits {
		return g
	}
	return gamelib.New(g.Rule()).SetLimit(min(g.Limit(), 10_000))
}

// namesOf returns the names of a struct's fields, or n, or a, b, c, …
func namesOf(t reflect.Type, count int) []string {
	switch {
	case count == 0:
		count = tupleLength
	case t.Kind() == reflect.Struct && t.NumField() == count:
		var names []string
		for f := range t.Fields() {
			names = append(names, f.Name)
		}
		return names
	case count == 1:
		return []string{"n"}
	}
	return strings.Split("abcdefgh"[:count], "")
}

// giveUp ends a listing of moves, whose rule has no way to stop.
type giveUp struct{ finished bool }

func functionMoves[P comparable](s *Game, g *gamelib.Game[P], view numbers.View[P]) lister {
	var flat []int
	return func(p []int, _ func(int), to func([]int)) {
		g.Rule()(view.Make(p), func(parts ...P) {
			flat, s.Splits = flat[:0], s.Splits || len(parts) > 1
			for i, part := range parts {
				flat = view.Append(flat, part)
				if len(flat) != (i+1)*len(p) || slices.Min(flat) < 0 {
					panic(giveUp{}) // no formula in these numbers covers it
				}
			}
			to(flat)
		})
	}
}

func textMoves(r *notation.Rule) lister {
	program := r.Compile()
	return func(p []int, spend func(int), to func([]int)) {
		cursor := program.Cursor()
		cursor.Spend = spend
		cursor.Each(p, func(parts []int) bool {
			to(parts)
			return true
		})
	}
}

// Moves calls to with the parts that each move from p leaves, end to end in a
// slice that it reuses, until to returns false. It returns the steps taken, and
// false if it gave up: after limit steps, or at an error in the rule.
func (g *Game) Moves(p []int, limit int, to func(parts []int) bool) (steps int, finished bool) {
	moves, tries := 0, 0
	defer func() {
		steps = max(moves, tries)
		switch r := recover().(type) {
		case nil:
		case giveUp:
			finished = r.finished
		case runtime.Error: // a function was not written for numbers so large
		default:
			panic(r)
		}
	}()
	spend := func(n int) {
		if tries += n; max(moves, tries) > limit {
			panic(giveUp{})
		}
	}
	err := gamelib.Try(func() {
		g.each(p, spend, func(parts []int) {
			moves++
			spend(0)
			if !to(parts) {
				panic(giveUp{finished: true})
			}
		})
	})
	return 0, err == nil
}

// EachMove is [Game.Moves] with the game's own limit on the moves, and no other
// way to give up.
func (g *Game) EachMove(p []int, budget *walk.Budget, to func(parts []int)) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case giveUp:
			panic(fault.Argument("a move from %s leaves something other than %d natural numbers",
				numbers.Label(p), len(p)))
		default:
			panic(r)
		}
	}()
	moves := 0
	g.each(p, budget.Spend, func(parts []int) {
		budget.Step()
		if moves++; moves > g.limit {
			panic(fault.Adjustable("moves from one position", g.limit, "reached %s;", numbers.Label(p)))
		}
		to(parts)
	})
}

// Cost returns the steps that listing the moves from p takes, or more than
// limit. For a function it counts only the moves.
func (g *Game) Cost(p []int, limit int) int {
	if !g.Legal(p) {
		return 0
	}
	steps, _ := g.Moves(p, limit, func([]int) bool { return true })
	if g.Rule != nil && steps < 1<<12 { // the quick listing counts tries in thousands
		tries := 0
		// An error only ends the count.
		_ = g.Rule.TickedOptions(p, func() { tries++ }, func(int, []int) bool { return true })
		steps = max(steps, tries)
	}
	return steps
}

// Farthest returns the largest number at which it is safe to list moves. A
// function may run through a loop that reports none, where it cannot be stopped.
func (g *Game) Farthest() int {
	switch {
	case g.Rule != nil:
		return 1 << 50
	case len(g.Names) == 1:
		return 1 << 17
	}
	return 1 << 10
}

// Constants returns the sizes of the constants in a rule given as text, up to 2^60.
func (g *Game) Constants() []int {
	if g.Rule == nil {
		return nil
	}
	var all []int
	g.Rule.Walk(func(e *notation.Expr) {
		if e.Op == notation.Num {
			all = append(all, min(max(e.N, -e.N), 1<<60))
		}
	})
	slices.Sort(all)
	return slices.Compact(all)
}

// sample returns a position's zero value, in the type that g takes if P is an interface.
func sample[P comparable](g *gamelib.Game[P]) P {
	like := describe.Rule[P](g).Sample
	if r, ok := notation.Of(g); ok && any(like) == nil {
		t := reflect.TypeFor[int]()
		if len(r.Names) > 1 {
			t = reflect.ArrayOf(len(r.Names), t)
		}
		like, _ = reflect.Zero(t).Interface().(P)
	}
	return like
}
