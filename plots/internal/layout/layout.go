// Package layout places the nodes and routes the arrows of a directed graph.
//
// Nodes go in layers with the dead ends at the bottom, after Sugiyama: cycles
// are broken, long arrows get a waypoint in each layer that they cross, layers
// are ordered to cut crossings, and nodes are drawn toward their neighbours. A
// graph with one node in every layer, as most heap games have, becomes a line
// of nodes joined by arcs instead. Coordinates are pixels, y growing downward.
package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/grundybook/grundybook/plots/internal/caption"
)

// Height is the height of every node. A node is a box with round ends.
const Height = 28

// BadgeRadius is the radius of the badge that shows a node's value.
const BadgeRadius = 8

// A Point is a place in a drawing.
type Point struct{ X, Y float64 }

// An Arrow is a move. Its Curve is a starting point followed by three points
// for each cubic piece; its Head is a triangle, tip first.
type Arrow struct {
	From, To int
	Curve    []Point
	Head     [3]Point
}

// A Drawing has a centre, a width and the place of a badge for each node.
type Drawing struct {
	Width, Height float64
	Centres       []Point
	Badges        []Point // on each node's rim, clear of the arrows if that can be
	Widths        []float64
	Arrows        []Arrow
}

// arrange lays out the graph in which node i has the given width and moves to
// each of next[i], which has no repeats.
func arrange(next [][]int, widths []float64) *Drawing {
	d := &Drawing{Centres: make([]Point, len(next)), Widths: widths}
	level, levels := layer(next)
	if levels == len(next) && levels > 2 {
		d.line(next, level)
	} else {
		d.layers(next, level, levels)
	}
	for v, targets := range next {
		if slices.Contains(targets, v) {
			c, r := d.Centres[v], widths[v]/2
			d.add(v, v, []Point{{c.X - r + 5, c.Y - 6}, {c.X - r - 34, c.Y - 26}, {c.X - r - 34, c.Y + 26},
				{c.X - r + 5, c.Y + 6}})
		}
	}
	d.frame()
	d.placeBadges()
	return d
}

// layer returns each node's longest distance from a dead end, leaving out the
// arrows that close cycles, and the number of layers.
func layer(next [][]int) (level []int, levels int) {
	const unseen, open = -2, -1
	level = slices.Repeat([]int{unseen}, len(next))
	var visit func(v int)
	visit = func(v int) {
		level[v] = open
		height := 0
		for _, w := range next[v] {
			if level[w] == unseen {
				visit(w)
			}
			height = max(height, level[w]+1)
		}
		level[v], levels = height, max(levels, height+1)
	}
	for v := range next {
		if level[v] == unseen {
			visit(v)
		}
	}
	return level, levels
}

// line puts the nodes in a row with the dead end on the left or, if that is
// too wide for a page, in a column with the dead end at the bottom.
func (d *Drawing) line(next [][]int, level []int) {
	widest := slices.Max(d.Widths)
	along, across, step, half := Point{1, 0}, Point{0, 1}, widest+24, Height/2.0
	if float64(len(next))*step > 900 {
		along, across, step, half = Point{0, -1}, Point{1.6, 0}, Height+20, widest/2
	}
	var spans []int
	for v, targets := range next {
		d.Centres[v] = along.times(float64(level[v]) * step)
		for _, w := range targets {
			spans = append(spans, level[v]-level[w])
		}
	}
	spans = slices.DeleteFunc(spans, func(s int) bool { return s == 0 || s == 1 })
	slices.Sort(spans)
	spans = slices.Compact(spans)
	for v, targets := range next {
		for _, w := range targets {
			a, b, span := d.Centres[v], d.Centres[w], level[v]-level[w]
			switch span {
			case 0:
			case 1:
				d.add(v, w, []Point{a, a.toward(b, 1.0/3), a.toward(b, 2.0/3), b})
			default:
				// Arcs of neighbouring lengths take opposite sides.
				i, _ := slices.BinarySearch(spans, span)
				bulge := across.times((half + 12 + 17*math.Pow(math.Abs(float64(span)), 0.85)) * float64(i%2*2-1))
				lean := 0.22 / math.Sqrt(math.Abs(float64(span)))
				d.add(v, w, []Point{a, a.toward(b, lean).plus(bulge), b.toward(a, lean).plus(bulge), b})
			}
		}
	}
}

