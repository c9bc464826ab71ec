package turbo

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is turbo's name in the evidence.
const Name evidence.Runner = "turbo"

// Tasks and Advice describe turbo as a tool.Runner.
var (
	Tasks = &tool.Tasks{
		Command: "turbo run",
		Filter:  func(pkg string) string { return "--filter=" + pkg },
		Alone:   func(task evidence.Task) string { return "turbo run " + task.Name() + " --filter=" + task.Package() },
		Output:  "Run turbo with `--output-logs=full`",
		Empty:   "Check its filter, and that the packages have a test script: `turbo run test --dry` lists what would run.",
	}
	Advice = tool.Advice{
		Names: "Upload the output of `--summarize` and `--dry=json` to have every task named.",
		Fresh: "`turbo run test --force`",
	}
)

var pastedTasks = lazyre.New(`^Tasks:\s+(\d+) successful, (\d+) total`)

// Pasted reads turbo's count of tasks in a description.
func Pasted(line string) (tool.Pasted, bool) {
	match := pastedTasks.FindStringSubmatch(line)
	return tool.Pasted{Green: match != nil && match[1] == match[2], AnyTasks: true}, match != nil
}
