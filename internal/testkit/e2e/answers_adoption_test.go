package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

const coAuthor = "Co-authored-by: Copilot <223556219+Copilot@users.noreply.github.com>"

var blankTemplate = prtemplate.Blank(policy.Default().Template.Fields)

// helpedHub holds a tested change whose commit has the trailer. The base branch holds the files.
func helpedHub(t *testing.T, pull fakehub.Pull, trailer string, base, change fakehub.Files) *hub {
	t.Helper()
	h := newHub(t)
	files := fakehub.Files{"pyproject.toml": "[project]\nname = \"cart\"\n", "cart.py": "\n", "tests/test_cart.py": cartTests}
	maps.Copy(files, base)
	h.Push("main", files)
	h.head = h.AddCommit(fakehub.Commit{Branch: pull.Branch, Files: change, Message: "Clamp the total\n\n" + trailer + "\n"})
	h.pull = h.OpenPull(pull)
	h.ci(fakehub.ScriptJob("test", "pytest -v", cartOutput("PASSED")))
	return h
}

func TestTrailerRequiresOnlyAnAdoptedTemplate(t *testing.T) {
	t.Parallel()
	person := fakehub.Pull{Branch: "fix", Body: "Clamps the total."}
	for name, c := range map[string]struct {
		pull    fakehub.Pull
		trailer string
		base    fakehub.Files
		want    report.Level
	}{
		"Copilot":              {person, coAuthor, nil, report.Warn},
		"OpenHands":            {person, "Co-authored-by: openhands <openhands@all-hands.dev>", nil, report.Warn},
		"Cursor":               {person, "Made-with: Cursor", nil, report.Warn},
		"another template":     {person, coAuthor, fakehub.Files{".github/pull_request_template.md": "## Summary\n"}, report.Warn},
		"where GitHub is not":  {person, coAuthor, fakehub.Files{"web/pull_request_template.md": blankTemplate}, report.Warn},
		"another policy key":   {person, coAuthor, fakehub.Files{policy.DefaultPath: "version: 1\n#template: {}\n"}, report.Warn},
		"in .github":           {person, coAuthor, fakehub.Files{".github/pull_request_template.md": blankTemplate}, report.Block},
		"at the root":          {person, coAuthor, fakehub.Files{"PULL_REQUEST_TEMPLATE": "\ufeff" + blankTemplate}, report.Block},
		"one of several":       {person, coAuthor, fakehub.Files{"docs/PULL_REQUEST_TEMPLATE/a.md": "Hi", "docs/PULL_REQUEST_TEMPLATE/b.md": blankTemplate}, report.Block},
		"in the policy":        {person, coAuthor, fakehub.Files{policy.DefaultPath: "template: {applies: agents}"}, report.Block},
		"a second sign":        {fakehub.Pull{Branch: "claude/fix"}, coAuthor, nil, report.Block},
		"the policy's trailer": {person, "Agent: yes", fakehub.Files{policy.DefaultPath: "agents: {trailers: ['Agent: *']}"}, report.Block},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			verdict := map[report.Level]report.Verdict{report.Warn: report.Pass, report.Block: report.Fail}[c.want]
			wantFinding(t, helpedHub(t, c.pull, c.trailer, c.base, cartFix).verdict(t, verdict), "template-field", c.want)
		})
	}
}

func TestPullRequestCannotUndoTheAdoption(t *testing.T) {
	t.Parallel()
	const file = ".github/pull_request_template.md"
	h := helpedHub(t, fakehub.Pull{Branch: "fix"}, coAuthor, fakehub.Files{file: blankTemplate}, fakehub.Files{file: fakehub.Removed, "cart.py": "x = 1\n"})
	wantContains(t, wantFinding(t, h.verdict(t, report.Fail), "template-field", report.Block).Message, file)
}

func TestAdoptionCostsNothingWithoutATrailer(t *testing.T) {
	t.Parallel()
	requests := func(base fakehub.Files) int {
		h := helpedHub(t, fakehub.Pull{Branch: "fix"}, "Reviewed-by: nobody", base, cartFix)
		h.verdict(t, report.Pass)
		return len(h.Requests("GET /git/"))
	}
	if with, without := requests(fakehub.Files{".github/pull_request_template.md": blankTemplate}), requests(nil); with != without || with == 0 {
		t.Errorf("%d reads with a template, %d without", with, without)
	}
}

func TestChangeWithoutAnOracle(t *testing.T) {
	t.Parallel()
	bump := fakehub.Files{"pyproject.toml": "[project]\nname = \"cart\"\nversion = \"2\"\n"}
	const none = "none: only a version bump"
	for name, c := range map[string]struct {
		oracle, more, policy string
		change               fakehub.Files
		rule                 string
		level                report.Level
		says                 string
	}{
		"no source":         {oracle: none, change: bump},
		"nothing failed":    {oracle: none, more: "- Failing command hash: none\n- Reproduced on: n/a\n", change: bump},
		"source":            {oracle: none, change: cartFix, rule: "oracle-missing", level: report.Warn, says: "`cart.py`"},
		"bare":              {oracle: "none", change: bump, rule: "template-field", level: report.Block, says: "`Oracle test path: none: REASON`"},
		"forbidden":         {oracle: none, policy: "template: {require-oracle: true}", change: bump, rule: "template-field", level: report.Block, says: "Oracle test path"},
		"a hash is asked":   {oracle: none, policy: "template: {require-hash: true}", change: bump, rule: "template-field", level: report.Block, says: "Failing command hash"},
		"a hash is cut off": {oracle: none, more: "- Failing command hash: 9f86d081884c\n", change: bump, rule: "template-field", level: report.Block, says: "Failing command hash"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			body := "- Invariant: it builds as before\n- Oracle test path: " + c.oracle + "\n" + c.more + "- Ship check: yes, @maintainer\n"
			h := helpedHub(t, fakehub.Pull{Branch: "codex/bump", Body: body}, "", fakehub.Files{policy.DefaultPath: c.policy}, c.change)
			verdict := report.Pass
			if c.level == report.Block {
				verdict = report.Fail
			}
			r := h.verdict(t, verdict)
			if c.rule != "" {
				finding := wantFinding(t, r, c.rule, c.level)
				wantContains(t, finding.Message+finding.Fix, c.says)
			} else if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Level != report.Note }) || r.Answers.Oracle != none {
				t.Errorf("want a quiet pass that shows the reason, got %+v, %+v", r.Findings, r.Answers)
			}
		})
	}
}
