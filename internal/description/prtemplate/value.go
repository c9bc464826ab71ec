package prtemplate

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	// A marker is followed by punctuation, so that "Todo items keep their order" is an answer.
	marker = lazyre.New(`(?i)^[^\pL\pN]*(?:todo|to do|tbd|tba|tbc|fixme|wip|x{3,}|n/a|n\.a|na|not applicable|placeholder|` +
		`pending|unknown|no response|to be (?:determined|done|added|filled(?: in)?)|fill (?:me |this )?in|your answer(?: here)?)` +
		`(?:[^\pL\pN]*$|\s*[:;,.(—–]|\s+-|\s+(?:later|for now|fill|add|write)\b)`)
	bracketed = lazyre.New(`^(?:<[^<>]*>|\[[^\[\]]*\]|\{+[^{}]*\}+|[^\pL\pN])*$`)
	angled    = lazyre.New(`<[^<>]*>`)
	nothing   = lazyre.New(`(?i)^(?:none|nothing|nil|null)\W*$`)
	// unpicked matches a choice that still offers both of its options.
	unpicked = lazyre.New(`(?i)^\W*(?:sandbox\s*(?:[/|]|or)\s*CI\W*$|yes\s*(?:[/|]|or)\s*no\b)`)
	unticked = lazyre.New(`(?:\[ \]|☐)\s*\w+`)

	sha256Hex = lazyre.New(`\b[0-9a-fA-F]{64}\b`)

	decision = lazyre.New(`(?i)(?:^|[^\w@/-])(yes|no|not)(?:$|[^\w-])`)
	nobody   = lazyre.New(`(?i)^@(?:login|username|handle|someone|somebody|todo|tbd|your[\w-]*)$`)
	mention  = lazyre.New(`(?:^|[^\w/.])(@[A-Za-z0-9](?:[\w-]*[A-Za-z0-9])?(?:/[\w-]+|\[bot\])?)`)

	placeClause = lazyre.New(`(?i)[;,()\n—–]|\.\s|\s-\s|\bbut\b`)
	denial      = lazyre.New(`(?i)\b(?:failed to|unable to|not|no|never|cannot|without|will|should|pending|awaiting|yet|todo|tbd|to follow)\b|n['’]t\b`)
	// ofTheFailure starts words that describe the failure, whose denials do not bear on the place.
	ofTheFailure = lazyre.New(`(?i)\b(?:where|when|because|since|without (?:the|this|my) (?:fix|change|patch)|(?:not|no longer) pass\w*)\b`)
	deniedPlace  = lazyre.New(`(?i)\bnot (?:yet )?(?:on |in )?(?:the )?(?:CI|sandbox)\b`)
	inSandbox    = lazyre.New(`(?i)\bsandbox|^\W*both\W*$`)
	onCI         = lazyre.New(`(?i)(?:^|[^\w.])CI(?:$|[^\w/.=]|\.$)|\bGitHub Actions\b|/actions/runs/\d|^\W*both\W*$`)
)

func judge(field, value string) Answer {
	answer := Answer{Field: field, Role: RoleOf(field), Value: value}
	_, hint := splitHint(field)
	if hint != "" {
		answer.Value = strings.TrimSpace(strings.TrimPrefix(value, "("+hint+")"))
	}
	switch text := answer.Text(); {
	case text == "":
		answer.State = Empty
	case answer.Role == OraclePath && answer.NoneReason() != "":
		answer.State = Waived
	case isPlaceholder(text), strings.EqualFold(text, hint), isPrompt(text, answer.Role),
		answer.Role != Custom && answer.Role != CommandHash && nothing.MatchString(text),
		(answer.Role == ReproducedOn || answer.Role == ShipCheck) && unpicked.MatchString(text):
		answer.State = Placeholder
	default:
		answer.State, answer.Want = answer.validate()
	}
	return answer
}

func isPlaceholder(text string) bool {
	return marker.MatchString(text) || bracketed.MatchString(text)
}

// isPrompt reports whether the text is the template's own hint, or the first choice that it offers.
func isPrompt(text string, role Role) bool {
	first, _, _ := strings.Cut(prompts[role], ", or ")
	return strings.EqualFold(text, prompts[role]) || strings.EqualFold(text, first)
}

func (a Answer) validate() (state State, want string) {
	switch a.Role {
	case OraclePath:
		if saysNone.MatchString(a.Text()) {
			return Invalid, "a test's path, or `none:` and a reason"
		}
	case CommandHash:
		if a.Hash() == "" && a.NoneReason() == "" {
			return Invalid, "a SHA-256 of 64 hex digits, or `none:` and a reason"
		}
	case ReproducedOn:
		if sandbox, ci := a.Places(); !sandbox && !ci {
			return Invalid, "`sandbox` or `CI`"
		}
	case ShipCheck:
		const want = "`yes` and the `@login` of an owner"
		// In "@dana (no flag needed): yes" the remark decides nothing.
		match := decision.FindStringSubmatch(remark.ReplaceAllString(a.chosen(), " "))
		if match == nil {
			match = decision.FindStringSubmatch(a.chosen())
		}
		if match != nil && !strings.EqualFold(match[1], "yes") {
			return Declined, want
		}
		if match == nil || a.Owner() == "" {
			return Invalid, want
		}
	default:
	}
	return Filled, ""
}

// chosen is the text without placeholders and without the options that are not ticked.
func (a Answer) chosen() string {
	return unticked.ReplaceAllString(angled.ReplaceAllString(a.Text(), ""), "")
}

// Hash returns the SHA-256 that the answer gives, in lower case, or "".
func (a Answer) Hash() string {
	if a.NoneReason() != "" {
		return ""
	}
	return strings.ToLower(sha256Hex.FindString(a.Text()))
}

// Places reports where the answer says that the failure was reproduced.
// "sandbox, not on CI" names the sandbox alone.
func (a Answer) Places() (sandbox, ci bool) {
	for _, clause := range placeClause.Split(unticked.ReplaceAllString(angled.ReplaceAllString(a.Value, ""), ""), -1) {
		// In "sandbox not CI" the denial bears only on what follows it.
		if at := deniedPlace.FindStringIndex(clause); at != nil {
			clause = clause[:at[0]]
		}
		if at := denial.FindStringIndex(clause); at != nil && !startsBy(ofTheFailure, clause, at[0]) {
			clause = clause[:max(strings.LastIndex(clause[:at[0]], " and "), 0)]
		}
		sandbox = sandbox || inSandbox.MatchString(clause)
		ci = ci || onCI.MatchString(clause)
	}
	return sandbox, ci
}

// startsBy reports whether the pattern has a match that starts at this offset or earlier.
func startsBy(pattern lazyre.Regexp, text string, offset int) bool {
	at := pattern.FindStringIndex(text)
	return at != nil && at[0] <= offset
}

// Owner returns the first @login or @org/team of the answer, or "".
func (a Answer) Owner() string {
	if match := mention.FindStringSubmatch(a.chosen()); match != nil && !nobody.MatchString(match[1]) {
		return match[1]
	}
	return ""
}

// HashOf returns the failing command hash of a script.
func HashOf(script []byte) string {
	sum := sha256.Sum256(script)
	return hex.EncodeToString(sum[:])
}
