package common

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `\.?codecov\.ya?ml|[jJ]ustfile|Taskfile\.ya?ml|.*cover.*\.sh|action\.ya?ml`,
	Floors:   `(?i:\b\w*cov(?:erage)?[_-](?:threshold|floor|min(?:imum)?)|\bmin(?:imum)?[_-]cov(?:erage)?\w*)|^\s*target\b`,
	Waives:   `^informational:\s*(?:true|yes)`,
	Rewrites: `\b(?:UPDATE_(?:SNAP|GOLDEN|EXPECT)\w*|(?:SNAPSHOTS?|GOLDEN)_UPDATE)["']?\s*[:=]\s*["']?(?:1|true|yes|all)`,
	Snapshots: `\.(?:golden|snap|snapshot|approved|verified|expected)(?:\.\w+)?$|(?:^|/)(?:__snapshots__|golden|goldens)/|(?:tests?|spec|testdata)/(?:.*/)?(?:snapshots|expected)/|` +
		`(?:^|/)(?:testdata|fixtures)/(?:.*[/._-])?(?:expected|want|out|output)(?:\.\w+)?$`,
}
