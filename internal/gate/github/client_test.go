package github_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

func connect(t *testing.T, apiURL string) *github.Client {
	t.Helper()
	client, err := github.New(github.Options{
		Repo: fakehub.Repo, Token: fakehub.Token, APIURL: apiURL,
		Patience: github.Patience{Retries: 2, Backoff: time.Millisecond, Stall: time.Second, RateLimit: 20 * time.Millisecond},
	})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// serve starts a fake with pull request 7, whose head has run job 1.
func serve(t *testing.T) (*fakehub.Hub, *github.Client) {
	t.Helper()
	hub := fakehub.New()
	head := hub.Push("fix", fakehub.Files{"app/[...slug]/page #1.tsx": "page", "a.txt": "a", "copy.txt": "a", "big": strings.Repeat("x", 1<<20+1)})
	hub.OpenPull(fakehub.Pull{Branch: "fix"})
	hub.AddRun(fakehub.Run{SHA: head, Jobs: []fakehub.Job{{ID: 1, Name: "test", Log: "the whole log\n"}}})
	apiURL, stop, err := hub.Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return hub, connect(t, apiURL)
}

func stub(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func readLog(ctx context.Context, client *github.Client) (log string, err error) {
	err = client.DownloadLog(ctx, 1, func(r io.Reader) error {
		// Like greenproof's readers, this one makes the best of a broken stream.
		data, _ := io.ReadAll(r)
		log = string(data)
		return nil
	})
	return log, err
}

func TestPassingFaultsAreRetriedWithinBounds(t *testing.T) {
	t.Parallel()
	for _, fault := range []fakehub.Fault{
		fakehub.ServerError, fakehub.TooManyRequests, fakehub.PrimaryLimit, fakehub.SecondaryLimit, fakehub.Reset, fakehub.Stall, fakehub.CutBody,
	} {
		for _, at := range []string{"/jobs/1/logs", fakehub.Signature} {
			t.Run(string(fault)+at, func(t *testing.T) {
				t.Parallel()
				hub, client := serve(t)
				hub.Fail(at, fault, 1)
				if log, err := readLog(t.Context(), client); err != nil || log != "the whole log\n" {
					t.Fatalf("after one fault got %q, %v", log, err)
				}
				if fault == fakehub.Stall {
					return
				}
				hub.Fail(at, fault, fakehub.Always)
				_, err := readLog(t.Context(), client)
				if err == nil || github.Refused(err) || strings.Contains(err.Error(), fakehub.Signature) {
					t.Errorf("want a fault that is no refusal and shows no link, got %v", err)
				}
				// net/http itself repeats a read that dies on a reused connection.
				if tries := len(hub.Requests(at)) - 2; tries < 3 || tries > 4 {
					t.Errorf("want 3 tries, got %d", tries)
				}
			})
		}
	}
}

func TestLastingAnswersAreNotRetried(t *testing.T) {
	t.Parallel()
	for fault, want := range map[fakehub.Fault]error{
		fakehub.Forbidden: github.ErrForbidden, fakehub.NotFound: github.ErrNotFound, fakehub.QuotaSpent: github.ErrRateLimited,
	} {
		hub, client := serve(t)
		hub.Fail("POST", fault, fakehub.Always)
		err := client.SetStatus(t.Context(), hub.Tip("fix"), github.Status{State: github.StatusSuccess})
		refusal := fault != fakehub.QuotaSpent
		if !errors.Is(err, want) || len(hub.Writes()) != 1 || github.Refused(err) != refusal || strings.Contains(err.Error(), "statuses: write") != refusal {
			t.Errorf("%s: got %v after %d requests", fault, err, len(hub.Writes()))
		}
	}
}

func TestACommentIsNeverPostedTwice(t *testing.T) {
	t.Parallel()
	for _, fault := range []fakehub.Fault{fakehub.LostAnswer, fakehub.CutBody, fakehub.ServerError, fakehub.Reset, fakehub.TooManyRequests} {
		hub, client := serve(t)
		hub.Fail("POST", fault, 1)
		comment, err := client.CreateComment(t.Context(), 7, "verdict\n")
		if stored := hub.Comments(7); err != nil || len(stored) != 1 || stored[0].ID != comment.ID {
			t.Errorf("%s: got %v and %+v", fault, err, stored)
		}
	}
}

func TestUnchangedPagesCostNoQuota(t *testing.T) {
	t.Parallel()
	hub, client := serve(t)
	for i := range 250 {
		hub.AddComment(7, "reader", fmt.Sprint(i))
	}
	for range 2 {
		comments, err := client.Comments(t.Context(), 7)
		if err != nil || len(comments) != 250 || client.Requests() != 3 || hub.Quota() != 3 {
			t.Fatalf("got %d comments in %d requests, %v", len(comments), client.Requests(), err)
		}
	}
}

func TestAnAnswerThatIsNotJSONIsNoEmptyList(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "<html>Sign in</html>", `{"workflow_runs": [`} {
		client := connect(t, stub(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		if _, err := client.Runs(t.Context(), "abc"); err == nil || !strings.Contains(err.Error(), "GITHUB_API_URL") {
			t.Errorf("%q: got %v", body, err)
		}
	}
}

func TestTheTokenFollowsARenameAndNothingElse(t *testing.T) {
	t.Parallel()
	var reached atomic.Bool
	elsewhere := stub(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	client := connect(t, stub(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/api/v3/repos/octo/demo/pulls/1":
			http.Redirect(w, r, "/api/v3/repositories/5/pulls/1", http.StatusMovedPermanently)
		case "/api/v3/repositories/5/pulls/1":
			_, _ = fmt.Fprintf(w, `{"body": %q}`, r.Header.Get("Authorization"))
		case "/api/v3/repos/octo/demo/pulls/2":
			http.Redirect(w, r, elsewhere, http.StatusMovedPermanently)
		default:
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprintf(w, `{"message": %q}`, r.Header.Get("Authorization"))
		}
	})+"/api/v3/")
	if pull, err := client.Pull(t.Context(), 1); err != nil || pull.Body != "Bearer "+fakehub.Token {
		t.Errorf("after a rename got %+v, %v", pull, err)
	}
	if _, err := client.Pull(t.Context(), 2); err == nil || reached.Load() {
		t.Errorf("want the other host left alone, got %v", err)
	}
	if _, err := client.Pull(t.Context(), 3); err == nil || !strings.HasSuffix(err.Error(), "Bearer ***") {
		t.Errorf("want an echoed token hidden, got %v", err)
	}
}

func TestLoginOfAnApp(t *testing.T) {
	t.Parallel()
	hub, client := serve(t)
	hub.Edit(func() { hub.Login = "gate[bot]" })
	for _, want := range []string{"", "gate[bot]"} {
		if login, err := client.Login(t.Context()); login != want || err != nil {
			t.Errorf("want %q, got %q, %v", want, login, err)
		}
		if err := client.SetStatus(t.Context(), hub.Tip("fix"), github.Status{State: github.StatusPending}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestChanges(t *testing.T) {
	t.Parallel()
	hub, client := serve(t)
	base := hub.Push("main", fakehub.Files{"old": "same\n", "gone": "x\n", "kept": "1\n"})
	head := hub.Push("small", fakehub.Files{"old": fakehub.Removed, "new": "same\n", "gone": fakehub.Removed, "kept": "2\n"})
	got, err := client.Compare(t.Context(), hub.Push("main", fakehub.Files{"later": ""}), head)
	want := change.Change{Base: base, Head: head, Files: []change.File{
		{Path: "kept", Status: change.Modified, Patch: "@@ -1,1 +1,1 @@\n-1\n+2"},
		{Path: "new", OldPath: "old", Status: change.Renamed},
		{Path: "gone", Status: change.Removed, Patch: "@@ -1,1 +0,0 @@\n-x"},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}

	many := fakehub.Files{}
	for i := range 3001 {
		many[fmt.Sprint(i)] = ""
	}
	head = hub.Push("huge", many)
	pull, _ := client.Pull(t.Context(), hub.OpenPull(fakehub.Pull{Branch: "huge"}).Number)
	if got, err := client.PullChange(t.Context(), pull); err != nil || !got.Truncated || len(got.Files) != 3000 {
		t.Errorf("want 3000 files and more, got %d, %v", len(got.Files), err)
	}
	if got, err := client.Compare(t.Context(), base, head); err != nil || !got.Truncated {
		t.Errorf("want a cut comparison, got %d files, %v", len(got.Files), err)
	}
}

func TestTrees(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setUp    func(*fakehub.Hub)
		complete bool
	}{
		"whole":         {func(*fakehub.Hub) {}, true},
		"without blobs": {func(h *fakehub.Hub) { h.Fail("/git/blobs", fakehub.NotFound, fakehub.Always) }, true},
		"cut short":     {func(h *fakehub.Hub) { h.Edit(func() { h.TreeLimit = 1 }) }, false},
	} {
		hub, client := serve(t)
		c.setUp(hub)
		tree := client.Trees(10).At(hub.Tip("fix"))
		if _, complete, err := tree.Paths(t.Context()); err != nil || complete != c.complete {
			t.Errorf("%s: got complete %v, %v", name, complete, err)
		}
		if data, err := tree.Read(t.Context(), "app/[...slug]/page #1.tsx"); err != nil || string(data) != "page" {
			t.Errorf("%s: got %q, %v", name, data, err)
		}
		for path, want := range map[string]error{"absent": fs.ErrNotExist, "../../other": fs.ErrNotExist, "big": change.ErrNotRead} {
			if _, err := tree.Read(t.Context(), path); !errors.Is(err, want) {
				t.Errorf("%s: for %s want %v, got %v", name, path, want, err)
			}
		}
	}
}

func TestTreesPayOnceForEachContent(t *testing.T) {
	t.Parallel()
	hub, client := serve(t)
	tree := client.Trees(1).At(hub.Tip("fix"))
	for _, path := range []string{"a.txt", "a.txt", "copy.txt"} {
		if data, err := tree.Read(t.Context(), path); err != nil || string(data) != "a" {
			t.Errorf("%s: got %q, %v", path, data, err)
		}
	}
	if _, err := tree.Read(t.Context(), "README.md"); !errors.Is(err, change.ErrNotRead) || hub.Quota() != 2 {
		t.Errorf("want the budget spent after 2 requests, got %v after %d", err, hub.Quota())
	}
}
