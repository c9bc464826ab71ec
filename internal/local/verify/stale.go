package verify

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// staleness says why a receipt is not one of this working tree as it is now.
func (c *checkout) staleness(ctx context.Context, r *stored) (analysis.RefusedReceipt, bool) {
	if r.Tree == nil {
		return analysis.RefusedReceipt{Cause: analysis.NoCommit}, true
	}
	if !sameFolder(r.Root, c.repo.Root) {
		return analysis.RefusedReceipt{Cause: analysis.OtherCheckout, Place: r.Root}, true
	}
	tree := r.Tree
	if r.End != nil && r.End.Tree != nil {
		tree = r.End.Tree
	}
	changed, same := c.changesSince(ctx, r, tree)
	switch {
	case !same:
		return analysis.RefusedReceipt{Cause: analysis.TreeChanged, Files: changed}, true
	case receipt.Running(r.path):
		return analysis.RefusedReceipt{Cause: analysis.StillRunning}, true
	default:
		return analysis.RefusedReceipt{Cause: analysis.TooOld}, c.age(r) > c.request.MaxAge
	}
}

// emptiness says why the success that a fresh receipt shows proves nothing.
// A failure is never refused: that would let another command's pass hide it.
func (c *checkout) emptiness(ctx context.Context, r *stored) (analysis.RefusedReceipt, bool) {
	if place, ok := c.otherCheckout(ctx, r); ok {
		return analysis.RefusedReceipt{Cause: analysis.OtherCheckout, Place: place}, true
	}
	if !r.Succeeded() || len(r.set.Receipts) == 0 || slices.ContainsFunc(r.set.Executions, evidence.Execution.Failed) {
		return analysis.RefusedReceipt{}, false
	}
	switch {
	case r.End.Cut:
		return analysis.RefusedReceipt{Cause: analysis.CutOutput}, true
	case !list.All(r.set.Executions, evidence.Execution.Clean):
		return analysis.RefusedReceipt{}, false
	case r.End.Unknown && !startsOneRunner(r.Argv):
		return analysis.RefusedReceipt{Cause: analysis.NoExitCode}, true
	}
	var rewritten []string
	for _, write := range r.End.Wrote {
		if write.Effect == receipt.Rewritten {
			rewritten = append(rewritten, write.Path)
		}
	}
	summary := r.set.Receipts[0]
	switch {
	case len(rewritten) > 0:
		return analysis.RefusedReceipt{Cause: analysis.RewroteSource, Files: rewritten}, true
	case summary.Silent && (summary.RanTests || len(purpose.FromArgv(r.Argv).Tests()) > 0):
		return analysis.RefusedReceipt{Cause: analysis.EmptyLog}, true
	case len(summary.OldReports) > 0 && !summary.RanTests:
		return analysis.RefusedReceipt{Cause: analysis.OnlyOldReport, Files: []string{summary.OldReports[0].Path}}, true
	default:
		return analysis.RefusedReceipt{}, false
	}
}

// startsOneRunner reports whether a runner's own output tells all that the command's exit code would.
func startsOneRunner(argv []string) bool {
	tests := purpose.FromArgv(argv).Tests()
	return len(tests) == 1 && tests[0].Runner() != ""
}

// age is absolute, so that a clock that was set back does not keep a receipt young.
func (c *checkout) age(r *stored) time.Duration {
	if r.End != nil {
		return c.request.Now.Sub(r.End.Ended).Abs()
	}
	return c.request.Now.Sub(r.Started).Abs()
}

// changesSince compares the files that are judged with those that a command ran on.
func (c *checkout) changesSince(ctx context.Context, r *stored, tree *receipt.Tree) (changed []string, same bool) {
	differing, known := c.differencesFrom(ctx, tree)
	changed = list.Filter(differing, func(file string) bool {
		// A command that never ended could not list its by-products.
		mayBeByProduct := r.End == nil && c.snapshot.Untracked(file) && !catalog.IsSource(file)
		return !c.disregards(file) && !mayBeByProduct && !c.isExempt(file, r) && !c.isStray(ctx, file, tree)
	})
	return changed, known && len(changed) == 0
}

// differencesFrom is not known once the tree's commit is gone, and with it the names of what changed.
func (c *checkout) differencesFrom(ctx context.Context, tree *receipt.Tree) (files []string, known bool) {
	if files, known = c.differences[tree.Hash]; known || tree.Hash == c.snapshot.Hash {
		return files, true
	}
	committed, known := c.manifests[tree.Commit]
	if !known {
		var err error
		if committed, err = c.repo.Manifest(ctx, tree.Commit); err != nil {
			return nil, false
		}
		c.manifests[tree.Commit] = committed
	}
	recorded := maps.Clone(committed)
	for _, file := range tree.Uncommitted {
		recorded.Set(file.Path, git.Entry{Mode: file.Mode, Object: file.Object})
	}
	c.differences[tree.Hash] = c.repo.Differing(ctx, recorded, c.snapshot.Files)
	return c.differences[tree.Hash], true
}

