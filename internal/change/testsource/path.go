package testsource

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
)

const (
	testFolders    words.List = "test tests __tests__ spec e2e"
	supportFolders words.List = "helpers support utils common mocks __helpers__"
	// doubleFolders hold test support wherever they lie.
	doubleFolders words.List = "__mocks__ testutil testutils test-utils test_utils"
)

var helperName = lazyre.New(`(?i)^(_.*|(test[._-]?)?(helpers?|utils?|setup|teardown|fixtures?|mocks?|support|common)|` +
	`setup[._-]?tests?|global[._-]?(setup|teardown))$`)

// NamesHelper reports whether a file of this name, without extension, is a helper if it lies among tests.
func NamesHelper(stem string) bool { return helperName.MatchString(stem) }

// AmongTests reports whether the file lies in a folder of tests or of their doubles.
func AmongTests(file string) bool { return slash.Under(file, testFolders+" "+doubleFolders) }

// InSupportFolder reports whether a folder of helpers lies below the test folder.
func InSupportFolder(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	first := slices.IndexFunc(folders, testFolders.Has)
	return slash.Under(file, doubleFolders) || supportFolders.HasAny(folders[first+1:])
}
