package testsource

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	goTestName     = lazyre.New(`^(Test|Fuzz)($|\P{Ll})`)
	goPlatformFile = lazyre.New(`_(windows|darwin|linux|freebsd|openbsd|netbsd|plan9|js|wasm|arm64|amd64|386)_test\.go$`)
)

type goParser struct {
	File
	lines   *token.File
	code    code
	globals definitions
	// helpers holds the skips of the functions that a test may call.
	helpers map[string][]Condition
}

func parseGo(path string, src []byte) File {
	files := token.NewFileSet()
	// A file with syntax errors still gives the declarations before them.
	tree, _ := parser.ParseFile(files, path, src, parser.ParseComments|parser.SkipObjectResolution)
	p := goParser{
		lines: files.File(tree.FileStart), code: newCode(Go, src),
		globals: definitions{}, helpers: map[string][]Condition{},
	}
	for _, spec := range tree.Imports {
		p.Imports = append(p.Imports, strings.Trim(spec.Path.Value, "\"`"))
	}
	p.readConstraints(path, tree)
	var tests, helpers []*ast.FuncDecl
	for _, decl := range tree.Decls {
		switch fn, ok := decl.(*ast.FuncDecl); {
		case !ok:
			p.define(p.globals, decl)
		case fn.Body == nil:
		case goTestName.MatchString(fn.Name.Name) && fn.Name.Name != "TestMain":
			tests = append(tests, fn)
		default:
			helpers = append(helpers, fn)
		}
	}
	for _, fn := range helpers {
		p.helpers[fn.Name.Name] = p.skips(fn.Body)
	}
	for _, fn := range tests {
		source := p.source(fn)
		p.test(fn.Name.Name, source, source.index(fn.Name.Name), fn.Body, scope{}.with(p.Skips...))
	}
	return p.File
}

func (p *goParser) readConstraints(path string, tree *ast.File) {
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < tree.Package && len(p.Skips) == 0 {
				p.Skips = append(p.Skips, buildTags(expr).not().skips(p.line(comment)))
			}
		}
	}
	if match := goPlatformFile.FindStringSubmatch(path); match != nil {
		p.Skips = append(p.Skips, is("the platform", match[1]).not().skips(1))
	}
}

func buildTags(expr constraint.Expr) clause {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return is("the build tag "+expr.Tag, "set")
	case *constraint.NotExpr:
		return buildTags(expr.X).not()
	default:
		return is("the build constraint "+expr.String(), "met")
	}
}

// line disregards //line directives, which rename positions.
func (p *goParser) line(node ast.Node) int { return p.lines.PositionFor(node.Pos(), false).Line }

func (p *goParser) source(node ast.Node) code {
	index := func(pos token.Pos) int {
		return sort.Search(len(p.code), func(i int) bool { return p.code[i].Offset >= p.lines.Offset(pos) })
	}
	return p.code.cut(index(node.Pos()), index(node.End()))
}

// define records the variables and constants under a node.
func (p *goParser) define(into definitions, root ast.Node) {
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			for i, value := range node.Values[:min(len(node.Values), len(node.Names))] {
				into[node.Names[i].Name] = p.source(value)
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if name, ok := target.(*ast.Ident); ok && len(node.Rhs) == 1 && into[name.Name] == nil {
					into[name.Name] = p.source(node.Rhs[0])
				}
			}
		}
	}
}

// test records a test and those of its subtests whose names are written out.
func (p *goParser) test(name string, source code, nameAt int, body *ast.BlockStmt, outer scope) {
	if len(source) == 0 || len(outer.suites) > maxNesting {
		return
	}
	own := outer.withBody(p.skips(body))
	p.Tests = append(p.Tests, own.test(name, source, nameAt))
	ast.Inspect(body, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || calledName(call) != "Run" || len(call.Args) != 2 {
			return true
		}
		title, err := strconv.Unquote(p.source(call.Args[0]).String())
		if fn, ok := call.Args[1].(*ast.FuncLit); ok && err == nil {
			sub := p.source(call)
			p.test(strings.ReplaceAll(title, " ", "_"), sub, sub.index("(")+1, fn.Body, own.enter(name))
		}
		return false
	})
}

// skips finds the t.Skip calls of a body: its own statements, those directly
// under an if, and those of the file's helpers that it calls.
func (p *goParser) skips(body *ast.BlockStmt) []Condition {
	var skips []Condition
	for _, stmt := range body.List {
		if isSkip(stmt) {
			skips = append(skips, always(p.line(stmt)))
		} else if guard, ok := stmt.(*ast.IfStmt); ok && slices.ContainsFunc(guard.Body.List, isSkip) {
			known := definitions{}
			p.define(known, body)
			maps.Insert(known, maps.All(p.globals))
			skips = append(skips, known.skipIf(p.source(guard.Cond), p.line(guard))...)
		} else if call := callIn(stmt); call != nil {
			skips = append(skips, p.helpers[calledName(call)]...)
		}
		if len(skips) >= maxNesting {
			return skips[:maxNesting]
		}
	}
	return skips
}

func isSkip(stmt ast.Stmt) bool {
	call := callIn(stmt)
	return call != nil && slices.Contains([]string{"Skip", "Skipf", "SkipNow"}, calledName(call)) && isExpression(stmt)
}

func isExpression(stmt ast.Stmt) bool {
	_, ok := stmt.(*ast.ExprStmt)
	return ok
}

// callIn returns the call that a statement is or assigns, or nil.
func callIn(stmt ast.Stmt) *ast.CallExpr {
	var call *ast.CallExpr
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = stmt.X.(*ast.CallExpr)
	case *ast.AssignStmt:
		call, _ = stmt.Rhs[0].(*ast.CallExpr)
	}
	return call
}

func calledName(call *ast.CallExpr) string {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	default:
		return ""
	}
}
