package rules

import "github.com/greenproof/greenproof/internal/report"

// AnswerFacts is what the repository's files say about the template's answers.
type AnswerFacts struct{}

func answerRules() []Rule { return []Rule{templateField} }

func describeAnswers(*Case, *report.Report) {}
