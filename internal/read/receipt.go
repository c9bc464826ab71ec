package read

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/tally"
	"github.com/greenproof/greenproof/internal/read/taught"
	"github.com/greenproof/greenproof/internal/read/text"
)

// readReceipt reads a receipt as one step with its results. Line numbers count
// the lines of the command's output.
func (rd *reader) readReceipt(origin evidence.Origin, r io.Reader) evidence.Set {
	runners := rd.runners
	var digest tally.Digest
	reader, err := receipt.NewReader(io.TeeReader(r, &digest))
	if err != nil {
		return problem(origin, err)
	}
	if reader.Header().Kind == receipt.KindLive {
		return readLiveReceipt(origin, reader)
	}
	if kind := reader.Header().Kind; kind != receipt.KindRun && kind != receipt.KindProve {
		detail := fmt.Sprintf("it is a receipt of the kind %q, which this release does not read", kind)
		return evidence.Set{Problems: []evidence.Problem{{Origin: origin, Kind: evidence.Unread, Detail: detail}}}
	}
	var printed printedOutput
	set := readOutput(origin, reader.Output(printed.see), runners)
	var logged, reported evidence.Set
	for report, content, ok := reader.NextReport(); ok; report, content, ok = reader.NextReport() {
		if report.Log {
			logged.Add(readKeptLog(origin, content, runners, &printed))
		} else {
			reported.Add(rd.readKeptReport(origin, report, content))
		}
	}
	set = withLogs(set, logged, purpose.FromArgv(reader.Header().Argv))
	taught.AdmitCommand(runners, &set, reader.Header().Argv)
	set.Add(reported)
	stored, err := reader.Finish()
	if err != nil {
		return problem(origin, err)
	}

	set = join.Accounts(set)
	set.TaskRuns = slices.DeleteFunc(set.TaskRuns, func(run evidence.TaskRun) bool { return run.Forms == evidence.FromPlan })

	origin.Step = 1
	script := taught.Script(runners, purpose.FromArgv(stored.Argv))
	switch {
	case stored.Kind == receipt.KindProve && !headIsEvidence(stored, set):
		set = evidence.Set{}
	case !script.Opaque && !slices.ContainsFunc(script.Commands, func(c purpose.Command) bool { return !c.OnlyPrints() }):
		// What echo or cat prints is text, however much it looks like a result.
		set = evidence.Set{Steps: []evidence.Step{receiptStep(origin, stored)}}
	default:
		set.Steps = []evidence.Step{receiptStep(origin, stored)}
		markCutShort(&set, origin, stored, script)
	}
	set.EachOrigin(func(o *evidence.Origin) { o.Job, o.File, o.Step = origin.Job, origin.File, origin.Step })
	// The forms of its reports are left out, so that an uploaded copy of one still joins it.
	for i := range set.TaskRuns {
		set.TaskRuns[i].Forms = set.TaskRuns[i].Forms&evidence.FromLog | evidence.FromReceipt
	}
	for i := range set.Executions {
		set.Executions[i].Forms = set.Executions[i].Forms&evidence.FromLog | evidence.FromReceipt
		set.Executions[i].Digest = digest.Sum64()
		relativeToRoot(&set.Executions[i], stored.Header, script)
	}
	for i := range set.Coverage {
		set.Coverage[i].Checkout = cmp.Or(stored.Sandbox, stored.Root)
	}

	summary := summarise(origin, stored)
	summary.Silent, summary.Stderr = !printed.any, printed.stderrEnd()
	summary.RanTests = slices.ContainsFunc(set.Executions, evidence.Execution.Ran)
	summary.TestsFailed = slices.ContainsFunc(set.Executions, evidence.Execution.Failed)
	summary.Mistyped = summary.Failed && !summary.RanTests && wasMistyped(stored, printed, set, script)
	set.Receipts = []evidence.Receipt{summary}
	return set
}

// readOutput reads what a command printed, which may itself be a report.
func readOutput(origin evidence.Origin, output io.Reader, runners []policy.Runner) evidence.Set {
	head, whole := text.Head(text.Decode(output), headSize)
	if read := keptReportReader(head); read != nil {
		return read(origin, whole)
	}
	return joblog.Read(origin, whole, runners...)
}

func (rd *reader) readKeptReport(origin evidence.Origin, report receipt.Report, content io.Reader) evidence.Set {
	head, whole := text.Head(content, headSize)
	read := keptReportReader(head)
	if read == nil {
		return rd.readKeptCoverage(origin, report, head, whole)
	}
	origin.File = report.Path
	set := read(origin, whole)
	set.EachOrigin(func(o *evidence.Origin) { o.Line = 0 })
	for i := range set.Problems {
		set.Problems[i].Detail = fmt.Sprintf("in its report %s, %s", report.Path, set.Problems[i].Detail)
	}
	return set
}

// headIsEvidence reports whether the green half of a proof says anything about
// the code. One that broke without a failing test may speak only of its sandbox.
func headIsEvidence(stored receipt.Receipt, set evidence.Set) bool {
	if stored.End == nil || stored.End.Stopped() {
		return false
	}
	return stored.Succeeded() || slices.ContainsFunc(set.Executions, func(e evidence.Execution) bool { return e.Counts.Failed > 0 })
}

func receiptStep(origin evidence.Origin, stored receipt.Receipt) evidence.Step {
	step := evidence.Step{Origin: origin, Started: stored.Started, Script: shell.Quote(stored.Argv), Failed: !stored.Succeeded()}
	if stored.End != nil {
		step.ExitCode = stored.End.Code
	}
	return step
}

