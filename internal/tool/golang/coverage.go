package golang

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
)

var measuring = tool.Measuring{
	Reports: []coverage.Format{{
		Name: "Go cover profile", Usual: `cover(?:age|profile)?\.out|.*\.coverprofile`, Coarse: true, Sniff: profileStart.Match, Parse: parseProfile,
	}},
	Tables: []*console.Format{packagePercentages, functionPercentages},
	Languages: []tool.Measured{{
		Language: Language, Statements: measuredLines, Conditional: isConstrained,
		Advice:      "Run `go test` with `-coverprofile=cover.out`, and upload that file as an artifact named `coverage`.",
		LocalAdvice: "Run `go test` with `-coverprofile=cover.out`.",
	}},
	Generated: `zz_generated.*\.go|.*\.pb\.\w+\.go`,
}

var profileStart = lazyre.New(`^\s*mode: (?:set|count|atomic)\s`)

// parseProfile streams what x/tools/cover would hold whole. It also takes profiles that were joined, each with its mode.
func parseProfile(r io.Reader, b *coverage.Builder) error {
	var name string
	var file *coverage.Record
	return coverage.EachLine(r, func(line []byte) error {
		if text.HasPrefix(line, "mode: ") {
			return nil
		}
		colon := bytes.LastIndexByte(line, ':')
		block, ok := parseBlock(line[colon+1:])
		if colon <= 0 || !ok {
			return fmt.Errorf("%.80q is no block of a cover profile", line)
		}
		if name != string(line[:colon]) {
			name = string(line[:colon])
			file = b.File(name)
		}
		if block.statements > 0 {
			file.Lines(block.first, block.last, block.hit)
		}
		return nil
	})
}

type block struct {
	first, last, statements int
	hit                     bool
}

// parseBlock reads "line.column,line.column statements count".
func parseBlock(rest []byte) (b block, ok bool) {
	const separators = ".,.  "
	var numbers [len(separators)]int
	for i := range separators {
		digits, after, found := bytes.Cut(rest, []byte(separators[i:i+1]))
		if numbers[i], ok = coverage.Number(digits); !ok || !found {
			return block{}, false
		}
		rest = after
	}
	hit, ok := coverage.Hit(rest)
	return block{first: numbers[0], last: numbers[2], statements: numbers[4], hit: hit}, ok
}

func measuredLines(src []byte) (lines []int, ok bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	for node := range ast.Preorder(file) {
		var statements []ast.Stmt
		switch node := node.(type) {
		case *ast.BlockStmt:
			statements = node.List
		case *ast.CaseClause:
			statements = node.Body
		case *ast.CommClause:
			statements = node.Body
		}
		for _, statement := range statements {
			switch statement.(type) {
			case *ast.CaseClause, *ast.CommClause:
			default:
				lines = append(lines, files.PositionFor(statement.Pos(), false).Line)
			}
		}
	}
	return lines, true
}

var (
	buildLine    = lazyre.New(`(?m)^//go:build `)
	platformName = lazyre.New(`_(?:aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|` +
		`386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)\.go$`)
)

func isConstrained(file string, src []byte) bool {
	return platformName.MatchString(file) || buildLine.Match(src)
}
