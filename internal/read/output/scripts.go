package output

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/jsreport"
	"github.com/greenproof/greenproof/internal/read/repeats"
)

// maxBanners bounds the memory that a log of nothing but banners can take.
const maxBanners = 20_000

// scripts reads the lines of programs that ran one after another. A banner does
// not end a runner, because tests start package scripts too.
type scripts struct {
	origin  evidence.Origin
	budget  *console.Budget
	stream  *console.Stream
	reports evidence.Set
	banners []banner
}

func (s *scripts) Feed(line []byte, number int) {
	switch {
	case startsWith(line, "> ") || startsWith(line, "::group::"):
		if b, ok := parseBanner(line); ok && len(s.banners) < maxBanners {
			b.line = number
			s.banners = append(s.banners, b)
		}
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

func (s *scripts) Close() evidence.Set {
	set := s.reports
	if s.stream != nil {
		set.Take(evidence.Set{Executions: s.stream.Close()})
		s.stream = nil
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
	set.Executions = repeats.Fold(set.Executions)
	return set
}
