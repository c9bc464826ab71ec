package read

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// foreignFolders hold other people's files, or the samples that tests are fed.
var foreignFolders = []string{
	".git", ".hg", ".svn", "node_modules", ".pnpm-store", ".yarn", "vendor", "site-packages",
	".venv", "venv", ".tox", ".nox", "__pycache__", ".pytest_cache", ".mypy_cache", "__macosx",
	"testdata", "test-data", "test_data", "fixture", "fixtures", "__fixtures__", "test-fixtures", "testfixtures",
	"__snapshots__", "__mocks__", "test-classes",
}

// packageExtensions are archives that hold a program, never a run's results.
var packageExtensions = []string{
	".jar", ".war", ".ear", ".aar", ".apk", ".aab", ".ipa", ".whl", ".egg", ".nupkg", ".vsix", ".crate", ".gem",
	".xpi", ".docx", ".xlsx", ".pptx", ".npz",
}

var (
	manifests = []string{
		"go.mod", "package.json", "pyproject.toml", "setup.py", "PKG-INFO", "Cargo.toml",
		"pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json",
	}
	sourceExtensions = []string{
		".go", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".py", ".rs", ".java", ".kt", ".rb", ".php",
	}
)

func isForeignFolder(name string) bool {
	return slices.Contains(foreignFolders, strings.ToLower(name))
}

// worthOpening judges a slash-separated name inside a folder or an archive.
func worthOpening(name string) bool {
	return !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isForeignFolder) &&
		!strings.Contains(name, "src/test/resources/") &&
		!slices.Contains(packageExtensions, strings.ToLower(path.Ext(name)))
}

// contents gathers what the files of one folder or archive gave. Whether a
// file counts can depend on the files around it.
type contents struct {
	archive source
	files   []foundFile
	// manifestDirs and sourceDirs are the folders that have a project's manifest,
	// and those that have source code at any depth.
	manifestDirs, sourceDirs map[string]bool
}

type foundFile struct {
	name string
	set  evidence.Set
}

// list notes a name in an archive. Folders on disk are not listed, because
// reports are written into the checkout.
func (c *contents) list(name string) {
	if c.manifestDirs == nil {
		c.manifestDirs, c.sourceDirs = map[string]bool{}, map[string]bool{}
	}
	if slices.Contains(manifests, path.Base(name)) {
		c.manifestDirs[path.Dir(name)] = true
	}
	if slices.Contains(sourceExtensions, path.Ext(name)) {
		for dir := path.Dir(name); !c.sourceDirs[dir]; dir = path.Dir(dir) {
			c.sourceDirs[dir] = true
		}
	}
}

func (c *contents) add(name string, set evidence.Set) {
	if len(set.Steps)+len(set.Executions)+len(set.TaskRuns)+len(set.Problems)+len(set.Receipts) > 0 {
		c.files = append(c.files, foundFile{name, set})
	}
}

func (c *contents) inSourceTree(name string) bool {
	for name != "." {
		if name = path.Dir(name); c.manifestDirs[name] && c.sourceDirs[name] {
			return true
		}
	}
	return false
}

// numberedLog is a name in the archive of a run's logs, which has each job as
// "0_test.txt" and again step by step as "test/3_Run tests.txt".
var numberedLog = lazyre.New(`^-?\d+_(.+)\.txt$`)

func (c *contents) evidence() evidence.Set {
	wholeJobs := map[string]bool{}
	for _, file := range c.files {
		if match := numberedLog.FindStringSubmatch(path.Base(file.name)); match != nil {
			wholeJobs[path.Join(path.Dir(file.name), match[1])] = true
		}
	}
	var set evidence.Set
	var inSource []string
	for _, file := range c.files {
		switch {
		case c.inSourceTree(file.name):
			inSource = append(inSource, file.name)
		case !wholeJobs[path.Dir(file.name)] || !numberedLog.MatchString(path.Base(file.name)):
			set.Add(file.set)
		}
	}
	if len(inSource) > 0 {
		set.Problems = append(set.Problems, evidence.Problem{
			Origin: c.archive.origin, Kind: evidence.Unread,
			Detail: fmt.Sprintf("it holds a source tree, so files such as %s may be fixtures", inSource[0]),
		})
	}
	return set
}
