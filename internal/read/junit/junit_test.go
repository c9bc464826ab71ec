package junit_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
	"github.com/greenproof/greenproof/internal/tool/catalog"
	"github.com/greenproof/greenproof/internal/tool/js"
	"github.com/greenproof/greenproof/internal/tool/python"
)

type counts = evidence.Counts

const (
	pass = `<testcase classname="A" name="passes"/>`
	fail = `<testcase classname="A" name="fails"><failure message="boom"/></testcase>`
	skip = `<testcase classname="A" name="skips"><skipped/></testcase>`
)

func read(report string) evidence.Set {
	return catalog.JUnit().Read(evidence.Origin{File: "junit.xml"}, text.Decode(strings.NewReader(report)))
}

func readOne(t *testing.T, report string) evidence.Execution {
	t.Helper()
	set := read(report)
	if len(set.Problems) > 0 || len(set.Executions) != 1 {
		t.Fatalf("got %d executions and the problems %v, want one execution", len(set.Executions), set.Problems)
	}
	return set.Executions[0]
}

// faults sums up an execution's faults as "", "failure", "incomplete" or both.
func faults(run evidence.Execution) string {
	var kinds []string
	if run.HasFault(evidence.Failure) {
		kinds = append(kinds, "failure")
	}
	if run.HasFault(evidence.Incomplete) {
		kinds = append(kinds, "incomplete")
	}
	return strings.Join(kinds, " ")
}

