package js

import (
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool"
)

var nodeRunner = &tool.Runner{
	Name: NodeTest, Language: Language, Logs: []*console.Format{nodeTAPLog, nodeSpecLog}, JUnit: nodeDialect,
	Imports: "node:test", Subtests: tool.Nested,
}
