package survey

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// job is what the steps of one job come to, once their scripts have been followed.
type job struct {
	files *files
	steps purpose.Steps
	runs  []run
	// unknown are the test commands that lead to no known runner.
	unknown []Start
	// calls are the workflows and actions that may run tests, and cannot be looked into.
	calls []Start
	// lines holds every command that was reached.
	lines []string
}

// run is one start of a known runner.
type run struct {
	start   Start
	display tool.Display
	// line is the runner's own command after those that led to it, which may pass arguments on or wrap it. dir is its folder.
	line, dir string
}

func traceJob(files *files, declared *workflow.Job) *job {
	j := &job{files: files, steps: declared.Steps}
	for _, step := range declared.Steps {
		before := len(j.runs) + len(j.unknown)
		doubtful := j.traceStep(declared.Key, step)
		if len(j.runs)+len(j.unknown) > before {
			continue
		}
		switch called, _, _ := strings.Cut(step.Uses, "@"); {
		case step.Opaque && words.List("test tests ci build").HasAny(words.Of(declared.Key+" "+path.Base(called))),
			called != "" && step.Kind() == purpose.Tests:
			j.calls = append(j.calls, Start{Job: declared.Key, Command: called})
		case doubtful != "" && purpose.NamesTests(step.Name):
			j.unknown = append(j.unknown, Start{Job: declared.Key, Command: doubtful})
		}
	}
	return j
}

// traceStep follows each command of a step. It returns the last one that may do anything.
func (j *job) traceStep(key string, step purpose.Step) (doubtful string) {
	dir := within(".", step.Dir)
	for _, command := range purpose.Parse(scriptOf(step), step.Shell).Commands {
		start := Start{Job: key, Command: typed(command)}
		if dir == "." && step.Dir == "" && step.Uses == "" {
			start.Example = example(command)
		}
		t := trail{job: j, start: start, callers: []string{start.Command}, seen: map[tool.Script]bool{}}
		before := len(j.runs)
		dir = t.follow(command, dir)
		switch lost := t.lost && len(j.runs) == before; {
		case lost && command.RunsTests():
			j.unknown = append(j.unknown, start)
		case lost:
			doubtful = start.Command
		}
	}
	return doubtful
}

// typed is the command with its variables left unquoted.
func typed(command purpose.Command) string {
	if line := command.String(); !strings.Contains(line, "$") {
		return line
	}
	return strings.Join(slices.Concat(command.Env, command.Args), " ")
}

// example drops the flags of a command that holds variables, if it then still runs tests.
func example(command purpose.Command) string {
	if strings.ContainsAny(command.String(), "$`\n") {
		isOwn := func(word string) bool { return strings.HasPrefix(word, "-") || strings.ContainsAny(word, "$`\n") }
		end := slices.IndexFunc(append(slices.Clone(command.Program), "-"), isOwn)
		shorter := purpose.CommandOf(command.Program[:end]...)
		if command.RunsTests() && !shorter.RunsTests() {
			return ""
		}
		command = shorter
	}
	if command.Filtered() {
		return ""
	}
	return command.String()
}

var expression = lazyre.New(`(?s)\$\{\{\s*(.*?)\s*\}\}`)

// scriptOf returns what a step runs, or what an action is told to run, with a variable for each expression.
func scriptOf(step purpose.Step) string {
	script := step.Run
	if step.Uses != "" {
		given := func(inputs ...string) []string {
			return list.Map(inputs, func(name string) string { return step.With[name] })
		}
		script = strings.Join(given("run", "script", "command", "cmd"), "\n")
		// An action that is named after a program passes its inputs on to that.
		action, _, _ := strings.Cut(step.Uses, "@")
		for _, word := range list.Filter(words.Of(action), func(word string) bool { return catalog.Program(word) != nil }) {
			if args := strings.TrimSpace(strings.Join(given("command", "args", "arguments"), " ")); args != "" {
				script += "\n" + word + " " + args
			}
		}
	}
	return expression.ReplaceAllStringFunc(script, func(found string) string {
		return "$" + strings.ToUpper(strings.Join(words.Of(found), "_"))
	})
}

// within returns the folder that a path leads to, or the same one if only the run would tell.
func within(dir, to string) string {
	if next := path.Join(dir, to); fs.ValidPath(next) && !strings.Contains(to, "$") && !path.IsAbs(to) {
		return next
	}
	return dir
}

// trail follows one command of a step through the scripts that it starts.
type trail struct {
	*job
	start Start
	seen  map[tool.Script]bool
	// callers are the commands whose scripts are being followed.
	callers []string
	// lost is set once it has met a command that may do anything.
	lost bool
}

