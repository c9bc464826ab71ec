package read

import (
	"errors"
	"fmt"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/local/receipt"
)

// readLiveReceipt passes over the output: whatever a scenario prints, it is no test result.
func readLiveReceipt(origin evidence.Origin, reader *receipt.Reader) evidence.Set {
	stored, err := reader.Finish()
	if err != nil {
		return problem(origin, err)
	}
	scenario := stored.Scenario
	if scenario == nil {
		return problem(origin, errors.New("the live receipt names no scenario"))
	}
	summary := summarise(origin, stored)
	live := evidence.Live{
		Scenario: scenario.Name, Backend: scenario.Backend, Definition: scenario.Definition,
		Result: evidence.LiveUntested, Cause: "greenproof was " + receiptResult(receipt.Receipt{}),
	}
	summary.Result = string(live.Result)
	if end := stored.End; end != nil && end.Live != nil {
		live.Result, live.Cause, live.Left = evidence.LiveResult(end.Live.Result), end.Live.Cause, end.Live.Left
		summary.Result = end.Live.Result
		if cites := end.Live.Cites; live.Result == evidence.LivePass && len(cites) > 0 {
			summary.Result += fmt.Sprintf(", marker read back on line %d", cites[len(cites)-1].Line)
		}
	}
	summary.Live = &live
	return evidence.Set{Receipts: []evidence.Receipt{summary}}
}
