package prove

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// place matches a file and a line number, as stack traces print them.
var place = lazyre.New(`([^\s"'():]+\.\w+)(?::|", line )(\d+)`)

// maxCitedFiles bounds the search for the files that a flood of stack traces names.
const maxCitedFiles = 500

// citedLine is a line of the project's own code that a stack trace points at.
type citedLine struct{ file, text string }

// citedLines reads them from the sandbox, which must still be as the command left it.
func (p *prover) citedLines(output iter.Seq[string]) (cited []citedLine) {
	numbers := map[string]map[int]bool{}
	for line := range output {
		for _, match := range place.FindAllStringSubmatch(line, -1) {
			if numbers[match[1]] == nil && len(numbers) < maxCitedFiles {
				numbers[match[1]] = map[int]bool{}
			}
			if number, err := strconv.Atoi(match[2]); err == nil && numbers[match[1]] != nil {
				numbers[match[1]][number] = true
			}
		}
	}
	for name, wanted := range numbers {
		for _, file := range p.filesNamed(name) {
			// What cannot be read points at nothing.
			content, _ := os.ReadFile(p.box.place(file))
			for i, text := range strings.Split(string(content), "\n") {
				if wanted[i+1] {
					cited = append(cited, citedLine{file, text})
				}
			}
		}
	}
	return cited
}

// filesNamed returns the project's files that a trace may mean. It may name one from any folder above it.
func (p *prover) filesNamed(name string) []string {
	if _, installed := installedFolder(name); installed || !catalog.IsSource(name) {
		return nil
	}
	if _, inside, found := strings.Cut(name, filepath.ToSlash(p.box.root)+"/"); found {
		return []string{inside}
	}
	name = strings.TrimLeft(name, "./")
	all := slices.AppendSeq(slices.Clone(p.carried), maps.Keys(p.base.Files))
	return list.Filter(all, func(file string) bool { return file == name || strings.HasSuffix(file, "/"+name) })
}