// maxScripts ends scripts that call one another with ever more arguments.
const maxScripts = 2000

// follow returns the folder that the next command runs in.
func (t *trail) follow(command purpose.Command, dir string) string {
	t.lines = append(t.lines, typed(command))
	if words.List("cd pushd").Has(command.Name()) && len(command.Args) == 2 {
		return within(dir, command.Args[1])
	}
	isPlainChore := command.IsChore() && !command.Delegates()
	if !isPlainChore && !t.reach(command, dir) && !t.lookUp(command, dir) && !t.open(command, dir) && !command.IsChore() {
		t.lost = true
	}
	return dir
}

func (t *trail) script(script tool.Script) {
	if t.seen[script] || len(t.seen) == maxScripts {
		return
	}
	t.seen[script] = true
	dir := script.Dir
	for _, command := range purpose.Parse(script.Text, "").Commands {
		dir = t.follow(command, dir)
	}
}

// reach notes a command that starts a known runner.
func (t *trail) reach(command purpose.Command, dir string) bool {
	displays := catalog.All.Outlook.Displays
	i := slices.IndexFunc(displays, func(d tool.Display) bool { return d.Runner == command.Runner() || d.Programs.Has(command.Name()) })
	if !command.RunsTests() || i < 0 {
		return false
	}
	t.runs = append(t.runs, run{start: t.start, display: displays[i], line: strings.Join(t.callers, " ") + " " + typed(command), dir: dir})
	return true
}

// lookUp follows a program that finds its commands in the repository's files.
func (t *trail) lookUp(command purpose.Command, dir string) bool {
	recipes := catalog.All.Outlook.Recipes
	i := slices.IndexFunc(recipes, func(r tool.Recipe) bool { return r.Programs.Has(command.Name()) })
	if i < 0 {
		return false
	}
	texts := t.files.readEach(dir, recipes[i].Files)
	if recipes[i].Scripts == nil {
		return command.RunsTests() && t.mentions(strings.Join(texts, "\n"), dir)
	}
	scripts := recipes[i].Scripts(tool.Call{
		Program: command.Name(), Args: command.Program[1:], Dir: dir, Text: cmp.Or(texts...), Everywhere: t.files.everywhere,
	})
	t.enter(command, scripts...)
	return len(scripts) > 0
}

// enter follows the scripts that a command starts.
func (t *trail) enter(command purpose.Command, scripts ...tool.Script) {
	before, outer := len(t.runs), t.callers
	t.callers = append(slices.Clip(outer), typed(command))
	defer func() { t.callers = outer }()
	for _, script := range scripts {
		t.script(script)
	}
	if len(t.runs) > before || !command.RunsTests() {
		return
	}
	// Its runner may hide behind a variable, or in a syntax that was not parsed.
	for _, script := range scripts {
		t.mentions(script.Text, script.Dir)
	}
}

var shebang = lazyre.New(`^#!.*\b(?:ba|z|da)?sh\b`)

// open follows a script of the repository.
func (t *trail) open(command purpose.Command, dir string) bool {
	name := cmp.Or(command.Program...)
	if (shell.POSIX + " pwsh").Has(command.Name()) {
		name = cmp.Or(tool.Args(command.Program[1:]).AfterFlags("-o")...)
	}
	content := t.files.read(dir, name)
	switch {
	case content != "" && (shebang.MatchString(content) || path.Ext(name) == ".sh"):
		t.enter(command, tool.Script{Dir: dir, Text: content})
		return true
	case words.List(".ps1 .cmd .bat").Has(path.Ext(name)):
		return t.mentions(content, dir)
	default:
		return false
	}
}

var (
	punctuation = lazyre.New(`["',\[\](){}]`)
	noCommand   = lazyre.New(`^\s*(?:#|echo\b)|\binstall\b`)
)

// mentions notes the test commands that stand anywhere in a text of whatever syntax, and reports whether there are any.
func (t *trail) mentions(content, dir string) bool {
	before := len(t.runs)
	for line := range strings.Lines(strings.ReplaceAll(content, "\\\n", " ")) {
		if noCommand.MatchString(line) {
			continue
		}
		fields := strings.Fields(punctuation.ReplaceAllString(line, " "))
		t.lines = append(t.lines, strings.Join(fields, " "))
		for i, field := range fields {
			if catalog.Program(field) != nil && t.reach(purpose.CommandOf(fields[i:]...), dir) {
				break
			}
		}
	}
	return len(t.runs) > before
}
