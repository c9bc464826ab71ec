package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/repeats"
	"github.com/greenproof/greenproof/internal/read/text"
)

// Notice is a single line in which a tool tells of the runners after it, or of a whole run.
type Notice struct {
	Start string
	// One of these is set. Each reports false for a line that only starts alike.
	Banner func(line []byte) (Banner, bool)
	Report func(at evidence.Origin, line []byte) ([]evidence.Execution, bool)
}

// Banner says which package's script the lines below it come from.
type Banner struct {
	Package, Script, Dir string
	// Runners are those that the script may start for its own package.
	Runners []evidence.Runner

	line int
}

func (b Banner) describes(e evidence.Execution) bool {
	movedAway := e.Dir != "" && b.Dir != "" && !strings.EqualFold(strings.TrimSuffix(e.Dir, "/"), b.Dir)
	return slices.Contains(b.Runners, e.Runner) && !movedAway
}

// maxBanners bounds the memory that a log of nothing but banners can take.
const maxBanners = 20_000

// scripts reads the lines of programs that ran one after another. A banner does
// not end a runner, because tests start package scripts too.
type scripts struct {
	origin  evidence.Origin
	log     *Log
	stream  *console.Stream
	reports evidence.Set
	banners []Banner
	symbols text.Ungarbler
}

func (s *scripts) Feed(line []byte, number int) {
	if len(line) > 0 && s.log.notices[line[0]] != nil && s.takeNotice(line, number) {
		return
	}
	if s.stream == nil {
		s.stream = s.log.runners.NewStream(s.origin, &s.log.budget)
		s.stream.Shared = s.log.shared
	}
	if s.symbols.MayBeGarbled(line) {
		line = s.symbols.Line(line)
	}
	s.stream.Feed(line, number)
}

// takeNotice reports whether the line was a whole report, which no runner's reader need see.
func (s *scripts) takeNotice(line []byte, number int) bool {
	for _, notice := range s.log.notices[line[0]] {
		switch {
		case !text.HasPrefix(line, notice.Start):
		case notice.Banner != nil:
			if b, ok := notice.Banner(line); ok && len(s.banners) < maxBanners {
				b.line = number
				s.banners = append(s.banners, b)
			}
		default:
			at := s.origin
			at.Line = number
			if executions, ok := notice.Report(at, line); ok {
				s.reports.Executions = append(s.reports.Executions, executions...)
				return true
			}
		}
	}
	return false
}

func (s *scripts) Close() evidence.Set {
	set := s.reports
	if s.stream != nil {
		set.Take(evidence.Set{Executions: s.stream.Close(), TaskRuns: s.stream.TaskRuns(), Coverage: s.stream.Coverage()})
		s.stream = nil
	}
	slices.SortStableFunc(set.Executions, func(a, b evidence.Execution) int { return a.Origin.Line - b.Origin.Line })
	for i := range set.Executions {
		e := &set.Executions[i]
		// A script's banner speaks only for the next runner: nothing marks its end.
		var script Banner
		for ; len(s.banners) > 0 && s.banners[0].line <= e.Origin.Line; s.banners = s.banners[1:] {
			script = s.banners[0]
		}
		if script.describes(*e) {
			e.Package, e.Dir = cmp.Or(e.Package, script.Package), cmp.Or(e.Dir, script.Dir)
		}
	}
	set.Executions = repeats.Fold(set.Executions)
	return set
}
