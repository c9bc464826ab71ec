package difflint

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	settings          = catalog.All.Settings
	configurationName = (settings.Discovery + "|" + settings.Commands).Whole()
	runnersOwnFile    = settings.OwnFiles.Whole()
)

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
	holdsNoTests = lazyre.New(`\b(` + (catalog.All.Files.Installed + " " + catalog.All.Files.Private).Pattern() +
		`|dist|build|coverage|fixtures?|testdata|helpers?)\b|(^|/)\.\w`)
	// excludingFlag matches a flag that leaves tests out. Linters have --ignore too, but not for test paths.
	excludingFlag = lazyre.New(`(?:` + string(settings.ExcludingFlags) + `)[= ]+["']?([^\s"',]+)` +
		`|--(?:ignore|ignore-glob|exclude)[= ]+\\?["']?([^\s"',\\]*(?:test|spec)[^\s"',\\]*)` +
		`|\s-[km][= ]*\\?["'](not [^"'\\]+)`)
	notARunner = lazyre.New(string(settings.OtherTools))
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

// settingsSyntax is that of the file's language, or else enough for the usual formats of data.
func settingsSyntax(file string) testsource.Syntax {
	switch language := catalog.LanguageOf(file); {
	case language != tool.Unknown:
		return language.Grammar.Syntax
	case path.Ext(file) == ".toml":
		return testsource.Syntax{LineComment: "#"}
	default:
		return testsource.Syntax{LineComment: "//", BlockComments: true}
	}
}

// excludingLists finds the entries of the settings that leave tests out.
func excludingLists(file string, src []byte) []mention {
	code := settingsSyntax(file).Code(src)
	var found []mention
	// keys holds the key of each object that is open.
	var keys []string
	for i, token := range code {
		switch {
		case token.Text == "{":
			keys = append(keys, strings.Trim(code.At(i-2).Text, `"'`))
		case token.Text == "}" && len(keys) > 0:
			keys = keys[:len(keys)-1]
		case excludesTests(file, token.Value(), keys):
			endsValue := func(j int) bool { return code.Is(j, ",") || code[j].Line > code[j-1].Line }
			for _, entry := range code[i+1 : code.Find(i+1, func(j int) bool { return j > i+2 && endsValue(j) })] {
				if entry.Kind == testsource.String {
					found = append(found, mention{subject: entry.Value(), quote: token.Value(), line: entry.Line})
				}
			}
		}
	}
	return found
}

func excludesTests(file, key string, within []string) bool {
	if key != "exclude" && key != "ignore" {
		return settings.ExcludingKeys.Has(key)
	}
	inSection := len(within) > 0 && settings.Sections.Has(within[len(within)-1])
	return inSection || runnersOwnFile.MatchString(path.Base(file))
}
