package read

import (
	"io"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/text"
)

// readKeptLog reads output that the command line sent to a file.
func readKeptLog(origin evidence.Origin, content io.Reader, runners []policy.Runner, printed *printedOutput) evidence.Set {
	head, whole := text.Head(content, headSize)
	printed.see(receipt.Stdout, head)
	set := joblog.Read(origin, whole, runners...)
	// A line's number would be taken for one of the command's own output.
	set.EachOrigin(func(o *evidence.Origin) { o.Line = 0 })
	return set
}

// withLogs adds the results in the logs that a command wrote to those that it printed.
// It may have printed a log too, or its end, and that counts once.
func withLogs(printed, logged evidence.Set, script purpose.Script) evidence.Set {
	showsFiles := script.Has(func(c purpose.Command) bool { return c.OnlyPrints() && c.Name() != "cd" && c.Name() != "echo" })
	printed.Executions = slices.DeleteFunc(printed.Executions, func(shown evidence.Execution) bool {
		return showsFiles && slices.ContainsFunc(logged.Executions, func(whole evidence.Execution) bool {
			sameSuite := whole.Runner == shown.Runner && (whole.Owner() == shown.Owner() || shown.Owner() == "")
			return sameSuite && shown.Counts.Total() <= whole.Counts.Total() && (whole.Failed() || !shown.Failed())
		})
	})
	printed.TaskRuns = slices.DeleteFunc(printed.TaskRuns, func(shown evidence.TaskRun) bool {
		return showsFiles && slices.ContainsFunc(logged.TaskRuns, func(whole evidence.TaskRun) bool { return whole.Runner == shown.Runner })
	})
	printed.Add(logged)
	return printed
}
