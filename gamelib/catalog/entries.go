package catalog

import (
	"strconv"
	"strings"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/coins"
	"github.com/grundybook/grundybook/gamelib/heapgame"
	"github.com/grundybook/grundybook/gamelib/internal/describe"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/heaps"
	"github.com/grundybook/grundybook/gamelib/internal/sieve"
	"github.com/grundybook/grundybook/gamelib/nimlike"
	"github.com/grundybook/grundybook/internal/numbers"
)

// An entry is a game, or a family of games with a parameter.
type entry struct {
	name      string
	aliases   string // separated by spaces
	parameter string // an example of it; empty if there is none
	code      string // of a named octal game
	rules     string
	legend    legend
	// build completes g, or panics with one of gamelib's errors.
	build func(g *Game, argument string)
}

func (e entry) words() []string { return append(strings.Fields(e.aliases), letters(e.name)) }

func (e entry) example() string {
	switch {
	case e.parameter == "":
		return e.name
	case e.name == "octal":
		return e.parameter
	}
	return e.name + ":" + e.parameter
}

func entries() []entry {
	var (
		onPair = legend{"2 heaps", "the sizes of two heaps", "the two heaps that it leaves"}
		onRow  = legend{"heads", "the places of the heads, from 1", "the places of the heads that it leaves"}
		onGrid = legend{"heads: row col ...", "the row and column of each head, from 1",
			"the row and column of each head that it leaves"}
	)
	named := func(name, aliases, code, rules string, game func() *gamelib.Game[int]) entry {
		if code != "" {
			rules += " (" + code + ")"
		}
		return entry{name: name, aliases: aliases, code: code, rules: rules, legend: onHeaps,
			build: func(g *Game, _ string) { g.playOn(game()) }}
	}
	turning := func(name, aliases, rules string) entry {
		return entry{name: name, aliases: aliases, rules: rules + ", the rightmost from heads to tails", legend: onRow,
			build: func(g *Game, _ string) { g.turnCoins(coinRule(name)) }}
	}
	return []entry{
		{name: "nim", rules: "take any number from one heap", legend: onHeaps, build: buildNim},
		{name: "bash", aliases: "bashs bachet bachets", parameter: "3", rules: "take from 1 up to the given number",
			legend: onHeaps, build: buildBash},
		{name: "subtract", aliases: "subtraction sub s take", parameter: "1,3,4", legend: onHeaps, build: buildSubtraction,
			rules: "take a member of the set: numbers, or squares, primes or fibonacci"},
		{name: "allbut", aliases: "takeallbut", parameter: "2,4", rules: "take any number that is not in the set",
			legend: onHeaps, build: buildAllBut},
		{name: "octal", aliases: "hex hexadecimal code", parameter: "0.77", legend: onHeaps, build: buildCode,
			rules: "take and break by an octal or hexadecimal code, such as 4.07 or 0.3F"},
		named("kayles", "", "0.77", "take one token of a row, or two neighbours", heapgame.Kayles),
		named("dawson", "dawsons dawsonschess dawsonchess", "0.137",
			"Dawson's chess: take a token of a row with its neighbours", heapgame.DawsonsChess),
		named("dawsons-kayles", "dawsonkayles", "0.07", "take two neighbours of a row", heapgame.DawsonsKayles),
		named("treblecross", "", "0.007", "take three neighbours; a strip of n cells is the heap n+2", heapgame.Treblecross),
		named("officers", "officer", "0.6", "take one token, leaving one heap or two", heapgame.Officers),
		named("grundy", "grundys", "", "split a heap into two of different sizes", heapgame.Grundy),
		named("lasker", "laskers", "", "take any number from a heap, or split it in two", heapgame.Lasker),
		{name: "wythoff", aliases: "wythoffs", rules: "take any number from one heap, or the same from both", legend: onPair,
			build: func(g *Game, _ string) { g.playPair(gamelib.Wythoff(), "a", "b") }},
		{name: "euclid", aliases: "euclids", rules: "take a multiple of one heap from the other; emptying a heap wins",
			legend: onPair,
			build:  func(g *Game, _ string) { g.playPair(nimlike.Euclid(), "a", "b") }},
		{name: "fibonacci-nim", aliases: "fibonacci", rules: "take at most twice the last move; at first, not everything",
			legend: legend{"heap [most]", "a heap, and after the first move the most that may be taken",
				"the heap that it leaves, and the most that may then be taken"},
			build: func(g *Game, _ string) {
				g.start, g.tables = startFibonacci, tablesOf(nimlike.Fibonacci(), "heap", "most")
			}},
		{name: "staircase", aliases: "stairs", rules: "slide coins one step down; off step 1 they leave play",
			legend: legend{"steps", "the coins on steps 1, 2 and so on upward", "the coins that it leaves on each step"},
			build:  func(g *Game, _ string) { g.start = row(nimlike.Staircase()) }},
		{name: "moore", aliases: "moores", parameter: "2", rules: "take from at most the given number of heaps", legend: onHeaps,
			build: func(g *Game, argument string) { g.start = row(nimlike.Moore(g.number(argument))) }},
		turning("turtles", "turningturtles", "turn one or two coins"),
		turning("mock-turtles", "", "turn up to three coins"),
		turning("twins", "", "turn two coins"),
		turning("ruler", "", "turn a run of coins"),
		turning("turnips", "", "turn three equally spaced coins"),
		{name: "product", aliases: "tartan", parameter: "ruler,turtles",
			rules: "turn the coins where moves of two coin games cross", legend: onGrid, build: buildProduct},
		{name: "corners", aliases: "turningcorners", rules: "turn the corners of a rectangle: product:twins,twins",
			legend: onGrid,
			build:  func(g *Game, _ string) { g.start = sheet(coins.Product(coins.Twins(), coins.Twins())) }},
		{name: "cutting", rules: "cut a sheet in two; whoever cuts out a single square wins",
			legend: legend{"width height", "a sheet's width and height, each at least 2",
				"the width and height of each sheet that it leaves"},
			build: func(g *Game, _ string) {
				g.start, g.tables = startCutting, tablesOf(gamelib.Cutting(), "width", "height")
			}},
		{name: "cram", rules: "lay a domino on two free cells",
			legend: legend{"rows cols", "a board's rows and columns", "the row and column of both cells that it covers, from 0"},
			build:  func(g *Game, _ string) { g.start = startCram }},
		{name: "chomp", rules: "eat a square and all beyond it, but never the poisoned corner",
			legend: legend{"rows cols", "a bar's rows and columns", "the lengths of the rows that it leaves"},
			build:  func(g *Game, _ string) { g.start = startChomp }},
		{name: "node-kayles", rules: "remove a cell of a grid with its neighbours",
			legend: legend{"rows cols", "a grid's rows and columns", "the row and column of the cell picked, from 0"},
			build:  func(g *Game, _ string) { g.start = startNodeKayles }},
		{name: "hackenbush", aliases: "greenhackenbush", rules: "cut an edge; whatever loses touch with the ground goes too",
			legend: legend{"edges: from to ...", "the two ends of each edge, where vertex 0 is the ground",
				"the two ends of the edge cut"},
			build: func(g *Game, _ string) { g.start = startHackenbush }},
	}
}

