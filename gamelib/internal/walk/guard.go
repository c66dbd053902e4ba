package walk

import (
	"errors"
	"hash/maphash"
	"runtime"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/internal/memory"
)

// The guard's costs are counted in moves, and one more for each position.
const (
	// Every position is a witness until there are fewWitnesses that together
	// cost fewMoves. After that they thin out geometrically.
	fewWitnesses, fewMoves = 64, 4096
	// allowance is what checking may cost, on top of one move a question.
	allowance = 1 << 18
	// The first fewQuestions, and those whose number is a power of two, check
	// every witness.
	fewQuestions = 8
)

// A guard notices that a rule has changed, by asking it again about some of the
// positions whose results are remembered.
type guard[P comparable] struct {
	witnesses []witness[P]
	// first and last index the earliest and the latest witness with the most
	// moves. A changed parameter most often shows there.
	first, last     int
	cost            int // of checking every witness
	visits, next    int // next is the visit that makes the next witness
	questions, debt int
	skipped         bool   // the last question was answered without a check
	calm            uint64 // in which the last check was made; see [memory.Calm]
}

// A witness is a position with a digest of its moves, whatever their order.
type witness[P comparable] struct {
	position P
	moves    int
	digest   uint64
}

func (w *witness[P]) add(parts []P) {
	sum := uint64(1)
	for _, p := range parts {
		sum += maphash.Comparable(seed, p)
	}
	w.moves++
	w.digest += (sum ^ sum>>29) * (sum | 1)
}

// Visit is [Rule.Watch] with the parts in canonical form.
func (r *Rule[P]) Visit(p P, to func(parts ...P)) {
	if r.Canonical == nil {
		r.Watch(p, to)
		return
	}
	var forms []P
	r.Watch(p, func(parts ...P) {
		forms = forms[:0]
		for _, q := range parts {
			forms = append(forms, r.Canonical(q))
		}
		to(forms...)
	})
}

// Watch reports the moves from p to a caller that will remember what it works
// out from them. The caller holds the rule.
func (r *Rule[P]) Watch(p P, to func(parts ...P)) {
	g := &r.guard
	if !r.Fixed {
		g.visits++
	}
	if r.Fixed || g.visits < g.next {
		r.Moves(p, to)
		return
	}
	w := witness[P]{position: p}
	r.Moves(p, func(parts ...P) {
		to(parts...)
		w.add(parts)
	})
	g.witnesses = append(g.witnesses, w)
	g.cost += w.moves + 1
	if len(g.witnesses) >= fewWitnesses && g.cost >= fewMoves {
		g.next = g.visits + g.visits/4
	}
	if w.moves > g.witnesses[g.first].moves {
		g.first = len(g.witnesses) - 1
	}
	if w.moves >= g.witnesses[g.last].moves {
		g.last = len(g.witnesses) - 1
	}
}

// A Source is a rule on which another depends.
type Source interface {
	Era(table bool) uint64
	Forget()
}

// Follow makes r forget whenever a source does.
func (r *Rule[P]) Follow(s Source) {
	if _, ok := r.sources[s]; ok {
		return
	}
	if r.sources == nil {
		r.sources = map[Source]uint64{}
	}
	r.sources[s] = s.Era(false)
}

// Forget makes r and its sources forget, at once unless they are held.
func (r *Rule[P]) Forget() {
	for s := range r.sources {
		s.Forget()
	}
	r.Stamp.Forget()
	r.Era(false)
}

// Hold puts off forgetting until the matching [Rule.Release], so that a walk's
// tables outlast the questions that are asked within it.
func (r *Rule[P]) Hold() { r.held.Add(1) }

// Release ends a [Rule.Hold].
func (r *Rule[P]) Release() { r.held.Add(-1) }

// Era begins a question, which may be for a whole table. It returns a number
// that changes whenever results must be forgotten: when the host or the user
// says so, when a source forgets, or when the rule is seen to have changed.
//
// If that is seen only after questions that went unchecked, their answers may
// have been stale, and Era panics to say so.
func (r *Rule[P]) Era(table bool) uint64 {
	if r.held.Load() > 0 {
		return r.era
	}
	if r.Stamp.Era() != r.stamped {
		r.forget()
	}
	if r.sources != nil {
		r.askSources(table)
	}
	if len(r.guard.witnesses) == 0 {
		return r.era
	}
	late := r.guard.skipped
	if w := r.changed(table); w != nil {
		r.forget()
		if late {
			panic(fault.Argument("the rule reports other moves from %s than it did, so recent answers may belong to "+
				"the old rule; after changing a rule, make a new game or call Forget", r.Label(w.position)))
		}
	}
	return r.era
}

func (r *Rule[P]) askSources(table bool) {
	for s, seen := range r.sources {
		if era := s.Era(table); era != seen {
			r.sources[s] = era
			r.forget()
		}
	}
}

func (r *Rule[P]) forget() {
	r.era, r.stamped, r.guard = r.era+1, r.Stamp.Era(), guard[P]{}
	if r.OnForget != nil {
		r.OnForget()
	}
}

// changed checks as many witnesses as the question can afford, and returns one
// whose moves have changed, or nil.
func (r *Rule[P]) changed(table bool) *witness[P] {
	g := &r.guard
	calm := memory.Calm()
	if calm != 0 && calm == g.calm {
		return nil
	}
	g.questions++
	g.debt--
	solvent := g.debt < allowance
	all := g.questions <= fewQuestions || g.questions&(g.questions-1) == 0 || table && solvent
	g.skipped = !all && !solvent && !table
	if g.skipped {
		return nil
	}
	g.calm = calm
	r.Hold()
	defer r.Release()
	some := [...]int{g.first, g.last, g.questions % len(g.witnesses)}
	n := len(some)
	if all {
		n = len(g.witnesses)
	}
	for i := range n {
		if !all {
			i = some[i]
		}
		w := &g.witnesses[i]
		if table || !all { // the other rounds are too few to matter
			g.debt += w.moves + 1
		}
		if r.differs(*w) {
			return w
		}
	}
	return nil
}

var errEndless = errors.New("the rule reports too many moves")

// differs asks the rule about a witness again. A rule that now fails there, or
// goes on for ever, has changed.
func (r *Rule[P]) differs(old witness[P]) (differs bool) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case runtime.Error:
			differs = true
		default:
			differs = failure == any(errEndless)
			if !differs {
				panic(failure)
			}
		}
	}()
	now := witness[P]{}
	r.Moves(old.position, func(parts ...P) {
		now.add(parts)
		if now.moves > old.moves+r.Limit {
			panic(errEndless)
		}
	})
	return now.moves != old.moves || now.digest != old.digest
}
