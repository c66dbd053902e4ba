package catalog

import (
	"cmp"
	"fmt"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/formula"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/nimlike"
)

// Formulas looks for formulas for the game's values and for who loses. It takes
// a rule, or a game on single heaps, on pairs of numbers or on a row of heaps.
// A row is taken to have three.
func (g *Game) Formulas(misere bool) (r *formula.Result, err error) {
	err = gamelib.Try(func() { r = g.formulas(misere) })
	if err == nil && r == nil {
		err = fmt.Errorf("a position of %s is not a fixed count of numbers, as a formula needs; "+
			"write the game as a rule, such as (a, b) -> (a-k, b); (a, b-k)", g.name)
	}
	return r, err
}

func (g *Game) formulas(misere bool) *formula.Result {
	// Only text can be put to the prover. The other heap games have their theorems on periods.
	text := cmp.Or(g.Rule(), ruleTexts[g.name])
	switch {
	case text != "" && misere:
		return formula.MisereRule(text)
	case text != "":
		return formula.Rule(text)
	case g.heap != nil && !misere:
		return formula.Find(g.heap)
	}
	var start state
	if gamelib.Try(func() { start = g.start([]int{1, 1}) }) != nil {
		return nil
	}
	switch s := start.(type) {
	case sum[int]:
		return formula.FindMisere(s.game)
	case sum[gamelib.Pair]:
		return findFormulas(s.game, misere)
	case sum[nimlike.Heaps]:
		r := findFormulas(onThreeHeaps(s.game).Named(g.name), misere)
		r.Notes = append(r.Notes, g.name+" is taken on three heaps, a, b and c; for more, write it as a rule")
		return r
	}
	if g.heap != nil {
		panic(fault.Argument("under the misère rule a row of %s is not the sum of its heads, so no formula is sought",
			g.name))
	}
	return nil
}

func findFormulas[P comparable](game *gamelib.Game[P], misere bool) *formula.Result {
	if misere {
		return formula.FindMisere(game)
	}
	return formula.Find(game)
}

// onThreeHeaps returns a game on rows, whose moves leave one row, for the rows of three.
func onThreeHeaps(game *gamelib.Game[nimlike.Heaps]) *gamelib.Game[[3]int] {
	return gamelib.New(func(p [3]int, to func(...[3]int)) {
		game.Rule()(nimlike.Row(p[:]...), func(parts ...nimlike.Heaps) { to([3]int(parts[0].Sizes())) })
	})
}
