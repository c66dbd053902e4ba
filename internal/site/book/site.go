package book

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grundybook/grundybook/internal/site/crossref"
	"github.com/grundybook/grundybook/internal/site/notebook"
)

//go:embed assets third_party/codemirror/codemirror.min.js third_party/codemirror/LICENSE
//go:embed third_party/mathjax/fonts third_party/mathjax/LICENSE
var assets embed.FS

//go:embed third_party/mathjax/mathjax.min.js.gz
var mathJax []byte

//go:embed page.html
var pageTemplate string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(pageTemplate))
})

// A view is what the templates see.
type view struct {
	*chapter
	Book, Lang     string
	Chapters       []*chapter
	Previous, Next *chapter
	Front, Whole   bool
	Slides, OnDeck bool
	// Version changes with the assets, so that no browser mixes old and new.
	Version string
	live    *liveBook // nil unless readers can run the cells
}

func (b *Builder) render(site *Site, chapters []*chapter, engine map[string][]byte) error {
	if chapters[0].Name != frontPage {
		front := &chapter{Name: frontPage, nb: &notebook.Notebook{}}
		chapters = append([]*chapter{front}, chapters...)
	}
	pages := map[string]string{}
	for _, c := range chapters {
		if c.path != "" {
			pages[stem(absolute(c.path))] = c.Name
		}
	}
	v := view{Lang: cmp.Or(b.Lang, "en"), Chapters: chapters[1:], Slides: b.Slides}
	var leaks []error
	var refs []*crossref.Page
	for i, number := range chapterNumbers(chapters) {
		c := chapters[i]
		leaks = append(leaks, (&pageMaker{chapter: c, builder: b, site: site, pages: pages, live: engine != nil}).render())
		c.refs.Chapter = number
		refs = append(refs, &c.refs)
	}
	if err := errors.Join(leaks...); err != nil {
		return err
	}
	crossref.Resolve(refs)
	for _, c := range chapters {
		c.assemble()
	}
	v.Book = cmp.Or(b.Title, chapters[0].Title)
	if v.Book == "" && len(v.Chapters) == 1 {
		v.Book = v.Chapters[0].Title
	}
	v.Book = cmp.Or(v.Book, "Lecture notes")

	if err := b.addAssets(site, engine); err != nil {
		return err
	}
	var err error
	if v.live, err = newLiveBook(site, chapters, engine); err != nil {
		return err
	}
	var versions []byte
	for _, name := range slices.Sorted(maps.Keys(site.Files)) {
		if strings.HasPrefix(name, "assets/") {
			versions = append(versions, digest(site.Files[name])...)
		}
	}
	v.Version = digest(versions)[:8]
	for i, c := range chapters {
		v.chapter, v.Front, v.Previous, v.Next = c, i == 0, nil, nil
		if i > 0 {
			v.Previous = chapters[i-1]
		}
		if i+1 < len(chapters) {
			v.Next = chapters[i+1]
		}
		if err := addPage(site, v, pages); err != nil {
			return fmt.Errorf("%s: %w", c.path, err)
		}
	}
	if err := addPlayground(site, v); err != nil {
		return err
	}
	if err := addWholeBook(site, v, chapters, refs); err != nil {
		return err
	}
	site.Files["assets/search-index.js"], err = searchIndex(chapters)
	return err
}

// numberInName matches the 4 of 04-nim and the 6b of 06b-sums.
var numberInName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`0*(\d+)(?:([a-z])(?:[^A-Za-z]|$))?`)
})

// chapterNumbers returns what goes before the numbers of each page's theorems:
// the number in its file's name, if those tell the pages apart, or else its place.
// The front page has none, nor has a book of one page with no number.
func chapterNumbers(chapters []*chapter) []string {
	numbers, usable := make([]string, len(chapters)), true
	for i := 1; i < len(chapters); i++ {
		if m := numberInName().FindStringSubmatch(chapters[i].Name); m != nil {
			usable = usable && len(m[1]) < 3 && !slices.Contains(numbers, m[1]+m[2])
			numbers[i] = m[1] + m[2]
		}
	}
	if usable && (len(chapters) <= 2 || strings.Join(numbers, "") != "") {
		return numbers
	}
	for i := 1; i < len(chapters); i++ {
		numbers[i] = fmt.Sprint(i)
	}
	return numbers
}

// wholeBook is the page that holds all the others. No notebook's page has a dot in its name.
const wholeBook = "book.print.html"

