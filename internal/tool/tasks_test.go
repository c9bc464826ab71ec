package tool_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

var stateNames = map[evidence.TaskState]string{
	evidence.TaskUnknown: "unknown", evidence.TaskNeverStarted: "unstarted", evidence.TaskInterrupted: "stopped",
	evidence.TaskFailed: "failed", evidence.TaskSkipped: "skipped", evidence.TaskCached: "cached",
}

// tasksIn tells each task run as "nx 2/3 ID:failed", with the tasks that did not simply succeed.
func tasksIn(set evidence.Set) string {
	var told []string
	for _, run := range set.TaskRuns {
		numbers := fmt.Sprintf("%d/%d", run.Successful, run.Total)
		if !run.Counted {
			numbers = "uncounted"
		}
		var odd []string
		for _, task := range run.Tasks {
			if task.State != evidence.TaskSucceeded {
				odd = append(odd, task.ID+"="+stateNames[task.State])
			}
		}
		slices.Sort(odd)
		told = append(told, strings.Join(append([]string{string(run.Runner), numbers}, odd...), " "))
	}
	return strings.ReplaceAll(strings.Join(told, "; "), "@demo/", "")
}

// ownersIn tells each execution as "TASK(OWNER)=PASSED", with a star for a replay.
func ownersIn(set evidence.Set) string {
	var told []string
	for _, e := range set.Executions {
		owner := e.Package
		if owner == "" && !evidence.IsAbs(e.Dir) {
			owner = e.Dir
		}
		told = append(told, fmt.Sprintf("%s(%s)=%d%s", e.Task, owner, e.Counts.Passed, map[bool]string{true: "*"}[e.Replayed]))
	}
	slices.Sort(told)
	return strings.ReplaceAll(strings.Join(told, " "), "@demo/", "")
}