// isExempt reports whether the policy says that a file needs no tests, and it is none of the command's input.
func (c *checkout) isExempt(file string, r *stored) bool {
	if !c.facts.Policy.Exempt.Matches(file) {
		return false
	}
	named := slices.ContainsFunc(r.Argv, func(arg string) bool { return strings.Contains(arg, path.Base(file)) })
	return !named && !servesTests(file)
}

func servesTests(file string) bool {
	return catalog.IsTestFile(file) || catalog.IsSupport(file) || catalog.IsFixture(file)
}

var runnerSettings = (catalog.All.Settings.Discovery + "|" + catalog.All.Settings.Commands).Whole()

// isStray reports whether a commit is judged, and the file merely lay beside it when the command ran:
// it was untracked, is no code, test or runner's setting, and no file of the commit names it.
func (c *checkout) isStray(ctx context.Context, file string, tree *receipt.Tree) bool {
	if _, committed := c.snapshot.Files[file]; committed || !c.snapshot.Stored {
		return false
	}
	untracked := slices.ContainsFunc(tree.Uncommitted, func(f receipt.File) bool { return f.Untracked && f.Path == file })
	mayMatter := catalog.IsSource(file) || servesTests(file) || runnerSettings.MatchString(path.Base(file))
	// Code may read a whole folder, such as that of its migrations, without naming the files.
	return untracked && !mayMatter && !c.liesAmongItsKind(file) && !c.mentions(ctx, path.Base(file))
}

func (c *checkout) liesAmongItsKind(file string) bool {
	for other := range c.snapshot.Files {
		if dir := path.Dir(file); dir != "." && path.Dir(other) == dir && path.Ext(other) == path.Ext(file) {
			return true
		}
	}
	return false
}

func (c *checkout) mentions(ctx context.Context, word string) bool {
	if _, known := c.mentioned[word]; !known {
		c.mentioned[word] = len(c.repo.Mentioning(ctx, c.snapshot, word)) > 0
	}
	return c.mentioned[word]
}

func (c *checkout) noteByProducts(end *receipt.End) {
	if end == nil || end.Tree == nil {
		return
	}
	objects := map[string]string{}
	for _, file := range end.Tree.Uncommitted {
		objects[file.Path] = file.Object
	}
	for _, write := range end.Wrote {
		if write.Effect == receipt.ByProduct {
			c.byProducts[write.Path] = append(c.byProducts[write.Path], objects[write.Path])
		}
	}
}

// disregards reports whether a file is no part of the work. A by-product is
// none while it is as a recorded command left it, or gone.
func (c *checkout) disregards(file string) bool {
	left, byProduct := c.byProducts[file]
	entry, there := c.snapshot.Files[file]
	// Whoever saves greenproof's own output may write on after the command has ended.
	isLog := slices.Contains([]string{".log", ".out"}, path.Ext(file))
	asLeft := !there || isLog || slices.Contains(left, entry.Object)
	return byProduct && asLeft || c.isOwn(file)
}

// otherCheckout finds a command that started here but went elsewhere for its tests.
func (c *checkout) otherCheckout(ctx context.Context, r *stored) (string, bool) {
	places := testFolders(r.Header)
	for _, e := range r.set.Executions {
		if evidence.IsAbs(e.Dir) {
			places = append(places, e.Dir)
		} else if e.Dir != "" {
			places = append(places, c.repo.Abs(e.Dir))
		}
	}
	slices.Sort(places)
	var other string
	for _, place := range slices.Compact(places) {
		// A folder that is not here, or in no repository, may be a container's or a test's own.
		repo, err := git.Open(ctx, filepath.FromSlash(place))
		if err != nil {
			continue
		}
		if rel, inside := c.repo.Rel(repo.Root); inside && (rel == "." || c.snapshot.Tracked(rel)) {
			return "", false
		}
		other = repo.Root
	}
	return other, other != ""
}

// testFolders returns the folders that the command line sends its test commands to.
func testFolders(header receipt.Header) []string {
	var folders []string
	dir := filepath.FromSlash(header.Dir)
	from := func(target string) string {
		if filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(dir, target)
	}
	for _, command := range purpose.FromArgv(header.Argv).Commands {
		if args := command.Args; len(args) == 2 && (args[0] == "cd" || args[0] == "pushd") {
			dir = from(args[1])
		}
		if command.IsChore() {
			continue
		}
		folder := dir
		for i, arg := range command.Args {
			flag, value, joined := strings.Cut(arg, "=")
			if !joined && i+1 < len(command.Args) {
				value = command.Args[i+1]
			}
			if slices.Contains([]string{"-C", "--prefix", "--dir", "--directory", "--cwd", "--root"}, flag) {
				folder = from(value)
			} else if flag == "--manifest-path" {
				folder = filepath.Dir(from(value))
			}
		}
		// Where the command itself started is known to be this checkout, and says nothing.
		if folder != filepath.FromSlash(header.Dir) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(filepath.FromSlash(a))
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
