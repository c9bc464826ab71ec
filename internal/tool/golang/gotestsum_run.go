package golang

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
)

// gotestsumRun is one call of gotestsum, with all its reruns.
type gotestsumRun struct {
	out     *console.Sink
	at, end console.Place

	packages []*gotestsumPackage
	byPath   map[string]*gotestsumPackage
	// latest is the package that a closing section named last.
	latest *gotestsumPackage

	// started is set by a line that only gotestsum prints, and ownFormat by any
	// line about a package before the sections.
	started, ownFormat bool
	// sectionsAt is the position of the first closing section, or 0.
	sectionsAt    int
	totals        console.Tally
	earlierFailed bool
}

type gotestsumPackage struct {
	*goPackage
	// lastFailure is the last attempt in which each test failed, counted from 0.
	lastFailure map[string]int
	// partial is set when only a section names the package.
	partial bool
}

func (r *gotestsumRun) failures() int { return r.totals["failure"] + r.totals["failures"] }

// pkg returns a package by its path, which gotestsum shortens by the module's.
func (r *gotestsumRun) pkg(path string, at console.Place) *gotestsumPackage {
	if len(r.packages) >= maxOpenPackages && r.byPath[path] == nil {
		path = ""
	}
	p := r.byPath[path]
	if p == nil {
		p = &gotestsumPackage{goPackage: &goPackage{Run: r.out.Begin(GoTest, at)}, lastFailure: map[string]int{}}
		p.Package = console.Keep(path)
		r.packages, r.byPath[p.Package] = append(r.packages, p), p
	}
	return p
}

func (r *gotestsumRun) verdict(verdict goVerdict) {
	r.ownFormat = true
	r.pkg(verdict.path, verdict.at).setVerdict(verdict)
}

// setVerdict keeps the first attempt's verdict, and any failure.
func (p *gotestsumPackage) setVerdict(verdict goVerdict) {
	if verdict.path = p.Package; p.verdict == nil || verdict.failed {
		p.verdict = &verdict
	}
}

func (r *gotestsumRun) listed(path, name string, outcome evidence.Outcome, at console.Place, rerun bool) {
	r.ownFormat = true
	p := r.pkg(path, at)
	if p.verbose = true; !rerun {
		p.result([]byte(name), outcome)
	}
}

// repeated takes "=== FAIL: app/db TestA (re-run 1) (0.00s)", and returns the test if it is kept.
func (r *gotestsumRun) repeated(l *console.Line) *evidence.Test {
	path, rest, _ := strings.Cut(l.After("=== FAIL:"), " ")
	name, rest, _ := strings.Cut(rest, " ")
	p := r.pkg(path, l.Place)
	r.latest = p
	if name == "" {
		if p.verdict == nil {
			p.setVerdict(goVerdict{at: l.Place})
		}
		p.verdict.failed = true
		return nil
	}
	outcome := goOutcome(l.Text[len("=== "):len("=== FAIL")])
	var test *evidence.Test
	if i, known := p.named[name]; known {
		test = &p.Tests[i]
	} else if test = p.result([]byte(name), outcome); test == nil {
		return nil
	}
	if outcome == evidence.Failed {
		test.Outcome = outcome
		p.lastFailure[test.Name] = console.LeadingNumber(strings.TrimPrefix(rest, "(re-run "))
	}
	return test
}

// adopt looks at what goText read in gotestsum's standard formats, and reports
// whether that stands. It does not when tests are unlisted or packages interleaved.
func (r *gotestsumRun) adopt(text *goText) bool {
	text.Close()
	var listed int
	for _, read := range text.recent {
		listed += read.Counts.Total() + read.Subtests.Total()
	}
	whole := !slices.ContainsFunc(text.recent, func(read *goPackage) bool { return !read.AllTests && !read.NoTestFiles })
	if len(text.recent) > 0 && whole && listed == r.totals["tests"] && r.totals["runs"] == 0 {
		return true
	}
	for _, read := range text.recent {
		read.Withdrawn = true
		if read.verdict == nil || read.Package == "" {
			continue
		}
		p := r.shortened(read.Package, read.verdict.at)
		p.Package = read.Package
		p.setVerdict(*read.verdict)
	}
	return false
}

// shortened finds the package that a section named by the end of this import path.
func (r *gotestsumRun) shortened(importPath string, at console.Place) *gotestsumPackage {
	for rest, more := importPath, true; more; _, rest, more = strings.Cut(rest, "/") {
		if p := r.byPath[rest]; p != nil && (p.Package == rest || p.Package == importPath) {
			return p
		}
	}
	return r.pkg(importPath, at)
}

func (r *gotestsumRun) abandon() {
	for _, p := range r.packages {
		if p.verdict != nil {
			p.finish(r.out)
		}
	}
	cut := r.out.Begin(GoTest, r.at)
	cut.Fault(evidence.Incomplete, "gotestsum started and never printed its DONE line")
	r.out.Add(cut)
}

func (r *gotestsumRun) finish() {
	// The dots and testdox formats give no verdicts on packages. The tests that
	// no section names then stand together.
	judged := func(p *gotestsumPackage) bool {
		return p.verdict != nil && (r.sectionsAt == 0 || p.verdict.at.Seq < r.sectionsAt)
	}
	if !slices.ContainsFunc(r.packages, judged) {
		r.pkg("", r.end).setVerdict(goVerdict{at: r.end})
	}
	unnamed, failed := r.totals["tests"], false
	var uncounted []*gotestsumPackage
	for _, p := range r.packages {
		unnamed -= p.settle(r.totals["runs"], r.end)
		p.finish(r.out)
		failed = failed || p.Failed()
		if p.Uncounted = p.Uncounted && !p.partial; p.Uncounted {
			uncounted = append(uncounted, p)
		}
	}
	// The total tells how many passed when only one package can hold them, or none did.
	if len(uncounted) == 1 || unnamed <= 0 {
		for _, p := range uncounted {
			p.Uncounted = false
			p.Counts.Passed += max(0, unnamed)
		}
	}
	flaky := slices.ContainsFunc(r.packages, func(p *gotestsumPackage) bool { return p.Counts.Flaky > 0 })
	countsFailures := r.failures() > 0 && !flaky
	neverBuilt := r.totals["error"]+r.totals["errors"] > 0 && r.totals["tests"] == 0
	if !failed && (countsFailures || r.earlierFailed || neverBuilt) {
		run := r.out.Begin(GoTest, r.end)
		run.Fault(evidence.Failure, "gotestsum reports failures")
		r.out.Add(run)
	}
}

// settle turns the tests that passed in a rerun into flaky ones. It returns how
// many of the total's results the package's named tests account for.
func (p *gotestsumPackage) settle(attempts int, end console.Place) (results int) {
	results = p.unnamed.Total() + p.Subtests.Total()
	failed, repaired := false, false
	for i := range p.Tests {
		test := &p.Tests[i]
		if !isSubtest(test.Name) {
			results++
		}
		last, known := p.lastFailure[test.Name]
		results += last
		if known && last < attempts-1 {
			test.Outcome, test.Flaky, repaired = evidence.Passed, true, true
			results++
		}
		failed = failed || test.Outcome == evidence.Failed
	}
	if p.verdict == nil {
		p.verdict, p.partial = &goVerdict{at: end, failed: failed}, true
	}
	if repaired && !failed {
		p.verdict.failed = false
	}
	p.verdict.path = p.Package
	return results
}
