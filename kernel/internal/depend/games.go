package depend

import (
	"slices"
	"weak"

	"github.com/grundybook/grundybook/internal/memory"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A digest gives up after so many steps: between statements, and between the
// questions of one statement.
const (
	statementBudget = 1 << 18
	questionBudget  = 1 << 8
)

// A watch stands for the games that one step made.
type watch struct {
	stamp weak.Pointer[memory.Stamp] // which they follow
	code  []*body
	types []string
	given []*class // the memory that the code captured

	// These describe the rule as it was when the games last forgot.
	keys     set[string]
	foreign  []string
	captured []*class
	own      changes // what it changes itself, such as a cache
	digests  map[string]digest

	guarded []string // the variables that the running step may change between questions
	unsure  bool     // a question was asked while one of them could not be told
}

// Made is told of a game that has been given a function.
func (l *Ledger) Made(game *memory.Stamp) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range append(slices.Clip(l.background), l.step) {
		if s == nil {
			continue
		}
		if s.watch == nil {
			s.watch = l.newWatch(s)
		}
		w := s.watch
		stamp := w.stamp.Value()
		if stamp == nil && (len(w.code) > 0 || len(w.given) > 0 || len(w.types) > 0) {
			stamp = new(memory.Stamp)
			w.stamp = weak.Make(stamp)
			l.watches = appendNew(l.watches, w)
			l.survey(w)
			l.guard()
		}
		if stamp != nil {
			game.Follow(stamp)
		}
	}
}

func (l *Ledger) newWatch(s *step) *watch {
	code, given := l.code(s, s.graph[node{kind: rule}])
	w := &watch{given: given, types: s.run.types}
	for _, h := range code {
		w.code = appendNew(w.code, h.body)
	}
	// A library may have made the game out of its own code, or of a value's methods.
	libraries := slices.DeleteFunc(slices.Clone(s.foreign), func(path string) bool { return path == "os" })
	if s.run.exposes || len(libraries) > 0 {
		w.code = append(w.code, &body{exposes: s.run.exposes, foreign: libraries})
	}
	return w
}

// survey notes what w's rule reaches, and the state of that.
func (l *Ledger) survey(w *watch) {
	r := l.reach(intoGames, w.code, w.types)
	w.keys, w.captured, w.own, w.digests = set[string]{}, slices.Clone(w.given), r.changes(r.graph()), map[string]digest{}
	w.foreign = r.foreign
	for _, e := range r.entities {
		w.keys[e.Lineage()] = true
	}
	for key := range r.reads {
		w.digests[key] = l.digest(key, statementBudget)
		if v := l.values[key]; v != nil {
			w.captured = append(w.captured, v.behind...)
		}
	}
}

func (l *Ledger) forget(w *watch) {
	if stamp := w.stamp.Value(); stamp != nil {
		stamp.Forget()
	}
}

// redeclared makes the games forget that reach one of the given declarations.
func (l *Ledger) redeclared(entities []*check.Entity) {
	for _, w := range l.watches {
		if slices.ContainsFunc(entities, func(e *check.Entity) bool {
			return w.keys[e.Lineage()] || e.Kind == check.Method && w.keys[e.Receiver] && l.joins(w, e)
		}) {
			l.forget(w)
			l.survey(w)
		}
	}
}

// joins reports whether w's rule has come to reach a new method.
func (l *Ledger) joins(w *watch, method *check.Entity) bool {
	return l.reach(intoGames, w.code, w.types).keys[method.Key]
}

// settle makes the games forget whose variables have changed: by s, which has
// just ended or is nil, or by what earlier steps left running.
func (l *Ledger) settle(s *step) {
	l.watches = slices.DeleteFunc(l.watches, func(w *watch) bool { return w.stamp.Value() == nil })
	steps := slices.Clone(l.background)
	if s != nil {
		steps = append(steps, s)
	}
	if !rt.Busy() {
		l.background = slices.DeleteFunc(l.background, func(s *step) bool {
			return !s.lingers && (!s.own.defers || s.cell != l.cell)
		})
	}
	for _, w := range l.watches {
		stale := w.unsure
		for _, s := range steps {
			stale = l.disturbs(s, w) || stale
		}
		if w.unsure = false; stale {
			l.forget(w)
			l.survey(w)
		}
	}
}

// suspects reports whether s may change one of w's variables, other than through w's own rule.
func (l *Ledger) suspects(s *step, w *watch, key string) bool {
	v := l.values[key]
	return s.edits.touches(key, v) || s.changes.touches(key, v) && !w.own.touches(key, v)
}

// disturbs reports whether s has changed what w's rule reads.
func (l *Ledger) disturbs(s *step, w *watch) (changed bool) {
	writes := slices.ContainsFunc(s.run.bodies, func(b *body) bool { return len(b.written) > 0 })
	for key, before := range w.digests {
		// After any write, a digest also finds the aliases that the analysis does not.
		suspect := l.suspects(s, w, key)
		if !suspect && (!writes || !before.known || w.own.touches(key, l.values[key])) {
			continue
		}
		if now := l.digest(key, statementBudget); now.known && now != before || !now.known && suspect {
			changed = true
			l.move(key)
		}
	}
	return changed || slices.ContainsFunc(w.captured, s.edits.touchesClass) ||
		slices.ContainsFunc(s.foreign, func(path string) bool { return slices.Contains(w.foreign, path) })
}

func (l *Ledger) move(key string) {
	l.moved[key] = l.serial
	l.edits++
}

// guard has each question checked while a step runs that may both ask a game
// and change what its rule reads.
func (l *Ledger) guard() {
	var guarded []*watch
	for _, w := range l.watches {
		w.guarded = nil
		if s := l.step; s.running && s.eager.invokes {
			for key := range w.digests {
				if l.suspects(s, w, key) && !w.own.touches(key, l.values[key]) {
					w.guarded = append(w.guarded, key)
				}
			}
		}
		if len(w.guarded) > 0 {
			guarded = append(guarded, w)
		}
	}
	if l.memory == nil {
		return
	}
	memory.SetCalm(l.calm(l.step))
	if len(guarded) == 0 {
		memory.Guard(nil)
		return
	}
	memory.Guard(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, w := range guarded {
			l.question(w)
		}
	})
}

// question makes w's games forget if a guarded variable has just changed. One that
// is too large to look at so often is left to the library's own check until the step ends.
func (l *Ledger) question(w *watch) {
	for _, key := range w.guarded {
		if now := l.digest(key, questionBudget); !now.known {
			w.unsure = true
		} else if now != w.digests[key] {
			w.digests[key] = now
			l.move(key)
			l.forget(w)
		}
	}
}

// digest sums up a variable, unless another goroutine may be changing it.
func (l *Ledger) digest(key string, budget int) digest {
	for _, s := range append(slices.Clip(l.background), l.step) {
		if s != nil && s.concurrent && (s.running || s.lingers || rt.Busy()) && s.changes.touches(key, l.values[key]) {
			return digest{}
		}
	}
	return digestOf(l.memory.Lookup(key), l.scope.Entity(key).Object.Type(), budget)
}
