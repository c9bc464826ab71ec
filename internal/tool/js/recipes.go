package js

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/purpose/shell"
	"github.com/greenproof/greenproof/internal/tool"
)

const manifestFile = "package.json"

// scripted is a package, as far as running its scripts goes.
type scripted struct {
	Name    string
	Scripts map[string]string
	dir     string
}

func readScripted(dir, manifest string) scripted {
	p := scripted{dir: dir}
	_ = json.Unmarshal([]byte(manifest), &p) // A broken manifest has no scripts.
	return p
}

// run returns a script with its arguments, and the hooks around it.
func (p scripted) run(name string, args tool.Args) []tool.Script {
	if p.Scripts[name] == "" {
		return nil
	}
	texts := []string{p.Scripts["pre"+name], p.Scripts[name] + " " + shell.Quote(args), p.Scripts["post"+name]}
	return list.Map(texts, func(text string) tool.Script { return tool.Script{Dir: p.dir, Text: text} })
}

func managerScripts(call tool.Call) []tool.Script {
	script, isScript := scriptCall(call.Program, call.Args)
	switch {
	case !isScript:
		return nil
	case len(script.Selectors) == 0:
		return readScripted(call.Dir, call.Text).run(script.Script, script.Args)
	default:
		selectors := list.Map(script.Selectors, func(flag string) string { return flag[strings.IndexByte(flag, '=')+1:] })
		return runInPackages(call, selectors, []string{script.Script}, script.Args)
	}
}

func taskScripts(call tool.Call) []tool.Script {
	own, passedOn := call.Args, tool.Args(nil)
	if i := slices.Index(own, "--"); i >= 0 {
		own, passedOn = own[:i], own[i+1:]
	}
	targets := tool.Targets(own)
	if call.Program == "nx" {
		targets = nxTargets(own)
	}
	return runInPackages(call, own.Values("--filter -F --scope"), targets, passedOn)
}

// runInPackages runs scripts in the packages that a selector names by name or folder. When none does, it may be any other than the caller.
func runInPackages(call tool.Call, selectors, names []string, args tool.Args) (scripts []tool.Script) {
	manifests := call.Everywhere(manifestFile)
	packages := list.Map(slices.Sorted(maps.Keys(manifests)), func(dir string) scripted { return readScripted(dir, manifests[dir]) })
	chosen := list.Filter(packages, func(p scripted) bool {
		return slices.ContainsFunc(selectors, func(selector string) bool { return selector == p.Name || path.Join(call.Dir, selector) == p.dir })
	})
	if len(chosen) == 0 {
		chosen = list.Filter(packages, func(p scripted) bool { return p.dir != call.Dir })
	}
	for _, p := range chosen {
		for _, name := range names {
			scripts = append(scripts, p.run(name, args)...)
		}
	}
	return scripts
}

// listedScripts runs each script that an operand matches: "run-s lint test:*".
func listedScripts(call tool.Call) (scripts []tool.Script) {
	p := readScripted(call.Dir, call.Text)
	for _, pattern := range call.Args.Operands("") {
		for _, name := range slices.Sorted(maps.Keys(p.Scripts)) {
			if matches, _ := path.Match(pattern, name); matches {
				scripts = append(scripts, p.run(name, nil)...)
			}
		}
	}
	return scripts
}
