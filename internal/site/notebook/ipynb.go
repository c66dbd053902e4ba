package notebook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/grundybook/grundybook/internal/engine"
)

// The fields of these types are in alphabetical order, as Jupyter writes them,
// so that saving a file in Jupyter changes little.
type (
	jsonNotebook struct {
		Cells    []json.RawMessage `json:"cells"`
		Metadata Metadata          `json:"metadata"`
		Major    int               `json:"nbformat"`
		Minor    int               `json:"nbformat_minor"`
	}
	jsonCell struct {
		Attachments map[string]jsonBundle `json:"attachments,omitempty"`
		Type        CellType              `json:"cell_type"`
		Count       json.RawMessage       `json:"execution_count,omitzero"`
		ID          string                `json:"id"`
		Metadata    Metadata              `json:"metadata"`
		Outputs     []jsonOutput          `json:"outputs,omitzero"`
		Source      *multiline            `json:"source"`
	}
	jsonOutput struct {
		Data      jsonBundle      `json:"data,omitzero"`
		EName     *string         `json:"ename,omitzero"`
		EValue    *string         `json:"evalue,omitzero"`
		Count     json.RawMessage `json:"execution_count,omitzero"`
		Metadata  Metadata        `json:"metadata,omitzero"`
		Name      string          `json:"name,omitzero"`
		Type      OutputType      `json:"output_type"`
		Text      *multiline      `json:"text,omitzero"`
		Traceback []string        `json:"traceback,omitzero"`
	}
)

// multiline is text that a file holds as a string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

func (m multiline) MarshalJSON() ([]byte, error) {
	return marshal(slices.AppendSeq([]string{}, strings.Lines(string(m))), "")
}

type jsonBundle engine.Bundle

func holdsJSON(mime string) bool {
	return mime == "application/json" || strings.HasPrefix(mime, "application/") && strings.HasSuffix(mime, "+json")
}

func (b *jsonBundle) UnmarshalJSON(data []byte) error {
	var raw Metadata
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	*b = jsonBundle{}
	for mime, value := range raw {
		text := multiline(value)
		if !holdsJSON(mime) {
			if err := text.UnmarshalJSON(value); err != nil {
				return fmt.Errorf("the %s data must be text", mime)
			}
		}
		(*b)[mime] = string(text)
	}
	return nil
}

func (b jsonBundle) MarshalJSON() ([]byte, error) {
	values := map[string]any{}
	for mime, text := range b {
		switch {
		case holdsJSON(mime) && json.Valid([]byte(text)):
			values[mime] = json.RawMessage(text)
		case strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" || mime == "application/javascript":
			values[mime] = multiline(text)
		default:
			values[mime] = text
		}
	}
	return marshal(values, "")
}

// marshal encodes v, leaving <, > and & as they are.
func marshal(v any, indent string) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	err := enc.Encode(v)
	return b.Bytes(), err
}

func parseJSON(name string, data []byte) (*Notebook, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	var file jsonNotebook
	if err := json.Unmarshal(data, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset, hint := int(syntax.Offset)-1, ""
			if bytes.HasPrefix(data[max(offset, 0):], []byte("<<<<<<<")) {
				hint = " (an unresolved merge conflict)"
			}
			return nil, fmt.Errorf("%s: not valid JSON: %w%s", position(name, data, offset), err, hint)
		}
		return nil, fmt.Errorf("%s: %w", name, explain(err, "a notebook"))
	}
	switch {
	case file.Major > 0 && file.Major < 4:
		return nil, fmt.Errorf("%s: nbformat %d is too old; upgrade it with jupyter nbconvert --to notebook", name, file.Major)
	case file.Major > 4:
		return nil, fmt.Errorf("%s: nbformat %d is newer than this program, which reads 4", name, file.Major)
	case file.Cells == nil:
		return nil, fmt.Errorf(`%s: not a notebook: it has no "cells" list`, name)
	}
	nb := &Notebook{Name: name, Metadata: file.Metadata}
	offset := 0
	for i, raw := range file.Cells {
		offset += max(0, bytes.Index(data[offset:], raw))
		cell, err := parseJSONCell(raw)
		if err != nil {
			return nil, fmt.Errorf("%s: cell %d: %w", position(name, data, offset), i+1, err)
		}
		nb.Cells = append(nb.Cells, cell)
	}
	return nb, nil
}

// explain rewords a decoding error without the names of Go types.
func explain(err error, whole string) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := "an object"
	switch kind := wrong.Type.Kind(); {
	case kind == reflect.String, wrong.Type == reflect.TypeFor[[]string]() && !strings.HasSuffix(wrong.Field, "traceback"):
		want = "text"
	case kind == reflect.Slice:
		want = "a list"
	case kind == reflect.Int:
		want = "a whole number"
	}
	if wrong.Field != "" {
		whole = fmt.Sprintf("%q", wrong.Field)
	}
	return fmt.Errorf("%s must be %s, not a JSON %s", whole, want, wrong.Value)
}

