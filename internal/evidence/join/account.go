package join

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// account is what one or more sources say of an execution, on its way through Join.
type account struct {
	evidence.Execution
	// job is the name of its job. For an artifact that is a guess, or empty.
	job string
	// pkg is its package, as a whole path where a report gives that.
	pkg string
	// parts are the accounts that it is the sum of, if any.
	parts []*account
	// paired is set once it has a partner among the kind being folded in.
	paired bool

	cachedTraits *traits
	cachedNames  map[string]bool
}

// shape is an execution's counts, as far as every form tells outcomes apart.
type shape struct {
	passed, bad, unrun int
	uncounted          bool
}

func shapeOf(e evidence.Execution) shape {
	c := e.Counts
	return shape{c.Passed + c.XPassed, c.Failed + c.Errors, c.Skipped + c.XFailed + c.Todo, e.Uncounted}
}

// traits are what tells apart executions of one shape.
type traits struct {
	// stems are those of its files, and anchor is the first of them or its folder's package.
	stems  map[string]bool
	anchor string
	// words say where it comes from, and failure names its first failed test.
	words   []string
	failure string
}

func (r *account) traits() *traits {
	if r.cachedTraits != nil {
		return r.cachedTraits
	}
	t := &traits{stems: map[string]bool{}}
	var firstFile, lastFile string
	note := func(file string) {
		if file == "" || file == lastFile {
			return
		}
		lastFile, t.stems[fileStem(file)] = file, true
		if firstFile == "" || fileStem(file) < t.anchor {
			firstFile, t.anchor = file, fileStem(file)
		}
	}
	for _, file := range r.Files {
		note(file.Path)
	}
	for _, test := range r.Tests {
		note(test.File)
		if name := lastWord(test.Name); test.Outcome.Bad() && (t.failure == "" || name < t.failure) {
			t.failure = name
		}
	}
	if pkg := r.folderPackage(); pkg != "" {
		t.anchor = pkg
	}
	t.words = tellingWords(r.Origin.Job.Name, r.Origin.File, r.Task, r.Package, r.Variant, evidence.RepoPath(r.Dir), evidence.RepoPath(firstFile))
	r.cachedTraits = t
	return t
}

// folderPackage is the package of an execution that is all of one folder's tests, or "".
func (r *account) folderPackage() string {
	if !byFolder(r.Execution) {
		return ""
	}
	return r.pkg
}

func byFolder(e evidence.Execution) bool { return catalog.Runner(e.Runner).Unit == tool.ByFolder }

// names holds the last word of each test's name, which every form spells alike.
func (r *account) names() map[string]bool {
	if r.cachedNames == nil {
		r.cachedNames = map[string]bool{}
		for _, test := range r.Tests {
			r.cachedNames[lastWord(test.Name)] = true
		}
	}
	return r.cachedNames
}

// fileStem is a file's name up to the first dot, which compiling leaves alone.
func fileStem(file string) string {
	stem, _, _ := strings.Cut(file[strings.LastIndexAny(file, `/\`)+1:], ".")
	return stem
}

func lastWord(name string) string {
	name = strings.TrimRightFunc(name, isPunctuation)
	return name[len(strings.TrimRightFunc(name, func(r rune) bool { return !isPunctuation(r) })):]
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

func overlap(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// tellingWords splits names into sorted words and numbers, without those that
// any job or artifact may have. "py3.12" and "py312" give the same words.
func tellingWords(names ...string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(strings.ToLower(strings.Join(names, " ")), -1) {
		if !slices.Contains(commonWords, word) {
			words = append(words, strings.ReplaceAll(word, ".", ""))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

var (
	wordPattern = lazyre.New(`\pL+|\d+(?:\.\d+)*`)
	commonWords = strings.Fields("test tests result results report reports junit xml json log logs ci build run latest")
)

func sharedWords(a, b []string) int {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return shared
}

// jobNames lists the jobs of a run that could have made its artifacts.
func jobNames(runs []evidence.Run, id int64, executions []evidence.Execution) []string {
	var names []string
	for _, run := range runs {
		if run.ID != id {
			continue
		}
		for _, job := range run.Jobs {
			names = append(names, job.Ref.Name)
		}
	}
	for _, execution := range executions {
		names = append(names, execution.Origin.Job.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func newAccounts(executions []evidence.Execution, jobs []string) []*account {
	jobWords := make([][]string, len(jobs))
	for i, job := range jobs {
		jobWords[i] = tellingWords(job)
	}
	makers, importPaths := map[string]string{}, importPathsOf(executions)
	accounts := make([]*account, len(executions))
	for i, execution := range executions {
		accounts[i] = &account{Execution: execution, job: execution.Origin.Job.Name, pkg: execution.Package}
		if whole, ok := importPaths[execution.Package]; ok && byFolder(execution) && execution.Forms.Has(evidence.FromLog) {
			accounts[i].pkg = whole
		}
		if accounts[i].job != "" || execution.Origin.Job.Run == 0 {
			continue
		}
		artifact := artifactOf(execution.Origin)
		if _, known := makers[artifact]; !known {
			makers[artifact] = likeliestJob(tellingWords(artifact), jobs, jobWords)
		}
		accounts[i].job = makers[artifact]
	}
	return accounts
}

// importPathsOf maps the ways in which a log may write a reported package to its
// import path. It may leave out the module, and write that one's root as ".".
func importPathsOf(executions []evidence.Execution) map[string]string {
	paths := map[string]string{}
	offer := func(short, whole string) {
		if known, ok := paths[short]; !ok || len(whole) < len(known) {
			paths[short] = whole
		}
	}
	for _, e := range executions {
		if !byFolder(e) || !e.Forms.Has(evidence.FromJUnit) {
			continue
		}
		offer(".", e.Package)
		for short, more := e.Package, true; more; _, short, more = strings.Cut(short, "/") {
			offer(short, e.Package)
		}
	}
	return paths
}

// likeliestJob is the one job whose name the artifact's resembles most, or "".
func likeliestJob(artifact, jobs []string, jobWords [][]string) string {
	best, most := "", 0
	for i, job := range jobs {
		if shared := sharedWords(artifact, jobWords[i]); shared > most {
			best, most = job, shared
		} else if shared == most {
			best = ""
		}
	}
	return best
}

// artifactOf is the name of the artifact that holds a file. Files on disk have none.
func artifactOf(origin evidence.Origin) string {
	if origin.Job.Run == 0 {
		return ""
	}
	name, _, _ := strings.Cut(origin.File, "/")
	return name
}

func folderOf(origin evidence.Origin) string {
	return path.Dir(slash.From(origin.File))
}

// otherLeg reports whether two jobs are different legs of one matrix.
func otherLeg(a, b string) bool {
	matrixA, _, okA := strings.Cut(a, " (")
	matrixB, _, okB := strings.Cut(b, " (")
	return okA && okB && matrixA == matrixB && a != b
}
