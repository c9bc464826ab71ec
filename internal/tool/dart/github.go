package dart

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

const groupStart = "::group::"

var githubLog = &console.Format{
	Cues: []console.Cue{
		console.Starting(groupStart), console.Starting("✅ "), console.Starting("❎ ", "⏭️ ").Ending("d)"),
		console.Starting("🎉 ", "::error::").Ending("d."),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &github{out: out, awaiting: -1} },
}

var githubTotals = lazyre.New(`^(?:🎉 |::error::)(\d+) tests? passed(?:, (\d+) failed)?(?:, (\d+) skipped)?\.$`)

// github reads the reporter that is the default on GitHub. Many scripts print "✅ done"
// too, so such lines count only once something else shows that they are the runner's.
type github struct {
	out  *console.Sink
	open *results
	// awaiting is the place in Tests of the test whose message is the next line, or -1.
	awaiting int
}

func (g *github) Feed(l *console.Line) bool {
	awaiting := g.awaiting
	g.awaiting = -1
	switch {
	case l.Starts("🎉 ") || l.Starts("::error::"):
		return g.conclude(l)
	case l.Is(groupStart + "✅ Passing tests"), l.Is(groupStart + "⏭️ Skipped tests"):
		g.run(l).Headed = true
		return true
	case (l.Starts(groupStart) || l.Text[0] == "✅"[0]) && g.result(l):
		return g.open.Headed
	case awaiting >= 0 && l.Starts("Retry: "):
		g.awaiting = awaiting
	case awaiting >= 0 && !l.Starts("::"):
		g.open.Tests[awaiting].Message = console.Keep(strings.TrimPrefix(l.String(), "Skip: "))
	}
	return false
}

func (g *github) run(l *console.Line) *results {
	if g.open == nil {
		g.open = newResults(g.out, l.Place)
	}
	return g.open
}

func (g *github) result(l *console.Line) bool {
	text, grouped := strings.CutPrefix(l.String(), groupStart)
	symbol, description, _ := strings.Cut(text, " ")
	outcome, marked := evidence.Passed, symbol == "✅"
	switch symbol {
	case "❎", "⏭️":
		description, marked = strings.CutSuffix(description, " (skipped)")
		outcome = evidence.Skipped
	case "❌":
		description, marked = strings.CutSuffix(strings.Replace(description, " after test completion)", ")", 1), " (failed)")
		outcome, marked = evidence.Failed, marked && grouped
	}
	if !marked || description == "" {
		return false
	}
	r := g.run(l)
	if namesFile := strings.Contains(description, "_test.dart: "); namesFile && !r.Headed {
		// What came before was another program's.
		g.open = nil
		r = g.run(l)
		r.Headed = true
	}
	if i := r.record(description, outcome); outcome != evidence.Passed {
		g.awaiting = i
	}
	return true
}

func (g *github) conclude(l *console.Line) bool {
	match := githubTotals.FindStringSubmatch(l.String())
	if match == nil || g.open == nil && !l.Is("🎉 0 tests passed.") {
		return false
	}
	r := g.run(l)
	r.conclude(console.LeadingNumber(match[1]), console.LeadingNumber(match[3]), console.LeadingNumber(match[2]))
	r.End(l.Place)
	g.out.Add(r.Run)
	g.open = nil
	return true
}

func (g *github) Idle() bool { return g.awaiting < 0 }

func (g *github) Close() {
	if r := g.open; r != nil && r.Headed {
		r.Counts = r.NamedCounts()
		r.CutOff()
		g.out.Add(r.Run)
	}
}
