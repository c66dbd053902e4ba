package loopy

import (
	"slices"
	"strconv"

	"github.com/grundybook/grundybook/internal/numbers"
)

// An Outcome is the result of best play, for the player to move.
type Outcome uint8

const (
	// Draw means that neither player can force an end in their favour.
	Draw Outcome = iota
	// Win means that the player to move can force a win in finitely many moves.
	Win
	// Loss means that the other player can.
	Loss
	// Unknown means that the result may depend on positions beyond the bound.
	Unknown
)

// String returns "draw", "win", "loss" or "unknown".
func (o Outcome) String() string {
	return [...]string{"draw", "win", "loss", "unknown"}[min(o, Unknown)]
}

// A Value is a generalised Sprague-Grundy value (Smith 1966; Fraenkel and Perl
// 1975). A finite value behaves in every sum as the Nim heap of size N.
type Value struct {
	Infinite bool
	// N is a finite value's size.
	N int
	// Exits lists, for an infinite value, the finite values one move away, in
	// ascending order.
	Exits []int
}

// Plus returns the value of the sum of two positions, of one game or of two.
func (v Value) Plus(w Value) Value {
	switch {
	case v.Infinite && w.Infinite:
		return Value{Infinite: true}
	case w.Infinite:
		v, w = w, v
	case !v.Infinite:
		return Value{N: v.N ^ w.N}
	}
	exits := slices.Clone(v.Exits)
	for i := range exits {
		exits[i] ^= w.N
	}
	slices.Sort(exits)
	return Value{Infinite: true, Exits: exits}
}

// Outcome returns the outcome of a position that has value v.
func (v Value) Outcome() Outcome {
	switch {
	case !v.Infinite && v.N == 0:
		return Loss
	case !v.Infinite || slices.Contains(v.Exits, 0):
		return Win
	}
	return Draw
}

// String writes a finite value as its number, and an infinite one as "∞" with
// any exits in brackets: "∞(0, 2)".
func (v Value) String() string {
	if !v.Infinite {
		return strconv.Itoa(v.N)
	}
	if len(v.Exits) == 0 {
		return "∞"
	}
	return "∞(" + numbers.Join(v.Exits, ", ") + ")"
}
