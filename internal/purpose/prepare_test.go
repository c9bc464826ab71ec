package purpose

import "testing"

func TestATestToolAskedForOtherWork(t *testing.T) {
	other := []string{
		"tox -e lint", "tox run -e docs,pre-commit", "nox -s lint mypy", "go test -c -o bin ./api", "cargo nextest archive",
		"cargo llvm-cov report --lcov", "./gradlew build -x test", "mvn install -Dmaven.test.skip=true",
	}
	tests := []string{
		"tox", "tox -e lint,py312", "nox -s lint tests", "tox -e $ENV", "go test -count=1 ./...", "cargo llvm-cov nextest",
		"./gradlew build -x lint", "./gradlew integrationTest -x test", "mvn verify -DskipTests=false",
	}
	checkLines(t, Command.RunsTests, tests, other)
	checkLines(t, Command.IsChore, other, tests)
}

func TestChoresBeyondTheCommonLinters(t *testing.T) {
	checkLines(t, Command.IsChore,
		[]string{"pip-audit", "cargo check --all", "cargo deny check", "terraform plan", "./scripts/deploy-preview.sh", "node tools/lint.mjs"},
		[]string{"terraform test", "./build.sh", "./lint-and-verify.sh", "./deploy.sh --run-tests", "helm test app"})
}

func TestAffectedOnly(t *testing.T) {
	checkLines(t, Command.AffectedOnly,
		[]string{"turbo run test --affected", "nx affected -t test", "pnpm --filter '...[origin/main]' test", "jest --changedSince=main"},
		[]string{"turbo run test --filter=api", "pytest 'a.py::test[1]'"})
}

func TestShard(t *testing.T) {
	for line, want := range map[string][2]int{
		"jest --shard=2/3": {2, 3}, "npm test -- --shard 1/4": {1, 4}, "cargo nextest run --partition count:2/2": {2, 2},
		"uv run --group dev pytest --splits 5 --group 4": {4, 5}, "jest --shard=$N/3": {}, "jest --shard=4/3": {}, "uv run --group dev pytest": {},
	} {
		if index, total := Parse(line, "").Commands[0].Shard(); [2]int{index, total} != want {
			t.Errorf("%s: want shard %v, got %d/%d", line, want, index, total)
		}
	}
}
