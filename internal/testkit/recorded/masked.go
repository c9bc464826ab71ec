package recorded

import "regexp"

// SecretMarks are the sets of characters that stand on lines of their own in a JSON secret.
var SecretMarks = []string{"{}", "[]", "{}[]", "{}]"}

// Masked hides each of the characters as GitHub's runner does, which makes one mask of those that touch.
func Masked(log, marks string) string {
	return regexp.MustCompile("["+regexp.QuoteMeta(marks)+"]+").ReplaceAllLiteralString(log, "***")
}
