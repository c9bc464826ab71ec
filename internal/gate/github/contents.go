package github

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
)

// maxFile is the largest file of a repository that is read.
const maxFile = 1 << 20

// File returns a file at a branch or commit, or on the default branch when ref
// is empty. The error is ErrNotFound without such a file, and ErrTooLarge above 1 MiB.
func (c *Client) File(ctx context.Context, path, ref string) ([]byte, error) {
	data, err := c.file(ctx, path, ref)
	return data, c.explain(err, readContents, "read %s", path)
}

// file builds its own request because go-github rejects "app/[...slug]/page.tsx".
func (c *Client) file(ctx context.Context, path, ref string) ([]byte, error) {
	segments := strings.Split(path, "/")
	if slices.Contains(segments, "..") {
		return nil, errors.New("the path leaves the repository")
	}
	address := fmt.Sprintf("repos/%s/contents/%s", c.Repo(), strings.Join(list.Map(segments, url.PathEscape), "/"))
	if ref != "" {
		address += "?ref=" + url.QueryEscape(ref)
	}
	request, err := c.api.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	var answer json.RawMessage
	if _, err := c.api.Do(ctx, request, &answer); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(answer, []byte("[")) {
		return nil, ErrFolder
	}
	var file struct{ Encoding, Content string }
	if err := json.Unmarshal(answer, &file); err != nil {
		return nil, err
	}
	return decodeContent(file.Encoding, file.Content)
}

func decodeContent(encoding, content string) ([]byte, error) {
	switch encoding {
	case "base64":
		return base64.StdEncoding.DecodeString(content)
	case "none":
		return nil, ErrTooLarge
	default:
		return []byte(content), nil
	}
}
