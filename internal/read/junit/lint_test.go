package junit_test

import (
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// The samples are written by hand, in the shape that each linter gives its report.
const (
	finding     = `<failure message="unused"/></testcase>`
	eslintSuite = `<testsuite package="org.eslint" time="0" tests="1" errors="1" name="/app/a.js">` +
		`<testcase time="0" name="org.eslint.no-unused-vars" classname="/app/a">` + finding + `</testsuite>`
)

func TestALintersReportIsNoEvidence(t *testing.T) {
	t.Parallel()
	for name, report := range map[string]string{
		"eslint":       `<testsuites>` + eslintSuite + `</testsuites>`,
		"eslint clean": `<testsuites><testsuite package="org.eslint" time="0" tests="1" errors="0" name="a.js"><testcase time="0" name="a.js" classname="a"/></testsuite></testsuites>`,
		"ruff": `<testsuites name="ruff" tests="1" failures="1"><testsuite name="a.py" tests="1" failures="1" package="org.ruff">` +
			`<testcase name="org.ruff.F401" classname="a">` + finding + `</testsuite></testsuites>`,
		"ruff clean": `<testsuites name="ruff" tests="1"><testsuite name="ruff" tests="1" package="org.ruff"><testcase name="No errors found" classname="ruff"/></testsuite></testsuites>`,
		"mypy":       `<testsuite errors="0" failures="1" name="mypy" tests="1" time="1.2"><testcase classname="mypy" name="mypy-py3_9-linux" time="1.2">` + finding + `</testsuite>`,
		"golangci-lint": `<testsuites><testsuite name="api/a.go" tests="1" errors="0" failures="1"><testcase name="errcheck" classname="api/a.go:7:11">` +
			finding + `</testsuite></testsuites>`,
		"rubocop": `<testsuites><testsuite name='rubocop' tests='9' failures='1'><testcase classname='a' name='Style/Alias'/>` +
			`<testcase classname='a' name='Lint/Void'>` + finding + `</testsuite></testsuites>`,
		"phpcs": `<testsuites name="PHP_CodeSniffer 3.10.1" errors="0" tests="1" failures="1"><testsuite name="A.php" tests="1" failures="1">` +
			`<testcase name="PSR1.Files.SideEffects at A.php (1:1)">` + finding + `</testsuite></testsuites>`,
		"stylelint": `<testsuites package="stylelint.rules"><testsuite name="a.css" failures="1" errors="1" tests="1"><testcase name="block-no-empty">` +
			finding + `</testsuite></testsuites>`,
		"biome clean": `<testsuites name="Biome" tests="0" failures="0" errors="0" time="0.002"></testsuites>`,
	} {
		if set := read(report); set.Size() > 0 {
			t.Errorf("%s: got %+v", name, set)
		}
	}
	for file, want := range map[string]int{"reports/eslint-junit.xml": 0, "lint/junit.xml": 1} {
		if got := catalog.JUnit().Read(evidence.Origin{File: file}, strings.NewReader("<testsuites></testsuites>")); len(got.Executions) != want {
			t.Errorf("an empty %s: got %+v", file, got)
		}
	}
}

func TestTestsBesideOrAboutALinterCount(t *testing.T) {
	t.Parallel()
	const timed = `<testcase classname="A" name="fails" time="0.02">` + finding
	for name, report := range map[string]string{
		"a merged report":     `<testsuites tests="2" failures="2">` + eslintSuite + `<testsuite tests="1" failures="1">` + fail + `</testsuite></testsuites>`,
		"a suite's name":      `<testsuites><testsuite name="phpstan" tests="1" failures="1">` + timed + `</testsuite></testsuites>`,
		"a known runner's":    `<testsuites name="jest tests"><testsuite name="eslint">` + fail + `</testsuite></testsuites>`,
		"a plugin's own name": `<testsuite name="eslint plugin">` + fail + `</testsuite>`,
	} {
		if got := readOne(t, report); got.Counts != (counts{Failed: 1}) || len(got.Faults) > 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
