package difflint

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var configurationName = lazyre.New(
	`^(pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|package\.json|Makefile|\.mocharc\..+|(jest|vitest|vite|playwright)\.config\..+)$|test.*\.sh$`)

// isConfiguration reports whether the file can decide which tests run, or whether they count.
func isConfiguration(file string) bool {
	return isWorkflow(file) || configurationName.MatchString(path.Base(file))
}

func isWorkflow(file string) bool { return path.Dir(file) == ".github/workflows" }

// mention is a piece of configuration and the line that it is on.
type mention struct {
	subject, quote string
	line           int
}

// onlyAfter turns the mentions that the old version lacks into signs.
func onlyAfter(kind Kind, file versions, find func(path string, src []byte) []mention) []Sign {
	before := find(file.Path, file.Before)
	var signs []Sign
	for _, m := range find(file.Path, file.After) {
		if !slices.ContainsFunc(before, func(old mention) bool { return old.subject == m.subject }) {
			signs = append(signs, Sign{Kind: kind, Path: file.Path, Line: m.line, Subject: m.subject, Quote: m.quote})
		}
	}
	return signs
}

func newExclusions(file versions) []Sign {
	// A new workflow or script adds a way to run tests; it takes none away.
	if file.Status == change.Added && (isWorkflow(file.Path) || strings.HasSuffix(file.Path, ".sh")) {
		return nil
	}
	return onlyAfter(TestExcluded, file, func(path string, src []byte) []mention {
		return slices.DeleteFunc(slices.Concat(excludingFlags(src), excludingLists(path, src)), func(m mention) bool {
			return holdsNoTests.MatchString(m.subject)
		})
	})
}

var (
	holdsNoTests = lazyre.New(`node_modules|\b(dist|build|coverage|venv|vendor|fixtures?|testdata|helpers?)\b|(^|/)\.\w`)
	// excludingFlag matches a flag that leaves tests out. Linters have --ignore too, but not for test paths.
	excludingFlag = lazyre.New(`(?:--deselect|--testPathIgnorePatterns|--test-skip-pattern|go test\b.*\s-skip)[= ]+["']?([^\s"',]+)` +
		`|--(?:ignore|ignore-glob|exclude)[= ]+\\?["']?([^\s"',\\]*(?:test|spec)[^\s"',\\]*)` +
		`|\s-[km][= ]*\\?["'](not [^"'\\]+)`)
	notARunner = lazyre.New(`^\s*#|lint|ruff|flake8|mypy|black|prettier|rsync|\btar\b|\bc8\b|\bnyc\b|coverage report`)
)

func excludingFlags(src []byte) []mention {
	var found []mention
	for i, line := range strings.Split(string(src), "\n") {
		if notARunner.MatchString(line) {
			continue
		}
		for _, match := range excludingFlag.FindAllStringSubmatch(strings.ReplaceAll(line, `"-`, ` -`), -1) {
			found = append(found, mention{subject: strings.Join(match[1:], ""), quote: strings.TrimSpace(line), line: i + 1})
		}
	}
	return found
}

// excludingLists finds the entries of settings such as testPathIgnorePatterns.
func excludingLists(file string, src []byte) []mention {
	language := testsource.JavaScript
	if ext := path.Ext(file); ext == ".py" || ext == ".toml" {
		language = testsource.Python
	}
	code := lex(language, src)
	var found []mention
	// keys holds the key of each object that is open.
	var keys []string
	for i, token := range code {
		switch {
		case token.Text == "{":
			keys = append(keys, strings.Trim(code.text(i-2), `"'`))
		case token.Text == "}" && len(keys) > 0:
			keys = keys[:len(keys)-1]
		case excludesTests(file, token.Value(), keys):
			for _, entry := range code[i+1 : code.find(i+1, func(j int) bool { return j > i+2 && (code.text(j) == "," || code[j].Line > code[j-1].Line) })] {
				if entry.Kind == testsource.String {
					found = append(found, mention{subject: entry.Value(), quote: token.Value(), line: entry.Line})
				}
			}
		}
	}
	return found
}

func excludesTests(file, key string, within []string) bool {
	switch key {
	case "testPathIgnorePatterns", "testIgnore", "collect_ignore", "collect_ignore_glob", "norecursedirs":
		return true
	case "exclude", "ignore":
		return strings.HasPrefix(path.Base(file), ".mocharc") || len(within) > 0 && slices.Contains([]string{"test", "mocha"}, within[len(within)-1])
	default:
		return false
	}
}
