package python

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.coveragerc|noxfile\.py`,
	Floors:   `fail[-_]under\b`,
	Waives:   `fail-under.*\s--no-cov(?:\s|$)`,
	Rewrites: `--snapshot-update\b|--force-regen\b|--regen-all\b|--inline-snapshot[= ]\S*fix|--update-goldens?\b`,
	Forgives: `\bpython[\d.]* -OO? -m (?:unittest|pytest.*--assert[= ]plain)|\bignore_outcome\s*=\s*[tT]rue|` +
		`\.outcome = ["']passed|\.exitstatus = (?:0|[\w.]*OK)\b|\.force_result\(None\)`,
	Snapshots: `\.ambr$`, Entries: `^# name: `,
}
