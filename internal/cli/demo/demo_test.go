package demo

import (
	"bytes"
	"flag"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

var update = flag.Bool("update", false, "record the scenes again")

// In testdata, a log is what turbo and vitest printed, and an archive holds the
// files of one commit. The first one starts with the pull request's description.
var script = []struct{ scene, commit, command, story string }{{
	scene: "1-incident", commit: "incident", command: "pnpm test 2>&1 | tail -60",
	story: "The incident\nAn agent changes three packages and writes \"All tests pass.\"\n" +
		"CI ran `pnpm test 2>&1 | tail -60`, and the job is green.\n",
}, {
	scene: "2-repair", commit: "repaired", command: "pnpm test",
	story: "The repair\nThe next commit fixes the failing test and drops the pipe.\n",
}}

func TestScenesAreWhatTheFakeGitHubAnswers(t *testing.T) {
	const branch = "claude/archive-todos"
	hub := fakehub.New()
	hub.Token = ""
	base, _ := commit(t, "base")
	hub.Push(fakehub.DefaultBranch, base)
	for i, act := range script {
		files, description := commit(t, act.commit)
		head := hub.Push(branch, files)
		if i == 0 {
			hub.OpenPull(fakehub.Pull{Branch: branch, Author: "claude[bot]", Body: description})
		}
		job := fakehub.ScriptJob("test", act.command, read(t, "testdata/"+act.commit+".log"))
		hub.AddRun(fakehub.Run{SHA: head, Name: "CI", Jobs: []fakehub.Job{job}})

		tape := &recorder{client: http.Client{Transport: hub}, bodies: map[string][]byte{}}
		if _, err := judge(t.Context(), tape); err != nil {
			t.Fatal(err)
		}
		name, want := "scenes/"+act.scene+".txtar", tape.archive(act.story)
		if *update {
			if err := os.WriteFile(name, want, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(want), read(t, name)); diff != "" {
			t.Errorf("%s is out of date; run go test ./internal/cli/demo -update\n%s", name, diff)
		}
	}
}

// recorder keeps each successful answer, with redirects followed.
type recorder struct {
	client http.Client
	mu     sync.Mutex
	bodies map[string][]byte
}

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.client.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bodies[request.URL.RequestURI()] = body
	return response, err
}

func (r *recorder) archive(story string) []byte {
	archive := &txtar.Archive{Comment: []byte(story)}
	for _, address := range slices.Sorted(maps.Keys(r.bodies)) {
		archive.Files = append(archive.Files, txtar.File{Name: address, Data: r.bodies[address]})
	}
	return txtar.Format(archive)
}

func commit(t *testing.T, name string) (files fakehub.Files, comment string) {
	t.Helper()
	archive := txtar.Parse([]byte(read(t, "testdata/"+name+".txtar")))
	files = fakehub.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files, string(archive.Comment)
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
