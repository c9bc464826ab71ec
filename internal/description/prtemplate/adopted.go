package prtemplate

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// UsualFiles are the commonest spellings of the files that IsTemplateFile accepts.
var UsualFiles = []string{
	".github/pull_request_template.md", ".github/PULL_REQUEST_TEMPLATE.md", "pull_request_template.md",
	"PULL_REQUEST_TEMPLATE.md", "docs/pull_request_template.md", "docs/PULL_REQUEST_TEMPLATE.md",
}

var (
	templateFile = lazyre.New(`(?i)^(?:\.github/|docs/)?pull_request_template(?:\.\w+|/[^/]+)?$`)
	// wrapping is what a template may put around fields that only some authors fill.
	wrapping = lazyre.New("(?m)<!--|-->|^[ \t>]*(?:```.*|~~~.*)?")
)

// IsTemplateFile reports whether GitHub offers the file as a pull request template.
func IsTemplateFile(file string) bool {
	return templateFile.MatchString(file)
}

// AsksFor reports whether the text of a pull request template holds every one of the fields.
func AsksFor(template string, fields []string) bool {
	form := Parse(wrapping.ReplaceAllString(template, ""), fields)
	return !slices.ContainsFunc(form, func(a Answer) bool { return a.State == Missing })
}