// A slot is a node or a waypoint in a layer.
type slot struct {
	x, width float64
	rank     int        // its place in the layer
	near     [2][]*slot // its neighbours in the layers below and above
}

func (d *Drawing) layers(next [][]int, level []int, levels int) {
	waypoints := 0
	for v, targets := range next {
		for _, w := range targets {
			waypoints += max(1, level[v]-level[w], level[w]-level[v]) - 1
		}
	}
	caption.Limit(waypoints, maxWaypoints, "layers skipped by arrows, in all", unreadable)
	rows := make([][]*slot, levels)
	add := func(level int, width float64) *slot {
		s := &slot{width: width, rank: len(rows[level])}
		rows[level] = append(rows[level], s)
		return s
	}
	nodes := make([]*slot, len(next))
	for v := range next {
		room := d.Widths[v]
		if slices.Contains(next[v], v) {
			room += 36
		}
		nodes[v] = add(level[v], room)
	}
	type route struct {
		from, to int
		slots    []*slot
	}
	var routes []route
	crossing := make([]int, levels) // arrows just above each layer
	for v, targets := range next {
		for _, w := range targets {
			if v == w {
				continue
			}
			top, bottom := v, w
			if level[v] < level[w] {
				top, bottom = w, v
			}
			slots := []*slot{nodes[top]}
			for l := level[top] - 1; l >= level[bottom]; l-- {
				upper, lower := slots[len(slots)-1], nodes[bottom]
				if l > level[bottom] {
					lower = add(l, 0)
				}
				upper.near[0], lower.near[1] = append(upper.near[0], lower), append(lower.near[1], upper)
				slots = append(slots, lower)
				crossing[l]++
			}
			if top != v {
				slices.Reverse(slots)
			}
			routes = append(routes, route{v, w, slots})
		}
	}
	order(rows)
	spread(rows)
	widen(rows)
	y := make([]float64, levels)
	for l := 1; l < levels; l++ {
		// Layers part to keep arrows steep enough to clear the nodes beside their ends.
		reach := 0.0
		for _, s := range rows[l] {
			for _, t := range s.near[0] {
				reach = max(reach, math.Abs(s.x-t.x))
			}
		}
		y[l] = y[l-1] - math.Floor(min(120, max(56+float64(crossing[l-1]), 30+reach/4))+0.001)
	}
	for v, s := range nodes {
		d.Centres[v] = Point{s.x, y[level[v]]}
	}
	for _, r := range routes {
		points := make([]Point, len(r.slots))
		for i, s := range r.slots {
			points[i] = Point{s.x, y[level[r.from]+i*cmp.Compare(level[r.to], level[r.from])]}
		}
		curve := smooth(points)
		if len(points) == 2 && slices.Contains(next[r.to], r.from) {
			// The two arrows between a pair bow apart.
			way := points[1].minus(points[0])
			side := Point{-way.Y, way.X}.times(14 / math.Hypot(way.X, way.Y))
			curve[1], curve[2] = curve[1].plus(side), curve[2].plus(side)
		}
		d.add(r.from, r.to, curve)
	}
}

// order sorts each layer by the mean place of its neighbours, sweeping up and
// down, and keeps the arrangement with the fewest crossings.
func order(rows [][]*slot) {
	var best [][]*slot
	fewest := math.MaxInt
	for sweep := range 16 {
		side := sweep % 2
		for i := range rows {
			row := rows[i]
			if side == 1 {
				row = rows[len(rows)-1-i]
			}
			// Slots with no neighbours on this side keep their places.
			movers := slices.DeleteFunc(slices.Clone(row), func(s *slot) bool { return len(s.near[side]) == 0 })
			slices.SortStableFunc(movers, func(a, b *slot) int {
				return rankSum(a.near[side])*len(b.near[side]) - rankSum(b.near[side])*len(a.near[side])
			})
			for j, s := range row {
				if len(s.near[side]) > 0 {
					row[j], movers = movers[0], movers[1:]
				}
				row[j].rank = j
			}
		}
		untangle(rows)
		if n := crossings(rows); n < fewest {
			fewest, best = n, nil
			for _, row := range rows {
				best = append(best, slices.Clone(row))
			}
		}
	}
	copy(rows, best)
}

