package workflow

import (
	"fmt"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/purpose"
)

func parse(t *testing.T, text string, files map[string]string) *File {
	t.Helper()
	file, err := Parse([]byte(text), func(path string) []byte { return []byte(files[path]) })
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const pipeline = `
on: [push]
jobs:
  test: {steps: [run: pytest]}
  test-docs: {name: test (docs), steps: [run: mkdocs build]}
  legs: {name: "Node ${{ matrix.node }}", continue-on-error: "${{ matrix.next }}", steps: [run: npm test]}
  call: {needs: test, uses: ./.github/workflows/called.yml}
  remote: {uses: octo/shared/.github/workflows/lint.yml@v1}
  alarm: {needs: [call], if: "${{ failure() }}", continue-on-error: false, steps: [run: exit 1]}
  tidy: {if: "always() && !cancelled()", steps: [uses: ./.github/actions/setup]}
`

var pipelineFiles = map[string]string{
	".github/workflows/called.yml":     "jobs: {gate: {steps: [uses: ./]}, after: {needs: gate, steps: [run: ls]}}",
	".github/actions/setup/action.yml": "runs: {using: composite, steps: [run: go test ./...]}",
	"action.yml":                       "name: greenproof\nruns: {using: docker}",
}

func TestMatch(t *testing.T) {
	t.Parallel()
	for _, text := range []string{pipeline, "\ufeff" + strings.ReplaceAll(pipeline, "\n", "\r\n")} {
		file := parse(t, text, pipelineFiles)
		for name, want := range map[string]string{
			"test": "test", "test (3.12, linux)": "test", "test (docs)": "test-docs", "testing": "",
			"Node 22": "legs", "Node ${{ matrix.node }}": "legs",
			"call / gate": "call/gate", "call (a) / after": "call/after", "remote / anything": "remote",
		} {
			var keys []string
			for _, job := range file.Match(name) {
				keys = append(keys, job.Key)
			}
			if got := strings.Join(keys, " "); got != want {
				t.Errorf("%s: want %q, got %q", name, want, got)
			}
		}
	}
}

func TestJobs(t *testing.T) {
	t.Parallel()
	file := parse(t, pipeline, pipelineFiles)
	job := func(name string) *Job { return file.Match(name)[0] }
	for claim, holds := range map[string]bool{
		"needs are followed through a call":  file.Needs(job("alarm"), job("test")) && file.Needs(job("call / after"), job("call / gate")),
		"needs point one way":                !file.Needs(job("test"), job("alarm")) && !file.Needs(job("test"), job("test")),
		"a local action can be the gate":     job("call / gate").Steps.OnlyGate(),
		"a composite action can hide tests":  job("tidy").Steps.Has(purpose.Tests),
		"a remote workflow may run anything": !job("remote").Steps.RunNoTests(),
		"an expression may allow a failure":  job("Node 22").MayFail && !job("alarm").MayFail && !job("test").MayFail,
		"only alarm runs on a failure":       job("alarm").OnFailure && !job("tidy").OnFailure,
		"nothing holds of an unknown file":   !(*File)(nil).RunsNoTests() && !Unreadable().RunsNoTests() && !Unreadable().OnlyGates(),
	} {
		if !holds {
			t.Errorf("want that %s", claim)
		}
	}
}

func TestChecksOutPullRequest(t *testing.T) {
	t.Parallel()
	for with, want := range map[string]bool{"{fetch-depth: 0}": false, `{ref: "${{ github.event.pull_request.head.sha }}"}`: true} {
		if got := parse(t, "jobs: {a: {steps: [{uses: actions/checkout@v5, with: "+with+"}]}}", nil).ChecksOutPullRequest(); got != want {
			t.Errorf("%s: got %v", with, got)
		}
	}
}

func TestAWorkflowThatCallsItselfIsBounded(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("jobs:\n")
	for i := range 20 {
		fmt.Fprintf(&text, "  job%d: {uses: ./self.yml}\n", i)
	}
	file := parse(t, text.String(), map[string]string{"self.yml": text.String()})
	if len(file.Jobs) > 20*(maxCalls+1) || file.RunsNoTests() {
		t.Errorf("got %d jobs, without tests: %v", len(file.Jobs), file.RunsNoTests())
	}
}

// FuzzParse also lets the file call itself.
func FuzzParse(f *testing.F) {
	f.Add(pipeline)
	f.Add("jobs: {a: {needs: a, uses: ./a.yml}, b: {uses: ./a.yml}}\nruns: {steps: [uses: ./]}")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text), func(string) []byte { return []byte(text) })
		if err == nil && file.OnlyGates() && file.Jobs[0].Steps.Has(purpose.Tests) {
			t.Error("a job with tests was taken for a gate")
		}
	})
}
