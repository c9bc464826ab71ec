package purpose

import "testing"

func TestKind(t *testing.T) {
	t.Parallel()
	for want, steps := range map[Kind]Steps{
		Gate: {
			{Uses: "octo/greenproof@v1"},
			{Uses: "docker://ghcr.io/octo/greenproof@sha256:abc"},
			{Run: "greenproof check --pr ${{ github.event.number }} --post"},
			{Run: "cd tools\ngo run example.com/greenproof/cmd/greenproof@v1 check"},
		},
		Chore: {
			{Uses: "octo/greenproof/.github/actions/setup@v1"},
			{Uses: "actions/labeler@v5"},
			{Name: "Wait for tests", Uses: "lewagon/wait-on-check-action@v1", With: map[string]string{"check-name": "test"}},
			{Run: "echo greenproof check"},
			{Run: "npm ci\nnpm run lint"},
		},
		Tests: {
			{Run: "greenproof run -- pytest"},
			{Run: "pytest; greenproof check"},
			{Uses: "cypress-io/github-action@v6"},
			{Uses: "nick-fields/retry@v3", With: map[string]string{"command": "npm test"}},
			{Uses: "docker/build-push-action@v6", With: map[string]string{"target": "test"}},
		},
		UnknownScript: {{Run: "./ci.sh"}, {Run: "npm run ${{ matrix.task }}"}, {Name: "Run tests", Run: "curl -f $URL"}},
		UnknownAction: {{Uses: "octo/mystery@v1"}, {Uses: "octo/not-greenproof@v1"}},
	} {
		for _, step := range steps {
			if got := step.Kind(); got != want {
				t.Errorf("%+v: want kind %d, got %d", step, want, got)
			}
		}
	}
}
