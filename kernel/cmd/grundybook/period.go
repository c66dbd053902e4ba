package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/grundybook/grundybook/internal/cli/explore"
	"github.com/grundybook/grundybook/internal/cli/terminal"
)

func init() {
	var checkpoint string
	var misere bool
	maxHeaps := heapCount(1 << 20)
	format := formats("text", "json")
	cmd := &cobra.Command{
		Use:     "period GAME",
		GroupID: groupGames,
		Short:   "Find the period of a game's nim-values, and prove it",
		Long: `Find the least period and preperiod of a game's nim-values.

For a finite subtraction game, an all-but game or an octal game the period is
proved, and the search stops as soon as the proof is complete. For any other
game a pattern is reported as a conjecture. Finding none is a result, not an
error.

` + gameHelp,
		Example: `  grundybook period kayles
  grundybook period 0.354 --max 2^25 --checkpoint 354.ckpt --format json`,
		Args: oneGame,
		RunE: func(cmd *cobra.Command, args []string) error {
			game, asJSON := strings.Join(args, " "), format.value == "json"
			if misere {
				s := explore.QuotientSearch{Game: game, Heaps: int(maxHeaps), JSON: asJSON, Brief: true}
				return s.Write(cmd.OutOrStdout())
			}
			return terminal.Run(func() error {
				return explore.Period(cmd.OutOrStdout(), cmd.ErrOrStderr(), game, int(maxHeaps), checkpoint, asJSON)
			})
		},
	}
	cmd.Flags().Var(&maxHeaps, "max", "the most heaps to compute; a hexadecimal game stops at 4096")
	cmd.Flags().Var(format, "format", "how to print the result")
	cmd.Flags().StringVar(&checkpoint, "checkpoint", "", "resume from this `FILE`, and keep it up to date")
	cmd.Flags().BoolVar(&misere, "misere", false, "find the period of the heaps' elements in the misère quotient")
	cmd.MarkFlagsMutuallyExclusive("misere", "checkpoint")
	root.AddCommand(cmd)
}
