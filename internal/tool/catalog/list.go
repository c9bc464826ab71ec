package catalog

import (
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/common"
	"github.com/greenproof/greenproof/internal/tool/ctrf"
	"github.com/greenproof/greenproof/internal/tool/dart"
	"github.com/greenproof/greenproof/internal/tool/dotnet"
	"github.com/greenproof/greenproof/internal/tool/elixir"
	"github.com/greenproof/greenproof/internal/tool/golang"
	"github.com/greenproof/greenproof/internal/tool/js"
	"github.com/greenproof/greenproof/internal/tool/jvm"
	"github.com/greenproof/greenproof/internal/tool/native"
	"github.com/greenproof/greenproof/internal/tool/other"
	"github.com/greenproof/greenproof/internal/tool/php"
	"github.com/greenproof/greenproof/internal/tool/python"
	"github.com/greenproof/greenproof/internal/tool/ruby"
	"github.com/greenproof/greenproof/internal/tool/rust"
	"github.com/greenproof/greenproof/internal/tool/swift"
	"github.com/greenproof/greenproof/internal/tool/tap"
)

// Ecosystems is the one list. Where two claim the same name, the earlier one has it.
var Ecosystems = []tool.Ecosystem{
	js.Ecosystem,
	python.Ecosystem,
	golang.Ecosystem,
	rust.Ecosystem,
	ruby.Ecosystem,
	jvm.Ecosystem,
	dotnet.Ecosystem,
	php.Ecosystem,
	elixir.Ecosystem,
	native.Ecosystem,
	swift.Ecosystem,
	dart.Ecosystem,
	tap.Ecosystem,
	ctrf.Ecosystem,
	other.Ecosystem,
	common.Ecosystem,
}
