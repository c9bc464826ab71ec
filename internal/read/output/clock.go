package output

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/read/text"
)

// mayHaveClock goes by the two bytes of which every form has a digit.
func mayHaveClock(line []byte) bool {
	return len(line) >= len("10:01:02") && (isDigit(line[1]) || isDigit(line[5]))
}

// cutClock cuts the time that ts, gulp, fastlane, Jenkins or a container's log puts before
// a line, perhaps with its date and in brackets, and the space after it.
func cutClock(line []byte) []byte {
	rest, closing := line, byte(0)
	switch line[0] {
	case '[':
		rest, closing = line[1:], ']'
	case '(':
		rest, closing = line[1:], ')'
	}
	rest = rest[dateLength(rest):]
	switch {
	case len(rest) >= len("10:01:02") && isDigit(rest[0]) && isTime(rest[1:]):
		rest = rest[len("10:01:02"):]
	case closing != 0 && isTime(rest):
		rest = rest[len("9:01:02"):]
	default:
		return line
	}
	for len(rest) > 0 && inFractionOrZone(rest[0]) {
		rest = rest[1:]
	}
	if closing != 0 {
		if text.HasPrefix(rest, " AM") || text.HasPrefix(rest, " PM") {
			rest = rest[len(" AM"):]
		}
		if len(rest) == 0 || rest[0] != closing {
			return line
		}
		rest = bytes.TrimPrefix(rest[1:], []byte(":"))
	}
	if len(rest) > 0 && rest[0] != ' ' {
		return line
	}
	return after(rest, 0)
}

// dateLength measures "2026-01-05 ", "2026/01/05 ", "2026-01-05T" and "Jan 05 ".
func dateLength(s []byte) int {
	switch {
	case len(s) <= len("2026-01-05 ") || !isDigit(s[5]):
		return 0
	case (s[4] == '-' || s[4] == '/') && s[7] == s[4] && isDigit(s[0]):
		return len("2026-01-05 ")
	case s[3] == ' ' && s[6] == ' ' && s[0]-'A' < 26 && s[1]-'a' < 26:
		return len("Jan 05 ")
	default:
		return 0
	}
}

// isTime accepts what begins as "9:01:02" does.
func isTime(s []byte) bool {
	return len(s) >= len("9:01:02") && s[1] == ':' && s[4] == ':' && isDigit(s[0]) && isDigit(s[3]) && isDigit(s[6])
}

// inFractionOrZone accepts digits, "+,-./:" and "Z".
func inFractionOrZone(b byte) bool { return b >= '+' && b <= ':' || b == 'Z' }

func isDigit(b byte) bool { return b-'0' < 10 }

// Unclocked returns a line without the time before it. A Reader takes lines that have passed through it.
func Unclocked(line []byte) []byte {
	if !mayHaveClock(line) {
		return line
	}
	// A tool that prints its own clock may run under another that does.
	if line = cutClock(line); mayHaveClock(line) {
		return cutClock(line)
	}
	return line
}
