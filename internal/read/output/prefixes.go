package output

import (
	"bytes"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// style is one tool's way of marking whose line it is.
type style uint8

const (
	noPrefix style = iota
	// pnpmStyle is "packages/api test: text".
	pnpmStyle
	// lernaStyle is "@demo/api: text", from lerna and nx.
	lernaStyle
	// bracketStyle is "[@demo/api]: text" from yarn, and "[0] text" from concurrently and npm-run-all.
	bracketStyle
	// composeStyle is "api-1  | text".
	composeStyle
	// buildKitStyle is "#12 3.456 text".
	buildKitStyle
)

// maxPrefix bounds the search for the end of a prefix.
const maxPrefix = 160

// cutPrefix returns what may be a prefix and the text after it. It goes by
// shape alone, and runs on every line.
func cutPrefix(line []byte) (s style, name, rest []byte) {
	if len(line) < 3 || line[0] == ' ' {
		return noPrefix, nil, line
	}
	switch line[0] {
	case '#':
		return cutBuildKit(line)
	case '[':
		return cutBracket(line)
	}
	if !nameBytes[line[0]] || line[0] == '-' || !mayHavePrefix(line) {
		return noPrefix, nil, line
	}
	end := wordEnd(line, 0)
	switch {
	case end == len(line) && line[end-1] != ':' || end < len(line) && line[end] != ' ':
		return noPrefix, nil, line
	case line[end-1] == ':':
		// A name with a colon in it is turbo's label.
		if bytes.IndexByte(line[:end-1], ':') >= 0 {
			return noPrefix, nil, line
		}
		return lernaStyle, line[:end-1], after(line, end)
	}
	next := end
	for next < len(line) && line[next] == ' ' {
		next++
	}
	if next < len(line) && line[next] == '|' && (next+1 == len(line) || line[next+1] == ' ') {
		return composeStyle, line[:end], after(line, next+1)
	}
	if second := wordEnd(line, next); next == end+1 && second > next+1 {
		if line[second-1] == ':' && (second == len(line) || line[second] == ' ') {
			return pnpmStyle, line[:second-1], after(line, second)
		}
		if startsWith(line[second:], "$ ") {
			return pnpmStyle, line[:second], line[second:]
		}
	}
	return noPrefix, nil, line
}

// mayHavePrefix looks at just the bytes around the first two spaces.
func mayHavePrefix(line []byte) bool {
	first := bytes.IndexByte(line, ' ')
	if first < 0 || line[first-1] == ':' || first+1 == len(line) {
		return true
	}
	second := line[first+1:]
	if second[0] == ' ' || second[0] == '|' {
		return bytes.IndexByte(second, '|') >= 0
	}
	if end := bytes.IndexByte(second, ' '); end >= 0 {
		second = second[:end]
	}
	last := second[len(second)-1]
	return last == ':' || last == '$'
}

var nameBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || strings.IndexByte(`@/\._-:`, byte(b)) >= 0
	}
	return table
}()

func wordEnd(line []byte, at int) int {
	line = line[:min(len(line), maxPrefix)]
	for uint(at) < uint(len(line)) && nameBytes[line[at]] {
		at++
	}
	return at
}

// after returns what follows the space at this position.
func after(line []byte, space int) []byte { return line[min(space+1, len(line)):] }

func cutBuildKit(line []byte) (style, []byte, []byte) {
	name, rest, _ := bytes.Cut(line, []byte(" "))
	seconds, rest, _ := bytes.Cut(rest, []byte(" "))
	if !isNumber(name[1:]) || !isNumber(seconds) {
		return noPrefix, nil, line
	}
	return buildKitStyle, name, rest
}

func isNumber(word []byte) bool {
	for _, b := range word {
		if b != '.' && (b < '0' || b > '9') {
			return false
		}
	}
	return len(word) > 0
}

func cutBracket(line []byte) (style, []byte, []byte) {
	end := bytes.IndexByte(line[:min(len(line), maxPrefix)], ']')
	if end < 2 {
		return noPrefix, nil, line
	}
	name, rest := bytes.TrimRight(line[1:end], " "), bytes.TrimPrefix(line[end+1:], []byte(":"))
	// act prints "[CI/test]   | text".
	if text, ok := bytes.CutPrefix(rest, []byte("   |")); ok {
		return bracketStyle, name, after(text, 0)
	}
	isClock := len(name) > 2 && isNumber(name[:2])
	if len(name) == 0 || isClock || wordEnd(name, 0) < len(name) || len(rest) > 0 && rest[0] != ' ' {
		return noPrefix, nil, line
	}
	return bracketStyle, name, after(rest, 0)
}

var composeReplica = lazyre.New(`[a-z][-_]\d+$`)

// announces reports whether this first line shows that the prefix is a tool's,
// and not a program's own way to begin a line.
func (s style) announces(name, rest []byte) bool {
	switch s {
	case pnpmStyle:
		return startsWith(rest, "$ ")
	case lernaStyle:
		_, isBanner := parseBanner(rest)
		return isBanner || startsWith(rest, "yarn run v")
	case bracketStyle:
		return string(rest) == "Process started"
	case composeStyle:
		return composeReplica.Match(name)
	default:
		return s == buildKitStyle
	}
}

// plausible reports whether a prefix is worth following although nothing announced it.
func (s style) plausible(name, rest []byte) bool {
	switch s {
	case pnpmStyle:
		dir := name[:bytes.IndexByte(name, ' ')]
		return bytes.IndexByte(dir, '/') >= 0 || bytes.IndexByte(dir, '\\') >= 0
	case lernaStyle:
		return len(name) > 0 && name[0] == '@' || startsWith(rest, "$ ") || startsWith(rest, "> ")
	default:
		return true
	}
}
