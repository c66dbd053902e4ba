package explore

import (
	"fmt"
	"io"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/catalog"
	"github.com/grundybook/grundybook/gamelib/formula"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A guessReport is a [formula.Result] as guess writes it in JSON.
type guessReport struct {
	Version int                  `json:"version"`
	Game    string               `json:"game"`
	Misere  bool                 `json:"misere,omitempty"`
	Notes   []string             `json:"notes,omitempty"`
	Values  *formulaReport[int]  `json:"values,omitempty"`
	Losing  *formulaReport[bool] `json:"losing,omitempty"`
}

type formulaReport[T int | bool] struct {
	Formula string `json:"formula"`
	Checked int    `json:"checked"`
	Proved  bool   `json:"proved"`
	At      []T    `json:"at"`
	Go      string `json:"go"`
	LaTeX   string `json:"latex"`
}

func reportFormula[T int | bool](f *formula.Formula, at func(...int) T, positions [][]int) *formulaReport[T] {
	if f == nil {
		return nil
	}
	r := &formulaReport[T]{f.String(), f.Checked(), f.Proved(), []T{}, f.Go(), f.LaTeX()}
	for _, p := range positions {
		r.At = append(r.At, at(p...))
	}
	return r
}

// Guess writes the formulas that are found for a game, and what they give at
// each of the positions, which are written "3,5".
func Guess(w io.Writer, game string, misere bool, at []string, asJSON bool) error {
	positions := make([][]int, len(at))
	for i, text := range at {
		p, err := numbers.List(text)
		if err != nil {
			return fmt.Errorf("--at: %w", err)
		}
		positions[i] = p
	}
	g, err := catalog.Open(game)
	if err != nil {
		return err
	}
	found, err := g.Formulas(misere)
	if err != nil {
		return err
	}
	for i, p := range positions {
		if len(p) != len(found.Names) {
			return fmt.Errorf("--at %.40q: a position of this game is written %s",
				at[i], strings.Join(found.Names, ","))
		}
	}
	report := guessReport{Version: 1, Game: g.String(), Misere: misere, Notes: found.Notes}
	err = gamelib.Try(func() {
		report.Values = reportFormula(found.Values, found.Values.At, positions)
		report.Losing = reportFormula(found.Losing, found.Losing.Loses, positions)
	})
	if err != nil {
		return err
	}
	if asJSON {
		return writeJSON(w, report)
	}
	_, err = fmt.Fprint(w, found, "\n", report.answers(positions))
	return err
}

// answers writes a line for each position.
func (r guessReport) answers(positions [][]int) (text string) {
	for i, p := range positions {
		answer := "no formula to say"
		if r.Losing != nil {
			answer = "the player to move " + map[bool]string{true: "loses", false: "wins"}[r.Losing.At[i]]
		}
		if r.Values != nil {
			answer = fmt.Sprintf("value %d, %s", r.Values.At[i], answer)
		}
		text += fmt.Sprintf("At %s: %s.\n", numbers.Join(p, ", "), answer)
	}
	return text
}
