package purpose

import "testing"

func TestReviews(t *testing.T) {
	t.Parallel()
	for want, steps := range map[bool]Steps{
		true: {
			{Uses: "anthropics/claude-code-action@v1"},
			{Uses: "openai/codex-action@v1", Name: "Explain the failed tests"},
			{Uses: "google-github-actions/run-gemini-cli@v0"},
			{Uses: "qodo-ai/pr-agent@main"},
			{Uses: "sst/opencode/github@latest"},
			{Uses: "./.github/actions/ai-review"},
			{Run: `git diff origin/main | claude -p "review this"`},
			{Run: "npx @openai/codex@latest exec review"},
			{Run: "python scripts/ai_review.py"},
		},
		false: {
			{Uses: "openai/codex/.github/actions/ci@main"},
			{Uses: "octo/claude-test-runner@v1"},
			{Uses: "octo/deploy-preview@v1"},
			{Run: "pytest\nclaude -p review"},
			{Run: "make check | reviewdog -f=golint"},
			{Run: "./ci.sh; danger ci"},
			{Run: "python tests/test_review.py"},
		},
	} {
		for _, step := range steps {
			if got := step.Reviews(); got != want || want && step.Kind() != Chore {
				t.Errorf("%+v: want %v, got %v and kind %d", step, want, got, step.Kind())
			}
		}
	}
}

func TestAToolThatStartsWhatItIsToldIsNoChore(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]Kind{
		`firebase emulators:exec "npm test"`: UnknownScript, "firebase deploy": Chore,
		"gcloud builds submit": UnknownScript, "gcloud auth list": Chore,
		"brew test-bot": UnknownScript, "brew install jq": Chore,
	} {
		if got := Parse(script, "").Kind(); got != want {
			t.Errorf("%s: want kind %d, got %d", script, want, got)
		}
	}
}
