// Package notation reads rules written as text, such as
//
//	(a, b) -> (a-k, b); (a, b-k); (a-k, b-k)
//
// into a plain tree, evaluates its expressions, and lists the moves of a
// position. That listing is the definition of what a rule means: tables and
// proofs are held to it. Trees are never changed once they are built, so any
// number of goroutines may share one.
package notation

import "slices"

// MaxNumbers is the most numbers that a position may have.
const MaxNumbers = 8

// An Op is the kind of an expression.
type Op uint8

// The operators are Go's on int. Those from Eq on yield a truth value, which
// evaluates to 1 or 0. The parser never mixes the two types.
const (
	Num    Op = iota // the constant N
	Name             // the variable in slot N
	Neg              // -X
	Comp             // ^X
	Abs              // abs(X)
	Add              // X + Y
	Sub              // X - Y
	Mul              // X * Y
	Div              // X / Y, rounded towards zero
	Mod              // X % Y, with the sign of X
	BitAnd           // X & Y
	BitOr            // X | Y
	Xor              // X ^ Y
	AndNot           // X &^ Y
	Shl              // X << Y
	Shr              // X >> Y
	Min              // min(X, Y); more arguments nest
	Max              // max(X, Y)
	Gcd              // gcd(X, Y), never negative
	Eq               // X == Y
	Ne               // X != Y
	Lt               // X < Y
	Le               // X <= Y
	Gt               // X > Y
	Ge               // X >= Y
	And              // X && Y
	Or               // X || Y
	Not              // !X
	Bool             // true if N is 1, false if it is 0
)

// An Expr is an expression. Names given by let have become constants, and
// arithmetic on constants alone has been carried out.
type Expr struct {
	Op   Op
	X, Y *Expr  // the operands; nil where there are fewer than two
	N    int    // the value of a Num or a Bool, or the slot of a Name
	Name string // of a Name
	At   int    // the offset in the text of the operator, name or number
}

// IsCondition reports whether e is true or false rather than a number.
func (e *Expr) IsCondition() bool { return e.Op >= Eq }

// Walk calls visit on e and everything below it. A nil e has nothing.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.X.Walk(visit)
	e.Y.Walk(visit)
}

// Slots returns the set of the slots that e reads, a bit each.
func (e *Expr) Slots() (set uint32) {
	e.Walk(func(e *Expr) {
		if e.Op == Name {
			set |= 1 << e.N
		}
	})
	return set
}

// Conjuncts returns the conditions that && joins in e, from left to right.
// A nil e has none.
func (e *Expr) Conjuncts() []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == And:
		return append(e.X.Conjuncts(), e.Y.Conjuncts()...)
	}
	return []*Expr{e}
}

// Substitute returns e with the variable in each slot i replaced by with[i].
// Slots beyond with, or whose entry is nil, stay as they are.
func (e *Expr) Substitute(with []*Expr) *Expr {
	if e == nil {
		return nil
	}
	if e.Op == Name && e.N < len(with) && with[e.N] != nil {
		return with[e.N]
	}
	c := *e
	c.X, c.Y = e.X.Substitute(with), e.Y.Substitute(with)
	return &c
}

// A Rule is a whole rule. The numbers of a position are slots 0, 1, ….
type Rule struct {
	Text  string   // as it was typed
	Lets  []Let    // for printing only: their values are already in the tree
	Names []string // of the numbers of a position, from 1 to MaxNumbers
	Where *Expr    // what a position must satisfy, or nil
	Moves []Move
	Notes []string // on what is allowed but may not be what was meant
}

// A Let is a named constant.
type Let struct {
	Name  string
	Value int
}

// A Move stands for one move for each choice of its variables for which If
// holds, no number of a part is negative, and every part satisfies the rule's
// Where.
type Move struct {
	Parts [][]*Expr // the positions that it leaves: one, but for a split or ()
	Vars  []Var     // outermost first; Vars[i] is slot len(Rule.Names)+i
	If    *Expr     // or nil
	At    int       // its offset in the text
}

// A Var is a variable of a move, which runs from Lo to Hi, both included. They
// read only the position and the variables before it. For a name that no for
// brings in, Lo is the constant 1 and Hi is nil.
type Var struct {
	Name   string
	Lo, Hi *Expr
	At     int
}

// Implicit reports whether v runs over 1, 2, 3, … for want of a for.
func (v Var) Implicit() bool { return v.Hi == nil }

// A Case is a value and the condition under which it applies, which is nil if
// it always does.
type Case struct{ Value, If *Expr }

// Splits reports whether some move leaves other than one part.
func (r *Rule) Splits() bool {
	for _, m := range r.Moves {
		if len(m.Parts) != 1 {
			return true
		}
	}
	return false
}

// Walk is [Expr.Walk] for every expression of r.
func (r *Rule) Walk(visit func(*Expr)) {
	r.Where.Walk(visit)
	for _, m := range r.Moves {
		m.If.Walk(visit)
		for _, v := range m.Vars {
			v.Lo.Walk(visit)
			v.Hi.Walk(visit)
		}
		for _, e := range slices.Concat(m.Parts...) {
			e.Walk(visit)
		}
	}
}
