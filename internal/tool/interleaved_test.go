package tool_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

// totals matches the start of a summary of several lines, which a runner writes at once.
var totals = regexp.MustCompile(`\n+(?: Test Files|Test Suites|ℹ tests|  \d+ passing|-{70}\nRan)`)

// writes splits a recording into what another program's output can come between.
func writes(t *testing.T, name string) []string {
	t.Helper()
	log := string(text.StripEscapes([]byte(recorded.Log(t, name)))) + "\n"
	end := len(log)
	if at := totals.FindStringIndex(log); at != nil {
		end = at[0] + 1
	}
	return append(slices.Collect(strings.Lines(log[:end])), log[end:])
}

// eachInterleaving mixes two recordings in several ways, in bursts of up to six lines.
func eachInterleaving(t *testing.T, a, b string, check func(log string)) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for try := range 8 {
		var log strings.Builder
		left := [2][]string{writes(t, a), writes(t, b)}
		for turn := try % 2; len(left[0])+len(left[1]) > 0; turn = 1 - turn {
			n := min(len(left[turn]), 1+random.IntN(6))
			log.WriteString(strings.Join(left[turn][:n], ""))
			left[turn] = left[turn][n:]
		}
		check(log.String())
	}
}

func TestTwoRunsOfOneRunnerAtOnce(t *testing.T) {
	t.Parallel()
	for green, bad := range map[string][]string{
		"pytest/q":              {"pytest/maxfail-q", "pytest/q-dies-late", "pytest/exit-zero-midway-q"},
		"pytest/q-side-by-side": {"pytest/q-dies-late"},
		"pytest/default":        {"pytest/fail-rs", "pytest/sigterm"},
		"node-test/v20-default": {"node-test/v20-fail"},
		"node-test/v24-default": {"node-test/v24-fail"},
		"vitest/default":        {"vitest/fail", "vitest/sigterm"},
		"jest/color":            {"jest/fail", "jest/process-exit-zero"},
		"mocha/pending":         {"mocha/fail"},
		"cargo-test/default":    {"cargo-test/fail"},
		"cargo-nextest/default": {"cargo-nextest/fail"},
		"unittest/verbose":      {"unittest/fail-v"},
	} {
		eachInterleaving(t, green, green, func(log string) {
			if !passes(readLog(log)) {
				t.Errorf("%s twice does not pass:\n%s", green, log)
			}
		})
		for _, other := range bad {
			eachInterleaving(t, green, other, func(log string) {
				if passes(readLog(log)) {
					t.Errorf("%s hides %s:\n%s", green, other, log)
				}
			})
		}
	}
}

func TestRunsAtOnceAreAllCounted(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"pytest/q", "node-test/v20-default", "jest/color", "cargo-nextest/default"} {
		want := gistOf(executionsIn(recorded.Log(t, name))).Counts.Total() * 2
		eachInterleaving(t, name, name, func(log string) {
			wantEqual(t, "tests of "+name+" twice", want, gistOf(executionsIn(log)).Counts.Total())
		})
	}
}

func TestARunThatDiesBesideAnotherIsLeftOver(t *testing.T) {
	t.Parallel()
	tap := recorded.Log(t, "node-test/v20-default")
	beforePlan, _, _ := strings.Cut(tap, "\n1..")
	header, points, _ := strings.Cut(tap, "\n")
	for name, log := range map[string]string{
		"node, after its points":   header + "\n" + beforePlan + "\n" + points,
		"node, inside a suite":     "  ✔ a (1.234ms)\n  ✔ b (1.234ms)\n✔ s (2.345ms)\nℹ tests 1\nℹ suites 1\nℹ pass 1\nℹ fail 0\nℹ duration_ms 3.4\n",
		"node, after its header":   header + "\n" + tap,
		"pytest, in its first row": "...  [100%]\n....  [100%]\n..\n3 passed in 0.10s\n4 passed in 0.10s\n",
	} {
		if got := gistOf(executionsIn(log)); !got.Incomplete {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	glued := "....  [100%].\n..3 passed in 0.10s\n.  [100%]\n5 passed in 0.20s\n"
	wantEqual(t, "marks glued to another run's lines", gist{Counts: counts{Passed: 8}}, gistOf(executionsIn(glued)))
}

func TestParallelStepsOfDifferentRunners(t *testing.T) {
	t.Parallel()
	const header = "##[group]Run ./other.sh\n\x1b[36;1m./other.sh\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
	inGroup := func(output string) string {
		return inJob(header + "Waiting for background step(s) to complete: A, B\n" + output +
			"Finished waiting for background step(s).\n  A: Succeeded\n  B: Succeeded\n")
	}
	runs := []string{
		"pytest/default", "pytest/fail-rs", "vitest/default", "vitest/fail", "jest/color", "jest/fail", "node-test/v20-default", "node-test/v24-default",
		"go-test/skips-v", "go-test/skips-json", "go-test/fail", "cargo-test/default", "cargo-test/fail", "unittest/default",
	}
	for i, a := range runs {
		for _, b := range runs[i+1:] {
			if strings.Split(a, "/")[0] == strings.Split(b, "/")[0] {
				continue
			}
			want := gistOf(executionsIn(recorded.Log(t, a) + recorded.Log(t, b)))
			eachInterleaving(t, a, b, func(log string) {
				wantEqual(t, a+" beside "+b, want, gistOf(executionsIn(inGroup(log))))
			})
		}
	}
}
