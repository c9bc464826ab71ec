package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoDefaultBranch means that nothing tells which branch the work will be merged into.
var ErrNoDefaultBranch = errors.New("cannot tell the default branch; name it with --base")

// Base is the branch that the work will be merged into.
type Base struct {
	Ref string
	// Tip is the commit that Ref names. MergeBase is where the work left it.
	Tip, MergeBase string
}

// Base resolves ref or, when that is empty, the default branch. Where the
// history that joins it to HEAD is missing, it returns Tip with the error.
func (r *Repo) Base(ctx context.Context, ref string) (Base, error) { return r.BaseOf(ctx, "HEAD", ref) }

// BaseOf is Base for the work that ends in head.
func (r *Repo) BaseOf(ctx context.Context, head, ref string) (Base, error) {
	if ref == "" {
		var err error
		if ref, err = r.defaultBranch(ctx); err != nil {
			return Base{}, err
		}
	}
	tip, ok := r.resolve(ctx, ref+"^{commit}")
	if !ok {
		return Base{}, fmt.Errorf("the base %q is no commit in this repository; fetch it, or name another with --base", ref)
	}
	base := Base{Ref: ref, Tip: tip}
	if base.MergeBase = r.MergeBase(ctx, tip, head); base.MergeBase != "" {
		return base, nil
	}
	// A shallow clone hides even a parent that it holds. HEAD may also be unborn.
	if parents, _ := r.Parents(ctx, head); slices.Contains(parents, tip) {
		base.MergeBase = tip
		return base, nil
	}
	return base, fmt.Errorf("%s and %s share no commit; in a shallow clone, run 'git fetch --unshallow' or check out with 'fetch-depth: 0'", ref, head)
}

// defaultBranch prefers a remote's word to the usual names, and a remote's
// branch to a local one, which may hold work that was never pushed.
func (r *Repo) defaultBranch(ctx context.Context) (string, error) {
	var candidates []string
	for _, names := range [][]string{{"HEAD"}, {"main", "master", "trunk"}} {
		for _, remote := range []string{"upstream", "origin"} {
			for _, name := range names {
				candidates = append(candidates, "refs/remotes/"+remote+"/"+name)
			}
		}
	}
	candidates = append(candidates, "refs/heads/main", "refs/heads/master", "refs/heads/trunk")
	out, err := r.run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(refname:lstrip=2) %(symref:lstrip=2)"}, candidates...)...)
	if err != nil {
		return "", err
	}
	found := map[string]string{}
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		found[fields[0]] = fields[len(fields)-1]
	}
	for _, candidate := range candidates {
		if name, ok := found[candidate]; ok {
			return name, nil
		}
	}
	return "", ErrNoDefaultBranch
}

func (r *Repo) resolve(ctx context.Context, revision string) (string, bool) {
	out, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	return strings.TrimSpace(out), err == nil
}
