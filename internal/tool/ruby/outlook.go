package ruby

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var outlook = tool.Outlook{
	Displays: []tool.Display{
		{Runner: RSpec, Log: tool.Counts | tool.SkipReasons},
		{
			Runner: Minitest, Programs: "rails", Log: tool.Counts,
			Switches: []tool.Switch{{Flag: `(?:TESTOPTS=["']?)?(?:-v|--verbose)["']?`, Shows: tool.TestNames | tool.SkipReasons}},
		},
		{Runner: Cucumber, Log: tool.Counts},
	},
	Recipes:  []tool.Recipe{{Programs: "rake", Files: "Rakefile", Scripts: rakeScripts}},
	Coverage: `\.resultset\.json`,
}

// rakeScripts goes by the kinds of task that a Rakefile declares, since the tasks themselves are code.
func rakeScripts(call tool.Call) (scripts []tool.Script) {
	asksForTests := func(task string) bool { return words.List("test tests spec specs default ci").HasAny(words.Of(task)) }
	if tasks := rakeTasks(call.Args); len(tasks) > 0 && !slices.ContainsFunc(tasks, asksForTests) {
		return nil
	}
	for _, kind := range []struct{ sign, program string }{{"rspec", "rspec"}, {"TestTask", "minitest"}, {"Cucumber::Rake", "cucumber"}} {
		if strings.Contains(call.Text, kind.sign) {
			scripts = append(scripts, tool.Script{Dir: call.Dir, Text: kind.program})
		}
	}
	return scripts
}
