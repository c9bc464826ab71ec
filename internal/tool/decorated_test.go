package tool_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/greenproof/greenproof/internal/testkit/recorded"
)

func TestAClockBeforeEachLineChangesNoResult(t *testing.T) {
	t.Parallel()
	clocks := []string{
		"[10:01:02] ", "[10:01:02]: ", "[9:01:02 AM] ", "(10:01:02) ", "10:01:02 ", "10:01:02.123456 ", "Jan 05 10:01:02 ",
		"2026-01-05 10:01:02,123 ", "[2026-01-05T10:01:02.123Z] ", "2026-01-05T10:01:02+01:00 ",
	}
	for i, name := range recorded.Logs() {
		log, clock := recorded.Log(t, name), clocks[i%len(clocks)]
		if strings.Contains(log, "##[") || strings.Contains(log, "\r") {
			continue
		}
		clocked := clock + strings.ReplaceAll(strings.TrimSuffix(log, "\n"), "\n", "\n"+clock)
		wantEqual(t, name+" behind "+clock, gistOf(executionsIn(log)), gistOf(executionsIn(clocked)))
	}
}

// garbled shows UTF-8 as a console with this code page does.
func garbled(log string, page *charmap.Charmap) string {
	var shown strings.Builder
	for _, b := range []byte(log) {
		char := page.DecodeByte(b)
		if char == '\uFFFD' {
			char = rune(b)
		}
		shown.WriteRune(char)
	}
	return shown.String()
}

func TestAWindowsConsoleChangesNoResult(t *testing.T) {
	t.Parallel()
	pages := []*charmap.Charmap{charmap.CodePage437, charmap.CodePage850, charmap.Windows1252}
	for i, name := range recorded.Logs() {
		log, page := recorded.Log(t, name), pages[i%len(pages)]
		wantEqual(t, name+" in "+page.String(), passes(readLog(log)), passes(readLog(garbled(log, page))))
	}
	for _, name := range recorded.Names("node-test/") {
		log := recorded.Log(t, name)
		want := gistOf(executionsIn(log))
		for _, page := range pages {
			wantEqual(t, name+" in "+page.String(), want, gistOf(executionsIn(garbled(log, page))))
		}
		lost := gistOf(executionsIn(strings.Map(func(char rune) rune {
			if char > '~' {
				return '?'
			}
			return char
		}, log)))
		wantEqual(t, name+" without its symbols is green, and failed", []bool{want.green(), want.Failed}, []bool{lost.green(), lost.Failed})
	}
}
