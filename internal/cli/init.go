package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/cli/scaffold"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/render"
)

// homeRepository is where this action lives.
const homeRepository = "greenproof/greenproof"

var actionReference = regexp.MustCompile(`^(?:\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./+-]+)$`)

const nextSteps = `
Next:
1. Merge these files. GitHub starts the gate from the default branch only.
2. Open a pull request, and see it get the status "%[1]s".
3. Make that status required: Settings > Rules > Rulesets > New branch ruleset >
   Require status checks to pass > Add checks > %[1]s. Or, as an admin:

gh api 'repos/{owner}/{repo}/rulesets' --input - <<'JSON'
{"name": "%[1]s", "target": "branch", "enforcement": "active",
 "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
 "rules": [{"type": "required_status_checks", "parameters": {
   "strict_required_status_checks_policy": false,
   "required_status_checks": [{"context": "%[1]s"}]}}]}
JSON
`

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set greenproof up in this repository",
		Long: "Writes the gate's workflow, a commented policy, the pull request template and a\n" +
			"section of AGENTS.md. It overwrites nothing. Run it again after adding a\n" +
			"workflow, and it says whether the gate follows it.",
		Args: cobra.NoArgs,
	}
	action := cmd.Flags().String("action", homeRepository+"@"+cmp.Or(release, "main"), "the action that the workflow uses")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !actionReference.MatchString(*action) {
			return fmt.Errorf("--action must look like OWNER/greenproof@REF, not %q", *action)
		}
		repository, err := git.Open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		result, err := scaffold.Init(repository.Root, *action)
		var out strings.Builder
		for _, file := range result.Files {
			fmt.Fprintf(&out, "%-8s %s\n", file.Outcome, file.Path)
		}
		for _, note := range result.Notes {
			fmt.Fprintf(&out, "\n%s\n", note)
		}
		if err == nil {
			fmt.Fprintf(&out, nextSteps, publish.StatusContext)
		}
		_, printErr := io.WriteString(a.Stdout, render.Inert(out.String()))
		return errors.Join(err, printErr)
	}
	return cmd
}
