package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// shows returns what the job's log and uploads will show of a run.
func (j *job) shows(r run) tool.Detail {
	shown := r.display.Log
	settings := strings.Join(j.files.readEach(r.dir, r.display.Settings), "\n\n")
	for _, s := range r.display.Switches {
		byFlag := s.Flag != "" && matches(`(?:^| )(?:`+s.Flag+`)(?: |$)`, r.line)
		if byFlag || matches(s.Setting, settings) || matches(s.Beside, strings.Join(j.lines, "\n")) {
			shown = (shown | s.Shows) &^ s.Hides
		}
	}
	for _, upload := range j.uploads() {
		switch {
		case matches(catalog.All.Outlook.Coverage, upload):
			shown |= tool.Coverage
		case matches(catalog.All.Outlook.Reports, upload):
			shown |= tool.Named
			if advice(r.display.Runner, tool.SkipReasons) != "" {
				shown |= tool.SkipReasons
			}
		}
	}
	return shown
}

func matches(pattern tool.Pattern, text string) bool {
	return pattern != "" && regexp.MustCompile(string(pattern)).MatchString(text)
}

// uploads returns the paths that the job keeps as artifacts when its tests pass.
func (j *job) uploads() (paths []string) {
	for _, step := range j.steps {
		onlyWhenRed := strings.Contains(step.If, "failure()") && !strings.Contains(step.If, "success()")
		if strings.HasPrefix(step.Uses, "actions/upload-artifact@") && !onlyWhenRed {
			paths = append(paths, strings.Fields(step.With["path"])...)
		}
	}
	return paths
}

// advice says how to get a detail from a runner. It is empty when that is not known to be possible.
func advice(name evidence.Runner, detail tool.Detail) string {
	for _, display := range catalog.All.Outlook.Displays {
		if own, stated := display.Advice[detail]; stated && display.Runner == name {
			return own
		}
	}
	switch runner := catalog.Runner(name); detail {
	case tool.Counts, tool.TestNames:
		return runner.Advice.Names
	case tool.SkipReasons:
		return runner.Advice.Reasons
	default:
		measured := catalog.All.Coverage.Languages
		if i := slices.IndexFunc(measured, func(m tool.Measured) bool { return m.Language == runner.Language }); i >= 0 && !runner.Browser {
			return measured[i].Advice
		}
		return ""
	}
}
