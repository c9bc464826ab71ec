package python

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:     `\.coveragerc|noxfile\.py`,
	Floors:    `fail[-_]under\b`,
	Rewrites:  `--snapshot-update\b|--force-regen\b|--regen-all\b|--inline-snapshot[= ]\S*fix|--update-goldens?\b`,
	Forgives:  `--assert[= ]plain.*\s-O\b|\bpython[\d.]* -OO? -m unittest|\bignore_outcome\s*=\s*[tT]rue`,
	Snapshots: `\.ambr$`, Entries: `^# name: `,
}