func rankSum(slots []*slot) (sum int) {
	for _, s := range slots {
		sum += s.rank
	}
	return sum
}

// untangle swaps neighbours in a layer while that removes crossings.
func untangle(rows [][]*slot) {
	tangle := func(left, right *slot) (n int) {
		for side := range 2 {
			for _, a := range left.near[side] {
				for _, b := range right.near[side] {
					if a.rank > b.rank {
						n++
					}
				}
			}
		}
		return n
	}
	for pass, swapped := 0, true; swapped && pass < 8; pass++ {
		swapped = false
		for _, row := range rows {
			for i := 1; i < len(row); i++ {
				if a, b := row[i-1], row[i]; tangle(b, a) < tangle(a, b) {
					row[i-1], row[i], a.rank, b.rank, swapped = b, a, i, i-1, true
				}
			}
		}
	}
}

func crossings(rows [][]*slot) (n int) {
	for l := 1; l < len(rows); l++ {
		// A Fenwick tree counts the arrows so far that end right of a place.
		size := len(rows[l-1])
		tree := make([]int, size+1)
		for _, s := range rows[l] {
			for _, t := range s.near[0] {
				for i := size - t.rank - 1; i > 0; i &= i - 1 {
					n += tree[i]
				}
			}
			for _, t := range s.near[0] {
				for i := size - t.rank; i <= size; i += i & -i {
					tree[i]++
				}
			}
		}
	}
	return n
}

// spread moves each layer's slots as near to their neighbours as their order
// and widths allow, by pooling adjacent slots that want to overlap.
func spread(rows [][]*slot) {
	type pool struct {
		sum, weight float64
		slots       int
	}
	for sweep := range 60 {
		for i := range rows {
			row := rows[i]
			if sweep%2 == 1 {
				row = rows[len(rows)-1-i]
			}
			offsets := make([]float64, len(row))
			var pools []pool
			for j, s := range row {
				if j > 0 {
					offsets[j] = offsets[j-1] + gap(row[j-1], s)
				}
				// A slight pull to the middle keeps the drawing upright and compact.
				p := pool{-0.05 * offsets[j], 0.05, 1}
				for _, side := range s.near {
					for _, t := range side {
						pull := 1.0
						if s.width == 0 && t.width == 0 {
							pull = 3 // long arrows run straight
						}
						p.sum, p.weight = p.sum+pull*(t.x-offsets[j]), p.weight+pull
					}
				}
				for len(pools) > 0 {
					last := pools[len(pools)-1]
					if last.sum/last.weight < p.sum/p.weight {
						break
					}
					p, pools = pool{p.sum + last.sum, p.weight + last.weight, p.slots + last.slots}, pools[:len(pools)-1]
				}
				pools = append(pools, p)
			}
			j := 0
			for _, p := range pools {
				for range p.slots {
					row[j].x = p.sum/p.weight + offsets[j]
					j++
				}
			}
		}
	}
}

// widen gives a narrow drawing some of the room that the page has to spare.
func widen(rows [][]*slot) {
	all, reach := slices.Concat(rows...), 1.0
	for _, s := range all {
		reach = max(reach, math.Abs(s.x))
	}
	for _, s := range all {
		s.x *= max(1, min(1.45, 290/reach))
	}
}

// gap is the least distance between the centres of neighbours in a layer.
func gap(a, b *slot) float64 {
	switch {
	case a.width == 0 && b.width == 0:
		return 8
	case a.width == 0 || b.width == 0:
		return (a.width+b.width)/2 + 18
	}
	return (a.width+b.width)/2 + 32
}
