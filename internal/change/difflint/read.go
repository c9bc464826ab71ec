package difflint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Check returns the signs in a change. It reads at most limit files from the
// trees, and none whose content the patch gives.
func Check(ctx context.Context, c change.Change, base, head change.Tree, limit int) ([]Sign, error) {
	read := func(tree change.Tree, path string) ([]byte, error) {
		if limit--; limit < 0 || tree == nil {
			return nil, change.ErrNotRead
		}
		return tree.Read(ctx, path)
	}
	var files []versions
	for _, file := range c.Files {
		if !needsContent(file) {
			continue
		}
		both, err := readVersions(file, func() ([]byte, error) { return read(base, cmp.Or(file.OldPath, file.Path)) },
			func() ([]byte, error) { return read(head, file.Path) })
		switch {
		case errors.Is(err, change.ErrNotRead) || errors.Is(err, fs.ErrNotExist):
			// Whatever seems to be gone from the other files may be in this one.
			c.Truncated = true
		case err != nil:
			return nil, fmt.Errorf("reading %s: %w", file.Path, err)
		default:
			files = append(files, both)
		}
	}
	return check(c, files), nil
}

// needsContent reports whether the checks want both versions of the file.
func needsContent(file change.File) bool {
	unchanged := file.Status == change.Renamed && file.Patch == ""
	return !unchanged && !catalog.IsFixture(file.Path) && (holdsChecks(file) || isConfiguration(file.Path))
}

// inTestModule matches the header of a hunk that lies within a file's tests.
var inTestModule = lazyre.New(`(?m)^@@.*@@.*\btests?\b`)

// holdsChecks reports whether the file is one of tests, or one of helpers or inline tests whose patch shows them.
func holdsChecks(file change.File) bool {
	language := catalog.LanguageOf(file.Path)
	switch checks := language.Grammar.Checks; {
	case checks == nil:
		return false
	case catalog.IsTestFile(file.Path):
		return true
	case language.InlineTests != "" && inTestModule.MatchString(file.Patch):
		return true
	default:
		mayHold := language.InlineTests != "" || catalog.IsSupport(file.Path)
		return mayHold && len(checks.Assertions(language.Grammar.Code([]byte(file.Patch)))) > 0
	}
}

func readVersions(file change.File, readBefore, readAfter func() ([]byte, error)) (v versions, err error) {
	v.File = file
	known := file.Status == change.Removed
	if file.Status == change.Added {
		v.After, known = file.After(nil)
	}
	if !known {
		if v.After, err = readAfter(); err != nil {
			return v, err
		}
	}
	if v.Before, known = file.Before(v.After); !known && file.Status != change.Added {
		v.Before, err = readBefore()
	}
	return v, err
}
