package difflint

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/change"
)

var (
	listed = regexp.MustCompile(`(?m)^\S+:\d+ [\w-]+$`)
	marked = regexp.MustCompile(`(?:#|//) want ([\w -]+)$`)
)

// wanted returns the signs that an archive lists above its files, and those that comments mark in them.
func wanted(archive *txtar.Archive) []string {
	signs := listed.FindAllString(string(archive.Comment), -1)
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if match := marked.FindStringSubmatch(line); match != nil {
				for kind := range strings.FieldsSeq(match[1]) {
					signs = append(signs, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(file.Name, "new/"), i+1, kind))
				}
			}
		}
	}
	slices.Sort(signs)
	return signs
}

// Each archive holds old/ and new/ files. With Windows line endings they give the same signs.
func TestArchives(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, ending := range []string{"\n", "\r\n"} {
				trees := map[string]change.MapTree{"old": {}, "new": {}}
				for _, file := range archive.Files {
					side, path, _ := strings.Cut(file.Name, "/")
					trees[side][path] = strings.ReplaceAll(string(file.Data), "\n", ending)
				}
				if diff := cmp.Diff(wanted(archive), signsBetween(t, trees["old"], trees["new"], math.MaxInt)); diff != "" {
					t.Fatalf("with %q (-want +got):\n%s", ending, diff)
				}
			}
		})
	}
}

func signsBetween(t *testing.T, base, head change.MapTree, limit int) []string {
	t.Helper()
	signs, err := Check(t.Context(), change.Between(base, head), base, head, limit)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, sign := range signs {
		got = append(got, fmt.Sprintf("%s:%d %s", sign.Path, sign.Line, sign.Kind))
	}
	slices.Sort(got)
	return got
}

func TestAnUnreadFileMayHoldWhatWasRemoved(t *testing.T) {
	const kept, moved = "def test_a():\n    assert a() == 1\n", "    assert b() == 2\n"
	base := change.MapTree{"test_a.py": kept + moved, "test_b.py": "import b\n"}
	head := change.MapTree{"test_a.py": kept, "test_b.py": "import b\ndef test_b():\n" + moved}
	if got := signsBetween(t, base, head, 1); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("def test_a():\n    assert f(1) == 2\n", "def test_a():\n    x = f(1)\n    assert f(1) == x\n")
	f.Add("func TestA(t *testing.T) {\n\tif a != b {\n\t\tt.Error", "it.only('a', () => expect(a).toBe(")
	f.Add("", "test: { exclude: ['a'] }\ncollect_ignore")
	f.Fuzz(func(t *testing.T, before, after string) {
		base, head := change.MapTree{}, change.MapTree{}
		for _, name := range []string{"test_a.py", "a.test.js", "a_test.go", "a.go", "ATest.java", "a_spec.rb", "tests/a.rs", "ATest.php", "ATests.cs", "a.snap", "vitest.config.js", ".github/workflows/ci.yml"} {
			base[name], head[name] = before, after
		}
		if got := signsBetween(t, base, head, math.MaxInt); before == after && len(got) > 0 {
			t.Errorf("signs without a change: %v", got)
		}
	})
}
