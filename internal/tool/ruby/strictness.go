package ruby

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.simplecov|(?:spec|test|rails)_helper\.rb`,
	Floors:   `\bminimum_coverage(?:_by_file)?(?:[ (]line)?`,
	Forgives: `--failure-exit-code[= ]0|\bfail_on_error\s*=\s*false`,
}
