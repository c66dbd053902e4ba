// Package hackenbush solves green Hackenbush on trees and on graphs.
//
// A position is a drawing of edges that stands on the ground. A move cuts any
// one edge, and whatever is then no longer joined to the ground disappears.
// The player who cannot move loses.
//
// Bad arguments and sizes past a limit panic with gamelib's error values.
package hackenbush

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// Ground is the vertex on which every drawing stands.
const Ground = 0

// MaxEdges is the most edges that a [Graph] may have.
const MaxEdges = 1_000_000

// A Graph is a position: a list of edges, each joined to the [Ground] by some
// path. Graphs are immutable, and equal when they list the same edges in the
// same order. The zero Graph is the bare ground.
type Graph struct{ code string }

// New returns the drawing with the given edges. Vertices are any numbers from
// 0, the ground. Loops and repeated edges are allowed; an edge that is not
// joined to the ground is not.
func New(edges ...[2]int) Graph {
	checkSize(len(edges))
	for _, e := range edges {
		if min(e[0], e[1]) < 0 {
			panic(fault.Argument("edge %d-%d: vertices are numbered from 0, the ground", e[0], e[1]))
		}
	}
	net := index(edges)
	f := net.search(Ground, -1)
	for i, e := range net.edges {
		if f.depth[e[0]] < 0 {
			panic(fault.Argument("edge %d-%d is not joined to the ground, vertex 0", edges[i][0], edges[i][1]))
		}
	}
	return pack(edges)
}

// Tree returns the tree in which vertex i+1 stands on vertex parents[i], which
// must be at most i. Tree(0, 1, 1) has the shape of a Y.
func Tree(parents ...int) Graph {
	checkSize(len(parents))
	edges := make([][2]int, len(parents))
	for i, p := range parents {
		if p < 0 || p > i {
			panic(fault.Argument("vertex %d cannot stand on vertex %d: its parent must be from 0 to %d", i+1, p, i))
		}
		edges[i] = [2]int{p, i + 1}
	}
	return pack(edges)
}

// Stalks returns unbranched stalks of the given lengths, side by side: Nim.
func Stalks(lengths ...int) Graph {
	var parents []int
	for _, n := range lengths {
		if n < 0 {
			panic(fault.Argument("a stalk cannot have %d edges", n))
		}
		checkSize(n)
		checkSize(len(parents) + n)
		below := Ground
		for range n {
			parents = append(parents, below)
			below = len(parents)
		}
	}
	return Tree(parents...)
}

func checkSize(edges int) {
	fault.AtMost(edges, MaxEdges, "edges in a Hackenbush drawing", "")
}

func pack(edges [][2]int) Graph {
	var code []byte
	for _, e := range edges {
		code = binary.AppendUvarint(binary.AppendUvarint(code, uint64(e[0])), uint64(e[1]))
	}
	return Graph{string(code)}
}

// Edges returns the edges, in the order in which they were given.
func (g Graph) Edges() [][2]int {
	var edges [][2]int
	for code := []byte(g.code); len(code) > 0; {
		u, i := binary.Uvarint(code)
		v, j := binary.Uvarint(code[i:])
		edges = append(edges, [2]int{int(u), int(v)})
		code = code[i+j:]
	}
	return edges
}

// Cut returns what is left when one edge between the two vertices is cut.
// The vertices that remain keep their numbers.
func (g Graph) Cut(edge [2]int) Graph {
	edges := g.Edges()
	i := slices.IndexFunc(edges, func(e [2]int) bool { return ascending(e) == ascending(edge) })
	if i < 0 {
		panic(fault.Argument("there is no edge %d-%d to cut", edge[0], edge[1]))
	}
	net := index(edges)
	f := net.search(Ground, i)
	var left [][2]int
	for j, e := range net.edges {
		if j != i && f.depth[e[0]] >= 0 {
			left = append(left, edges[j])
		}
	}
	return pack(left)
}

// Moves returns the edges that can be cut, lower vertex first, sorted, and
// with repeated edges listed once.
func (g Graph) Moves() [][2]int { return distinct(g.Edges()) }

// String lists the edges, as in "{0-1 1-2 1-3}".
func (g Graph) String() string {
	var words []string
	for _, e := range g.Edges() {
		words = append(words, fmt.Sprintf("%d-%d", e[0], e[1]))
	}
	return "{" + strings.Join(words, " ") + "}"
}

func ascending(e [2]int) [2]int { return [2]int{min(e[0], e[1]), max(e[0], e[1])} }

func distinct(edges [][2]int) [][2]int {
	for i, e := range edges {
		edges[i] = ascending(e)
	}
	slices.SortFunc(edges, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(edges)
}
