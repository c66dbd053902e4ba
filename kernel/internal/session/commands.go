package session

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/grundybook/grundybook/kernel/internal/check"
)

// A command is a line at the top of a cell that is not Go.
type command struct {
	name, argument string // the name of a shell line is "!"
	line           int
}

// magics documents the % lines.
var magics = []struct{ name, usage, help string }{
	{"help", "%help", "show this list"},
	{"time", "%time", "say how long the rest of the cell takes"},
	{"cd", "%cd [DIR]", "change the working directory"},
	{"ls", "%ls [DIR]", "list the session's declarations; with DIR, a directory's files"},
	{"env", "%env [NAME[=VALUE]]", "list, show or set environment variables"},
	{"reset", "%reset", "forget every declaration and import"},
	{"get", "%get MODULE@VERSION", "make a module available to import"},
	{"go111module", "%go111module on|off", "accepted for gophernotes' notebooks; modules are always on"},
	{"", "%% [ARGUMENTS]", "accepted for GoNB's notebooks, on any line; the arguments become os.Args"},
	{"", "!COMMAND, $ COMMAND", "run a shell command"},
}

func (s *Session) commands(text string) (commands []command, code string) {
	return splitCommands(s.scope, text)
}

// splitCommands splits off a cell's leading % and ! lines, and a line %%, leaving blank lines in their place.
func splitCommands(scope *check.Scope, text string) (commands []command, code string) {
	if at := check.MainLine(text); at >= 0 {
		line, _, _ := strings.Cut(text[at:], "\n")
		commands = append(commands, command{"%", strings.TrimSpace(line[2:]), 1 + strings.Count(text[:at], "\n")})
		text = text[:at] + text[at+len(line):]
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "//") {
			continue
		}
		c := command{name: "!", argument: strings.TrimSpace(line[1:]), line: i + 1}
		if line[0] == '%' {
			c.name = strings.TrimPrefix(strings.Fields(line)[0][1:], "%")
			c.argument = strings.TrimSpace(line[len(strings.Fields(line)[0]):])
		} else if line[0] != '$' && (line[0] != '!' || isNegation(scope, line)) {
			break
		}
		commands = append(commands, c)
		if lines[i] = ""; c.name == "time" { // Go may follow on the same line
			lines[i] = strings.Repeat(" ", len(line)-len(c.argument)) + c.argument
		}
	}
	return commands, strings.Join(lines, "\n")
}

// isNegation tells !wins(3) from !ls: it is Go if it parses and starts with something known.
func isNegation(scope *check.Scope, line string) bool {
	e, err := parser.ParseExpr(line)
	if err != nil {
		return false
	}
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr, *ast.ParenExpr:
			return true
		case *ast.Ident:
			e := scope.Lookup(n.Name)
			return e != nil && e.Object != nil || n.Name == "true" || n.Name == "false"
		}
	}
	return false
}

// command runs one line. While a lost session is being rebuilt, only lines
// that set it up are run again.
func (s *Session) command(c command, rebuilding bool) error {
	setsUp := slices.Contains([]string{"cd", "reset", "get"}, c.name) || c.name == "env" && strings.ContainsAny(c.argument, "= ")
	if rebuilding && !setsUp {
		return nil
	}
	switch c.name {
	case "!":
		return s.shell(c.argument)
	case "help":
		fmt.Println("These lines may start a cell:")
		for _, m := range magics {
			fmt.Printf("  %-22s %s\n", m.usage, m.help)
		}
	case "time", "go111module":
	case "%":
		os.Args = append(os.Args[:1:1], strings.Fields(c.argument)...)
	case "cd":
		return os.Chdir(directory(c.argument))
	case "ls":
		return s.list(c.argument)
	case "env":
		return environment(c.argument)
	case "reset":
		s.reset()
	case "get":
		if s.compiled == nil {
			return errors.New("%get needs the compiled engine: " + s.options.NoCompiler)
		} else if c.argument == "" {
			return errors.New("%get needs a module, as in %get github.com/google/uuid@v1.6.0")
		}
		for module := range strings.FieldsSeq(c.argument) {
			if err := s.options.Compiler.Get(s.ctx, module); err != nil {
				return err
			}
		}
	default:
		return fmt.Errorf("there is no %%%s; %%help lists what there is", c.name)
	}
	return nil
}

// directory reads a path as a shell would: unquoted, with ~ or nothing for home.
func directory(path string) string {
	path = strings.Trim(path, `"'`)
	if home, err := os.UserHomeDir(); err == nil && (path == "" || path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, strings.TrimPrefix(path, "~"))
	}
	return path
}

func (s *Session) shell(line string) error {
	cmd := exec.CommandContext(s.ctx, "sh", "-c", line)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(s.ctx, "cmd", "/C", line)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = os.Stdout, os.Stderr, time.Second
	killWithChildren(cmd)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", line, err)
	}
	return nil
}

func (s *Session) list(dir string) error {
	if dir == "" {
		for _, e := range s.scope.Visible() {
			if e.Cell > 0 && e.Object != nil && !strings.HasPrefix(e.Name, check.Mark) {
				fmt.Println(describe(e.Object, e.Unit.Package))
			} else if e.Cell > 0 && e.Object == nil {
				fmt.Printf("import %s %q\n", e.Name, e.Path)
			}
		}
		return nil
	}
	entries, err := os.ReadDir(directory(dir))
	for _, entry := range entries {
		if entry.IsDir() {
			fmt.Println(entry.Name() + "/")
		} else {
			fmt.Println(entry.Name())
		}
	}
	return err
}

// describe spells a declaration, qualifying the names of packages other than home.
func describe(obj types.Object, home *types.Package) string {
	return types.ObjectString(obj, func(p *types.Package) string {
		if p == home || p.Path() == "main" {
			return ""
		}
		return p.Name()
	})
}

func environment(argument string) error {
	switch i := strings.IndexAny(argument, "= "); {
	case argument == "":
		fmt.Println(strings.Join(slices.Sorted(slices.Values(os.Environ())), "\n"))
	case i >= 0:
		return os.Setenv(argument[:i], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(argument[i:]), "=")))
	default:
		value, set := os.LookupEnv(argument)
		if !set {
			return fmt.Errorf("%s is not set", argument)
		}
		fmt.Println(value)
	}
	return nil
}
