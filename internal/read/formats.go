package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	// magicSize reaches past the magic number of a tar file.
	magicSize = 512
	// headSize is how much text a format is told by.
	headSize = 16 << 10
)

type readFunc func(evidence.Origin, io.Reader) evidence.Set

// IsReport reports whether head, in any encoding, is the start of a test
// report, a task runner's summary or plan, or a receipt.
func IsReport(head []byte) bool {
	decoded, _ := text.Head(text.Decode(bytes.NewReader(head)), headSize)
	return receipt.Sniff(decoded) || keptReportReader(decoded) != nil
}

func (rd *reader) reportReader(head []byte) readFunc {
	if receipt.Sniff(head) {
		return rd.readReceipt
	}
	return keptReportReader(head)
}

// keptReportReader is for what a receipt holds. Another receipt there is only text.
func keptReportReader(head []byte) readFunc {
	if junit.Sniff(head) {
		return catalog.JUnit().Read
	}
	for _, format := range catalog.All.Reports {
		if format.Sniff(head) {
			return marking(format)
		}
	}
	return nil
}

func marking(format tool.Report) readFunc {
	return func(origin evidence.Origin, r io.Reader) evidence.Set {
		set := format.Read(origin, r)
		for i := range set.Executions {
			e := &set.Executions[i]
			e.Format, e.Runner = cmp.Or(e.Format, string(format.Writers)), knownRunner(e.Runner)
		}
		return set
	}
}

// knownRunner returns the catalog's spelling of a name that a report gave itself, or "".
func knownRunner(name evidence.Runner) evidence.Runner {
	for _, runner := range catalog.All.Runners {
		if strings.EqualFold(string(runner.Name), string(name)) {
			return runner.Name
		}
	}
	return ""
}

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) > magicAt && bytes.HasPrefix(head[magicAt:], []byte("ustar")) && bytes.IndexByte(head[:magicAt], 0) >= 0
}

// isBinary allows the odd zero byte, which tests do print.
func isBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < '\a' || b > '\r' && b < 0x1b {
			controls++
		}
	}
	return controls > 2 && controls > len(head)/32
}

var (
	xmlStart = lazyre.New(`^\s*<(?:\?xml|!DOCTYPE|html)`)
	// jsonDocument leaves out JSON lines, whose first object ends on its line.
	jsonDocument = lazyre.New(`^\s*(?:\{\s*$|\{[ \t\r]*\n\s*"|\{"[^\n]*[^}\s]\s*$|\{\}\s*$)`)
	// jsonLines is the start of a tool's output as events.
	jsonLines = lazyre.New(`(?m)^\{"(?:` + known.EventKeys.Pattern() + `)":"`)
	// reportName is a name that promises a test report, whatever the file holds.
	reportName = lazyre.New(`(?i)^(?:test-.*|.*(?:[jx]unit|` + catalog.All.Names.Reports.Pattern() + `|test[-_.]?(?:results?|reports?)).*|results?|report)\.xml$|\.trx$|^ctrf-report\.json$`)
	xmlElement = lazyre.New(`<[A-Za-z][^<>]*>`)
)

func (s source) base() string {
	return strings.TrimSuffix(strings.ToLower(path.Base(s.origin.File)), ".gz")
}

func (s source) isLog(head []byte) bool {
	extension := path.Ext(s.base())
	namedLikeLog := s.named || slices.Contains(logExtensions, extension)
	switch {
	case len(bytes.TrimSpace(head)) == 0 || isBinary(head):
		return false
	case joblog.Sniff(head) && namedLikeLog, jsonLines.Match(head[:min(len(head), 64)]):
		return true
	case extension == ".json":
		return jsonLines.Match(head) || s.named && !bytes.ContainsAny(bytes.TrimSpace(head)[:1], "{[")
	case extension == ".xml" || extension == ".trx" || xmlStart.Match(head):
		return false
	case s.named:
		return extension != ".zip" && (len(head) == headSize || !jsonDocument.Match(head) || jsonLines.Match(head))
	default:
		// Source code and prose quote test output, so here the name must fit too.
		return slices.Contains(logExtensions, extension) && !bytes.HasPrefix(head, []byte("#!")) && !isProse(s.base())
	}
}

var logExtensions = []string{"", ".log", ".txt", ".out", ".output", ".stdout", ".stderr", ".tap", ".jsonl", ".ndjson"}

func isProse(base string) bool {
	name, _, _ := strings.Cut(base, ".")
	return slices.Contains([]string{"readme", "changelog", "changes", "contributing", "metadata", "pkg-info"}, name)
}

var errUnknownJSON = fmt.Errorf("it is not a whole %s report, nor a receipt", words.Join(catalog.ReportWriters(), "or"))

// refusal says why a file that is neither report nor log matters. It is nil for
// one that was merely found beside them.
func (s source) refusal(head []byte) error {
	// A whole XML file of another kind, such as a linter's, may have any name.
	if !s.named && (!reportName.MatchString(s.base()) || xmlElement.Match(head)) {
		return nil
	}
	trimmed := bytes.TrimSpace(head)
	switch {
	case len(trimmed) == 0:
		return errors.New("the file is empty")
	case path.Ext(s.base()) == ".zip":
		return errors.New("it is not a zip archive")
	case isBinary(head):
		return errors.New("it holds binary data, not a log, a report or a zip, tar or gzip archive")
	case trimmed[0] == '{' || trimmed[0] == '[':
		return errUnknownJSON
	default:
		return errors.New("it is not a JUnit report: it has no <testsuite> or <testcase>")
	}
}

// brokenArchive spares an archive that was found and is not named like
// evidence: build output is full of files that only begin like one.
func (s source) brokenArchive(err error) evidence.Set {
	set := problem(s.origin, fmt.Errorf("the archive is broken: %w", err))
	if !s.named && s.depth > 1 && !evidenceName.MatchString(s.base()) {
		set.Problems[0].Kind = evidence.Unread
	}
	return set
}

var evidenceName = lazyre.New(`test|[jx]unit|result|report|log|evidence`)
