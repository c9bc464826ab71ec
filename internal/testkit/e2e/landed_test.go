package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/local/landed"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// ledger is a file of 30 numbered lines, with pairs of old and new text replaced.
func ledger(pairs ...string) string {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "line %02d\n", i)
	}
	return strings.NewReplacer(pairs...).Replace(text.String())
}

var (
	beforeRelease = fakehub.Files{"a.txt": ledger(), "b.txt": ledger("line", "row"), "old.txt": "old\n", "logo.png": "\x00one"}
	firstHalf     = fakehub.Files{"a.txt": ledger("line 05", "five", "line 20", "twenty"), "old.txt": fakehub.Removed}
	secondHalf    = fakehub.Files{"new.txt": "new\n", "logo.png": "\x00two"}
	undoRelease   = fakehub.Files{"a.txt": ledger(), "old.txt": "old\n", "new.txt": fakehub.Removed, "logo.png": "\x00one"}
)

// overlay joins files, of which the later win.
func overlay(layers ...fakehub.Files) fakehub.Files {
	all := fakehub.Files{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// releasing opens a pull request of two commits.
func releasing(t *testing.T, pull fakehub.Pull) *hub {
	t.Helper()
	h := newHub(t)
	h.Push("main", beforeRelease)
	h.Push("fix", firstHalf)
	h.propose(pull, secondHalf)
	return h
}

func (h *hub) landed(t *testing.T, on string, want landed.State, args ...string) landed.Result {
	t.Helper()
	got := h.invocation().run(t, slices.Concat([]string{"landed", h.head[:10], "--on", on, "--format", "json"}, args)...)
	code := 3
	if want == landed.Ancestor || want == landed.SameContent {
		code = 0
	} else if slices.Contains(args, "--wait") {
		code = 2
	}
	var result landed.Result
	if err := json.Unmarshal([]byte(got.wantExit(t, code).stdout), &result); err != nil || result.State != want || result.Landed != (code == 0) {
		t.Fatalf("want %s, got %s", want, got)
	}
	return result
}

func TestLandedByContent(t *testing.T) {
	t.Parallel()
	squash := overlay(firstHalf, secondHalf)
	a := func(pairs ...string) fakehub.Files { return fakehub.Files{"a.txt": ledger(pairs...)} }
	for name, test := range map[string]struct {
		pushes []fakehub.Files
		want   landed.State
	}{
		"not merged":           {nil, landed.Absent},
		"other work only":      {[]fakehub.Files{a("line 05", "other")}, landed.Absent},
		"a squash":             {[]fakehub.Files{squash}, landed.SameContent},
		"a rebase":             {[]fakehub.Files{{"b.txt": "x"}, firstHalf, secondHalf}, landed.SameContent},
		"only the last commit": {[]fakehub.Files{secondHalf}, landed.Partial},
		"one edit of two":      {[]fakehub.Files{overlay(squash, a("line 05", "five"))}, landed.Partial},
		"a file not deleted":   {[]fakehub.Files{overlay(squash, fakehub.Files{"old.txt": "edited\n"})}, landed.Partial},
		"a file not added":     {[]fakehub.Files{overlay(squash, fakehub.Files{"new.txt": fakehub.Removed})}, landed.Partial},
		"another binary":       {[]fakehub.Files{overlay(squash, fakehub.Files{"logo.png": "\x00three"})}, landed.Partial},
		"another edit there":   {[]fakehub.Files{overlay(squash, a("line 05", "five", "line 20", "other"))}, landed.Partial},
		"a squash onto other work": {
			[]fakehub.Files{a("line 07", "x\ny"), overlay(squash, a("line 07", "x\ny", "line 05", "five", "line 20", "twenty"))}, landed.SameContent,
		},
		"later work on the same lines": {
			[]fakehub.Files{squash, overlay(a("line 05", "FIVE", "line 20", "twenty"), fakehub.Files{"new.txt": "newer\n", "logo.png": "\x00three"})}, landed.SameContent,
		},
		"a file moved later": {[]fakehub.Files{squash, {"a.txt": fakehub.Removed, "c.txt": firstHalf["a.txt"]}}, landed.SameContent},
		"a file moved, and then undone": {
			[]fakehub.Files{squash, {"a.txt": fakehub.Removed, "c.txt": firstHalf["a.txt"]}, {"c.txt": ledger()}}, landed.Partial,
		},
		"a file consumed later":           {[]fakehub.Files{squash, {"new.txt": fakehub.Removed}}, landed.SameContent},
		"a revert":                        {[]fakehub.Files{squash, undoRelease}, landed.Reverted},
		"a revert of one edit":            {[]fakehub.Files{squash, a("line 05", "five")}, landed.Partial},
		"a revert written over":           {[]fakehub.Files{squash, a("line 05", "five"), a("line 05", "five", "line 20", "other")}, landed.Partial},
		"later work drops a line":         {[]fakehub.Files{squash, a("line 05", "five", "line 12", "new work")}, landed.SameContent},
		"one edit of two, and later work": {[]fakehub.Files{overlay(squash, a("line 05", "five")), a("line 05", "five", "line 12", "new work")}, landed.Partial},
		"a revert between edited lines": {
			[]fakehub.Files{squash, a("line 04", "x", "line 05", "five", "line 06", "y", "line 20", "twenty"), a("line 04", "x", "line 06", "y", "line 20", "twenty")}, landed.Partial,
		},
		"a file moved, not deleted": {[]fakehub.Files{{"old.txt": fakehub.Removed, "lib/old.txt": "old\n"}, squash}, landed.Partial},
		"a file moved, then deleted": {
			[]fakehub.Files{{"old.txt": fakehub.Removed, "lib/old.txt": "old\n"}, overlay(squash, fakehub.Files{"lib/old.txt": fakehub.Removed})}, landed.SameContent,
		},
		"a revert taken back": {[]fakehub.Files{squash, undoRelease, squash}, landed.SameContent},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := releasing(t, fakehub.Pull{Closed: true})
			for _, files := range test.pushes {
				h.Push("main", files)
			}
			h.landed(t, "octo/demo@main", test.want)
			// The same must hold where GitHub cuts the list of files short.
			h.Edit(func() { h.TreeLimit = 1 })
			h.landed(t, "octo/demo@main", test.want)
		})
	}
}

