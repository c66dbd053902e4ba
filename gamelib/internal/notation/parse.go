package notation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxMoves is the most moves that a rule may spell out.
const maxMoves = 4096

// Parse reads a rule. An error in the text is a [*SyntaxError].
func Parse(text string) (*Rule, error) {
	r := &Rule{Text: text}
	parsed, err := read(text, r, func(p *parser) *Rule {
		for _, c := range p.lets(nil) {
			p.fail(c.at, "%s has several values, so this is a family: give it one, or use survey", c.name)
		}
		p.head()
		for more := true; more; more = p.separator() {
			p.repeatedHead()
			p.moves()
		}
		return r
	})
	// A note is often the cause, as when n-k^2 leaves k unbounded.
	if syntax := new(SyntaxError); errors.As(err, &syntax) && r.Notes != nil {
		syntax.Message += " (" + strings.Join(r.Notes, "; ") + ")"
	}
	return parsed, err
}

// A choice is a let with several values, and the place of their text.
type choice struct {
	name    string
	values  []int
	at, end int
}

// The most games that a family may have, and the most text.
const (
	MaxFamily     = 1 << 20
	maxFamilyText = 1 << 27
)

// lets reads the lets that open a rule, and returns those with a range or a
// list. The ith of those takes the value fixed[i], and reading stops at the
// first that has none.
func (p *parser) lets(fixed []int) (choices []choice) {
	p.skipBlank()
	for p.take("let") {
		for more := true; more; more = p.take(",") {
			name := p.fresh("a name after let")
			p.expect("==", `"="`)
			c := choice{name: name, at: p.peek().at}
			ranges, several := p.ranges(true)
			c.end = p.tokens[p.next-1].end
			value := ranges[0][0].N
			if several {
				c.values = p.values(ranges, c.at)
				choices = append(choices, c)
				if len(choices) > len(fixed) {
					return choices
				}
				value = fixed[len(choices)-1]
			}
			p.rule.Lets = append(p.rule.Lets, Let{name, value})
		}
		if !p.take(";", newline) {
			p.unexpected(`";" and then the rule`)
		}
		p.skipBlank()
	}
	return choices
}

func (p *parser) values(ranges [][2]*Expr, at int) (values []int) {
	for _, r := range ranges {
		lo, hi := r[0].N, r[1].N
		if lo <= hi && uint(hi-lo) >= uint(MaxFamily-len(values)) {
			p.fail(at, "a family may have at most %d games", MaxFamily)
		}
		for i := 0; lo <= hi && i <= hi-lo; i++ {
			values = append(values, lo+i)
		}
	}
	return values
}

// ranges reads lo..hi or a list of numbers in braces, or if lone is set also
// one number, which is then not several.
func (p *parser) ranges(lone bool) (ranges [][2]*Expr, several bool) {
	if p.take("{") {
		for more := true; more; more = p.take(",") {
			one, _ := p.span(true)
			ranges = append(ranges, one)
		}
		p.expect("}", `"," or "}"`)
		return ranges, true
	}
	if p.atTuple() {
		p.fail(p.peek().at, "a list goes in braces, as in {1, 3, 4}, and a range is written 1..4")
	}
	one, several := p.span(lone)
	return [][2]*Expr{one}, several
}

func (p *parser) span(lone bool) (ends [2]*Expr, several bool) {
	// An end stops before a comparison, an && or an ||, which may follow "k in 1..3".
	operand := func() *Expr { return p.typed(p.binary(comparison+1), false) }
	lo := operand()
	if lone && p.peek().kind != ".." {
		return [2]*Expr{lo, lo}, false
	}
	p.expect("..", `".." and the last value`)
	return [2]*Expr{lo, operand()}, true
}

// fresh reads a name that is not yet taken.
func (p *parser) fresh(wanted string) string {
	t := p.expect(word, wanted)
	if _, ok := function(t.name); ok || t.name == "true" || t.name == "false" || p.declared(t.name) {
		p.fail(t.at, "the name %s is already taken", t.name)
	}
	return t.name
}

// head reads the position, its where and the arrow.
func (p *parser) head() {
	const wanted = "a name for the position, as in n -> n-1 or (a, b) -> (a-1, b)"
	brackets := p.take("(")
	for more := true; more; more = p.take(",") {
		if len(p.rule.Names) == MaxNumbers {
			p.fail(p.peek().at, "a position may have at most %d numbers", MaxNumbers)
		}
		p.rule.Names = append(p.rule.Names, p.fresh(wanted))
		if !brackets && p.peek().kind == "," {
			p.fail(p.peek().at, "a position of several numbers goes in brackets, as in (a, b) -> (a-1, b)")
		}
	}
	if brackets {
		p.expect(")", `"," or ")"`)
	}
	if p.take("where") {
		p.rule.Where = p.condition()
	}
	p.expect("->", `"->"`)
}

// repeatedHead passes over a position and an arrow before a later move.
func (p *parser) repeatedHead() {
	if p.peek().kind == "let" {
		p.fail(p.peek().at, "a let goes before the position")
	}
	var names []string
	for i := p.next; ; i++ {
		switch t := p.tokens[i]; t.kind {
		case word:
			names = append(names, t.name)
		case "(", ")", ",":
		case "->":
			if !slices.Equal(names, p.rule.Names) {
				p.fail(t.at, "a rule has one position, and here it is %s", tuple(p.rule.Names))
			}
			p.next = i + 1
			return
		default:
			return
		}
	}
}

