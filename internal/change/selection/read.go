package selection

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// reader is a program whose selection can be read.
type reader struct {
	*tool.Program
	files    lazyre.Regexp
	variable lazyre.Regexp
}

var readers = sync.OnceValue(func() (all []reader) {
	for _, p := range catalog.All.Programs {
		if p.Selection != nil && !slices.ContainsFunc(all, func(r reader) bool { return r.Selection == p.Selection }) {
			all = append(all, reader{p, p.Selection.Files.Whole(), lazyre.New(`(?m)^[^#\n]*\b` + p.Selection.Variable + `\s*[:+?]?[:=]\s*(.+)`)})
		}
	}
	return all
})

var commandFile = catalog.All.Settings.Commands.Whole()

// IsSettings reports whether a runner reads from the file which tests to run.
func IsSettings(file string) bool {
	return !catalog.IsFixture(file) && slices.ContainsFunc(readers(), func(r reader) bool { return r.files.MatchString(path.Base(file)) })
}

// HoldsCommands reports whether the file may start a runner.
func HoldsCommands(file string) bool {
	return !catalog.IsFixture(file) && (IsWorkflow(file) || commandFile.MatchString(path.Base(file)) && !catalog.IsSource(file) || holdsShell(file))
}

// IsWorkflow reports whether the file is a workflow or an action of the repository's own.
func IsWorkflow(file string) bool {
	return slash.Under(file, "workflows actions") && strings.HasPrefix(file, ".github/") && words.List(".yml .yaml").Has(path.Ext(file))
}

func holdsShell(file string) bool {
	return path.Ext(file) == ".sh" && (catalog.NamesTests(slash.Stem(file)) || slash.Stem(file) == "ci")
}

// Read returns the selectors in a file. scripts are those that its commands may call by name.
func Read(file string, src []byte, scripts map[string]string) (all []Selector) {
	text := strings.ReplaceAll(strings.TrimPrefix(string(src), "\ufeff"), "\r\n", "\n")
	for _, r := range readers() {
		if r.files.MatchString(path.Base(file)) {
			all = append(all, Selector{Standing: true, Program: r.Program, Filters: r.Selection.Settings(path.Base(file), []byte(text))})
		}
		if r.Selection.Variable == "" || !HoldsCommands(file) {
			continue
		}
		for _, match := range r.variable.FindAllStringSubmatch(text, -1) {
			args := argumentsIn(match[1])
			all = append(all, Selector{Standing: true, Program: r.Program, Args: args, Filters: r.Selection.Args(args)})
		}
	}
	if HoldsCommands(file) {
		for _, script := range scriptsIn(file, text) {
			found, _ := OfScript(purpose.Parse(script.text, ""), scripts)
			all = append(all, list.Map(found, func(s Selector) Selector { s.Script = script.name; return s })...)
		}
	}
	return list.Map(all, func(s Selector) Selector { s.Path, s.Dir = file, dirOf(file); return s })
}

// argumentsIn splits a variable's value, which may be in quotes as a whole.
func argumentsIn(value string) tool.Args {
	commands := purpose.Parse("x "+value, "").Commands
	if len(commands) == 0 || len(commands[0].Args) < 2 {
		return nil
	}
	if first := commands[0].Args[1]; strings.ContainsAny(value[:1], `"'`) && len(first) < len(value) {
		return argumentsIn(first)
	}
	return commands[0].Args[1:]
}

// OfScript returns a selector for each runner that a script starts. whole is false when it may start others too.
func OfScript(script purpose.Script, scripts map[string]string) (all []Selector, whole bool) {
	return ofScript(script, nil, maps.Clone(scripts))
}

// ofScript takes each script out of unseen as it follows it.
func ofScript(script purpose.Script, passedOn tool.Args, unseen map[string]string) (all []Selector, whole bool) {
	whole = !script.Opaque
	for i, command := range script.Commands {
		var more tool.Args
		if i == len(script.Commands)-1 {
			more = passedOn
		}
		name, isCall := command.PackageScript()
		switch body, isKnown := unseen[name]; {
		case isCall && isKnown && !command.InOtherPackage():
			delete(unseen, name)
			call, _ := command.Known.Script(command.Program[1:])
			inner, innerWhole := ofScript(purpose.Parse(body, ""), slices.Concat(call.Args, more), unseen)
			all, whole = append(all, inner...), whole && innerWhole
		case command.RunsTests() && command.Runner() != "":
			s := Selector{Dir: ".", Program: command.Known, Args: slices.Concat(command.Program[1:], more)}
			if s.Program.Selection != nil {
				s.Filters = s.Program.Selection.Args(s.Args)
			}
			all = append(all, s)
		case !command.IsChore():
			whole = false
		}
	}
	return all, whole
}

type namedScript struct{ name, text string }

func scriptsIn(file, text string) (scripts []namedScript) {
	switch path.Ext(file) {
	case ".yml", ".yaml":
		var root yaml.Node
		_ = yaml.Unmarshal([]byte(text), &root) // a broken workflow does not start, which is told
		return stepsIn(&root)
	case ".json":
		var manifest struct{ Scripts map[string]any }
		_ = json.Unmarshal([]byte(text), &manifest) // nor does a broken manifest run any script
		for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
			if script, ok := manifest.Scripts[name].(string); ok {
				scripts = append(scripts, namedScript{name, script})
			}
		}
		return scripts
	case ".sh":
		return []namedScript{{path.Base(file), text}}
	default:
		return recipesIn(text)
	}
}

var expression = lazyre.New(`\$\{\{.*?\}\}`)

func stepsIn(node *yaml.Node) (scripts []namedScript) {
	for i, child := range node.Content {
		if isValue := node.Kind == yaml.MappingNode && i%2 == 1; isValue && child.Kind == yaml.ScalarNode && node.Content[i-1].Value == "run" {
			scripts = append(scripts, namedScript{text: expression.ReplaceAllLiteralString(child.Value, "$FILLED_IN")})
		}
		scripts = append(scripts, stepsIn(child)...)
	}
	return scripts
}

var (
	assignment = lazyre.New(`^(?:export\s+)?([\w.-]+)\s*[:?+]*=\s*(.*)`)
	target     = lazyre.New(`^([\w./-]+)[^=]*:(?:[^=]|$)`)
	reference  = lazyre.New(`\$[({](\w+)[)}]|\{posargs:?[^}]*\}|\[\]`)
)

// recipesIn reads a file of targets or of sections line by line, with its own variables filled in.
func recipesIn(text string) (scripts []namedScript) {
	name, variables := "", map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = reference.ReplaceAllStringFunc(strings.TrimRight(line, "\n"), func(written string) string {
			if written[0] != '$' {
				_, fallback, _ := strings.Cut(strings.TrimSuffix(written, "}"), ":")
				return fallback
			}
			return variables[written[2:len(written)-1]]
		})
		if match := assignment.FindStringSubmatch(line); match != nil {
			if variables[match[1]], line = match[2][:min(len(match[2]), longestValue)], match[2]; match[1] != "commands" {
				continue
			}
		} else if match := target.FindStringSubmatch(line); match != nil {
			name = match[1]
			continue
		}
		scripts = append(scripts, namedScript{name, strings.ReplaceAll(strings.TrimLeft(line, " \t@-"), "$$", "$")})
	}
	return scripts
}

// longestValue keeps variables that are made of each other from growing without end.
const longestValue = 2000
