// Package ctrf reads the Common Test Report Format, a JSON report that plug-ins
// for many runners write.
package ctrf

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/jsonstream"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds the format.
var Ecosystem = tool.Ecosystem{
	Reports: []tool.Report{{Writers: "CTRF", Sniff: sniff, Read: read}},
	Names:   tool.Names{Reports: "ctrf"},
}

const what = "a CTRF report"

// sniff also knows the reports from before the format named itself, by their summary.
func sniff(head []byte) bool {
	if !bytes.Contains(head, []byte(`"CTRF"`)) && !bytes.Contains(head, []byte(`"results"`)) {
		return false
	}
	found := errors.New("found")
	s := jsonstream.New(bytes.NewReader(head), what)
	inResults := func(key string) error {
		if key != "summary" {
			return s.Skip()
		}
		var summary map[string]json.RawMessage
		err := s.Decode(&summary)
		if summary["tests"] != nil && summary["passed"] != nil && summary["failed"] != nil {
			return found
		}
		return err
	}
	return errors.Is(s.Object(func(key string) error {
		switch key {
		case "reportFormat":
			var name string
			if err := s.Decode(&name); name != "CTRF" {
				return err
			}
			return found
		case "results":
			return s.Object(inResults)
		default:
			return s.Skip()
		}
	}), found)
}

// read keeps the results seen so far of a report that cannot be read to its end.
func read(origin evidence.Origin, r io.Reader) evidence.Set {
	var (
		set    evidence.Set
		digest tally.Digest
	)
	current := report{stream: jsonstream.New(io.TeeReader(r, &digest), what), tests: tally.New(new(tally.Budget))}
	err := current.read()
	run, keep := current.execution(), true
	if err != nil {
		run, keep = tally.Partial(run)
		set.Problems = []evidence.Problem{text.Problem(origin, err)}
	}
	if keep {
		run.Origin, run.Forms, run.Digest = origin, evidence.FromJSON, digest.Sum64()
		set.Executions = []evidence.Execution{run}
	}
	return set
}
