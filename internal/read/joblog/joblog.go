// Package joblog reads a job's log into its steps and what they ran.
package joblog

import (
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Read reads a log in UTF-8.
func Read(origin evidence.Origin, r io.Reader) evidence.Set {
	var set evidence.Set
	err := text.EachLine(r, func(line []byte, number int) {
		if rec := parseRecord(line, number); startsWith(rec.text, "##[group]Run ") {
			at := origin
			at.Line, at.Step = number, len(set.Steps)+1
			set.Steps = append(set.Steps, evidence.Step{Origin: at, Started: rec.time(), Script: string(rec.text[13:])})
		}
	})
	if err != nil {
		set.Problems = append(set.Problems, text.Problem(origin, err))
	}
	return set
}
