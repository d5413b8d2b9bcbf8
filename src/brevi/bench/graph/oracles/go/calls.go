// Prints, for each call in the listed files, where go/types says that it goes.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type target struct {
	File      string `json:"file"`
	Name      string `json:"name"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line"`
	DocLine   int    `json:"doc_line"`
}

type site struct {
	File      string   `json:"file"`
	Name      string   `json:"name"`
	Line      int      `json:"line"`
	StartLine int      `json:"start_line"`
	Status    string   `json:"status"`
	Targets   []target `json:"targets,omitempty"`
	Overrides []target `json:"overrides,omitempty"`
}

// A folder's files: the package, its own tests, and the tests of its external package.
type folder struct{ files, tests, outside []*ast.File }

var (
	positions = token.NewFileSet()
	standard  = importer.ForCompiler(positions, "source", nil)
	folders   = map[string]*folder{}
	order     []string
	modules   = map[string]string{} // a module's path to its folder
	imported  = map[string]*types.Package{}
	isOurs    = map[string]bool{}
	docLines  = map[token.Pos]int{}
	named     []*types.Named
	info      = &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
)

func main() {
	root, listing := os.Args[len(os.Args)-2], os.Args[len(os.Args)-1]
	for _, file := range strings.Split(read(listing), "\n") {
		load(root, file)
	}
	for _, dir := range order {
		f := folders[dir]
		whole := check(dir, slices.Concat(f.files, f.tests), info, project{})
		check(dir+"_test", f.outside, info, project{dir, whole})
	}
	for _, object := range info.Defs {
		if name, ok := object.(*types.TypeName); ok {
			if t, ok := name.Type().(*types.Named); ok && !types.IsInterface(t) {
				named = append(named, t)
			}
		}
	}
	out := json.NewEncoder(os.Stdout)
	for _, dir := range order {
		f := folders[dir]
		for _, file := range slices.Concat(f.files, f.tests, f.outside) {
			ast.Inspect(file, func(node ast.Node) bool {
				if call, ok := node.(*ast.CallExpr); ok {
					if found := judge(call); found != nil {
						out.Encode(found)
					}
				}
				return true
			})
		}
	}
}

func read(file string) string {
	data, _ := os.ReadFile(file)
	return string(data)
}

func load(root, file string) {
	dir, name := path.Dir(file), path.Base(file)
	text := read(filepath.Join(root, file))
	if name == "go.mod" {
		if found := regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`).FindStringSubmatch(text); found != nil {
			modules[found[1]] = dir
		}
		return
	}
	platform := build.Default
	platform.GOOS, platform.GOARCH = "linux", "amd64"
	if built, _ := platform.MatchFile(filepath.Join(root, dir), name); !built {
		return
	}
	tree, _ := parser.ParseFile(positions, file, text, parser.ParseComments)
	if tree == nil {
		return
	}
	isOurs[file] = true
	for _, declaration := range tree.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Doc != nil {
			docLines[function.Name.Pos()] = place(function.Doc.Pos()).Line
		}
	}
	if folders[dir] == nil {
		folders[dir], order = &folder{}, append(order, dir)
	}
	switch f := folders[dir]; {
	case !strings.HasSuffix(name, "_test.go"):
		f.files = append(f.files, tree)
	case strings.HasSuffix(tree.Name.Name, "_test"):
		f.outside = append(f.outside, tree)
	default:
		f.tests = append(f.tests, tree)
	}
}

// A project imports packages. For an external test, the one under test has its own tests too.
type project struct {
	dir       string
	underTest *types.Package
}

func (p project) Import(name string) (*types.Package, error) {
	dir, longest := "", -1
	for module, at := range modules {
		if rest, ok := strings.CutPrefix(name+"/", module+"/"); ok && len(module) > longest {
			dir, longest = path.Join(at, rest), len(module)
		}
	}
	switch {
	case folders[dir] != nil && dir == p.dir:
		return p.underTest, nil
	case folders[dir] != nil:
		if _, begun := imported[dir]; !begun {
			imported[dir] = nil // ends a cycle
			imported[dir] = check(dir, folders[dir].files, nil, project{})
		}
		return imported[dir], nil
	case strings.Contains(strings.Split(name, "/")[0], "."):
		return nil, os.ErrNotExist
	}
	return standard.Import(name)
}

func check(name string, files []*ast.File, into *types.Info, from project) *types.Package {
	config := types.Config{Importer: from, FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(name, positions, files, into)
	return checked
}

func judge(call *ast.CallExpr) *site {
	callee := ast.Unparen(call.Fun)
	switch generic := callee.(type) {
	case *ast.IndexExpr:
		callee = generic.X
	case *ast.IndexListExpr:
		callee = generic.X
	}
	name, _ := callee.(*ast.Ident)
	status := "unknown"
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		name = selector.Sel
		if qualifier, ok := selector.X.(*ast.Ident); ok {
			if _, isPackage := info.Uses[qualifier].(*types.PkgName); isPackage {
				status = "external"
			}
		}
	}
	if name == nil {
		return nil
	}
	at := place(name.Pos())
	found := &site{File: at.Filename, Name: name.Name, Line: at.Line, StartLine: place(call.Pos()).Line, Status: status}
	switch object := info.Uses[name]; object.(type) {
	case nil:
	case *types.TypeName:
		return nil // a conversion
	case *types.Var:
		found.Status, found.Targets = "indirect", declared(object)
	default:
		found.Status = "external"
		if found.Targets = declared(object); found.Targets != nil {
			found.Status, found.Overrides = "internal", implementations(object)
		}
	}
	return found
}

func place(position token.Pos) token.Position { return positions.PositionFor(position, false) }

func declared(object types.Object) []target {
	at := place(object.Pos())
	if !isOurs[at.Filename] {
		return nil
	}
	return []target{{at.Filename, object.Name(), at.Line, at.Line, docLines[object.Pos()]}}
}

// A package is checked once for its importers and once with its tests, so its types have no one
// identity. Methods are therefore compared by their names and numbers of parameters.
func implementations(object types.Object) (found []target) {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return nil
	}
	wanted, ok := method.Signature().Recv().Type().Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	for _, candidate := range named {
		satisfies := true
		for required := range wanted.Methods() {
			satisfies = satisfies && counterpart(candidate, required) != nil
		}
		if ours := counterpart(candidate, method); satisfies && ours != nil {
			found = append(found, declared(ours)...)
		}
	}
	slices.SortFunc(found, func(a, b target) int {
		if a.File != b.File {
			return strings.Compare(a.File, b.File)
		}
		return a.Line - b.Line
	})
	return slices.Compact(found)
}

func counterpart(candidate *types.Named, required *types.Func) *types.Func {
	member, _, _ := types.LookupFieldOrMethod(candidate, true, candidate.Obj().Pkg(), required.Name())
	if method, ok := member.(*types.Func); ok && method.Signature().Params().Len() == required.Signature().Params().Len() {
		return method
	}
	return nil
}
