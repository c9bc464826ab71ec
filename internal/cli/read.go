package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence/join"
	"github.com/greenproof/greenproof/internal/judge"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/rules"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

func (a *app) readCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "read FILE...",
		Short: "Judge logs and reports on disk",
		Long: "Judge test output, GitHub job logs, JUnit XML, receipts, and the reports of " + words.And(catalog.ReportWriters()) + ".\n" +
			"A FILE may also be a folder, a zip, tar or gzip archive, or - for standard input.\n" +
			"Formats are told by content, and a run that several files describe counts once.",
		Example: "  make test 2>&1 | greenproof read -\n" +
			"  gh run view 1234 --log | greenproof read -\n" +
			"  greenproof read test.log junit.xml --format json",
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a log, a report or a folder to read, or - for standard input")
			}
			return nil
		},
	}
	format := formatFlag(cmd)
	policyPath := cmd.Flags().String("policy", "", "policy `FILE` to judge by, instead of the defaults; its runners are read too")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		facts := analysis.Facts{Subject: analysis.Files, Now: time.Now(), Policy: policy.Default(), PolicyPath: policy.DefaultPath}
		if *policyPath != "" {
			chosen, err := policyInFile(*policyPath)
			if err != nil {
				return err
			}
			facts.Policy, facts.PolicyPath = chosen, *policyPath
		}
		set, err := read.Paths(paths, a.Stdin, facts.Policy.Runners...)
		if err != nil {
			return err
		}
		facts.Evidence = join.Accounts(set)
		return a.conclude(judge.Facts(facts), *format)
	}
	return cmd
}

func policyInFile(path string) (policy.Policy, error) {
	file, err := os.Open(path)
	if err != nil {
		return policy.Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, policy.MaxSize+1))
	if err != nil {
		return policy.Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	return policy.Parse(path, data, rules.IDs())
}
