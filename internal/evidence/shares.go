package evidence

import "slices"

// Share is one package's part of an execution.
type Share struct {
	Package string
	Counts  Counts
}

// Shares holds each package once.
type Shares []Share

// maxShares is far above the packages of any workspace. Tests past it have no share.
const maxShares = 2000

// Record counts a test towards its package.
func (s *Shares) Record(pkg string, outcome Outcome) {
	// Runners work through packages in order, so the newest is the likeliest.
	for i := range slices.Backward(*s) {
		if share := &(*s)[i]; share.Package == pkg {
			share.Counts.Record(outcome)
			return
		}
	}
	if len(*s) < maxShares {
		share := Share{Package: pkg}
		share.Counts.Record(outcome)
		*s = append(*s, share)
	}
}

// Executed is the number of tests that ran and whose package is known.
func (s Shares) Executed() int {
	n := 0
	for _, share := range s {
		n += share.Counts.Executed()
	}
	return n
}
