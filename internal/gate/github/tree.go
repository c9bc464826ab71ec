package github

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/greenproof/greenproof/internal/change"
)

// Trees reads the files of a repository's commits, when they are first asked
// for. A file that two commits share is fetched once.
type Trees struct {
	client   *Client
	budget   atomic.Int64
	listings memo[listing]
	files    memo[[]byte]
}

// Trees returns a reader that spends at most budget requests on files.
func (c *Client) Trees(budget int) *Trees {
	trees := &Trees{client: c}
	trees.budget.Store(int64(budget))
	return trees
}

// At returns the files of a commit or a branch.
func (t *Trees) At(sha string) change.Tree { return tree{t, sha} }

// Same reports whether the listings of two commits show the same version of a file.
func (t *Trees) Same(ctx context.Context, path, a, b string) (bool, error) {
	first, err := tree{t, a}.list(ctx)
	if err != nil {
		return false, err
	}
	second, err := tree{t, b}.list(ctx)
	return first.blobs[path].sha != "" && first.blobs[path] == second.blobs[path], err
}

type tree struct {
	*Trees
	sha string
}

type listing struct {
	blobs    map[string]blob
	complete bool
}

type blob struct {
	sha     string
	size    int
	symlink bool
}

func (t tree) list(ctx context.Context) (listing, error) {
	return t.listings.get(t.sha, func() (listing, error) {
		c := t.client
		answer, _, err := c.api.Git.GetTree(ctx, c.owner, c.name, t.sha, true)
		if err != nil {
			return listing{}, c.explain(err, readContents, "list the files of %s", t.sha)
		}
		list := listing{blobs: map[string]blob{}, complete: !answer.GetTruncated()}
		for _, entry := range answer.Entries {
			if entry.GetType() == "blob" {
				list.blobs[entry.GetPath()] = blob{entry.GetSHA(), entry.GetSize(), entry.GetMode() == "120000"}
			}
		}
		return list, nil
	})
}

func (t tree) Paths(ctx context.Context) ([]string, bool, error) {
	list, err := t.list(ctx)
	return slices.Sorted(maps.Keys(list.blobs)), list.complete, err
}

func (t tree) Read(ctx context.Context, path string) ([]byte, error) {
	list, err := t.list(ctx)
	if err != nil {
		return nil, err
	}
	entry, listed := list.blobs[path]
	switch {
	case !fs.ValidPath(path) || !listed && list.complete:
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case entry.size > maxFile:
		return nil, fmt.Errorf("%s: %w", path, change.ErrNotRead)
	case entry.sha != "" && !entry.symlink:
		if data, err := t.readBlob(ctx, path, entry.sha); !Refused(err) {
			return data, err
		}
	}
	// The contents API follows links, and reaches what a cut listing left out.
	data, err := t.spend(t.sha+":"+path, func() ([]byte, error) { return t.client.File(ctx, path, t.sha) })
	switch {
	case !listed && errors.Is(err, ErrNotFound) || errors.Is(err, ErrFolder):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case entry.symlink && Refused(err) || errors.Is(err, ErrTooLarge):
		return nil, fmt.Errorf("%s: %w", path, change.ErrNotRead)
	}
	return data, err
}

func (t tree) readBlob(ctx context.Context, path, sha string) ([]byte, error) {
	return t.spend(sha, func() ([]byte, error) {
		c := t.client
		answer, _, err := c.api.Git.GetBlob(ctx, c.owner, c.name, sha)
		if err != nil {
			return nil, c.explain(err, readContents, "read %s", path)
		}
		return decodeContent(answer.GetEncoding(), answer.GetContent())
	})
}

func (t *Trees) spend(key string, fetch func() ([]byte, error)) ([]byte, error) {
	return t.files.get(key, func() ([]byte, error) {
		if t.budget.Add(-1) < 0 {
			return nil, change.ErrNotRead
		}
		return fetch()
	})
}

// memo computes the value of each key once, however many ask at the same time.
type memo[V any] struct{ results sync.Map }

func (m *memo[V]) get(key string, compute func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (V, error))()
}
