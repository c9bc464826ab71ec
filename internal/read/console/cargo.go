package console

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
)

// cargo reads cargo test, which runs one binary for each target. Cargo names
// the target on stderr and the binary prints on stdout, so the two can arrive
// out of order.
type cargo struct {
	out *sink
	// open holds the targets without a result, innermost last.
	open  []*cargoRun
	ended *run
	// next is the target that cargo announced, and announced how many it has
	// since the last one started. With several, the name may be another's.
	next      cargoTarget
	announced int
	// crate is that of the newest unit tests, which its other targets follow.
	crate string
}

type cargoTarget struct{ crate, file string }

type cargoRun struct {
	*run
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
	details  *run
}

func (c *cargo) feed(l *line) bool {
	switch l.text[0] {
	case 'R':
		if l.indent > 0 && l.starts("Running ") {
			c.announce(l)
		}
	case 'D':
		if l.indent > 0 && l.starts("Doc-tests ") {
			c.next, c.announced = cargoTarget{crate: keep(l.after("Doc-tests "))}, c.announced+1
		}
	case 'r':
		if l.indent == 0 && l.starts("running ") && c.begin(l) {
			return true
		}
	case 't':
		if l.indent == 0 && l.starts("test result: ") {
			return c.result(l)
		}
	case 'e':
		if l.starts("error: test failed, to rerun pass") || l.starts("error: doctest failed, to rerun pass") {
			c.targetFailed(l)
		}
	}
	return len(c.open) > 0 && l.indent == 0 && c.open[len(c.open)-1].feed(l)
}

// announce takes "Running tests/api.rs (target/debug/deps/api-1fe098e20b97179c)",
// or with --verbose the binary's path alone.
func (c *cargo) announce(l *line) {
	if !l.has("deps") || l.has(" --crate-name ") {
		return
	}
	source, binary, named := strings.Cut(slashed(l.after("Running ")), " (")
	if !named {
		binary, _, _ = strings.Cut(source, " ")
	}
	name, _, _ := cutLast(path.Base(binary), "-")
	c.announced++
	switch {
	case !named:
		c.next = cargoTarget{}
	case strings.HasPrefix(source, "unittests"):
		// Further binaries and examples have names of their own.
		if c.crate == "" || !strings.Contains(source, "/bin/") && !strings.Contains(source, "examples/") && !strings.Contains(source, "benches/") {
			c.crate = keep(name)
		}
		c.next = cargoTarget{crate: c.crate}
	default:
		c.next = cargoTarget{crate: c.crate, file: keep(source)}
	}
}

func (c *cargo) begin(l *line) bool {
	expected, rest, ok := cutNumber(l.after("running "))
	if !ok || rest != " tests" && rest != " test" {
		return false
	}
	if len(c.open) == maxDepth {
		c.open[0].abandon(c.out)
		c.open = slices.Delete(c.open, 0, 1)
	}
	r := &cargoRun{run: c.out.begin(evidence.Cargo, l.place), expected: expected}
	r.details = r.scratch()
	// The harness prints a blank line first. A script that says the same does not.
	r.headed = l.gap > 0 || c.announced > 0
	if c.announced == 1 {
		r.Package, r.source = c.next.crate, c.next.file
	}
	c.announced = 0
	c.open = append(c.open, r)
	return true
}

