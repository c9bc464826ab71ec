// Package php knows PHP, Composer and their test runners.
package php

import (
	"github.com/greenproof/greenproof/internal/tool"
)

// Ecosystem holds what is known of them.
var Ecosystem = tool.Ecosystem{
	Languages: []*tool.Language{{Extensions: ".php", Interpreters: "php"}},
	Programs:  []*tool.Program{{Names: "phpunit pest", Tests: tool.Always}, {Names: "composer", Targets: tool.Targets}},
	Files:     tool.Files{Manifests: "composer.json", Suites: ".php .phpt"},
	Prose:     tool.Prose{Commands: "phpunit"},
}
