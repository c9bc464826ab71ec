package collect

import (
	"strconv"
	"strings"
)

// SelfFromEnv reads the current job from what GitHub Actions sets. Outside a
// job it returns the zero value.
func SelfFromEnv(getenv func(string) string) Self {
	// A missing or odd number stays 0, which matches no run.
	run, _ := strconv.ParseInt(getenv("GITHUB_RUN_ID"), 10, 64)
	attempt, _ := strconv.Atoi(getenv("GITHUB_RUN_ATTEMPT"))
	self := Self{RunID: run, Attempt: attempt, Job: getenv("GITHUB_JOB"), Runner: getenv("RUNNER_NAME")}
	// The reference is "owner/name/.github/workflows/file.yml@ref".
	reference, _, _ := strings.Cut(getenv("GITHUB_WORKFLOW_REF"), "@")
	if parts := strings.SplitN(reference, "/", 3); len(parts) == 3 {
		self.Workflow = parts[2]
	}
	return self
}
