package output

import (
	"bytes"
	"strings"
)

// RedMark starts each line of the red half of a proof. That half is meant to
// fail, so its lines must reach no Reader, whatever that one knows a line by.
const RedMark = "(on base)"

// IsRed reports whether a line belongs to the red half of a proof. A task runner, a container
// or a clock may have put a label before the mark. After a plain word it is part of a sentence.
func IsRed(line []byte) bool {
	// Every line of a log comes here. No label starts as a rule does, and one byte is fast to look for.
	if len(line) < len(RedMark) || line[0] == '=' || line[0] == '-' {
		return false
	}
	at := bytes.IndexByte(line, '(')
	if at < 0 || len(line)-at < len(RedMark) {
		return false
	}
	if at = bytes.Index(line, []byte(RedMark)); at < 0 {
		return false
	}
	label := bytes.TrimRight(line[:at], " \t")
	return len(label) == 0 || strings.IndexByte(":|])Z0123456789", label[len(label)-1]) >= 0
}
