package common

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool"
)

// A Makefile and a justfile share this much: variables, and rules whose commands stand indented below them.
var (
	assignment = lazyre.New(`^(?:export +)?([\w.-]+) *(?:[:?+]|::)?= *(.*)$`)
	ruleHead   = lazyre.New(`^@?([^\s:#][^:#]*)::?(.*)$`)
	reference  = lazyre.New(`\$[({]([\w.-]+)[)}]|\{\{ *([\w-]+) *\}\}`)
)

type rule struct{ targets, needs, commands []string }

// ruleScripts returns the commands of the targets that a call asks for, after a call for each target that they need.
func ruleScripts(call tool.Call) (scripts []tool.Script) {
	if dir := cmp.Or(call.Args.Values("-C --directory")...); dir != "" {
		call.Dir = path.Join(call.Dir, dir)
		call.Text = call.Everywhere("Makefile")[call.Dir]
	}
	rules, variables := readRules(call.Text)
	variables["MAKE"] = call.Program
	targets := slices.DeleteFunc(tool.Targets(call.Args), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	if len(targets) == 0 && len(rules) > 0 {
		targets = rules[0].targets[:1]
	}
	for _, r := range rules {
		if !slices.ContainsFunc(r.targets, func(target string) bool { return slices.Contains(targets, target) }) {
			continue
		}
		for _, need := range r.needs {
			scripts = append(scripts, tool.Script{Dir: call.Dir, Text: call.Program + " " + expand(need, variables)})
		}
		for _, command := range r.commands {
			scripts = append(scripts, tool.Script{Dir: call.Dir, Text: strings.TrimLeft(expand(command, variables), "@-+ ")})
		}
	}
	return scripts
}

func readRules(text string) (rules []*rule, variables map[string]string) {
	variables = map[string]string{}
	current := new(rule)
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", " "), "\n") {
		if command := strings.TrimSpace(line); command == "" || line[0] == ' ' || line[0] == '\t' {
			current.commands = append(current.commands, command)
		} else if match := assignment.FindStringSubmatch(line); match != nil {
			variables[match[1]] = cmp.Or(variables[match[1]], strings.Trim(match[2], `"`))
		} else if match := ruleHead.FindStringSubmatch(line); match != nil {
			needs, _, _ := strings.Cut(match[2], "#")
			current = &rule{targets: strings.Fields(match[1]), needs: strings.Fields(needs)}
			// Such a name as .PHONY is a setting.
			if line[0] != '.' && len(current.targets) > 0 {
				rules = append(rules, current)
			}
		}
	}
	return rules, variables
}

// expand fills in the variables, and those in their values. One that the file does not set is empty.
func expand(text string, variables map[string]string) string {
	const depth, longest = 3, 1 << 12
	for i := 0; i < depth && len(text) < longest; i++ {
		text = reference.ReplaceAllStringFunc(text, func(found string) string {
			match := reference.FindStringSubmatch(found)
			return variables[match[1]+match[2]]
		})
	}
	return strings.ReplaceAll(text, "$$", "$")
}
