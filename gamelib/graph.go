package gamelib

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
	"github.com/grundybook/grundybook/internal/numbers"
)

// A Graph is a directed graph with named nodes, read as a game: a token stands
// on a node and a move slides it along an edge. Nodes are numbered from 0 in
// the order they were first named, and a repeated edge counts once. It may
// hold cycles, but then has no values.
//
// The zero Graph is empty and ready for use. Time and memory are linear in
// nodes and edges if it is built first and asked afterwards. It is not safe
// for concurrent use.
type Graph struct {
	names []string
	index map[string]int32
	fresh [][2]int32 // edges not yet merged into next
	// The successors of node i are next[start[i]:start[i+1]].
	start  []int32
	next   []int
	values []int // nil until asked for
}

// NewGraph returns an empty graph.
func NewGraph() *Graph { return &Graph{} }

// Add adds an edge from one node to each of the others, creating any node that
// is new, and returns g.
func (g *Graph) Add(from string, to ...string) *Graph {
	i := g.Node(from)
	for _, name := range to {
		g.Link(i, g.Node(name))
	}
	return g
}

// Node returns the number of the named node, creating it if it is new.
func (g *Graph) Node(name string) int {
	if i, ok := g.index[name]; ok {
		return int(i)
	}
	if g.index == nil {
		g.index = map[string]int32{}
	}
	name = strings.Clone(name) // it may be a slice of a whole file
	g.index[name] = int32(len(g.names))
	g.names, g.values = append(g.names, name), nil
	return len(g.names) - 1
}

// Link adds an edge between two nodes given by number.
func (g *Graph) Link(from, to int) {
	g.checkNode(from)
	g.checkNode(to)
	if len(g.fresh)+len(g.next) == math.MaxInt32 {
		panic(fault.Limit("edges", math.MaxInt32, ""))
	}
	g.fresh, g.values = append(g.fresh, [2]int32{int32(from), int32(to)}), nil
}

func (g *Graph) checkNode(i int) {
	if i < 0 || i >= len(g.names) {
		panic(fault.Argument("there is no node number %d in a graph of %s", i, numbers.Count(len(g.names), "node")))
	}
}

// Index returns the number of the named node, and whether there is one.
func (g *Graph) Index(name string) (int, bool) {
	i, ok := g.index[name]
	return int(i), ok
}

// Name returns the name of node i.
func (g *Graph) Name(i int) string {
	g.checkNode(i)
	return g.names[i]
}

// Names returns the nodes' names, in order of number.
func (g *Graph) Names() []string { return slices.Clone(g.names) }

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.names) }

// Edges returns the number of edges.
func (g *Graph) Edges() int {
	g.pack()
	return len(g.next)
}

// Successors returns the nodes one move from node i, in the order their edges
// were added. The slice is the graph's own: do not change it.
func (g *Graph) Successors(i int) []int {
	g.checkNode(i)
	g.pack()
	return g.successors(i)
}

func (g *Graph) successors(i int) []int {
	return g.next[g.start[i]:g.start[i+1]:g.start[i+1]]
}

// pack merges the fresh edges into next by a counting sort, and drops repeats.
func (g *Graph) pack() {
	n := len(g.names)
	if len(g.fresh) == 0 && len(g.start) == n+1 {
		return
	}
	packed := max(len(g.start)-1, 0)
	start := make([]int32, n+1)
	for i := range packed {
		start[i+1] = g.start[i+1] - g.start[i]
	}
	for _, e := range g.fresh {
		start[e[0]+1]++
	}
	for i := range n {
		start[i+1] += start[i]
	}
	next, end := make([]int, start[n]), slices.Clone(start[:n])
	for i := range packed {
		end[i] += int32(copy(next[start[i]:], g.successors(i)))
	}
	for _, e := range g.fresh {
		next[end[e[0]]] = int(e[1])
		end[e[0]]++
	}
	lastFrom, kept := make([]int32, n), int32(0)
	for i := range int32(n) {
		edges := next[start[i]:end[i]]
		start[i] = kept
		for _, j := range edges {
			if lastFrom[j] != i+1 {
				lastFrom[j], next[kept] = i+1, j
				kept++
			}
		}
	}
	start[n] = kept
	g.start, g.next, g.fresh = start, next[:kept], nil
}

