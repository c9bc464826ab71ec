package golang

import (
	"cmp"
	"go/version"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// dialect covers gotestsum, which writes the Go version, and go-junit-report, which does not.
var dialect = &junit.Dialect{
	Property: func(t *junit.Tag) junit.Remark {
		if string(t.Raw("name")) != "go.version" {
			return junit.Remark{}
		}
		// From Go 1.24 on a failed build is a failed case, so that gotestsum's errors add only noise.
		release, _, _ := strings.Cut(t.Get("value"), " ")
		return junit.Remark{Package: true, ErrorsAreNoise: version.Compare(release, "go1.24") >= 0}
	},
	FirstCase: func(suite string, t *junit.Tag) junit.Remark {
		return junit.Remark{Package: strings.Contains(suite, "/") && string(t.Raw("classname")) == suite && caseName.Match(t.Raw("name"))}
	},
	DeclaresMore: true,
	Message:      reportedMessage,
}

var (
	caseName   = lazyre.New(`^(?:Test|Example|Fuzz|Benchmark)\S*$`)
	loggedLine = lazyre.New(`(?m)^\s*\S+\.go:\d+: ?(.*)$`)
)

// reportedMessage picks from a test's whole output. A skip logs its reason last.
func reportedMessage(r junit.Result) string {
	printed := cmp.Or(r.Text(), r.Message)
	lines := loggedLine.FindAllStringSubmatch(printed, -1)
	switch {
	case len(lines) == 0 && r.Outcome.Bad():
		return printed
	case len(lines) == 0:
		return ""
	case r.Outcome.Bad():
		return lines[0][0]
	}
	return lines[len(lines)-1][1]
}
