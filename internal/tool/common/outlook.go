package common

import "github.com/greenproof/greenproof/internal/tool"

var outlook = tool.Outlook{
	Recipes: []tool.Recipe{
		{Programs: "make gmake", Files: "GNUmakefile Makefile makefile", Scripts: ruleScripts},
		{Programs: "just", Files: "justfile Justfile .justfile", Scripts: ruleScripts},
		{Programs: "task", Files: "Taskfile.yml Taskfile.yaml"},
		{Programs: "mise", Files: "mise.toml .mise.toml tasks.toml"},
		{Programs: "pixi", Files: "pixi.toml pyproject.toml"},
	},
	Reports:  `junit|ctrf|(?:test|result|report).*\.xml`,
	Coverage: `\blcov\b[^-]|\.lcov$|cobertura|clover|\bcover(?:age)?[\w*-]*(?:\.(?:xml|json|out|txt)|/?$)`,
}
