package karma

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/tool/js/listing"
)

var logFormat = &console.Format{
	Cues: []console.Cue{
		// The server's line begins with a date, or before version 2 with its level.
		console.Digit.Ending("/"), console.Starting("INFO [karma").Ending("/"), console.Starting("START:"),
		console.Starting("Chrom"), console.Starting("Headless"), console.Starting("Firefox"), console.Starting("Safari"), console.Starting("Edge"),
		console.Starting("Electron"), console.Starting("PhantomJS"),
	},
	Turn: console.Early,
	New:  func(out *console.Sink) console.Reader { return &reader{out: out} },
}

// browsers are the names by which a run is known when Karma's own log is turned off.
var browsers = []string{"Chrom", "Headless", "Firefox", "Safari", "Edge", "Electron", "PhantomJS"}

// reader reads the progress, dots, spec and mocha reporters, alone or together.
type reader struct {
	out  *console.Sink
	open *run
}

func (k *reader) Feed(l *console.Line) bool {
	if r := k.open; r != nil && (r.ended || !r.certain) && l.Seq > r.latest+listing.Nearby {
		k.Close()
	}
	if l.Indent > 0 {
		return k.open != nil && k.open.indented(l)
	}
	switch server := isServerLine(l); {
	case server || l.Is("START:"):
		// The mocha reporter's heading comes before or after the server's line.
		if r := k.open; r == nil || r.ended || len(r.browsers) > 0 || server && r.served || !server && r.announced {
			k.begin(l)
		}
		r := k.open
		r.served, r.announced, r.latest = r.served || server, r.announced || !server, l.Seq
		r.certain = r.served
		return server
	case k.open == nil && !slices.ContainsFunc(browsers, l.Starts):
		return false
	case l.Has("): Executed "):
		return k.progress(l)
	case k.open == nil && (l.Ends(") ERROR") || l.Ends(" FAILED")):
		k.begin(l)
	case k.open == nil:
		return false
	}
	taken := k.open.atMargin(l)
	if taken {
		k.open.latest = l.Seq
	}
	return taken
}

func isServerLine(l *console.Line) bool {
	dated := console.IsDigit(l.Text[0]) || l.Starts("INFO [karma")
	return dated && l.Ends("/") && l.Has("]: Karma v") && l.Has(" server started at ")
}

func (k *reader) begin(l *console.Line) {
	k.Close()
	k.open = &run{Run: listing.Begin(k.out, Name, l.Place), latest: l.Seq, launched: 1}
	k.open.Headed, k.open.failures = true, k.open.Scratch()
}

var progressLine = lazyre.New(`^Executed (\d{1,9}) of (\d{1,9}|null|undefined)(?: \((\d{1,9}) FAILED\))?(?: \(skipped (\d{1,9})\))?` +
	`(?: (SUCCESS|ERROR|DISCONNECTED))?(?: \(([^/]+) / [^/]+\))?$`)

// progress takes "Firefox 140 (Linux x86_64): Executed 3 of 4 (skipped 1) SUCCESS (0.7 secs / 0.1 secs)".
func (k *reader) progress(l *console.Line) bool {
	name, rest, _ := bytes.Cut(l.Text, []byte("): "))
	match := progressLine.FindStringSubmatch(string(rest))
	if match == nil {
		return false
	}
	number := func(i int) int { return console.LeadingNumber(match[i]) }
	b := browser{name: string(name) + ")", executed: number(1), total: number(2), failed: number(3), skipped: number(4), state: match[5], elapsed: match[6]}
	switch r := k.open; {
	case r != nil && r.awaits(b):
		r.ended = false
	case r == nil || r.ended && !r.repeats(b):
		k.begin(l)
	}
	r := k.open
	r.certain, r.latest, r.explaining = true, l.Seq, false
	if !r.ended {
		r.note(b, l.Place)
	}
	return true
}

func (k *reader) Idle() bool { return k.open == nil }

func (k *reader) Close() {
	r := k.open
	if k.open = nil; r != nil && r.certain {
		r.conclude()
		k.out.Add(r.Run)
	}
}
