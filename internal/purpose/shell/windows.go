package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
)

var (
	checksExitCode = lazyre.New(`(?i)\$LASTEXITCODE|\$\?|errorlevel|PSNativeCommandUseErrorActionPreference`)
	cmdlet         = lazyre.New(`^([A-Z][a-z]+-[A-Z]\w+|echo|cd|\$.*)$`)
	continuation   = lazyre.New("[`^]\r?\n")
)

// parseWindows reads a PowerShell or cmd script. Both go on after a program
// fails, and the step ends with the code of the last program that ran.
func (p Parser) parseWindows(source string) Script {
	source = slash.From(continuation.ReplaceAllString(source, " "))
	script := p.parseLines(expression.ReplaceAllString(source, "$${EXPRESSION}"))
	if checksExitCode.MatchString(source) {
		return script
	}
	isProgram := func(c Command) bool { return !cmdlet.MatchString(c.Args[0]) }
	for i := range script.Commands {
		command := &script.Commands[i]
		chained := strings.Contains(source, command.Args[len(command.Args)-1]+" &&")
		if command.Mask == Unmasked && !chained && slices.ContainsFunc(script.Commands[i+1:], isProgram) {
			command.Mask = ByLaterCommand
		}
	}
	return script
}

// parseLines finds what it can in a script that is not POSIX as a whole.
func (p Parser) parseLines(source string) Script {
	var script Script
	for line := range strings.Lines(source) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "& ")
		file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if err != nil {
			script.Opaque = true
			continue
		}
		w := walker{Parser: p, source: line, options: options{errexit: true, pipefail: true}}
		w.list(file.Stmts, position{last: true})
		script.Commands = append(script.Commands, w.script.Commands...)
	}
	return script
}
