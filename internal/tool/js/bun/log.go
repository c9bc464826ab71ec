package bun

import (
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

const banner = "bun test v"

var logFormat = &console.Format{
	Cues: []console.Cue{console.Starting(banner), console.Starting("(pass) "), console.Starting("(fail) ")},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

// reader reads what "bun test" prints, plain, in colour or as dots.
type reader struct {
	out  *console.Sink
	open *run
	// unheaded is where the newest run ended that had no banner.
	unheaded int
}

type run struct {
	*console.Run
	// listed counts the result lines, and latest is the position of the newest.
	listed evidence.Counts
	latest int
	// file is the newest heading, and message the newest error under it.
	file, message string
	// recapping is set once a long run has begun to list its skips and failures again.
	recapping bool
	// totals holds the lines from "5 pass" on.
	totals console.Tally
}

func (b *reader) Feed(l *console.Line) bool {
	if r := b.open; r != nil && !r.Headed && l.Seq > r.latest+listing.Nearby {
		b.Close()
	}
	switch {
	case l.Starts(banner) && len(l.Text) > len(banner) && console.IsDigit(l.Text[len(banner)]):
		b.start(l)
		return true
	case b.open == nil && l.Indent == 0 && (l.Starts("(pass) ") || l.Starts("(fail) ")):
		b.open = &run{Run: listing.Begin(b.out, Name, l.Place)}
	case b.open == nil:
		return false
	}
	if l.Indent > 1 {
		return false
	}
	if b.open.ends(l) {
		b.open.End(l.Place)
		b.out.Add(b.open.Run)
		if !b.open.Headed {
			b.unheaded = l.Seq
		}
		b.open = nil
		return true
	}
	return b.open.take(l)
}

// start takes the banner. That goes to stdout and all else to stderr, so a log may have it late or not at all.
func (b *reader) start(l *console.Line) {
	switch {
	case b.open != nil && !b.open.Headed:
	case b.unheaded > 0 && b.unheaded == l.Seq-1:
		b.open = &run{Run: listing.Begin(b.out, Name, l.Place), latest: l.Seq}
		return
	default:
		b.Close()
		b.open = &run{Run: listing.Begin(b.out, Name, l.Place)}
	}
	b.open.Headed = true
}

func (r *run) take(l *console.Line) bool {
	switch {
	case console.IsDigit(l.Text[0]):
		return r.total(l)
	case l.Indent > 0:
		return false
	case l.Starts("error: "):
		r.message = console.Keep(l.After("error: "))
		return false
	case l.Is("# Unhandled error between tests"):
		if r.file != "" {
			r.File(r.file).Failed = true
		}
		return true
	case l.Starts("--shard="):
		r.Filtered = true
		return true
	}
	return r.result(l) || r.heading(l)
}

// heading takes "test/a.test.ts:", which GitHub folds as a group.
func (r *run) heading(l *console.Line) bool {
	if !l.Ends(":") && !l.Has(": (run #") {
		return false
	}
	name, grouped := strings.CutPrefix(l.String(), "::group::")
	name, _, _ = console.CutLast(name, ":")
	if !listing.IsScript(name) || !grouped && (l.Gap == 0 || strings.Contains(name, ": ")) {
		return false
	}
	r.file, r.message = console.Keep(slash.From(name)), ""
	r.File(r.file)
	return true
}

// marks are the plain and the coloured way to say each outcome.
var marks = []struct {
	outcome       evidence.Outcome
	plain, symbol string
}{
	{evidence.Passed, "(pass)", "✓"}, {evidence.Failed, "(fail)", "✗"}, {evidence.Skipped, "(skip)", "»"}, {evidence.Todo, "(todo)", "✎"},
}

// result takes "(pass) cart > adds [0.14ms]".
func (r *run) result(l *console.Line) bool {
	for _, mark := range marks {
		if title, ok := listing.CutMark(l, mark.plain, mark.symbol); ok {
			if r.latest = l.Seq; !r.recapping {
				r.list(title, mark.outcome)
			}
			return true
		}
	}
	return false
}

func (r *run) list(title string, outcome evidence.Outcome) {
	test := evidence.Test{File: r.file, Outcome: outcome}
	if before, elapsed, ok := console.CutLast(title, " ["); ok && isElapsed(elapsed) {
		title = before
	}
	if before, attempt, ok := console.CutLast(title, " (attempt "); ok && strings.TrimLeft(attempt, "0123456789") == ")" {
		title, test.Flaky = before, outcome == evidence.Passed
	}
	test.Suite, test.Name = listing.SplitTitles(title)
	if outcome == evidence.Failed {
		test.Message = r.message
		if test.Name == hookName {
			test.Outcome = evidence.Errored
		}
	}
	if test.Flaky {
		r.listed.Flaky++
	}
	r.message = ""
	r.listed.Record(test.Outcome)
	r.AddTest(test)
	if r.file != "" {
		r.RecordInFile(r.file, test.Outcome)
	}
}

func isElapsed(text string) bool {
	unit := strings.TrimLeft(text, "0123456789.")
	return len(unit) < len(text) && (unit == "ms]" || unit == "s]")
}

// total takes "5 pass" and the like, and "2 tests failed:" above the recap.
func (r *run) total(l *console.Line) bool {
	n, label, ok := console.CutNumber(l.String())
	switch {
	case !ok:
		return false
	case label == " tests skipped:", label == " tests todo:", label == " tests failed:":
		r.recapping = true
	case label == " pass":
		r.totals = console.Tally{"pass": n}
	case r.totals == nil:
		return false
	case label == " skip", label == " todo", label == " fail", label == " filtered out":
		r.totals[label[1:]] = n
	case label == " error", label == " errors":
		r.totals["error"] = n
	default:
		return false
	}
	return true
}

var (
	lastLine = lazyre.New(`^Ran (\d{1,9}) tests? across (\d{1,9}) files?\.`)
	noMatch  = lazyre.New(`^error: regex .* matched 0 tests\. .*\(skipping (\d{1,9}) tests?\)`)
)

// ends reports whether the line is the run's last, and then completes the run.
func (r *run) ends(l *console.Line) bool {
	switch {
	case l.Starts("Ran "):
		match := lastLine.FindSubmatch(l.Text)
		if match != nil {
			r.conclude(console.LeadingNumber(string(match[1])), console.LeadingNumber(string(match[2])))
		}
		return match != nil
	case r.listed.Total() > 0:
		return false
	case l.Starts("error: regex "):
		match := noMatch.FindSubmatch(l.Text)
		if match != nil {
			r.Counts.Deselected = console.LeadingNumber(string(match[1]))
		}
		return match != nil
	default:
		return len(r.Files) == 0 && (l.Is("No tests found!") || l.Starts("error: 0 test files matching") ||
			l.Starts("The following filters did not match any test files"))
	}
}

func (r *run) conclude(tests, files int) {
	t := r.totals
	if _, hasFailures := t["fail"]; !hasFailures || t["pass"]+t["fail"]+t["skip"]+t["todo"] < tests {
		r.Counts = r.listed
		r.Fault(evidence.Incomplete, "bun test stopped without its totals, as it does when it bails")
		return
	}
	// A file that did not load is an error, and also a failure that no line names.
	unloaded := min(t["error"], max(0, t["fail"]-r.listed.Failed-r.listed.Errors))
	hooks := min(r.listed.Errors, t["fail"]-unloaded)
	r.Counts = evidence.Counts{
		Passed: t["pass"], Failed: t["fail"] - unloaded - hooks, Errors: t["error"] + hooks, Skipped: t["skip"], Todo: t["todo"],
		Deselected: t["filtered out"], Flaky: min(r.listed.Flaky, t["pass"]),
	}
	listing.DropSurplus(r.Run)
	r.AllTests, r.AllFiles = r.NamesAll(), len(r.Files) == files
	if r.listed.Passed != r.Counts.Passed {
		listing.ForgetFileCounts(r.Run)
	}
}

func (b *reader) Idle() bool { return b.open == nil }

func (b *reader) Close() {
	if r := b.open; r != nil && r.Headed {
		r.Counts = r.listed
		r.CutOff()
		b.out.Add(r.Run)
	}
	b.open = nil
}
