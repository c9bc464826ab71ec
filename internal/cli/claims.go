package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/description/claims"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/render"
	"github.com/greenproof/greenproof/internal/report"
)

func (a *app) claimsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claims FILE",
		Short: "Print the test claims found in a text",
		Long: "Print what a pull request description or any other text says about test runs.\n" +
			"FILE is Markdown or plain text, or - for standard input. Nothing is checked:\n" +
			"'greenproof check' and 'greenproof verify --claim' hold claims against evidence.",
		Example: "  gh pr view 7 --json body --jq .body | greenproof claims -",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one file to read, or - for standard input")
			}
			return nil
		},
	}
	format := formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		description, err := a.claimText(args[0])
		if err != nil {
			return err
		}
		found := []report.Claim{}
		for _, claim := range claims.Extract(description) {
			found = append(found, claim.Report())
		}
		switch *format {
		case formatJSON:
			err = render.JSON(a.Stdout, report.Claims{Schema: report.Schema, Claims: found})
		case formatMarkdown:
			_, err = io.WriteString(a.Stdout, render.ClaimsMarkdown(found))
		case formatText:
			_, err = io.WriteString(a.Stdout, render.ClaimsText(found, a.colour()))
		}
		return err
	}
	return cmd
}

// maxClaimText is four times the largest description that GitHub stores.
const maxClaimText = 1 << 20

// claimText reads a file, or standard input for "-", in any ordinary encoding.
func (a *app) claimText(name string) (string, error) {
	source := a.Stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return "", fmt.Errorf("cannot read the text: %w", err)
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(text.Decode(source), maxClaimText+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the text: %w", err)
	case bytes.IndexByte(data, 0) >= 0:
		return "", fmt.Errorf("%s is not text; give Markdown or plain text", name)
	case len(data) > maxClaimText:
		return "", fmt.Errorf("%s is over the limit of 1 MiB for a description; for a log, use 'greenproof read'", name)
	default:
		return string(data), nil
	}
}
