package rules

import "github.com/greenproof/greenproof/internal/report"

// ReceiptFacts is what receipts are held against.
type ReceiptFacts struct{}

func receiptRules() []Rule { return nil }

func describeReceipts(*Case, *report.Report) {}
