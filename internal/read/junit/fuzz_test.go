package junit_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/read/junit"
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
				events = append(events, junit.Newlines.Replace(text))
			}
			events, text = append(events, name(token.Name)), ""
			for _, attr := range token.Attr {
				events = append(events, name(attr.Name), junit.Newlines.Replace(attr.Value))
			}
		case xml.EndElement:
			events, text, depth = append(events, junit.Newlines.Replace(text), "end"), "", depth-1
		}
		if err != nil {
			return events, true
		}
	}
}

func FuzzScannerAgainstEncodingXML(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, document string) {
		document = document[:min(len(document), 3*junit.MaxDepth)]
		got, err := junit.Events(document, 1)
		if whole, wholeErr := junit.Events(document, junit.UsualBuffer); !cmp.Equal(got, whole) || (err == nil) != (wholeErr == nil) {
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
