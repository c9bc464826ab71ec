package masks

import (
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	variable  = lazyre.New(`\$(?:\*\*\*|\{)([^*{}\n]+)(?:\*\*\*|\})`)
	condition = lazyre.New(`(?m)((?:^|\b(?:if|elif|while|until)|&&|\|\||[;!])[ \t]*)(?:\*\*\*|\*{6}|\[\[?) ` +
		`((?:! )?(?:-[a-zA-Z] |["$])[^*\n]*?[^;*\s]) (?:\*{6}|\*\*\*|\]\]?)`)
	// A block opens after an operator or a function's name, and closes after a command has ended.
	blockStart = lazyre.New(`(?m)((?:&&|\|\||\(\))[ \t]*)\*\*\*(\s)`)
	blockAlone = lazyre.New(`(?m)((?:^|;)[ \t]*)\*\*\*(\s|;|$)`)
)

// Script restores the braces and brackets that a shell takes for syntax. Left
// as they are, they would be commands that may do anything.
func (r *Restorer) Script(script string) string {
	if r.Hidden() == "" || !strings.Contains(script, mask) {
		return script
	}
	if r.braces {
		script = variable.ReplaceAllString(script, "$${$1}")
	}
	if r.opening || r.closing {
		script = condition.ReplaceAllString(script, "$1[[ $2 ]]")
	}
	if !r.braces {
		return script
	}
	script = blockStart.ReplaceAllString(script, "$1{$2")
	for len(script) < maxScript {
		at := blockAlone.FindSubmatchIndex([]byte(script))
		if at == nil {
			break
		}
		before, brace := script[:at[3]], "{"
		if strings.Count(before, "{") > strings.Count(before, "}") {
			brace = "}"
		}
		script = before + brace + script[at[4]:]
	}
	return script
}

// maxScript bounds the work on a script of nothing but masks.
const maxScript = 16 << 10
