package prover

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/verify"
)

const (
	firstAllowance  = 1 << 16 // the steps of each numeration's first turn
	polishAllowance = 1 << 19 // of its last, once there is a proof to improve on
	maxDepth        = 160     // digits in a table
	maxGuess        = 1 << 18 // transitions in a guess
	maxLabels       = 64      // different values that count as bounded
)

// A learner guesses automata in one numeration, from ever deeper tables. It is
// run in turns, and keeps what it has found when a turn is cut short.
type learner struct {
	*prover
	space *automaton.Space
	share int64        // of the budget, against other numerations
	game  *verify.Game // nil until it is needed
	ready bool         // whether blocks has been decided

	blocks          *blocks // nil if the table is the solver's
	plain, relation *diagram

	depth    int         // of the last table
	needed   int         // the depth of the last failure: shallower tables cannot help
	latest   [3]*attempt // from the labels of the table, its relation to the values, and its period
	finished bool
}

// An attempt is a guess and what became of it.
type attempt struct {
	*guess
	related bool  // it reads the value beside the position
	line    *line // if not nil, what its labels stand for
	stable  bool  // one more digit did not change it
	refuted bool
	costly  bool // the verifier ran out of a large share of the budget
}

// numerations lists those to try, the likeliest first.
func numerations(rule *notation.Rule, splits bool) []automaton.Numeration {
	list := []automaton.Numeration{automaton.Base(2)}
	if splits {
		return list
	}
	d := len(rule.Names)
	add := func(n automaton.Numeration) {
		letters := 1
		for range d {
			letters *= n.Digits()
		}
		if letters <= 128 && !slices.Contains(list, n) {
			list = append(list, n)
		}
	}
	addBase := func(b int) { // a power of a base can say no more than that base
		if b >= 3 && b <= automaton.MaxBase && !slices.Contains([]int{4, 8, 9, 16, 25, 27, 32}, b) {
			add(automaton.Base(b))
		}
	}
	if d <= 4 {
		add(automaton.Fibonacci)
	}
	addBase(3)
	rule.Walk(func(e *notation.Expr) {
		if e.Op == notation.Div && e.Y.Op == notation.Num {
			addBase(e.Y.N)
		}
	})
	if d <= 2 {
		add(automaton.Pell)
	}
	addBase(5)
	if d == 1 {
		for _, b := range []int{6, 7, 10, 12} {
			addBase(b)
		}
	}
	return list
}

// search finds and proves the losing positions, or the values. The numerations
// take turns, each twice as long as the last.
func (p *prover) search() (*verify.Theorem, error) {
	var learners []*learner
	for i, n := range numerations(p.Rule, p.binary.Splits()) {
		l := &learner{prover: p, space: automaton.NewSpace(n, p.meter.spend), share: 1}
		if i == 0 {
			l.game, l.space, l.share = p.binary, p.binary.Space, int64(max(4, 1<<len(p.Rule.Names)/2))
		}
		if n == automaton.Fibonacci {
			l.share = 2
		}
		learners = append(learners, l)
	}
	running := func(l *learner) bool { return !l.finished }
	for steps := int64(firstAllowance); p.meter.left() > 0 && slices.ContainsFunc(learners, running); steps *= 2 {
		for _, l := range learners {
			if t := l.turn(steps*l.share, maxGuess); t != nil {
				return polish(t, learners), nil
			}
		}
	}
	return nil, p.noPattern(learners)
}

// polish gives the other numerations a short turn to explain as much with a
// smaller table of transitions, or with fewer states in one no larger.
func polish(best *verify.Theorem, learners []*learner) *verify.Theorem {
	for _, l := range learners {
		old := best.Losing()
		if l.solver.values || old.States() <= 2 || l.space.Numeration == best.Game().Space.Numeration {
			continue
		}
		letters := l.space.Letters(len(old.Vars))
		most := len(old.Next) / letters
		if letters <= old.Letters {
			most = (len(old.Next) - 1) / letters
		}
		if most < 2 {
			continue
		}
		if t := l.turn(polishAllowance, most); t != nil {
			best = t
		}
	}
	return best
}

// turn deepens the table for so many steps, and has each guess verified that
// the next table bears out. It gives any other a shorter trial at the end.
func (l *learner) turn(steps int64, maxStates int) *verify.Theorem {
	for stop := l.meter.used + steps; ; {
		if t := l.verify(true, 32*steps, maxStates); t != nil || l.finished {
			return t
		}
		err := l.meter.attempt(stop-l.meter.used, l.deepen)
		if err == nil {
			continue
		}
		if !errors.Is(err, errSpent) {
			l.finished, l.blocks, l.plain, l.relation = true, nil, nil, nil
			steps *= 16
		}
		return l.verify(false, steps/2, maxStates)
	}
}

