package read

import (
	"bytes"
	"io"
	"path"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

// readLog does not let a log that the user named go by without a word.
func (rd *reader) readLog(src source, r io.Reader) evidence.Set {
	if !src.named {
		return joblog.Read(src.origin, r, rd.runners...)
	}
	var end logEnd
	set := joblog.Read(src.origin, io.TeeReader(r, &end), rd.runners...)
	switch {
	case path.Ext(src.base()) == ".json" && len(set.Executions)+len(set.TaskRuns) == 0:
		set.Add(problem(src.origin, errUnknownJSON))
	case set.Size() == len(set.Coverage):
		set.SilentLogs = []evidence.SilentLog{{Origin: src.origin, FailureLine: end.failureLine()}}
	}
	return set
}

// logEnd keeps the end of a log, where a summary would be.
type logEnd []byte

func (e *logEnd) Write(p []byte) (int, error) {
	const size = 8 << 10
	kept := p[max(0, len(p)-size):]
	older := (*e)[max(0, len(*e)+len(kept)-size):]
	*e = append(append((*e)[:0], older...), kept...)
	return len(p), nil
}

func (e *logEnd) failureLine() (found string) {
	for line := range bytes.Lines(*e) {
		if line = bytes.TrimSpace(text.StripEscapes(line)); !output.IsRed(line) && console.CountsFailures(line) {
			found = string(line)
		}
	}
	return found
}
