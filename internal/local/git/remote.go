package git

import (
	"context"
	"strings"
)

// RemoteURL returns the address of the repository that the work goes to, or "" without one.
func (r *Repo) RemoteURL(ctx context.Context) string {
	for _, remote := range []string{"upstream", "origin"} {
		if address, err := r.run(ctx, "config", "--get", "remote."+remote+".url"); err == nil {
			return strings.TrimSpace(address)
		}
	}
	return ""
}
