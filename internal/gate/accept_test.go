package gate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const skippedNewTest = "tests/test_cart.py::test_total PASSED [ 50%]\ntests/test_db.py::test_saves SKIPPED (no database) [100%]\n===== 1 passed, 1 skipped in 0.01s =====\n"

var newTest = fakehub.Files{"tests/test_db.py": "import pytest\n\n@pytest.mark.skip(reason=\"no database\")\ndef test_saves():\n    assert save() == 1\n"}

// blockedOnIntent proposes a test that no job runs, and returns the id of the finding.
func (r *repository) blockedOnIntent(author string) string {
	r.propose(fakehub.Pull{Author: author}, newTest)
	r.run("ci", fakehub.ScriptJob("test", "pytest -v", skippedNewTest))
	return r.check().is(report.Fail).ids()[0]
}

// ids returns those of the findings that block.
func (o outcome) ids() []string {
	return list.Map(list.Filter(o.Report.Findings, func(f report.Finding) bool { return f.Level == report.Block }), func(f report.Finding) string { return f.ID })
}

func (o outcome) refuses(part string) {
	o.r.t.Helper()
	if page := render.Markdown(o.Report, render.NoLimit); o.Report.Verdict != report.Fail || len(o.Report.Refusals) == 0 || !strings.Contains(page, part) {
		o.r.t.Errorf("want a refusal with %q, got:\n%s", part, page)
	}
}

func TestAnAcceptanceHolds(t *testing.T) {
	t.Parallel()
	scene(t, "until the finding grows", func(r *repository) {
		id := r.blockedOnIntent("")
		r.check().is(report.Fail, "`/greenproof accept "+id+" REASON`")
		r.AddComment(7, fakehub.Maintainer, "/greenproof accept "+id+" CI gets a database next week")
		r.on(asked).is(report.Pass, "AcceptedBy:maintainer AcceptedReason:CI gets a database next week").leaves("success", "maintainer accepted skip-covers-change")

		r.head = r.Push("fix", fakehub.Files{"tests/test_db.py": "# Moves every line.\n" + newTest["tests/test_db.py"]})
		r.run("ci", fakehub.ScriptJob("test", "pytest -v", "\n\n"+skippedNewTest))
		r.check().is(report.Pass)

		r.head = r.Push("fix", fakehub.Files{"tests/test_db.py": newTest["tests/test_db.py"] + "\n@pytest.mark.skip(reason=\"no database\")\ndef test_loads():\n    assert load() == 1\n"})
		r.run("ci", fakehub.ScriptJob("test", "pytest -v", strings.NewReplacer(
			"1 skipped", "2 skipped", "[ 50%]\n", "[ 33%]\ntests/test_db.py::test_loads SKIPPED (no database) [ 66%]\n").Replace(skippedNewTest)))
		r.check().refuses("no finding has that id")
	})
	scene(t, "for lost tests, until one more is lost or the comment goes", func(r *repository) {
		tests := []string{"def test_total():\n    assert total([20, 30]) == 50\n", "def test_count():\n    assert count('abc') == 3\n", "def test_tax():\n    assert tax(200) == 38\n"}
		keeping := func(n int) fakehub.Files { return fakehub.Files{"tests/test_shop.py": strings.Join(tests[:n], "\n")} }
		passing := func(n int) fakehub.Job {
			return fakehub.ScriptJob("test", "pytest -q", fmt.Sprintf("%s [100%%]\n%d passed in 0.01s\n", strings.Repeat(".", n), n))
		}
		base := r.Push("main", keeping(3))
		r.AddRun(fakehub.Run{SHA: base, Event: "push", Jobs: []fakehub.Job{passing(3)}})
		r.propose(fakehub.Pull{Body: "All tests pass."}, keeping(2))
		r.run("ci", passing(2))
		id := r.check().is(report.Fail, "tests-vanished", "test_tax").ids()[0]
		comment := r.AddComment(7, fakehub.Maintainer, "/greenproof accept "+id+" the tax service tests it")
		accepted := r.on(asked).is(report.Pass).leaves("success", "maintainer accepted tests-vanished")
		if claim := accepted.Report.Claims[0]; claim.Status == report.Confirmed {
			r.t.Errorf("confirmed, though a test was lost: %+v", claim)
		}

		queued := r.Push("gh-readonly-queue/main/pr-7-"+base, keeping(2))
		r.head = queued
		r.on(ended(r.AddRun(fakehub.Run{SHA: queued, Event: "merge_group", Jobs: []fakehub.Job{passing(2)}}))).is(report.Pass)

		r.head = r.Push("fix", keeping(1))
		r.run("ci", passing(1))
		r.check().is(report.Fail, "loses 2 tests")

		r.head = r.Push("fix", keeping(2))
		r.run("ci", passing(2))
		r.check().is(report.Pass)
		r.Edit(func() { comment.Body = "" })
		r.check().is(report.Fail, "/greenproof accept "+id)
	})
	scene(t, "in the merge queue", func(r *repository) {
		id, base := r.blockedOnIntent(""), r.Tip("main")
		branch := "gh-readonly-queue/main/pr-7-" + base
		r.head = r.Push(branch, newTest)
		run := r.AddRun(fakehub.Run{SHA: r.head, Event: "merge_group", Jobs: []fakehub.Job{fakehub.ScriptJob("test", "pytest -v", skippedNewTest)}})
		r.on(ended(run)).is(report.Fail, "/greenproof accept "+id)
		r.AddComment(7, fakehub.Maintainer, "/greenproof accept "+id+" later")
		r.on(ended(run)).is(report.Pass)
		r.start(collect.Request{SHA: r.head, GroupBase: base, GroupBranch: "refs/heads/main", GroupRef: "refs/heads/" + branch}, gate.Options{}).is(report.Pass)
	})
	for _, form := range []string{"/greenproof accept %s %s moved out", "/Greenproof  accept `%s`, `%s`:\r\nmoved out", "/greenproof accept %s one\r\n/greenproof accept %s two"} {
		scene(t, "for a path filter: "+form, func(r *repository) {
			r.workflow("ci", "{pull_request: {paths: ['src/**']}}", "")
			r.propose(fakehub.Pull{Author: fakehub.Maintainer}, nil)
			ids := r.check().is(report.Fail).ids()
			r.AddComment(7, fakehub.Maintainer, fmt.Sprintf(form, ids[0], ids[1]))
			r.check().is(report.Pass)
		})
	}
}

