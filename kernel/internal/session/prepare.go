package session

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/grundybook/grundybook/internal/engine"
	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
	"github.com/grundybook/grundybook/kernel/internal/native"
	"github.com/grundybook/grundybook/kernel/internal/rt"
)

// A preparation is a cell made ready to run, with the session not yet changed.
type preparation struct {
	pending, native map[string]bool     // the session's, as they will be
	installs        map[string]func()   // each fills the slot of that name
	waits           map[string][]string // the variables that must have their values first
	run             func()
	compiled        bool // run is compiled code
	notes           []string
}

// prepare picks an engine for each part of a cell. Whatever can be is
// interpreted, unless it looks slow. The rest is compiled: behind the user's
// back if it only declares, and while they wait if it is about to run.
func (s *Session) prepare(cell *check.Cell, runs bool, frame *rt.Frame) (*preparation, error) {
	p := &preparation{pending: maps.Clone(s.pending), native: maps.Clone(s.native),
		installs: map[string]func(){}, waits: map[string][]string{}}
	if runs {
		if err := s.keepCallable(cell, p); err != nil {
			return nil, err
		}
	}
	s.outdate(cell, p)
	for _, fn := range cell.Functions {
		delete(p.pending, fn.Key)
		delete(p.native, fn.Key)
		install, err := interpreted(s, fn.Unit.Position(fn.Syntax.Pos()),
			func() (func(), error) { return s.interp.Function(cell.Scope, fn) })
		switch {
		case err != nil:
			return nil, err
		case install != nil:
			p.installs[fn.Key] = install
		case !fn.Generic():
			p.pending[fn.Key] = true
		}
	}
	if !runs {
		return p, nil
	}
	slow := s.compiled != nil && s.options.Mode != engine.Compile && s.estimate(cell) > slowSteps
	var err error
	if !slow {
		p.run, err = interpreted(s, cell.Source.At(0), func() (func(), error) {
			for _, path := range cell.Blank {
				if !bindings.Has(path) {
					return nil, &check.Unsupported{Construct: "package " + path}
				}
			}
			return s.interp.Statements(cell, frame)
		})
	}
	if p.compiled = p.run == nil; err == nil && (p.compiled || len(p.pending)+len(s.instances) > 0) {
		err = s.compile(cell, p, slow, frame)
	}
	return p, err
}

// keepCallable sees to it that the functions which wait for cell's variables
// can be called as they were until then.
func (s *Session) keepCallable(cell *check.Cell, p *preparation) error {
	maps.Copy(p.waits, cell.Waits)
	if len(p.waits) == 0 || len(s.pending) == 0 {
		return nil
	}
	earlier := &preparation{pending: s.pending, native: s.native, installs: map[string]func(){}}
	err := s.compile(&check.Cell{Scope: s.scope, Uses: slices.Collect(maps.Keys(p.waits))}, earlier, false, nil)
	earlier.install()
	p.pending, p.native, p.notes = maps.Clone(s.pending), maps.Clone(s.native), earlier.notes
	return err
}

// install fills the slots that wait for nothing.
func (p *preparation) install() {
	for slot, install := range p.installs {
		if len(p.waits[slot]) == 0 {
			install()
			delete(p.installs, slot)
		}
	}
}

// declared is told of a variable that has its value.
func (p *preparation) declared(key string) {
	for slot, keys := range p.waits {
		p.waits[slot] = slices.DeleteFunc(slices.Clone(keys), func(k string) bool { return k == key })
	}
	p.install()
}

// finish fills the slots that are still waiting when the cell ends.
func (p *preparation) finish() {
	clear(p.waits)
	p.install()
}

// interpreted returns what try makes, or nil if the code is left to the compiler.
func interpreted(s *Session, at check.Position, try func() (func(), error)) (func(), error) {
	if s.options.Mode == engine.Compile && s.compiled == nil {
		return nil, engine.Errorf(engine.Unsupported, "cell %d cannot be compiled: %s", at.Source.Cell, s.options.NoCompiler)
	} else if s.options.Mode == engine.Compile {
		return nil, nil
	}
	result, err := try()
	if err != nil && s.compiled != nil {
		return nil, nil
	}
	return result, err
}

// outdate marks for compiling again the functions that were compiled against
// a type to which cell adds a method.
func (s *Session) outdate(cell *check.Cell, p *preparation) {
	for _, m := range cell.Functions {
		if m.Kind != check.Method || s.scope.Entity(m.Key) != nil || s.scope.Entity(m.Receiver) == nil {
			continue
		}
		for key := range p.native {
			if slices.Contains(cell.Scope.Reach([]string{key}), m) {
				p.pending[key] = true
			}
		}
	}
}

// batches groups functions as they were declared, which is how they were sent to be built.
func batches(functions []*check.Entity) (groups [][]check.Code) {
	slices.SortFunc(functions, func(a, b *check.Entity) int { return int(a.Syntax.Pos() - b.Syntax.Pos()) })
	for _, fn := range functions {
		i := slices.IndexFunc(groups, func(g []check.Code) bool { return g[0].Unit == fn.Unit })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], check.Code{Unit: fn.Unit, Entity: fn})
	}
	return groups
}

