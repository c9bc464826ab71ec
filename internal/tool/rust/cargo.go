package rust

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

var cargoLog = &console.Format{
	Cues: []console.Cue{console.Starting("Running ", "running ", "Doc-tests "), console.Starting("test result: ", "error: "), console.Starting("--- STDOUT", "--- TRY ", "────")},
	New:  func(out *console.Sink) console.Reader { return &cargo{out: out} },
}

// cargo reads cargo test, which runs one binary for each target. cargo names
// the target on stderr and the binary prints on stdout, so the two can arrive
// out of order.
type cargo struct {
	out *console.Sink
	// open holds the targets without a result, innermost last.
	open  []*cargoRun
	ended *console.Run
	// next is the target that cargo announced, and announced how many it has
	// since the last one started. With several, the name may be another's.
	next      cargoTarget
	announced int
	// crate is that of the newest unit tests, which its other targets follow.
	crate string
	// quoteAt is the position of the heading under which nextest shows one test's output.
	quoteAt int
}

type cargoTarget struct{ crate, file string }

type cargoRun struct {
	*console.Run
	source string
	// crashed is set when cargo said that the target failed before its result was seen.
	crashed  bool
	expected int
	seen     evidence.Counts
	// pending is a test whose verdict comes after its output.
	pending string
	// failing is the test whose output is being shown, and panicked is set when its message comes next.
	failing  string
	panicked bool
	details  *console.Run
}

func (c *cargo) Feed(l *console.Line) bool {
	switch l.Text[0] {
	case 'R':
		if l.Indent > 0 && l.Starts("Running ") {
			c.announce(l)
		}
	case 'D':
		if l.Indent > 0 && l.Starts("Doc-tests ") {
			c.next, c.announced = cargoTarget{crate: console.Keep(l.After("Doc-tests "))}, c.announced+1
		}
	case '-', "─"[0]:
		if (l.Starts("--- ") || l.Starts("──── ")) && l.Has(" STDOUT: ") {
			c.quoteAt = l.Seq
		}
	case 'r':
		if l.Indent == 0 && l.Starts("running ") && c.begin(l) {
			return true
		}
	case 't':
		if l.Indent == 0 && l.Starts("test result: ") {
			return c.result(l)
		}
	case 'e':
		if l.Starts("error: test failed, to rerun pass") || l.Starts("error: doctest failed, to rerun pass") {
			c.targetFailed(l)
		}
	}
	return len(c.open) > 0 && l.Indent == 0 && c.open[len(c.open)-1].Feed(l)
}

// announce takes "Running tests/api.rs (target/debug/deps/api-1fe098e20b97179c)",
// or with --verbose the binary's path alone.
func (c *cargo) announce(l *console.Line) {
	if !l.Has("deps") || l.Has(" --crate-name ") {
		return
	}
	source, binary, named := strings.Cut(slash.From(l.After("Running ")), " (")
	if !named {
		binary, _, _ = strings.Cut(source, " ")
	}
	name, _, _ := console.CutLast(path.Base(binary), "-")
	c.announced++
	switch {
	case !named:
		c.next = cargoTarget{}
	case strings.HasPrefix(source, "unittests"):
		// Further binaries and examples have names of their own.
		if c.crate == "" || !strings.Contains(source, "/bin/") && !strings.Contains(source, "examples/") && !strings.Contains(source, "benches/") {
			c.crate = console.Keep(name)
		}
		c.next = cargoTarget{crate: c.crate}
	default:
		c.next = cargoTarget{crate: c.crate, file: console.Keep(source)}
	}
}

func (c *cargo) begin(l *console.Line) bool {
	expected, rest, ok := console.CutNumber(l.After("running "))
	if !ok || rest != " tests" && rest != " test" {
		return false
	}
	if len(c.open) == console.MaxDepth {
		c.open[0].abandon(c.out)
		c.open = slices.Delete(c.open, 0, 1)
	}
	r := &cargoRun{Run: c.out.Begin(Cargo, l.Place), expected: expected}
	r.details = r.Scratch()
	// The harness prints a blank line first. A script that says the same does not.
	r.Headed = l.Gap > 0 || c.announced > 0
	r.Parallel = c.announced > 0 && len(c.open) > 0 && !slices.ContainsFunc(c.open, (*cargoRun).showsOutput)
	if c.announced == 1 {
		r.Package, r.source = c.next.crate, c.next.file
	}
	c.announced, r.Withdrawn = 0, c.quoteAt > 0 && c.quoteAt == l.Seq-1
	c.open = append(c.open, r)
	return true
}

// showsOutput reports whether a test's own output is being printed. If not, a target that begins runs beside this one.
func (r *cargoRun) showsOutput() bool { return r.pending != "" || r.seen.Failed > 0 }

