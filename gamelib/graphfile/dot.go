package graphfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// The DOT parser recurses along chains of arrows and into braces.
const (
	maxDOTArrows = 2_000_000
	maxDOTDepth  = 100
)

// backslash stands for an escaped backslash while the parser works, since it
// takes one before a line break for a continuation. No tidied text holds it.
const backslash = "\x01"

// prepareDOT refuses what the parser would misread or choke on, and joins the
// strings that "+" joins, which the parser does not know.
func prepareDOT(text string) (string, error) {
	var out strings.Builder
	depth, arrows := 0, 0
	lineOf := func(i int) int { return 1 + strings.Count(text[:i], "\n") }
	for i := 0; i < len(text); {
		rest, size := text[i:], 1
		switch {
		case rest[0] == '"':
			var breaks int
			out.WriteByte('"')
			for {
				if size >= len(rest) {
					return "", errorAt(lineOf(i), "a quote is never closed")
				}
				if strings.HasPrefix(rest[size:], `\\`) {
					out.WriteString(backslash)
					size += 2
					continue
				}
				if rest[size] == '\\' && size+1 < len(rest) {
					out.WriteByte('\\')
					size++
				} else if rest[size] == '"' {
					size++
					after, plus := strings.CutPrefix(strings.TrimLeft(rest[size:], " \t\n"), "+")
					if after = strings.TrimLeft(after, " \t\n"); !plus || !strings.HasPrefix(after, `"`) {
						break
					}
					breaks += strings.Count(rest[size:len(rest)-len(after)], "\n")
					size = len(rest) - len(after) + 1
					continue
				}
				out.WriteByte(rest[size])
				size++
			}
			out.WriteString(`"` + strings.Repeat("\n", breaks))
			i += size
			continue
		case rest[0] == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "\n")
			if strings.HasPrefix(rest, "/*") {
				end := strings.Index(rest[2:], "*/")
				if end < 0 {
					return "", errorAt(lineOf(i), "a comment is never closed")
				}
				comment = rest[:end+4]
			}
			for _, c := range comment {
				if c != '\n' {
					c = ' '
				}
				out.WriteRune(c)
			}
			i += len(comment)
			continue
		case rest[0] == '<':
			for open := 1; open > 0 && size < len(rest); size++ {
				open += strings.Count(rest[size:size+1], "<") - strings.Count(rest[size:size+1], ">")
			}
		case rest[0] == '{':
			if depth++; depth > maxDOTDepth {
				return "", errorAt(lineOf(i), "braces are nested more than %d deep", maxDOTDepth)
			}
		case rest[0] == '}':
			depth--
		case strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "--"):
			if arrows++; arrows > maxDOTArrows {
				return "", errorAt(lineOf(i), "a DOT file may have %d arrows; use an edge list for more", maxDOTArrows)
			}
			if rest[1] == '-' {
				return "", errorAt(lineOf(i), `"--" has no direction, and moves need one: write "digraph" and "a -> b"`)
			}
		case rest[0] >= 0x80:
			// To the parser these are letters, so they would end up in names.
			for _, c := range []string{"“", "”", "‘", "’", "→", "–", "—", "；", "，", "｛", "｝"} {
				if strings.HasPrefix(rest, c) {
					return "", errorAt(lineOf(i), `%q is not DOT: use plain quotes, "->" and ASCII punctuation, or put it in quotes if it is part of a name`, c)
				}
			}
		case isWordStart(text, i) && rest[0] >= '0' && rest[0] <= '9':
			// The parser would cut a name such as 2a in two.
			digits := len(rest) - len(strings.TrimLeft(rest, "0123456789."))
			if digits < len(rest) && isWordByte(rest[digits]) && !strings.HasSuffix(strings.TrimRight(text[:i], " "), "=") {
				return "", errorAt(lineOf(i), "a name that starts with a digit needs quotes")
			}
			size = digits
		}
		out.WriteString(rest[:size])
		i += size
	}
	return out.String(), nil
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isWordStart(text string, i int) bool { return i == 0 || !isWordByte(text[i-1]) }

func (r *reader) parseDOT(text string) error {
	if m := dotStart().FindStringSubmatchIndex(text[:min(len(text), 1<<16)]); m != nil && !strings.Contains(text[:m[2]], "/*") {
		for l := range lines(text[:m[2]]) {
			r.note(l.number, "%s was skipped, since it is above the graph", quote(l.text))
		}
		text = blankBefore(text, m[2])
	}
	text, err := prepareDOT(text)
	if err != nil {
		return err
	}
	file, err := dot.ParseString(text)
	if err != nil {
		// The parser's error type is internal, so the place is read from its text,
		// "line:column: error: what". Only an arrow in an undirected graph has no place.
		if parts := strings.SplitN(err.Error(), ":", 4); len(parts) == 4 {
			if at, ok := number(parts[0]); ok {
				return errorAt(at, "not valid DOT:%s", strings.ReplaceAll(parts[3], "graphx", "graph"))
			}
		}
	}
	if err != nil || !file.Graphs[0].Directed {
		return errorAt(0, `the graph is undirected, and moves need a direction: write "digraph" and "a -> b"`)
	}
	if len(file.Graphs) > 1 {
		return errorAt(0, "the file holds %d graphs; keep one to a file", len(file.Graphs))
	}
	_, err = dotReader{r}.statements(file.Graphs[0].Stmts, &scope{})
	return err
}

