package read

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var known = catalog.All.Files

// foreignFolders hold other people's files, or the samples that tests are fed.
var foreignFolders = ".git .hg .svn __macosx testdata test-data test_data fixture fixtures __fixtures__ test-fixtures testfixtures " +
	"__snapshots__ __mocks__ " + known.Installed + " " + known.Private + " " + known.Scratch

func isManifest(name string) bool {
	return known.Manifests.Has(name) || slices.ContainsFunc(catalog.Packaged, func(l *tool.Language) bool { return l.Packaging.IsManifest(name) })
}

func isForeignFolder(name string) bool { return foreignFolders.Has(strings.ToLower(name)) }

// worthOpening judges a slash-separated name inside a folder or an archive.
func worthOpening(name string) bool {
	return !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isForeignFolder) &&
		!slices.ContainsFunc(known.Resources.Fields(), func(folder string) bool { return strings.Contains(name, folder) }) &&
		!known.Archives.Has(strings.ToLower(path.Ext(name)))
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
	if isManifest(path.Base(name)) {
		c.manifestDirs[path.Dir(name)] = true
	}
	if catalog.WrittenIn(name) != nil {
		for dir := path.Dir(name); !c.sourceDirs[dir]; dir = path.Dir(dir) {
			c.sourceDirs[dir] = true
		}
	}
}

func (c *contents) add(name string, set evidence.Set) {
	if set.Size() > 0 {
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