func (r *cargoRun) Feed(l *console.Line) bool {
	switch {
	case r.panicked:
		r.panicked = false
		r.details.AddTest(r.test(r.failing, evidence.Failed, l.String()))
		r.failing = ""
	case l.Starts("test ") && l.Has(" ..."):
		name, verdict, _ := strings.Cut(l.After("test "), " ...")
		r.crashed = r.crashed || strings.Contains(verdict, "error: test failed, to rerun pass")
		r.pending = name
		r.verdict(strings.TrimSpace(verdict))
		return true
	case r.Headed && r.pending != "" && (l.Is("ok") || l.Is("FAILED")):
		r.verdict(l.String())
	case l.Starts("---- ") && l.Ends(" stdout ----"):
		r.failing = strings.TrimSuffix(l.After("---- "), " stdout ----")
	case r.failing != "" && l.Starts("thread '") && l.Has(" panicked at "):
		r.panicked = true
	case l.Seq == r.First+1 && len(bytes.Trim(l.Text, ".iF")) == 0:
		// -q prints a letter for each test.
		r.Headed = true
	}
	return false
}

func (r *cargoRun) verdict(text string) {
	word, reason, _ := strings.Cut(text, ", ")
	word, _, _ = strings.Cut(word, " ")
	var outcome evidence.Outcome
	switch word {
	case "ok":
		outcome = evidence.Passed
	case "FAILED":
		outcome = evidence.Failed
	case "ignored":
		outcome = evidence.Skipped
	default:
		return
	}
	r.Headed = true
	r.seen.Record(outcome)
	r.AddTest(r.test(r.pending, outcome, reason))
	r.pending = ""
}

// test reads "db::tests::finds" or a doc test's "src/lib.rs - add (line 5)".
func (r *cargoRun) test(name string, outcome evidence.Outcome, message string) evidence.Test {
	test := evidence.Test{File: r.source, Name: strings.TrimSuffix(name, " - should panic"), Outcome: outcome, Message: message}
	if file, item, ok := strings.Cut(test.Name, " - "); ok && strings.Contains(item, "(line ") {
		_, number, _ := console.CutLast(item, "(line ")
		test.File, test.Name, test.Line = slash.From(file), item, int32(console.LeadingNumber(number))
	} else if module, function, ok := console.CutLast(test.Name, "::"); ok {
		test.Suite, test.Name = strings.ReplaceAll(module, "::", console.SuiteSeparator), function
	}
	return test
}

// result takes "test result: ok. 4 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.02s".
func (c *cargo) result(l *console.Line) bool {
	verdict, list, _ := strings.Cut(l.After("test result: "), ". ")
	list, _, _ = strings.Cut(list, "; finished in ")
	numbers, ok := console.ParseTally(list, ";")
	if !ok || verdict != "ok" && verdict != "FAILED" {
		return false
	}
	outcomes := numbers.Sum() - numbers["filtered out"]
	for i, r := range slices.Backward(c.open) {
		if r.expected == outcomes && r.seen.Failed <= numbers["failed"] {
			// One that began since is a test's output, or else it runs beside this one and ends later.
			c.open = slices.Delete(c.open, i, i+1)
			c.finish(r, numbers, l)
			return true
		}
	}
	// One that fits no open target is a test's output. Without any, the head was
	// cut off, and a blank line before it is all that tells it from an echo.
	if len(c.open) == 0 && (l.Gap > 0 || verdict == "FAILED") {
		r := &cargoRun{Run: c.out.Begin(Cargo, l.Place), expected: outcomes}
		r.details = r.Scratch()
		c.finish(r, numbers, l)
	}
	return true
}

func (c *cargo) finish(r *cargoRun, numbers console.Tally, l *console.Line) {
	r.End(l.Place)
	r.Counts = evidence.Counts{
		Passed: numbers["passed"], Failed: numbers["failed"], Skipped: numbers["ignored"], Deselected: numbers["filtered out"],
	}
	r.AddDetails(r.details.Tests)
	r.AllTests = r.NamesAll()
	r.NoTestFiles = numbers.Sum() == 0
	if r.source != "" {
		file := r.File(r.source)
		file.Counts, file.Failed = r.Counts, r.Counts.Failed > 0
	}
	c.out.Add(r.Run)
	c.ended = r.Run
}

// targetFailed takes cargo's own word, which also covers a crash and a custom harness.
func (c *cargo) targetFailed(l *console.Line) {
	switch {
	case len(c.open) > 0:
		// Either its result is still on the way, or it has none.
		c.open[len(c.open)-1].crashed = true
	case c.ended == nil || c.announced > 0 || !c.ended.Failed():
		r := c.out.Begin(Cargo, l.Place)
		r.Fault(evidence.Failure, "cargo reports that a test target failed")
		c.out.Add(r)
	}
}

func (r *cargoRun) abandon(out *console.Sink) {
	if !r.Headed {
		return
	}
	r.Counts = r.seen
	if r.crashed {
		r.Fault(evidence.Failure, "a test binary crashed")
	}
	r.Fault(evidence.Incomplete, "cargo test started %s and never printed their result", words.Count(r.expected, "test"))
	out.Add(r.Run)
}

func (c *cargo) Close() {
	for _, r := range c.open {
		r.abandon(c.out)
	}
	c.open = nil
}

func (c *cargo) Idle() bool { return len(c.open) == 0 }
