package rust

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.?tarpaulin\.toml`,
	Floors:   `fail-under-(?:lines|functions|regions)\b`,
	Rewrites: `\bINSTA_UPDATE["']?\s*[:=]\s*["']?(?:always|force|1)|\binsta (?:test\b.*--accept|accept)|\b(?:SNAPSHOTS|TRYBUILD|TRYCMD)["']?\s*[:=]\s*["']?overwrite`,
}
