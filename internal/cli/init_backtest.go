package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/cli/survey"
	"github.com/greenproof/greenproof/internal/gate/backtest"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

type pastFlags struct {
	repo string
	last uint
}

// pastTrial is what init learned from the merged pull requests.
type pastTrial struct {
	// text is the back-test, or why there is none.
	text string
	// judged counts those that could be judged, and passed those of them that pass.
	judged, passed int
	// complete is set when no error kept any from being judged.
	complete bool
}

// tryOnPast runs the back-test by the policy in the working tree. Its failure is no failure of init, whose files are written.
func (a *app) tryOnPast(ctx context.Context, repository *git.Repo, flags pastFlags) pastTrial {
	connection := github.FromEnv(a.Getenv)
	if connection.Token == "" || flags.last == 0 {
		return pastTrial{}
	}
	failed := func(err error) string {
		return render.Inert(fmt.Sprintf("\nThe gate could not be tried on merged pull requests: %v\n", err))
	}
	var err error
	if connection.Repo = cmp.Or(flags.repo, connection.Repo); connection.Repo == "" {
		if connection.Repo, err = repoAt(repository.RemoteURL(ctx), connection.APIURL); err != nil {
			return pastTrial{text: failed(err)}
		}
	}
	connection.Progress = a.progress
	client, err := github.New(connection)
	if err != nil {
		return pastTrial{text: failed(err)}
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	options := collect.Options{PolicyFile: repository.Abs(policy.DefaultPath), Self: collect.SelfFromEnv(a.Getenv), Progress: a.progress}
	result, err := backtest.Run(ctx, client, int(flags.last), options)
	judged := list.Filter(result.PullRequests, func(pull report.PastPull) bool { return pull.Error == "" && !pull.Expired })
	tried := pastTrial{judged: len(judged), passed: result.Count(report.Pass), complete: err == nil}
	if len(result.PullRequests) > 0 {
		tried.text = "\n" + render.BacktestText(result, a.colour())
	} else if err == nil {
		tried.text = "\nNo pull request has been merged yet, so there is none to try the gate on.\n"
	}
	if err != nil {
		tried.text += failed(err)
	}
	return tried
}

// remoteAddress matches a remote as a URL, and in the form git@host:owner/name.
var remoteAddress = lazyre.New(`^(?:\w+://)?(?:[^@/]+@)?([^:/]+)(?::\d+/|[:/])([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)

// repoAt takes the repository from a remote's address, but never the API's host: a clone must not decide where the token goes.
func repoAt(address, apiURL string) (string, error) {
	match := remoteAddress.FindStringSubmatch(address)
	switch {
	case match == nil:
		return "", errors.New("no git remote names the repository; give it with --repo OWNER/NAME")
	case apiURL == "" && !strings.EqualFold(match[1], "github.com"):
		return "", fmt.Errorf("the git remote is on %s; set GITHUB_API_URL, such as https://%[1]s/api/v3, or give --repo OWNER/NAME", match[1])
	default:
		return match[2], nil
	}
}

const firstSteps = `
Next:
1. Merge these files. GitHub starts the gate from the default branch only.
2. Open a pull request, and see it get the status "%[1]s".
3. `

const howToRequire = `
   Settings > Rules > Rulesets > New branch ruleset > Require status checks to pass >
   Add checks > %[1]s. Or, as an admin:

gh api 'repos/{owner}/{repo}/rulesets' --input - <<'JSON'
{"name": "%[1]s", "target": "branch", "enforcement": "active",
 "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
 "rules": [{"type": "required_status_checks", "parameters": {
   "strict_required_status_checks_policy": false,
   "required_status_checks": [{"context": "%[1]s"}]}}]}
JSON
`

// nextSteps advises requiring the status only when merged pull requests have been seen to pass.
func nextSteps(found survey.Survey, tried pastTrial) string {
	const withToken = "GH_TOKEN=$(gh auth token) greenproof init"
	var last string
	switch {
	case tried.passed < tried.judged:
		last = fmt.Sprintf("Do not require that status yet: %d of %s would not have passed.\n", tried.judged-tried.passed, words.Count(tried.judged, "pull request")) +
			"   Settle each cause above that should not block, and run greenproof init again.\n   It judges by " + policy.DefaultPath + " as it is in this folder.\n"
	case tried.judged > 0 && tried.complete:
		last = fmt.Sprintf("The %s would have passed, so make that status required:", words.Count(tried.judged, "recent pull request")) + howToRequire
	case !found.Promising():
		last = "Do not require that status yet: no workflow was seen to give pull requests results that\n" +
			"   greenproof can read. To try the gate on merged pull requests, run: " + withToken + "\n"
	case tried.text != "":
		last = "Do not require that status yet: the gate has not been tried on recent pull requests.\n" +
			"   Run greenproof init again when it can be.\n"
	default:
		last = "See whether recent pull requests would have passed: " + withToken + "\n" +
			"   Only if they would, make that status required:" + howToRequire
	}
	return fmt.Sprintf(firstSteps+last, publish.StatusContext)
}
