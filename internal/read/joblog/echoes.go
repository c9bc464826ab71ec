package joblog

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/purpose"
)

// echoes holds the result-like text that a script has in it. A line of output
// with that text was printed by the script, not by a runner.
type echoes struct {
	literals []string
	// longest is the length of the longest literal.
	longest int
	// templates are texts whose numbers the script fills in.
	templates []*regexp.Regexp
}

const (
	maxEchoes = 50
	// longestEcho is above any runner's summary line.
	longestEcho = 400
)

var (
	resultWord = lazyre.New(`(?i)pass|fail|successful|\bok\b|\btests?\b|collected`)
	// blank is where a script fills in a value.
	blank = lazyre.New(`\$\{[^}]*\}|\$\([^)]*\)+|\$\w+|%[\d.]*[dsif]`)
	// spelledColour is a colour code as a script writes it.
	spelledColour = lazyre.New(`\\(?:033|e|x1[bB]|u001[bB])\[[0-9;]*m`)
	searches      = lazyre.New(`(?i)\b(?:e?grep|rg|awk|sed|select-string|findstr)\b|=~|-match\b`)
	unescape      = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`)
)

func echoesOf(source string, script purpose.Script) echoes {
	var e echoes
	// The raw text covers here-documents and an interpreter's inline program.
	for line := range strings.Lines(source) {
		if !searches.MatchString(line) && !strings.HasPrefix(strings.TrimSpace(line), "# ") || strings.HasPrefix(line, "# pass") {
			e.addLiteral(unescape.Replace(spelledColour.ReplaceAllString(line, "")))
		}
	}
	for _, c := range script.Commands {
		if name := programOf(c); name != "echo" && name != "printf" && !strings.HasPrefix(name, "write-") {
			continue
		}
		words := slices.DeleteFunc(slices.Clone(c.Program[1:]), func(arg string) bool { return arg == "-e" || arg == "-n" || arg == "--" })
		if programOf(c) != "printf" {
			words = []string{strings.Join(words, " ")}
		}
		for line := range strings.Lines(unescape.Replace(spelledColour.ReplaceAllString(strings.Join(words, "\n"), ""))) {
			e.addLiteral(line)
			e.addTemplate(strings.Trim(line, "\" \n"))
		}
	}
	return e
}

func (e *echoes) addLiteral(line string) {
	if len(e.literals) < maxEchoes && resultWord.MatchString(line) {
		e.literals, e.longest = append(e.literals, line), max(e.longest, len(line))
	}
}

func (e *echoes) addTemplate(line string) {
	parts := blank.Split(line, -1)
	if len(parts) < 2 || len(e.templates) >= maxEchoes || !resultWord.MatchString(strings.Join(parts, " ")) {
		return
	}
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	if template, err := regexp.Compile(`^` + strings.Join(parts, `[\d.]+(?:m?s)?`) + `$`); err == nil {
		e.templates = append(e.templates, template)
	}
}

// with keeps the newest of both.
func (e *echoes) with(other echoes) echoes {
	if len(other.literals)+len(other.templates) == 0 {
		return *e
	}
	literals, templates := slices.Concat(e.literals, other.literals), slices.Concat(e.templates, other.templates)
	return echoes{
		literals: literals[max(0, len(literals)-maxEchoes):], longest: max(e.longest, other.longest),
		templates: templates[max(0, len(templates)-maxEchoes):],
	}
}

func (e *echoes) matches(line []byte) bool {
	// Only a line with space around it can be longer than the literal that holds it.
	fits := len(line) <= e.longest || e.longest > 0 && (line[0] <= ' ' || line[len(line)-1] <= ' ')
	return (fits || len(e.templates) > 0) && len(line) <= longestEcho && e.search(line)
}

func (e *echoes) search(line []byte) bool {
	const shortestCount, shortestBanner = len("# pass 1"), len("= test session starts =")
	// A runner's "OK" or "PASS" stands, even if the script says the same.
	line = bytes.TrimSpace(line)
	if len(line) < shortestCount || len(line) < shortestBanner && !bytes.ContainsAny(line, "0123456789") {
		return false
	}
	for _, literal := range e.literals {
		if len(literal) >= len(line) && strings.Contains(literal, string(line)) {
			return true
		}
	}
	for _, template := range e.templates {
		if template.Match(line) {
			return true
		}
	}
	return false
}
