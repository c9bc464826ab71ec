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
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// staleness says why a receipt is not one of this working tree as it is now.
func (c *checkout) staleness(ctx context.Context, r stored) (analysis.RefusedReceipt, bool) {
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
	changed, same := c.changesSince(ctx, tree, r.End == nil)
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
func (c *checkout) emptiness(ctx context.Context, r stored, set evidence.Set) (analysis.RefusedReceipt, bool) {
	if place, ok := c.otherCheckout(ctx, r, set); ok {
		return analysis.RefusedReceipt{Cause: analysis.OtherCheckout, Place: place}, true
	}
	if !r.Succeeded() || len(set.Receipts) == 0 || slices.ContainsFunc(set.Executions, func(e evidence.Execution) bool { return !e.Clean() }) {
		return analysis.RefusedReceipt{}, false
	}
	var rewritten []string
	for _, write := range r.End.Wrote {
		if write.Effect == receipt.Rewritten {
			rewritten = append(rewritten, write.Path)
		}
	}
	summary := set.Receipts[0]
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

// age is absolute, so that a clock that was set back does not keep a receipt young.
func (c *checkout) age(r stored) time.Duration {
	if r.End != nil {
		return c.request.Now.Sub(r.End.Ended).Abs()
	}
	return c.request.Now.Sub(r.Started).Abs()
}

// changesSince compares the working tree with a recorded one. A command that
// never ended could not list its by-products, so only code and tracked files
// are held against it.
func (c *checkout) changesSince(ctx context.Context, tree *receipt.Tree, unfinished bool) (changed []string, same bool) {
	if tree.Hash == c.snapshot.Hash {
		return nil, true
	}
	committed, known := c.manifests[tree.Commit]
	if !known {
		var err error
		if committed, err = c.repo.Manifest(ctx, tree.Commit); err != nil {
			// The commit is gone, and with it the names of what changed.
			return nil, false
		}
		c.manifests[tree.Commit] = committed
	}
	recorded := maps.Clone(committed)
	for _, file := range tree.Uncommitted {
		recorded.Set(file.Path, git.Entry{Mode: file.Mode, Object: file.Object})
	}
	changed = slices.DeleteFunc(c.repo.Differing(ctx, recorded, c.snapshot.Files), func(file string) bool {
		return c.disregards(file) || unfinished && c.snapshot.Untracked(file) && !catalog.IsSource(file)
	})
	return changed, len(changed) == 0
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
func (c *checkout) otherCheckout(ctx context.Context, r stored, set evidence.Set) (string, bool) {
	places := testFolders(r.Header)
	for _, e := range set.Executions {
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
