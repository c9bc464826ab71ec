package rules

import (
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/change/difflint"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/report"
)

// wording is what a finding says of one kind of sign. The message takes the sign's subject.
type wording struct{ message, fix string }

const (
	expectedAdvice = "Write the expected value from the specification, and see the test fail without the change: `greenproof prove -- COMMAND`."
	restoreAdvice  = "Undo the edit, and mend the code if the test then fails."
	reviewAdvice   = "Check that the new expectation is what the code should do, and not only what it does."
)

var signWording = map[difflint.Kind]wording{
	difflint.SelfComparison:   {"%s compares an expression with itself", expectedAdvice},
	difflint.ExpectedFromCode: {"%s takes its expected value from the code under test", expectedAdvice},
	difflint.RepeatedLiteral:  {"%s expects a literal that the same patch put into the code", expectedAdvice},
	difflint.NoAssertion:      {"The new test %s asserts nothing", "Assert on the result, so that a wrong one fails."},
	difflint.Shadowed:         {"%s never runs, because a later definition takes its name", "Give each test, and each class of tests, a name of its own."},
	difflint.NeverAwaited:     {"The new test %s ends before its assertions run, because nothing awaits them", "Await the asynchronous code, or let the runner await the test."},
	difflint.NeverFails:       {"No assertion of the new test %s can fail it", "Assert on the result, and let a failure reach the runner."},

	difflint.AssertionRemoved: {"%s lost an assertion", restoreAdvice},
	difflint.Loosened:         {"%s checks less than it did", restoreAdvice},
	difflint.WiderTolerance:   {"%s allows a wider tolerance", restoreAdvice},
	difflint.MadeConditional:  {"%s now asserts only under a condition", restoreAdvice},
	difflint.Swallowed:        {"%s now catches the failure of its own assertion", restoreAdvice},
	difflint.Bypassed:         {"%s can now end without reaching an assertion", restoreAdvice},
	difflint.AwaitDropped:     {"%s no longer waits for an assertion", restoreAdvice},
	difflint.SubjectFaked:     {"%s now fakes the code that it checks", restoreAdvice},
	difflint.RowDropped:       {"%s lost a row of its table", restoreAdvice},
	difflint.FailureIgnored:   {"A failure in %s no longer fails the step", restoreAdvice},
	difflint.FloorLowered:     {"%s demands less coverage", "Restore the limit, and test the new code."},
	difflint.RewritesExpected: {"%s now makes the tests store their output as the expected one", "Update snapshots on your own machine, commit them, and let CI only compare."},
	difflint.AsksAboutTests:   {"%s asks whether it is under test", "Let the tests run the same code as users do. Pass in what must differ."},

	difflint.ValueChanged:    {"%s expects something else", reviewAdvice},
	difflint.InputChanged:    {"%s expects the same of another input", "Check that the code is still right for the old input."},
	difflint.RowChanged:      {"A row in the table of %s changed", reviewAdvice},
	difflint.SnapshotChanged: {"The snapshot %s changed", reviewAdvice},
}

// signFindings makes one finding of each file's signs of one kind, at the first of them.
func signFindings(c *Case, family difflint.Family) []report.Finding {
	type group struct {
		path string
		kind difflint.Kind
	}
	var order []group
	groups := map[group][]difflint.Sign{}
	for _, sign := range c.Signs {
		if key := (group{sign.Path, sign.Kind}); sign.Kind.Family() == family {
			if groups[key] = append(groups[key], sign); len(groups[key]) == 1 {
				order = append(order, key)
			}
		}
	}
	return list.Map(order, func(key group) report.Finding { return signFinding(groups[key]) })
}

// maxSignItems keeps a regenerated snapshot from filling the report.
const maxSignItems = 20

func signFinding(signs []difflint.Sign) report.Finding {
	first := signs[0]
	says := signWording[first.Kind]
	finding := report.Finding{Subject: first.Path, Where: first.Path, Fix: says.fix, Message: fmt.Sprintf(says.message, report.Code(first.Subject))}
	if first.Line > 0 {
		finding.Path, finding.Line, finding.Where = first.Path, first.Line, fmt.Sprintf("%s:%d", first.Path, first.Line)
	}
	listed := signs
	if evidence := quoted(first, report.Code); evidence != "" && first.Kind.Family() != difflint.Expectation {
		finding.Message += ": " + evidence
	}
	if first.Kind.Family() != difflint.Expectation {
		listed = signs[1:]
	}
	finding.Message += "."
	for _, sign := range listed[:min(len(listed), maxSignItems)] {
		if item := signItem(sign, first); item != "" {
			finding.Items = append(finding.Items, item)
		}
	}
	if more := len(listed) - maxSignItems; more > 0 {
		finding.Items = append(finding.Items, fmt.Sprintf("and %d more", more))
	}
	finding.About = list.Map(signs, func(s difflint.Sign) string {
		return fmt.Sprintf("%q", []string{s.Path, string(s.Kind), s.Subject, s.Was, s.Quote})
	})
	return finding
}

func signItem(sign, first difflint.Sign) string {
	var parts []string
	if sign.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", sign.Line))
	}
	if sign.Subject != first.Subject {
		parts = append(parts, sign.Subject)
	}
	if evidence := quoted(sign, func(text string) string { return text }); evidence != "" {
		parts = append(parts, evidence)
	}
	return strings.Join(parts, ": ")
}

// quoted writes the code before and after, as far as there is any.
func quoted(sign difflint.Sign, mark func(string) string) string {
	was, now := excerpts(sign.Was, sign.Quote)
	switch {
	case was != "" && now != "":
		return mark(was) + " → " + mark(now)
	case was != "":
		return mark(was) + " is gone"
	case now != "":
		return mark(now)
	default:
		return ""
	}
}

// excerpts shortens two long texts to the place where they begin to differ.
func excerpts(before, after string) (was, now string) {
	const longest, lead = 120, 40
	a, b := []rune(before), []rune(after)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	cut := func(text []rune) string {
		if max(len(a), len(b)) > longest && shared > lead {
			text = append([]rune("…"), text[shared-lead:]...)
		}
		if len(text) > longest {
			return string(text[:longest]) + "…"
		}
		return string(text)
	}
	return cut(a), cut(b)
}
