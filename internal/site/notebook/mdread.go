package notebook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/grundybook/grundybook/internal/engine"
)

// A fence is the line that opens a fenced block of Markdown.
type fence struct {
	marks    string // the run of backticks or tildes
	info     string
	indented bool
}

func openFence(line string) (fence, bool) {
	text := strings.TrimLeft(line, " ")
	if len(line)-len(text) > 3 || !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(text, text[:1])
	f := fence{marks: text[:len(text)-len(info)], info: strings.TrimSpace(info), indented: text != line}
	return f, f.marks[0] == '~' || !strings.Contains(info, "`")
}

func (f fence) closedBy(line string) bool {
	g, ok := openFence(line)
	return ok && g.info == "" && strings.HasPrefix(g.marks, f.marks)
}

// cellOptions returns the options of a fence that opens a code cell.
func (f fence) cellOptions() (Metadata, bool) {
	language, rest, _ := strings.Cut(strings.ReplaceAll(f.info, "\t", " "), " ")
	if f.indented || f.marks[0] != '`' || !strings.EqualFold(language, "go") {
		return nil, false
	}
	options := parseOptions(rest, false)
	return options, options[".noeval"] == nil
}

// regionNames are the comments that delimit a cell: <!-- #NAME --> and <!-- #endNAME -->.
var regionNames = []string{"region", "markdown", "md", "raw"}

// comment splits a line of the form <!-- #word rest -->.
func comment(line string) (word, rest string) {
	text, opened := strings.CutPrefix(strings.TrimRight(line, " \t"), "<!--")
	text, closed := strings.CutSuffix(text, "-->")
	text, marked := strings.CutPrefix(strings.TrimSpace(text), "#")
	if !opened || !closed || !marked {
		return "", ""
	}
	word, rest, _ = strings.Cut(text, " ")
	return word, rest
}

func endsRegion(name string) func(string) bool {
	return func(line string) bool {
		word, rest := comment(line)
		return word == "end"+name && rest == ""
	}
}

// An mdReader cuts a Markdown file into cells.
type mdReader struct {
	*Notebook
	lines []string
	myst  bool
	// start is the first line of the prose that is not yet a cell, and options is its metadata.
	start   int
	options Metadata
	// unrun is the first line that opens a listing of Go, counting from 1, or 0.
	unrun int
}

func parseMarkdown(name, text string) (*Notebook, error) {
	r := &mdReader{Notebook: &Notebook{Name: name}, lines: splitLines(text)}
	header := r.parseHeader
	if r.myst = isMyST(r.lines); r.myst {
		header = r.parseMySTHeader
	}
	var err error
	if r.start, err = header(r.lines); err != nil {
		return nil, err
	}
	inIndentedCode := false
	for i := r.start; i < len(r.lines); i++ {
		if isBlank(r.lines[i]) {
			continue
		}
		afterBlank := i > 0 && isBlank(r.lines[i-1])
		wasIndented := inIndentedCode
		inIndentedCode = strings.HasPrefix(r.lines[i], "    ") && (afterBlank || inIndentedCode)
		if afterBlank && i > 1 && isBlank(r.lines[i-2]) && !inIndentedCode && !wasIndented && !r.myst {
			r.endProse(i)
		}
		if i, err = r.block(i); err != nil {
			return nil, err
		}
	}
	r.endProse(len(r.lines))
	if r.unrun > 0 && len(r.Code()) == 0 {
		fence := "```go"
		if r.myst {
			fence = "```{code-cell}"
		}
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"%s:%d: this code is only shown, and the file has no cells; a cell opens with %s at the start of a line",
			name, r.unrun, fence))
	}
	return r.Notebook, nil
}

// endProse makes a cell of the prose before line end.
func (r *mdReader) endProse(end int) {
	start, next := r.start, end
	for start < end && isBlank(r.lines[start]) {
		start++
	}
	for start < end && isBlank(r.lines[end-1]) {
		end--
	}
	if start < end {
		source := strings.Join(r.lines[start:end], "\n")
		if r.myst {
			source = withHTMLComments(source)
		}
		r.Cells = append(r.Cells, Cell{Type: Markdown, Source: source, Metadata: r.options, Line: start + 1})
	}
	r.start, r.options = next, nil
}

// goListing matches a fence that may have been meant for a cell.
var goListing = pattern("(?i)^(?:[ \t>]|[-*+] |\\d+[.)] )*(?:```+|~~~+)[ {.]*(?:go|golang|gonb|gophernotes|code-cell)\\b")

