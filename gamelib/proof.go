package gamelib

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/gamelib/internal/fault"
)

// proofRows is the most moves that a proof step lists.
const proofRows = 60

func topBit(x int) int { return 1 << (bits.Len(uint(x)) - 1) }

// Columns writes heaps in binary, one above another, with their nim-sum
// beneath. If that is not 0, its top bit is marked, and so is every heap with
// a 1 in that column: the heaps in which there is a winning move.
func Columns(heaps ...int) *Table {
	x, places := Nim().Value(heaps...), 1
	for _, n := range heaps {
		places = max(places, bits.Len(uint(n)))
	}
	t := NewTable("", "", "size")
	for i := places - 1; i >= 0; i-- {
		t.Header = append(t.Header, strconv.Itoa(1<<i)+"s")
	}
	top := bits.Len(uint(x)) - 1
	add := func(name string, n int) {
		row := []string{name, strconv.Itoa(n)}
		for i := places - 1; i >= 0; i-- {
			row = append(row, strconv.Itoa(n>>i&1))
		}
		if t.Rows = append(t.Rows, row); x != 0 && n>>top&1 == 1 {
			t.Mark(len(t.Rows)-1, 1+places-top)
			if len(t.Rows) <= len(heaps) {
				t.Mark(len(t.Rows)-1, 0)
			}
		}
	}
	for i, n := range heaps {
		add(fmt.Sprint("heap ", i+1), n)
	}
	add("nim-sum", x)
	t.Note = "Every column holds an even number of 1s."
	if x != 0 {
		t.Note = fmt.Sprintf("The %ds column is the highest with an odd number of 1s.", 1<<top)
	}
	return t
}

// nimMove returns the heaps after Bouton's move in the first heap that has
// one; in a lost position, after halving the largest heap. There must be a stone.
func nimMove(heaps []int) (after []int, heap int) {
	after = slices.Clone(heaps)
	if x := NimSum(heaps...); x != 0 {
		heap = slices.IndexFunc(heaps, func(n int) bool { return n^x < n })
		after[heap] ^= x
	} else {
		heap = slices.Index(heaps, slices.Max(heaps))
		after[heap] /= 2
	}
	return after, heap
}

func noStones(heaps []int) bool {
	return !slices.ContainsFunc(heaps, func(n int) bool { return n != 0 })
}

// BoutonStep1 works through the first step of Bouton's proof: from a nim-sum
// that is not 0 there is a move to 0. If the heaps' nim-sum is 0 already, it
// makes a move first, and says so.
func BoutonStep1(heaps ...int) *Table {
	t := NewTable("Step 1: from a nim-sum that is not 0, some move makes it 0", "question", "answer")
	if Nim().Value(heaps...) == 0 {
		if noStones(heaps) {
			t.Note = "There are no stones, so the nim-sum is 0 and this step has nothing to do."
			return t
		}
		after, _ := nimMove(heaps)
		t.Note = fmt.Sprintf("%s has nim-sum 0, so this is the reply to one of its moves, to %s.", label(heaps), label(after))
		heaps = after
	}
	x := NimSum(heaps...)
	after, i := nimMove(heaps)
	t.Add("the position", label(heaps))
	t.Add("its nim-sum x", fmt.Sprintf("%s = %d, or %b in binary", joinLabels(heaps, " ⊕ "), x, x))
	t.Add("the top bit of x", fmt.Sprintf("the %ds column", topBit(x)))
	t.Add("a heap with a 1 there", fmt.Sprintf("heap %d, of size %d, or %b in binary", i+1, heaps[i], heaps[i]))
	t.Add("its new size", fmt.Sprintf("%d ⊕ %d = %d, which is less than %d", heaps[i], x, after[i], heaps[i]))
	t.Add("the move", fmt.Sprintf("take %d from heap %d, leaving %s", heaps[i]-after[i], i+1, label(after))).Mark(5, 1)
	return t.Add("the new nim-sum", fmt.Sprintf("%s = %d", joinLabels(after, " ⊕ "), NimSum(after...)))
}

// BoutonStep2 works through the second step of Bouton's proof: from a nim-sum
// of 0 every move leaves one that is not 0. If the heaps' nim-sum is not 0, it
// makes the move of [BoutonStep1] first, and says so. It lists up to 60 moves.
func BoutonStep2(heaps ...int) *Table {
	t := NewTable("Step 2: from a nim-sum of 0, every move makes it non-zero", "heap", "old size", "new size", "leaves",
		"its nim-sum", "old ⊕ new")
	t.Note = "These are the moves from " + label(heaps) + "."
	if Nim().Value(heaps...) != 0 {
		heaps, _ = nimMove(heaps)
		t.Note = "These are the moves from " + label(heaps) + ", which step 1 left."
	}
	if noStones(heaps) {
		t.Note += " There are none: the player to move has lost."
	}
	for i, old := range heaps {
		after := slices.Clone(heaps)
		for after[i] = old - 1; after[i] >= 0; after[i]-- {
			if len(t.Rows) == proofRows {
				t.Note += fmt.Sprintf(" Only the first %d are listed.", proofRows)
				return t
			}
			t.Add(i+1, old, after[i], label(after), NimSum(after...), old^after[i]).Mark(len(t.Rows)-1, 4)
		}
	}
	return t
}

