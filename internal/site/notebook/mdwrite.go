package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (nb *Notebook) encodeMarkdown() ([]byte, error) {
	header, skip, err := nb.encodeHeader()
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString(header)
	wasProse := false
	for i := skip; i < len(nb.Cells); i++ {
		text, prose, err := encodeCell(nb.Cells[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", nb.Place(i), err)
		}
		if prose && wasProse {
			out.WriteByte('\n')
		}
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(text + "\n")
		wasProse = prose
	}
	return out.Bytes(), nil
}

// encodeHeader returns the front matter, and 1 if it holds the first cell.
func (nb *Notebook) encodeHeader() (header string, cells int, err error) {
	var b strings.Builder
	if len(nb.Cells) > 0 && isFrontMatter(nb.Cells[0]) {
		b.WriteString(strings.TrimSuffix(strings.TrimPrefix(nb.Cells[0].Source, "---\n"), "---"))
		cells = 1
	}
	if len(nb.Metadata) > 0 {
		values := map[string]any{}
		for key, raw := range nb.Metadata {
			dec := json.NewDecoder(bytes.NewReader(raw))
			dec.UseNumber()
			var value any
			if err := dec.Decode(&value); err != nil {
				return "", 0, fmt.Errorf("%s: metadata %q: %w", nb.Name, key, err)
			}
			values[key] = value
		}
		enc := yaml.NewEncoder(&b)
		enc.SetIndent(2)
		if err := errors.Join(enc.Encode(forYAML(map[string]any{"jupyter": values})), enc.Close()); err != nil {
			return "", 0, fmt.Errorf("%s: metadata: %w", nb.Name, err)
		}
	}
	if b.Len() == 0 {
		return "", 0, nil
	}
	return "---\n" + b.String() + "---\n", cells, nil
}

// forYAML prepares decoded JSON so that numbers keep their digits and text
// keeps to one line.
func forYAML(value any) any {
	switch v := value.(type) {
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.String()}
	case string:
		if strings.Contains(v, "\n") {
			return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: v}
		}
	case []any:
		for i := range v {
			v[i] = forYAML(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = forYAML(v[key])
		}
	}
	return value
}

func isFrontMatter(c Cell) bool {
	return c.Type == Raw && readsBackAs(c) && !strings.HasPrefix(c.Source, "---\n ")
}

// readsBackAs reports whether a file holding only c's source gives c.
func readsBackAs(c Cell) bool {
	if len(c.Metadata) > 0 || len(c.Attachments) > 0 {
		return false
	}
	nb, err := parseMarkdown("", c.Source)
	return err == nil && len(nb.Cells) == 1 && nb.Cells[0].Type == c.Type && nb.Cells[0].Source == c.Source
}

// standsAlone reports whether Markdown needs no comments around it, here or in
// Jupytext, which takes fences in many languages for cells.
func standsAlone(c Cell) bool {
	lines := splitLines(c.Source)
	for i, line := range lines {
		if f, ok := openFence(line); ok && (f.indented || f.marks != "```" || f.info != "" && f.info != "text") {
			return false
		}
		if strings.HasPrefix(line, "    ") && (i == 0 || isBlank(lines[i-1])) {
			return false
		}
	}
	opensComment := func(line string) bool { return OpenComment(line) != "" }
	if strings.Contains(c.Source, "<!--") && slices.ContainsFunc(lines, opensComment) {
		return false
	}
	return readsBackAs(c) && !strings.HasPrefix(c.Source, "---") && !strings.HasPrefix(c.Source, "\ufeff")
}

// encodeCell returns a cell's text, and whether that is bare prose.
func encodeCell(c Cell) (text string, prose bool, err error) {
	lines := splitLines(c.Source)
	c.Source, c.Metadata = strings.Join(lines, "\n"), c.withFolds(false)
	// These record how a front end or a text file last showed the cell.
	for _, key := range []string{"autoscroll", "collapsed", "scrolled", "trusted", "execution", "ExecuteTime", "lines_to_next_cell"} {
		delete(c.Metadata, key)
	}
	if len(c.Attachments) > 0 {
		if c.Metadata["attachments"], err = json.Marshal(convertBundles[jsonBundle](c.Attachments)); err != nil {
			return "", false, err
		}
	}
	if c.Type == Markdown && standsAlone(c) {
		return c.Source, true, nil
	}
	// A raw cell that holds its own closing comment is written as inactive code.
	fenced := c.Type == Code
	if c.Type == Raw && slices.ContainsFunc(lines, endsRegion("raw")) {
		c.Metadata["active"], fenced = quote(""), true
	}
	options, err := formatOptions(c.Metadata)
	if err != nil {
		return "", false, err
	}
	if fenced {
		return fencedBlock("go"+options, c.Source), false, nil
	}
	names := regionNames[:3]
	if c.Type == Raw {
		names = regionNames[3:]
	}
	for _, name := range names {
		if !slices.ContainsFunc(lines, endsRegion(name)) {
			return fmt.Sprintf("<!-- #%s%s -->\n%s\n<!-- #end%[1]s -->", name, options, c.Source), false, nil
		}
	}
	return "", false, errors.New("it holds every comment that could mark its end, so Markdown cannot store it")
}

// fencedBlock returns text as a fenced block of Markdown.
func fencedBlock(info, text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + info + "\n" + text + "\n" + marks
}
