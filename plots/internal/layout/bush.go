package layout

import (
	"math"
	"slices"

	"github.com/grundybook/grundybook/gamelib/hackenbush"
)

// Ordered puts the lower end of an edge first.
func Ordered(e [2]int) [2]int { return [2]int{min(e[0], e[1]), max(e[0], e[1])} }

// A Bush is a Hackenbush drawing laid out in pixels, with the ground at y = Height.
type Bush struct {
	Width, Height float64
	Vertices      []int // without the ground
	Places        map[int]Point
	Curves        [][4]Point // one for each edge
}

// Grow puts each vertex at its distance from the ground, centred under the
// vertices first reached from it. Edges outside that tree bend to stay clear.
func Grow(edges [][2]int) *Bush {
	const across, up, edge = 52, 48, 16
	b := &Bush{Places: map[int]Point{}}
	children, copies := map[int][]int{}, map[[2]int]int{}
	depth := map[int]int{hackenbush.Ground: 0}
	for queue := []int{hackenbush.Ground}; len(queue) > 0; queue = queue[1:] {
		for _, e := range edges {
			if v, i := queue[0], slices.Index(e[:], queue[0]); i >= 0 {
				if _, seen := depth[e[1-i]]; !seen {
					depth[e[1-i]] = depth[v] + 1
					children[v] = append(children[v], e[1-i])
					queue, b.Vertices = append(queue, e[1-i]), append(b.Vertices, e[1-i])
				}
			}
		}
	}
	for _, e := range edges {
		copies[Ordered(e)]++
	}
	var next float64
	var place func(v int)
	place = func(v int) {
		x := next
		if kids := children[v]; len(kids) == 0 {
			next += across
		} else {
			for _, w := range kids {
				place(w)
			}
			x = (b.Places[kids[0]].X + b.Places[kids[len(kids)-1]].X) / 2
		}
		b.Places[v] = Point{X: x, Y: -up * float64(depth[v])}
	}
	for _, v := range children[hackenbush.Ground] {
		place(v)
	}
	// A vertex with several edges coming up to it, and nothing beside it, goes between them.
	for _, v := range b.Vertices {
		var sum, below float64
		for e := range copies {
			if i := slices.Index(e[:], v); i >= 0 && depth[v] > 1 && depth[e[1-i]] == depth[v]-1 {
				sum, below = sum+b.Places[e[1-i]].X, below+1
			}
		}
		if below > 1 {
			b.slide(v, sum/below-b.Places[v].X, children)
		}
	}
	drawn := map[[2]int]int{}
	for _, e := range edges {
		e = Ordered(e)
		k := float64(drawn[e])
		drawn[e]++
		from, to := b.Places[e[0]], b.Places[e[1]]
		if e[0] == hackenbush.Ground {
			if from = (Point{X: to.X}); e[1] == hackenbush.Ground {
				from.X, next = next, next+across
				to = from
			}
		}
		if e[0] == e[1] {
			// Loops fan out from straight up, or from the side if something stands there.
			turn := k * 1.1
			if e[0] == hackenbush.Ground {
				turn = 0
			} else if len(children[e[0]]) > 0 {
				turn += 1.5
			}
			ray := func(a float64) Point {
				return from.plus(Point{X: 58 * math.Sin(a), Y: -58 * math.Cos(a)})
			}
			b.Curves = append(b.Curves, [4]Point{from, ray(turn - 0.62), ray(turn + 0.62), to})
			continue
		}
		way := to.minus(from)
		length := math.Hypot(way.X, way.Y)
		bow := (k - float64(copies[e]-1)/2) * min(28, 60/float64(copies[e]))
		if between := func(v int) bool {
			p := b.Places[v]
			return p.Y == from.Y && (p.X-from.X)*(p.X-to.X) < 0
		}; way.Y == 0 && slices.ContainsFunc(b.Vertices, between) {
			bow = (30 + 12*k) * -way.X / length
		}
		side := Point{X: -way.Y, Y: way.X}.times(bow / length)
		b.Curves = append(b.Curves, [4]Point{from, from.plus(way.times(0.25)).plus(side),
			from.plus(way.times(0.75)).plus(side), to})
	}
	var lo, hi Point
	for _, c := range b.Curves {
		for _, p := range []Point{c[0], c[3], c[0].plus(c[3]).plus(c[1].plus(c[2]).times(3)).times(1.0 / 8)} {
			lo, hi.X = Point{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, max(hi.X, p.X)
		}
	}
	shift := Point{X: whole(2*edge - lo.X), Y: whole(edge - lo.Y)}
	b.Width, b.Height = whole(hi.X+shift.X+2*edge), shift.Y
	for v, p := range b.Places {
		b.Places[v] = p.plus(shift)
	}
	for i, c := range b.Curves {
		for j, p := range c {
			b.Curves[i][j] = p.plus(shift)
		}
	}
	return b
}

// slide moves v and all that stands on it sideways, unless they would crowd
// another vertex.
func (b *Bush) slide(v int, by float64, children map[int][]int) {
	moving := []int{v}
	for i := 0; i < len(moving); i++ {
		moving = append(moving, children[moving[i]]...)
	}
	for _, m := range moving {
		for _, w := range b.Vertices {
			if gap := b.Places[m].minus(b.Places[w]); gap.Y == 0 && max(gap.X+by, -gap.X-by) < 40 && !slices.Contains(moving, w) {
				return
			}
		}
	}
	for _, m := range moving {
		b.Places[m] = b.Places[m].plus(Point{X: by})
	}
}
