package session

import (
	"bytes"
	"errors"
	"fmt"
	goimporter "go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/grundybook/grundybook/kernel/internal/bindings"
	"github.com/grundybook/grundybook/kernel/internal/check"
)

// importer finds the types of built-in packages in the program itself, and
// asks the toolchain for any others.
type importer struct {
	session  *Session
	fset     *token.FileSet
	packages map[string]*types.Package // with those that are only partly known
	complete map[string]*types.Package
}

func newImporter(s *Session) *importer {
	return &importer{s, token.NewFileSet(), map[string]*types.Package{}, map[string]*types.Package{"unsafe": types.Unsafe}}
}

func (im *importer) Guess(name string) string { return bindings.Known()[name] }

func (im *importer) Import(path string) (pkg *types.Package, err error) {
	switch {
	case im.complete[path] != nil:
		return im.complete[path], nil
	case bindings.Has(path):
		pkg, err = bindings.Import(im.fset, im.packages, path)
	case path == "C":
		err = errors.New("cgo is not available in a cell; put it in a package beside the notebook")
	case path == "" || strings.Contains("/"+path+"/", "/internal/"):
		err = fmt.Errorf("use of package %q not allowed", path)
	case im.session.compiled == nil:
		err = &check.Unsupported{Construct: "package " + path}
	default:
		pkg, err = im.export(path)
	}
	if err == nil {
		im.complete[path] = pkg
	}
	return pkg, err
}

// export reads the toolchain's export data with the toolchain's own reader,
// which is the only one sure to understand it, and then merges it with ours.
func (im *importer) export(path string) (*types.Package, error) {
	file, err := im.session.options.Compiler.Export(im.session.ctx, path)
	if err != nil {
		return nil, err
	}
	open := func(string) (io.ReadCloser, error) { return os.Open(file) }
	pkg, err := goimporter.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, nil, pkg); err != nil {
		return nil, err
	}
	return bindings.Read(&data, im.fset, im.packages, path)
}
