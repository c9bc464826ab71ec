package turbo

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/text"
)

// maxLabel bounds the search for a task's label: an npm name has at most 214 bytes.
const maxLabel = 300

var (
	runningLine = lazyre.New(`^Running (\S+(?:, \S+)*)( in \d+ packages?)?$`)
	tasksLine   = lazyre.New(`^Tasks: +(\d{1,9}) successful, (\d{1,9}) total$`)
	cachedLine  = lazyre.New(`^Cached: +(\d{1,9}) cached, \d+ total$`)
	// errorLine is turbo's word on a failed task, after the task's id or label.
	errorLine = lazyre.New(`^\s*(?:(?:ERROR|WARNING):?\s+)?command (?:finished with error|\(.*\) .* exited \(-?\d+\))`)
	// scriptFailed is how pnpm, npm and yarn say that a script did not end well.
	scriptFailed = lazyre.New(`^[\s\x{2009}]*\[?ELIFECYCLE\b|^npm (?:ERR!|error) Lifecycle script|^error Command failed with`)
)

// cacheLine opens a task's output, also that of a task which never starts.
type cacheLine struct {
	hit  bool
	hash string
}

// parseCacheLine reads "cache miss, executing 537ceff59d9412b1" and its like.
func parseCacheLine(line []byte) (cacheLine, bool) {
	const hashLength = 16
	if !text.HasPrefix(line, "cache ") {
		return cacheLine{}, false
	}
	status, action, _ := bytes.Cut(bytes.TrimSpace(line), []byte(", "))
	if !text.HasPrefix(action, "executing ") && !text.HasPrefix(action, "force executing ") &&
		!text.HasPrefix(action, "replaying ") && !text.HasPrefix(action, "suppressing ") {
		return cacheLine{}, false
	}
	hash := action[bytes.LastIndexByte(action, ' ')+1:]
	return cacheLine{hit: text.HasPrefix(status, "cache hit"), hash: string(hash)}, len(hash) == hashLength
}

// cutLabel splits "pkg:task: text" and "pkg#task: text". The label is not checked.
func cutLabel(line []byte) (label, rest []byte) {
	end := bytes.IndexByte(line[:min(len(line), maxLabel)], ' ')
	switch {
	case end < 0 && len(line) < maxLabel:
		// An editor has trimmed the space from a blank line.
		end = len(line)
	case end < 0:
		return nil, line
	}
	if end < 2 || line[end-1] != ':' {
		return nil, line
	}
	return line[:end-1], line[min(end+1, len(line)):]
}

// isLabel reports whether word has the shape "package:task". A package's name
// holds no colon, and a task's name may.
func isLabel(word []byte) bool {
	pkg, task, ok := bytes.Cut(word, []byte(":"))
	if !ok || len(pkg) == 0 || !isTaskName(task) {
		return false
	}
	if string(pkg) == evidence.RootPackage {
		return true
	}
	if pkg[0] == '@' {
		scope, name, _ := bytes.Cut(pkg[1:], []byte("/"))
		return isName(scope, "") && isName(name, "")
	}
	return isName(pkg, "")
}

// isTaskName tells a task from the line number in "file.go:12: message".
func isTaskName(word []byte) bool {
	return isName(word, ":/+@") && word[0] > '9' && word[0] != ':'
}

func isName(word []byte, extra string) bool {
	for _, b := range word {
		letter, digit, joiner := 'a' <= b|0x20 && b|0x20 <= 'z', '0' <= b && b <= '9', b == '-' || b == '_' || b == '.'
		if !letter && !digit && !joiner && strings.IndexByte(extra, b) < 0 {
			return false
		}
	}
	return len(word) > 0
}

// bullets are turbo's bullet, and what a change of encoding makes of it.
var bullets = []string{"• ", "? ", "\uFFFD ", "â€¢ ", "ΓÇó ", "ÔÇó "}

// cutBullet returns the text of a header line.
func cutBullet(line []byte) ([]byte, bool) {
	if line[0] < utf8.RuneSelf && line[0] != '?' {
		return nil, false
	}
	for _, bullet := range bullets {
		if text.HasPrefix(line, bullet) {
			return line[len(bullet):], true
		}
	}
	return nil, false
}

func splitList(list []byte) []string {
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == ',' || r == ' ' })
}

func trimIndent(line []byte) []byte {
	for len(line) > 0 && line[0] == ' ' {
		line = line[1:]
	}
	return line
}
