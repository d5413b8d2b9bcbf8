// For each line of input, prints the type errors of the module in the current folder, with its tests.
// The standard library is read once.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var positions = token.NewFileSet()
var standard = importer.ForCompiler(positions, "source", nil)

type module struct {
	name    string
	checked map[string]*types.Package
}

func (m module) Import(name string) (*types.Package, error) {
	folder, isOwn := strings.CutPrefix(name+"/", m.name+"/")
	if !isOwn {
		if first, _, _ := strings.Cut(name, "/"); strings.Contains(first, ".") {
			return nil, fmt.Errorf("dependencies are not read")
		}
		return standard.Import(name)
	}
	if _, isStarted := m.checked[name]; !isStarted {
		m.checked[name] = nil
		found, _ := build.ImportDir(path.Clean(folder), 0)
		m.checked[name] = m.check(name, found.Dir, append(found.GoFiles, found.TestGoFiles...))
	}
	return m.checked[name], nil
}

func (m module) check(name, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, each := range names {
		file, err := parser.ParseFile(positions, path.Join(folder, each), nil, parser.SkipObjectResolution)
		if err != nil {
			fmt.Printf("%s\t0\tsyntax\t%v\n", path.Join(folder, each), err)
		}
		files = append(files, file)
	}
	config := types.Config{Importer: m, Error: func(err error) {
		found := err.(types.Error)
		at := positions.Position(found.Pos)
		fmt.Printf("%s\t%d\ttypes\t%q\n", at.Filename, at.Line, found.Msg)
	}}
	checked, _ := config.Check(name, positions, files, nil)
	return checked
}

func main() {
	manifest, _ := os.ReadFile("go.mod")
	name := string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])
	for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println() {
		m := module{name, map[string]*types.Package{}}
		filepath.WalkDir(".", func(folder string, entry fs.DirEntry, _ error) error {
			if entry.Name() == ".git" {
				return fs.SkipDir
			}
			if found, err := build.ImportDir(folder, 0); err == nil {
				m.Import(path.Join(name, filepath.ToSlash(folder)))
				m.check(found.Name+"_test", folder, found.XTestGoFiles)
			}
			return nil
		})
	}
}
