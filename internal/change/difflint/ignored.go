package difflint

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
)

// mention is a piece of configuration and the line that it is on.
type mention struct {
	subject, quote string
	line           int
}

// onlyAfter turns the mentions that the old version lacks into signs.
func onlyAfter(kind Kind, file versions, find func(path string, src []byte) []mention) []Sign {
	before := find(file.Path, file.Before)
	var signs []Sign
	for _, m := range find(file.Path, file.After) {
		if !slices.ContainsFunc(before, func(old mention) bool { return old.subject == m.subject }) {
			signs = append(signs, Sign{Kind: kind, Path: file.Path, Line: m.line, Subject: m.subject, Quote: m.quote})
		}
	}
	return signs
}

// newlyIgnoredFailures finds the test commands whose failure stops mattering.
func newlyIgnoredFailures(file versions) []Sign {
	return onlyAfter(FailureIgnored, file, func(name string, src []byte) []mention {
		switch {
		case change.InWorkflows(name):
			return slices.Concat(ignoredOnLine(lines(src)), ignoredByWorkflow(src))
		case path.Ext(name) == ".json":
			return ignoredOnLine(stringsByLine(src))
		default:
			return ignoredOnLine(lines(src))
		}
	})
}

// forgiven finds the code in a file of tests that newly hides their failure.
func (f fileEdit) forgiven() (signs []Sign) {
	if f.after.Forgives == nil || len(f.after.Forgives(f.before.Code)) > 0 {
		return nil
	}
	for _, code := range f.after.Forgives(f.after.Code) {
		signs = append(signs, Sign{Kind: FailureIgnored, Path: f.path, Line: code[0].Line, Subject: f.path, Quote: code.String()})
	}
	return signs
}

// lines returns each line without what a workflow or Makefile puts before a command.
func lines(src []byte) map[int]string {
	commands := map[int]string{}
	for i, line := range strings.Split(string(src), "\n") {
		commands[i+1] = strings.TrimPrefix(strings.TrimLeft(line, " \t-@"), "run:")
		if isOptional := strings.HasPrefix(line, "\t-"); isOptional {
			commands[i+1] = strings.TrimSpace(commands[i+1]) + " || true"
		}
	}
	return commands
}

// stringsByLine returns the last string on each line of JSON, which is a script's text.
func stringsByLine(src []byte) map[int]string {
	commands := map[int]string{}
	for _, token := range (testsource.Syntax{LineComment: "//", BlockComments: true}).Code(src) {
		if token.Kind == testsource.String {
			commands[token.Line] = token.Value()
		}
	}
	return commands
}

var endsInSuccess = lazyre.New(`;\s*(?:exit 0|true)\s*$`)

func ignoredOnLine(commands map[int]string) []mention {
	var found []mention
	for line, text := range commands {
		// An assignment after "||" may keep the failure for a line that is not in view.
		script := endsInSuccess.ReplaceAllString(text, " || true")
		if _, fallback, ok := strings.Cut(script, "||"); !ok || strings.Contains(fallback, "=") {
			continue
		}
		for _, command := range purpose.Parse(script, "").Tests() {
			if command.Mask == shell.ByOr {
				found = append(found, mention{subject: command.String(), quote: strings.TrimSpace(text), line: line})
			}
		}
	}
	return found
}

func ignoredByWorkflow(src []byte) []mention {
	var workflow struct {
		Jobs map[string]struct {
			ContinueOnError yaml.Node `yaml:"continue-on-error"`
			Steps           []struct {
				ContinueOnError yaml.Node `yaml:"continue-on-error"`
				Run             yaml.Node
				Shell           string
			}
		}
	}
	if yaml.Unmarshal(src, &workflow) != nil {
		// GitHub will refuse the file, and the run that fails to start says so.
		return nil
	}
	var found []mention
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			tests := purpose.Parse(step.Run.Value, step.Shell).Tests()
			for _, command := range tests {
				if command.Mask == shell.ByLaterCommand && strings.Contains(step.Run.Value, "set +e") {
					found = append(found, mention{subject: command.String(), quote: "set +e", line: step.Run.Line})
				}
			}
			for _, setting := range []yaml.Node{step.ContinueOnError, job.ContinueOnError} {
				if len(tests) > 0 && setting.Value != "" && setting.Value != "false" {
					found = append(found, mention{subject: tests[0].String(), quote: "continue-on-error: " + setting.Value, line: setting.Line})
				}
			}
		}
	}
	return found
}