// moves reads a move, which is several if a variable runs over a list.
func (p *parser) moves() {
	m := &Move{At: p.peek().at}
	p.move = m
	p.parts()
	lists := map[int][][2]*Expr{}
	for p.take("for") {
		for more := true; more; more = p.take(",") && p.peek().kind != "for" && p.peek().kind != "if" {
			t := p.peek()
			p.fresh("a name after for")
			i := p.variable(t)
			if lists[i] != nil {
				p.fail(t.at, "%s has a range already", t.name)
			}
			if !p.take("in", "==") {
				p.unexpected(`"in" and a range, as in "for k in 1..3"`)
			}
			lists[i], _ = p.ranges(false)
		}
	}
	if p.take("if") {
		m.If = p.condition()
		if p.peek().kind == "for" {
			p.fail(p.peek().at, "the for of a move goes before its if")
		}
	}
	if p.peek().kind == "where" {
		p.fail(p.peek().at, `the condition of a move starts with "if"; "where" narrows the positions, before the arrow`)
	}
	if kind := p.peek().kind; kind != ";" && kind != newline && kind != end {
		p.unexpected(`an operator, "for", "if", ";" or the end`)
	}
	p.move = nil
	p.spread(*m, lists, 0)
}

// spread adds a move for each choice of a range for the variables from the ith.
func (p *parser) spread(m Move, lists map[int][][2]*Expr, i int) {
	switch {
	case len(p.rule.Moves) == maxMoves:
		p.fail(m.At, "a rule may have at most %d moves", maxMoves)
	case i == len(m.Vars):
		p.rule.Moves = append(p.rule.Moves, p.order(m))
	case lists[i] == nil:
		p.spread(m, lists, i+1)
	}
	for _, ends := range lists[i] {
		m.Vars = slices.Clone(m.Vars)
		m.Vars[i].Lo, m.Vars[i].Hi = ends[0], ends[1]
		p.spread(m, lists, i+1)
	}
}

// parts reads what a move leaves.
func (p *parser) parts() {
	if p.peek().kind == "(" && p.tokens[p.next+1].kind == ")" {
		p.next += 2
		return
	}
	d := len(p.rule.Names)
	for more := true; more; more = p.take(",") && p.peek().kind != "for" && p.peek().kind != "if" {
		if d == 1 && !p.atTuple() {
			p.move.Parts = append(p.move.Parts, []*Expr{p.integer()})
			continue
		}
		open := p.expect("(", fmt.Sprintf("%d numbers in brackets, as in %s", d, tuple(p.rule.Names)))
		var part []*Expr
		for more := true; more; more = p.take(",") {
			part = append(part, p.integer())
		}
		p.expect(")", `"," or ")"`)
		if d > 1 && len(part) != d {
			p.fail(open.at, "a position has %d numbers, and this has %d", d, len(part))
		}
		p.move.Parts = slices.AppendSeq(p.move.Parts, slices.Chunk(part, d))
	}
}

// atTuple reports whether brackets with a comma of their own come next.
func (p *parser) atTuple() bool {
	depth := 0
	for _, t := range p.tokens[p.next:] {
		depth += truth(t.kind == "(") - truth(t.kind == ")")
		if depth <= 0 || depth == 1 && t.kind == "," {
			return depth == 1
		}
	}
	return false
}

// A Member is one game of a family.
type Member struct {
	Text   string // the rule, with one value in each let
	Params []Let  // the lets that had a range or a list
}

// Family returns the rules that a text stands for when its lets have ranges,
// as in "let m = 1..20; n -> n-k if k <= m". The last let varies fastest, and
// may depend on those before. A rule with no range is a family of one. Only
// the lets are read: Parse each member.
func Family(text string) ([]Member, error) {
	return read(text, &Rule{}, func(p *parser) []Member { return p.members(nil, nil, new(int)) })
}

func (p *parser) members(members []Member, fixed []int, visited *int) []Member {
	p.next, p.rule = 0, &Rule{}
	choices := p.lets(fixed)
	if len(choices) > len(fixed) {
		c := choices[len(fixed)]
		*visited += len(c.values)
		if *visited > 2*MaxFamily || len(members)+len(c.values) > MaxFamily {
			p.fail(c.at, "a family may have at most %d games", MaxFamily)
		}
		if (len(members)+len(c.values))*len(p.text) > maxFamilyText {
			p.fail(c.at, "the rules of a family may have at most %d bytes in all", maxFamilyText)
		}
		for _, value := range c.values {
			members = p.members(members, append(fixed, value), visited)
		}
		return members
	}
	var m Member
	from := 0
	for i, c := range choices {
		m.Text += p.text[from:c.at] + (&Expr{N: fixed[i]}).String()
		m.Params = append(m.Params, Let{c.name, fixed[i]})
		from = c.end
	}
	m.Text += p.text[from:]
	return append(members, m)
}
