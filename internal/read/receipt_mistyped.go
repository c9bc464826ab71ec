package read

import (
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read/text"
)

// maxComplaint is the most that a program prints when it refuses its command line.
const maxComplaint = 4 << 10

// complaint matches the ways to say that a path, a flag or a task does not exist. One of its groups is that word.
var complaint = lazyre.New(`(?i)(?:not found|not defined|unrecognized arguments|unknown (?:option|flag|command)|missing script|no rule to make target)` +
	":? ['\"`]?([^\\s'\"`]+)" +
	// In quotes, it is a module that the code imports.
	`|no module named ([\w.]+)` +
	`|(\S+): (?:no such file or directory|directory not found|unknown command)`)

// wasMistyped reports whether a command that failed before any test did so for its own words.
func wasMistyped(stored receipt.Receipt, printed printedOutput, set evidence.Set, script purpose.Script) bool {
	const exitNotFound = 127
	if stored.End == nil || stored.End.Stopped() {
		return false
	}
	return stored.End.Code == exitNotFound && len(set.Executions) == 0 ||
		len(printed.opening) <= maxComplaint && complainsOfOwnWord(string(text.StripEscapes(printed.opening)), script)
}

// complainsOfOwnWord reports whether the output says that a word of the command line names nothing.
// A file that only the script or the tests miss is a real failure.
func complainsOfOwnWord(output string, script purpose.Script) bool {
	return slices.ContainsFunc(complaint.FindAllStringSubmatch(output, -1), func(match []string) bool {
		missing := bareWord(strings.Join(match[1:], ""))
		return script.Has(func(c purpose.Command) bool {
			return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasSuffix("/"+missing, "/"+bareWord(arg)) })
		})
	})
}

// bareWord is a flag without its value, or a path without its wildcard and the name of its test.
func bareWord(word string) string {
	word, _, _ = strings.Cut(word, "=")
	word, _, _ = strings.Cut(word, "::")
	return strings.TrimPrefix(path.Clean(strings.TrimSuffix(word, "...")), "/")
}
