package play

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/plots"
	"github.com/grundybook/grundybook/plots/internal/caption"
	"github.com/grundybook/grundybook/plots/internal/layout"
)

type node struct {
	Name  string `json:"name"`
	X     int    `json:"x"`
	Y     int    `json:"y"`
	Width int    `json:"width"`
	Badge [2]int `json:"badge"`
	Value int    `json:"value"`
}

// An arrow's Shaft and Head are SVG path data.
type arrow struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Shaft string `json:"shaft"`
	Head  string `json:"head"`
}

// pixel rounds x, with ties going the same way on every processor.
func pixel(x float64) int { return int(math.Floor(x + 0.5001)) }

func coordinates(points []layout.Point) string {
	var b strings.Builder
	for _, p := range points {
		fmt.Fprintf(&b, " %g %g", float64(pixel(p.X*10))/10, float64(pixel(p.Y*10))/10)
	}
	return b.String()
}

// graphData lays out and solves g for the page.
func graphData(g *gamelib.Graph) (map[string]any, []node) {
	d, labels := layout.Graph(g)
	caption.Require(g.Len() > 0, "the graph has no nodes")
	values := g.Values()
	nodes, arrows := make([]node, g.Len()), []arrow{}
	for v, c := range d.Centres {
		nodes[v] = node{labels[v], pixel(c.X), pixel(c.Y), pixel(d.Widths[v]),
			[2]int{pixel(d.Badges[v].X), pixel(d.Badges[v].Y)}, values[v]}
	}
	for _, a := range d.Arrows {
		arrows = append(arrows, arrow{a.From, a.To, "M" + coordinates(a.Curve[:1]) + "C" + coordinates(a.Curve[1:]),
			"M" + coordinates(a.Head[:]) + "z"})
	}
	return map[string]any{"nodes": nodes, "arrows": arrows, "width": d.Width, "height": d.Height,
		"nodeHeight": layout.Height}, nodes
}

// Labelling returns a step-through in which the nodes of a graph without cycles
// get their values one by one, from the dead ends upward. There may be up to
// 200 nodes and 1000 edges.
func Labelling(g *gamelib.Graph) *Board {
	type step struct {
		Text string `json:"text"`
		Node int    `json:"node"`
	}
	data, nodes := graphData(g)
	steps := []step{{"No node has a value yet. " +
		"A node can get one as soon as all the nodes that it moves to have theirs, so start with the dead ends.", -1}}
	var losing []string
	for _, v := range g.Order() {
		n := nodes[v]
		text := n.Name + " has no moves. The mex of nothing is 0, so its value is 0."
		if next := g.Successors(v); len(next) > 0 {
			var targets []string
			var values []int
			for _, w := range next {
				targets = append(targets, fmt.Sprintf("%s (value %d)", nodes[w].Name, nodes[w].Value))
				values = append(values, nodes[w].Value)
			}
			slices.Sort(values)
			values = slices.Compact(values)
			text = fmt.Sprintf("%s moves to %s. The least number missing from {%s} is %d, so that is its value.",
				n.Name, caption.List(targets, 8), caption.List(values, len(values)), n.Value)
		}
		if steps = append(steps, step{text, v}); n.Value == 0 {
			losing = append(losing, n.Name)
		}
	}
	data["steps"] = append(steps, step{"Every node has its value. The player to move loses on the zeros: " +
		caption.List(losing, 12) + ".", -1})
	return newBoard("Labelling a graph, one mex at a time", stepsHelp, plots.Graph(g), data, "steps", "graph", "labelling")
}
