package graphfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// A charset is an encoding that [Options.Encoding] can name.
type charset struct {
	names string // the usual name, then its aliases
	enc   encoding.Encoding
	// mark is the byte-order mark, for the encodings that have one.
	mark string
	// everyday reports whether two bytes encode one of the common characters
	// of a double-byte encoding.
	everyday func(lead, trail byte) bool
}

func (c charset) name() string { return strings.Fields(c.names)[0] }

func charsets() []charset {
	return []charset{
		{names: "utf-8 utf-8-sig ascii", enc: utf.UTF8, mark: "\xef\xbb\xbf"},
		{names: "utf-32le utf-32", enc: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), mark: "\xff\xfe\x00\x00"},
		{names: "utf-32be", enc: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), mark: "\x00\x00\xfe\xff"},
		{names: "utf-16le utf-16", enc: utf.UTF16(utf.LittleEndian, utf.IgnoreBOM), mark: "\xff\xfe"},
		{names: "utf-16be", enc: utf.UTF16(utf.BigEndian, utf.IgnoreBOM), mark: "\xfe\xff"},
		{names: "gbk gb2312 gb18030 cp936", enc: simplifiedchinese.GB18030,
			everyday: func(a, b byte) bool { return a >= 0xb0 && a <= 0xd7 && b >= 0xa1 }},
		{names: "big5 cp950", enc: traditionalchinese.Big5,
			everyday: func(a, _ byte) bool { return a >= 0xa4 && a <= 0xc6 }},
		{names: "shift_jis sjis cp932", enc: japanese.ShiftJIS,
			everyday: func(a, _ byte) bool { return a >= 0x82 && a <= 0x98 }},
		{names: "euc-kr cp949", enc: korean.EUCKR,
			everyday: func(a, b byte) bool { return a >= 0xb0 && a <= 0xc8 && b >= 0xa1 }},
		{names: "euc-jp", enc: japanese.EUCJP,
			everyday: func(a, _ byte) bool { return a == 0xa4 || a == 0xa5 || a >= 0xb0 && a <= 0xcf }},
		{names: "windows-1252 cp1252 latin1 l1 iso-8859-1 iso-ir-100", enc: charmap.Windows1252},
		{names: "windows-1251 cp1251", enc: charmap.Windows1251},
		{names: "windows-1250 cp1250", enc: charmap.Windows1250},
		{names: "windows-1253 cp1253", enc: charmap.Windows1253},
		{names: "windows-1254 cp1254", enc: charmap.Windows1254},
		{names: "windows-1255 cp1255", enc: charmap.Windows1255},
		{names: "windows-1256 cp1256", enc: charmap.Windows1256},
		{names: "windows-1257 cp1257", enc: charmap.Windows1257},
		{names: "windows-874 cp874", enc: charmap.Windows874},
		{names: "iso-8859-2 latin2", enc: charmap.ISO8859_2},
		{names: "iso-8859-15 latin9", enc: charmap.ISO8859_15},
		{names: "koi8-r", enc: charmap.KOI8R},
		{names: "macintosh mac-roman", enc: charmap.Macintosh},
		{names: "cp437", enc: charmap.CodePage437},
		{names: "cp850", enc: charmap.CodePage850},
		{names: "cp866", enc: charmap.CodePage866},
	}
}

func findCharset(name string) (charset, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	var known []string
	for _, c := range charsets() {
		for alias := range strings.FieldsSeq(c.names) {
			if strings.EqualFold(plain(alias), plain(name)) {
				return c, nil
			}
		}
		known = append(known, c.name())
	}
	return charset{}, fmt.Errorf("unknown encoding %q; choose from %s", name, strings.Join(known, ", "))
}

