package output_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// digest reads the output and words each result on one line.
func digest(printed string) []string {
	reader := catalog.Syntax().NewLog().NewReader(evidence.Origin{})
	for i, line := range strings.Split(printed, "\n") {
		reader.Feed([]byte(line), i+1)
	}
	set := reader.Close()
	var results []string
	for _, e := range set.Executions {
		result := fmt.Sprintf("%d passed", e.Counts.Passed)
		result += when(e.Task != "", " task="+e.Task) + when(e.Package != "", " package="+e.Package) + when(e.Dir != "", " dir="+e.Dir)
		results = append(results, result+when(e.Replayed, " replayed")+when(!e.Clean(), " bad"))
	}
	states := []string{"unknown", "never started", "interrupted", "failed", "succeeded", "cached"}
	for _, run := range set.TaskRuns {
		parts := []string{fmt.Sprintf("turbo %d/%d%s", run.Successful, run.Total, when(len(run.Faults) > 0, " bad"))}
		for _, task := range run.Tasks {
			parts = append(parts, task.ID+" "+states[task.State])
		}
		results = append(results, strings.Join(parts, ", "))
	}
	return results
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// tap is the output of node --test with this many passes.
func tap(passes int) string {
	var out strings.Builder
	out.WriteString("TAP version 13\n")
	for i := 1; i <= passes; i++ {
		fmt.Fprintf(&out, "# Subtest: t%d\nok %d - t%d\n", i, i, i)
	}
	fmt.Fprintf(&out, "1..%d\n# tests %d\n# suites 0\n# pass %d\n", passes, passes, passes)
	return out.String() + "# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 5.1\n"
}

func behind(prefix, printed string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(printed, "\n"), "\n", "\n"+prefix) + "\n"
}

// mixed takes a line of each in turn.
func mixed(a, b string) string {
	first, second := strings.SplitAfter(a, "\n"), strings.SplitAfter(b, "\n")
	var out strings.Builder
	for i := range max(len(first), len(second)) {
		for _, lines := range [][]string{first, second} {
			if i < len(lines) {
				out.WriteString(lines[i])
			}
		}
	}
	return out.String()
}

type outputCase struct {
	printed string
	want    []string
}

