package layout

import (
	"math"
	"slices"
)

func (p Point) plus(q Point) Point    { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) minus(q Point) Point   { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(k float64) Point { return Point{p.X * k, p.Y * k} }
func (p Point) toward(q Point, t float64) Point {
	return Point{p.X + (q.X-p.X)*t, p.Y + (q.Y-p.Y)*t}
}

// smooth returns a curve through points, one in each layer, that never swings
// sideways past a waypoint, where a node may be.
func smooth(points []Point) []Point {
	const steep = 0.6              // arrows meet their nodes nearer to upright than they run
	slope := func(i int) float64 { // the change in x from one layer to the next
		switch i {
		case 0:
			return (points[1].X - points[0].X) * steep
		case len(points) - 1:
			return (points[i].X - points[i-1].X) * steep
		}
		before, after := points[i].X-points[i-1].X, points[i+1].X-points[i].X
		if before*after <= 1e-9 {
			return 0
		}
		return max(-40, min(40, 2*before*after/(before+after)))
	}
	curve := []Point{points[0]}
	for i, b := range points[1:] {
		a := points[i]
		dy := (b.Y - a.Y) / 3
		curve = append(curve, Point{a.X + slope(i)/3, a.Y + dy}, Point{b.X - slope(i+1)/3, b.Y - dy}, b)
	}
	return curve
}

// tail returns the part of a cubic piece from parameter t on.
func tail(c []Point, t float64) [4]Point {
	a, b, e := c[0].toward(c[1], t), c[1].toward(c[2], t), c[2].toward(c[3], t)
	ab, be := a.toward(b, t), b.toward(e, t)
	return [4]Point{ab.toward(be, t), be, e, c[3]}
}

// clearance returns how far p lies outside node v.
func (d *Drawing) clearance(v int, p Point) float64 {
	c := d.Centres[v]
	return math.Hypot(max(0, math.Abs(p.X-c.X)-(d.Widths[v]-Height)/2), p.Y-c.Y) - Height/2
}

// trim cuts from the start of a curve what lies within margin of node v.
func (d *Drawing) trim(curve []Point, v int, margin float64) {
	lo, hi := 0.0, 1.0/16
	for hi < 1 && d.clearance(v, tail(curve, hi)[0]) < margin {
		lo, hi = hi, hi+1.0/16
	}
	for range 24 {
		if mid := (lo + hi) / 2; d.clearance(v, tail(curve, mid)[0]) < margin {
			lo = mid
		} else {
			hi = mid
		}
	}
	rest := tail(curve, hi)
	copy(curve, rest[:])
}

// add makes an arrow of a curve that runs from inside one node to inside another.
func (d *Drawing) add(from, to int, curve []Point) {
	d.trim(curve, from, 0)
	slices.Reverse(curve)
	d.trim(curve, to, 1)
	tip := curve[0]
	d.trim(curve, to, 7)
	way := curve[0].minus(tip)
	way = way.times(1 / max(1e-9, math.Hypot(way.X, way.Y)))
	base, side := tip.plus(way.times(8)), Point{-way.Y, way.X}.times(3.4)
	slices.Reverse(curve)
	d.Arrows = append(d.Arrows, Arrow{from, to, curve, [3]Point{tip, base.plus(side), base.minus(side)}})
}

// whole rounds a length up to whole pixels, forgiving rounding errors.
func whole(length float64) float64 { return math.Ceil(length - 0.01) }

// frame moves the drawing to the origin and measures it, leaving a margin for
// badges on the nodes.
func (d *Drawing) frame() {
	const margin = 14
	lo, hi := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	include := func(p Point) { lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)} }
	for v, c := range d.Centres {
		include(c.plus(Point{d.Widths[v] / 2, Height / 2}))
		include(c.plus(Point{-d.Widths[v] / 2, -Height / 2}))
	}
	if len(d.Centres) == 0 {
		include(Point{})
	}
	for _, a := range d.Arrows {
		for i := 0; i+3 < len(a.Curve); i += 3 {
			for t := range 8 {
				include(tail(a.Curve[i:], float64(t)/8)[0])
			}
		}
	}
	d.Width, d.Height = whole(hi.X-lo.X)+2*margin, whole(hi.Y-lo.Y)+2*margin
	shift := func(points []Point) {
		for i, p := range points {
			points[i] = Point{p.X - lo.X + margin, p.Y - lo.Y + margin}
		}
	}
	shift(d.Centres)
	for i := range d.Arrows {
		shift(d.Arrows[i].Curve)
		shift(d.Arrows[i].Head[:])
	}
}

// placeBadges puts each badge at the first of a few places round its node that
// no arrow runs under, or else at the clearest.
func (d *Drawing) placeBadges() {
	var inked []Point
	for _, a := range d.Arrows {
		inked = append(inked, a.Head[0], a.Head[0].toward(a.Curve[len(a.Curve)-1], 0.7))
		for i := 0; i+3 < len(a.Curve); i += 3 {
			for t := range 13 {
				inked = append(inked, tail(a.Curve[i:], float64(t)/12)[0])
			}
		}
	}
	for v, c := range d.Centres {
		r := d.Widths[v] / 2
		near := slices.DeleteFunc(slices.Clone(inked),
			func(p Point) bool { return math.Abs(p.Y-c.Y) > 32 || math.Abs(p.X-c.X) > r+24 })
		best, room := Point{}, -1.0
		for _, offset := range []Point{{r + 1, -11}, {r + 5, 0}, {-r - 1, -11}, {-r - 5, 0}, {r + 1, 11}, {-r - 1, 11},
			{0, -18}, {0, 18}} {
			at, clear := c.plus(offset), BadgeRadius+2.0
			for _, p := range near {
				clear = min(clear, math.Hypot(p.X-at.X, p.Y-at.Y))
			}
			if clear > room+0.01 {
				best, room = at, clear
			}
		}
		d.Badges = append(d.Badges, best)
	}
}
