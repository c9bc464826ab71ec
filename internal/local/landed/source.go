package landed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
)

// source is the change that is looked for.
type source struct {
	repository
	// base is the commit that the change was made on. It is "" for a first commit.
	sha, base string
	// pull is the pull request that has sha as its head, or 0.
	pull  int
	files []file
	// maxVersions is how far back it is looked for in one file's history.
	maxVersions int
}

// file is one path that the change touches. A rename is two of them.
type file struct {
	path          string
	before, after github.Entry
	// created is set when the path is new. If before is set too, it is the file that was renamed.
	created bool
}

func (f file) deleted() bool { return f.after.Object == "" }

// changesMode reports whether the change makes a file executable, or the like.
func (f file) changesMode() bool {
	return f.before.Mode != "" && f.after.Mode != "" && f.before.Mode != f.after.Mode
}

func readSource(ctx context.Context, client *github.Client, request Request) (source, error) {
	commit, err := client.Commit(ctx, request.SHA)
	if err != nil {
		return source{}, fmt.Errorf("%w; --repo names the repository that holds the commit", err)
	}
	if !strings.HasPrefix(commit.SHA, request.SHA) {
		return source{}, fmt.Errorf("%s is the name of a branch or tag in %s; give the full SHA", request.SHA, client.Repo())
	}
	pull, err := pullAt(ctx, client, commit.SHA, request.Branch)
	if err != nil {
		return source{}, err
	}
	base, err := startOf(ctx, client, commit, pull)
	if err != nil {
		return source{}, err
	}
	files, err := filesBetween(ctx, client, base, commit.SHA)
	return source{repository: client, sha: commit.SHA, base: base, pull: pull.Number, files: files, maxVersions: versionsOnGitHub}, err
}

// pullAt returns the pull request whose head is the commit, if there is one.
// Of several, it prefers one into the branch.
func pullAt(ctx context.Context, client *github.Client, sha, branch string) (github.Pull, error) {
	pulls, err := client.PullsWithCommit(ctx, sha)
	if err == nil && len(pulls) == 0 {
		// That call misses forks.
		pulls, err = client.RecentPulls(ctx)
	}
	pulls = slices.DeleteFunc(pulls, func(p github.Pull) bool { return p.HeadSHA != sha })
	if len(pulls) == 0 {
		return github.Pull{}, err
	}
	return pulls[max(0, slices.IndexFunc(pulls, func(p github.Pull) bool { return p.BaseBranch == branch }))], nil
}

// startOf returns the commit that the change was made on.
func startOf(ctx context.Context, client *github.Client, commit github.Commit, pull github.Pull) (string, error) {
	if pull.Number != 0 {
		compared, err := client.Compare(ctx, pull.BaseSHA, commit.SHA)
		if err != nil || compared.Base != commit.SHA {
			return compared.Base, err
		}
		// The base already holds the head, so only the list of commits tells where they began.
		commits, err := client.PullCommits(ctx, pull.Number)
		if err != nil {
			return "", err
		}
		commit = append(commits, commit)[0]
	}
	return cmp.Or(commit.Parents...), nil
}

// filesBetween compares whole listings, which unlike GitHub's diff have no limit of 300 files.
func filesBetween(ctx context.Context, client repository, base, head string) ([]file, error) {
	before, err := snapshotOf(ctx, client, base)
	if err != nil {
		return nil, err
	}
	after, err := snapshotOf(ctx, client, head)
	if err != nil {
		return nil, err
	}
	compared := change.Change{Truncated: true}
	if base != "" {
		if compared, err = client.Compare(ctx, base, head); err != nil {
			return nil, err
		}
	}
	paths := compared.Paths()
	if before.complete && after.complete {
		paths = slices.AppendSeq(slices.Collect(maps.Keys(before.entries)), maps.Keys(after.entries))
	} else if compared.Truncated {
		return nil, fmt.Errorf("cannot tell what %s changes: GitHub lists neither all its files nor all that differ", head)
	}
	slices.Sort(paths)
	var files []file
	for _, path := range slices.Compact(paths) {
		f, err := fileBetween(ctx, before, after, path, compared)
		if err != nil {
			return nil, err
		}
		if f.created || f.before.Object != f.after.Object || f.changesMode() {
			files = append(files, f)
		}
	}
	return files, nil
}

func fileBetween(ctx context.Context, before, after snapshot, path string, compared change.Change) (f file, err error) {
	f.path = path
	if f.before, err = before.entry(ctx, path); err != nil {
		return f, err
	}
	if f.after, err = after.entry(ctx, path); err != nil {
		return f, err
	}
	if f.created = f.before.Object == "" && !f.deleted(); f.created {
		if i := slices.IndexFunc(compared.Files, func(c change.File) bool { return c.Path == path && c.OldPath != "" }); i >= 0 {
			f.before, err = before.entry(ctx, compared.Files[i].OldPath)
		}
	}
	return f, err
}