func TestTaskRunnersNameTheirTasks(t *testing.T) {
	t.Parallel()
	const (
		all      = "api:test(api)=3 cli:test(cli)=4 core:test(core)=2"
		corpus   = "api:test(api)=2 cli:test(cli)=4 core:test(core)=3"
		noCLI    = "api:test(api)=2 core:test(core)=3"
		replayed = "api:test=cached cli:test=cached core:test=cached"
	)
	for name, want := range map[string][2]string{
		"nx/all-pass":                {"nx 3/3", corpus},
		"nx/skips-stream":            {"nx 3/3", corpus},
		"nx/affected-none":           {"nx 0/0", ""},
		"nx/script-crashes":          {"nx 2/3 cli:test=failed", noCLI},
		"nx/v16-default":             {"nx 3/3", all},
		"nx/v16-cached":              {"nx 3/3 " + replayed, "api:test(api)=3* cli:test(cli)=4* core:test(core)=2*"},
		"nx/v16-bail":                {"nx 0/3 api:test=unstarted cli:test=unstarted core:test=failed", "core:test(core)=1"},
		"nx/v16-one-with-dependency": {"nx 2/2", "api:test(api)=3"},
		"nx/v16-dependency-fails":    {"nx 2/4 api:test=unstarted core:build=failed", "cli:test(cli)=4 core:test(core)=2"},
		"nx/v24-default":             {"nx 3/3", ""},
		"nx/v24-cached":              {"nx 3/3 " + replayed, ""},
		"nx/v24-dependency-fails":    {"nx 2/4 api:test=unstarted core:build=failed", ""},
		"nx/v24-one-fails":           {"nx 0/1 cli:test=failed", ""},
		"nx/v24-static":              {"nx 6/6", all},
		"nx/v24-no-prefixes":         {"nx 4/4", "()=2 ()=3 ()=4"},
		"nx/v24-summary":             {"nx 3/4 cli:test=failed", ""},

		"lerna/all-pass":                  {"lerna 3/3", corpus},
		"lerna/skips-stream":              {"lerna 3/3", corpus},
		"lerna/no-script":                 {"lerna 0/0", ""},
		"lerna/script-crashes":            {"lerna 2/3 cli:test=failed", noCLI},
		"lerna/one-package":               {"lerna 1/1", "cli:test(cli)=4"},
		"lerna/v4-default":                {"lerna 3/3", all},
		"lerna/v4-bail":                   {"lerna uncounted cli:test=unknown core:test=failed", "cli:test(cli)=4 core:test(core)=1"},
		"lerna/without-nx-no-bail":        {"lerna uncounted api:test=unknown cli:test=unknown core:test=unknown", "api:test(api)=3 core:test(core)=2"},
		"lerna/without-nx-stream-no-bail": {"lerna 2/3 cli:test=failed", "(api)=3 (core)=2"},

		"pnpm/all-pass":           {"pnpm 3/3", "packages/api:test(packages/api)=2 packages/cli:test(packages/cli)=4 packages/core:test()=3"},
		"pnpm/fail-bail":          {"pnpm 0/1 core:test=failed", "core:test(core)=2"},
		"pnpm/v10-bail":           {"pnpm 0/2 packages/cli:test=stopped packages/core:test=failed", ""},
		"pnpm/v12-bail":           {"pnpm 0/2 packages/cli:test=stopped packages/core:test=failed", ""},
		"pnpm/v10-serial":         {"pnpm 3/3", all},
		"pnpm/v10-one-crash":      {"pnpm 0/1 cli:test=failed", ""},
		"pnpm/v12-serial-github":  {"pnpm 3/3", all},
		"pnpm/v12-serial-crash":   {"pnpm 0/1 core:test=failed", "()=4"},
		"pnpm/v12-serial-no-bail": {"pnpm uncounted", "()=2 ()=3"},

		"tox/all-pass":         {"tox 2/2", "integration()=2 unit()=3"},
		"tox/command-missing":  {"tox 1/2 integration=failed", "unit()=3"},
		"tox/ignore-outcome":   {"tox 1/2 unit=failed", "integration()=2 unit()=3"},
		"tox/v4-default":       {"tox 3/3 py36=skipped", "integration()=2 unit()=2"},
		"tox/v4-parallel-ci":   {"tox 3/3 py36=skipped", "integration()=2 unit()=2"},
		"tox/v4-parallel-fail": {"tox 2/3 integration=failed py36=skipped", ""},
		"tox/v4-all-skipped":   {"tox 0/0 py36=skipped", ""},
		"tox/v4-missing":       {"tox 1/2 py36=failed", "unit()=2"},
		"tox/v4-fail-fast":     {"tox 0/2 integration=unstarted unit=failed", "unit()=1"},
		"tox/v3-default":       {"tox 3/3 py36=skipped", "integration()=2 unit()=2"},
		"tox/v3-crash":         {"tox 2/3 integration=failed py36=skipped", "unit()=2"},
		"tox/v3-parallel-fail": {"tox 3/4 integration=failed", ""},

		"nox/all-pass":             {"nox 2/2", "integration()=2 unit()=3"},
		"nox/command-missing":      {"nox 1/2 integration=failed", "unit()=3"},
		"nox/all-sessions-skipped": {"nox 0/0 integration=skipped unit=skipped", ""},
		"nox/aborted":              {"nox 2/4 old=failed tests(db='my sql')=failed", "tests(db='sqlite')()=2"},
		"nox/one":                  {"nox 1/1", "tests(db='sqlite')()=2"},
	} {
		for _, lineEnd := range []string{"\n", "  \r\n"} {
			set := readLog(strings.ReplaceAll(recorded.Log(t, name), "\n", lineEnd))
			wantEqual(t, name, want, [2]string{tasksIn(set), ownersIn(set)})
		}
	}
}