func player(turn int) string { return [2]string{"first", "second"}[turn%2] }

func ending(moves int) string {
	return fmt.Sprintf("The %s player cannot move, so the %s player wins.", player(moves), player(moves+1))
}

// BoutonGame plays Nim to the end, move by move. Whoever can makes the nim-sum
// 0; the other player halves the largest heap. It takes up to 100 heaps.
func BoutonGame(heaps ...int) *Table {
	fault.AtMost(len(heaps), 100, "heaps", "the game would be too long to read")
	Nim().mustCheck(heaps...)
	t := NewTable("A whole game", "player", "move", "position", "stones", "nim-sum")
	add := func(who, move string) {
		stones := new(big.Int)
		for _, n := range heaps {
			stones.Add(stones, big.NewInt(int64(n)))
		}
		if t.Add(who, move, label(heaps), stones, NimSum(heaps...)); NimSum(heaps...) == 0 {
			t.Mark(len(t.Rows)-1, 4)
		}
	}
	add("", "start")
	for turn := 0; !noStones(heaps); turn++ {
		after, i := nimMove(heaps)
		move := fmt.Sprintf("takes %d from heap %d", heaps[i]-after[i], i+1)
		heaps = after
		add(player(turn), move)
	}
	t.Note = ending(len(t.Rows) - 1)
	return t
}

// Table lists the parts of the sum with their values, and the nim-sum of those.
func (c *Compound) Table() *Table {
	t := NewTable("", "part", "value", "in binary")
	for _, p := range c.parts {
		v := c.game.Value(p)
		t.Add(p, v, strconv.FormatInt(int64(v), 2))
	}
	return t.Add("nim-sum", c.Value(), strconv.FormatInt(int64(c.Value()), 2)).Mark(len(c.parts), 1)
}

// ReachesSmaller works through one half of the sum theorem: for each number
// below the nim-sum of the parts' values, it finds the move that leaves that
// nim-sum. It lists up to 60 numbers.
func (c *Compound) ReachesSmaller() *Table {
	x := c.Value()
	t := NewTable(fmt.Sprintf("Every nim-sum below %d can be reached", x), "target", fmt.Sprintf("d = %d ⊕ target", x),
		"part", "its value v", "v ⊕ d", "move it to")
	for target := range min(x, proofRows) {
		d := x ^ target
		p := c.parts[slices.IndexFunc(c.parts, func(p Part) bool { return c.game.Value(p)&topBit(d) != 0 })]
		v := c.game.Value(p)
		t.Add(target, d, p, v, v^d, sumLabel(c.game.optionsTo(p, v^d)[0])).Mark(target, 0)
	}
	if x == 0 {
		t.Note = "No number is below 0, so there is nothing to reach."
	} else if x > proofRows {
		t.Note = fmt.Sprintf("Only the first %d are listed.", proofRows)
	}
	return t
}

// NeverKeeps works through the other half of the sum theorem: every move,
// whether it lowers or raises its part's value, changes the nim-sum. Moves that
// raise a value are marked. It lists up to 60 moves.
func (c *Compound) NeverKeeps() *Table {
	x := c.Value()
	t := NewTable(fmt.Sprintf("No move keeps the nim-sum at %d", x), "part", "moves to", "its value", "new nim-sum")
	for i, m := range c.Moves() {
		if i == proofRows {
			t.Note = fmt.Sprintf("Only the first %d moves are listed.", proofRows)
			break
		}
		from, to := c.game.Value(m.From), c.game.Value(m.To...)
		change := "falls"
		if to > from {
			change = "rises"
		}
		t.Add(m.From, sumLabel(m.To), fmt.Sprintf("%s from %d to %d", change, from, to), c.game.Value(m.After()...))
		if to > from {
			t.Mark(i, 2)
		}
	}
	return t
}

// PlayOut plays the sum to the end, move by move. Whoever has a winning move
// makes the first one; the other player makes the middle one of their moves.
// It stops listing after 60 moves.
func (c *Compound) PlayOut() *Table {
	t := NewTable("A whole game", "player", "position", "value")
	parts := c.parts
	for turn, who := 0, "start"; ; turn++ {
		v := c.game.Value(parts...)
		if t.Add(who, sumLabel(parts), v); v == 0 {
			t.Mark(turn, 2)
		}
		moves, pick := c.game.WinningMoves(parts...), 0
		if v == 0 {
			moves = c.game.Moves(parts...)
			pick = len(moves) / 2
		}
		if len(moves) == 0 {
			t.Note = ending(turn)
			return t
		}
		if turn == proofRows {
			t.Note = fmt.Sprintf("Only the first %d moves are listed.", proofRows)
			return t
		}
		parts, who = moves[pick].After(), player(turn)
	}
}
