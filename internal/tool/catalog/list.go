package catalog

import (
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/common"
	"github.com/greenproof/greenproof/internal/tool/golang"
	"github.com/greenproof/greenproof/internal/tool/js"
	"github.com/greenproof/greenproof/internal/tool/other"
	"github.com/greenproof/greenproof/internal/tool/python"
	"github.com/greenproof/greenproof/internal/tool/ruby"
	"github.com/greenproof/greenproof/internal/tool/rust"
)

// Ecosystems is the one list. Where two claim the same name, the earlier one has it.
var Ecosystems = []tool.Ecosystem{
	js.Ecosystem,
	python.Ecosystem,
	golang.Ecosystem,
	rust.Ecosystem,
	ruby.Ecosystem,
	other.Ecosystem,
	common.Ecosystem,
}
