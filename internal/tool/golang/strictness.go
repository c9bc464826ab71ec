package golang

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.testcoverage\.ya?ml`,
	Floors:   `\bthreshold-(?:file|package|total)\b|^(?:file|package|total)\b`,
	Rewrites: `\b(?:go test|gotestsum)\s(?:[^&|;]*\s)?--?update(?:-golden)?(?:$|[\s"']|=true)`,
}
