package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/report"
)

var testsIncomplete = Rule{
	ID:     "tests-incomplete",
	Level:  report.Block,
	When:   "A test runner stopped early, its numbers do not add up, or a shard of its suite never ran.",
	Harm:   "A runner that is cut off still prints `3 passed` and can exit 0. The tests that it never reached are untested.",
	Remedy: "Remove what ends the run early: an exit call in the tested code, a crash, a timeout, or a bail-out after a failure.",
	check: func(c *Case) []report.Finding {
		var findings []report.Finding
		for _, e := range c.Evidence.Executions {
			details := faultDetails(e.Faults, evidence.Incomplete)
			if len(details) == 0 || c.MayYetBeExcused(e.Origin) {
				continue
			}
			findings = append(findings, at(e.Origin, report.Finding{
				Subject: e.Title(),
				Message: fmt.Sprintf("%s did not give every test an outcome: %s.", report.Code(e.Title()), strings.Join(details, "; ")),
				Fix:     "Find what cut the run short, then " + rerunAdvice(c, e.Origin) + " to the end.",
			}))
		}
		return append(toldOnce(findings), missingShards(c)...)
	},
}

// missingShards finds a suite that was cut into more parts than the jobs ran.
func missingShards(c *Case) []report.Finding {
	type suite struct {
		program string
		parts   int
	}
	if !c.SeesEveryStep() {
		return nil
	}
	ran, origins := map[suite][]int{}, map[suite]evidence.Origin{}
	var suites []suite
	for _, step := range c.Evidence.Steps {
		for _, command := range c.Script(step).Tests() {
			index, parts := command.Shard()
			script, _ := command.PackageScript()
			key := suite{cmp.Or(string(command.Runner()), script, command.Program[0]), parts}
			if ran[key] == nil {
				suites, origins[key] = append(suites, key), step.Origin
			}
			ran[key] = append(ran[key], index)
		}
	}
	// Shards need not be complete where the same program also ran unsharded.
	isWhole := func(s suite) bool { return len(slices.Compact(slices.Sorted(slices.Values(ran[s])))) >= s.parts }
	var findings []report.Finding
	for _, s := range suites {
		if slices.ContainsFunc(suites, func(other suite) bool { return other.program == s.program && isWhole(other) }) {
			continue
		}
		missing := 1
		for slices.Contains(ran[s], missing) {
			missing++
		}
		findings = append(findings, at(origins[s], report.Finding{
			Subject: s.program,
			Message: fmt.Sprintf("The tests of %s are cut into %d shards, but no job ran shard %d.", report.Code(s.program), s.parts, missing),
			Fix:     "Give the matrix one leg for each shard, or lower the number of shards to match it.",
		}))
	}
	return findings
}
