package common

import (
	"github.com/greenproof/greenproof/internal/read/coverage"
	"github.com/greenproof/greenproof/internal/tool"
)

var measuring = tool.Measuring{
	Reports:   []coverage.Format{coverage.LCOV, coverage.Cobertura, coverage.Clover},
	Artifacts: "lcov cobertura clover",
	Generated: `.*[._-](?:pb|gen|generated)\.\w+`,
}
