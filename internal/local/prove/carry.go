package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// runnerConfig decides which tests a runner finds, and is no code under test.
var runnerConfig = catalog.All.Settings.Discovery.Whole()

func servesTests(path string) bool {
	return catalog.IsTestFile(path) || catalog.IsSupport(path) || runnerConfig.MatchString(filepath.Base(path))
}

// namedFiles returns the scripts that the command line starts, such as a pinned
// reproduction. They are the test, and must be the same in both halves.
func namedFiles(repo *git.Repo, command record.Command) map[string]bool {
	named := map[string]bool{}
	for _, simple := range purpose.FromArgv(command.Argv).Commands {
		program := simple.Program
		if len(program) > 1 && simple.Interprets() {
			program = slices.DeleteFunc(slices.Clone(program[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		}
		if len(program) == 0 {
			continue
		}
		script := program[0]
		if !filepath.IsAbs(script) {
			script = filepath.Join(command.Dir, script)
		}
		if path, inside := repo.Rel(script); inside {
			named[path] = true
		}
	}
	return named
}