type dotReader struct{ *reader }

// A scope is a graph or a subgraph, or one edge statement in it.
type scope struct {
	outer *scope
	// attributes are those that it sets for its edges.
	attributes map[string]string
	// A named subgraph may be reopened, and keeps its nodes and attributes.
	subgraphs map[string]*scope
	nodes     []int32
}

func (s *scope) set(attrs []*ast.Attr) {
	for _, a := range attrs {
		if s.attributes == nil {
			s.attributes = map[string]string{}
		}
		s.attributes[dotName(a.Key)] = dotName(a.Val)
	}
}

// get returns an attribute from the innermost scope that sets it.
func (s *scope) get(key string) string {
	for ; s != nil; s = s.outer {
		if value, ok := s.attributes[key]; ok {
			return value
		}
	}
	return ""
}

// direction gives the "dir" attribute, or "invis" for an edge that is there
// only to arrange the picture.
func (s *scope) direction() string {
	for style := range strings.FieldsFuncSeq(s.get("style"), func(c rune) bool { return c == ',' || c == ')' }) {
		if style = strings.TrimSpace(style); style == "invis" || style == "invisible" {
			return "invis"
		}
	}
	return s.get("dir")
}

// statements reads a graph or subgraph and returns its nodes.
func (d dotReader) statements(list []ast.Stmt, in *scope) ([]int32, error) {
	var inside []int32
	for _, stmt := range list {
		d.tick()
		var nodes []int32
		var err error
		switch s := stmt.(type) {
		case *ast.NodeStmt:
			nodes, err = d.vertex(s.Node, in)
		case *ast.Subgraph:
			nodes, err = d.vertex(s, in)
		case *ast.EdgeStmt:
			nodes, err = d.chain(s, in)
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				in.set(s.Attrs)
			}
		}
		if err != nil {
			return nil, err
		}
		inside = append(inside, nodes...)
	}
	return inside, nil
}

func (d dotReader) chain(s *ast.EdgeStmt, in *scope) ([]int32, error) {
	own := scope{outer: in}
	own.set(s.Attrs)
	dir := own.direction()
	left, err := d.vertex(s.From, in)
	inside := slices.Clone(left)
	for e := s.To; e != nil && err == nil; e = e.To {
		var right []int32
		if right, err = d.vertex(e.Vertex, in); err != nil {
			break
		}
		switch dir {
		case "none":
			return nil, errorAt(0, "the edge %s has dir=none, and moves need a direction", quote(s.String()))
		case "invis":
			d.noteOnce("edges with style=invis were not read as moves")
		case "back", "both":
			d.noteOnce("edges with dir=back or dir=both were read as their arrowheads point")
			err = d.moves(0, right, left)
		}
		if err == nil && dir != "back" && dir != "invis" {
			err = d.moves(0, left, right)
		}
		left, inside = right, append(inside, right...)
	}
	return inside, err
}

func (d dotReader) vertex(v ast.Vertex, in *scope) ([]int32, error) {
	if n, ok := v.(*ast.Node); ok {
		id, err := d.node(0, dotName(n.ID))
		return []int32{id}, err
	}
	s := v.(*ast.Subgraph)
	sub := in.subgraphs[dotName(s.ID)]
	if sub == nil {
		sub = &scope{outer: in}
	}
	if s.ID != "" {
		if in.subgraphs == nil {
			in.subgraphs = map[string]*scope{}
		}
		in.subgraphs[dotName(s.ID)] = sub
	}
	nodes, err := d.statements(s.Stmts, sub)
	nodes = append(nodes, sub.nodes...)
	slices.Sort(nodes)
	sub.nodes = slices.Compact(nodes)
	return sub.nodes, err
}

// dotCharset matches a comment, a charset attribute with its value, or a string.
var dotCharset = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)/\*.*?\*/|(?://|#)[^\n]*|(?:\bcharset|"charset")\s*=\s*"?([\w-]+)|"(?:[^"\\]|\\.)*"`)
})

// declaredCharset returns the encoding that a DOT file names, or "".
func declaredCharset(data []byte) (name string) {
	if !dotStart().Match(data[:min(len(data), 1<<16)]) {
		return ""
	}
	for _, m := range dotCharset().FindAllSubmatch(data, -1) {
		name = cmp.Or(string(m[1]), name)
	}
	return name
}

// dotName removes the quotes and escapes from an identifier.
func dotName(id string) string {
	if len(id) < 2 || id[0] != '"' && id[0] != '<' {
		return id
	}
	inner := id[1 : len(id)-1]
	if id[0] == '"' && strings.ContainsAny(inner, `\`+backslash) {
		inner = strings.NewReplacer(`\"`, `"`, backslash, `\`).Replace(inner)
	}
	return inner
}