func (l *learner) translated() *verify.Game {
	if l.game == nil {
		l.game = verify.Translate(l.Rule, l.space)
	}
	return l.game
}

// deepen guesses from a table with one more digit.
func (l *learner) deepen() {
	d, depth := len(l.Rule.Names), l.depth+1
	if depth > maxDepth {
		panic(giveUp{errFar})
	}
	if !l.ready {
		if !l.solver.values && !l.grows {
			l.blocks = newBlocks(l.translated(), l.Misere, l.meter)
			l.grows = l.blocks == nil
		}
		l.plain, l.ready = newDiagram(l.space.Letters(d), l.meter), true
	}
	var guesses [2]*guess
	from := func(t *diagram, root node) *guess { return t.guess(root, depth, maxGuess/t.letters) }
	if l.blocks != nil {
		guesses[0] = from(l.blocks.diagram, l.blocks.table(depth))
	} else {
		root := l.solver.table(l.plain, l.space, l.space.All(l.binary.Tracks), depth)
		if len(l.plain.constants) <= maxLabels+1 {
			guesses[0] = from(l.plain, root)
		}
		if l.solver.values && l.space.Numeration != automaton.Fibonacci && l.space.Numeration != automaton.Pell {
			if l.relation == nil {
				l.relation = newDiagram(l.space.Letters(d+1), l.meter)
			}
			guesses[1] = from(l.relation, l.plain.related(root, depth, l.space, l.relation))
		}
	}
	if d == 1 && l.solver.values && l.game == l.binary {
		if a := l.solver.guessPeriod(1 << depth); a == nil || l.latest[2] == nil || !a.equal(l.latest[2].guess) {
			l.latest[2] = a
		}
	}
	l.depth = depth
	for i, g := range guesses {
		switch old := l.latest[i]; {
		case g == nil:
			l.latest[i] = nil
		case old != nil && old.equal(g):
			old.stable = true
		default:
			l.latest[i] = &attempt{guess: g, related: i == 1}
		}
	}
}

// verify hands the verifier the latest guesses that are stable, or are not.
func (l *learner) verify(stable bool, steps int64, maxStates int) (theorem *verify.Theorem) {
	for _, a := range l.latest {
		if a == nil || a.refuted || a.stable != stable || !stable && a.margin < 1 ||
			len(a.labels) > maxStates || l.depth < l.needed {
			continue
		}
		before := l.meter.used
		err := l.meter.attempt(steps, func() {
			var failure *verify.Failure
			theorem, failure = verify.Check(l.translated(), l.certificate(a))
			if failure != nil && failure.At != nil {
				l.needed = failure.At.Shortest()
			}
		})
		if theorem != nil {
			return theorem
		}
		a.refuted = !errors.Is(err, errSpent)
		a.costly = a.costly || stable && err != nil && l.meter.used-before > l.Steps/4
	}
	return nil
}

func (l *learner) certificate(a *attempt) verify.Certificate {
	g, s := l.game, l.space
	if !l.solver.values {
		return l.aboutLosing(s.And(g.Domain, a.set(s, g.Tracks, 1)))
	}
	if a.line != nil {
		return l.aboutValues(g, a.line.values(s, a.guess))
	}
	if a.related {
		return l.aboutValues(g, s.And(g.Domain, a.set(s, append(slices.Clip(g.Tracks), verify.Value), 1)))
	}
	values := automaton.Truth(false)
	for v := range max(1, slices.Max(a.labels)) {
		values = s.Or(values, s.And(a.set(s, g.Tracks, v+1), s.Point([]automaton.Var{verify.Value}, []int{int(v)})))
	}
	return l.aboutValues(g, s.And(g.Domain, values))
}

// noPattern says how far the search went.
func (p *prover) noPattern(learners []*learner) error {
	what := "the losing positions"
	if p.solver.values {
		what = "the nim-values"
	}
	var tried []string
	for _, l := range learners {
		for _, a := range l.latest {
			if a != nil && a.costly {
				return fmt.Errorf("an automaton of %d states in %v fits %s with up to %d digits, but checking it "+
					"for all positions is out of reach within the budget", len(a.labels), l.space.Numeration, what, l.depth)
			}
		}
		if l.depth > 0 {
			tried = append(tried, fmt.Sprintf("%v to %d digits", l.space.Numeration, l.depth))
		}
	}
	if tried == nil {
		return fmt.Errorf("%w before the first table of %s", errSpent, what)
	}
	return fmt.Errorf("the rule translates and play ends, but no automaton was found for %s, and there may be none; "+
		"the search tried %s", what, strings.Join(tried, ", "))
}
