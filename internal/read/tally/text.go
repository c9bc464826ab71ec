package tally

import (
	"strings"

	"github.com/greenproof/greenproof/internal/read/text"
)

// maxMessage bounds the bytes kept of a failure's first line or a skip's reason.
const maxMessage = 500

// FirstLine returns the first line of a message that is not blank, without colour.
func FirstLine(message string) string {
	for line := range strings.FieldsFuncSeq(message, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// The copy also lets go of the rest of the message.
		line = strings.TrimSpace(string(text.StripEscapes([]byte(line))))
		if len(line) > maxMessage {
			return strings.ToValidUTF8(line[:maxMessage], "") + "…"
		}
		if line != "" {
			return line
		}
	}
	return ""
}
