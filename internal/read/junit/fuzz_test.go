package junit

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
)

func addSeeds(f *testing.F) {
	f.Helper()
	eachRandomReport(3, func(report string) { f.Add(report) })
	f.Add(`<!DOCTYPE a [<!ENTITY e "]>"><!-- ' -->]><?pi > ?><testsuite n='&#x41;&lt;"'>a&amp;<![CDATA[&lt;]]]><x:b c = "&#66;"/></testsuite >`)
	f.Add(`<testsuites name="jest tests"><testsuite tests="1"><testcase time="0"/><testcase time="0"><testcase/></testcase></testsuite><!-- fail 1 --></testsuites>`)
	f.Add(`<testsuites name="vitest tests"><testsuite time="0"><testcase time="0.00012345"><error/></testcase><testcase time="0"/></testsuite></testsuites>`)
	f.Add(`<testsuite name="pytest" tests="1"><testsuite tests="1">` + pass + pass + `</testsuite><testcase name="a.b"><skipped message="collection skipped">('a', 1, 'b')</skipped></testcase></testsuite>`)
	f.Add(`<testsuite name="a/b"><properties><property name="go.version"/></properties><testcase><flakyError/><skipped>a.go:1: b</skipped></testcase></testsuite>`)
}

// newlines is XML's own rule for line ends, which the scanner has no need of.
var newlines = strings.NewReplacer("\r", "", "\n", "")

// ourEvents scans with a tiny buffer, so that every token lies across its end.
func ourEvents(document string, bufferSize int) ([]string, error) {
	s := newScanner(strings.NewReader(document))
	s.buf, s.keepText = make([]byte, 0, bufferSize), true
	var events []string
	for {
		depth := len(s.starts)
		next, err := s.next()
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return nil, err
		}
		if next == comment {
			continue
		}
		if depth > 0 {
			events = append(events, newlines.Replace(unescape(s.text)))
		}
		s.text = s.text[:0]
		if next == endTag {
			events = append(events, "end")
			continue
		}
		events = append(events, string(s.tag.name))
		for _, attr := range s.tag.attributes {
			events = append(events, string(attr.name), newlines.Replace(unescape(attr.value)))
		}
	}
}

// standardEvents reports false for what is not a well-formed document.
func standardEvents(document string) ([]string, bool) {
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, false
		}
	}
	var (
		events []string
		text   string
		depth  int
	)
	name := func(n xml.Name) string {
		if n.Space == "" {
			return n.Local
		}
		return n.Space + ":" + n.Local
	}
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		start := decoder.InputOffset()
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.CharData:
			// encoding/xml allows text outside the root, and declarations anywhere. XML does not.
			if depth == 0 && strings.Trim(document[start:decoder.InputOffset()], " \t\r\n") != "" {
				return nil, false
			}
			text += string(token)
		case xml.Directive:
			if depth > 0 || !strings.HasPrefix(string(token), "DOCTYPE") {
				return nil, false
			}
		case xml.StartElement:
			if depth++; depth > 1 {
				events = append(events, newlines.Replace(text))
			}
			events, text = append(events, name(token.Name)), ""
			for _, attr := range token.Attr {
				events = append(events, name(attr.Name), newlines.Replace(attr.Value))
			}
		case xml.EndElement:
			events, text, depth = append(events, newlines.Replace(text), "end"), "", depth-1
		}
		if err != nil {
			return events, true
		}
	}
}

func FuzzScannerAgainstEncodingXML(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, document string) {
		document = document[:min(len(document), 3*maxDepth)]
		got, err := ourEvents(document, 1)
		if whole, wholeErr := ourEvents(document, usualBuffer); !cmp.Equal(got, whole) || (err == nil) != (wholeErr == nil) {
			t.Fatalf("the buffer's size matters: %q, %v against %q, %v", got, err, whole, wholeErr)
		}
		want, wellFormed := standardEvents(document)
		if !wellFormed {
			return
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("error %v\n%s", err, diff)
		}
	})
}

func FuzzRead(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, report string) {
		set := Read(evidence.Origin{}, strings.NewReader(report))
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