// compile builds and loads what cell needs: the pending functions that it may
// call, and its statements if they are not interpreted. If it is slow, the
// interpreted functions that it calls are compiled too.
func (s *Session) compile(cell *check.Cell, p *preparation, slow bool, frame *rt.Frame) error {
	var waiting, own []*check.Entity
	needed := map[*check.Unit]bool{}
	for _, e := range cell.Scope.Reach(slices.Concat(cell.Uses, slices.Collect(maps.Keys(s.exposed)))) {
		needed[e.Unit] = needed[e.Unit] || p.pending[e.Key]
	}
	for key := range p.pending {
		if e := cell.Scope.Entity(key); p.compiled && slices.Contains(cell.Functions, e) {
			own = append(own, e)
		} else if needed[e.Unit] {
			waiting = append(waiting, e)
		}
	}
	if slow {
		for _, e := range cell.Scope.Reach(cell.Uses) {
			if _, isFunc := e.Object.(*types.Func); isFunc && !e.Generic() && !p.pending[e.Key] && !p.native[e.Key] {
				own = append(own, e)
			}
		}
	}
	groups := batches(waiting)
	if p.compiled {
		groups = append(groups, slices.Concat(batches(own)...))
	}
	plans := make([]*native.Plan, len(groups))
	for i, group := range groups {
		var statements *check.Cell
		if p.compiled && i == len(groups)-1 {
			statements = cell
		}
		var err error
		if plans[i], err = s.compiled.Plan(cell.Scope, group, statements); err != nil {
			return err
		}
		s.compiled.Start(plans[i])
	}
	if outdated := s.outdatedInstances(cell.Scope, plans); len(outdated) > 0 {
		plan, err := s.compiled.Plan(cell.Scope, nil, nil, outdated...)
		if err != nil {
			return err
		}
		s.compiled.Start(plan)
		plans, groups = append(plans, plan), append(groups, nil)
	}
	for i, plan := range plans {
		plugin, err := s.compiled.Load(s.ctx, plan)
		if err != nil {
			return s.buildError(err)
		}
		for j, code := range groups[i] {
			delete(p.pending, code.Entity.Key)
			p.native[code.Entity.Key] = true
			p.installs[code.Entity.Key] = func() { s.memory.SetFunction(code.Entity.Key, plugin.Functions[j]) }
		}
		for j, in := range plan.Instances {
			slot, current := in.Slot(cell.Scope), *in
			current.Key = cell.Scope.Now(in.Key).Key
			p.installs[slot] = func() {
				s.memory.SetFunction(slot, plugin.Functions[len(groups[i])+j])
				s.instances[slot] = current
			}
		}
		if plugin.Run != nil {
			p.run = func() { plugin.Run(frame) }
		}
		p.notes = append(p.notes, s.renewed(plugin.Renewed)...)
	}
	return nil
}

// outdatedInstances lists the instances whose code has been declared again, and is in none of plans.
func (s *Session) outdatedInstances(scope *check.Scope, plans []*native.Plan) (outdated []*check.Instance) {
	planned := map[string]bool{}
	for _, plan := range plans {
		for _, in := range plan.Instances {
			planned[in.Slot(scope)] = true
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(s.instances)) {
		if in := s.instances[slot]; !planned[slot] && scope.Now(in.Key).Key != in.Key && !scope.Undefined(scope.Now(in.Key)) {
			outdated = append(outdated, &in)
		}
	}
	return outdated
}

// renewed warns of the variables that may hold a type as it was before it gained a method.
func (s *Session) renewed(keys []string) (notes []string) {
	for _, key := range keys {
		if s.ledger.Boxed(key) {
			notes = append(notes, fmt.Sprintf("the methods of %s changed; a %[1]s that an earlier cell put in an interface "+
				"counts as a different type until that cell is run again", s.scope.Entity(key).Name))
		}
	}
	return notes
}

// commit makes a prepared cell's declarations the session's.
func (s *Session) commit(cell *check.Cell, p *preparation) {
	s.scope, s.pending, s.native = cell.Scope, p.pending, p.native
	p.install()
	if s.compiled == nil {
		return
	}
	for _, e := range s.scope.Reach(cell.Uses) {
		if e.Kind == check.Func || e.Kind == check.Method {
			s.exposed[e.Key] = true
		}
	}
	later := slices.DeleteFunc(slices.Clone(cell.Functions), func(fn *check.Entity) bool { return !s.pending[fn.Key] })
	for _, group := range batches(later) {
		if plan, err := s.compiled.Plan(s.scope, group, nil); err == nil { // if not, the cell that needs it will say
			s.compiled.Start(plan)
		}
	}
}

// upgradeCalled compiles the interpreted functions that a slow cell is
// calling, and has them take over while it runs.
func (s *Session) upgradeCalled(scope *check.Scope) {
	closures := s.interp.Called()
	if len(closures) == 0 {
		return
	}
	var functions []check.Code
	for _, c := range closures {
		functions = append(functions, c.Code)
	}
	plan, err := s.compiled.Plan(scope, functions, nil)
	if err != nil {
		return // they go on being interpreted
	}
	go func() {
		if plugin, err := s.compiled.Load(context.Background(), plan); err == nil {
			for i, c := range closures {
				c.Upgrade(plugin.Functions[i])
			}
		}
	}()
}
