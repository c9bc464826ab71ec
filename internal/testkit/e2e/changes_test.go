package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// TestChanges judges the pull requests in testdata/changes. An archive holds a
// project under repo/, and a folder for each pull request:
//
//	before/, after/, removed/   files added to the base, and what the change does
//	head/JOB, base/JOB          a job's command and output on each commit
//	head-junit/JOB              the report that the job uploaded
//	want                        the verdict, rows of the package table, and each
//	                            warning or block of the rules about the change,
//	                            as "rule level | text | more text"
func TestChanges(t *testing.T) {
	t.Parallel()
	eachArchivedChange(t, "changes", func(t *testing.T, archive *txtar.Archive, folder, want string) {
		t.Helper()
		wantChangeReport(t, archivedChange(t, archive, folder).check(t), want)
	})
}

func archivedChange(t *testing.T, archive *txtar.Archive, folder string) *hub {
	t.Helper()
	under := func(prefix string) fakehub.Files {
		files := fakehub.Files{}
		for _, file := range archive.Files {
			if name, ok := strings.CutPrefix(file.Name, prefix+"/"); ok {
				files[name] = string(file.Data)
			}
		}
		return files
	}
	jobs := func(side string) []fakehub.Job {
		var all []fakehub.Job
		logs := under(folder + "/" + side)
		for _, name := range slices.Sorted(maps.Keys(logs)) {
			command, output, _ := strings.Cut(strings.TrimPrefix(logs[name], "$ "), "\n")
			job := fakehub.ScriptJob(name, command, output)
			if junit, ok := under(folder + "/" + side + "-junit")[name]; ok {
				job = job.Uploading("junit-"+name, fakehub.Files{"junit.xml": junit})
			}
			all = append(all, job)
		}
		return all
	}
	h := newHub(t)
	before, after := under("repo"), under(folder+"/after")
	maps.Copy(before, under(folder+"/before"))
	if base := h.Push("main", before); len(jobs("base")) > 0 {
		h.AddRun(fakehub.Run{SHA: base, Event: "push", Jobs: jobs("base")})
	}
	for name := range under(folder + "/removed") {
		after[name] = fakehub.Removed
	}
	h.propose(fakehub.Pull{}, after)
	h.ci(jobs("head")...)
	return h
}

var rulesAboutChange = []string{"change-untested", "skip-covers-change", "tests-vanished", "newly-skipped", "flaky", "command-drift"}

func wantChangeReport(t *testing.T, got outcome, want string) {
	t.Helper()
	r := got.report(t)
	var found, rows []string
	for _, f := range r.Findings {
		if slices.Contains(rulesAboutChange, f.Rule) && f.Level != report.Note {
			found = append(found, fmt.Sprintf("%s %s %s:%d %s %s %s", f.Rule, f.Level, f.Path, f.Line, f.Message, f.Items, f.Fix))
		}
	}
	for _, p := range r.Packages {
		rows = append(rows, fmt.Sprintf("package %s %s", p.Name, p.Status))
	}
	for line := range strings.SplitSeq(strings.TrimSpace(want), "\n") {
		parts := strings.Split(line, " | ")
		i := slices.IndexFunc(found, func(finding string) bool {
			return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(finding, part) })
		})
		if i >= 0 {
			found = slices.Delete(found, i, i+1)
		} else if line != "verdict "+string(r.Verdict) && !slices.Contains(rows, line) {
			t.Errorf("want %q", line)
		}
	}
	if len(found) > 0 || t.Failed() {
		t.Errorf("verdict %s, %s, other findings:\n%s", r.Verdict, rows, strings.Join(found, "\n"))
	}
}
