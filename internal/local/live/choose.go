package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/rules"
)

// Choice says which trials to run.
type Choice struct {
	// The definitions come from the policy at the commit Base, or from
	// PolicyFile, or else from the working tree's policy.
	Base, PolicyFile string
	// Empty lists mean all.
	Scenarios, Backends []string
}

// Trials returns the chosen trials. There is at least one.
func (c Choice) Trials(ctx context.Context, repo *git.Repo) ([]policy.Trial, error) {
	name, content, err := c.readPolicy(ctx, repo)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; scenarios go under live.scenarios in the policy", name)
	} else if err != nil {
		return nil, err
	}
	parsed, err := policy.Parse(name, content, rules.IDs())
	if err != nil {
		return nil, err
	}
	for _, scenario := range c.Scenarios {
		if err := parsed.Live.Knows(scenario); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(c.Scenarios) == 0 {
		c.Scenarios = parsed.Live.Names()
	}
	trials := parsed.Live.Trials(c.Scenarios...)
	if len(trials) == 0 {
		return nil, fmt.Errorf("%s has no scenario under live.scenarios", name)
	}
	for _, backend := range c.Backends {
		if !slices.ContainsFunc(trials, func(t policy.Trial) bool { return t.Backend.Name == backend }) {
			return nil, fmt.Errorf("%s: none of these scenarios has the backend %q", name, backend)
		}
	}
	return slices.DeleteFunc(trials, func(t policy.Trial) bool {
		return len(c.Backends) > 0 && !slices.Contains(c.Backends, t.Backend.Name)
	}), nil
}

func (c Choice) readPolicy(ctx context.Context, repo *git.Repo) (name string, content []byte, err error) {
	switch {
	case c.Base != "":
		// Only the tip matters, so a shallow clone that lacks the merge base will do.
		base, err := repo.Base(ctx, c.Base)
		if base.Tip != "" {
			content, err = repo.Tree(base.Tip).Read(ctx, policy.DefaultPath)
		}
		return c.Base + ":" + policy.DefaultPath, content, err
	case c.PolicyFile != "":
		content, err = os.ReadFile(c.PolicyFile)
		return c.PolicyFile, content, err
	default:
		content, err = os.ReadFile(repo.Abs(policy.DefaultPath))
		return policy.DefaultPath, content, err
	}
}
