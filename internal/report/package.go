package report

// Package says what became of the tests of one changed package.
type Package struct {
	Name   string        `json:"name"`
	Dir    string        `json:"dir"`
	Status PackageStatus `json:"status"`
	Passed Count         `json:"passed"`
	Failed Count         `json:"failed"`
	// Skipped counts the tests that no job ran.
	Skipped Count `json:"skipped"`
}

// PackageStatus is a word for the table of changed packages.
type PackageStatus string

// The statuses of a changed package.
const (
	PackageRan          PackageStatus = "ran"
	PackageCached       PackageStatus = "cached"
	PackageSkipped      PackageStatus = "skipped"
	PackageNeverStarted PackageStatus = "never started"
	PackageHasNoTests   PackageStatus = "no tests"
	PackageUnknown      PackageStatus = "unknown"
)
