package fakehub

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Files maps paths to their content.
type Files map[string]string

// Removed is the content that removes a file. Adding the same content under
// another path makes that a rename.
const Removed = "\x00removed"

// Commit declares a commit.
type Commit struct {
	// Branch moves to the commit. A new branch starts at From, a branch or SHA
	// that defaults to the default branch.
	Branch, From string
	// Files holds what differs from the parent.
	Files           Files
	Message, Author string
	// SHA is made up unless it is given.
	SHA string
}

type commit struct {
	sha, message, author string
	parent               *commit
	files                Files
}

// Push adds a commit to a branch and returns its SHA.
func (h *Hub) Push(branch string, files Files) string {
	return h.AddCommit(Commit{Branch: branch, Files: files})
}

// AddCommit adds a commit and returns its SHA. Open pull requests follow their branch.
func (h *Hub) AddCommit(declared Commit) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := &commit{
		sha:     cmp.Or(declared.SHA, blobSHA(fmt.Sprint("commit ", len(h.commits)))),
		message: cmp.Or(declared.Message, "Update files"),
		author:  cmp.Or(declared.Author, Contributor),
		parent:  cmp.Or(h.branches[declared.Branch], h.lookUp(declared.From)),
		files:   Files{},
	}
	if c.parent != nil {
		maps.Copy(c.files, c.parent.files)
	}
	maps.Copy(c.files, declared.Files)
	maps.DeleteFunc(c.files, func(_, content string) bool { return content == Removed })
	h.commits[c.sha], h.branches[declared.Branch] = c, c
	return c.sha
}

// Tip returns the SHA of a branch's newest commit.
func (h *Hub) Tip(branch string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.branches[branch].sha
}

// lookUp finds the commit of a branch, or of a full or short SHA.
func (h *Hub) lookUp(ref string) *commit {
	if ref == "HEAD" {
		ref = DefaultBranch
	}
	if c, ok := h.branches[cmp.Or(strings.TrimPrefix(ref, "refs/heads/"), DefaultBranch)]; ok {
		return c
	}
	for sha, c := range h.commits {
		if len(ref) >= 4 && strings.HasPrefix(sha, ref) {
			return c
		}
	}
	return nil
}

func blobSHA(content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

// since returns the merge base of two commits and head's commits after it, oldest first.
func since(base, head *commit) (mergeBase *commit, commits []*commit) {
	onBase := map[*commit]bool{}
	for c := base; c != nil; c = c.parent {
		onBase[c] = true
	}
	for mergeBase = head; !onBase[mergeBase]; mergeBase = mergeBase.parent {
		commits = append(commits, mergeBase)
	}
	slices.Reverse(commits)
	return mergeBase, commits
}

func changedFiles(before, after Files) []object {
	removed := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(path string) bool {
		_, kept := after[path]
		return kept
	})
	files := []object{}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		old, existed := before[path]
		origin := slices.IndexFunc(removed, func(gone string) bool { return before[gone] == after[path] })
		switch {
		case existed && old != after[path]:
			files = append(files, changedFile(path, "modified", old, after[path]))
		case !existed && origin >= 0:
			files = append(files, object{"filename": path, "status": "renamed", "previous_filename": removed[origin]})
			removed = slices.Delete(removed, origin, origin+1)
		case !existed:
			files = append(files, changedFile(path, "added", "", after[path]))
		}
	}
	for _, path := range removed {
		files = append(files, changedFile(path, "removed", before[path], ""))
	}
	return files
}

func changedFile(path, status, before, after string) object {
	file := object{"filename": path, "status": status}
	patch := string(diff.Diff("a", []byte(before), "b", []byte(after)))
	if start := strings.Index(patch, "@@"); start >= 0 && len(patch) < 1<<20 && !strings.Contains(patch, "\x00") {
		file["patch"] = strings.TrimSuffix(patch[start:], "\n")
	}
	return file
}

func (c *commit) payload() object {
	parents := []object{}
	if c.parent != nil {
		parents = append(parents, object{"sha": c.parent.sha})
	}
	return object{
		"sha": c.sha, "parents": parents, "author": user(c.author),
		"commit": object{"message": c.message, "author": object{"name": c.author}},
	}
}

func (h *Hub) getCommit(r *http.Request) answer {
	c := h.lookUp(r.PathValue("ref"))
	if c == nil {
		return refusal(http.StatusUnprocessableEntity, "No commit found for SHA: "+r.PathValue("ref"))
	}
	return ok(c.payload())
}

func (h *Hub) compare(r *http.Request) answer {
	from, to, _ := strings.Cut(r.PathValue("basehead"), "...")
	base, head := h.lookUp(from), h.lookUp(to)
	if base == nil || head == nil {
		return notFound()
	}
	mergeBase, commits := since(base, head)
	files := changedFiles(mergeBase.files, head.files)
	return ok(object{
		"base_commit": base.payload(), "merge_base_commit": mergeBase.payload(),
		"total_commits": len(commits), "files": files[:min(len(files), 300)],
	})
}

func (h *Hub) getContents(r *http.Request) answer {
	ref, path := r.URL.Query().Get("ref"), r.PathValue("path")
	c := h.lookUp(ref)
	if c == nil {
		return refusal(http.StatusNotFound, "No commit found for the ref "+ref)
	}
	content, exists := c.files[path]
	if !exists {
		return notFound()
	}
	file := blobPayload(content)
	file["type"], file["path"] = "file", path
	if len(content) > 1<<20 {
		file["encoding"], file["content"] = "none", ""
	}
	return ok(file)
}

func blobPayload(content string) object {
	var wrapped strings.Builder
	for line := range slices.Chunk([]byte(content), 45) {
		wrapped.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return object{"sha": blobSHA(content), "size": len(content), "encoding": "base64", "content": wrapped.String()}
}

func (h *Hub) getTree(r *http.Request) answer {
	c := h.lookUp(r.PathValue("sha"))
	if c == nil {
		return notFound()
	}
	entries := []object{}
	for _, path := range slices.Sorted(maps.Keys(c.files)) {
		entries = append(entries, object{"path": path, "mode": "100644", "type": "blob", "sha": blobSHA(c.files[path]), "size": len(c.files[path])})
	}
	listed := min(len(entries), cmp.Or(h.TreeLimit, 100_000))
	return ok(object{"sha": c.sha, "tree": entries[:listed], "truncated": listed < len(entries)})
}

func (h *Hub) getBlob(r *http.Request) answer {
	for _, c := range h.commits {
		for _, content := range c.files {
			if blobSHA(content) == r.PathValue("sha") {
				return ok(blobPayload(content))
			}
		}
	}
	return notFound()
}