func TestAnAcceptanceIsRefused(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct{ by, rest string }{
		"write access":        {"reader", "ID fine"},
		"a bot":               {"helper[bot]", "ID fine"},
		"gives no reason":     {fakehub.Maintainer, "ID REASON"},
		"names no finding":    {fakehub.Maintainer, "all of them"},
		"no finding has that": {fakehub.Maintainer, "0123abc fine"},
		"the author cannot":   {"author", "ID fine"},
	} {
		scene(t, want, func(r *repository) {
			r.policy("accept: {by: others}")
			r.Access["helper[bot]"], r.Access["author"] = "write", "write"
			r.AddComment(7, c.by, "/greenproof accept "+strings.Replace(c.rest, "ID", r.blockedOnIntent("author"), 1))
			r.check().refuses(want)
		})
	}
	scene(t, "once it is edited", func(r *repository) {
		comment := r.AddComment(7, fakehub.Maintainer, "/greenproof accept "+r.blockedOnIntent("")+" fine")
		r.check().is(report.Pass)
		r.Edit(func() { comment.Updated = comment.Created.Add(time.Minute) })
		r.check().refuses("edited")
	})
	scene(t, "for a failed test", func(r *repository) {
		r.run("ci", redJob("test"))
		o := r.check().is(report.Fail)
		if strings.Contains(fmt.Sprint(o.Report.Findings), "/greenproof accept") {
			r.t.Errorf("a fact is offered for acceptance: %+v", o.Report.Findings)
		}
		r.AddComment(7, fakehub.Maintainer, "/greenproof accept "+strings.Join(o.ids(), " ")+" flaky")
		r.check().refuses("cannot be accepted")
	})
}

func TestAgentRules(t *testing.T) {
	t.Parallel()
	for author, want := range map[string]report.Verdict{"Copilot": report.Fail, "person": report.Pass} {
		scene(t, author, func(r *repository) {
			r.policy("template: {applies: never}\nrules: {echo-test: note}\nagent-rules: {echo-test: block}")
			r.propose(fakehub.Pull{Author: author}, fakehub.Files{"tests/test_cart.py": "def test_total():\n    assert total()\n    assert total() == total()\n"})
			r.run("ci", greenJob("test"))
			r.check().is(want, "echo-test")
		})
	}
}
