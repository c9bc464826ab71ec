package output

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/jsreport"
	"github.com/greenproof/greenproof/internal/read/runner"
	"github.com/greenproof/greenproof/internal/shell"
)

var (
	// npmBanner is "> name@1.0.0 test /dir". npm itself leaves out the folder.
	npmBanner = regexp.MustCompile(`^> (@?[^\s@]+)@\S* (\S+)(?: +((?:/|[A-Za-z]:).*?))?\s*$`)
	// nxHeading is "> nx run name:test [local cache]", or lerna's "> name:test".
	nxHeading = regexp.MustCompile(`^(?:::group::\S+ )?> (?:nx run )?(@?[\w./-]+):([\w:-]+)(?: --.*?)?( +\[[^\]]*cache[^\]]*\])?\s*$`)
)

// maxBanners bounds the memory that a log of nothing but banners can take.
const maxBanners = 20_000

// scripts reads the lines of programs that ran one after another. A banner does
// not end a runner, because tests start package scripts too.
type scripts struct {
	origin  evidence.Origin
	budget  *runner.Budget
	stream  *runner.Stream
	reports evidence.Set
	banners []banner
}

// banner says which package's script the lines below it come from.
type banner struct {
	line             int
	pkg, script, dir string
	// task is set for a heading of nx, which holds for all that the task prints.
	task, replayed bool
}

func (s *scripts) Feed(line []byte, number int) {
	switch {
	case startsWith(line, "> ") || startsWith(line, "::group::"):
		s.noteBanner(line, number)
	case startsWith(line, `{"num`) && jsreport.Sniff(line):
		// A report that was too long for one line is lost, but it is no broken file.
		at := s.origin
		at.Line = number
		s.reports.Add(evidence.Set{Executions: jsreport.Read(at, bytes.NewReader(line)).Executions})
		return
	}
	if s.stream == nil {
		s.stream = s.budget.NewStream(s.origin)
	}
	s.stream.Feed(line, number)
}

func (s *scripts) noteBanner(line []byte, number int) {
	if len(s.banners) >= maxBanners || len(line) > 1024 {
		return
	}
	if match := npmBanner.FindSubmatch(line); match != nil {
		dir := strings.ReplaceAll(string(match[3]), `\`, "/")
		s.banners = append(s.banners, banner{line: number, pkg: string(match[1]), script: string(match[2]), dir: dir})
	} else if match := nxHeading.FindSubmatch(line); match != nil {
		s.banners = append(s.banners, banner{
			line: number, pkg: string(match[1]), script: string(match[2]), task: true, replayed: len(match[3]) > 0,
		})
	}
}

func (s *scripts) Close() evidence.Set {
	set := s.reports
	if s.stream != nil {
		set.Executions = append(set.Executions, s.stream.Close()...)
	}
	slices.SortStableFunc(set.Executions, func(a, b evidence.Execution) int { return a.Origin.Line - b.Origin.Line })
	var task banner
	for i := range set.Executions {
		e := &set.Executions[i]
		// A script's banner speaks only for the next runner: nothing marks its end.
		var script banner
		for ; len(s.banners) > 0 && s.banners[0].line <= e.Origin.Line; s.banners = s.banners[1:] {
			if script = s.banners[0]; script.task {
				task = script
			}
		}
		if task.task {
			e.Task, e.Replayed = task.pkg+"#"+task.script, e.Replayed || task.replayed
		}
		if script.describes(*e) {
			e.Package, e.Dir = cmp.Or(e.Package, script.pkg), cmp.Or(e.Dir, script.dir)
		}
	}
	return set
}

func (b banner) describes(e evidence.Execution) bool {
	isJavaScript := slices.Contains([]evidence.Runner{evidence.Vitest, evidence.Jest, evidence.Mocha, evidence.NodeTest}, e.Runner)
	movedAway := e.Dir != "" && b.dir != "" && !strings.EqualFold(strings.TrimSuffix(e.Dir, "/"), b.dir)
	return isJavaScript && shell.IsTestName(b.script) && !movedAway
}
