package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/grundybook/grundybook/gamelib/catalog"
	"github.com/grundybook/grundybook/internal/numbers"
)

const gameHelp = `GAME is nim, bash:3, subtract:1,3,4, subtract:squares, allbut:2,4, an octal or
hexadecimal code such as 0.77, or a name; "grundybook games" lists them all.
It may also be a rule in quotes, such as 'n -> n-k if 2*k <= n' or
'(a, b) -> (a-k, b); (a, b-k)', or @FILE for the rule in a file.`

// oneGame accepts a game's name, also when the shell has cut it into words, as
// in "subtract 1 3 4" or "mock turtles". A number after a complete set is
// refused, since it may have been meant for a flag.
func oneGame(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return cobra.ExactArgs(1)(cmd, args)
	}
	unfinished := !strings.ContainsAny(args[0], "0123456789") || strings.HasSuffix(args[0], ",")
	if _, err := catalog.Parse(strings.Join(args, " ")); err != nil || !unfinished {
		return fmt.Errorf("%s takes one GAME, not %d arguments; put a rule, or a name with spaces or braces, in quotes",
			cmd.Name(), len(args))
	}
	return nil
}

// negativeSize explains an argument such as -3, which is read as a flag.
func negativeSize(_ *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if size := unknown.GetSpecifiedShortnames(); size != "" && strings.Trim(size, "0123456789") == "" {
			return fmt.Errorf("a size cannot be negative: -%s", size)
		}
	}
	return err
}

// A heapCount is a flag that may be written 1048576, 2^20 or 1e6.
type heapCount int

func (c *heapCount) String() string { return strconv.Itoa(int(*c)) }
func (*heapCount) Type() string     { return "N" }

func (c *heapCount) Set(text string) error {
	n, err := numbers.Parse(text)
	*c = heapCount(n)
	return err
}

// A formatChoice is a flag with a few values, of which the first is the default.
type formatChoice struct {
	value  string
	values []string
}

func formats(values ...string) *formatChoice { return &formatChoice{values[0], values} }

func (c *formatChoice) String() string { return c.value }
func (c *formatChoice) Type() string   { return strings.Join(c.values, "|") }

func (c *formatChoice) Set(text string) error {
	if c.value = strings.ToLower(text); !slices.Contains(c.values, c.value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.values, ", "))
	}
	return nil
}
