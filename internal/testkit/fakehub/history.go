package fakehub

import "net/http"

// listCommits lists the commits that changed a path, newest first.
func (h *Hub) listCommits(r *http.Request) answer {
	tip, path := h.lookUp(r.URL.Query().Get("sha")), r.URL.Query().Get("path")
	if tip == nil {
		return notFound()
	}
	var listed []object
	for c := tip; c != nil; c = c.parent {
		if path == "" || c.objectAt(path) != c.parent.objectAt(path) {
			listed = append(listed, c.payload())
		}
	}
	return h.page(r, "", listed)
}

// objectAt returns the id of a file's content, or "" without such a file or commit.
func (c *commit) objectAt(path string) string {
	if c == nil {
		return ""
	}
	if content, exists := c.files[path]; exists {
		return blobSHA(content)
	}
	return ""
}
