// Package junit reads JUnit XML reports.
package junit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
)

// Sniff reports whether head is the start of a JUnit report.
func Sniff(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && bytes.Contains(head, []byte("<testsuite"))
}

// Read reads one report in UTF-8.
func Read(origin evidence.Origin, r io.Reader) evidence.Set {
	type testcase struct {
		Name    string    `xml:"name,attr"`
		Failure *struct{} `xml:"failure"`
		Error   *struct{} `xml:"error"`
		Skipped *struct{} `xml:"skipped"`
	}
	var set evidence.Set
	run := evidence.Execution{Origin: origin, Forms: evidence.FromJUnit}
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			var c testcase
			err = decoder.DecodeElement(&c, &start)
			outcome := evidence.Passed
			if c.Failure != nil || c.Error != nil {
				outcome = evidence.Failed
			} else if c.Skipped != nil {
				outcome = evidence.Skipped
			}
			run.Counts.Record(outcome)
			run.Tests = append(run.Tests, evidence.Test{Name: c.Name, Outcome: outcome})
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				set.Problems = append(set.Problems, evidence.Problem{Origin: origin, Detail: err.Error()})
			}
			set.Executions = append(set.Executions, run)
			return set
		}
	}
}
