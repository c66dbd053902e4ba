package notation

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on a text, which keep every pass over its tree short.
const (
	MaxText  = 1 << 16
	maxDepth = 100
	maxNodes = 5000
)

type parser struct {
	text   string
	tokens []token
	next   int
	depth  int
	rule   *Rule
	move   *Move // the one being read, in which new names are variables
}

// read runs a parse, whose failures are panics with a *SyntaxError.
func read[T any](text string, r *Rule, parse func(*parser) T) (result T, err error) {
	if len(text) > MaxText {
		return result, fmt.Errorf("the text has %d bytes, and the limit is %d", len(text), MaxText)
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *SyntaxError:
			err = failure
		default:
			panic(failure)
		}
	}()
	p := &parser{text: text, rule: r}
	p.scan()
	return parse(p), nil
}

func (p *parser) fail(at int, format string, args ...any) {
	panic(errorAt(p.text, at, format, args...))
}

func (p *parser) peek() token { return p.tokens[p.next] }

// take reads the next token if it is of one of the kinds.
func (p *parser) take(kinds ...string) bool {
	ok := slices.Contains(kinds, p.peek().kind)
	if ok {
		p.next++
	}
	return ok
}

// expect reads a token of one kind, which the user knows as wanted.
func (p *parser) expect(kind, wanted string) token {
	t := p.peek()
	if t.kind != kind {
		p.unexpected(wanted)
	}
	p.next++
	return t
}

func (p *parser) unexpected(wanted string) {
	t := p.peek()
	found := fmt.Sprintf("%q", p.text[t.at:t.end])
	if t.kind == end || t.kind == newline {
		found = t.kind
	}
	p.fail(t.at, "expected %s, found %s", wanted, found)
}

func (p *parser) integer() *Expr   { return p.typed(p.binary(1), false) }
func (p *parser) condition() *Expr { return p.typed(p.binary(1), true) }

func (p *parser) typed(e *Expr, condition bool) *Expr {
	switch {
	case condition && e.Op == BitOr:
		p.fail(e.At, "| is Go's bitwise or, so %v is a number; for \"divides\", write %s%%%s == 0",
			e, e.Y.above(product-1), e.X.above(product))
	case condition && !e.IsCondition():
		p.fail(e.At, "%[1]v is a number, where a condition such as \"%[1]v != 0\" is needed", e)
	case !condition && e.IsCondition():
		p.fail(e.At, "%v is a condition, where a number is needed", e)
	}
	return e
}

// node builds an operation, or its value if that is a constant number.
func (p *parser) node(op Op, at int, x, y *Expr) *Expr {
	logical := op == And || op == Or || op == Not
	e := &Expr{Op: op, X: p.typed(x, logical), At: at}
	if y != nil {
		e.Y = p.typed(y, logical)
	}
	size := 0
	e.Walk(func(*Expr) { size++ })
	if size > maxNodes {
		p.fail(at, "the expression has more than %d terms", maxNodes)
	}
	if op == Xor && (p.text[at] == '^' || strings.HasPrefix(p.text[at:], "＾")) && looksLikePower(e) {
		p.note(xorNote(e))
	}
	if e.IsCondition() || x.Op != Num || y != nil && y.Op != Num {
		return e
	}
	value, err := e.Eval(nil)
	if err != nil {
		p.fail(at, "%v in %v", err, e)
	}
	return &Expr{Op: Num, N: value, At: at}
}

func (p *parser) note(note string) {
	if !slices.Contains(p.rule.Notes, note) {
		p.rule.Notes = append(p.rule.Notes, note)
	}
}

// binary reads operators of at least a precedence.
func (p *parser) binary(least int) *Expr {
	x := p.prefixed()
	var compared *Expr // the right side of a comparison just read, for 1 <= k <= 3
	for {
		t := p.peek()
		op, precedence := infix(t.kind)
		if p.juxtaposed() {
			op, precedence = Mul, product
		}
		if t.kind == "**" {
			p.fail(t.at, "there are no powers: write k*k for a square, and 1<<k for a power of 2")
		}
		if least <= comparison && p.atMembership() {
			x, compared = p.membership(x), nil
			continue
		}
		if precedence < least {
			return x
		}
		if !p.juxtaposed() {
			p.next++
		}
		y := p.binary(precedence + 1)
		if precedence == product && op != Mul && p.juxtaposed() {
			p.fail(p.peek().at, "this can be read in two ways: write the *, and brackets if the product comes first")
		}
		switch {
		case precedence != comparison:
			x, compared = p.node(op, t.at, x, y), nil
		case compared != nil:
			x, compared = p.node(And, t.at, x, p.node(op, t.at, compared, y)), y
		case (op == Eq || op == Ne) && x.IsCondition() && y.IsCondition():
			x = p.equivalent(op, t.at, x, y)
		default:
			x, compared = p.node(op, t.at, x, y), y
		}
	}
}