func (r *cargoRun) feed(l *line) bool {
	switch {
	case r.panicked:
		r.panicked = false
		r.details.addTest(r.test(r.failing, evidence.Failed, l.String()))
		r.failing = ""
	case l.starts("test ") && l.has(" ..."):
		name, verdict, _ := strings.Cut(l.after("test "), " ...")
		r.crashed = r.crashed || strings.Contains(verdict, "error: test failed, to rerun pass")
		r.pending = name
		r.verdict(strings.TrimSpace(verdict))
		return true
	case r.headed && r.pending != "" && (l.is("ok") || l.is("FAILED")):
		r.verdict(l.String())
	case l.starts("---- ") && l.ends(" stdout ----"):
		r.failing = strings.TrimSuffix(l.after("---- "), " stdout ----")
	case r.failing != "" && l.starts("thread '") && l.has(" panicked at "):
		r.panicked = true
	case l.seq == r.first+1 && len(bytes.Trim(l.text, ".iF")) == 0:
		// -q prints a letter for each test.
		r.headed = true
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
	r.headed = true
	r.seen.Record(outcome)
	r.addTest(r.test(r.pending, outcome, reason))
	r.pending = ""
}

// test reads "db::tests::finds" or a doc test's "src/lib.rs - add (line 5)".
func (r *cargoRun) test(name string, outcome evidence.Outcome, message string) evidence.Test {
	test := evidence.Test{File: r.source, Name: strings.TrimSuffix(name, " - should panic"), Outcome: outcome, Message: message}
	if file, item, ok := strings.Cut(test.Name, " - "); ok && strings.Contains(item, "(line ") {
		_, number, _ := cutLast(item, "(line ")
		test.File, test.Name, test.Line = slashed(file), item, int32(leadingNumber(number))
	} else if module, function, ok := cutLast(test.Name, "::"); ok {
		test.Suite, test.Name = strings.ReplaceAll(module, "::", suiteSeparator), function
	}
	return test
}

// result takes "test result: ok. 4 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.02s".
func (c *cargo) result(l *line) bool {
	verdict, list, _ := strings.Cut(l.after("test result: "), ". ")
	list, _, _ = strings.Cut(list, "; finished in ")
	numbers, ok := parseTally(list, ";")
	if !ok || verdict != "ok" && verdict != "FAILED" {
		return false
	}
	outcomes := numbers.sum() - numbers["filtered out"]
	for i, r := range slices.Backward(c.open) {
		if r.expected == outcomes && r.seen.Failed <= numbers["failed"] {
			for _, inner := range c.open[i+1:] {
				inner.abandon(c.out)
			}
			c.open = c.open[:i]
			c.finish(r, numbers, l)
			return true
		}
	}
	// One that fits no open target is a test's output. Without any, the head was
	// cut off, and a blank line before it is all that tells it from an echo.
	if len(c.open) == 0 && (l.gap > 0 || verdict == "FAILED") {
		r := &cargoRun{run: c.out.begin(evidence.Cargo, l.place), expected: outcomes}
		r.details = r.scratch()
		c.finish(r, numbers, l)
	}
	return true
}

func (c *cargo) finish(r *cargoRun, numbers tally, l *line) {
	r.end(l.place)
	r.Counts = evidence.Counts{
		Passed: numbers["passed"], Failed: numbers["failed"], Skipped: numbers["ignored"], Deselected: numbers["filtered out"],
	}
	r.addDetails(r.details.Tests)
	r.AllTests = r.namesAll()
	r.NoTestFiles = numbers.sum() == 0
	if r.source != "" {
		file := r.file(r.source)
		file.Counts, file.Failed = r.Counts, r.Counts.Failed > 0
	}
	c.out.add(r.run)
	c.ended = r.run
}

// targetFailed takes cargo's own word, which also covers a crash and a custom harness.
func (c *cargo) targetFailed(l *line) {
	switch {
	case len(c.open) > 0:
		// Either its result is still on the way, or it has none.
		c.open[len(c.open)-1].crashed = true
	case c.ended == nil || c.announced > 0 || !c.ended.Failed():
		r := c.out.begin(evidence.Cargo, l.place)
		r.fault(evidence.Failure, "cargo reports that a test target failed")
		c.out.add(r)
	}
}

func (r *cargoRun) abandon(out *sink) {
	if !r.headed {
		return
	}
	r.Counts = r.seen
	if r.crashed {
		r.fault(evidence.Failure, "a test binary crashed")
	}
	r.fault(evidence.Incomplete, "cargo test started %s and never printed their result", countOf(r.expected, "test"))
	out.add(r.run)
}

func (c *cargo) close() {
	for _, r := range c.open {
		r.abandon(c.out)
	}
	c.open = nil
}
