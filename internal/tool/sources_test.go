package tool_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// samples returns pairs of a source and what Parse should find in it.
func samples(tb testing.TB) []txtar.File {
	tb.Helper()
	var files []txtar.File
	archives, _ := filepath.Glob("*/testdata/sources.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	return files
}

func outline(file testsource.File) string {
	var lines []string
	if len(file.Imports) > 0 {
		lines = append(lines, "imports "+strings.Join(file.Imports, " "))
	}
	for _, test := range file.Tests {
		name := test.FullName()
		if test.Parametrized {
			name += "*"
		}
		lines = append(lines, fmt.Sprintf("%s %d-%d", name, test.Span.Start, test.Span.End))
		for _, skip := range test.Skips {
			lines = append(lines, fmt.Sprintf("  %d %s", skip.Line, skip.Text))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestParse(t *testing.T) {
	t.Parallel()
	files := samples(t)
	for i := 0; i < len(files); i += 2 {
		src := files[i].Data
		for form, data := range map[string][]byte{
			"plain":            src,
			"CRLF":             bytes.ReplaceAll(src, []byte("\n"), []byte("\r\n")),
			"BOM":              append([]byte("\ufeff"), src...),
			"tabs":             bytes.ReplaceAll(src, []byte("    "), []byte("\t")),
			"no final newline": bytes.TrimSpace(src),
		} {
			if diff := cmp.Diff(string(files[i+1].Data), outline(catalog.Parse(files[i].Name, data))); diff != "" {
				t.Errorf("%s, %s:\n%s", files[i].Name, form, diff)
			}
		}
	}
}

func TestDigestSeesOnlyCode(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.js", `it('a', x => { f('x', 1) })`, "it(\"b\", (x) => {\n  // why\n  f(\"x\", 1,);\n});", true},
		{"a.js", `it('a', () => { f('x') })`, `it('a', () => { f('x ') })`, false},
		{"a.js", `it('a', () => {})`, `it.skip('a', () => {})`, false},
		{"a.py", "@slow\ndef test_a():\n  f()", "@slow\ndef test_b():\n\n    f()  # why", true},
		{"a.py", "def test_a(): f(1)", "def test_a(): f('1')", false},
		{"a.go", "package a\nfunc TestA(t *T) { f() }", "package a\nfunc TestB(t *T) {\n\tf()\n}", true},
		{"a.rs", "#[test] fn a() {}", "#[test] #[ignore] fn a() {}", false},
	} {
		a, b := catalog.Parse(tc.path, []byte(tc.a)).Tests[0], catalog.Parse(tc.path, []byte(tc.b)).Tests[0]
		if got := a.Digest == b.Digest; got != tc.same {
			t.Errorf("%q and %q: same = %v", tc.a, tc.b, got)
		}
	}
}

func TestSameCode(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		path, a, b string
		same       bool
	}{
		{"a.ts", "f('a')", "// why\nf(\"a\");\n", true},
		{"a.ts", "f(a)", "f(b)", false},
		{"a.py", "if a:\n  b\n  c", "if a:  # why\n  b\n\n  c", true},
		{"a.py", "if a:\n  b\n  c", "if a:\n  b\nc", false},
		{"a.sql", "a", "a", false},
	} {
		if got := catalog.LanguageOf(tc.path).Grammar.SameCode([]byte(tc.a), []byte(tc.b)); got != tc.same {
			t.Errorf("%q and %q: got %v", tc.a, tc.b, got)
		}
	}
}

func TestMatches(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		test testsource.Test
		name string
		want bool
	}{
		{testsource.Test{Name: "test_a"}, "test_a[1-2]", true},
		{testsource.Test{Name: "test_a"}, "test_ab", false},
		{testsource.Test{Name: "row %i of ${all}!", Parametrized: true}, "row 3 of 9!", true},
		{testsource.Test{Name: "row %i of ${all}!", Parametrized: true}, "row 3 of 9", false},
		{testsource.Test{Name: "row %i"}, "row 3", false},
	} {
		if got := tc.test.Matches(tc.name); got != tc.want {
			t.Errorf("%q against %q: got %v", tc.test.Name, tc.name, got)
		}
	}
}

func TestKindsOfPath(t *testing.T) {
	t.Parallel()
	for want, files := range map[string]string{
		"test": "tests/test_a.py a_test.py app/tests.py src/a.test.tsx a.spec.js test/a.mjs src/__tests__/a.js " +
			"src/utils/__tests__/a.js cypress/e2e/a.cy.ts spec/cartSpec.js a/b_test.go tests/api.rs c/tests/api/main.rs",
		"support": "conftest.py tests/factories.py tests/fixtures/test_a.py testdata/a_test.go test/helpers/db.js test/setup.js " +
			"__tests__/__snapshots__/a.snap __mocks__/fs.js tests/common/mod.rs vitest.setup.ts test/types.d.ts",
		"other": "src/latest.py src/openApiSpec.ts setup.py src/utils.js src/contest.go src/lib.rs README.md",
	} {
		for file := range strings.FieldsSeq(files) {
			if catalog.IsTestFile(file) != (want == "test") || catalog.IsSupport(file) != (want == "support") {
				t.Errorf("%s: want %s, got test %v, support %v", file, want, catalog.IsTestFile(file), catalog.IsSupport(file))
			}
		}
	}
}

func TestNamedAfter(t *testing.T) {
	t.Parallel()
	for pair, want := range map[[2]string]bool{
		{"src/todos.integration.test.js", "src/todos.js"}: true,
		{"tests/test_todos_integration.py", "todos.py"}:   true,
		{"store_db_test.go", "store_db.go"}:               true,
		{"test/todos.js", "src/todos/index.ts"}:           true,
		{"src/todos.test.js", "src/todo.js"}:              false,
		{"tests/test_user_admin.py", "user.py"}:           false,
	} {
		if got := catalog.NamedAfter(pair[0], pair[1]); got != want {
			t.Errorf("%v: got %v", pair, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	files := samples(f)
	for i := 0; i < len(files); i += 2 {
		f.Add(files[i].Data)
	}
	f.Add([]byte("const a = a && a\ndescribe.skipIf(a)('x', () => { it('y', f) })"))
	f.Fuzz(func(t *testing.T, src []byte) {
		lines := bytes.Count(src, []byte("\n")) + 1
		for _, path := range []string{"a.py", "a.js", "a.go", "a.rs"} {
			end := 0
			for _, token := range catalog.LanguageOf(path).Grammar.Lex(src) {
				if token.Text == "" || token.Offset < end || !bytes.HasPrefix(src[token.Offset:], []byte(token.Text)) {
					t.Fatalf("%s: misplaced token %+v", path, token)
				}
				end = token.Offset + len(token.Text)
			}
			for _, test := range catalog.Parse(path, src).Tests {
				if test.Span.Start < 1 || test.Span.End < test.Span.Start || test.Span.End > lines {
					t.Fatalf("%s: %+v lies outside %d lines", path, test, lines)
				}
			}
		}
	})
}

// BenchmarkParseRepetitive holds the inputs on which a careless parser takes quadratic time.
func BenchmarkParseRepetitive(b *testing.B) {
	for name, unit := range map[string]string{"quotes": `\'`, "hooks": "before(() => { if (a) t.skip() });", "suites": "describe('a', () => {"} {
		b.Run(name, func(b *testing.B) {
			src := bytes.Repeat([]byte(unit), 300_000/len(unit))
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				catalog.Parse("a.js", src)
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	files := samples(b)
	for i := 0; i < len(files); i += 2 {
		b.Run(files[i].Name, func(b *testing.B) {
			b.SetBytes(int64(len(files[i].Data)))
			for b.Loop() {
				catalog.Parse(files[i].Name, files[i].Data)
			}
		})
	}
}