// addWholeBook adds the whole book as one document, with its contents.
func addWholeBook(site *Site, v view, chapters []*chapter, refs []*crossref.Page) error {
	var joined []*chapter
	for _, c := range chapters {
		j := &chapter{Name: c.refs.File, Title: c.Title, TitleHTML: c.TitleHTML, Macros: c.Macros}
		j.Body = template.HTML(crossref.Join(refs, &c.refs, string(c.Body)))
		for _, s := range c.Sections {
			j.Sections = append(j.Sections, link{"#" + strings.Replace(s.URL, "#", "~", 1), s.Text})
		}
		joined = append(joined, j)
	}
	v.chapter, v.Chapters, v.Front, v.Whole, v.live = joined[0], joined[1:], true, true, nil
	return v.write(site, wholeBook, "whole")
}

// write adds a file to the site in one of the templates' layouts.
func (v view) write(site *Site, file, layout string) error {
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, layout, v)
	site.Files[file] = shareScripts(page.Bytes())
	return err
}

// addPage adds a chapter's page, its deck and its notebook.
func addPage(site *Site, v view, pages map[string]string) error {
	if err := v.write(site, v.Name+".html", "page"); err != nil {
		return err
	}
	if v.OnDeck = v.Slides && !v.Front; v.OnDeck {
		if err := v.write(site, v.Name+".slides.html", "deck"); err != nil {
			return err
		}
	}
	if !v.HasCode {
		return nil
	}
	download := &notebook.Notebook{Metadata: v.nb.Metadata, Cells: slices.Clone(v.nb.Cells)}
	for i, id := range v.nb.IDs() {
		c := &download.Cells[i]
		c.ID, c.Count, c.Outputs = id, 0, nil
	}
	download.LinkToIPYNB(func(target string) bool {
		return pages[absolute(filepath.Join(filepath.Dir(v.path), target))] == target
	})
	download.AttachImages(func(path string) []byte { return v.files[path] })
	if v.refs.Borrowed != nil && strings.Contains(string(v.Body), `class="math`) {
		source := "$" + strings.Join(v.refs.Borrowed, "\n") + "$"
		download.Cells = slices.Insert(download.Cells, 0, notebook.Cell{Type: notebook.Markdown, Source: source})
	}
	name := "download/" + v.Name + ".ipynb"
	var err error
	site.Files[name], err = download.Encode(name)
	return err
}

// addAssets adds the styles, scripts and fonts that the options call for.
func (b *Builder) addAssets(site *Site, engine map[string][]byte) error {
	site.Files[".nojekyll"] = nil // or GitHub Pages would turn exported .md tables into pages
	// Packed, it is small on a host that does not compress; in a script, it loads from a file too.
	site.Files["assets/mathjax/packed.bin"] = mathJax
	packed := base64.StdEncoding.EncodeToString(mathJax)
	site.Files["assets/mathjax/packed.js"] = fmt.Appendf(nil, "window.packedMathJax = %q;\n", packed)
	for name, data := range engine {
		site.Files["assets/live/"+name] = data
	}
	for _, folder := range []struct {
		from, to string
		wanted   bool
	}{
		{"assets/page", "assets", true},
		{"third_party/mathjax", "assets/mathjax", true},
		{"assets/slides", "assets", b.Slides},
		{"assets/live", "assets/live", engine != nil},
		{"third_party/codemirror", "assets/codemirror", engine != nil},
	} {
		if !folder.wanted {
			continue
		}
		err := fs.WalkDir(assets, folder.from, func(name string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() {
				site.Files[folder.to+strings.TrimPrefix(name, folder.from)], err = assets.ReadFile(name)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, name := range []string{"assets/book.js", "assets/math.js", "assets/paper.js"} {
		site.Files[name] = appendCode(nil, site.Files[name])
	}
	return nil
}

// searchIndex is a script, since a page opened from a file may not fetch JSON.
func searchIndex(chapters []*chapter) ([]byte, error) {
	type entry struct {
		URL     string `json:"url"`
		Chapter string `json:"chapter"`
		Title   string `json:"title"`
		Text    string `json:"text"`
	}
	entries := []entry{}
	for _, c := range chapters {
		for _, s := range c.page.Sections {
			e := entry{c.Name + ".html", c.Title, cmp.Or(s.Title, c.Title), strings.Join(strings.Fields(s.Text), " ")}
			if s.ID != "" {
				e.URL += "#" + s.ID
			}
			if s.Level > 0 || e.Text != "" {
				entries = append(entries, e)
			}
		}
	}
	encoded, err := json.Marshal(entries)
	return fmt.Appendf(nil, "window.searchIndex = %s;\n", encoded), err
}
