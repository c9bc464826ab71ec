package live

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// maxLeft bounds the lines of the leftovers command that are reported.
const maxLeft = 20

// newMarker is letters and digits only, so that it needs no quoting or escaping anywhere.
func newMarker() string { return "gp" + strings.ToLower(rand.Text()[:20]) }

// trial is one scenario on one backend, while it runs.
type trial struct {
	policy.Trial
	result     Result
	shell      *shell
	transcript *transcript
	// stopped names the signal that asked greenproof to stop, if one has.
	stopped func() string
	tell    func(format string, args ...any)
}

func (t *trial) run() {
	if !t.isOnScratch() {
		t.shell.stopBackground(0)
		return
	}
	defer t.cleanUp()
	if t.startsWithoutMarker() && t.drives() && t.findsMarker() {
		t.result.Result = string(evidence.LivePass)
	}
}

// step runs a command. Only those that are given a marker can see one.
func (t *trial) step(name, script, marker string) entry {
	t.tell("%s: %s", t.result.title(), name)
	return t.transcript.record(name, script, func() output {
		if signal := t.stopped(); signal != "" {
			return output{fault: "was interrupted by " + signal}
		}
		return t.shell.run(name, script, []string{"GREENPROOF_MARKER=" + marker}, t.stopped)
	})
}

// ends settles the result, and returns false for the caller to pass on.
func (t *trial) ends(result evidence.LiveResult, e entry, format string, args ...any) bool {
	t.result.Result, t.result.Cause, t.result.Said = string(result), t.transcript.redact(fmt.Sprintf(format, args...)), t.transcript.lastWords(e)
	return false
}

func (t *trial) succeeded(e entry) bool {
	return e.fault == "" || t.ends(evidence.LiveUntested, e, "the step %s %s", report.Code(e.step), e.fault)
}

func (t *trial) isOnScratch() bool {
	e := t.step("datastore", t.Datastore, "")
	if !t.succeeded(e) {
		return false
	}
	stores := filledLines(e.stdout)
	if len(stores) == 0 {
		return t.ends(evidence.LiveUntested, e, "the step `datastore` printed nothing, so nothing else ran")
	}
	// An application may have several stores, and one real one is too many.
	for _, store := range stores {
		if !t.Scratch.Matches(store) {
			return t.ends(evidence.LiveUntested, entry{}, "the datastore %s does not match the scratch pattern %s, so nothing else ran",
				report.Code(around(t.transcript.redact(store), "")), report.Code(string(t.Scratch)))
		}
	}
	t.result.Cites = append(t.result.Cites, t.transcript.cite(e, stores[0]))
	return true
}

func (t *trial) startsWithoutMarker() bool {
	if t.Start != "" && !t.succeeded(t.step("start", t.Start, "")) {
		return false
	}
	e := t.step("read before", t.Read, t.result.Marker)
	switch {
	case e.refused:
		return t.ends(evidence.LiveUntested, e, "the step `read before` %s; it must succeed when the marker is not there, which grep does not", e.fault)
	case !t.succeeded(e):
		return false
	case strings.Contains(e.stdout, t.result.Marker):
		return t.ends(evidence.LiveUntested, e, "the step `read before` printed the marker before it was saved, so it does not show stored state")
	}
	t.result.Cites = append(t.result.Cites, receipt.Citation{Step: e.step, Line: e.heading, Text: fmt.Sprintf("no marker in %d bytes", len(e.stdout))})
	return true
}

func (t *trial) drives() bool {
	e := t.step("drive", t.Drive, t.result.Marker)
	if e.refused {
		return t.ends(evidence.LiveFail, e, "the step `drive` %s", e.fault)
	}
	if !t.succeeded(e) || t.Restart == "" {
		return e.fault == ""
	}
	if e = t.step("restart", t.Restart, ""); !t.succeeded(e) {
		return false
	}
	t.result.Cites = append(t.result.Cites, receipt.Citation{Step: e.step, Line: e.heading, Text: "exit 0"})
	return true
}

func (t *trial) findsMarker() bool {
	e := t.step("read after", t.Read, t.result.Marker)
	if !t.succeeded(e) {
		return false
	}
	if !strings.Contains(e.stdout, t.result.Marker) {
		when := "the flow"
		if t.Restart != "" {
			when = "the flow and the restart"
		}
		return t.ends(evidence.LiveFail, e, "the marker %s is not in the stored state after %s", report.Code(t.result.Marker), when)
	}
	// A read may echo what it is asked for only once the store exists, or is not empty.
	decoy := newMarker()
	control := t.step("read with a decoy", t.Read, decoy)
	if !t.succeeded(control) {
		return false
	}
	if strings.Contains(control.stdout, decoy) {
		return t.ends(evidence.LiveUntested, control, "the step `read` also printed a marker that was never saved, so it does not show stored state")
	}
	t.result.Cites = append(t.result.Cites, t.transcript.cite(e, t.result.Marker))
	return true
}

// cleanUp goes on through signals. Only its timeout ends it early.
func (t *trial) cleanUp() {
	t.stopped = func() string { return "" }
	if e := t.step("cleanup", t.Cleanup, t.result.Marker); e.fault != "" {
		t.result.Left = append(t.result.Left, "whatever the clean-up did not reach: it "+e.fault)
	}
	if t.Leftovers != "" {
		e := t.step("leftovers", t.Leftovers, t.result.Marker)
		lines := filledLines(t.transcript.redact(e.stdout))
		for _, line := range lines[:min(len(lines), maxLeft)] {
			t.result.Left = append(t.result.Left, report.Code(around(line, "")))
		}
		if len(lines) > maxLeft {
			t.result.Left = append(t.result.Left, fmt.Sprintf("%d more", len(lines)-maxLeft))
		}
		if t.result.LeftUnknown = e.fault != ""; t.result.LeftUnknown {
			t.result.Left = append(t.result.Left, "whatever the step `leftovers` did not reach: it "+e.fault)
		}
	} else {
		e := t.step("read after cleanup", t.Read, t.result.Marker)
		if t.result.LeftUnknown = e.fault != ""; !t.result.LeftUnknown && strings.Contains(e.stdout, t.result.Marker) {
			t.result.Left = append(t.result.Left, "the marker: "+report.Code(t.transcript.cite(e, t.result.Marker).Text))
		}
	}
	for _, step := range t.shell.stopBackground(grace) {
		t.result.Left = append(t.result.Left, "a process of the step "+report.Code(step)+", which greenproof stopped")
	}
}
