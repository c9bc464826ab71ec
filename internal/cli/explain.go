package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/greenproof/greenproof/internal/rules"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [RULE]",
		Short:     "Print a rule's harm, remedy and policy keys, or list the rules",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: rules.IDs(),
		RunE: func(_ *cobra.Command, args []string) error {
			text := ruleList()
			if len(args) == 1 {
				rule, err := findRule(args[0])
				if err != nil {
					return err
				}
				text = explanation(rule)
			}
			_, err := io.WriteString(a.Stdout, text)
			return err
		},
	}
}

func ruleList() string {
	var list strings.Builder
	for _, rule := range rules.All() {
		summary, _, _ := strings.Cut(rule.When, ". ")
		fmt.Fprintf(&list, "%-20s %-6s %s.\n", rule.ID, rule.Level, strings.TrimSuffix(summary, "."))
	}
	return list.String()
}

func findRule(id string) (rules.Rule, error) {
	nearest := slices.MinFunc(rules.All(), func(a, b rules.Rule) int {
		return cmp.Compare(levenshtein.ComputeDistance(id, a.ID), levenshtein.ComputeDistance(id, b.ID))
	})
	if nearest.ID != id {
		return rules.Rule{}, fmt.Errorf("there is no rule %q; the nearest is %q, and 'greenproof explain' lists them all", id, nearest.ID)
	}
	return nearest, nil
}

func explanation(rule rules.Rule) string {
	keys := append([]string{"rules." + rule.ID + " (block, warn, note or off)"}, rule.PolicyKeys...)
	return fmt.Sprintf("%s (default: %s)\n\nWhen:   %s\nHarm:   %s\nRemedy: %s\nPolicy: %s\n",
		rule.ID, rule.Level, rule.When, rule.Harm, rule.Remedy, strings.Join(keys, ", "))
}
