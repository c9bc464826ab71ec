package golang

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

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const (
	systems    = `aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos`
	processors = `386|amd64|arm|arm64|loong64|mips|mipsle|mips64|mips64le|ppc64|ppc64le|riscv64|s390x|wasm`
	// hostedProcessors are those whose tests a job on any system may run.
	hostedProcessors words.List = "amd64 arm64 386"
)

var (
	goTestName     = lazyre.New(`^(Test|Fuzz)($|\P{Ll})`)
	goPlatformFile = lazyre.New(`(?:_(` + systems + `))?(?:_(` + processors + `))?_test\.go$`)
)

type goParser struct {
	testsource.File
	lines   *token.File
	code    testsource.Code
	globals testsource.Definitions
	// helpers holds the skips of the functions that a test may call.
	helpers map[string][]testsource.Condition
}

func parseSource(path string, src []byte) testsource.File {
	files := token.NewFileSet()
	// A file with syntax errors still gives the declarations before them.
	tree, _ := parser.ParseFile(files, path, src, parser.ParseComments|parser.SkipObjectResolution)
	p := goParser{
		lines: files.File(tree.FileStart), code: syntax.Code(src),
		globals: idioms.Define(), helpers: map[string][]testsource.Condition{},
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
		helper := testsource.Helper{Name: fn.Name.Name, Skips: p.skips(fn.Body)}
		if p.helpers[helper.Name] = helper.Skips; helper.Name == "TestMain" {
			helper = testsource.Helper{Skips: p.earlyExits(fn)}
		}
		if len(helper.Skips) > 0 {
			p.Helpers = append(p.Helpers, helper)
		}
	}
	for _, fn := range tests {
		source := p.source(fn)
		scope := testsource.Scope{}.With(p.Skips...)
		// A suite hands its methods no *testing.T, as a rule.
		if fn.Recv != nil && p.mentions(fn.Type.Params, "testing") {
			scope = scope.With(testsource.Condition{Line: p.line(fn), Text: "a method, which runs only if a suite calls it", Hides: true})
		}
		p.test(fn.Name.Name, source, source.Index(fn.Name.Name), fn.Body, scope)
	}
	return p.File
}

func (p *goParser) readConstraints(path string, tree *ast.File) {
	for _, group := range tree.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < tree.Package && len(p.Skips) == 0 {
				skip := buildTags(expr).Not().Skips(p.line(comment))
				skip.Constraint = expr.String()
				p.Skips = append(p.Skips, skip)
			}
		}
	}
	switch match := goPlatformFile.FindStringSubmatch(path); {
	case match == nil:
	case match[2] != "" && !hostedProcessors.Has(match[2]):
		p.Skips = append(p.Skips, testsource.Is("the platform", match[2]).Not().Skips(1))
	case match[1] != "":
		p.Skips = append(p.Skips, testsource.Is("the platform", match[1]).Not().Skips(1))
	}
}

func buildTags(expr constraint.Expr) testsource.Clause {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return testsource.Is("the build tag "+expr.Tag, "set")
	case *constraint.NotExpr:
		return buildTags(expr.X).Not()
	default:
		return testsource.Is("the build constraint "+expr.String(), "met")
	}
}

// line disregards //line directives, which rename positions.
func (p *goParser) line(node ast.Node) int { return p.lines.PositionFor(node.Pos(), false).Line }

func (p *goParser) source(node ast.Node) testsource.Code {
	index := func(pos token.Pos) int {
		return sort.Search(len(p.code), func(i int) bool { return p.code[i].Offset >= p.lines.Offset(pos) })
	}
	return p.code.Cut(index(node.Pos()), index(node.End()))
}

// define records the variables and constants under a node.
func (p *goParser) define(into testsource.Definitions, root ast.Node) {
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			for i, value := range node.Values[:min(len(node.Values), len(node.Names))] {
				into.Of[node.Names[i].Name] = p.source(value)
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if name, ok := target.(*ast.Ident); ok && len(node.Rhs) == 1 && into.Of[name.Name] == nil {
					into.Of[name.Name] = p.source(node.Rhs[0])
				}
			}
		}
	}
}

