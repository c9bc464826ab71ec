package js

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

// The runners' names.
const (
	Vitest   evidence.Runner = "vitest"
	Jest     evidence.Runner = "jest"
	Mocha    evidence.Runner = "mocha"
	NodeTest evidence.Runner = "node --test"
)

// runnerNames are the runners whose package a script's banner tells.
var runnerNames = []evidence.Runner{Vitest, Jest, Mocha, NodeTest}

var testRunners = []*tool.Runner{
	{Name: Vitest, Language: Language, Logs: []*console.Format{vitestLog, vitestTAPLog}, JUnit: vitestDialect, Imports: "vitest"},
	nodeRunner,
	{Name: Jest, Language: Language, Logs: []*console.Format{jestLog}, JUnit: jestDialect, Imports: "@jest/globals", ListsFiles: true},
	{Name: Mocha, Language: Language, Logs: []*console.Format{mochaTAPLog, mochaLog}, JUnit: mochaDialect},
	{Name: "playwright", JUnit: playwrightDialect, Imports: "@playwright/test", Browser: true},
	{Name: "cypress", Imports: "cypress", Browser: true},
	{Name: "another JavaScript runner", Imports: "@wdio/globals detox bun:test ava tap tape uvu"},
}

var testReports = []tool.Report{{Writers: "jest vitest", Sniff: sniffReport, Read: readReport}}