func TestCounts(t *testing.T) {
	t.Parallel()
	const surefireRoot = `<testsuite xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/r.xsd" `
	for name, c := range map[string]struct {
		report string
		want   counts
		faults string
	}{
		"empty root":           {report: `<testsuites/>`},
		"cases under the root": {report: `<testsuites>` + pass + fail + `</testsuites>`, want: counts{Passed: 1, Failed: 1}},
		"nested suites": {
			report: `<testsuites tests="3"><testsuite tests="3"><testsuite tests="2">` + pass + skip + `</testsuite>` + pass + `</testsuite></testsuites>`,
			want:   counts{Passed: 2, Skipped: 1},
		},
		"several roots":      {report: `<testsuite>` + pass + "</testsuite>\n<?xml version='1.0'?><testsuite>" + fail + `</testsuite>`, want: counts{Passed: 1, Failed: 1}},
		"case within a case": {report: `<testsuite><testcase name="outer">` + fail + `</testcase></testsuite>`, want: counts{Passed: 1, Failed: 1}},
		"namespace prefix":   {report: `<j:testsuite xmlns:j="u"><j:testcase><j:failure/></j:testcase></j:testsuite>`, want: counts{Failed: 1}},
		"unknown wrapper":    {report: `<testsuite><group>` + fail + `</group></testsuite>`, want: counts{Failed: 1}},
		"Eclipse":            {report: `<testrun tests="2"><testsuite>` + pass + `<testcase ignored="true"/></testsuite></testrun>`, want: counts{Passed: 1, Skipped: 1}},
		"equal names":        {report: `<testsuite>` + pass + pass + `</testsuite>`, want: counts{Passed: 2}},

		"suite that crashed on load": {report: `<testsuite tests="0" errors="1"><testcase><error/></testcase></testsuite>`, want: counts{Errors: 1}},
		"error outside any case":     {report: `<testsuite tests="1">` + pass + `<error message="hook"/></testsuite>`, want: counts{Passed: 1, Errors: 1}},
		"failure then skipped":       {report: `<testsuite><testcase><failure/><skipped/></testcase></testsuite>`, want: counts{Failed: 1}},
		"several failures":           {report: `<testsuite failures="2"><testcase><failure/><failure/></testcase></testsuite>`, want: counts{Failed: 1}},
		"failure and error":          {report: `<testsuite><testcase><error/><failure/></testcase></testsuite>`, want: counts{Errors: 1}},
		"status attributes": {
			report: `<testsuite><testcase status="FAILED"/><testcase status="notrun"/><testcase status="run" result="skipped"/><testcase status="run"/></testsuite>`,
			want:   counts{Passed: 1, Failed: 1, Skipped: 2},
		},
		"disabled yet failed": {report: `<testsuite><testcase status="disabled"><failure/></testcase></testsuite>`, want: counts{Failed: 1}},
		"flaky": {
			report: `<testsuite tests="3" failures="2"><testcase><flakyFailure/><flakyError><stackTrace/></flakyError></testcase></testsuite>`,
			want:   counts{Passed: 1, Flaky: 1},
		},
		"reruns that did not help": {report: `<testsuite tests="2"><testcase><rerunFailure/></testcase></testsuite>`, want: counts{Failed: 1}},
		"Catch2 may fail": {
			report: `<testsuite hostname="tbd" tests="9"><testcase><skipped message="TEST_CASE tagged with !mayfail"/><failure/></testcase></testsuite>`,
			want:   counts{XFailed: 1},
		},
		"results within output": {
			report: `<testsuite><testcase><system-out><error/>` + fail + `</system-out><!-- <failure/> --><![CDATA[<failure/>]]></testcase></testsuite>`,
			want:   counts{Passed: 1},
		},

		"header with an error that no case has": {report: `<testsuite errors="1">` + pass + `</testsuite>`, want: counts{Passed: 1}, faults: "failure"},
		"root with a failure that no suite has": {report: `<testsuites failures="1"><testsuite failures="0">` + pass + `</testsuite></testsuites>`, want: counts{Passed: 1}, faults: "failure"},
		"properties do not replace the header": {
			report: `<testsuite failures="1"><properties><property name="failures" value="0"/></properties>` + pass + `</testsuite>`,
			want:   counts{Passed: 1}, faults: "failure",
		},
		"more failures than flaky tries": {report: `<testsuite failures="2"><testcase><flakyFailure/></testcase></testsuite>`, want: counts{Passed: 1, Flaky: 1}, faults: "failure"},
		"cases missing":                  {report: `<testsuites><testsuite tests="3">` + pass + `</testsuite></testsuites>`, want: counts{Passed: 1}, faults: "incomplete"},
		"suite missing":                  {report: `<testsuites tests="2"><testsuite tests="1">` + pass + `</testsuite></testsuites>`, want: counts{Passed: 1}, faults: "incomplete"},
		"pytest without its cases":       {report: `<testsuite name="pytest" tests="6"/>`, faults: "incomplete"},
		"pytest teardown errors": {
			report: `<testsuite name="pytest" tests="4" errors="2"><testcase name="a"><error/></testcase><testcase name="b"><error/></testcase></testsuite>`,
			want:   counts{Errors: 2},
		},
		"pytest rerun that passed": {report: `<testsuite name="pytest" tests="2">` + pass + skip + pass + `</testsuite>`, want: counts{Passed: 1, Flaky: 1, Skipped: 1}},
		"pytest on every worker":   {report: `<testsuite name="pytest" tests="2">` + pass + pass + `</testsuite>`, want: counts{Passed: 2}},
		"Surefire nested classes":  {report: surefireRoot + `tests="5">` + pass + `</testsuite>`, want: counts{Passed: 1}},
		"Catch2 counts assertions": {report: `<testsuites><testsuite hostname="tbd" tests="40">` + pass + `</testsuite></testsuites>`, want: counts{Passed: 1}},
		"mocha leaves out pending and filtered tests": {
			report: `<testsuites name="Mocha Tests" tests="3" skipped="2"><testsuite tests="7">` + pass + `</testsuite></testsuites>`,
			want:   counts{Passed: 1, Skipped: 2},
		},
		"jest todo": {
			report: `<testsuites name="jest tests" tests="1"><testsuite tests="1"><testcase name="a" time="0.002"/><testcase name="b" time="0"/></testsuite></testsuites>`,
			want:   counts{Passed: 1, Todo: 1},
		},
		"vitest with a coarse clock": {
			report: `<testsuites name="vitest tests"><testsuite time="0"><testcase name="a" time="0"/></testsuite></testsuites>`,
			want:   counts{Passed: 1},
		},
		"node parent that failed alone": {
			report: `<testsuites><testsuite name="parent" failures="0">` + pass + `</testsuite><!-- fail 1 --></testsuites>`,
			want:   counts{Passed: 1}, faults: "failure",
		},

		"raw escape":        {report: "<testsuite><testcase><failure>\x1b[31m\x00<![CDATA[\x1b]]>&#27;</failure></testcase></testsuite>", want: counts{Failed: 1}},
		"XML 1.1, ASCII":    {report: `<?xml version="1.1" encoding="US-ASCII"?><testsuite>` + pass + `</testsuite>`, want: counts{Passed: 1}},
		"markup in a name":  {report: `<testsuite><testcase name='a ]]> <b/> & "c"' time="0,5"/></testsuite>`, want: counts{Passed: 1}},
		"doctype, comments": {report: `<!-- it's --><!DOCTYPE t [<!-- ' --><!ENTITY e "]>">]><testsuite>&e;` + pass + `</testsuite>`, want: counts{Passed: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !junit.Sniff([]byte(c.report)) {
				t.Error("not taken for JUnit")
			}
			run := readOne(t, c.report)
			if run.Counts != c.want || faults(run) != c.faults {
				t.Errorf("got %+v with %v, want %+v with %q", run.Counts, run.Faults, c.want, c.faults)
			}
		})
	}
}

