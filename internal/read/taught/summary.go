package taught

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read/console"
)

const (
	// format marks the executions that were read here, whatever name the policy gave them.
	format = "taught"
	// maxLine is the longest line that may be a summary.
	maxLine = 4 << 10
)

// Formats returns the format that reads the runners' summaries, if there are any.
// The runners come from a policy that was parsed, so their patterns compile.
func Formats(runners []policy.Runner) []*console.Format {
	if len(runners) == 0 {
		return nil
	}
	summaries := list.Map(runners, func(r policy.Runner) summary {
		return summary{evidence.Runner(r.Name), regexp.MustCompile(string(r.Summary)), []byte(surePart(string(r.Summary)))}
	})
	// It sees each line before the known runners and takes none, so that it hides nothing from them.
	return []*console.Format{{
		Cues: []console.Cue{console.Starting()}, Turn: console.First - 1,
		New: func(out *console.Sink) console.Reader { return &reader{summaries, out} },
	}}
}

type summary struct {
	runner  evidence.Runner
	pattern *regexp.Regexp
	// sure is text that every match holds, which spares most lines the pattern.
	sure []byte
}

func surePart(pattern string) (longest string) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var visit func(*syntax.Regexp)
	visit = func(part *syntax.Regexp) {
		if part.Op == syntax.OpConcat || part.Op == syntax.OpCapture {
			for _, inner := range part.Sub {
				visit(inner)
			}
		}
		text := strings.TrimSpace(string(part.Rune))
		if part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && len(text) > len(longest) {
			longest = text
		}
	}
	visit(parsed)
	return longest
}

type reader struct {
	summaries []summary
	out       *console.Sink
}

func (r *reader) Idle() bool { return true }
func (r *reader) Close()     {}

func (r *reader) Feed(l *console.Line) bool {
	if len(l.Text) > maxLine {
		return false
	}
	for _, s := range r.summaries {
		if match := s.match(l); match != nil {
			run := r.out.Begin(s.runner, l.Place)
			run.Format, run.Yields = format, true
			s.count(run, match, l)
			run.End(l.Place)
			r.out.Add(run)
			break
		}
	}
	return false
}

// match tries the line without and with its indentation, since a pattern may expect either.
func (s summary) match(l *console.Line) [][]byte {
	if !bytes.Contains(l.Text, s.sure) {
		return nil
	}
	match := s.pattern.FindSubmatch(l.Text)
	if match == nil && l.Indent > 0 {
		match = s.pattern.FindSubmatch(append(bytes.Repeat([]byte(" "), min(l.Indent, maxLine)), l.Text...))
	}
	for i, text := range match {
		if len(text) > 0 && s.pattern.SubexpNames()[i] != "" {
			return match
		}
	}
	return nil
}

func (s summary) count(run *console.Run, match [][]byte, l *console.Line) {
	numbers, names := console.Tally{}, s.pattern.SubexpNames()
	for i, name := range names {
		if text := string(match[i]); name != "" && text != "" {
			n, ok := number(text)
			if numbers[name] += n; !ok {
				run.Fault(evidence.Incomplete, "its summary has %q where the policy expects the number %s", text, name)
			}
		}
	}
	run.Counts = evidence.Counts{Passed: numbers["passed"], Failed: numbers["failed"], Skipped: numbers["skipped"]}
	total, hasTotal := numbers["total"]
	switch rest := total - run.Counts.Total(); {
	case !hasTotal:
	case total < run.Counts.Executed():
		run.Fault(evidence.Incomplete, "its summary gives %d outcomes for %d tests", run.Counts.Executed(), total)
	case !slices.Contains(names, "passed"):
		run.Counts.Passed = max(0, rest)
	case rest > 0:
		run.Fault(evidence.Incomplete, "%d of %d tests have no outcome", rest, total)
	}
	if _, caught := numbers["failed"]; !caught && console.CountsFailures(l.Text) {
		run.Fault(evidence.Failure, "its summary counts failures that the policy's pattern leaves out: %s", l.Text)
	}
}

// number also reads "1,024" and "no".
func number(text string) (int, bool) {
	if words.List("no none zero").Has(strings.ToLower(text)) {
		return 0, true
	}
	n, rest, ok := console.CutNumber(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(",._'", r) {
			return -1
		}
		return r
	}, text))
	return n, ok && rest == ""
}
