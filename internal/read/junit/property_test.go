package junit_test

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	oracle "github.com/joshdk/go-junit"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// randomReport writes a report in the part of the format that go-junit reads correctly.
func randomReport(random *rand.Rand) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var out strings.Builder
	var suite func(depth int)
	suite = func(depth int) {
		out.WriteString("<testsuite name=\"s\">\n")
		for i := range random.IntN(6) {
			if depth < 3 && random.IntN(4) == 0 {
				suite(depth + 1)
			}
			fmt.Fprintf(&out, `<testcase classname="shop.Cart" name="%d`, i)
			_ = xml.EscapeText(&out, []byte(pick("", "café", `<"&'>`, "a\tb")))
			fmt.Fprintf(&out, "\">%s%s</testcase>\n",
				pick("", "", "", `<skipped message="später"/>`, "<failure>a\nb</failure>", `<error message="x"></error>`),
				pick("", "<!-- <error/> -->", "<system-out><![CDATA[<failure/>]]]]><![CDATA[>]]></system-out>"))
		}
		out.WriteString("</testsuite>\n")
	}
	out.WriteString("<?xml version=\"1.0\"?>\n<testsuites>\n")
	for range 1 + random.IntN(3) {
		suite(0)
	}
	return out.String() + "</testsuites>"
}

func eachRandomReport(count int, check func(report string)) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		check(randomReport(random))
	}
}

func TestAgreesWithGoJUnit(t *testing.T) {
	t.Parallel()
	statuses := map[evidence.Outcome]oracle.Status{
		evidence.Passed: oracle.StatusPassed, evidence.Failed: oracle.StatusFailed,
		evidence.Errored: oracle.StatusError, evidence.Skipped: oracle.StatusSkipped,
	}
	eachRandomReport(300, func(report string) {
		suites, err := oracle.Ingest([]byte(report))
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for ; len(suites) > 0; suites = append(suites[1:], suites[0].Suites...) {
			for _, test := range suites[0].Tests {
				want = append(want, fmt.Sprintln(test.Classname, test.Name, test.Status))
			}
		}
		for _, test := range readOne(t, report).Tests {
			got = append(got, fmt.Sprintln(test.Suite, test.Name, statuses[test.Outcome]))
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%s\n%s", report, diff)
		}
	})
}

func TestCutReportNeverPasses(t *testing.T) {
	t.Parallel()
	eachRandomReport(10, func(report string) {
		for size := range len(report) {
			set := catalog.JUnit().Read(evidence.Origin{}, strings.NewReader(report[:size]))
			if len(set.Problems) == 0 || slices.ContainsFunc(set.Executions, evidence.Execution.Clean) {
				t.Fatalf("this was taken for a whole report:\n%s", report[:size])
			}
		}
	})
}

func TestSavedAnotherWayReadsTheSame(t *testing.T) {
	t.Parallel()
	encoded := func(name string, as encoding.Encoding) func(string) string {
		return func(report string) string {
			saved, err := as.NewEncoder().String(strings.Replace(report, "?>", ` encoding="`+name+`"?>`, 1))
			if err != nil {
				t.Fatal(err)
			}
			return saved
		}
	}
	ways := map[string]func(string) string{
		"BOM":           encoded("UTF-8", unicode.UTF8BOM),
		"UTF-16LE":      encoded("UTF-8", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":      encoded("UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Latin-1":       encoded("ISO-8859-1", charmap.ISO8859_1),
		"CRLF":          strings.NewReplacer("\n", "\r\n").Replace,
		"single quotes": strings.NewReplacer(`"`, `'`).Replace,
		"spacing":       strings.NewReplacer(` name=`, "\n\tname = ", "</testcase>", "\n  </testcase >", "<failure>", "<failure >\n  ").Replace,
	}
	eachRandomReport(30, func(report string) {
		want := read(report)
		for name, save := range ways {
			if diff := cmp.Diff(want, read(save(report)), cmpopts.IgnoreFields(evidence.Execution{}, "Digest")); diff != "" {
				t.Fatalf("%s:\n%s", name, diff)
			}
		}
		if diff := cmp.Diff(want, catalog.JUnit().Read(evidence.Origin{File: "junit.xml"}, iotest.OneByteReader(strings.NewReader(report)))); diff != "" {
			t.Fatalf("byte by byte:\n%s", diff)
		}
	})
}

func FuzzRead(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, report string) {
		set := catalog.JUnit().Read(evidence.Origin{}, strings.NewReader(report))
		if len(set.Executions) == 0 && len(set.Problems) == 0 {
			t.Fatal("neither an execution nor a problem")
		}
		for _, run := range set.Executions {
			var listed counts
			for _, test := range run.Tests {
				listed.Record(test.Outcome)
				if !utf8.ValidString(run.Label(test) + test.Message) {
					t.Fatalf("%+v is not UTF-8", test)
				}
			}
			if listed.Failed != run.Counts.Failed || run.AllTests && listed.Total() != run.Counts.Total() {
				t.Fatalf("the tests add up to %+v, but the counts are %+v", listed, run.Counts)
			}
		}
	})
}
