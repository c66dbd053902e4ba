package grid

// Octets decide a row eight positions at a time, where the only moves within it
// are short steps that are allowed everywhere. For each way that eight positions
// may be marked, they hold those that lose in the low byte, and above it the marks
// that these make on the next 56.
type octets [256]uint64

// longestOctetStep is the longest step whose marks fit in an entry.
const longestOctetStep = 56

// newOctets returns nil if the plan has other moves within a row, or none.
func (p *plan) newOctets() *octets {
	var takes uint64
	for _, g := range p.groups {
		if g.dense != nil || g.combs != nil || g.takes != nil && (g.guard != nil || g.takes[len(g.takes)-1] > longestOctetStep) {
			return nil
		}
		for _, take := range g.takes {
			takes |= 1 << take
		}
	}
	if takes == 0 || p.marksAhead() {
		return nil
	}
	table := new(octets)
	for given := range table {
		marks := uint64(given)
		for x := range 8 {
			if marks>>x&1 == 0 {
				marks |= takes << x
			}
		}
		table[given] = marks ^ 0xff
	}
	return table
}

// scan writes the losing positions of a row to out. ahead has the marks that
// earlier words made on the first, and scan returns those for the word after.
func (t *octets) scan(out, marks row, ahead uint64) uint64 {
	for i, word := range marks {
		var losing uint64
		for shift := 0; shift < 64; shift += 8 {
			entry := t[uint8(word>>shift|ahead)]
			losing |= entry & 0xff << shift
			ahead = (ahead | entry) >> 8
		}
		out[i] = losing
	}
	return ahead
}
