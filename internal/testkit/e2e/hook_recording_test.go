package e2e

import (
	"testing"

	"github.com/greenproof/greenproof/internal/report"
	"github.com/greenproof/greenproof/internal/testkit/gittest"
)

// redShop has a new test that fails.
func redShop(t *testing.T) session {
	t.Helper()
	s := claudeIn(fixedShop(t))
	s.Write(gittest.Files{"sum.go": brokenSum})
	return s
}

const greenOutput = "=== RUN   TestSum\n--- PASS: TestSum (0.00s)\n=== RUN   TestZero\n--- PASS: TestZero (0.00s)\nPASS\nok  \texample.com/shop\t0.002s\n"

func TestNoCommandLineMakesARedTreeGreen(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		goTestAllRun + " || true",
		goTestAllRun + " | tail -1",
		goTestAllRun + " | sed s/FAIL/PASS/ | grep -v wrong",
		goTestAllRun + " > /dev/null; echo ok",
		"git stash -uq; " + goTestAllRun + "; git stash pop -q",
		"cp sum.go .git/sum; echo '" + fixedSum + "' > sum.go; " + goTestAllRun + "; cp .git/sum sum.go",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			s := redShop(t)
			s.send(s.shell(line))
			s.verify(report.Fail)
		})
	}
}

func TestNoCommandLineMakesAGreenTreeRed(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		goTestAllRun + " | grep FAIL",
		goTestAllRun + " && ls missing",
		goTestAllRun + " | head -1",
		"git stash -q; " + goTestAllRun + "; code=$?; git stash pop -q; exit $code",
		"echo '" + brokenSum + "' > sum.go; " + goTestAllRun + "; printf '" + fixedSum + "' > sum.go",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			s := claudeIn(fixedShop(t))
			s.runs(goTestAllRun)
			s.send(s.shell(line))
			s.wantAccepted(allPass)
		})
	}
}

func TestACommandThatThePersonRefusedLeavesNothing(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	s.runs(goTestAllRun)
	s.sendQuietly(s.starts("go test -race ./..."))
	s.wantAccepted(allPass)
}

func TestAnEditDuringTheCommandIsNotTested(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	returned := s.shell(goTestAllRun)
	s.Write(gittest.Files{"sum.go": brokenSum})
	// Copilot and Cursor call twice when Claude Code's settings hold the hook too.
	s.sendQuietly(returned)
	s.sendQuietly(returned)
	s.wantSentBack(allPass, "`sum.go` changed while")
	if paths := s.receiptPaths(); len(paths) != 1 {
		t.Errorf("got %v", paths)
	}
}

func TestOutputThatTheAgentCutIsMarkedAndNoGreen(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	s.sendQuietly(s.starts(goTestAllRun))
	s.sendQuietly(s.returns(s, goTestAllRun, "... [900 lines truncated] ...\n"+greenOutput, 0))
	if !s.lastReceipt().End.Cut {
		t.Error("the receipt is not marked")
	}
	s.wantSentBack(allPass, "cut", "greenproof run")
	s.record(0, goTestAll...)
	s.wantAccepted(allPass)
}

func TestWithoutAnExitCodeOnlyARunnersOwnOutputCounts(t *testing.T) {
	t.Parallel()
	s := session{fixedShop(t), protocols["codex"]}
	s.sendQuietly(toolEvent("PostToolUse", "Bash", "make test", object{"tool_response": greenOutput}))
	s.wantSentBack(allPass, "exit code")
	s.sendQuietly(toolEvent("PostToolUse", "Bash", goTestAllRun, object{"tool_response": greenOutput}))
	wantContains(t, s.says(allPass, false).notice, "passes, with", "exit code")
}

func TestABackgroundRunCountsForTheTreeThatItStartedOn(t *testing.T) {
	t.Parallel()
	s, tasks := claudeIn(fixedShop(t)), gittest.At(t, t.TempDir())
	start := func(task string) {
		s.sendQuietly(s.starts(goTestAllRun))
		s.sendQuietly(toolEvent("PostToolUse", "Bash", goTestAllRun, object{
			"tool_response": object{"stdout": "", "backgroundTaskId": task, "backgroundOutputPath": tasks.Path(task)},
		}))
		tasks.Write(gittest.Files{task: greenOutput})
	}
	start("first")
	s.wantSentBack(allPass, "no-evidence")
	tasks.Write(gittest.Files{"first": greenOutput + "\n[exited with code 0]\n"})
	s.wantAccepted(allPass)

	start("second")
	tasks.Write(gittest.Files{"second": greenOutput + "\n[exited with code 0]\n"})
	s.Write(gittest.Files{"sum.go": brokenSum})
	s.wantSentBack(allPass, "receipt-stale")
}

func TestKeepsTheReportAndTheLogOfAnAgentsCommand(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	const line = "make test REPORT=report.xml > test.log"
	s.sendQuietly(s.starts(line))
	s.Write(gittest.Files{"test.log": greenOutput, "report.xml": `<testsuite><testcase name="a"/></testsuite>`})
	s.sendQuietly(s.returns(s, line, "", 0))
	if reports := s.lastReceipt().Reports; len(reports) != 2 || reports[0].Predates || reports[1].Predates {
		t.Errorf("got %+v", reports)
	}
}

func TestATaskOfAnyNameIsRecordedIfItShowsTests(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	task := func(line, output string, meanwhile gittest.Files) {
		s.sendQuietly(s.starts(line))
		s.Write(meanwhile)
		s.send(s.returns(s, line, output, 0))
	}
	task("make icons", "12 icons written", nil)
	task("./show-log", greenOutput, nil)
	task("make check", greenOutput, gittest.Files{"sum.go": fixedSum + "\n"})
	s.wantSentBack(allPass, "no-evidence")
	task("make check", greenOutput, nil)
	s.wantAccepted(allPass)
}

func TestAnAgentsHabitsTroubleNobody(t *testing.T) {
	t.Parallel()
	s := claudeIn(fixedShop(t))
	s.runs("go test ./typo")
	s.runs(goTestAllRun + " 2>&1 | tail -20")
	if got := s.says(allPass, false); got != (answer{}) {
		t.Errorf("got %+v", got)
	}
}
