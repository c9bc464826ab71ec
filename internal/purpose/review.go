package purpose

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// A review bot quotes test output, and may run tests on code that it has changed.
// Neither says anything of the commit.

// Reviews reports whether the step is a review bot's or an AI agent's, and plainly runs no tests of its own.
func (s Step) Reviews() bool {
	if s.Uses == "" {
		return Parse(s.Run, s.Shell).Reviews()
	}
	called, _, _ := strings.Cut(s.Uses, "@")
	_, name, _ := strings.Cut(called, "/")
	if strings.HasPrefix(called, ".") || strings.Contains(called, "/.github/") {
		name = path.Base(called)
	}
	return namesReviewer(name) && !catalog.NamesTests(name)
}

// Reviews reports whether the script starts a review bot, and beside it no tests, task or script of the project's.
func (s Script) Reviews() bool {
	mayTest := func(c Command) bool {
		return c.RunsTests() || !c.IsChore() && len(c.Program) > 0 && (c.Delegates() || c.scriptFile() != "")
	}
	return s.Has(Command.reviews) && !s.Has(mayTest)
}

func namesReviewer(name string) bool {
	parts := letters(name)
	return catalog.All.Names.Reviewers.HasAny(parts) || catalog.All.Names.Reviewers.Has(strings.Join(parts, "-"))
}

func (c Command) reviews() bool {
	if len(c.Program) == 0 {
		return false
	}
	name, _, _ := strings.Cut(c.Name(), "@")
	if catalog.All.Names.Reviewers.Has(name) {
		return true
	}
	// Such as scripts/ai-review.sh.
	file := c.scriptFile()
	return words.List("review reviewer").HasAny(letters(file)) && !catalog.NamesTests(file)
}
