package plots

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/loopy"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/layout"
	"github.com/grundybook/grundybook/plots/internal/palette"
)

// Graph shows a game graph in layers, with the dead ends at the bottom, each
// node coloured and badged with its value, and the winning moves in red. A
// graph in which each layer has one node is drawn along a line. A graph with a
// cycle has no values and is shown as by [OutcomeGraph].
//
// A ring marks each node named in tokens. With several tokens the game is their
// sum, and its winning moves are the red ones. There may be at most 200 nodes and
// 1000 edges, which together skip at most 10,000 layers; about 40 nodes read
// comfortably.
func Graph(g *gamelib.Graph, tokens ...string) *Figure {
	if g != nil && g.Cycle() != nil {
		return OutcomeGraph(g, tokens...)
	}
	n := newNetwork(g, tokens)
	values := g.Values()
	var alt []string
	for v, value := range values {
		n.colors[v], n.badges[v] = palette.Value(value), strconv.Itoa(value)
		alt = append(alt, fmt.Sprintf("%s has value %d", n.labels[v], value))
	}
	n.winning = func(_, to int) bool { return values[to] == 0 }
	title, detail := "Every winning move lands on a value of 0", caption.List(alt, 40)+"."
	if len(tokens) > 1 {
		sum := g.Value(tokens...)
		n.winning = func(from, to int) bool { return slices.Contains(n.tokens, from) && values[from]^values[to] == sum }
		title = fmt.Sprintf("The tokens' values have nim-sum %d", sum)
		detail += n.listWinning()
	}
	return n.figure(title, detail, append(valueKey(values, true), entry{ring, palette.Line, "small number: the value"})...)
}

// OutcomeGraph is [Graph] with each node coloured as a win, a loss or a draw.
// If there is a cycle, a move to a lost node may only go round in circles, so
// just the quickest wins are red, and badges count the moves left in best play.
// With several tokens the red moves win their sum, and make progress in it.
func OutcomeGraph(g *gamelib.Graph, tokens ...string) *Figure {
	n := newNetwork(g, tokens)
	solution, cyclic := loopy.Solve(g), g.Cycle() != nil
	colors := map[loopy.Outcome]color.NRGBA{loopy.Win: palette.Win, loopy.Loss: palette.Loss, loopy.Draw: palette.Draw}
	names := map[loopy.Outcome][]string{}
	for v, name := range g.Names() {
		outcome := solution.Outcome(name)
		n.colors[v], names[outcome] = colors[outcome], append(names[outcome], n.labels[v])
		if cyclic && outcome != loopy.Draw {
			n.badges[v] = strconv.Itoa(solution.Remoteness(name))
		}
	}
	n.winning = func(from, to int) bool {
		a, b := g.Name(from), g.Name(to)
		return solution.Outcome(b) == loopy.Loss && (!cyclic || solution.Remoteness(a) == solution.Remoteness(b)+1)
	}
	title, key := "Every winning move lands on a dark node", outcomeKey()
	alt := fmt.Sprintf("The player to move loses at: %s. Wins at: %s.", caption.List(names[loopy.Loss], 30),
		caption.List(names[loopy.Win], 30))
	if cyclic {
		title, n.winningName = "Wins, losses and draws for the player to move", "quickest win"
		key = append(key, entry{swatch, palette.Draw, "draw"}, entry{ring, palette.Line, "small number: moves left"})
		alt += " Draws at: " + caption.List(names[loopy.Draw], 30) + "."
	}
	if len(tokens) > 1 {
		moves := winningInSum(g, solution, tokens, cyclic)
		n.winning = func(from, to int) bool { return moves[[2]string{g.Name(from), g.Name(to)}] }
		n.winningName = "winning move of the sum"
		title = fmt.Sprintf("The tokens together are a %v; colours are for a token alone", solution.Outcome(tokens...))
		alt += n.listWinning()
	}
	return n.figure(title, alt, key...)
}

// winningInSum returns the edges along which a token wins the sum of them all.
func winningInSum(g *gamelib.Graph, s *loopy.Solution[string], tokens []string, cyclic bool) map[[2]string]bool {
	var moves []gamelib.Move[string]
	if !cyclic {
		moves = g.Game().WinningMoves(tokens...)
	} else if s.Outcome(tokens...) == loopy.Win {
		moves = s.BestMoves(tokens...)
	}
	edges := map[[2]string]bool{}
	for _, m := range moves {
		edges[[2]string{m.From, m.To[0]}] = true
	}
	return edges
}