// test records a test and those of its subtests whose names are written out.
func (p *goParser) test(name string, source testsource.Code, nameAt int, body *ast.BlockStmt, outer testsource.Scope) {
	if len(source) == 0 || len(outer.Suites) > testsource.MaxNesting {
		return
	}
	own := outer.WithBody(p.skips(body))
	at := len(p.Tests)
	p.Tests = append(p.Tests, own.Test(name, source, nameAt))
	ast.Inspect(body, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || calledName(call) != "Run" || len(call.Args) != 2 {
			return true
		}
		title, err := strconv.Unquote(p.source(call.Args[0]).Brief())
		if fn, ok := call.Args[1].(*ast.FuncLit); ok && err == nil {
			sub := p.source(call)
			p.test(strings.ReplaceAll(title, " ", "_"), sub, sub.Index("(")+1, fn.Body, own.Enter(name))
		} else if ok {
			p.Tests[at] = p.Tests[at].With(inPart(p.skips(fn.Body))...)
		}
		return false
	})
}

// skips finds the t.Skip calls of a body: its own statements, those directly
// under an if, and those of the file's helpers that it calls.
func (p *goParser) skips(body *ast.BlockStmt) []testsource.Condition {
	var skips []testsource.Condition
	for _, stmt := range body.List {
		if isSkip(stmt) {
			skips = append(skips, testsource.Always(p.line(stmt)))
		} else if guard, ok := stmt.(*ast.IfStmt); ok && slices.ContainsFunc(guard.Body.List, isSkip) {
			skips = append(skips, p.skipIf(guard, body)...)
		} else if call := callIn(stmt); call != nil {
			skips = append(skips, p.helpers[calledName(call)]...)
		}
		if len(skips) >= testsource.MaxNesting {
			return skips[:testsource.MaxNesting]
		}
	}
	return skips
}

func (p *goParser) skipIf(guard *ast.IfStmt, body *ast.BlockStmt) []testsource.Condition {
	known := idioms.Define()
	p.define(known, body)
	maps.Copy(known.Of, p.globals.Of)
	return known.SkipIf(p.source(guard.Cond), p.line(guard))
}

// inPart is for the skips in the body that a table's rows share. A condition there may pick any of the rows.
func inPart(skips []testsource.Condition) []testsource.Condition {
	for i, skip := range skips {
		skips[i].Partial = !skip.Always
	}
	return skips
}

// earlyExits finds the ways in which a TestMain ends before it has run the tests, or drops their result.
func (p *goParser) earlyExits(main *ast.FuncDecl) (skips []testsource.Condition) {
	params := main.Type.Params.List
	if len(params) != 1 || len(params[0].Names) != 1 {
		return nil
	}
	exitsWell := func(stmt ast.Stmt) bool { return p.source(stmt).String() == "os.Exit(0)" }
	endsWell := func(stmt ast.Stmt) bool { return exitsWell(stmt) || p.source(stmt).String() == "return" }
	for i, stmt := range main.Body.List {
		if p.source(stmt).String() == params[0].Names[0].Name+".Run()" && slices.ContainsFunc(main.Body.List[i:], exitsWell) {
			return append(skips, testsource.Condition{Line: p.line(stmt), Text: "free to fail, since TestMain always exits with 0", Always: true, Fails: true})
		}
		if guard, ok := stmt.(*ast.IfStmt); ok && slices.ContainsFunc(guard.Body.List, endsWell) && !p.mentions(guard, params[0].Names[0].Name) {
			skips = append(skips, p.skipIf(guard, main.Body)...)
		} else if p.mentions(stmt, params[0].Names[0].Name) {
			return skips
		} else if endsWell(stmt) {
			break
		}
	}
	return []testsource.Condition{{Line: p.line(main), Text: "never started, since TestMain does not run the tests", Always: true}}
}

func (p *goParser) mentions(node ast.Node, name string) bool {
	return slices.ContainsFunc(p.source(node), func(token testsource.Piece) bool { return token.Text == name })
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