// markCutShort keeps a test command that a signal ended, or whose output was cut, from reading as whole,
// even if it was between two packages and all its summaries are there.
func markCutShort(set *evidence.Set, origin evidence.Origin, stored receipt.Receipt, script purpose.Script) {
	detail := "the command was " + receiptResult(stored)
	stopped := stored.End == nil || stored.End.Stopped()
	if !stopped {
		detail = "part of the command's output was cut off"
	}
	if !stopped && !stored.End.Cut || len(set.Executions)+len(script.Tests()) == 0 {
		return
	}
	if len(set.Executions) == 0 {
		set.Executions = []evidence.Execution{{Origin: origin, Forms: evidence.FromLog, Runner: script.Tests()[0].Runner()}}
	}
	last := &set.Executions[len(set.Executions)-1]
	last.Faults = append(last.Faults, evidence.Fault{Kind: evidence.Incomplete, Detail: detail})
}

func receiptResult(stored receipt.Receipt) string {
	if stored.End == nil {
		return "killed before it finished"
	}
	return stored.End.String()
}

func summarise(origin evidence.Origin, stored receipt.Receipt) evidence.Receipt {
	summary := evidence.Receipt{
		Origin: origin, Argv: stored.Argv, Identity: stored.Identity(), Started: stored.Started, Result: receiptResult(stored),
		Dir: stored.Folder(), Variables: stored.Variables, Failed: !stored.Succeeded(), Witnessed: stored.Agent != "",
	}
	if tree := stored.Tree; tree != nil {
		summary.Tree, summary.Commit, summary.Parents = tree.Hash, tree.Commit, tree.Parents
		for _, file := range tree.Uncommitted {
			if !file.Untracked {
				summary.Dirty = append(summary.Dirty, file.Path)
			}
		}
	}
	for _, report := range stored.Reports {
		if report.Predates {
			summary.OldReports = append(summary.OldReports, evidence.OldReport{Path: report.Path, Made: report.Made, Named: report.Named})
		}
	}
	if end := stored.End; end != nil {
		summary.Ended, summary.Proof, summary.ExitUnknown = end.Ended, proofOf(end.Proof), end.Unknown
		for _, write := range end.Wrote {
			if write.Effect != receipt.ByProduct {
				summary.Wrote = append(summary.Wrote, write.Path)
			}
		}
	}
	return summary
}

func proofOf(stored *receipt.Proof) *evidence.Proof {
	if stored == nil {
		return nil
	}
	proof := &evidence.Proof{Result: evidence.ProofResult(stored.Result), Base: stored.Base, Cause: stored.Cause}
	for _, test := range stored.RedTests {
		proof.RedTests = append(proof.RedTests, evidence.Test{
			File: test.File, Suite: test.Suite, Name: test.Name, Message: test.Message, Outcome: evidence.Failed,
		})
	}
	return proof
}

// relativeToRoot uses the one thing that a receipt knows and a log does not:
// where the repository was.
func relativeToRoot(e *evidence.Execution, header receipt.Header, script purpose.Script) {
	if header.Root == "" {
		return
	}
	ranIn := cmp.Or(header.Sandbox, header.Root)
	if dir, ok := under(ranIn, e.Dir); ok {
		e.Dir = dir
	} else if dir, ok := under(header.Root, header.Dir); ok && dir != "." && e.Dir == "" && e.Task == "" && e.Package == "" && staysPut(script) {
		e.Dir = dir
	}
	if evidence.IsAbs(e.Dir) {
		return
	}
	up := ""
	if e.Dir != "" && e.Dir != "." {
		up = strings.Repeat("../", strings.Count(e.Dir, "/")+1)
	}
	shorten := func(file *string) {
		if path, ok := under(ranIn, *file); ok {
			if *file, ok = under(e.Dir, path); !ok {
				*file = up + path
			}
		}
	}
	for i := range e.Tests {
		shorten(&e.Tests[i].File)
	}
	for i := range e.Files {
		shorten(&e.Files[i].Path)
	}
	for i := range e.Skips {
		shorten(&e.Skips[i].File)
	}
}

// staysPut reports whether the runner started in the command's own folder.
func staysPut(script purpose.Script) bool {
	return !slices.ContainsFunc(script.Commands, func(c purpose.Command) bool {
		return c.InOtherPackage() || len(c.Args) > 0 && c.Args[0] == "cd"
	})
}

// under returns a printed path relative to a folder that it lies in.
func under(folder, printed string) (string, bool) {
	path := slash.Printed(printed)
	if folder == "" || path == "" {
		return "", false
	}
	if path == folder {
		return ".", true
	}
	return strings.CutPrefix(path, folder+"/")
}

// printedOutput remembers whether a command printed anything, and the end of its stderr.
type printedOutput struct {
	any    bool
	stderr []byte
	// opening is the start of both streams. It stops growing once it is longer than a complaint.
	opening []byte
}

const (
	stderrBytes = 4 << 10
	stderrLines = 20
)

func (p *printedOutput) see(stream receipt.Stream, data []byte) {
	p.any = p.any || len(bytes.TrimSpace(data)) > 0
	p.opening = append(p.opening, data[:min(len(data), maxComplaint+1-len(p.opening))]...)
	if stream == receipt.Stderr {
		p.stderr = append(p.stderr, data...)
		p.stderr = p.stderr[max(0, len(p.stderr)-stderrBytes):]
	}
}

func (p *printedOutput) stderrEnd() string {
	plain := text.StripEscapes(bytes.ToValidUTF8(p.stderr, []byte("\uFFFD")))
	lines := strings.Split(strings.TrimRight(string(plain), " \t\r\n"), "\n")
	return strings.TrimLeft(strings.Join(lines[max(0, len(lines)-stderrLines):], "\n"), "\r\n")
}