// postorder calls visit on each node after all its successors, or panics at the
// first cycle that it meets. It is a [walk.Fold] with nothing to number, which
// on five million edges is five times as fast.
func (g *Graph) postorder(visit func(i int)) {
	g.pack()
	t := walk.Start("labelling the graph", g.Len())
	defer t.End()
	const onPath, finished = 1, 2
	type step struct{ node, edge int32 }
	state := make([]uint8, g.Len())
	var path []step
	for root := range state {
		if state[root] != 0 {
			continue
		}
		state[root], path = onPath, append(path, step{int32(root), g.start[root]})
		for len(path) > 0 {
			top := &path[len(path)-1]
			if top.edge == g.start[top.node+1] {
				t.Step()
				visit(int(top.node))
				state[top.node], path = finished, path[:len(path)-1]
				continue
			}
			j := g.next[top.edge]
			top.edge++
			switch state[j] {
			case 0:
				state[j], path = onPath, walk.Push(path, step{int32(j), g.start[j]})
			case onPath:
				panic(walk.Cycle(g.names[j], path, func(s step) (string, bool) { return g.names[s.node], int(s.node) == j }))
			}
		}
	}
}

// Cycle returns the names along one cycle, the first repeated at the end, or
// nil if the graph is acyclic.
func (g *Graph) Cycle() []string {
	if err, ok := fault.Catch[*CycleError](func() { g.postorder(func(int) {}) }).(*CycleError); ok {
		return err.Cycle
	}
	return nil
}

// Heights returns, by node number, the most moves that play can last from each
// node. It panics with a [*CycleError] if the graph has a cycle.
func (g *Graph) Heights() []int {
	heights := make([]int, g.Len())
	g.postorder(func(i int) {
		for _, j := range g.successors(i) {
			heights[i] = max(heights[i], heights[j]+1)
		}
	})
	return heights
}

// Order returns the node numbers by height, the nodes with no moves first: an
// order in which they can be labelled by hand.
func (g *Graph) Order() []int {
	heights, order := g.Heights(), make([]int, g.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(heights[i]-heights[j], i-j) })
	return order
}

// Values returns the Sprague-Grundy values by node number. It panics with a
// [*CycleError] if the graph has a cycle.
func (g *Graph) Values() []int { return slices.Clone(g.solved()) }

func (g *Graph) solved() []int {
	if g.values != nil {
		return g.values
	}
	values, seenBy := make([]int, g.Len()), make([]int32, g.Len()+1)
	g.postorder(func(i int) {
		for _, j := range g.successors(i) {
			seenBy[values[j]] = int32(i + 1)
		}
		for seenBy[values[i]] == int32(i+1) {
			values[i]++
		}
	})
	g.values = values
	return values
}

func (g *Graph) checkName(name string) error {
	if _, ok := g.index[name]; !ok {
		return fault.Argument("the graph has no node named %q", name)
	}
	return nil
}

// Value returns the value of the game with a token on each of the named nodes.
// It panics with a [*CycleError] if the graph has a cycle.
func (g *Graph) Value(tokens ...string) int {
	x := 0
	for _, name := range tokens {
		fault.Must(g.checkName(name))
		x ^= g.solved()[g.index[name]]
	}
	return x
}

// Game returns the game whose positions are the nodes' names. The graph must
// not change while the game is in use.
func (g *Graph) Game() *Game[string] {
	return New(func(name string, to func(...string)) {
		if i, ok := g.Index(name); ok {
			for _, j := range g.Successors(i) {
				to(g.names[j])
			}
		}
	}).Require(g.checkName).SetLimit(min(max(DefaultLimit, g.Len(), g.Edges()/8+1), 250_000_000))
}

// MexTable shows the working behind each value: a row for each node, in the
// order of [Graph.Order], with its successors, their values and the mex.
func (g *Graph) MexTable() *Table {
	values, t := g.solved(), newMexTable("node")
	for _, i := range g.Order() {
		var names []string
		var options []int
		for _, j := range g.successors(i) {
			names, options = append(names, g.names[j]), append(options, values[j])
		}
		addMexRow(t, g.names[i], names, options)
	}
	return t
}

func newMexTable(what string) *Table {
	return NewTable("Each value is the least number missing from the values one move away", what, "moves to",
		"their values", "mex")
}

func addMexRow(t *Table, name string, options []string, values []int) {
	mex := Mex(values...)
	t.Add(name, cmp.Or(strings.Join(options, ", "), "none"), cmp.Or(joinLabels(values, ", "), "none"), mex)
	if mex == 0 {
		t.Mark(len(t.Rows)-1, 3)
	}
}

// String lists the successors of each of the first 50 nodes.
func (g *Graph) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, %s", numbers.Count(g.Len(), "node"), numbers.Count(g.Edges(), "edge"))
	for i, name := range g.names[:min(g.Len(), 50)] {
		b.WriteString("\n" + name)
		sep := " → "
		for _, j := range g.successors(i) {
			b.WriteString(sep + g.names[j])
			sep = ", "
		}
	}
	if g.Len() > 50 {
		b.WriteString("\n…")
	}
	return b.String()
}
