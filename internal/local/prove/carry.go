package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/shell"
)

// runnerConfig decides which tests a runner finds, and is no code under test.
var runnerConfig = lazyre.New(`(?:^|/)(?:pytest\.ini|(?:vitest|jest)\.(?:config|setup|workspace)\.[^/]+|\.mocharc[^/]*)$`)

func servesTests(path string) bool {
	return testsource.IsTestFile(path) || testsource.IsSupport(path) || runnerConfig.MatchString(path)
}

var interpreters = []string{"sh", "bash", "zsh", "python", "python3", "node", "tsx", "ruby", "perl"}

// namedFiles returns the scripts that the command line starts, such as a pinned
// reproduction. They are the test, and must be the same in both halves.
func namedFiles(repo *git.Repo, command record.Command) map[string]bool {
	named := map[string]bool{}
	for _, simple := range shell.FromArgv(command.Argv).Commands {
		program := simple.Program()
		if len(program) > 1 && slices.Contains(interpreters, filepath.Base(program[0])) {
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
