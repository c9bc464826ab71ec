package reach

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool"
)

// SuiteRecord is what one commit's runs say of one package's tests.
type SuiteRecord struct {
	owner *tool.Package
	Runs  []PlacedRun
	// tests holds the named tests, outcomes finds theirs by key, and files holds the fullest counts of each file.
	tests    []namedTest
	outcomes join.Index[evidence.Outcome]
	files    map[string]evidence.Counts
	// byJob sums the counts of each job. It lacks a job that gave none.
	byJob map[string]evidence.Counts
}

type namedTest struct {
	evidence.Test
	key join.TestKey
	// path is the test's file in the repository after the change, or "".
	path string
}

// Comparison is one package on both commits.
type Comparison struct {
	Title      string
	base, Head *SuiteRecord
}

// Comparisons returns the packages that ran on both the base and the head. One
// that the head left out altogether is a matter for change-untested, if for any.
func (c *Change) Comparisons() []Comparison { return c.comparisons() }

func (c *Change) compare() []Comparison {
	if c.Base == nil || !c.KnowsChange() {
		return nil
	}
	base := c.suiteRecords(c.baseRuns(), c.RenamedFiles())
	head := c.suiteRecords(c.Records().placedRuns, nil)
	var pairs []Comparison
	for _, title := range slices.Sorted(maps.Keys(base)) {
		// A run that broke has lost tests for a reason that is told already.
		if head[title] != nil && head[title].every(func(f PlacedRun) bool { return !f.HasFault(evidence.Incomplete) && f.Counts.Errors == 0 }) {
			pairs = append(pairs, Comparison{title, base[title], head[title]})
		}
	}
	return pairs
}

// comparableBase leaves out what runs only on the base branch.
func (c *Change) comparableBase() []evidence.Execution {
	if c.Base == nil {
		return nil
	}
	base := analysis.InScope(c.Base.Evidence, c.Policy)
	return list.Filter(base.Executions, func(e evidence.Execution) bool {
		i := slices.IndexFunc(base.Runs, func(run evidence.Run) bool { return run.ID == e.Origin.Job.Run })
		return i < 0 || slices.ContainsFunc(c.Evidence.Runs, func(run evidence.Run) bool {
			return run.Workflow == base.Runs[i].Workflow && !slices.ContainsFunc(run.Jobs, func(job evidence.Job) bool {
				return job.Ref.Name == e.Origin.Job.Name && job.State == evidence.StateSkipped
			})
		})
	})
}

func (c *Change) suiteRecords(runs []PlacedRun, renamed map[string]string) map[string]*SuiteRecord {
	records := map[string]*SuiteRecord{}
	// One job may have run for several events, and its first run stands for all.
	firstRun := map[string]int64{}
	for _, f := range runs {
		job := f.Origin.Job
		firstRun[job.Name] = cmp.Or(firstRun[job.Name], job.Run)
		filesOf := map[*tool.Package][]string{}
		for file := range f.files {
			owner := f.soleOr(c.Workspace.Owner(file))
			filesOf[owner] = append(filesOf[owner], file)
		}
		for _, owner := range c.packagesOf(f) {
			title := f.Title()
			if owner != nil && owner.Title() != "." {
				title = owner.Title()
			}
			if records[title] == nil {
				records[title] = &SuiteRecord{
					owner: owner, files: map[string]evidence.Counts{}, byJob: map[string]evidence.Counts{},
				}
			}
			records[title].add(f, renamed, filesOf[f.soleOr(owner)])
			if counts, exact := f.share(owner); exact && firstRun[job.Name] == job.Run {
				records[title].byJob[job.Name] = records[title].byJob[job.Name].Plus(counts)
			}
		}
	}
	return records
}

// packagesOf returns the packages that an execution ran, or one nil when they are not known.
func (c *Change) packagesOf(f PlacedRun) []*tool.Package {
	if len(f.packages) > 0 {
		return slices.Collect(maps.Keys(f.packages))
	}
	for _, p := range c.Workspace.At(f.Dir) {
		if p.Language == f.language {
			return []*tool.Package{p}
		}
	}
	return []*tool.Package{nil}
}

// soleOr is nil for an execution of one package, whose files are all that package's.
func (f PlacedRun) soleOr(owner *tool.Package) *tool.Package {
	if len(f.packages) < 2 {
		return nil
	}
	return owner
}

func (s *SuiteRecord) add(f PlacedRun, renamed map[string]string, files []string) {
	s.Runs = append(s.Runs, f)
	for _, file := range files {
		now, counts := cmp.Or(renamed[file], file), f.files[file]
		if known, listed := s.files[now]; !listed || counts.Executed() > known.Executed() || counts.Total() > known.Total() {
			s.files[now] = counts
		}
	}
	for _, file := range append(slices.Clip(files), "") {
		for _, original := range f.tests[file] {
			test := *original
			// Keys are made from the path after the change, so that a moved file keeps its tests.
			test.File = cmp.Or(renamed[file], file)
			if key := join.Key(evidence.Execution{}, test); !slices.Contains(s.outcomes.Find(key), test.Outcome) {
				s.tests = append(s.tests, namedTest{test, key, test.File})
				s.outcomes.Add(key, test.Outcome)
			}
		}
	}
}

func (s *SuiteRecord) every(holds func(PlacedRun) bool) bool {
	return !slices.ContainsFunc(s.Runs, func(f PlacedRun) bool { return !holds(f) })
}

func (s *SuiteRecord) namesEveryTest() bool {
	return s.every(func(f PlacedRun) bool { return f.AllTests || f.Counts.Total() == 0 && !f.Uncounted })
}

func (s *SuiteRecord) countsEveryFile() bool {
	return s.every(func(f PlacedRun) bool { return f.listsEveryFile() })
}

func (t namedTest) label() string { return strings.TrimPrefix(t.path+" > "+t.FullName(), " > ") }

// sharedJobs sums each side's counts over the jobs that both commits ran.
func (p Comparison) sharedJobs() (base, head evidence.Counts, jobs int) {
	for job, counts := range p.base.byJob {
		if now, ok := p.Head.byJob[job]; ok {
			base, head, jobs = base.Plus(counts), head.Plus(now), jobs+1
		}
	}
	return base, head, jobs
}

// inNewJobs counts the tests of the jobs that the base commit lacked.
func (p Comparison) inNewJobs() (n int) {
	for job, counts := range p.Head.byJob {
		if _, isOld := p.base.byJob[job]; !isOld {
			n += counts.Total()
		}
	}
	return n
}

// BearsOn reports whether the comparison holds a run that may have collected the file.
func (p Comparison) BearsOn(r *TestFile) bool {
	isOwn := p.Head.owner == r.Owner || p.Head.owner == nil
	return isOwn && slices.ContainsFunc(p.Head.Runs, func(f PlacedRun) bool {
		return slices.ContainsFunc(r.Collectors, func(collector PlacedRun) bool { return collector.Execution == f.Execution })
	})
}

// Counts returns both commits' counts. whole is set when the base commit had each of the head's jobs.
func (p Comparison) Counts() (base, head evidence.Counts, whole bool) {
	base, head, jobs := p.sharedJobs()
	return base, head, jobs > 0 && jobs == len(p.Head.byJob)
}
