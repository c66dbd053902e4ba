package hackenbush

import (
	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/internal/fault"
	"github.com/grundybook/grundybook/gamelib/internal/played"
)

// MaxGameEdges bounds the drawings that one question to [Game] builds as the
// options of a position: their number times the position's edges.
const MaxGameEdges = 25_000_000

// Game returns green Hackenbush as a game, for sums, graphs and misère play.
func Game() *gamelib.Game[Graph] {
	return played.Game("Green Hackenbush", played.Rules[Graph, [2]int]{
		Moves: Graph.Moves, Play: Graph.Cut, Value: Graph.Value, MovesTo: Graph.movesTo,
		Admit: func(g Graph, moves int) {
			fault.AtMost(moves*len(g.Edges()), MaxGameEdges, "edges in the options of one Hackenbush drawing", "")
		},
	})
}