func check(t *testing.T, cases map[string]outputCase) {
	t.Helper()
	for name, c := range cases {
		if diff := cmp.Diff(c.want, digest(c.printed)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestPrefixes(t *testing.T) {
	t.Parallel()
	both := func(a, b string) string { return mixed(behind(a, tap(1)), behind(b, tap(2))) }
	check(t, map[string]outputCase{
		"pnpm -r": {
			"a test$ node --test\napps/b test:unit$ node --test\n" + both("a test: ", "apps/b test:unit: ") + "a test: Done\n",
			[]string{"1 passed dir=a", "2 passed dir=apps/b"},
		},
		"pnpm -r, cut by tail": {behind(`packages\a test: `, tap(1)), []string{"1 passed dir=packages/a"}},
		"pnpm -r, a script fails": {
			"apps/a test$ node check.js\napps/a test: Failed\n", []string{"0 passed dir=apps/a bad"},
		},
		"yarn workspaces foreach": {
			"[a]: Process started\n" + both("[a]: ", "[@x/b]: "), []string{"1 passed package=a", "2 passed package=@x/b"},
		},
		"lerna --stream": {
			"a: > a@1.0.0 test\n" + both("a: ", "@x/b: "), []string{"1 passed package=a", "2 passed package=@x/b"},
		},
		"concurrently":   {both("[0] ", "[test:unit ] "), []string{"1 passed", "2 passed"}},
		"docker compose": {both("api-1  | ", "tests  | "), []string{"1 passed", "2 passed"}},
		"BuildKit":       {both("#9 0.512 ", "#12 10.31 "), []string{"1 passed", "2 passed"}},
		"act":            {behind("[CI/test]   | ", tap(1)), []string{"1 passed"}},
		"a test's own bracket": {
			"=== test session starts ===\ncollected 2 items\n[child] === 1 failed in 0.10s ===\n=== 2 passed in 0.20s ===\n",
			[]string{"2 passed"},
		},
		"a logger's colons": {"INFO:root: === 3 passed in 0.10s ===\nnote: === 3 passed in 0.10s ===\n", nil},
	})
}

func TestBanners(t *testing.T) {
	t.Parallel()
	check(t, map[string]outputCase{
		"each speaks for one runner": {
			"> a@1.0.0 test /w/a\n" + tap(1) + `> @x/b@ test D:\w\b` + "\n" + tap(2) + tap(3),
			[]string{"1 passed package=a dir=/w/a", "2 passed package=@x/b dir=D:/w/b", "3 passed"},
		},
		"a nameless package":  {"> test:unit\n> node --test\n" + tap(1), []string{"1 passed"}},
		"a build's does not":  {"> a@1.0.0 build /w/a\n" + tap(1), []string{"1 passed"}},
		"one inside a runner": {strings.Replace(tap(2), "ok 1", "> a@1.0.0 lint /w/a\nok 1", 1), []string{"2 passed"}},
	})
}

const (
	miss = "cache miss, executing 0123456789abcdef\n"
	hit  = "cache hit, replaying logs fedcba9876543210\n"
)

func header(targets string) string {
	return "• Packages in scope: a, b\n• Running " + targets + " in 2 packages\n"
}

func footer(successful, total int) string {
	return fmt.Sprintf("\n Tasks:    %d successful, %d total\nCached:    0 cached, %d total\n  Time:    1s\n", successful, total, total)
}

func group(label, printed string) string {
	return "::group::" + label + "\n" + printed + "::endgroup::\n"
}

func TestTurbo(t *testing.T) {
	t.Parallel()
	build := header("build") + behind("b:build: ", miss+"built\n") + footer(1, 1)
	passed := []string{"1 passed task=a#test package=a", "turbo 1/1, a#test succeeded"}
	check(t, map[string]outputCase{
		"root tasks and colons": {
			header("test:unit") + behind("//:test:unit: ", miss+tap(1)) + behind("@x/a:test:unit: ", hit+tap(2)) + footer(2, 2),
			[]string{
				"1 passed task=//#test:unit", "2 passed task=@x/a#test:unit package=@x/a replayed",
				"turbo 2/2, //#test:unit succeeded, @x/a#test:unit cached",
			},
		},
		"outside a workspace": {
			"• Running test:unit, test\n" + behind("test:unit: ", miss+tap(1)) + behind("test: ", miss+"> exit 3\n") +
				footer(1, 2) + "Failed:    //#test\n",
			[]string{"1 passed task=//#test:unit", "turbo 1/2, //#test:unit succeeded, //#test failed"},
		},
		"two invocations": {
			build + header("test") + behind("a:test: ", miss+tap(1)) + footer(1, 1),
			[]string{passed[0], "turbo 1/1, b#build succeeded", passed[1]},
		},
		"two footers alone": {footer(0, 1) + footer(1, 1), []string{"turbo 0/1", "turbo 1/1"}},
		"a killed one, then another": {
			header("test") + group("a:test", miss+"x\n") + build, []string{"turbo 0/0 bad, a#test unknown", "turbo 1/1, b#build succeeded"},
		},
		"one inside a task":   {header("test") + behind("a:test: ", miss+build+tap(1)) + footer(1, 1), passed},
		"one inside a group":  {header("test") + group("a:test", miss+build+tap(1)) + footer(1, 1), passed},
		"labels in groups":    {header("test") + group("a:test", behind("a:test: ", miss+tap(1))) + footer(1, 1), passed},
		"a task's own groups": {header("test") + group("a:test", miss+group("setup", "x\n")+tap(1)) + footer(1, 1), passed},
		"a task's own footer": {header("test") + group("a:test", miss+footer(0, 9)+tap(1)) + footer(1, 1), passed},
		"only a task's footer": {
			header("test") + group("a:test", miss+footer(9, 9)), []string{"turbo 0/0 bad, a#test unknown"},
		},
		"in a container": {behind("ci-1  | ", header("test")+behind("a:test: ", miss+tap(1))+footer(1, 1)), passed},
		"cut by tail":    {behind("a:test: ", tap(1)) + footer(1, 1), passed},
		"a runner after it": {
			build + tap(2), []string{"2 passed", "turbo 1/1, b#build succeeded"},
		},
		"a silent task that succeeded": {
			header("test") + "a:lint: " + miss + behind("a:test: ", miss+"boom\n") + "b:test: " + miss + footer(1, 3) + "Failed:    a#test\n",
			[]string{"turbo 1/3, a#lint succeeded, a#test failed, b#test never started"},
		},
		"two answers": {
			header("test") + behind("a:test: ", miss+"x\n") + behind("b:test: ", miss+"x\n") + footer(1, 2),
			[]string{"turbo 1/2, a#test unknown, b#test unknown"},
		},
		"--log-file": {
			`[` + "\n" + `{"source":"a#test","level":"stdout","text":"cache miss, executing 0123456789abcdef"},` + "\n" +
				`{"source":"turbo","level":"info","text":" Tasks:    1 successful, 1 total"}` + "\n]",
			passed[1:],
		},
		"a dry run":         {header("test") + "\nPackages in Scope\n\nTasks to Run\na#test\n  Task = test\n", nil},
		"a server":          {header("dev") + behind("a:dev: ", miss+"listening\n"), nil},
		"another's bullets": {"• Running migrations\n✔ Running test in 2 packages\n" + tap(1), []string{"1 passed"}},
		"another's cache":   {"fetch: cache miss, downloading 0123456789abcdef\n", nil},
	})
}
