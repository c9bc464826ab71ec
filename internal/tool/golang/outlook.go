package golang

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Displays: []tool.Display{{
		Runner: GoTest,
		Switches: []tool.Switch{
			{Flag: `-v(?:=true)?|-json|(?:--format|-f)[= ](?:standard-verbose|testname|github-actions)`, Shows: tool.Named | tool.SkipReasons},
			{Flag: `gotestsum`, Shows: tool.SkipReasons},
		},
	}},
	Coverage: `\.(?:cov|coverprofile)$|\bc\.out$`,
}
