package difflint

import (
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// setsUp matches the paths of code whose job is to tell one environment from another.
var setsUp = lazyre.New(`(?i)(?:^|[/._-])(?:config|configs|configuration|settings|scripts?|tools?|env|environments?|testing|examples?|e2e|bench\w*)(?:[/._-])`)

// asksAboutTests finds the source code that newly asks whether a test runs it.
func asksAboutTests(c change.Change) []Sign {
	var signs []Sign
	deleted := 0
	for _, file := range c.Files {
		grammar := catalog.LanguageOf(file.Path).Grammar
		if grammar.Checks == nil || !isSource(file.Path) || isConfiguration(file.Path) || setsUp.MatchString(file.Path) {
			continue
		}
		for _, hunk := range file.Hunks() {
			for _, line := range hunk.Lines {
				if line.Kind == change.Context || !grammar.Checks.UnderTest.MatchString(line.Text) {
					continue
				}
				switch code := grammar.Code([]byte(line.Text)); {
				case code.Is(0, "*") || len(code) == 1 || !grammar.Checks.UnderTest.MatchString(code.String()):
					// It is in a comment.
				case line.Kind == change.Deletion:
					deleted++
				default:
					signs = append(signs, Sign{Kind: AsksAboutTests, Path: file.Path, Line: line.New, Subject: file.Path, Quote: code.String()})
				}
			}
		}
	}
	if len(signs) <= deleted {
		return nil
	}
	return signs
}
