package proof

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Red is evidence that something failed before the change.
type Red struct {
	Phrase string
	Origin evidence.Origin
}

// RedOf finds the oracle failing without the change.
func (pf *Proof) RedOf(o Oracle) (Red, bool) {
	for _, receipt := range pf.Evidence.Receipts {
		if proof := receipt.Proof; proof != nil && proof.Result == evidence.Proven && o.failedIn(receipt) {
			return Red{"failed on the code of " + report.ShortSHA(proof.Base) + " under `greenproof prove`", receipt.Origin}, true
		}
	}
	for _, commit := range pf.Earlier {
		if run := o.RunIn(commit.Evidence); run.Outcome == Failed {
			return Red{"failed on " + report.ShortSHA(commit.SHA), run.Origin}, true
		}
	}
	return Red{}, false
}

// failedIn reports whether the red half of a proof was the oracle's doing.
func (o Oracle) failedIn(receipt evidence.Receipt) bool {
	if len(receipt.Proof.RedTests) == 0 {
		return slices.ContainsFunc(receipt.Argv, func(arg string) bool {
			file, _, _ := strings.Cut(strings.TrimPrefix(arg, "./"), "::")
			return evidence.SameFile(file, o.Path)
		})
	}
	red := &evidence.Execution{Dir: "."}
	ran := purpose.FromArgv(receipt.Argv)
	for _, runner := range catalog.All.Runners {
		started := o.Folder && ran.Has(func(c purpose.Command) bool { return c.Runner() == runner.Name })
		if runner.Unit == tool.ByFolder && (started || runner.Language == catalog.LanguageOf(o.Path)) {
			red.Runner = runner.Name
		}
	}
	return slices.ContainsFunc(receipt.Proof.RedTests, func(test evidence.Test) bool { return o.includes(red, test) })
}

// RedOnCI finds the run behind "Reproduced on CI": the oracle or the pinned script failing there.
func (pf *Proof) RedOnCI() (Red, bool) {
	for _, oracle := range pf.PresentOracles() {
		if red, ok := pf.RedOf(oracle); ok {
			return Red{"the oracle " + red.Phrase, red.Origin}, true
		}
	}
	if pf.Pin == nil || pf.Pin.Presence != analysis.Present {
		return Red{}, false
	}
	for _, commit := range pf.Earlier {
		if run := ScriptRunIn(commit.Evidence, pf.Pin.Script); run.Outcome == ScriptFailed {
			return Red{"the pinned script failed on " + report.ShortSHA(commit.SHA), run.Origin}, true
		}
	}
	return Red{}, false
}
