package claims

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool"
)

var (
	// summaryWords are all the words that a runner's summary line is made of.
	summaryWords = wordSet("test tests result results ok passed pass passing failed fail failing failure failures error errors " +
		"skipped skip ignored pending todo total measured filtered out finished in s ms m sec seconds xfailed xpassed deselected " +
		"warning warnings rerun reruns flaky run ran examples example collected items item selected summary duration assertions " +
		"across files file subtests info done all of runs skips slow dll expected successful tasks executed with unexpected")
	letters    = lazyre.New(`\pL+`)
	hasOutcome = lazyre.New(`(?i)\d (?:\w+ )?(?:pass|fail|skip|test|example|item|pending|successful)|(?:pass|fail|skip|tests)\w*(?:[:=] *| +)\d|^(?:OK|PASS|FAILED)\b`)
	taskPrefix = lazyre.New(`^\S+:test\S*:\s+|^\[(?:INFO|WARNING|ERROR)\]\s+| - \S+\.dll.*$`)
	remark     = lazyre.New(`\s+(?:#|//|→|->|=>|—)\s*|\s+(✅|❌|✓)`)
)

// withoutColour drops the escape sequences of text that was copied from a terminal.
func withoutColour(source string) string {
	var plain []byte
	for line := range strings.Lines(source) {
		plain = append(plain, text.StripEscapes([]byte(line))...)
	}
	return string(plain)
}

// isSummary reports whether the text is wholly a line of a runner's summary.
func isSummary(line string) bool {
	for _, word := range letters.FindAllString(strings.ToLower(line), -1) {
		if !summaryWords[word] {
			return false
		}
	}
	return hasOutcome.MatchString(line)
}

// output reads a code block: commands, and the summaries that runners print.
// Anything else in it is a sample.
func (r *reader) output(lines []prose.Line) {
	o := outputReader{reader: r}
	for _, line := range lines {
		o.line(taskPrefix.ReplaceAllString(line.Text, ""))
	}
	o.endRun()
	if o.sawResult {
		r.flush()
	}
}

type outputReader struct {
	*reader
	// run is what the summaries since the last command say, and said their lines.
	run      result
	done     numbers
	said     []string
	packages []string
	// lead is the draft as it was before the block's first command joined it.
	lead      draft
	inPast    bool
	sawResult bool
}

func (o *outputReader) line(line string) {
	line = strings.TrimSpace(line)
	pasted, isKnown := pastedLine(line)
	line = cmp.Or(pasted.Plain, line)
	code := shellPrompt.ReplaceAllString(line, "")
	lower := strings.ToLower(strings.Trim(line, "#/=-: "))
	switch {
	case pasted.AnyTasks && len(o.draft.commands) == 0:
	case isKnown && pasted.Plain == "":
		o.note(line, result{green: pasted.Green, fails: !pasted.Green})
		if pasted.Package != "" {
			o.packages = append(o.packages, pasted.Package)
		}
	case isSummary(strings.TrimLeft(line, "# ")):
		o.note(line, readSummary(line))
	case strings.HasPrefix(line, ">") && len(o.draft.commands) > 0:
		// A package manager echoes the script that it runs.
	case o.command(code, code != line):
	case len(strings.Fields(lower)) <= 6 && (strings.HasPrefix(line, "#") || strings.HasSuffix(line, ":")):
		if past.MatchString(lower) || present.MatchString(lower) {
			o.endRun()
			o.inPast = !present.MatchString(lower)
		}
	}
}

func pastedLine(line string) (tool.Pasted, bool) {
	for _, read := range known.Summaries {
		if pasted, ok := read(line); ok {
			return pasted, true
		}
	}
	return tool.Pasted{}, false
}

// command starts a new draft if the line is a command.
func (o *outputReader) command(line string, prompted bool) bool {
	code, comment := line, ""
	if at := remark.FindStringIndex(line); at != nil {
		code, comment = line[:at[0]], strings.TrimLeft(line[at[0]:], " \t#/→->=—")
	}
	kind := classify(code)
	if kind != testCommand && !prompted && (kind != otherCommand || len(o.said) == 0) {
		return false
	}
	o.endRun()
	d := &o.draft
	// "All tests pass:" above a block introduces its first command.
	hasOtherCommand := len(d.commands) > 0 && (d.fenced || d.commands[0] != code)
	if kind != testCommand || d.other || hasOtherCommand || o.sawResult {
		o.flush()
	}
	if kind != testCommand {
		d.other, d.vague = true, kind == otherCode
		return true
	}
	o.lead = *d
	d.commands, d.fenced, d.listed = []string{code}, true, o.section != instructions && !o.inPast
	d.say(code)
	if comment != "" && o.statement(comment, prose.NoBox) {
		o.inPast = true
	}
	d.mark = max(d.mark, markOf(comment))
	return true
}

func (o *outputReader) note(line string, r result) {
	if o.inPast {
		return
	}
	// Some runners print one summary for each target.
	if o.run.passed != nil && r.passed != nil {
		o.done, o.run.numbers = o.done.plus(o.run.numbers), numbers{}
	}
	o.run.numbers = o.run.or(r.numbers)
	o.run.green, o.run.fails = o.run.green || r.green, o.run.fails || r.fails
	o.said = append(o.said, strings.Trim(line, "= "))
}

func (o *outputReader) endRun() {
	o.run.numbers = o.run.plus(o.done)
	o.run.green = o.run.green && !o.run.fails
	if d := &o.draft; o.run.stated() && (!d.other || o.run.passed != nil) {
		if d.other || !d.accepts(o.run) {
			o.startAnew()
		}
		if !d.aboutTests() && len(o.packages) == 1 {
			d.subject = subjectOf{subset: true, topics: o.packages}
		}
		d.subject.written, d.sure, d.pasted, o.sawResult = false, true, true, true
		if !d.result.stated() {
			d.result.total = nil
		}
		d.take(o.run)
		d.said = append(d.said, o.said...)
	}
	o.run, o.done, o.said, o.packages, o.lead = result{}, numbers{}, nil, nil, draft{}
}

// startAnew ends a draft that the output does not bear out. A command from the block stays with its output.
func (o *outputReader) startAnew() {
	next := draft{vague: o.draft.vague}
	if o.draft.fenced && len(o.draft.commands) > 0 && o.lead.result.stated() {
		next = draft{commands: o.draft.commands, said: o.draft.commands[:1:1], fenced: true}
		o.draft = o.lead
	}
	o.flush()
	o.draft = next
}

var summaryTotal = lazyre.New(`^(?:ran|done|tests:) (\d+)(?: tests?\b|$)`)

func readSummary(line string) result {
	var r result
	lower := strings.ToLower(strings.Join(strings.Fields(line), " "))
	if strings.HasPrefix(lower, "test files") {
		return result{fails: strings.Contains(lower, "failed")}
	}
	for _, p := range split(normalise(lower)) {
		r.numbers = r.or(readNumbers(p.text))
	}
	if total := groups(summaryTotal, lower); len(total) == 1 {
		r.total = total[0]
	}
	r.green = strings.HasPrefix(lower, "ok") || lower == "pass" || strings.HasPrefix(lower, "100% tests passed")
	r.fails = strings.HasPrefix(lower, "failed") && !strings.HasPrefix(lower, "failed:")
	return r
}
