package cli

import (
	"testing"
)

func TestRepoAt(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"https://github.com/octo/shop.git":       "octo/shop",
		"https://me:secret@github.com/octo/a.js": "octo/a.js",
		"git@github.com:octo/shop.git":           "octo/shop",
		"ssh://git@github.com:22/octo/shop/":     "octo/shop",
		"https://git.example.com/octo/shop":      "",
		"/srv/octo/shop":                         "",
		"":                                       "",
	} {
		if got, err := repoAt(address, ""); got != want || (err != nil) != (want == "") {
			t.Errorf("repoAt(%q) = %q, %v; want %q", address, got, err, want)
		}
	}
}
