package graphfile_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/grundybook/grundybook/gamelib"
	"github.com/grundybook/grundybook/gamelib/graphfile"
)

type options = graphfile.Options

// moves lists a graph's moves, and the nodes that are in none, in sorted order.
func moves(g *gamelib.Graph) string {
	var list []string
	linked := make([]bool, g.Len())
	for i := range g.Len() {
		for _, j := range g.Successors(i) {
			list, linked[i], linked[j] = append(list, g.Name(i)+">"+g.Name(j)), true, true
		}
	}
	for i, name := range g.Names() {
		if !linked[i] {
			list = append(list, name)
		}
	}
	slices.Sort(list)
	return strings.Join(list, "/")
}

const abc = "a>b/a>c/b>c"

// readable holds texts with their moves and a piece of the note that they must
// bring; with none, they must be read in silence.
var readable = []struct {
	text, want, note string
	options          options
}{
	{text: "a b\na c\nb c", want: abc},
	{text: "# moves\r\n\r\n a  b # first\r\na\tc\r\n// last\rb c\n   \n", want: abc},
	{text: "a\u00a0b\na\u3000c\n\u200bb c\x00\n\x1a", want: abc},
	{text: "\x1b[31ma\x1b[0m b\na c\nb c", want: abc},
	{text: "a -> b\na→c\nb => c;", want: abc},
	{text: "a -> b -> c\nc <- a", want: abc},
	{text: "a --> b; a --> c; b --> c", want: abc},
	{text: "a->b, a->c, b->c", want: abc},
	{text: "a -> b, c\nb -> c\nc ->", want: abc},
	{text: "a -> {b c}\nb -> {c}\nc -> {}", want: abc},
	{text: "- a -> b\n- a -> c\n- b -> c", want: abc},
	{text: "1. a -> b\n2. a -> c\n3. b -> c", want: abc},
	{text: "from -> to\na -> b\na -> c\nb -> c", want: abc},
	{text: "a -> b | c\nb -> c", want: abc},
	{text: "a -> b c\nb -> c", want: abc},
	{text: "a -> b c", want: "a>b/a>c", note: "--separator comma"},
	{text: "a -> b (take 1)\na -> c [label=\"x\", w=2]\nb -> c", want: abc, note: "label"},
	{text: "a -> b: take 1\na -> c: take 2\nb -> c: take 1", want: abc, note: "label"},
	{text: "a -> b 3\na -> c 4\nb -> c 5", want: abc, note: "label"},
	{text: "a -> b x\na -> c y\nb -> c z", want: abc, options: options{Input: "edges"}},
	{text: "Node 0: 1 2", want: "Node 0>1 2", note: "--separator space"},
	{text: "start,end\na,b\na,c\nb,c", want: abc, note: "--header no"},
	{text: "a <-> b", want: "a>b/b>a"},
	{text: "a: b, c\nb: c\nc:", want: abc},
	{text: "a: b c\nb: c\nc: -", want: abc, note: "no move"},
	{text: "a:b,c\nb:c", want: abc},
	{text: "a：b，c\nb：c\nc：", want: abc},
	{text: "a: b; c\nb: c\nc: none", want: abc, note: "--names exact"},
	{text: "a: none", want: "a>none", options: options{Names: "exact"}},
	{text: "from,to\na,b\nb,N/A", want: "a>b", note: "no move"},
	{text: "from,to\na,b\nb,\"-\"", want: "a>b/b>-", note: "leave its cell empty"},
	{text: "from,to,cost\n-,-,kg\na,b,1\n,,checked", want: "a>b", note: "units"},
	{text: "from,to\n1.0,2.0\n2.0,3.0", want: "1>2/2>3"},
	{text: "from,to\n1,2.0\n2,0.5", want: "1>2.0/2>0.5", note: "--names loose"},
	{text: "'a': ['b', 'c'],\n'b': ['c'],\n'c': []", want: abc},
	{text: "a: b, c", want: "a>b/a>c"},
	{text: "a to b\na to c\nb to c", want: abc},
	{text: "('a', 'b'),\n('a', 'c'),\n('b', 'c')", want: abc},
	{text: "a,b\na,c\nb,c\n", want: abc},
	{text: "a，b\na，c\nb，c\n", want: abc},
	{text: "From ; To;\n a; b;\n;;\n\"a\";\"c\";\n“b”;c;\n", want: abc},
	{text: "sep=|\nSource|Target\na|b\na|c\nb|c", want: abc},
	{text: "| from | to |\n|---|:--|\n| a | b |\n| a | c |\n| b | c |", want: abc},
	{text: "to,weight,from\nb,1,a\nc,2,a\nc,3,b", want: abc},
	{text: ",source_id,targetId\n0,a,b\n1,a,c\n2,b,c", want: abc},
	{text: "#,from,move,to\n1,a,take 1,b\n2,a,take 2,c\n3,b,take 1,c", want: abc},
	{text: ",,\n,a,b\n,a,c\n,b,c", want: abc},
	{text: "from,to\na,b\na,c\nfrom,to\nb,c\nc,", want: abc},
	{text: "position,moves\na,\"b, c\"\nb,c\nc,", want: abc},
	{text: "node\tsuccessors\na\tb c\nb\tc\nc", want: abc},
	{text: "Position,Move 1,Move 2\na,b,c\nb,c,\nc,,", want: abc},
	{text: "node1,node2\na,b\na,c\nb,c", want: abc},
	{text: "```csv\nfrom,to\na,b\na,c\nb,c\n```\n", want: abc},
	{text: "Here it is:\n```\na b\na c\nb c\n```\nEnjoy", want: abc, note: "code fence"},
	{text: "Moves of my game\n\na b\na c\nb c", want: abc, note: "title"},
	{text: "My game\n=======\na b\na c\nb c", want: abc, note: "--header no"},
	{text: "My game:\na -> b\na -> c\nb -> c", want: abc, note: "title"},
	{text: "Title: my game\na: b, c\nb: c", want: abc, note: "title"},
	{text: "Exported,2024-01-02\nBy,me\n\nfrom,to\na,b\na,c\nb,c", want: abc, note: "above the header"},
	{text: "Stellung;Zug\na;b\na;c\nb;c", want: abc, note: "--header no"},
	{text: "x,y\na,b\na,c\nb,c", want: abc + "/x>y", note: "--header yes"},
	{text: "x,y\na,b\na,c\nb,c", want: abc, options: options{Header: "yes"}},
	{text: "x,y,z\n1,b,a\n2,c,a\n3,c,b", want: abc, options: options{Columns: "Z,y"}},
	{text: "1,b,a\n2,c,a\n3,c,b", want: abc, options: options{Columns: "3,2"}},
	{text: "about a b\na/b\na/c\nb/c", want: abc, options: options{Skip: 1, Separator: "/"}},
	{text: "a b c\nb c\nc", want: abc, note: "--input edges"},
	{text: "a b c", want: "a>b/a>c", options: options{Input: "adjacency"}},
	{text: "a b 1.5\na c 2\nb c 1", want: abc, note: "--input adjacency"},
	{text: "a b {}\na c {'weight': 3}\nb c {}", want: abc, note: "other columns"},
	{text: "a b\nz", want: "a>b/z", note: "no moves to or from"},
	{text: "source target\ntarget sink", want: "source>target/target>sink"},
	{text: "far left -> the end\nstart -> far left", want: "far left>the end/start>far left"},
	{text: "\"far left\" end\nstart \"far left\"", want: "far left>end/start>far left"},
	{text: "far left\tthe end\nstart\tfar left", want: "far left>the end/start>far left"},
	{text: "(1, 2) -> (0, 2), (1, 1)\n(1, 1) -> (0, 1)", want: "(1, 1)>(0, 1)/(1, 2)>(0, 2)/(1, 2)>(1, 1)"},
	{text: "(1,2) (0,2)\n(0,2) (0,0)", want: "(0,2)>(0,0)/(1,2)>(0,2)"},
	{text: "[1 2] -> [0 2]", want: "[1 2]>[0 2]"},
	{text: "1,2 -> 0,2", want: "1,2>0,2", options: options{Separator: "semicolon"}},
	{text: "nim:2,nim:1\nnim:1,nim:0", want: "nim:1>nim:0/nim:2>nim:1"},
	{text: "#2,#1\n#1,it's", want: "#1>it's/#2>#1"},
	{text: "from,to\n\"a\nb\",\"say \"\"c\"\"\"", want: "a\nb>say \"c\""},
	{text: "é b\nc e\u0301", want: "c>é/é>b"},
	{text: "a b\nA c\nb c", want: "A>c/a>b/b>c", note: "--names loose"},
	{text: "a b\nb c\nＡ c.", want: abc, options: options{Names: "loose"}},
	{text: "a A", want: "a>A", options: options{Names: "exact"}},
	{text: "a: b, c\nd: b c", want: "a>b/a>c/d>b c", note: "one name"},
	{text: "4 2\n1 2\n2 3", want: "1>2/2>3/4", note: "--input edges"},
	{text: "4 2\n1 2\n2 3", want: "1>2/2>3/4>2", options: options{Input: "edges"}},
	{text: "Sample input\n３ ２\n0 1\n1 2", want: "0>1/1>2", note: "numbered from 0"},
	{text: "3 2 2\n1 2\n2 3\n1 3", want: "1>2/2>3", note: "after the last move"},
	{text: "3 2\n1 2 7\n2 3 9", want: "1>2/2>3", note: "3 positions"},
	{text: "2 0", want: "1/2", options: options{Input: "judge"}},
	{text: "5 5\n1 2\n2 3", want: "1>2/2>3/5>5", note: "--input judge"},
	{text: "1 2\n2 3\n3 4\n4 5", want: "1>2/2>3/3>4/4>5"},
	{text: "3\n2 1 2\n1 0\n0", want: "0>1/0>2/1>0", note: "count of moves"},
	{text: "0 1 1\n0 0 1\n0 0 0", want: "1>2/1>3/2>3", note: "matrix"},
	{text: "3\n0 1 1\n0 0 1\n0 0 0", want: "1>2/1>3/2>3", note: "matrix"},
	{text: ",a,b,c\na,,1,1\nb,,,1\nc,,,", want: abc, note: "matrix"},
	{text: "a b c\n0 1 1\n0 0 1\n0 0 0", want: abc, note: "matrix"},
	{text: "/* x */ strict digraph G\n{ node [shape=box]; a -> {b c}; \"b\":n -> c [label=<<b>--</b>>] } // end", want: abc},
	{text: "DIGRAPH { subgraph s { b; c } a -> subgraph s {}; b -> c; z }", want: abc + "/z"},
	{text: "digraph { \"a\" + \"1\" -> \"q\\\"\\\\\" }", want: `a1>q"\`},
	{text: "digraph { b -> a [dir=back]; a -> c; b -> c; c -> a [style=invis] }", want: abc, note: "arrowheads"},
}

func TestReadable(t *testing.T) {
	for _, c := range readable {
		c.options.Flags = true
		g, notes, err := graphfile.Read(strings.NewReader(c.text), c.options)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if all := strings.Join(notes, "\n"); moves(g) != c.want || !strings.Contains(all, c.note) || c.note == "" && all != "" {
			t.Errorf("%q: got %q with notes %q; want %q with %q", c.text, moves(g), all, c.want, c.note)
		}
	}
}

var refused = []struct {
	text   string
	line   int
	reason string
}{
	{"", 0, "no moves"},
	{"from,to\n", 0, "no moves"},
	{"from,to\na,b\n,c", 3, "no position to move from"},
	{"from,to\na,b\nc\nb,c", 3, "one cell"},
	{"from,to\na,b\na,\n", 3, "leads nowhere"},
	{"from,to\na,b\nb,c,d", 3, "header has 2"},
	{"from,to\na,b\nb,\"c\n", 3, "never closed"},
	{"from,to\n\"a\nb\",c\n,d", 4, "no position"},
	{"Source,Target,Type\na,b,Undirected", 2, "direction"},
	{"a\nb\nc", 1, "needs two"},
	{"a-b\nb-c", 1, "--separator"},
	{"a -- b\nb -- c", 1, "direction"},
	{"a b c\nd e f", 1, "--input adjacency"},
	{"a b\nb c\nMade by me", 3, "--input adjacency"},
	{"a far left\na b\nb c", 1, "needs quotes"},
	{"a b\nb c\nc d\nd,e", 4, "another separator"},
	{"a -> b\nb c\nc -> d", 2, "no arrow"},
	{"a -> b\n-> c", 2, "no position"},
	{"1,2 -> 0,2", 1, "--separator"},
	{"3\n1 2\n2 3", 1, "--skip 1"},
	{"99999999999 1\n1 2", 1, "limit"},
	{"graph { a -- b }", 1, "direction"},
	{"graph { a }", 0, "direction"},
	{"graph { a -> b }", 0, "the graph is undirected"},
	{"digraph { a -> b [dir=none] }", 0, "direction"},
	{"digraph {\na -> \n}", 3, "not valid DOT"},
	{"digraph {\n“a” -> b }", 2, "plain quotes"},
	{"digraph { 2a -> b }", 1, "needs quotes"},
	{"digraph { a } digraph { b }", 0, "2 graphs"},
	{"digraph " + strings.Repeat("{", 1000), 1, "nested"},
	{"PK\x03\x04", 0, "save the sheet as CSV"},
	{"a b\n\x01\x02", 2, "control character"},
	{`{"a": ["b"]}`, 0, "JSON"},
	{"<?xml version=\"1.0\"?>", 0, "XML"},
	{"1 start\n2 end\n#\n1 2", 0, "Trivial Graph Format"},
	{"a:\n  - b\n  - c\n", 0, "YAML"},
	{"graph TD\nA[x] --> B", 0, "Mermaid"},
}

func TestRefused(t *testing.T) {
	for _, c := range refused {
		g, _, err := graphfile.Read(strings.NewReader(c.text), options{Flags: true})
		if e := new(graphfile.Error); err == nil {
			t.Errorf("%q was read as %s", c.text, moves(g))
		} else if !errors.As(err, &e) || e.Line != c.line || !strings.Contains(e.Reason, c.reason) {
			t.Errorf("%.40q: %v; want line %d and %q", c.text, err, c.line, c.reason)
		}
	}
	for _, o := range []options{{Input: "x"}, {Header: "x"}, {Names: "x"}, {Encoding: "x"}, {Separator: "ab"}, {Columns: "1"}, {Columns: "0,1"}, {Skip: -1}} {
		if _, _, err := graphfile.Read(strings.NewReader("a b"), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		name     string // empty if the file tells
		enc      encoding.Encoding
		from, to string
	}{
		{"", unicode.UTF8BOM, "起點", "é"},
		{"", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "起點", "é"},
		{"", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "起點", "é"},
		{"", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "起點", "é"},
		{"", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "起點", "é"},
		{"", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "起點", "é"},
		{"big5", traditionalchinese.Big5, "起點", "左"},
		{"gbk", simplifiedchinese.GBK, "起点", "左"},
		{"shift_jis", japanese.ShiftJIS, "はじめ", "左"},
		{"euc-kr", korean.EUCKR, "시작", "끝"},
		{"windows-1252", charmap.Windows1252, "début", "arrivée"},
		{"windows-1251", charmap.Windows1251, "старт", "конец"},
	} {
		text, err := c.enc.NewEncoder().String("from,to\r\n" + c.from + "," + c.to + "\r\n")
		if err != nil {
			t.Fatal(err)
		}
		if c.name != "" {
			_, _, err := graphfile.Read(strings.NewReader(text), options{Flags: true})
			if want := fmt.Sprintf("--encoding %s it reads \"%s,%s\"", c.name, c.from, c.to); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v; want %s", err, want)
			}
		}
		if g, _, err := graphfile.Read(strings.NewReader(text), options{Encoding: c.name}); err != nil || moves(g) != c.from+">"+c.to {
			t.Errorf("%v: %v, %v", c.enc, g, err)
		}
	}
}

func TestUsersFiles(t *testing.T) {
	const one = "left>end/right>left/start>end/start>left/start>right"
	for file, want := range map[string]string{
		"edges.txt": one, "arrows.txt": one, "adjacency.txt": one, "excel-semicolon.csv": one, "excel-unicode.txt": one, "graph.dot": one,
		"judge.txt": "1>2/1>3/1>4/2>4/3>2/5", "cycle.txt": "a>b/b>a/c>a/c>d/e>c", "markup.csv": "<b>x</b> & y>=1+1",
		"excel-big5.csv": `Options{Encoding: "big5"} it reads "起點,左"`, "undirected.dot": "no direction", "short-row.csv": "line 3",
	} {
		g, _, err := graphfile.ReadFile("testdata/"+file, options{})
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && moves(g) != want {
			t.Errorf("%s: %v, %v; want %s", file, g, err, want)
		}
	}
}

// roundTrip checks that g comes back from what the package writes.
func roundTrip(t *testing.T, g *gamelib.Graph) {
	t.Helper()
	texts := []string{graphfile.DOT(g, g.Names()), graphfile.CSV(g)}
	for _, name := range g.Names() {
		if strings.Contains(name, "```") {
			return
		}
		if name != strings.TrimSpace(name) {
			texts = texts[:1] // only DOT keeps the spaces around a name
		}
	}
	for _, text := range texts {
		if back, _, err := graphfile.Read(strings.NewReader(text), options{Names: "exact"}); err != nil || moves(back) != moves(g) {
			t.Fatalf("%q came back from\n%s\nas %v, %v", moves(g), text, back, err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	pieces := strings.Fields(`a b 1 0 from to " ' , ; : -> - # ( ) [ { } \ = | // 左 “ <b> digraph`)
	pieces = append(pieces, " ", "\n", "\t")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		g := gamelib.NewGraph()
		for range 1 + rng.IntN(4) {
			name := ""
			for strings.TrimSpace(name) == "" || rng.IntN(2) == 0 {
				name += pieces[rng.IntN(len(pieces))]
			}
			g.Node(strings.TrimSpace(name))
		}
		for range rng.IntN(5) {
			g.Link(rng.IntN(g.Len()), rng.IntN(g.Len()))
		}
		roundTrip(t, g)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readable {
		f.Add(c.text, uint8(0))
	}
	for i, c := range refused {
		f.Add(c.text, uint8(i))
	}
	choices := []options{{}, {}, {}, {Input: "edges"}, {Input: "adjacency"}, {Input: "judge"}, {Input: "matrix"}, {Input: "dot"}, {Input: "csv"},
		{Header: "yes"}, {Header: "no"}, {Columns: "2,3"}, {Columns: "a,b"}, {Skip: 2}, {Names: "loose"}, {Separator: "space"}, {Encoding: "big5"}}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		g, _, err := graphfile.Read(strings.NewReader(text), choices[int(choice)%len(choices)])
		if err != nil && !errors.As(err, new(*graphfile.Error)) {
			t.Fatalf("an error of type %T: %v", err, err)
		}
		if err == nil && g.Len() < 1000 {
			roundTrip(t, g)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, edges := range []int{1e6, 1e7} {
		b.Run(fmt.Sprint(edges), func(b *testing.B) {
			var text strings.Builder
			for i := range edges {
				fmt.Fprintf(&text, "p%d,p%d\n", i/4+4, i/4+i%4)
			}
			for b.Loop() {
				if g, _, err := graphfile.Read(strings.NewReader(text.String()), options{}); err != nil || g.Edges() != edges {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*edges), "ns/edge")
		})
	}
}

func ExampleRead() {
	g, notes, err := graphfile.Read(strings.NewReader("3 2\n1 2\n2 3\n"), graphfile.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(notes[0])
	fmt.Println(g.Values())
	fmt.Print(graphfile.CSV(g))
	// Output:
	// line 1: "3 2" was read as 3 positions, numbered from 1, and 2 moves; Options{Input: "edges"} reads it as a move
	// [0 1 0]
	// from,to
	// 1,2
	// 2,3
}
