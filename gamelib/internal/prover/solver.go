package prover

import (
	"cmp"
	"errors"
	"slices"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/automaton"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/notation"
	"github.com/grundybook/grundybook/gamelib/internal/smallcases"
	"github.com/grundybook/grundybook/internal/numbers"
)

const (
	maxSolved    = 1 << 21 // positions remembered
	maxSuspended = 1 << 16 // moves in one line of play
)

var errFar = errors.New("play leaves the positions that a table can hold")

// A solver finds single answers from the notation's own list of moves. The
// answer is a nim-value if values is set; otherwise 0 if the mover loses, or 1.
type solver struct {
	rule           *notation.Rule
	misere, values bool
	meter          *meter
	cursor         *notation.Cursor
	known          automaton.Index
	options        []int
}

func newSolver(rule *notation.Rule, misere, values bool, m *meter) *solver {
	s := &solver{rule: rule, misere: misere, values: values, meter: m, cursor: rule.Compile().Cursor()}
	s.cursor.Spend = m.spend
	return s
}

// each lists the moves of a position. If that fails, the notation's own listing,
// which is slower, says how.
func (s *solver) each(position []int, to func(parts []int) bool) {
	if gamelib.Try(func() { s.cursor.Each(position, to) }) != nil {
		err := s.rule.TickedOptions(position, func() { s.meter.spend(16) }, func(int, []int) bool { return true })
		panic(giveUp{cmp.Or(err, errFar)})
	}
}

func (s *solver) key(position []int) (key uint64) {
	width := min(64/len(position), 63)
	for _, n := range position {
		if n>>width != 0 {
			panic(giveUp{errFar})
		}
		key = key<<width | uint64(n)
	}
	return key
}

// holds reports whether the numbers are a position.
func (s *solver) holds(numbers []int) bool {
	ok, err := s.rule.Holds(numbers)
	if err != nil {
		panic(giveUp{err})
	}
	return ok
}

// solve answers a position. It keeps its own stack, since that of WebAssembly
// is short.
func (s *solver) solve(position []int) int32 {
	if answer, ok := s.known.Get(s.key(position)); ok {
		return answer
	}
	d := len(position)
	stack := slices.Clone(position)
	var line []int // where on the stack the positions lie that wait for their options
	var waiting map[uint64]int
	for len(stack) > 0 {
		at := len(stack) - d
		p := stack[at:]
		key := s.key(p)
		if len(line) > 0 && line[len(line)-1] == at {
			line = line[:len(line)-1]
			delete(waiting, key)
		}
		if _, ok := s.known.Get(key); ok {
			stack = stack[:at]
			continue
		}
		if first, ok := waiting[key]; ok {
			var names []string
			for _, i := range line[first:] {
				names = append(names, numbers.Label(stack[i:i+d]))
			}
			panic(giveUp{fault.Cycle(names...)})
		}
		if len(line) > maxSuspended || s.known.Len() > maxSolved || len(stack) > maxSolved {
			panic(giveUp{errFar})
		}
		answer, unknown := s.try(p)
		if unknown == nil {
			s.known.Put(key, answer)
			stack = stack[:at]
			continue
		}
		if waiting == nil {
			waiting = map[uint64]int{}
		}
		waiting[key] = len(line)
		line = append(line, at)
		stack = append(stack, unknown...)
	}
	answer, _ := s.known.Get(s.key(position))
	return answer
}

// try answers a position, or lists the options that must be answered first.
func (s *solver) try(position []int) (answer int32, unknown []int) {
	d, wins := len(position), false
	s.options = s.options[:0]
	s.meter.spend(16 + 8*len(s.rule.Moves))
	s.each(position, func(parts []int) bool {
		s.meter.spend(2 + 2*len(parts))
		sum, before := int32(0), len(unknown)
		if len(parts) == 0 && s.misere {
			sum = 1
		}
		for i := 0; i < len(parts); i += d {
			v, ok := s.known.Get(s.key(parts[i : i+d]))
			if !ok {
				unknown = append(unknown, parts[i:i+d]...)
			}
			sum ^= v
		}
		s.options = append(s.options, int(sum))
		wins = sum == 0 && len(unknown) == before && !s.values
		return !wins
	})
	switch {
	case wins, s.misere && len(s.options) == 0:
		return 1, nil
	case unknown != nil || !s.values:
		return 0, unknown
	}
	return int32(gamelib.Mex(s.options...)), nil
}

// bySum calls visit on every position, by rising sum and then in lexicographic
// order, until it returns false or the budget runs out.
func (s *solver) bySum(visit func(position []int) bool) {
	d := len(s.rule.Names)
	for position := range (smallcases.Space{Shortest: d, Longest: d, Max: 1 << 40}).All() {
		s.meter.spend(32)
		if s.holds(position) && !visit(position) {
			return
		}
	}
}

// table returns the diagram of the positions with up to depth digits. Its labels
// are 1 for a lost position or, if values is set, one more than the value.
func (s *solver) table(d *diagram, space *automaton.Space, numerals *automaton.DFA, depth int) node {
	weights, dead := space.Weights(), numerals.Dead()
	if depth >= len(weights) {
		panic(giveUp{errFar})
	}
	digits := make([][]int, d.letters)
	for letter := range digits {
		digits[letter] = space.Split(letter, len(s.rule.Names))
	}
	position := make([]int, len(s.rule.Names))
	shift := func(letter, weight int) {
		for i, digit := range digits[letter] {
			position[i] += digit * weight
		}
	}
	var build func(state int32, level int) node
	build = func(state int32, level int) node {
		s.meter.spend(12)
		switch {
		case state == dead, level == 0 && (!numerals.Accept[state] || !s.holds(position)):
			return none
		case level == 0 && s.values:
			return d.constant(s.solve(position) + 1)
		case level == 0:
			return d.constant(1 - s.solve(position))
		}
		kids := make([]node, d.letters)
		for letter, next := range numerals.Row(state) {
			shift(letter, weights[level-1])
			kids[letter] = build(next, level-1)
			shift(letter, -weights[level-1])
		}
		return d.join(kids)
	}
	return build(0, depth)
}