func TestLandedAsAnAncestorUntilItIsReverted(t *testing.T) {
	t.Parallel()
	const on = "octo/demo@release/1.x"
	h := releasing(t, fakehub.Pull{})
	h.landed(t, on, landed.NoBranch)
	h.AddCommit(fakehub.Commit{Branch: "release/1.x", From: "fix", Files: fakehub.Files{"a.txt": "rewritten\n"}})
	h.landed(t, on, landed.Ancestor)

	h.AddCommit(fakehub.Commit{Branch: "release/1.x", Message: `Revert "Add new.txt"`, Files: fakehub.Files{"new.txt": fakehub.Removed}})
	if got := h.landed(t, on, landed.Reverted); !slices.Equal(got.Missing, []string{"new.txt"}) {
		t.Errorf("got %+v", got)
	}
	h.Push("release/1.x", undoRelease)
	h.landed(t, on, landed.Reverted)
}

func TestLandedAfterAnAddedLineGoesAndItsNeighboursChange(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]landed.State{`Revert "Add a line"`: landed.Reverted, "Rework the ledger": landed.SameContent} {
		h, added := newHub(t), fakehub.Files{"a.txt": ledger("line 05", "line 05\nadded")}
		h.Push("main", beforeRelease)
		h.head = h.Push("fix", added)
		h.Push("main", added)
		h.Push("main", fakehub.Files{"a.txt": ledger("line 05", "x\nadded", "line 06", "y")})
		h.AddCommit(fakehub.Commit{Branch: "main", Message: message, Files: fakehub.Files{"a.txt": ledger("line 05", "x", "line 06", "y")}})
		h.landed(t, "octo/demo@main", want)
	}
}

func TestLandedKnowsTheWholeChangeOfAFork(t *testing.T) {
	t.Parallel()
	h := releasing(t, fakehub.Pull{Fork: "contributor", Closed: true})
	h.Push("main", secondHalf)
	if got := h.landed(t, "octo/demo@main", landed.Partial); got.PullRequest != 7 || !slices.Equal(got.Missing, []string{"a.txt", "old.txt"}) {
		t.Errorf("got %+v", got)
	}
}

