package scene

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

// installed is the machine's fonts. It is consulted only for a character that
// a label's own font lacks.
var installed shelf

// A shelf finds a font for a character among the font files in some folders.
type shelf struct {
	mu      sync.Mutex
	listed  bool
	files   []string
	open    []*sfnt.Font
	handles []*os.File // stay open, since glyphs are read on demand
	lacking map[rune]bool
}

func fontFolders() []string {
	home, _ := os.UserHomeDir() // without one, only the system's folders are found
	switch runtime.GOOS {
	case "js":
		return nil
	case "windows":
		return []string{filepath.Join(os.Getenv("WINDIR"), "Fonts"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft", "Windows", "Fonts")}
	case "darwin":
		return []string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library", "Fonts")}
	}
	folders := []string{filepath.Join(home, ".fonts"),
		filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "fonts")}
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		folders = append(folders, filepath.Join(dir, "fonts"))
	}
	return folders
}

// rank puts plain sans-serif fonts of wide coverage first.
func rank(path string) int {
	preferred := []string{
		"dejavusans.", "notosanscjk-regular", "notosanscjksc-regular", "sourcehansans-regular", "wqy", "droidsansfallback",
		"pingfang", "hiragino sans gb", "stheiti", "arial unicode", "msyh.", "msjh.", "seguisym", "simsun", "regular", "",
	}
	name := strings.ToLower(filepath.Base(path))
	return slices.IndexFunc(preferred, func(p string) bool { return strings.Contains(name, p) })
}

func (s *shelf) list(folders []string) {
	s.listed, s.lacking = true, map[rune]bool{}
	for _, dir := range folders {
		// A folder that cannot be read has no fonts to offer.
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			switch strings.ToLower(filepath.Ext(path)) {
			case ".ttf", ".otf", ".ttc", ".otc":
				// macOS's LastResort has a placeholder for every character.
				if !strings.Contains(path, "LastResort") {
					s.files = append(s.files, path)
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(s.files, func(a, b string) int { return rank(a) - rank(b) })
}

// find returns a font with an outline for r, or nil.
func (s *shelf) find(r rune) (*sfnt.Font, sfnt.GlyphIndex) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed {
		s.list(fontFolders())
	}
	if s.lacking[r] {
		return nil, 0
	}
	for _, f := range s.open {
		if g := drawable(f, r); g != 0 {
			return f, g
		}
	}
	for i, path := range s.files {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		if fonts, err := sfnt.ParseCollectionReaderAt(file); err == nil {
			if f, err := fonts.Font(0); err == nil {
				if g := drawable(f, r); g != 0 {
					s.open, s.handles, s.files = append(s.open, f), append(s.handles, file), slices.Delete(s.files, i, i+1)
					return f, g
				}
			}
		}
		_ = file.Close() // it was only read
	}
	s.lacking[r] = true
	return nil, 0
}

// drawable returns r's glyph in f, or 0 if it has none or only a bitmap.
func drawable(f *sfnt.Font, r rune) sfnt.GlyphIndex {
	var buf sfnt.Buffer
	g, err := f.GlyphIndex(&buf, r)
	if err != nil || g == 0 {
		return 0
	}
	if _, err := f.LoadGlyph(&buf, g, unit, nil); err != nil {
		return 0
	}
	return g
}
