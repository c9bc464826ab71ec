package join

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// sums adds up the unpaired accounts of one runner that share a place, where there are several.
func sums(accounts []*account, placeOf func(evidence.Origin) evidence.Origin) []*account {
	type source struct {
		place  evidence.Origin
		runner evidence.Runner
	}
	key := func(r *account) source { return source{placeOf(r.Origin), r.Runner} }
	var totals []*account
	accounts = unpaired(accounts)
	groups := groupBy(accounts, key)
	for _, first := range accounts {
		if parts := groups[key(first)]; len(parts) > 1 && parts[0] == first {
			totals = append(totals, sumOf(parts))
		}
	}
	return totals
}

func sumOf(parts []*account) *account {
	first := parts[0]
	total := &account{job: first.job, parts: parts}
	total.Execution = evidence.Execution{Origin: first.Origin, Runner: first.Runner, Format: first.Format, AllTests: true, AllFiles: true}
	for _, part := range parts {
		total.Forms |= part.Forms
		total.Counts = total.Counts.Plus(part.Counts)
		total.Uncounted = total.Uncounted || part.Uncounted
		total.Tests = append(total.Tests, part.Tests...)
		total.Files = append(total.Files, part.Files...)
		total.Skips = append(total.Skips, part.Skips...)
		total.Faults = append(total.Faults, part.Faults...)
		total.AllTests, total.AllFiles = total.AllTests && part.AllTests, total.AllFiles && part.AllFiles
	}
	return total
}

// shareOut splits a report among the parts of a sum, by the tests and packages
// that they name. Faults go to the first part, and stray failures to a failed one.
func shareOut(sum *account, report evidence.Execution) []evidence.Execution {
	if sum.parts == nil {
		return nil
	}
	shares := make([]evidence.Execution, len(sum.parts))
	var owners []int
	ofPackage := map[string]int{}
	for i, part := range sum.parts {
		shares[i].Forms, shares[i].Format, ofPackage[part.Package] = report.Forms, report.Format, i
		owners = append(owners, slices.Repeat([]int{i}, len(part.Tests))...)
	}
	shares[0].Faults = report.Faults
	failed := max(0, slices.IndexFunc(sum.parts, func(part *account) bool { return part.Failed() }))
	for i, twin := range findTwins(sum.Tests, report.Tests) {
		test := report.Tests[i]
		owner, placed := ofPackage[test.Suite]
		switch {
		case twin != noTwin:
			owner = owners[twin]
		case placed && test.Suite != "":
			test.Suite = ""
		case test.Outcome.Bad():
			owner = failed
		default:
			continue
		}
		shares[owner].Tests = append(shares[owner].Tests, test)
	}
	return shares
}
