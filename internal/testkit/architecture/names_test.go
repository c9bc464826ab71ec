package architecture

import (
	"bytes"
	"go/scanner"
	"go/token"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// languages are named here, since the catalog knows them only by their files.
const languages words.List = "javascript typescript python golang rust java kotlin scala csharp ruby php elixir dart"

// ordinary words are also the name of some tool. Only with its subcommand does one name it.
const ordinary words.List = "go node make just task test doctest tap mix ant prove tape pub"

var (
	word       = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z][a-z0-9]*`)
	subcommand = regexp.MustCompile(`\b(?:go|mix) test\b|\bnode --`)
)

// toolNames holds what code outside tool/ must not say. It grows with the catalog.
func toolNames() (names map[string]bool, extensions words.List) {
	all := languages.Fields()
	for _, runner := range catalog.All.Runners {
		all = append(all, string(runner.Name))
	}
	for _, program := range catalog.All.Programs {
		if program.Tests != nil || program.Targets != nil || program.Script != nil {
			all = append(all, program.Names.Fields()...)
		}
	}
	for _, language := range catalog.All.Languages {
		all, extensions = append(all, language.Interpreters.Fields()...), extensions+" "+language.Extensions
	}
	names = map[string]bool{}
	for _, name := range all {
		names[name] = !ordinary.Has(name)
	}
	return names, extensions
}

func TestOnlyToolNamesARunnerOrALanguage(t *testing.T) {
	t.Parallel()
	names, extensions := toolNames()
	sources, err := doublestar.FilepathGlob("../../**/*.go")
	if err != nil || len(sources) == 0 {
		t.Fatalf("found no source files: %v", err)
	}
	for _, source := range sources {
		name := strings.TrimPrefix(filepath.ToSlash(source), "../../")
		if within(name, "tool", "testkit") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			continue
		}
		for position, text := range namesAndStrings(t, source) {
			namesTool := slices.ContainsFunc(word.FindAllString(text, -1), func(w string) bool { return names[strings.ToLower(w)] })
			if namesTool || subcommand.MatchString(text) || extensions.Has(path.Ext(text)) {
				t.Errorf("%s: %q names a runner or a language; state the fact in its folder of tool/", position, text)
			}
		}
	}
}

// namesAndStrings yields a file's identifiers and strings. Comments may give examples.
func namesAndStrings(t *testing.T, name string) iter.Seq2[token.Position, string] {
	t.Helper()
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	file := token.NewFileSet().AddFile(name, -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	return func(yield func(token.Position, string) bool) {
		for at, kind, text := tokens.Scan(); kind != token.EOF; at, kind, text = tokens.Scan() {
			if kind == token.STRING {
				text, _ = strconv.Unquote(text)
			}
			isLibrary := strings.HasPrefix(text, "golang.org/") || bytes.HasSuffix(source[:file.Offset(at)], []byte("syntax."))
			if (kind == token.STRING || kind == token.IDENT) && !isLibrary && !yield(file.Position(at), text) {
				return
			}
		}
	}
}