// These logs were written from the tools' source.
func TestTaskRunnersInSmallLogs(t *testing.T) {
	t.Parallel()
	const (
		header  = " NX   Running target test for 2 projects:\n\n- a\n- b\n\n"
		success = "\n NX   Successfully ran target test for 2 projects\n"
		jest    = "PASS src/a.test.js\nTest Suites: 1 passed, 1 total\nTests:       2 passed, 2 total\nSnapshots:   0 total\nTime:        1 s\n"
		pytest  = "=== test session starts ===\ncollected 1 item\n\na.py .  [100%]\n"
		summary = "=== 1 passed in 0.11s ===\n"
	)
	behind := func(prefix, lines string) string {
		return prefix + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+prefix) + "\n"
	}
	for name, c := range map[string]struct{ log, tasks, owners string }{
		"a remote cache hit and a quoted target": {
			header + "::group::🔁 > nx run a:test  [remote cache]\n" + jest + "::endgroup::\n> nx run b:\"test:ci\" --coverage\n" + jest + success,
			"nx 2/2 a:test=cached", "a:test(a)=2* b:test:ci(b)=2",
		},
		"prefixes without a scope or a banner": {
			header + "> nx run a:test\n> nx run b:test\n" + behind("b: ", jest) + behind("a: ", jest) + success, "nx 2/2", "a:test(a)=2 b:test(b)=2",
		},
		"nx is killed between two tasks": {header + "::group::✅ > nx run a:test\n" + jest + "::endgroup::\n", "nx uncounted", "a:test(a)=2"},
		"nx is killed and run again":     {header + header + "> nx run a:test\n> a\n> nx run b:test\n" + success, "nx uncounted; nx 2/2", ""},
		"a task is stopped": {
			header + " NX   Running target test for 2 projects did not complete\n\nTasks stopped before they finished:\n\n- b:test\n", "nx 1/2 b:test=stopped", "",
		},
		"the list of failures is cut off": {header + "> nx run a:test\n NX   Running target test for 2 projects failed\n", "nx uncounted a:test=unknown", ""},
		"a task that starts nx": {
			header + "> nx run a:test\n> nx run c:build\n NX   Successfully ran target build for project c\n", "nx uncounted a:test=unknown c:build=unknown", "",
		},
		"two commands side by side, of which one never ends": {
			header + " NX   Running target lint for 2 projects:\n NX   Successfully ran target lint for 2 projects\n", "nx uncounted", "",
		},
		"version 14": {
			" >  NX   Running target test for 2 project(s) and 1 task(s) they depend on:\n >  NX   Successfully ran target test for 2 projects\n", "nx 3/3", "",
		},
		"a server":                       {"> nx run web:serve\nlistening\n", "", ""},
		"what follows nx is no task's":   {header + "> nx run a:test\n" + success + jest, "nx 2/2", "()=2"},
		"pnpm installs":                  {"Scope: all 3 workspace projects\npackages/a postinstall$ node x.js\npackages/a postinstall: Done\n", "", ""},
		"pnpm is killed after a pretest": {"Scope: all 3 workspace projects\na pretest$ tsc\na pretest: Done\n", "pnpm 0/1 a:test=stopped", ""},
		"a script that says Done":        {"Scope: all 3 workspace projects\na test$ ./check\na test: Done\na test: next\n", "pnpm 0/1 a:test=stopped", ""},
		"pnpm goes on after a failure, one script at a time": {
			"Scope: all 3 workspace projects\n> a@1.0.0 test /w/a\n> b@1.0.0 test /w/b\n" + jest +
				"\u2009ERR_PNPM_RECURSIVE_FAIL\u2009\nSummary: 1 fails, 1 passes\n/w/a:\n\u2009ERROR\u2009 a@1.0.0 test: `./check`\n",
			"pnpm 1/2 a:test=failed", "b:test(b)=2",
		},
		"nox's line overtakes pytest's": {
			"nox > Running session unit\n" + pytest + "nox > Session unit was successful.\n" + summary, "nox 1/1", "unit()=1",
		},
		"nox is killed":     {"nox > Running session unit\n" + pytest + summary, "nox 0/1 unit=stopped", "unit()=1"},
		"nox is run twice":  {strings.Repeat("nox > Running session unit\nnox > Session unit failed.\n", 2), "nox 0/1 unit=failed; nox 0/1 unit=failed", ""},
		"tox -vv is killed": {"py: 120 W commands[0]> pytest [tox/tox_env/api.py:427]\n" + pytest + summary, "tox uncounted py=unknown", "py()=1"},
		"a chore may fail":  {"  lint: IGNORED FAIL code 1 (1.00 seconds)\n  py: OK (1.00 seconds)\n  congratulations :) (2.00 seconds)\n", "tox 1/1 lint=skipped", ""},
		"a line like tox's": {"  database: OK (1.20 seconds)\nready\n", "", ""},
	} {
		set := readLog(c.log)
		wantEqual(t, name, [2]string{c.tasks, c.owners}, [2]string{tasksIn(set), ownersIn(set)})
	}
}
