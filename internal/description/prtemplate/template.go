// Package prtemplate reads the answers to the pull request template from a
// description, and writes the block that asks for them.
package prtemplate

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// Role is what a field means to the gate. It follows from the field's label.
type Role uint8

// The roles of a field. A Custom field only has to be filled.
const (
	Custom Role = iota
	Invariant
	OraclePath
	CommandHash
	ReproducedOn
	ShipCheck
)

var roles = map[string]Role{
	"invariant":            Invariant,
	"oracle test path":     OraclePath,
	"failing command hash": CommandHash,
	"reproduced on":        ReproducedOn,
	"ship check":           ShipCheck,
}

var prompts = map[Role]string{
	Custom:       "your answer",
	Invariant:    "what must always hold, in one sentence",
	OraclePath:   "the test that fails without this change: path/to/file::test_name, or 'none:' and the reason",
	CommandHash:  "the SHA-256 from 'greenproof pin SCRIPT', or 'none:' and the reason",
	ReproducedOn: "sandbox or CI",
	ShipCheck:    "yes, and the @login of the person who checks that it shipped",
}

// RoleOf returns the role of the field with this label.
func RoleOf(field string) Role {
	name, _ := splitHint(field)
	return roles[strings.ToLower(name)]
}

// State is how well a field is answered.
type State uint8

// The states of an answer, from worst to best.
const (
	Missing State = iota
	Empty
	Placeholder
	Invalid
	// Declined is a ship check that says no.
	Declined
	// Waived is an oracle that is given up with a reason, and then a field that tells of the oracle's failure.
	Waived
	Filled
)

// Answer is what a description says to one field.
type Answer struct {
	// Field is the label as the policy writes it.
	Field string
	Role  Role
	State State
	// Value is in the form of prose.Line's text, and may have several lines.
	Value string
	// Want says what an Invalid or Declined answer lacks.
	Want string
}

// Accepted reports whether the field needs no other answer.
func (a Answer) Accepted() bool { return a.State >= Waived }

// Text is the value as one line of plain text.
func (a Answer) Text() string {
	return strings.Join(strings.Fields(strings.ReplaceAll(prose.Unlink(a.Value), "`", "")), " ")
}

// Form holds one answer for each field, in the order of the fields.
type Form []Answer

// Parse reads the answers to the fields. Where a field appears more than once,
// its last real answer counts.
func Parse(description string, fields []string) Form {
	form := blankForm(fields)
	for _, found := range scan(prose.Parse(description), newLabels(fields)) {
		answer := &form[found.field]
		candidate := judge(answer.Field, strings.Join(found.lines, "\n"))
		if candidate.State >= min(answer.State, Declined) {
			*answer = candidate
		}
	}
	return form
}

func blankForm(fields []string) Form {
	form := make(Form, len(fields))
	for i, field := range fields {
		form[i] = Answer{Field: field, Role: RoleOf(field)}
	}
	return form
}

// Filled returns the answer with this role, if it is a good one.
func (f Form) Filled(role Role) (Answer, bool) {
	i := slices.IndexFunc(f, func(a Answer) bool { return a.Role == role && a.State == Filled })
	if i < 0 {
		return Answer{}, false
	}
	return f[i], true
}

// Blank returns the template for these fields. Left unedited, it fills none of them.
func Blank(fields []string) string { return blankForm(fields).Markdown() }

// Pinned returns the template with the failing command hash of a script filled in, and the oracles if there are any.
func Pinned(fields []string, hash, script string, oracles ...Reference) string {
	form := blankForm(fields)
	if i := slices.IndexFunc(form, func(a Answer) bool { return a.Role == OraclePath }); i >= 0 && len(oracles) > 0 {
		form[i].State, form[i].Value = Filled, strings.Join(list.Map(oracles, func(r Reference) string { return "`" + r.String() + "`" }), ", ")
	}
	i := slices.IndexFunc(form, func(a Answer) bool { return a.Role == CommandHash })
	if i < 0 {
		i, form = len(form), append(form, Answer{Field: "Failing command hash"})
	}
	form[i].State, form[i].Value = Filled, "`"+hash+"` (`"+script+"`)"
	return form.Markdown()
}

// Markdown returns the template with the good answers kept, and a prompt in a
// comment in place of each other one.
func (f Form) Markdown() string {
	var out strings.Builder
	for _, answer := range f {
		value := "<!-- " + prompts[answer.Role] + " -->"
		if answer.Accepted() && answer.Value != "" {
			value = strings.ReplaceAll(escape(answer.Value), "\n", "<br>")
		}
		out.WriteString("- **" + escape(strings.TrimRight(answer.Field, ": ")) + ":** " + value + "\n")
	}
	return out.String()
}

var codeOrMarkup = lazyre.New("`[^`\n]*`" + `|https?://[^\s<*]+|[*<~\\` + "`" + `]|\b_+|_+\b|&#?\w+;`)

// escape keeps text from turning into markup when it is read again.
func escape(text string) string {
	return codeOrMarkup.ReplaceAllStringFunc(text, func(match string) string {
		switch {
		case match[0] == '_':
			return strings.Repeat(`\_`, len(match))
		case len(match) == 1 || match[0] == '&':
			return `\` + match
		default:
			return match
		}
	})
}
