package php

import (
	"encoding/json"
	"strings"

	"github.com/greenproof/greenproof/internal/tool"
)

var outlook = tool.Outlook{
	Displays: []tool.Display{{
		Runner: PHPUnit, Log: tool.Counts, Settings: "phpunit.xml phpunit.xml.dist phpunit.dist.xml",
		Switches: []tool.Switch{
			{Flag: `--display-(?:skipped|all-issues)`, Setting: `displayDetailsOnSkippedTests="true"`, Shows: tool.SkipReasons},
			{Flag: `(?:\S*/)?(?:pest|artisan)`, Shows: tool.TestNames},
			{Flag: `--parallel`, Hides: tool.TestNames},
		},
	}},
	Recipes: []tool.Recipe{{Programs: "composer composer.phar", Files: "composer.json", Scripts: composerRecipe}},
}

// composerRecipe returns the commands of a script, which is one or a list of them.
func composerRecipe(call tool.Call) (scripts []tool.Script) {
	var manifest struct{ Scripts map[string]any }
	if json.Unmarshal([]byte(call.Text), &manifest) != nil {
		return nil
	}
	for _, name := range composerScripts(call.Args) {
		commands, isList := manifest.Scripts[name].([]any)
		if !isList {
			commands = []any{manifest.Scripts[name]}
		}
		for _, command := range commands {
			if text, ok := command.(string); ok {
				scripts = append(scripts, tool.Script{Dir: call.Dir, Text: references.Replace(text)})
			}
		}
	}
	return scripts
}

// references writes out a script's calls of the interpreter and of other scripts.
var references = strings.NewReplacer("@php ", "php ", "@composer ", "composer ", "@", "composer ")
