// Command noise measures how often the diff checks warn on ordinary history.
//
//	go run ./internal/testkit/noise commits        this repository's commits
//	go run ./internal/testkit/noise modules        releases of the modules that go.mod requires
//	go run ./internal/testkit/noise dirs A B C...  any releases, unpacked, oldest first
//
// It prints each warning, then the totals.
package main

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// releasesPerModule bounds the download.
const releasesPerModule = 8

func main() {
	log.SetFlags(0)
	var t tally
	var err error
	flag.Parse()
	switch flag.Arg(0) {
	case "commits":
		err = t.commits()
	case "modules":
		err = t.modules()
	case "dirs":
		err = t.series(flag.Args()[1:], readDir)
	default:
		err = errors.New("usage: noise commits | modules | dirs A B C")
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d diffs, %d with a warning; %d changed test files; %d warnings\n", t.diffs, t.warnedDiffs, t.testFiles, t.warnings)
}

type tally struct{ diffs, warnedDiffs, testFiles, warnings int }

// series checks the step from each version to the next.
func (t *tally) series(versions []string, load func(string) (change.MapTree, error)) error {
	var base change.MapTree
	for _, version := range versions {
		head, err := load(version)
		if err != nil {
			return err
		}
		if base != nil {
			if err := t.diff(filepath.Base(version), base, head); err != nil {
				return err
			}
		}
		base = head
	}
	return nil
}

func (t *tally) diff(label string, base, head change.MapTree) error {
	c := change.Between(base, head)
	signs, err := difflint.Check(context.Background(), c, base, head, math.MaxInt)
	for _, file := range c.Files {
		if catalog.IsTestFile(file.Path) {
			t.testFiles++
		}
	}
	// The rules make one warning of a file's signs of one kind.
	warnings := map[string]bool{}
	for _, sign := range signs {
		warnings[fmt.Sprint(sign.Path, sign.Kind)] = true
		fmt.Printf("%s %s:%d kind %d: %s: %.100s\n", label, sign.Path, sign.Line, sign.Kind, sign.Subject, sign.Quote)
	}
	t.diffs, t.warnedDiffs, t.warnings = t.diffs+1, t.warnedDiffs+min(1, len(signs)), t.warnings+len(warnings)
	return err
}

func (t *tally) commits() error {
	list, err := exec.Command("git", "log", "--reverse", "--first-parent", "--format=%h").Output()
	if err != nil {
		return err
	}
	return t.series(strings.Fields(string(list)), readCommit)
}

func (t *tally) modules() error {
	list, err := exec.Command("go", "list", "-m", "-f", "{{if not (or .Main .Indirect)}}{{.Path}}{{end}}", "all").Output()
	if err != nil {
		return err
	}
	for module := range strings.FieldsSeq(string(list)) {
		listed, err := exec.Command("go", "list", "-m", "-versions", module).Output()
		if err != nil {
			return fmt.Errorf("listing the versions of %s: %w", module, err)
		}
		var dirs []string
		versions := strings.Fields(string(listed))[1:]
		for _, version := range versions[max(0, len(versions)-releasesPerModule):] {
			if dir, err := download(module + "@" + version); err != nil {
				log.Printf("leaving out %s %s: %v", module, version, err)
			} else if semver.Prerelease(version) == "" {
				dirs = append(dirs, dir)
			}
		}
		if err := t.series(dirs, readDir); err != nil {
			return err
		}
	}
	return nil
}

func download(query string) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", query)
	// Outside the module, so that go.sum stays as it is.
	cmd.Dir = os.TempDir()
	out, err := cmd.Output()
	if err != nil {
		return "", err
	}
	var module struct{ Dir string }
	err = json.Unmarshal(out, &module)
	return module.Dir, err
}

func readDir(dir string) (change.MapTree, error) {
	tree, files := change.MapTree{}, os.DirFS(dir)
	return tree, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		tree[name] = string(content)
		return err
	})
}

func readCommit(commit string) (change.MapTree, error) {
	archive, err := exec.Command("git", "archive", commit).Output()
	if err != nil {
		return nil, err
	}
	tree := change.MapTree{}
	for reader := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return tree, nil
		} else if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg {
			tree[header.Name] = string(content)
		}
	}
}
