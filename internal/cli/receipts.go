package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/verify"
	"github.com/greenproof/greenproof/internal/render"
)

func (a *app) receiptsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "receipts",
		Short:   "List the receipts, and why each counts or not",
		Example: "  greenproof receipts\n  greenproof receipts forget k3xq7a",
		Args:    cobra.NoArgs,
	}
	request, output := a.verifyFlags(cmd), formatFlag(cmd)
	commitFlag(cmd, &request.Commit)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if request.Dir, err = os.Getwd(); err != nil {
			return err
		}
		ownFile(request, a.Stdout)
		standings, err := verify.List(cmd.Context(), *request)
		if err != nil {
			return err
		}
		return a.printOutlines(*output, standings, outlineOfReceipts(standings, request.Now))
	}
	cmd.AddCommand(a.forgetCommand())
	return cmd
}

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget ID...",
		Short: "Take receipts out of the verdict, such as that of a mistyped command",
		Long: "Take receipts out of the verdict. One that passed is deleted. One that failed is marked, and\n" +
			"'greenproof verify' names it until the tree changes. Failed tests still refute \"all tests pass\".",
		Args: func(_ *cobra.Command, ids []string) error {
			if len(ids) == 0 {
				return errors.New("name the receipts to forget; 'greenproof receipts' lists their ids")
			}
			return nil
		},
	}
	request := a.verifyFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		if request.Dir, err = os.Getwd(); err != nil {
			return err
		}
		return verify.Forget(cmd.Context(), *request, ids)
	}
	return cmd
}

func outlineOfReceipts(standings []verify.Standing, now time.Time) render.Outline {
	if len(standings) == 0 {
		return render.Outline{Headline: "There are no receipts. Run the tests through `greenproof run -- COMMAND`."}
	}
	return render.Outline{
		Headline: words.Count(len(standings), "receipt") + ", newest first:",
		Lines:    list.Map(standings, func(s verify.Standing) string { return s.Line(now) }),
	}
}
