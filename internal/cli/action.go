package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/gate"
	"github.com/greenproof/greenproof/internal/gate/actions"
	"github.com/greenproof/greenproof/internal/gate/collect"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/publish"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

func (a *app) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "action",
		Short: "Run as a step of a GitHub Actions job",
		Long: "The entry point of the GitHub Action: 'check --post', with its settings taken\n" +
			"from the INPUT_* variables and its commit from the event.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			step := actions.New(a.Getenv, a.Stdout)
			err := a.runAction(ctx, step)
			if err == nil {
				return nil
			}
			return errors.Join(err, step.AddSummary(publish.FailureMarkdown(err)),
				step.Annotate(actions.Annotation{Level: actions.Error, Title: "No verdict", Message: render.Inert(err.Error())}))
		},
	}
}

func (a *app) runAction(ctx context.Context, step *actions.Runtime) error {
	event, err := step.Event()
	if err != nil {
		return err
	}
	if why := gate.Irrelevant(event); why != "" {
		a.progress("nothing to judge: %s", why)
		return nil
	}
	request, trigger, err := actionRequest(step, event)
	if err != nil {
		return err
	}

	access := github.FromEnv(a.Getenv)
	access.Token, access.Progress = cmp.Or(step.Input("github-token"), access.Token), a.progress
	step.Mask(access.Token)
	inputs, inputsErr := readActionInputs(step)
	access.Reserve, access.Patience = publish.Reserve, github.Unattended(max(inputs.wait, jobLife))
	client, err := github.New(access)
	if err != nil {
		return err
	}

	post := publish.Options{Comment: inputs.comment, RunURL: step.RunURL(), StatusIsGate: !inputs.jobIsGate}
	if inputsErr != nil {
		return gate.Abandon(ctx, client, request, post, inputsErr)
	}
	result, err := gate.Run(ctx, client, request, gate.Options{
		Options: collect.Options{
			Wait: inputs.wait, PolicyPath: inputs.policy, Self: collect.SelfFromEnv(a.Getenv), Progress: a.progress,
			EventDriven: !inputs.jobIsGate,
		},
		Post: &post, Trigger: trigger,
	})
	if err != nil {
		return err
	}
	if result.Idle != "" {
		a.progress("nothing to judge: %s", result.Idle)
		return nil
	}
	if inputs.jobIsGate || !result.Posted.Status {
		a.exitCode = exitCodeOf(result.Report.Verdict)
	}
	return errors.Join(a.print(result.Report, formatText), setOutputs(step, result.Report), summarize(step, result))
}

func setOutputs(step *actions.Runtime, r report.Report) error {
	errs := []error{step.SetOutput("verdict", string(r.Verdict))}
	for _, output := range []struct {
		name  string
		count report.Count
	}{
		{"tasks-run", r.Tasks.Successful},
		{"tasks-total", r.Tasks.Total},
		{"tests-passed", r.Tests.Passed},
		{"tests-failed", r.Tests.Failed},
		{"tests-skipped", r.Tests.Skipped},
		{"distinct-tests-passed", r.Distinct.Tests.Passed},
		{"findings-to-review", report.Exactly(len(list.Filter(r.Findings, report.Finding.NeedsReview)))},
	} {
		value := ""
		if output.count.Known {
			value = output.count.String()
		}
		errs = append(errs, step.SetOutput(output.name, value))
	}
	var document strings.Builder
	if err := render.JSON(&document, r); err != nil {
		return err
	}
	path, err := step.SaveFile("greenproof-report.json", document.String())
	if err != nil {
		return err
	}
	return errors.Join(append(errs, step.SetOutput("report", path))...)
}

// summarize writes the job summary, and makes up on the run's page for what
// could not be posted.
func summarize(step *actions.Runtime, result gate.Result) error {
	var footer strings.Builder
	for _, missed := range result.Posted.Missed {
		footer.WriteString("\n\nNot posted: " + report.Code(render.Inert(missed.Error())) + "\n")
	}
	errs := []error{step.AddSummary(render.Markdown(result.Report, actions.SummaryLimit-footer.Len()) + footer.String())}
	if !result.Posted.Check {
		levels := map[report.Level]actions.Level{report.Block: actions.Error, report.Warn: actions.Warning, report.Note: actions.Notice}
		for _, note := range publish.Annotations(result.Report) {
			errs = append(errs, step.Annotate(actions.Annotation{
				Level: levels[note.Level], Title: note.Title, Message: note.Message, Path: note.Path, Line: note.Line,
			}))
		}
	}
	return errors.Join(errs...)
}
