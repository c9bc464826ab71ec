package policy

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// Runner teaches a test runner that greenproof does not know.
type Runner struct {
	Name    string   `yaml:"name" required:"true" doc:"What the report calls the runner."`
	Summary Summary  `yaml:"summary" required:"true" doc:"A regular expression for the line with its counts, with the named groups passed, failed, skipped and total."`
	Command NameGlob `yaml:"command" doc:"A name glob for the command that starts it. With it, the summary counts only in such a step."`
}

// Summary is a regular expression whose named groups hold numbers of tests.
type Summary string

var summaryGroups = []string{"passed", "failed", "skipped", "total"}

// validate also refuses the patterns that compile, but could never show a test.
func (s Summary) validate() error {
	pattern, err := regexp.Compile(string(s))
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("not a regular expression in Go's syntax: %s in %.60q", fault.Code, fault.Expr)
	} else if err != nil {
		return err
	}
	names := pattern.SubexpNames()
	for _, name := range names {
		if name != "" && !slices.Contains(summaryGroups, name) {
			return fmt.Errorf("unknown group %q; the nearest is %q (of: %s)", name, nearest(name, summaryGroups), strings.Join(summaryGroups, ", "))
		}
	}
	switch {
	case !slices.Contains(names, "passed") && !slices.Contains(names, "total"):
		return errors.New(`it needs a group named passed or total, such as (?P<passed>\d+)`)
	case pattern.MatchString(""):
		return errors.New("it matches an empty line, and so would match any")
	case strings.Contains(string(s), "\n") || lineBreak.MatchString(string(s)):
		return errors.New("it is matched against one line at a time, so it cannot hold a line break")
	default:
		return nil
	}
}

// lineBreak finds a \n that is neither escaped nor in a class such as [^\n].
var lineBreak = lazyre.New(`^(?:\\.|\[(?:\\.|[^\]\\])*\]|[^\\\[])*?\\n`)
