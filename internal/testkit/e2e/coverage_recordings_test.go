package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// measured is a small project in testdata/coverage, with a real run of its tests.
type measured struct {
	Command string
	Reports []string
	// Files holds the statements in the bodies of functions.
	Files map[string]struct {
		Covered   []int `json:"covered_lines"`
		Uncovered []int `json:"uncovered_lines"`
	}

	sources, reports fakehub.Files
	log              string
}

func loadMeasured(t *testing.T, name string) measured {
	t.Helper()
	m := measured{sources: fakehub.Files{}, reports: fakehub.Files{}}
	folder := os.DirFS(filepath.Join("testdata", "coverage", name))
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		m.sources[path] = string(content)
		return err
	})
	if err == nil {
		err = json.Unmarshal([]byte(m.sources["truth.json"]), &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	m.log = m.sources["output.log"]
	for _, name := range m.Reports {
		m.reports[name] = m.sources[name]
	}
	for _, name := range append([]string{"truth.json", "output.log"}, m.Reports...) {
		delete(m.sources, name)
	}
	return m
}

// withoutTable is the log of a run that prints no coverage.
func (m measured) withoutTable() string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(m.log)), func(line string) bool {
		return strings.Contains(line, "Stmts") || strings.Contains(line, "0.0%")
	})
	return strings.Join(lines, "") + "ok  \texample.com/demo/other\t0.1s\n"
}

func unexecuted(r report.Report) map[string][]int {
	lines := map[string][]int{}
	if r.Coverage != nil {
		for _, file := range r.Coverage.Files {
			lines[file.Path] = file.Unexecuted
		}
	}
	return lines
}

func wantUnexecuted(t *testing.T, r report.Report, want map[string][]int) {
	t.Helper()
	if diff := cmp.Diff(want, unexecuted(r)); diff != "" {
		t.Errorf("unexecuted lines (-want +got):\n%s\ngap: %+v", diff, r.CoverageGap)
	}
}

func wantGap(t *testing.T, r report.Report, files ...string) {
	t.Helper()
	var got []string
	if r.CoverageGap != nil {
		got = r.CoverageGap.Files
	}
	if !slices.Equal(got, files) {
		t.Errorf("want no coverage known of %q, got %+v", files, r.CoverageGap)
	}
}

func TestCoverageOfRecordedRuns(t *testing.T) {
	t.Parallel()
	const log = "the log"
	type lines = map[string][]int
	for _, c := range []struct {
		project, source string
		// differing holds the unexecuted lines where the tool counts more than the truth's statements, or tells of fewer.
		differing lines
		unknown   []string
	}{
		{"coverage-py", "coverage.xml", lines{"src/demo/unused.py": {1, 2}}, nil},
		{"coverage-py", "coverage.lcov", lines{"src/demo/unused.py": {1, 2}}, nil},
		{"coverage-py", "coverage.json", lines{"src/demo/unused.py": {1, 2}}, nil},
		{"coverage-py", log, lines{"src/demo/unused.py": {1, 2}}, nil},
		{"vitest", "lcov.info", lines{"src/unused.js": nil}, []string{"src/unused.js"}},
		{"vitest", "cobertura-coverage.xml", lines{"src/unused.js": nil}, []string{"src/unused.js"}},
		{"vitest", "coverage-final.json", lines{"src/unused.js": nil}, []string{"src/unused.js"}},
		{"vitest", log, lines{"src/unused.js": nil}, []string{"src/unused.js"}},
		{"c8", "lcov.info", lines{"src/calc.js": {6, 7, 8, 9, 10}, "src/unused.js": {1, 2, 3}}, nil},
		{"c8", log, nil, nil},
		{"nyc", "clover.xml", nil, nil},
		{"nyc", log, lines{"src/names.js": {19, 21, 23, 25}}, []string{"src/names.js"}},
		{"go", "cover.out", nil, nil},
		{"go", log, nil, nil},
		{"jacoco", "jacoco.xml", lines{"src/main/java/demo/Unused.java": {3, 5}}, nil},
		{"simplecov", ".resultset.json", nil, nil},
	} {
		t.Run(c.project+"/"+c.source, func(t *testing.T) {
			t.Parallel()
			m, h := loadMeasured(t, c.project), newHub(t)
			h.propose(fakehub.Pull{}, m.sources)
			if c.source == log {
				h.ci(fakehub.ScriptJob("test", m.Command, m.log))
			} else {
				h.ci(fakehub.ScriptJob("test", m.Command, m.withoutTable()).Uploading("coverage", fakehub.Files{c.source: m.reports[c.source]}))
			}
			want := lines{}
			for path, truth := range m.Files {
				numbers, differs := c.differing[path]
				if !differs {
					numbers = truth.Uncovered
				}
				if len(numbers) > 0 {
					want[path] = numbers
				}
			}
			r := h.check(t).report(t)
			wantUnexecuted(t, r, want)
			wantGap(t, r, c.unknown...)
			wantFinding(t, r, "change-unexecuted", report.Warn)
		})
	}
}
