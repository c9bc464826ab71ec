package js

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/js/ava"
	"github.com/greenproof/greenproof/internal/tool/js/bun"
	"github.com/greenproof/greenproof/internal/tool/js/deno"
	"github.com/greenproof/greenproof/internal/tool/js/jasmine"
	"github.com/greenproof/greenproof/internal/tool/js/karma"
	"github.com/greenproof/greenproof/internal/tool/js/playwright"
)

// The runners' names.
const (
	Vitest   evidence.Runner = "vitest"
	Jest     evidence.Runner = "jest"
	Mocha    evidence.Runner = "mocha"
	Cypress  evidence.Runner = "cypress"
	NodeTest evidence.Runner = "node --test"
)

// runnerNames are the runners whose package a script's banner tells.
var runnerNames = []evidence.Runner{
	Vitest, Jest, Mocha, NodeTest, Tape, NodeTap, Cypress,
	playwright.Name, bun.Name, deno.Name, ava.Name, jasmine.Name, karma.Name,
}

var testRunners = []*tool.Runner{
	{Name: Vitest, Language: Language, Logs: []*console.Format{vitestLog, vitestTAPLog}, JUnit: vitestDialect, Imports: "vitest"},
	nodeRunner,
	{Name: Jest, Language: Language, Logs: []*console.Format{jestLog}, JUnit: jestDialect, Imports: "@jest/globals", ListsFiles: true},
	{Name: Mocha, Language: Language, Logs: []*console.Format{mochaTAPLog, mochaLog}, JUnit: mochaDialect},
	{Name: Cypress, Language: Language, Logs: []*console.Format{cypressLog}, ReportsAs: []evidence.Runner{Mocha}, Imports: "cypress", Browser: true},
	own(playwright.Runner), own(bun.Runner), own(deno.Runner), own(ava.Runner), own(jasmine.Runner), own(karma.Runner),
	{Name: "another JavaScript runner", Imports: "@wdio/globals detox uvu"},
}

// own gives the language to a runner that has a folder below this one.
func own(runner tool.Runner) *tool.Runner {
	runner.Language = Language
	return &runner
}

var testReports = []tool.Report{{Writers: "jest vitest", Sniff: sniffReport, Read: readReport}, playwright.Report}