func must[T any](x T, err error) T {
	fault.Must(err)
	return x
}

// number reads a parameter that is one number, and adds it to the name.
func (g *Game) number(argument string) int {
	list := must(numbers.List(argument))
	if len(list) != 1 {
		panic(fault.Argument("%s takes one number, as in %[1]s:3", g.name))
	}
	g.name += ":" + strconv.Itoa(list[0])
	return list[0]
}

// set reads a parameter that is a set, and adds it to the name.
func (g *Game) set(argument string) []int {
	set := must(numbers.Set(argument, heapgame.MaxSet))
	var items []string
	for i := 0; i < len(set); {
		end := i + 1
		for end < len(set) && set[end] == set[end-1]+1 {
			end++
		}
		if end-i > 20 {
			items = append(items, numbers.Join([]int{set[i], set[end-1]}, ".."))
		} else {
			items = append(items, numbers.Join(set[i:end], ","))
		}
		i = end
	}
	if len(set) == 0 {
		items = []string{"{}"}
	}
	g.name += ":" + strings.Join(items, ",")
	return set
}

func buildNim(g *Game, _ string) {
	nim := gamelib.Nim()
	g.playOn(nim)
	g.misere = misereNim()
	// Nim is the all-but game with an empty set, which gives it a table and a theorem.
	family := heaps.Of(heapgame.AllBut())
	family.Name = g.name
	describe.Set(nim, family)
}

func buildBash(g *Game, argument string) {
	most := g.number(argument)
	g.playOn(gamelib.Bash(most))
	g.misere = misereBash(most)
	describe.Set(g.heap, &heaps.Family{Name: g.name, Limit: heaps.Max, Theorem: heaps.Window, Reach: most,
		Table: sieve.Sequence(g.name, 1<<16, func(v *sieve.Values) int { return v.Len() % (most + 1) })})
}

func buildSubtraction(g *Game, argument string) {
	word := strings.TrimPrefix(letters(argument), "a")
	for name, game := range map[string]func() *gamelib.Game[int]{"squares": heapgame.Squares, "primes": heapgame.Primes,
		"fibonacci": heapgame.Fibonacci} {
		if strings.TrimSuffix(strings.TrimSuffix(word, "s"), "number") == strings.TrimSuffix(name, "s") {
			g.name += ":" + name
			g.playOn(game())
			return
		}
	}
	if !strings.ContainsAny(argument, "0123456789") && word != "" {
		panic(fault.Argument("the set must be numbers, or one of squares, primes and fibonacci"))
	}
	g.playOn(heapgame.Subtraction(g.set(argument)...))
}

func buildAllBut(g *Game, argument string) { g.playOn(heapgame.AllBut(g.set(argument)...)) }

func buildCode(g *Game, argument string) {
	game := heapgame.Code(strings.Trim(argument, `()[]{}"' `))
	g.name = game.Name()
	g.playOn(game)
}

func explain(code string) string {
	return strings.TrimRight(heapgame.Explain(code).String(), "\n") + "\n"
}

func buildProduct(g *Game, argument string) {
	factors := strings.FieldsFunc(strings.ReplaceAll(argument, " x ", ","),
		func(r rune) bool { return strings.ContainsRune(",;*×", r) })
	if len(factors) != 2 {
		panic(fault.Argument("a product takes two coin-turning games, as in product:ruler,turtles"))
	}
	for i, factor := range factors {
		factors[i] = letters(factor)
		if e, _, ok := lookUp(factors[i]); ok {
			factors[i] = e.name
		}
	}
	g.name += ":" + strings.Join(factors, ",")
	g.start = sheet(coins.Product(coinRule(factors[0]), coinRule(factors[1])))
}

func coinRule(name string) *coins.Rule {
	rule := map[string]func() *coins.Rule{"turtles": coins.TurningTurtles, "mock-turtles": coins.MockTurtles,
		"twins": coins.Twins, "ruler": coins.Ruler, "turnips": coins.Turnips}[name]
	if rule == nil {
		panic(fault.Argument("%.40q is not one of turtles, mock-turtles, twins, ruler and turnips", name))
	}
	return rule()
}