// PlainGraph is [Graph] with nothing given away: only the nodes and the moves.
func PlainGraph(g *gamelib.Graph, tokens ...string) *Figure {
	n := newNetwork(g, tokens)
	var moves []string
	for _, a := range n.Arrows {
		moves = append(moves, n.labels[a.From]+" to "+n.labels[a.To])
	}
	return n.figure("Positions and the moves between them", "Moves: "+caption.List(moves, 60)+".")
}

// A network is a laid-out graph and the way that it is to be coloured.
type network struct {
	*layout.Drawing
	graph          *gamelib.Graph
	labels, badges []string
	colors         []color.NRGBA
	tokens         []int
	winning        func(from, to int) bool
	winningName    string
}

func newNetwork(g *gamelib.Graph, tokens []string) *network {
	n := &network{graph: g, winning: func(int, int) bool { return false }, winningName: "winning move"}
	n.Drawing, n.labels = layout.Graph(g)
	n.badges, n.colors = make([]string, g.Len()), slices.Repeat([]color.NRGBA{palette.Paper}, g.Len())
	for _, name := range tokens {
		v, ok := g.Index(name)
		caption.Require(ok, "the graph has no node %q to put a token on", name)
		n.tokens = append(n.tokens, v)
	}
	return n
}

// listWinning puts the red arrows into words.
func (n *network) listWinning() string {
	var moves []string
	for _, a := range n.Arrows {
		if n.winning(a.From, a.To) {
			moves = append(moves, n.labels[a.From]+" to "+n.labels[a.To])
		}
	}
	return " Winning moves: " + caption.List(moves, 20) + "."
}

func (n *network) figure(title, detail string, key ...entry) *Figure {
	alt := fmt.Sprintf("A graph of %s and %s. %s", caption.Count(len(n.labels), "position"),
		caption.Count(len(n.Arrows), "move"), detail)
	for _, v := range n.tokens {
		alt += " A token is on " + n.labels[v] + "."
	}
	f := diagram(title, alt, n.Width, n.Height, n.draw)
	f.key = key
	if slices.ContainsFunc(n.Arrows, func(a layout.Arrow) bool { return n.winning(a.From, a.To) }) {
		f.key = append(f.key, entry{arrow, palette.Accent, n.winningName})
	}
	if len(n.tokens) > 0 {
		f.key = append(f.key, entry{ring, palette.Blue, "token"})
	}
	if max(n.Width, n.Height) > 4000 {
		f.Size(4000, 4000)
	}
	return f
}

func (n *network) draw(p pen) {
	at := func(pt layout.Point) vg.Point { return p.at(pt.X, pt.Y) }
	outline := func(v int, grow float64, l look) {
		c, x, y := n.Centres[v], n.Widths[v]/2+grow, layout.Height/2+grow
		if x == y {
			p.circle(at(c), vg.Length(y), l)
		} else {
			p.path(roundBox(p.at(c.X-x, c.Y-y), p.at(c.X+x, c.Y+y), vg.Length(y)*p.scale), l)
		}
	}
	for _, v := range n.tokens {
		outline(v, 4, look{stroke: palette.Blue, width: 3})
	}
	for _, winning := range []bool{false, true} {
		var shafts, heads vg.Path
		for _, a := range n.Arrows {
			if n.winning(a.From, a.To) == winning {
				shafts.Move(at(a.Curve[0]))
				for c := range slices.Chunk(a.Curve[1:], 3) {
					shafts.CubeTo(at(c[0]), at(c[1]), at(c[2]))
				}
				heads = append(heads, polygon(at(a.Head[0]), at(a.Head[1]), at(a.Head[2]))...)
			}
		}
		l := look{stroke: palette.Mix(palette.Line, palette.Muted, 1, 4), width: 1.1}
		if winning {
			l = look{stroke: palette.Accent, width: 2}
		}
		p.path(shafts, l)
		p.path(heads, look{fill: l.stroke})
	}
	for v, c := range n.colors {
		outline(v, 0, look{fill: c, stroke: rim(c), width: 1.2})
	}
	for v, label := range n.labels {
		p.text(at(n.Centres[v]), label, lettering{size: layout.FontSize, color: palette.On(n.colors[v])})
	}
	for v, badge := range n.badges {
		if badge != "" {
			p.circle(at(n.Badges[v]), layout.BadgeRadius, look{fill: palette.Paper, stroke: palette.Muted, width: 1})
		}
	}
	for v, badge := range n.badges {
		p.text(at(n.Badges[v]), badge, lettering{size: 10.5, color: palette.Ink, bold: true})
	}
}
