package prove

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool"
)

// scenario is the result of a live scenario that the command ran.
type scenario struct {
	receipt.Live
	// absence is a line of its output that says that something is not there.
	absence string
}

// scenarioFiles returns the policy and the new scripts that its scenarios call. They are tests,
// which both halves must share. A file of a class is code under test.
func (f *files) scenarioFiles(ctx context.Context, command record.Command) map[string]bool {
	policyFile := policy.DefaultPath
	if named := flagValue(command, "--policy"); named != "" {
		policyFile, _ = f.repo.Rel(fromDir(command, named))
	}
	// Without a sound policy no scenario runs, and the command will say why.
	content, _ := f.repo.WorkTree(f.work).Read(ctx, policyFile)
	parsed, err := policy.Parse(policyFile, content, rules.IDs())
	if err != nil || len(parsed.Live.Scenarios) == 0 {
		return nil
	}
	paths := map[string]bool{policyFile: true}
	for _, s := range parsed.Live.Scenarios {
		script := strings.Join([]string{s.Datastore, s.Start, s.Read, s.Drive, s.Restart, s.Cleanup, s.Leftovers}, "\n")
		for _, simple := range purpose.Parse(script, "bash").Commands {
			for _, arg := range simple.Args {
				file := path.Clean(arg)
				inClass := slices.ContainsFunc(parsed.Live.Classes, func(class policy.Class) bool { return class.Paths.Matches(file) })
				paths[file] = paths[file] || !inClass && f.base.Files[file] == git.Entry{}
			}
		}
	}
	return paths
}

// flagValue returns what the command line gives a flag, or "".
func flagValue(command record.Command, flag words.List) string {
	var values []string
	for _, simple := range purpose.FromArgv(command.Argv).Commands {
		values = append(values, tool.Args(simple.Args).Values(flag)...)
	}
	return cmp.Or(values...)
}

// readScenarios reads the receipts that greenproof live left while the half ran.
func (p *prover) readScenarios(ctx context.Context, h *half, command record.Command) error {
	folder := receipt.Folder{Path: p.box.place(receipt.DefaultFolder)}
	if named := flagValue(command, "--evidence"); named != "" {
		folder = record.FolderOf(named, command.Dir, nil)
	}
	paths, err := folder.List()
	h.scenarios = map[string]scenario{}
	for _, path := range slices.Backward(paths) {
		// One that cannot be read shows no result, and so proves nothing.
		stored, err := receipt.Load(path)
		if err != nil || stored.Scenario == nil || stored.End == nil || stored.End.Live == nil || stored.Started.Before(h.started) {
			continue
		}
		name := strings.TrimSuffix(stored.Scenario.Name+" on "+stored.Scenario.Backend, " on ")
		h.scenarios[name] = scenario{*stored.End.Live, tallyOf(printed(path), nil, p.novelty(ctx, printed(path))).firstAbsence}
	}
	return err
}

// judgeScenarios takes only a scenario that failed for a proof. One that could not run says nothing of the code.
func judgeScenarios(red, green half) receipt.Proof {
	proof := undecided("on the base code the command failed (%s), but no scenario did", red.ending())
	var failed []receipt.RedTest
	for _, name := range slices.Sorted(maps.Keys(green.scenarios)) {
		switch before := red.scenarios[name]; {
		case green.scenarios[name].Result != string(evidence.LivePass):
		case before.Result == string(evidence.LiveUntested):
			proof = undecided("on the base code the scenario %s is untested: %s", name, before.Cause)
		case before.Result != string(evidence.LiveFail):
		case before.absence != "":
			proof = undecided("on the base code the scenario %s fails only because something is not there (%s)", name, before.absence)
		default:
			failed = append(failed, receipt.RedTest{Name: name, Message: before.Cause})
		}
	}
	if len(failed) > 0 {
		return receipt.Proof{Result: proven, RedTests: failed}
	}
	return proof
}
