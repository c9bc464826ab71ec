package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
)

var outlook = tool.Outlook{
	Displays: []tool.Display{
		{
			Runner: Maven, Log: tool.Counts, Switches: []tool.Switch{{Flag: `-q|--quiet`, Hides: tool.Counts}},
		},
		{Runner: Gradle},
		{Runner: Sbt, Log: tool.Counts},
		{Runner: Ant, Log: tool.Counts},
	},
	Recipes:  []tool.Recipe{{Programs: "mvn mvnw mvnd", Files: "pom.xml", Scripts: defaultGoals}},
	Reports:  `(?:surefire|failsafe|test)-reports|build/test-results`,
	Coverage: `jacoco|kover`,
}

var defaultGoal = lazyre.New(`<defaultGoal>([^<]+)<`)

// defaultGoals completes a call of Maven that names no goal.
func defaultGoals(call tool.Call) []tool.Script {
	match := defaultGoal.FindStringSubmatch(call.Text)
	if match == nil || len(call.Args.Operands("-f --file -P -T -s -pl")) > 0 {
		return nil
	}
	return []tool.Script{{Dir: call.Dir, Text: shell.Quote(slices.Concat([]string{call.Program}, call.Args, strings.Fields(match[1])))}}
}
