package prove

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// files is the change, with the trees on both sides of it.
type files struct {
	repo       *git.Repo
	base, work *git.Snapshot
	changed    change.Change
	// carried are the paths that the base code gets from the change.
	carried []string
	// commandLine is the user's command, which may be a test itself.
	commandLine string
}

func readFiles(ctx context.Context, box *sandbox, work *git.Snapshot, command record.Command) (f *files, err error) {
	f = &files{repo: box.repo, work: work, commandLine: strings.Join(command.Argv, " ")}
	if f.base, err = f.repo.SnapshotOf(ctx, box.base); err != nil {
		return nil, err
	}
	if f.changed, err = f.repo.Change(ctx, box.base, work); err != nil {
		return nil, err
	}
	named, ofScenarios := namedFiles(f.repo, command), f.scenarioFiles(ctx, command)
	f.carried = list.Filter(f.changed.Paths(), func(path string) bool { return servesTests(path) || named[path] || ofScenarios[path] })
	return f, nil
}

// code returns the changed files that only the green half gets.
func (f *files) code() []change.File {
	return list.Filter(f.changed.Files, func(file change.File) bool { return !slices.Contains(f.carried, file.Path) })
}

// runnerConfig decides which tests a runner finds, and is no code under test.
var runnerConfig = catalog.All.Settings.Discovery.Whole()

func servesTests(path string) bool {
	// Other people's code is code under test, with all that is in it, unless it lies among the tests.
	if folder, installed := installedFolder(path); installed {
		return catalog.IsSupport(folder + "file")
	}
	return catalog.IsTestFile(path) || catalog.IsSupport(path) || runnerConfig.MatchString(filepath.Base(path))
}

// installedFolder returns what comes before the folder of installed code that the path lies in.
func installedFolder(path string) (parent string, found bool) {
	for name := range strings.SplitSeq(path, "/") {
		if catalog.All.Files.Installed.Has(name) {
			return parent, true
		}
		parent += name + "/"
	}
	return "", false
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
		if path, inside := repo.Rel(fromDir(command, program[0])); inside {
			named[path] = true
		}
	}
	return named
}

// fromDir returns the file that a path in the command line names.
func fromDir(command record.Command, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(command.Dir, path)
}