// block reads the cell, listing or comment that opens on line i, if one does,
// and returns its last line.
func (r *mdReader) block(i int) (last int, err error) {
	line := r.lines[i]
	if r.unrun == 0 && goListing().MatchString(line) {
		r.unrun = i + 1
	}
	var cell Cell
	var closes func(string) bool
	f, fenced := openFence(line)
	closesCell := func(line string) bool { return f.closedBy(line) && line[0] != ' ' }
	if word, rest := comment(line); slices.Contains(regionNames, word) {
		cell, closes = regionCell(word, rest), endsRegion(word)
	} else if options, ok := strings.CutPrefix(line, "+++"); ok && r.myst {
		r.endProse(i)
		r.start, r.options = i+1, parseOptions(strings.TrimLeft(options, "+"), false)
		return i, nil
	} else if !fenced {
		return r.commentEnd(i), nil
	} else if f.directive() != "" {
		cell, closes = Cell{Type: f.directive()}, closesCell
	} else if options, ok := f.cellOptions(); ok && !r.myst {
		cell, closes = fencedCell(options), closesCell
	} else {
		length := slices.IndexFunc(r.lines[i+1:], f.closedBy)
		if length < 0 {
			return 0, fmt.Errorf("%s:%d: the block that opens with %s is never closed", r.Name, i+1, strings.TrimSpace(line))
		}
		return i + length + 1, nil
	}
	length := slices.IndexFunc(r.lines[i+1:], closes)
	if length < 0 {
		return 0, fmt.Errorf("%s:%d: the cell that opens with %s is never closed", r.Name, i+1, strings.TrimSpace(line))
	}
	r.endProse(i)
	cell.Source, cell.Line = strings.Join(r.lines[i+1:i+1+length], "\n"), i+2
	if fenced && f.directive() != "" {
		if err := cell.takeMySTOptions(); err != nil {
			return 0, fmt.Errorf("%s:%d: the cell's options: %w", r.Name, i+1, err)
		}
	}
	r.Cells = append(r.Cells, cell)
	r.start = i + length + 2
	return r.start - 1, nil
}

// commentEnd returns the line that closes a comment which line i leaves open, or
// i. Nothing in a comment is a cell. One that is still open at the next cell's
// own comment is taken to be unclosed.
func (r *mdReader) commentEnd(i int) int {
	for rest := r.lines[i]; strings.Contains(rest, "<!--") && OpenComment(rest) != ""; {
		length := slices.IndexFunc(r.lines[i+1:], func(line string) bool { return strings.Contains(line, "-->") })
		if length < 0 {
			break
		}
		if word, _ := comment(r.lines[i+1+length]); slices.Contains(regionNames, word) {
			break
		}
		i += 1 + length
		_, rest, _ = strings.Cut(r.lines[i], "-->")
	}
	return i
}

func regionCell(name, options string) Cell {
	cell := Cell{Type: Markdown, Metadata: parseOptions(options, true)}
	if name == "raw" {
		cell.Type = Raw
	}
	cell.takeAttachments()
	return cell
}

func fencedCell(options Metadata) Cell {
	cell := Cell{Type: Code, Metadata: options}
	if string(options["active"]) == `""` {
		delete(options, "active")
		cell.Type = Raw
		cell.takeAttachments()
	}
	return cell
}

// takeAttachments moves attachments out of the metadata, where Markdown keeps them.
func (c *Cell) takeAttachments() {
	var files map[string]jsonBundle
	if json.Unmarshal(c.Metadata["attachments"], &files) == nil && len(files) > 0 {
		c.Attachments = convertBundles[engine.Bundle](files)
		delete(c.Metadata, "attachments")
	}
}

// frontMatter returns the lines between the --- that begin a file.
func frontMatter(lines []string) ([]string, bool) {
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return nil, false
	}
	length := slices.IndexFunc(lines[1:], isRule)
	if length < 0 {
		return nil, false
	}
	return lines[1 : 1+length], true
}

// parseHeader reads the front matter and returns the first line after it. The
// key "jupyter" is the notebook's metadata, and the others become a raw cell.
func (nb *Notebook) parseHeader(lines []string) (int, error) {
	header, ok := frontMatter(lines)
	if !ok {
		return 0, nil
	}
	// Other keys' lines are left blank, so that YAML's errors have the file's line numbers.
	jupyter, others, inJupyter := make([]string, 1+len(header)), []string(nil), false
	for i, line := range header {
		if line != "" && line[0] != ' ' && line[0] != '\t' {
			inJupyter = strings.HasPrefix(line, "jupyter:")
		}
		if inJupyter {
			jupyter[i+1] = line
		} else {
			others = append(others, line)
		}
	}
	var parsed struct{ Jupyter map[string]any }
	if err := yaml.Unmarshal([]byte(strings.Join(jupyter, "\n")+"\n"), &parsed); err != nil {
		return 0, fmt.Errorf("%s: front matter: %w", nb.Name, err)
	}
	nb.Metadata = Metadata{}
	for key, value := range parsed.Jupyter {
		raw, err := json.Marshal(value)
		if err != nil {
			return 0, fmt.Errorf("%s: front matter: jupyter.%s cannot be written as JSON: %w", nb.Name, key, err)
		}
		nb.Metadata[key] = raw
	}
	if others != nil {
		nb.Cells = append(nb.Cells, Cell{Type: Raw, Source: "---\n" + strings.Join(others, "\n") + "\n---", Line: 1})
	}
	return len(header) + 2, nil
}

// Title is the title that the metadata or the front matter gives, or "".
func (nb *Notebook) Title() string {
	var front struct{ Title string }
	if json.Unmarshal(nb.Metadata["title"], &front.Title) == nil {
		return front.Title
	}
	if len(nb.Cells) > 0 && nb.Cells[0].Type == Raw {
		header, _ := frontMatter(splitLines(nb.Cells[0].Source))
		if yaml.Unmarshal([]byte(strings.Join(header, "\n")), &front) == nil {
			return front.Title
		}
	}
	return ""
}
