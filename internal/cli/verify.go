package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/local/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	var claim string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Judge the working tree by its receipts",
		Long: "Apply the gate's rules to the receipts that 'greenproof run' left for this working tree.\n\n" +
			"It needs no network. The change and the policy come from git.",
		Example: "  greenproof verify\n  greenproof verify --claim message.md\n  greenproof verify --commit HEAD\n  greenproof verify --format markdown",
		Args:    cobra.NoArgs,
	}
	request, format := a.verifyFlags(cmd), formatFlag(cmd)
	cmd.Flags().StringVar(&claim, "claim", "", "also check the test claims and the template's answers in `FILE` (- for standard input)")
	commitFlag(cmd, &request.Commit)
	request.MayBeDescription = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if request.Dir, err = os.Getwd(); err != nil {
			return err
		}
		if cmd.Flags().Changed("claim") {
			if err := a.readClaim(claim, request); err != nil {
				return err
			}
		}
		ownFile(request, a.Stdout)
		ownFile(request, a.Stderr)
		r, err := verify.Judge(cmd.Context(), *request)
		if err != nil {
			return err
		}
		return a.conclude(r, *format)
	}
	return cmd
}

// verifyFlags adds the flags that verify and hook share.
func (a *app) verifyFlags(cmd *cobra.Command) *verify.Request {
	request := &verify.Request{Tell: a.progress}
	evidenceFlag(cmd, &request.Evidence)
	baseFlag(cmd, &request.Base)
	cmd.Flags().DurationVar(&request.MaxAge, "max-age", verify.DefaultMaxAge, "refuse a receipt older than this, such as 30m or 8h")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if request.Now = time.Now(); request.MaxAge < 0 {
			return errors.New("--max-age cannot be negative")
		}
		return nil
	}
	return request
}

func commitFlag(cmd *cobra.Command, revision *string) {
	cmd.Flags().StringVar(revision, "commit", "", "judge the files of the commit `REV`, not those of the working tree")
}

func baseFlag(cmd *cobra.Command, ref *string) {
	cmd.Flags().StringVar(ref, "base", "", "the branch or commit `REF` that the work will be merged into (default: the default branch)")
}

func (a *app) readClaim(name string, request *verify.Request) (err error) {
	if name == "-" {
		ownFile(request, a.Stdin)
	} else if info, err := os.Stat(name); err == nil {
		request.Own = append(request.Own, info)
	}
	request.Claim, err = a.claimText(name)
	return err
}

// ownFile keeps a file that this call reads or writes from counting as an edit.
func ownFile(request *verify.Request, stream any) {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			request.Own = append(request.Own, info)
		}
	}
}
