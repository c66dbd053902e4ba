package hackenbush

import (
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/walk"
)

// MaxCycleEdges is the most edges lying on cycles, loops aside, for which
// [Graph.WinningMoves] answers. Other edges do not count.
const MaxCycleEdges = 10_000

// Value returns the nim-value, in time linear in the number of edges, by the
// colon and fusion principles.
func (g Graph) Value() int { return index(g.Edges()).search(Ground, -1).value[Ground] }

// Wins reports whether the player to move wins.
func (g Graph) Wins() bool { return g.Value() != 0 }

// WinningMoves returns every edge whose cutting wins, in the form and order of
// [Graph.Moves]. The time is linear for a tree, and quadratic in the size of
// each cluster of cycles.
func (g Graph) WinningMoves() [][2]int { return g.movesTo(0) }

func (g Graph) movesTo(value int) [][2]int {
	edges := g.Edges()
	net := index(edges)
	f := net.search(Ground, -1)
	if f.value[Ground] == value {
		return nil
	}
	var wins [][2]int

	// need[v] is the value that what stands on v must be given for the whole
	// to be worth value; it is negative if no value will do. base[v] is the vertex
	// nearest the ground of those that fuse with v.
	need, base := make([]int, len(f.order)), make([]int, len(f.order))
	need[Ground] = value
	for _, v := range f.order[1:] {
		u := net.across(f.via[v], v)
		need[v], base[v] = -1, base[u]
		if f.bridge(v) {
			base[v] = v
		}
		if need[u] < 0 {
			continue
		}
		if want := need[u] ^ f.value[u] ^ f.branch(v); f.bridge(v) {
			need[v] = want - 1
			if want == 0 {
				wins = append(wins, edges[f.via[v]])
			}
		} else {
			need[v] = want ^ 1
		}
	}

	// load[v] is the value of the bridges and loops that stand on v.
	load := make([]int, len(f.order))
	clusters := make([][]int, len(f.order))
	onCycles := 0
	for i, e := range net.edges {
		u, v := e[0], e[1]
		if f.depth[u] > f.depth[v] {
			u, v = v, u
		}
		switch {
		case u == v:
			load[u] ^= 1
			if need[u] == f.value[u]^1 {
				wins = append(wins, edges[i])
			}
		case base[u] != base[v]:
			load[u] ^= f.branch(v)
		default:
			clusters[base[u]] = append(clusters[base[u]], i)
			onCycles++
		}
	}
	fault.AtMost(onCycles, MaxCycleEdges, "edges on cycles when listing Hackenbush moves", "")

	// Cutting a cycle can turn its other edges into bridges, so the cluster is
	// valued afresh for each cut.
	task := walk.Start("Hackenbush cuts", 0)
	defer task.End()
	for root, cluster := range clusters {
		if len(cluster) == 0 || need[root] < 0 {
			continue
		}
		own := make([][2]int, len(cluster))
		for j, i := range cluster {
			own[j] = net.edges[i]
		}
		part := indexFrom(root, own)
		for v, name := range part.names {
			part.load[v] = load[name]
		}
		for j, i := range cluster {
			task.Spend(len(cluster))
			if part.search(0, j).value[0] == need[root] {
				wins = append(wins, edges[i])
			}
		}
	}
	return distinct(wins)
}

// A network is a graph with its vertices renumbered from 0 without gaps.
type network struct {
	edges [][2]int
	at    [][]int // the edges at each vertex, a loop once
	names []int   // the original number of each vertex
	load  []int   // the value of whatever else stands on each vertex
}

func index(edges [][2]int) *network { return indexFrom(Ground, edges) }

// indexFrom renumbers the vertices so that root becomes 0.
func indexFrom(root int, edges [][2]int) *network {
	net := &network{edges: make([][2]int, len(edges)), at: [][]int{nil}, names: []int{root}}
	number := map[int]int{root: 0}
	for i, e := range edges {
		for end, name := range e {
			v, seen := number[name]
			if !seen {
				v = len(net.names)
				number[name] = v
				net.names, net.at = append(net.names, name), append(net.at, nil)
			}
			net.edges[i][end] = v
			if end == 0 || e[0] != e[1] {
				net.at[v] = append(net.at[v], i)
			}
		}
	}
	net.load = make([]int, len(net.names))
	return net
}

// across returns the end of an edge that is not v.
func (net *network) across(edge, v int) int { return net.edges[edge][0] ^ net.edges[edge][1] ^ v }

// A forest is the result of a depth-first search.
type forest struct {
	order []int // the vertices reached, parents first
	via   []int // the edge by which each vertex was reached
	depth []int // -1 for a vertex that was not reached
	low   []int // the least depth to which an edge from the vertex's subtree returns
	value []int // the value of the subtree, with every cycle fused
}

// bridge reports whether the edge that leads to v lies on no cycle.
func (f *forest) bridge(v int) bool { return f.low[v] == f.depth[v] }

// branch returns what v and the edge that leads to it add to v's parent. A
// bridge lengthens the equivalent stalk; an edge on a cycle fuses to a loop.
func (f *forest) branch(v int) int {
	if f.bridge(v) {
		return f.value[v] + 1
	}
	return f.value[v] ^ 1
}

// search explores from root without the edge numbered skip. It keeps its own
// stack, since a stalk may be a million edges high.
func (net *network) search(root, skip int) *forest {
	n := len(net.at)
	f := &forest{order: make([]int, 1, n), via: make([]int, n), depth: make([]int, n), low: make([]int, n), value: make([]int, n)}
	copy(f.value, net.load)
	for v := range f.depth {
		f.depth[v] = -1
	}
	f.order[0], f.via[root], f.depth[root] = root, -1, 0
	next := make([]int, n)
	for v := root; ; {
		if next[v] == len(net.at[v]) {
			if v == root {
				return f
			}
			u := net.across(f.via[v], v)
			f.value[u] ^= f.branch(v)
			f.low[u] = min(f.low[u], f.low[v])
			v = u
			continue
		}
		edge := net.at[v][next[v]]
		next[v]++
		switch w := net.across(edge, v); {
		case edge == skip || edge == f.via[v]:
		case f.depth[w] < 0:
			f.order = append(f.order, w)
			f.via[w], f.depth[w], f.low[w] = edge, f.depth[v]+1, f.depth[v]+1
			v = w
		case f.depth[w] <= f.depth[v]:
			f.value[v] ^= 1
			f.low[v] = min(f.low[v], f.depth[w])
		}
	}
}
