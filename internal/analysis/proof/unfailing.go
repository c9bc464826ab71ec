package proof

import (
	"slices"

	"github.com/greenproof/greenproof/internal/change/difflint"
)

// unfailing says why a test with one of these signs cannot fail. The other signs only suggest that.
var unfailing = map[difflint.Kind]string{
	difflint.Shadowed:     "a later definition takes its name",
	difflint.NeverAwaited: "nothing awaits its assertions",
	difflint.NeverFails:   "none of its assertions can fail it",
}

// whyUnfailing returns "" unless the change writes each of the oracle's tests so that it cannot fail.
func (pf *Proof) whyUnfailing(o Oracle) (why string) {
	for _, test := range o.Tests {
		i := slices.IndexFunc(pf.Signs, func(sign difflint.Sign) bool {
			return sign.Path == o.Path && sign.Subject == test.FullName() && unfailing[sign.Kind] != ""
		})
		if i < 0 {
			return ""
		}
		why = unfailing[pf.Signs[i].Kind]
	}
	return why
}