func parseJSONCell(raw []byte) (Cell, error) {
	var j jsonCell
	if err := json.Unmarshal(raw, &j); err != nil {
		return Cell{}, explain(err, "a cell")
	}
	if j.Type != Code && j.Type != Markdown && j.Type != Raw {
		return Cell{}, fmt.Errorf(`"cell_type" must be code, markdown or raw, not %q`, j.Type)
	}
	if j.Source == nil {
		return Cell{}, errors.New(`it has no "source"`)
	}
	cell := Cell{Type: j.Type, ID: j.ID, Source: string(*j.Source), Metadata: j.Metadata}
	if j.Type != Code {
		cell.Attachments = convertBundles[engine.Bundle](j.Attachments)
		return cell, nil
	}
	if j.Count != nil {
		if err := json.Unmarshal(j.Count, &cell.Count); err != nil {
			return Cell{}, explain(err, `"execution_count"`)
		}
	}
	for i, o := range j.Outputs {
		out := Output{Type: o.Type}
		switch o.Type {
		case Stream:
			out.Name, out.Text = cmp.Or(o.Name, "stdout"), string(deref(o.Text))
		case Display, Result:
			out.Data, out.Metadata = engine.Bundle(o.Data), o.Metadata
		case Failure:
			out.Name, out.Text, out.Traceback = deref(o.EName), deref(o.EValue), o.Traceback
		default:
			return Cell{}, fmt.Errorf(`output %d has the unknown "output_type" %q`, i+1, o.Type)
		}
		cell.Outputs = append(cell.Outputs, out)
	}
	return cell, nil
}

func deref[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// convertBundles changes attachments between a cell's type and a file's. None gives nil.
func convertBundles[To, From ~map[string]string](in map[string]From) map[string]To {
	if len(in) == 0 {
		return nil
	}
	out := map[string]To{}
	for name, b := range in {
		out[name] = To(b)
	}
	return out
}

// clone returns a copy that is never nil.
func (m Metadata) clone() Metadata {
	c := Metadata{}
	maps.Copy(c, m)
	return c
}

func (nb *Notebook) encodeJSON() ([]byte, error) {
	file := jsonNotebook{Cells: []json.RawMessage{}, Metadata: nb.withKernel(), Major: 4, Minor: 5}
	for i, id := range nb.IDs() {
		c := nb.Cells[i]
		j := jsonCell{Type: c.Type, ID: id, Metadata: c.withFolds(true), Source: new(multiline(c.Source))}
		if c.Type == Code {
			j.Count, j.Outputs = json.RawMessage("null"), []jsonOutput{}
			if c.Count > 0 {
				j.Count = fmt.Append(nil, c.Count)
			}
			for _, o := range c.Outputs {
				j.Outputs = append(j.Outputs, encodeOutput(o, j.Count))
			}
		} else {
			j.Attachments = convertBundles[jsonBundle](c.Attachments)
		}
		raw, err := marshal(j, "")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", nb.Place(i), err)
		}
		file.Cells = append(file.Cells, raw)
	}
	return marshal(file, " ")
}

// JSON returns the output in nbformat, for a cell with the given execution count.
func (o Output) JSON(count int) ([]byte, error) {
	return marshal(encodeOutput(o, fmt.Append(nil, count)), "")
}

func encodeOutput(o Output, count json.RawMessage) jsonOutput {
	j := jsonOutput{Type: o.Type}
	switch o.Type {
	case Stream:
		j.Name, j.Text = o.Name, new(multiline(o.Text))
	case Failure:
		j.EName, j.EValue, j.Traceback = &o.Name, &o.Text, append([]string{}, o.Traceback...)
	case Result:
		j.Count = count
		fallthrough
	case Display:
		j.Data, j.Metadata = jsonBundle{}, o.Metadata.clone()
		maps.Copy(j.Data, jsonBundle(o.Data))
	}
	return j
}

// IDs returns a distinct id for each cell. A cell keeps a valid id of its own, or
// of its option id="..." in Markdown. Otherwise its id comes from its text, so
// edits elsewhere do not change it.
func (nb *Notebook) IDs() []string {
	ids, taken := make([]string, len(nb.Cells)), map[string]bool{}
	for i, c := range nb.Cells {
		if c.ID == "" && c.Line > 0 { // Markdown has no ids, but a fence may give one as an option
			_ = json.Unmarshal(c.Metadata["id"], &c.ID) // most do not
		}
		if validID(c.ID) && !taken[c.ID] {
			ids[i], taken[c.ID] = c.ID, true
		}
	}
	repeats := map[string]int{}
	for i, c := range nb.Cells {
		for ids[i] == "" {
			sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", c.Type, repeats[c.Source], c.Source))
			repeats[c.Source]++
			if id := hex.EncodeToString(sum[:4]); !taken[id] {
				ids[i], taken[id] = id, true
			}
		}
	}
	return ids
}

const idCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

func validID(id string) bool {
	return id != "" && len(id) <= 64 && strings.Trim(id, idCharacters) == ""
}
