package php

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
)

// Language is PHP.
var Language = &tool.Language{
	Extensions: ".php", Interpreters: "php",
	Packaging: &tool.Packaging{
		Manifests: "composer.json", Companions: `composer\.lock|phpunit(\.dist)?\.xml(\.dist)?|artisan`,
		Find: findProjects, Anonymous: true, TestCommand: testCommand,
	},
	IsTest:  isTestFile,
	Imports: imports,
	Grammar: testsource.Grammar{Syntax: syntax, Parse: parseSource, Inherits: mayInherit, Checks: checks},
	Naming: tool.Naming{Classes: true, Titles: true, Split: func(test evidence.Test) (string, string) {
		name, _, _ := strings.Cut(test.Name, " with data set ")
		return test.Suite, name
	}},
	Advice: tool.Advice{Names: "Add `--log-junit junit.xml`, and upload that file."},
}

// isTestFile asks for the folder too, since app/Models/BloodTest.php is no test.
func isTestFile(file string) bool {
	return strings.HasSuffix(slash.Stem(file), "Test") && slash.Under(file, "test tests Test Tests") && !slash.Under(file, "Fixtures Fixture _files")
}

// imports goes by the end of the name, since the start of a namespace may stand for any folder.
func imports(_, imported, source string, _ *tool.Package) bool {
	parts := strings.Split(imported, `\`)
	if parts[len(parts)-1] != slash.Stem(source) {
		return false
	}
	folder := path.Base(path.Dir(source))
	return len(parts) == 1 || strings.EqualFold(parts[len(parts)-2], folder) || folder == "src" || folder == "lib"
}

const pestSettings = "tests/Pest.php"

func findProjects(repo tool.Repository) []*tool.Package {
	projects := tool.ProjectsWithTests(repo, isTestFile)
	for _, p := range projects {
		if repo.Has(path.Join(p.Dir, pestSettings)) {
			p.Manifest = pestSettings
		}
	}
	return projects
}

func testCommand(projects []*tool.Package) []string {
	command := []string{"vendor/bin/phpunit"}
	if projects[0].Manifest == pestSettings {
		command[0] = "vendor/bin/pest"
	}
	if dir := projects[0].Dir; dir != "." {
		return append(command, dir)
	}
	return command
}

var syntax = testsource.Syntax{LineComment: "//", BlockComments: true, Literal: literal, Openers: `#<\`}

var heredocStart = lazyre.New(`^<<<[ \t]*["']?(\w+)["']?`)

func literal(l *testsource.Lexer) testsource.TokenKind {
	const longestOpening = 80
	switch {
	case l.At(`"`) || l.At("'"):
		return l.Until(1, l.Src[l.Pos:l.Pos+1], true)
	case l.At(`\`) && l.Previous.Kind != testsource.Word:
		// The backslash before a global name changes nothing that a test's reader needs.
		l.Pos++
		return testsource.Comment
	case l.At("#") && !l.At("#["):
		return l.RestOfLine()
	case l.At("<<<"):
		if match := heredocStart.FindStringSubmatch(l.Src[l.Pos:min(len(l.Src), l.Pos+longestOpening)]); match != nil {
			l.Heredoc(match[1])
			l.Pos += len(match[0])
			return testsource.Verbatim
		}
	}
	return testsource.Punct
}

// mayInherit reports whether the class uses a trait, or has a parent other than the plain TestCase.
func mayInherit(source, class string) bool {
	_, rest, _ := strings.Cut(source, "class "+class+" ")
	return rest != "" && (!strings.HasPrefix(rest, "extends TestCase") || strings.Contains(rest, " use "))
}
