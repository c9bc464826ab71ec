package join

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// gatherIntoPrograms gives a runner whose tests are whole programs the reports that those
// programs wrote. No count can show that they are its own, so their dialect and job have to.
func gatherIntoPrograms(known, others []*account) {
	hosts := list.Filter(known, func(r *account) bool {
		return catalog.Runner(r.Runner).CountsPrograms && r.Forms.Has(evidence.FromLog) && r.Counts.Total() > 0
	})
	if len(hosts) == 0 {
		return
	}
	hosts = hosts[:min(len(hosts), maxRivals)]
	passed, named := passedIn(others), map[*account]map[string]bool{}
	for _, report := range unpaired(others) {
		near := list.Filter(hosts, func(host *account) bool { return !disagree(host.job, report.job) })
		if slices.ContainsFunc(near, func(host *account) bool { return isEarlierTry(host, report, passed) }) {
			report.paired = true
			continue
		}
		near = list.Filter(near, func(host *account) bool {
			// A report of the runner itself that holds several programs is of another run.
			return writtenBy(host, report) && (host.Runner != report.Runner || report.Counts.Total() <= 1)
		})
		if len(near) == 0 {
			continue
		}
		host := near[max(0, slices.IndexFunc(near, func(host *account) bool { return host.Failed() == report.Failed() }))]
		if named[host] == nil {
			named[host] = host.ownNames()
		}
		host.takeInside(report, named[host])
	}
}

func dottedName(test evidence.Test) string {
	if test.Suite == "" {
		return test.Name
	}
	return test.Suite + "." + test.Name
}

func passedIn(reports []*account) map[string]bool {
	passed := map[string]bool{}
	for _, report := range reports {
		for _, test := range report.Tests {
			if test.Outcome == evidence.Passed {
				passed[dottedName(test)] = true
			}
		}
	}
	return passed
}

// isEarlierTry reports whether the report is of a failed try of a program that passed on a retry.
func isEarlierTry(host, report *account, passed map[string]bool) bool {
	failures := list.Filter(report.Tests, func(test evidence.Test) bool { return test.Outcome.Bad() })
	return host.Counts.Flaky > 0 && host.Clean() && list.SomeAndAll(failures, func(test evidence.Test) bool {
		// The runner writes a report itself for a try that died before it wrote one.
		return passed[dottedName(test)] || report.Runner == host.Runner
	})
}

// ownNames also makes the lists safe to add to, since the set that is being joined shares them.
func (r *account) ownNames() map[string]bool {
	r.Tests, r.Faults = slices.Clip(r.Tests), slices.Clip(r.Faults)
	names := map[string]bool{}
	for _, test := range r.Tests {
		names[dottedName(test)] = true
	}
	return names
}

// takeInside adds one program's tests as subtests, and believes its failure.
func (r *account) takeInside(report *account, named map[string]bool) {
	report.paired, r.Forms, r.cachedTraits, r.cachedNames = true, r.Forms|report.Forms, nil, nil
	hidesFailure := report.Failed() && !r.Failed()
	if hidesFailure {
		r.Faults = append(r.Faults, evidence.Fault{Kind: evidence.Failure, Detail: report.Origin.File + " reports a failure"})
	}
	if report.HasFault(evidence.Incomplete) && r.Clean() {
		r.Faults = append(r.Faults, report.Faults...)
	}
	if report.Runner == r.Runner && !hidesFailure {
		return
	}
	for _, test := range report.Tests {
		if !named[dottedName(test)] {
			r.Subtests.Record(test.Outcome)
			r.Tests = append(r.Tests, test)
		}
	}
}
