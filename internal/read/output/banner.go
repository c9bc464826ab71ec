package output

import (
	"bytes"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/shell"
)

// banner says which package's script the lines below it come from.
type banner struct {
	line             int
	pkg, script, dir string
	// task is set for a heading of nx, which holds for all that the task prints.
	task, replayed bool
}

// parseBanner reads "> name@1.0.0 test /dir", in which npm leaves out the folder,
// "> nx run name:test [local cache]", and lerna's "> name:test".
func parseBanner(line []byte) (banner, bool) {
	const longest = 512
	if title, ok := bytes.CutPrefix(line, []byte("::group::")); ok {
		_, line, _ = bytes.Cut(title, []byte(" "))
	}
	line, ok := bytes.CutPrefix(line, []byte("> "))
	if !ok || len(line) < 3 || len(line) > longest {
		return banner{}, false
	}
	line, isNx := bytes.CutPrefix(line, []byte("nx run "))
	name, rest, _ := bytes.Cut(line, []byte(" "))
	rest = bytes.TrimSpace(rest)
	if at := bytes.LastIndexByte(name, '@'); at > 0 && len(rest) > 0 {
		script, folder, _ := strings.Cut(string(rest), " ")
		dir := strings.ReplaceAll(folder, `\`, "/")
		return banner{pkg: string(name[:at]), script: script, dir: dir}, dir == "" || evidence.IsAbs(dir)
	}
	pkg, script, _ := bytes.Cut(name, []byte(":"))
	replayed := bytes.HasSuffix(rest, []byte("]")) && bytes.Contains(rest, []byte("cache"))
	// npm prints "> test:unit" for a package without a name.
	if len(pkg) == 0 || len(script) == 0 || wordEnd(name, 0) < len(name) || len(rest) > 0 && !isNx && !replayed ||
		!isNx && shell.IsTestName(string(pkg)) && pkg[0] != '@' {
		return banner{}, false
	}
	return banner{pkg: string(pkg), script: string(script), task: true, replayed: replayed}, true
}

func (b banner) describes(e evidence.Execution) bool {
	isJavaScript := slices.Contains([]evidence.Runner{evidence.Vitest, evidence.Jest, evidence.Mocha, evidence.NodeTest}, e.Runner)
	movedAway := e.Dir != "" && b.dir != "" && !strings.EqualFold(strings.TrimSuffix(e.Dir, "/"), b.dir)
	return isJavaScript && shell.IsTestName(b.script) && !movedAway
}
