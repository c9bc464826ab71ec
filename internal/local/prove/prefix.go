package prove

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/render"
)

// redPrefix starts every line of the red half.
const redPrefix = output.RedMark + " "

// maxLine is the length at which a line that does not end is shown anyway.
const maxLine = 64 << 10

// prefixer writes whole lines, each behind redPrefix and without the carriage
// returns, escapes and workflow commands by which text could get in front of it.
type prefixer struct {
	out  io.Writer
	held []byte
}

func newPrefixer(out io.Writer) *prefixer { return &prefixer{out: out} }

func (p *prefixer) Write(data []byte) (int, error) {
	p.held = append(p.held, data...)
	if len(p.held) > maxLine && !bytes.Contains(data, []byte("\n")) {
		return len(data), p.Close()
	}
	return len(data), p.show(bytes.LastIndexByte(p.held, '\n') + 1)
}

// Close shows the last line.
func (p *prefixer) Close() error { return p.show(len(p.held)) }

func (p *prefixer) show(n int) error {
	var shown strings.Builder
	for line := range bytes.Lines(p.held[:n]) {
		plain := strings.ReplaceAll(string(text.StripEscapes(bytes.TrimRight(line, "\r\n"))), "\t", "    ")
		shown.WriteString(render.Inert(redPrefix+plain) + "\n")
	}
	p.held = append(p.held[:0], p.held[n:]...)
	if n == 0 {
		return nil
	}
	_, err := io.WriteString(p.out, shown.String())
	return err
}

// withoutJobFiles keeps the red half's failures out of a job's summary and outputs.
func withoutJobFiles(environ []string) []string {
	environ = slices.Clone(environ)
	for i, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); name == "GITHUB_STEP_SUMMARY" || name == "GITHUB_OUTPUT" {
			environ[i] = name + "=" + os.DevNull
		}
	}
	return environ
}
