package prtemplate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	// saysNone takes a full stop or a hyphen only before a space, so that none.test.js stays a path.
	saysNone = lazyre.New(`(?i)^["'“]?(?:none|n/a|n\.a\.?|not applicable|not needed|no (?:new )?(?:oracle(?: test)?|tests?))` +
		`(?: (?:is )?(?:needed|required|added|applicable|possible))?["'”]?` +
		`(?:\s*$|\s*(?:[,;(—–：→]|->|[.-]+(?:\s|$)|:(?:\s|$))\s*(.*)|:([^:].*)|-(\pL+(?: .*)?)$|\s+(?:-|(?:because|since|as)\b)\s*(.*))`)
	askedReason = lazyre.New(`(?i)^\W*(?:(?:and )?(?:the |a |your )?reason(?: here)?|why|none)\W*$`)
	hashLike    = lazyre.New(`\b[0-9a-fA-F]{8,}\b`)
)

// NoneReason returns the reason that follows "none:" or words to that effect, or "".
func (a Answer) NoneReason() string {
	match := saysNone.FindStringSubmatch(a.Text())
	if match == nil {
		return ""
	}
	reason := strings.Join(match[1:], "")
	if strings.Count(reason, ")") > strings.Count(reason, "(") {
		reason = strings.Replace(reason, ")", "", 1)
	}
	if isPlaceholder(reason) || askedReason.MatchString(reason) || !strings.ContainsFunc(reason, unicode.IsLetter) {
		return ""
	}
	return reason
}

// NoOracleReason returns the reason that is given for having no oracle, or "".
func (f Form) NoOracleReason() string {
	i := slices.IndexFunc(f, func(a Answer) bool { return a.Role == OraclePath && a.State == Waived })
	if i < 0 {
		return ""
	}
	return f[i].NoneReason()
}

// Waive lets the field with this role go unanswered. A mistyped hash stays wrong, since it claims something.
func (f Form) Waive(role Role) {
	for i, answer := range f {
		mistyped := role == CommandHash && hashLike.MatchString(answer.Text())
		if answer.Role == role && !answer.Accepted() && !mistyped {
			f[i].State = Waived
		}
	}
}

// Complete reports whether every field has an answer that is accepted.
func (f Form) Complete() bool {
	return !slices.ContainsFunc(f, func(a Answer) bool { return !a.Accepted() })
}
