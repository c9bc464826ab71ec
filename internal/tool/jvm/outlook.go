package jvm

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Displays: []tool.Display{
		{
			Runner: Maven, Log: tool.Counts, Switches: []tool.Switch{{Flag: `-q|--quiet`, Hides: tool.Counts}},
			Advice: map[tool.Detail]string{tool.Coverage: "Upload the `jacoco.xml` that `jacoco:report` writes."},
		},
		{Runner: Gradle, Advice: map[tool.Detail]string{tool.Coverage: "Upload the XML report of the task `jacocoTestReport`."}},
		{Runner: Sbt, Log: tool.Counts},
		{Runner: Ant, Log: tool.Counts},
	},
	Reports:  `(?:surefire|failsafe|test)-reports|build/test-results`,
	Coverage: `jacoco|kover`,
}
