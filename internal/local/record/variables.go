package record

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/redact"
)

// offValues are the ways to set a variable and still switch it off.
const offValues words.List = "0 false no off"

// variablesOn returns the names of the variables that are set, and not to off. They show that a
// command passed only without the variable that runs its tests. No value is kept: any may be a secret.
func variablesOn(environ []string, redactor *redact.Redactor) []string {
	var names []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if name != "" && value != "" && !offValues.Has(strings.ToLower(value)) {
			names = append(names, redactor.String(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
