package common

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
)

const linters = `eslint|tslint|oxlint|biome|stylelint|prettier|markdownlint|spectral|ruff|flake8|pylint|mypy|bandit|` +
	`golangci-lint|rubocop|php_codesniffer|php cs fixer|phpstan|psalm|swiftlint|shellcheck|hadolint|tflint|` +
	`ansible-lint|cloudformation lint|semgrep|gitleaks`

var (
	// ruleSet is the package of a linter's rules: "org.eslint", "stylelint.rules".
	ruleSet = lazyre.New(`^(?:org\.(?:` + linters + `)|(?:` + linters + `)\.rules)$`)
	// signature is a linter's name as the name of a suite, perhaps with its version.
	signature = lazyre.New(`(?i)^(?:` + linters + `)(?: [\dv]\S*| results|-cli2-formatter-junit)?$`)
	// position is a class that is a place in a source file: "api/cart.go:12:3".
	position = lazyre.New(`\.go:\d+(?::\d+)?$`)
	lintWord = lazyre.New(`^(?:` + linters + `|lint|linter|golangci|phpcs)$`)
)

// isLint errs towards tests, since a project may call its own suite after a linter that it extends.
func isLint(s junit.Sample) bool {
	switch {
	case s.Package != "" && ruleSet.MatchString(s.Package):
		return !s.Timed
	case s.Suite == "mypy" && s.Class == "mypy":
		return true
	case s.Empty:
		// Without findings, many linters write nothing that names them.
		return signature.MatchString(s.Root) || s.Suite == s.Root && namesLint(s.File)
	case s.Timed:
		return false
	}
	return signature.MatchString(s.Root) || signature.MatchString(s.Suite) || s.Package == "tslint" ||
		strings.HasPrefix(s.Class, s.Suite+":") && position.MatchString(s.Class)
}

// namesLint looks at a report's own name, which is all that its maker surely chose.
func namesLint(file string) bool {
	return slices.ContainsFunc(words.Of(file[strings.LastIndexAny(file, `/\`)+1:]), lintWord.MatchString)
}
