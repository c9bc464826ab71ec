package cli

import (
	"context"
	"errors"
	"io"

	"github.com/greenproof/greenproof/internal/gate/backtest"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/render"
)

// checkLast prints what it could judge even when it ends in an error. Past
// verdicts gate nothing, so they do not set the exit code.
func (a *app) checkLast(ctx context.Context, client *github.Client, flags checkFlags, f format) error {
	result, err := backtest.Run(ctx, client, flags.last, flags.options.Options)
	if err != nil && len(result.PullRequests) == 0 {
		return err
	}
	var printErr error
	switch f {
	case formatJSON:
		printErr = render.JSON(a.Stdout, result)
	case formatMarkdown:
		_, printErr = io.WriteString(a.Stdout, render.BacktestMarkdown(result))
	case formatText:
		_, printErr = io.WriteString(a.Stdout, render.BacktestText(result, a.colour()))
	}
	return errors.Join(err, printErr)
}