// equivalent spells out == or != between two conditions.
func (p *parser) equivalent(op Op, at int, x, y *Expr) *Expr {
	same, other := y, p.node(Not, at, y, nil)
	if op == Ne {
		same, other = other, same
	}
	return p.node(Or, at, p.node(And, at, x, same), p.node(And, at, p.node(Not, at, x, nil), other))
}

func (p *parser) atMembership() bool {
	kind := p.peek().kind
	return kind == "in" || kind == "not" && p.tokens[p.next+1].kind == "in"
}

// membership spells out "x in {1, 3..5}", "x in 1..3" or "x not in …" as comparisons.
func (p *parser) membership(x *Expr) (e *Expr) {
	at, negated := p.peek().at, p.take("not")
	p.next++
	ranges, _ := p.ranges(false)
	for _, r := range ranges {
		test := p.node(Eq, at, x, r[0])
		if r[0] != r[1] {
			test = p.node(And, at, p.node(Le, at, r[0], x), p.node(Le, at, x, r[1]))
		}
		if e != nil {
			test = p.node(Or, at, e, test)
		}
		e = test
	}
	if negated {
		return p.node(Not, at, e, nil)
	}
	return e
}

func infix(kind string) (Op, int) {
	for op, o := range operators {
		if o.text == kind && o.precedence > 0 && o.precedence < unary {
			return Op(op), o.precedence
		}
	}
	return 0, 0
}

// juxtaposed reports whether the next token touches the one before so as to
// make a product, as in 2k, 2(k+1) and k(k+1).
func (p *parser) juxtaposed() bool {
	before, t := p.tokens[p.next-1], p.peek()
	return before.end == t.at && (t.kind == word || t.kind == "(")
}

func (p *parser) prefixed() *Expr {
	t := p.peek()
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxDepth:
		p.fail(t.at, "the expression is nested more than %d deep", maxDepth)
	case p.take("+"):
		return p.typed(p.prefixed(), false)
	case p.take("-"):
		return p.node(Neg, t.at, p.prefixed(), nil)
	case p.take("^"):
		return p.node(Comp, t.at, p.prefixed(), nil)
	case p.take("!"):
		return p.node(Not, t.at, p.prefixed(), nil)
	case p.take("not"):
		return p.node(Not, t.at, p.binary(comparison), nil)
	}
	x := p.operand()
	at := p.peek().at
	switch {
	case p.take("²"):
		return p.node(Mul, at, x, x)
	case p.take("³"):
		return p.node(Mul, at, p.node(Mul, at, x, x), x)
	}
	return x
}

func (p *parser) operand() *Expr {
	t := p.peek()
	if p.take(number) {
		return &Expr{Op: Num, N: t.value, At: t.at}
	}
	if p.take("(") {
		e := p.binary(1)
		p.expect(")", `")"`)
		return e
	}
	p.expect(word, "a number, a name or a bracket")
	if op, ok := function(t.name); ok {
		return p.call(op, t)
	}
	if p.peek().kind == "(" && utf8.RuneCountInString(t.name) > 1 && !p.declared(t.name) {
		p.fail(t.at, "there is no function %s: the functions are min, max, abs and gcd", t.name)
	}
	return p.lookup(t)
}

func function(name string) (Op, bool) {
	for _, op := range []Op{Abs, Min, Max, Gcd} {
		if strings.EqualFold(name, op.String()) {
			return op, true
		}
	}
	return 0, false
}

func (p *parser) call(op Op, name token) *Expr {
	p.expect("(", `"(" after `+name.name)
	e := p.integer()
	if op == Abs {
		p.expect(")", `")", as abs takes one number`)
		return p.node(Abs, name.at, e, nil)
	}
	for p.take(",") {
		e = p.node(op, name.at, e, p.integer())
	}
	p.expect(")", `"," or ")"`)
	return e
}

// declared reports whether a name is a let or a number of the position.
func (p *parser) declared(name string) bool {
	return slices.Contains(p.rule.Names, name) ||
		slices.ContainsFunc(p.rule.Lets, func(l Let) bool { return l.Name == name })
}

