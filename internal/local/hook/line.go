package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/read/joblog"
	"github.com/greenproof/greenproof/internal/read/taught"
	"github.com/greenproof/greenproof/internal/rules"
)

// line is a command line that an agent gives its shell.
type line struct {
	// dir is where text runs. A "cd" in front of it has been taken into dir.
	dir, text string
	purpose.Script
	// guessed is set when the line's tests are a task such as "make check", of which only the output will tell.
	guessed bool
	runners []policy.Runner
}

var leadingCd = lazyre.New(`^cd\s+('[^']*'|"[^"$` + "`" + `\\]*"|[\w./@+][\w./@+-]*)[ \t]*(?:&&|;|\n)\s*`)

func parseLine(dir, text string) line {
	l := line{dir: dir, text: strings.TrimSpace(text)}
	if cd := leadingCd.FindStringSubmatch(l.text); cd != nil {
		target := strings.Trim(cd[1], `'"`)
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if info, err := os.Stat(target); err == nil && info.IsDir() {
			l.dir, l.text = target, l.text[len(cd[0]):]
		}
	}
	l.Script = purpose.FromArgv(l.throughShell())
	if l.Has(func(c purpose.Command) bool { return !c.IsChore() && !c.RunsTests() }) {
		l.runners = taughtRunners(l.dir)
		l.Script = taught.Script(l.runners, l.Script)
	}
	if !l.Has(purpose.Command.RunsTests) {
		l.guessTasks()
	}
	return l
}

// guessTasks takes the project's own tasks for tests. Any other program may only be showing the log of another run.
func (l *line) guessTasks() {
	for i, c := range l.Commands {
		if _, isScript := c.PackageScript(); c.Kind == purpose.UnknownScript && (isScript || c.Known.Targets != nil) {
			l.Commands[i].Kind, l.guessed = purpose.Tests, true
		}
	}
}

// ranTests reports whether the output bears out the guess, if it was one.
func (l line) ranTests(output string) bool {
	return !l.guessed || len(joblog.Read(evidence.Origin{}, strings.NewReader(output), l.runners...).Executions) > 0
}

// taughtRunners reads the working tree's policy, without the cost of starting git.
// That decides only what is recorded: what counts is the base branch's to say.
func taughtRunners(dir string) []policy.Runner {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if content, err := os.ReadFile(filepath.Join(dir, policy.DefaultPath)); err == nil {
			// A broken policy is reported by verify.
			parsed, _ := policy.Parse(policy.DefaultPath, content, rules.IDs())
			return parsed.Runners
		}
	}
	return nil
}

// isWatched reports whether the line waits for tests that leave no receipt by themselves.
func (l line) isWatched() bool {
	return slices.ContainsFunc(l.Tests(), func(c purpose.Command) bool { return c.Mask != shell.ByBackground && !callsGreenproof(c) })
}

func callsGreenproof(c purpose.Command) bool {
	wrappers := c.Args[:max(1, len(c.Args)-len(c.Program))]
	return c.Name() == purpose.GateName || slices.ContainsFunc(wrappers, func(arg string) bool { return shell.ProgramName(arg) == purpose.GateName })
}

func (l line) throughShell() []string { return []string{"bash", "-c", l.text} }

// plainWords matches a line that means the same without a shell.
var plainWords = lazyre.New(`^(?:[\w \t=@%+:,./^-]|'[^']*'|"[^"$` + "`" + `\\]*")+(?: 2>&1)?$`)

// command returns the line as it would be given to greenproof run, so that either's receipt replaces the other's.
func (l line) command() (argv, env []string) {
	if len(l.Commands) != 1 || !plainWords.MatchString(l.text) {
		return l.throughShell(), nil
	}
	// Of "sh -c '...'" and "time ...", only the command inside is known.
	c := l.Commands[0]
	if first, _, _ := strings.Cut(slices.Concat(c.Env, c.Args)[0], "="); !strings.HasPrefix(l.text, first) {
		return l.throughShell(), nil
	}
	return c.Args, c.Env
}

// afterTests returns the commands that follow the first one that runs tests.
func (l line) afterTests() []purpose.Command {
	return l.Commands[slices.IndexFunc(l.Commands, purpose.Command.RunsTests)+1:]
}

// endsInTests reports whether a failure of the line is one of its tests, or of what prepares them.
func (l line) endsInTests() bool {
	return !slices.ContainsFunc(l.afterTests(), func(c purpose.Command) bool { return !c.RunsTests() && !cannotFail.Has(c.Name()) })
}

const (
	cannotFail words.List = "echo printf tail head tee wc sort uniq true exit cd"
	onlyLooks  words.List = "echo printf tail head wc sort uniq true exit cd cat grep egrep rg cut tr ls pwd sleep"
)

// mayEditAfterTests reports whether the tests may have seen other files than the line leaves behind.
func (l line) mayEditAfterTests() bool {
	return l.Opaque || slices.ContainsFunc(l.afterTests(), func(c purpose.Command) bool {
		harmless := onlyLooks.Has(c.Name()) && !slices.ContainsFunc(c.Filters, isRedirection)
		return !c.RunsTests() && !harmless
	})
}

func isRedirection(filter string) bool { return strings.HasPrefix(filter, ">") }

var headLines = lazyre.New(`^head(?: -n ?| -)(\d+)$`)

// mayHideFailure reports whether a pipe took the tests' exit code, and may also have
// dropped the lines that tell of a failure. Runners sum up last, so tail keeps those.
func (l line) mayHideFailure(output string, exitUnknown bool) bool {
	drops := func(filter string) bool {
		if head := headLines.FindStringSubmatch(filter); head != nil {
			limit, _ := strconv.Atoi(head[1])
			return strings.Count(strings.TrimSuffix(output, "\n"), "\n")+1 >= limit
		}
		return !strings.HasPrefix(filter, "tail")
	}
	return slices.ContainsFunc(l.Tests(), func(c purpose.Command) bool {
		return (exitUnknown || c.Mask != shell.Unmasked) && slices.ContainsFunc(analysis.CuttingFilters(c), drops)
	})
}
