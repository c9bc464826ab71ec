package prove

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// doubt looks for a reason why a command passed on the base code that says nothing against its tests.
func (p *prover) doubt(ctx context.Context, proof receipt.Proof, green half, generated []string) receipt.Proof {
	code := p.code()
	onlyComments := list.SomeAndAll(code, func(file change.File) bool {
		return list.SomeAndAll(file.Lines(change.Addition, change.Deletion), isComment)
	})
	switch skipped := p.skippedTests(ctx, green); {
	case len(skipped) > 0:
		return undecided("tests of the change were skipped in both halves, or may have been (%s); give them what they need to run, and have the runner name its tests", few(skipped))
	case len(generated) > 0:
		return undecided("the command passes on the base code too, but both halves got ignored files that may carry the fix (%s); "+
			"if they are generated, name the command that makes them with --setup", few(generated))
	case p.Setup == "" && len(p.box.installed) > 0 && onlyDependencies(code):
		return undecided("the command passes on the base code too, but both halves got the packages that are installed in the checkout (%s), "+
			"which may carry the fix; name the command that installs them with --setup", few(p.box.installed))
	case len(code) == 0:
		proof.Cause = "the change holds no code besides its tests, so both halves ran the same code; name an earlier commit with --base"
	case onlyComments && len(green.scenarios) > 0:
		return undecided("besides its scenarios the change holds only comments, so both halves ran the same code")
	}
	return proof
}

// onlyDependencies reports whether the files hold a manifest or a lock file, and no source code.
func onlyDependencies(files []change.File) bool {
	listsPackages := func(file change.File) bool {
		name := path.Base(file.Path)
		return slices.ContainsFunc(catalog.Packaged, func(l *tool.Language) bool {
			return l.Packaging.IsManifest(name) || l.Packaging.Companions.Whole().MatchString(name)
		})
	}
	return !slices.ContainsFunc(files, func(file change.File) bool { return catalog.IsSource(file.Path) }) && slices.ContainsFunc(files, listsPackages)
}

func few(names []string) string {
	const shown = 3
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// skippedTests names the tests that the change adds or edits, and that the half did not run.
func (f *files) skippedTests(ctx context.Context, h half) (names []string) {
	for _, file := range f.changed.Files {
		if !catalog.IsTestFile(file.Path) {
			continue
		}
		// A file that is gone, or cannot be read, has no test to speak of.
		source, _ := f.repo.WorkTree(f.work).Read(ctx, file.Path)
		edited := file.Lines(change.Addition, change.Deletion)
		for _, test := range catalog.Parse(file.Path, source).Tests {
			touched := slices.ContainsFunc(edited, func(line change.Line) bool { return line.Kind == change.Addition && test.Span.Contains(line.New) })
			if touched && h.any(func(e evidence.Execution) bool { return skips(e, file.Path, test) }) && !h.ran(test) {
				names = append(names, test.FullName())
			}
		}
	}
	return names
}

func (h half) ran(test testsource.Test) bool {
	return h.any(func(e evidence.Execution) bool {
		return slices.ContainsFunc(e.Tests, func(t evidence.Test) bool { return t.Outcome == evidence.Passed && test.Matches(t.Name) })
	})
}

// skips goes by the test's name, else by its file, else by whether it has a switch that the output cannot rule out.
func skips(e evidence.Execution, file string, test testsource.Test) bool {
	if slices.ContainsFunc(e.Tests, func(t evidence.Test) bool { return t.Outcome == evidence.Skipped && test.Matches(t.Name) }) {
		return true
	}
	hasSwitch := len(test.Skips) > 0
	for _, group := range e.SkipGroups() {
		if evidence.SameFile(e.Path(group.File), file) && (group.WholeFile || test.Span.Contains(group.Line)) {
			return true
		}
	}
	for _, ran := range e.Files {
		if evidence.SameFile(e.Path(ran.Path), file) && ran.Counts.Total() > 0 {
			return ran.Counts.Skipped > 0 && (hasSwitch || ran.Counts.Executed() == 0)
		}
	}
	return hasSwitch && (e.Uncounted || e.Counts.Skipped > 0)
}

// generatedSinceEdit returns the ignored code and data that the red half has just run with as they are
// in the checkout, and that were written after the change's code was, or else after the base commit's.
func (p *prover) generatedSinceEdit(ctx context.Context) []string {
	var edited time.Time
	for _, file := range p.code() {
		if at := modified(p.repo.Abs(file.Path)); !at.IsZero() && (edited.IsZero() || at.Before(edited)) {
			edited = at
		}
	}
	if edited.IsZero() {
		edited = p.repo.CommitTime(ctx, p.base.Commit)
	}
	const maxSearches = 20
	searches := 0
	return list.Filter(p.box.ignored, func(file string) bool {
		if modified(p.repo.Abs(file)).Before(edited) || strings.HasPrefix(path.Base(file), ".") {
			return false
		}
		if !catalog.IsSource(file) {
			if searches++; searches > maxSearches || !slices.ContainsFunc(p.repo.Mentioning(ctx, p.work, path.Base(file)), catalog.IsSource) {
				return false
			}
		}
		// One that the half wrote anew was made from the base code.
		return modified(p.box.place(file)).Equal(longAgo)
	})
}

// modified is zero for a file that is not there.
func modified(file string) time.Time {
	if info, err := os.Stat(file); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