func (p *parser) lookup(t token) *Expr {
	if t.name == "true" || t.name == "false" {
		return &Expr{Op: Bool, N: truth(t.name == "true"), At: t.at}
	}
	for _, l := range p.rule.Lets {
		if l.Name == t.name {
			return &Expr{Op: Num, N: l.Value, At: t.at}
		}
	}
	slot := slices.Index(p.rule.Names, t.name)
	switch {
	case slot >= 0:
	case p.move != nil:
		slot = len(p.rule.Names) + p.variable(t)
	case p.rule.Names == nil:
		p.fail(t.at, "%s is not known here: a let may use only the lets before it", t.name)
	default:
		p.fail(t.at, "%s is not known here: the position is %s", t.name, tuple(p.rule.Names))
	}
	return &Expr{Op: Name, N: slot, Name: t.name, At: t.at}
}

// variable returns the index of a variable of the move, which it adds if new.
func (p *parser) variable(t token) int {
	i := slices.IndexFunc(p.move.Vars, func(v Var) bool { return v.Name == t.name })
	if i >= 0 {
		return i
	}
	if len(p.rule.Names)+len(p.move.Vars) == MaxSlots {
		p.fail(t.at, "a move may have at most %d names, with those of the position", MaxSlots)
	}
	p.move.Vars = append(p.move.Vars, Var{Name: t.name, Lo: &Expr{Op: Num, N: 1, At: t.at}, At: t.at})
	return len(p.move.Vars) - 1
}

// Over returns a rule with no moves, for parsing expressions over bare names.
func Over(names ...string) *Rule { return &Rule{Names: names} }

// scope returns a rule with the names of r, for the parser to write notes in.
func (r *Rule) scope() *Rule { return &Rule{Names: r.Names, Lets: r.Lets} }

// skipBlank passes over semicolons and empty lines.
func (p *parser) skipBlank() {
	for p.take(";", newline) {
	}
}

// ParseCondition reads a condition on the position and the lets of r.
func (r *Rule) ParseCondition(text string) (*Expr, error) {
	return read(text, r.scope(), func(p *parser) *Expr {
		e := p.condition()
		p.skipBlank()
		p.expect(end, "an operator or the end")
		return e
	})
}

// ParseCases reads one or more cases, as in "n+1 if n%4 == 3; n".
func (r *Rule) ParseCases(text string) ([]Case, error) {
	return read(text, r.scope(), func(p *parser) (cases []Case) {
		for more := true; more; more = p.separator() {
			c := Case{Value: p.integer()}
			if p.take("if") {
				c.If = p.condition()
			}
			cases = append(cases, c)
		}
		return cases
	})
}

// separator reads what parts moves or cases, and reports whether one follows.
func (p *parser) separator() bool {
	if p.peek().kind != end && !p.take(";", newline) {
		p.unexpected(`an operator, "if", ";" or the end`)
	}
	p.skipBlank()
	return p.peek().kind != end
}

// Notes returns the notes that a rule would get for these expressions.
func Notes(expressions ...*Expr) (notes []string) {
	for _, e := range expressions {
		e.Walk(func(e *Expr) {
			if e.Op == Xor && looksLikePower(e) && !slices.Contains(notes, xorNote(e)) {
				notes = append(notes, xorNote(e))
			}
		})
	}
	return notes
}

// looksLikePower reports whether an XOR reads like k^2, k^3 or 2^k.
func looksLikePower(e *Expr) bool {
	return base(e).Op == Num && base(e).N > 1 || e.Y.Op == Num && (e.Y.N == 2 || e.Y.N == 3)
}

// base returns the term before the ^ of an XOR. By Go's precedence, n-2^k is
// (n-2)^k.
func base(e *Expr) *Expr {
	if e.X.Op == Add || e.X.Op == Sub {
		return e.X.Y
	}
	return e.X
}

func xorNote(e *Expr) string {
	power, x := "a product", base(e).above(product-1)
	switch {
	case x == "2":
		power = "(1<<" + e.Y.above(product) + ")"
	case x == "10" && e.Y.Op == Num && e.Y.N > 0:
		power = fmt.Sprintf("1e%d", e.Y.N)
	case e.Y.Op == Num && (e.Y.N == 2 || e.Y.N == 3):
		power = strings.Repeat(x+"*", e.Y.N-1) + x
	}
	y := e.Y.above(product - 1)
	return fmt.Sprintf("^ is XOR, as in Go, so %s^%s is not a power; for that, write %s", x, y, power)
}
