package php

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Floors: `--min(?:-msi|-covered-msi)?\b`,
}
