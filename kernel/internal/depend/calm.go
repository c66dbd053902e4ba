package depend

import (
	"go/types"
	"slices"
)

// calm reports whether no rule can change while s runs. Games then check
// themselves once in s, and not at every question, which in an interpreted
// loop of questions would take most of the time.
func (l *Ledger) calm(s *step) bool {
	if !s.running || s.unsettles || s.concurrent || len(l.background) > 0 || len(s.run.foreign) > 0 {
		return false
	}
	for _, w := range l.watches {
		if slices.ContainsFunc(w.captured, s.changes.touchesClass) {
			return false
		}
		for key := range w.digests {
			if s.changes.touches(key, l.values[key]) {
				return false
			}
		}
	}
	return true
}

// unsettles reports whether the code may change a local variable that a literal
// or a new game's rule holds, or memory that the analysis does not follow.
func (r *reach) unsettles(g graph) bool {
	held := set[types.Object]{}
	for _, n := range g.back(g[node{kind: rule}], true) {
		held[n.obj] = n.obj != nil
	}
	var written []source
	for _, b := range r.bodies {
		for _, v := range b.captures {
			held[v] = true
		}
		written = append(written, b.written...)
	}
	isHeld := func(v types.Object) bool { return held[v] }
	return slices.ContainsFunc(r.bodies, func(b *body) bool { return b.strays || slices.ContainsFunc(b.updates, isHeld) }) ||
		slices.ContainsFunc(g.back(written, false), func(n node) bool { return isHeld(n.obj) })
}
