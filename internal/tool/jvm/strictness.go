package jvm

import "github.com/greenproof/greenproof/internal/tool"

var strictness = tool.Strictness{
	Files:    `pom\.xml|build\.gradle(?:\.kts)?|build\.sbt|maven\.config`,
	Floors:   `\bminimum\b|\bmin(?:Bound|Value)\b|\bcoverageMinimum\w*|\b(?:mutation|coverage)Threshold\b`,
	Forgives: `(?:testFailureIgnore|maven\.test\.failure\.ignore)(?:$|\s|[>=]\s*true)|\bignoreFailures\s*=?\s*true|enableAssertions\s*[>=]\s*false`,
}