// decode turns a file's bytes into text. A byte-order mark outranks the
// option. A legacy encoding is never guessed, since a wrong guess garbles names.
func (r *reader) decode(data []byte) (string, error) {
	for _, kind := range [][2]string{
		{"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV"},
		{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
		{"\x1f\x8b", "compressed with gzip; unpack it first"},
		{"%PDF-", "a PDF document"},
		{"\x89PNG", "a picture"},
		{"\xff\xd8\xff", "a picture"},
		{`{\rtf`, "rich text; save it as plain text"},
	} {
		if bytes.HasPrefix(data, []byte(kind[0])) {
			return "", errorAt(0, "the file is not a list of moves: it is %s", kind[1])
		}
	}
	name := r.Encoding
	for _, c := range charsets() {
		if c.mark != "" && bytes.HasPrefix(data, []byte(c.mark)) {
			name, data = c.name(), data[len(c.mark):]
			break
		}
	}
	if name == "" {
		name = unmarked(data)
		// Text that is valid UTF-8 is hardly ever anything else, whatever it says.
		if name == "utf-8" && !utf8.Valid(data) {
			if declared, err := findCharset(declaredCharset(data)); err == nil {
				name = declared.name()
			}
		}
	}
	c, err := findCharset(name)
	if err != nil {
		return "", err
	}
	if c.name() == "utf-8" {
		if !utf8.Valid(data) {
			return "", r.notUTF8(data)
		}
		return string(data), nil
	}
	text, err := c.enc.NewDecoder().Bytes(data)
	if err != nil {
		return "", errorAt(0, "the text is not %s: %v", c.name(), err)
	}
	if i := bytes.IndexRune(text, utf8.RuneError); i >= 0 {
		return "", errorAt(1+bytes.Count(text[:i], []byte("\n")), "the text is not %s; name its encoding with %s",
			c.name(), r.option("encoding", "NAME"))
	}
	return string(text), nil
}

// unmarked tells UTF-16 without a byte-order mark from UTF-8, by the zero
// bytes that its separators and line ends have all on one side.
func unmarked(data []byte) string {
	head := data[:min(len(data), 4096)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case len(data)%2 != 0 || zeros[0]+zeros[1] <= len(head)/10:
	case zeros[1] > 4*zeros[0]:
		return "utf-16le"
	case zeros[0] > 4*zeros[1]:
		return "utf-16be"
	}
	return "utf-8"
}

// notUTF8 shows the first line that is not UTF-8 in the likeliest encodings.
func (r *reader) notUTF8(data []byte) error {
	at := 0
	for {
		c, size := utf8.DecodeRune(data[at:])
		if c == utf8.RuneError && size <= 1 {
			break
		}
		at += size
	}
	start := bytes.LastIndexAny(data[:at], "\r\n") + 1
	line := 1 + max(bytes.Count(data[:start], []byte("\n")), bytes.Count(data[:start], []byte("\r")))
	sample := data[start:min(len(data), start+1<<14)]
	if end := bytes.LastIndexAny(sample, "\r\n"); end > 0 {
		sample = sample[:end]
	}
	type reading struct {
		hint  string
		score float64
	}
	var readings []reading
	for _, c := range charsets() {
		text, err := c.enc.NewDecoder().String(string(sample))
		if c.mark != "" || err != nil || strings.ContainsRune(text, utf8.RuneError) {
			continue
		}
		first, _, _ := strings.Cut(strings.ReplaceAll(text, "\r", "\n"), "\n")
		hint := fmt.Sprintf("with %s it reads %s", r.option("encoding", c.name()), quote(first))
		readings = append(readings, reading{hint, c.likeness(sample, text)})
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return int(1000 * (b.score - a.score)) })
	message := "the text is not UTF-8; save it as UTF-8, or name its encoding:"
	for _, guess := range readings[:min(3, len(readings))] {
		message += "\n  " + guess.hint
	}
	return errorAt(line, "%s", message)
}

// likeness is the share of the non-ASCII characters that look like ordinary
// writing when data is decoded to text.
func (c charset) likeness(data []byte, text string) float64 {
	good, all := 0.0, 0.0
	if c.everyday != nil {
		for i := 0; i+1 < len(data); i++ {
			if data[i] >= 0x80 {
				if all++; c.everyday(data[i], data[i+1]) {
					good++
				}
				i++
			}
		}
		return good / max(all, 1)
	}
	// Accented letters stand among plain ones; other alphabets keep apart from them.
	plain := func(c rune) bool { return c < utf8.RuneSelf && unicode.IsLetter(c) }
	runes := []rune(" " + text + " ")
	for i, c := range runes {
		if c >= utf8.RuneSelf {
			if all++; unicode.IsLetter(c) && unicode.Is(unicode.Latin, c) == (plain(runes[i-1]) || plain(runes[i+1])) {
				good++
			}
		}
	}
	return 0.9 * good / max(all, 1)
}
