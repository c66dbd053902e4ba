package session

import (
	"slices"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/depend"
)

// An analysed cell is one that [Session.Analyze] has checked.
type analysed struct {
	text, code string
	reset      *check.Scope // the empty scope that it starts from, if it does
	cell       *check.Cell  // nil if it does not compile
	scope      *check.Scope // after it
}

// Analyze says what each cell would do if the cells ran in order in an empty
// session. It runs nothing, and neither reads nor changes the session. It checks
// only the cells from the first that differs from those of the last call.
func (s *Session) Analyze(cells []string) []engine.Effects {
	same := 0
	for same < min(len(cells), len(s.analysed)) && cells[same] == s.analysed[same].text {
		same++
	}
	s.analysed = s.analysed[:same]
	for i := same; i < len(cells); i++ {
		s.analysed = append(s.analysed, s.analyse(i, cells[i]))
	}
	page, effects := depend.NewPage(nil), make([]engine.Effects, len(cells))
	for i, a := range s.analysed {
		if a.reset != nil {
			page.Reset(a.reset)
		}
		if a.cell == nil {
			effects[i] = page.AddInvalid(a.code)
		} else {
			effects[i] = page.Add(a.cell)
		}
	}
	return effects
}

func (s *Session) analyse(i int, text string) analysed {
	a := analysed{text: text, scope: check.NewScope()}
	if i > 0 {
		a.scope = s.analysed[i-1].scope
	}
	commands, code := splitCommands(a.scope, check.Clean(text))
	if a.code = code; i == 0 || slices.ContainsFunc(commands, func(c command) bool { return c.name == "reset" }) {
		a.reset = s.emptied(a.scope)
		a.scope = a.reset
	}
	if cell, err := s.checker.Check(a.scope, &check.Source{Cell: i + 1, Text: code}); err == nil {
		a.cell, a.scope = cell, cell.Scope
	}
	return a
}

// Undefine forgets names, spelled as in [engine.Effects]. A cell that would come
// to use one then fails, until it is declared again. Unknown names are ignored.
func (s *Session) Undefine(names ...string) {
	s.scope = s.scope.Without(names)
	s.ledger.Undefine(s.scope)
}