func TestLandedOfASingleCommit(t *testing.T) {
	t.Parallel()
	many := fakehub.Files{}
	for i := range 310 {
		many[fmt.Sprintf("gen/%03d", i)] = fmt.Sprintln(i)
	}
	renamed := fakehub.Files{"a.txt": fakehub.Removed, "c.txt": ledger()}
	for name, test := range map[string]struct {
		commit fakehub.Files
		pushes []fakehub.Files
		want   landed.State
	}{
		"an empty commit":              {nil, nil, landed.Absent},
		"more files than a diff lists": {many, []fakehub.Files{overlay(many, fakehub.Files{"gen/309": fakehub.Removed})}, landed.Partial},
		"a rename of an edited file":   {renamed, []fakehub.Files{overlay(renamed, fakehub.Files{"c.txt": ledger("line 01", "x")})}, landed.SameContent},
		"an only file removed again":   {fakehub.Files{"n": "n\n"}, []fakehub.Files{{"n": "n\n"}, {"n": fakehub.Removed}}, landed.Reverted},
		"an only file moved and edited": {
			fakehub.Files{"n": "n\n"}, []fakehub.Files{{"n": "n\n"}, {"n": fakehub.Removed, "m": "n\n"}, {"m": "n\nmore\n"}}, landed.SameContent,
		},
		"a deletion, and only a move": {fakehub.Files{"old.txt": fakehub.Removed}, []fakehub.Files{{"old.txt": fakehub.Removed, "lib/old.txt": "old\n"}}, landed.Absent},
		"one file of two": {
			fakehub.Files{"a.txt": ledger("line 05", "five"), "old.txt": "new\n"}, []fakehub.Files{{"a.txt": ledger("line 05", "five", "line 20", "x")}}, landed.Partial,
		},
		"a return to an old version": {fakehub.Files{"README.md": "# demo\n"}, []fakehub.Files{{"README.md": "# third\n"}}, landed.Absent},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHub(t)
			h.Push("main", overlay(beforeRelease, fakehub.Files{"README.md": "# second\n"}))
			h.head = h.Push("fix", test.commit)
			for _, files := range test.pushes {
				h.Push("main", files)
			}
			h.landed(t, "octo/demo@main", test.want)
		})
	}
}

func TestLandedWaitsForARelayIntoAnotherRepository(t *testing.T) {
	t.Parallel()
	const on, poll = "octo/mirror@main", "GET /commits/refs"
	h, mirror := releasing(t, fakehub.Pull{}), fakehub.New()
	mirror.Repo = "octo/mirror"
	mirror.AddCommit(fakehub.Commit{Branch: "main", SHA: strings.Repeat("a", 40), Files: beforeRelease})
	both := http.NewServeMux()
	both.Handle("/", h.Hub)
	both.Handle("/repos/octo/mirror/", mirror)
	server := httptest.NewServer(both)
	t.Cleanup(server.Close)
	h.url = server.URL

	h.landed(t, on, landed.Absent, "--wait", "1ms")
	earlier := len(mirror.Requests(poll))
	mirror.Before(poll, 3, func() {
		mirror.AddCommit(fakehub.Commit{Branch: "main", SHA: strings.Repeat("b", 40), Files: overlay(firstHalf, secondHalf)})
	})
	h.landed(t, on, landed.SameContent, "--wait", "5m", "--repo", "octo/demo")
	if polls := mirror.Requests(poll)[earlier:]; len(polls) != 3 || polls[1].Status != http.StatusNotModified {
		t.Errorf("want three looks, the second for free; got %+v", polls)
	}
}

func TestLandedInWords(t *testing.T) {
	t.Parallel()
	h := releasing(t, fakehub.Pull{})
	h.Push("main", secondHalf)
	args := []string{"landed", h.head, "--on", "octo/demo@main"}
	wantContains(t, h.invocation().run(t, args...).wantExit(t, 3).stdout, "NOT LANDED: only part of pull request #7", "  Lacks the change: `a.txt`")
	wantContains(t, h.invocation().run(t, append(args, "--format", "markdown")...).stdout, "\n- Lacks the change: `old.txt`")
}

func TestLandedErrors(t *testing.T) {
	t.Parallel()
	h := releasing(t, fakehub.Pull{})
	for want, args := range map[string][]string{
		"OWNER/REPO@BRANCH":     {h.head, "--on", "octo/demo"},
		"is not a commit's SHA": {"main", "--on", "octo/demo@main"},
		"cannot find commit":    {"0000000", "--on", "octo/demo@main"},
		"in octo/other":         {h.head, "--on", "octo/other@main", "--wait", "1h"},
		"cannot be negative":    {h.head, "--on", "octo/demo@main", "--wait=-1s"},
	} {
		wantContains(t, h.invocation().run(t, append([]string{"landed"}, args...)...).wantExit(t, 1).stderr, want)
	}
	// Without the pull request, its last commit would pass for the whole.
	h.Push("main", secondHalf)
	h.Edit(func() { h.Denied = []string{"pull-requests"} })
	wantContains(t, h.invocation().run(t, "landed", h.head, "--on", "octo/demo@main").wantExit(t, 1).stderr, "pull-requests: read")
}
