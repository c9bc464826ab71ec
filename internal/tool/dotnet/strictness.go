package dotnet

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `.*Tests?\.[cf]sproj|Directory\.Build\.props`,
	Floors:   `(?:p:|<)Threshold\b|--threshold\b`,
	Forgives: `--ignore-exit-code[= ]["']?(?:\d+;)*2\b`,
}