func TestRecordedReports(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		runner evidence.Runner
		want   counts
		faults string
	}{
		"jest/fail":                 {js.Jest, counts{Passed: 10, Failed: 1}, ""},
		"mocha/xunit-fail":          {js.Mocha, counts{Passed: 5, Failed: 1}, ""},
		"node-test/v20-spec-junit":  {js.NodeTest, counts{Passed: 4, Skipped: 3, Todo: 1}, ""},
		"pytest/collection-error":   {python.Pytest, counts{Errors: 1}, ""},
		"pytest/importorskip":       {python.Pytest, counts{Passed: 5, Skipped: 1}, ""},
		"pytest/keyboard-interrupt": {python.Pytest, counts{Passed: 3}, "incomplete"},
		"pytest/no-tests":           {python.Pytest, counts{}, ""},
		"pytest/rerun-exhausted":    {python.Pytest, counts{Passed: 3, Failed: 1}, ""},
		"pytest/subtests-fail":      {python.Pytest, counts{Passed: 1, Failed: 1}, ""},
		"pytest/subtests-pass":      {python.Pytest, counts{Passed: 2}, ""},
		"pytest/teardown-error":     {python.Pytest, counts{Passed: 1, Failed: 1, Errors: 2}, ""},
		"pytest/xfail-not-run":      {python.Pytest, counts{Passed: 2, Skipped: 1}, ""},
		// The xpass cannot be told from a pass, nor vitest's todo from a skip.
		"pytest/v7-default":   {python.Pytest, counts{Passed: 9, Skipped: 7, XFailed: 2}, ""},
		"vitest/junit":        {js.Vitest, counts{Passed: 6, Skipped: 9}, ""},
		"vitest/bail":         {js.Vitest, counts{Passed: 2, Failed: 1}, "incomplete"},
		"vitest/fail":         {js.Vitest, counts{Passed: 10, Failed: 1}, ""},
		"vitest/worker-crash": {js.Vitest, counts{Passed: 3}, "incomplete"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := readOne(t, recorded.File(t, name+"/junit.xml"))
			if run.Runner != c.runner || run.Counts != c.want || faults(run) != c.faults {
				t.Errorf("got %q %+v with %v, want %+v", run.Runner, run.Counts, run.Faults, c)
			}
		})
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	type test = evidence.Test
	const passed, failed, skipped = evidence.Passed, evidence.Failed, evidence.Skipped
	for name, c := range map[string]struct {
		report string
		want   test
	}{
		"pytest": {
			`<testsuite name="pytest"><testcase classname="tests.test_db.TestPool.TestSize" name="test_max[a &gt; b]"><skipped message="no &quot;db&quot;&#10;here"/></testcase></testsuite>`,
			test{File: "tests/test_db.py", Suite: "TestPool > TestSize", Name: "test_max[a > b]", Message: `no "db"`, Outcome: skipped},
		},
		"pytest with files": {
			`<testsuite name="pytest"><testcase classname="qa.check_db" file="qa\check_db.py" line="9" name="test_a"/></testsuite>`,
			test{File: "qa/check_db.py", Name: "test_a", Line: 10, Outcome: passed},
		},
		"pytest inherited": {
			`<testsuite name="pytest"><testcase classname="tests.test_pg.TestPg" file="tests/base.py" line="9" name="test_a"/></testsuite>`,
			test{File: "tests/test_pg.py", Suite: "TestPg", Name: "test_a", Outcome: passed},
		},
		"vitest": {
			"<testsuite name='src/a.test.ts'><testcase classname='src/a.test.ts' name='db &gt; pool &gt; grows'><failure>\n  \x1b[31mError:<![CDATA[ a &amp; b\n]]>at x</failure></testcase></testsuite>",
			test{File: "src/a.test.ts", Suite: "db > pool", Name: "grows", Message: "Error: a &amp; b", Outcome: failed},
		},
		"jest": {
			`<testsuites name="jest tests"><testsuite name="undefined"><testcase classname=" adds" name=" adds"/></testsuite></testsuites>`,
			test{Name: "adds", Outcome: passed},
		},
		"mocha-junit-reporter": {
			`<testsuites name="Mocha Tests"><testsuite name="pool" file="test/db.js"><testcase classname="grows" name="db pool grows"/></testsuite></testsuites>`,
			test{File: "test/db.js", Suite: "db pool", Name: "grows", Outcome: passed},
		},
		"node": {
			`<testsuites><testsuite name="db"><testsuite name="Node.js"><testcase classname="test" name="grows"><skipped type="skipped" message="true"/></testcase></testsuite></testsuite></testsuites>`,
			test{Suite: "db > Node.js", Name: "grows", Outcome: skipped},
		},
		"Playwright": {
			`<testsuite name="a.spec.ts"><testcase classname="a.spec.ts" name="cart › pays"><properties><property name="skip" value="no card"/></properties><skipped/></testcase></testsuite>`,
			test{File: "a.spec.ts", Suite: "cart", Name: "pays", Message: "no card", Outcome: skipped},
		},
		"RSpec": {
			`<testsuite name="rspec"><testcase classname="spec.a_spec" name="pays" file="./spec/a_spec.rb" line="4"><failure type="Timeout"/></testcase></testsuite>`,
			test{File: "spec/a_spec.rb", Suite: "spec.a_spec", Name: "pays", Line: 4, Message: "Timeout", Outcome: failed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff([]test{c.want}, readOne(t, c.report).Tests); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestModuleSkippedOnLoad(t *testing.T) {
	t.Parallel()
	want := []evidence.SkipGroup{{
		File: "cases/test_optional.py", Reason: "could not import 'psycopg': No module named 'psycopg'", Count: 1, WholeFile: true,
	}}
	if diff := cmp.Diff(want, readOne(t, recorded.File(t, "pytest/importorskip/junit.xml")).SkipGroups()); diff != "" {
		t.Error(diff)
	}
}

func TestGoReportHasOneExecutionPerPackage(t *testing.T) {
	t.Parallel()
	const properties = `<properties><property name="go.version" value="go1.26.1 linux/amd64"/></properties>`
	set := read(`<testsuites tests="2" failures="0" errors="1">
		<testsuite name="shop" tests="1">` + properties + `<testcase classname="shop" name="TestPay">
			<skipped message="=== RUN   TestPay&#xA;    a_test.go:7: starting&#xA;    a_test.go:9: needs a card&#xA;--- SKIP: TestPay"/>
		</testcase></testsuite>
		<testsuite name="shop/cmd" tests="0">` + properties + `</testsuite>
		<testsuite name="shop/db" tests="1"><testcase classname="shop/db" name="TestOpen"/></testsuite>
	</testsuites>`)
	type summary struct {
		Package     string
		Tests       []evidence.Test
		NoTestFiles bool
	}
	var got []summary
	for _, run := range set.Executions {
		got = append(got, summary{run.Package, run.Tests, run.NoTestFiles})
	}
	want := []summary{
		{Package: "shop", Tests: []evidence.Test{{Name: "TestPay", Message: "needs a card", Outcome: evidence.Skipped}}},
		{Package: "shop/cmd", NoTestFiles: true},
		{Package: "shop/db", Tests: []evidence.Test{{Name: "TestOpen", Outcome: evidence.Passed}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBrokenReports(t *testing.T) {
	t.Parallel()
	for report, c := range map[string]struct {
		detail string
		failed int
	}{
		"":                        {"the report is empty", 0},
		`<?xml version="1.0"?>`:   {"the report is empty", 0},
		`{"tests": 1}`:            {"there is text outside the root element", 0},
		`<coverage/>`:             {"the root element is <coverage>, not JUnit's <testsuites> or <testsuite>", 0},
		`<testsuite>` + pass:      {"the XML is cut off inside <testsuite>", 0},
		`<testsuite tests=1/>`:    {"the tag <testsuite> is not well-formed", 0},
		`<testsuite/></testcase>`: {"</testcase> closes nothing", 0},

		`<testsuite>` + fail + `<testcase name="a`:     {"the XML is cut off inside <testsuite>", 1},
		`<testsuite><testcase><failure><![CDATA[a`:     {"the XML is cut off inside <failure>", 1},
		`<testsuite><testcase><failure></testcase>`:    {"<failure> is closed by </testcase>", 1},
		`<testsuite>` + fail + `</testsuite>left over`: {"there is text outside the root element", 1},
	} {
		set := read(report)
		if len(set.Problems) != 1 || set.Problems[0].Detail != c.detail || set.Problems[0].Kind != evidence.Malformed {
			t.Errorf("%s: got the problems %v, want %q", report, set.Problems, c.detail)
		}
		failed := 0
		for _, run := range set.Executions {
			failed += run.Counts.Failed
			if run.Clean() || run.AllTests {
				t.Errorf("%s: the part that was read passes for a whole", report)
			}
		}
		if failed != c.failed {
			t.Errorf("%s: got %d failures, want %d", report, failed, c.failed)
		}
	}
}

func TestProblemNamesItsLine(t *testing.T) {
	t.Parallel()
	set := read("<testsuite>\n" + strings.Repeat(pass+"\n", 5000) + "</testcase>\n\n")
	if len(set.Problems) != 1 || set.Problems[0].Origin.Line != 5002 {
		t.Errorf("got %v, want a problem on line 5002", set.Problems)
	}
}

func TestFailedReadIsAProblem(t *testing.T) {
	t.Parallel()
	source := io.MultiReader(strings.NewReader(`<testsuite/>`), iotest.ErrReader(errors.New("connection reset")))
	if set := catalog.JUnit().Read(evidence.Origin{}, source); len(set.Problems) != 1 || set.Problems[0].Detail != "connection reset" {
		t.Errorf("got %v, want the read's error", set.Problems)
	}
}

func TestSniff(t *testing.T) {
	t.Parallel()
	for head, want := range map[string]bool{
		`<?xml version="1.0"?><?xml-stylesheet href="a"?><testsuite name="cut sho`: true,
		`<phpunit><testsuites><testsuite name="unit"/></testsuites></phpunit>`:     false,
		"running tests\n<testsuites>":                                              false,
		`<!-- <testsuites> --><a/>`:                                                false,
		`</testsuites>`:                                                            false,
		``:                                                                         false,
	} {
		if got := junit.Sniff([]byte(head)); got != want {
			t.Errorf("Sniff(%q) = %v, want %v", head, got, want)
		}
	}
}
