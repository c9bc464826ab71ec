package output

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/text"
)

// unclocked drops the time that ts, gulp, Jenkins or a container's log puts before a line.
type unclocked struct{ rest Reader }

func (u unclocked) Feed(line []byte, number int) { u.rest.Feed(cutClock(line), number) }
func (u unclocked) Close() evidence.Set          { return u.rest.Close() }

// cutClock cuts a time of day, perhaps with its date and in brackets, and the space after it.
func cutClock(line []byte) []byte {
	const clock = "99:99:99"
	if len(line) < len(clock) || !isDigit(line[1]) && !isDigit(line[5]) {
		return line
	}
	rest, closing := line, byte(0)
	switch line[0] {
	case '[':
		rest, closing = line[1:], ']'
	case '(':
		rest, closing = line[1:], ')'
	}
	for _, date := range [...]string{"9999-99-99T", "9999-99-99 ", "9999/99/99 ", "Aaa 99 "} {
		if hasShape(rest, date) {
			rest = rest[len(date):]
			break
		}
	}
	switch {
	case hasShape(rest, clock):
		rest = rest[len(clock):]
	case closing != 0 && hasShape(rest, clock[1:]):
		rest = rest[len(clock)-1:]
	default:
		return line
	}
	// Fractions of a second, and a time zone.
	for len(rest) > 0 && (isDigit(rest[0]) || rest[0] == '.' || rest[0] == ',' || rest[0] == 'Z' || rest[0] == '+' || rest[0] == '-' || rest[0] == ':') {
		rest = rest[1:]
	}
	if closing != 0 {
		if text.HasPrefix(rest, " AM") || text.HasPrefix(rest, " PM") {
			rest = rest[len(" AM"):]
		}
		if len(rest) == 0 || rest[0] != closing {
			return line
		}
		rest = rest[1:]
	}
	if len(rest) > 0 && rest[0] != ' ' {
		return line
	}
	return after(rest, 0)
}

// hasShape compares the start of a line with a shape in which 9 is any digit, and A and a are any letters.
func hasShape(line []byte, shape string) bool {
	if len(line) < len(shape) {
		return false
	}
	for i := range len(shape) {
		fits := line[i] == shape[i]
		switch shape[i] {
		case '9':
			fits = isDigit(line[i])
		case 'A', 'a':
			fits = line[i]-shape[i] < 26
		}
		if !fits {
			return false
		}
	}
	return true
}

func isDigit(b byte) bool { return b-'0' < 10 }
