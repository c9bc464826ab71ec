package e2e

import (
	"encoding/json"
	"testing"

	"github.com/greenproof/greenproof/internal/report"
)

func TestDemoBlocksTheIncidentAndPassesTheRepair(t *testing.T) {
	t.Parallel()
	o := invocation{dir: t.TempDir()}.run(t, "demo", "--format", "json").wantExit(t, 0)
	var reports []report.Report
	if err := json.Unmarshal([]byte(o.stdout), &reports); err != nil || len(reports) != 2 {
		t.Fatalf("want two reports (%v): %s", err, o)
	}
	incident, repair := reports[0], reports[1]
	if incident.Verdict != report.Fail || len(incident.Tasks.Unfinished) != 7 || repair.Verdict != report.Pass {
		t.Errorf("got %s", o)
	}
	for _, rule := range []string{"tasks-incomplete", "exit-masked", "change-untested", "claim-contradicted"} {
		wantFinding(t, incident, rule, report.Block)
	}
	wantNoFinding(t, incident, "template-field")
	if repair.Tests.Skipped != report.Exactly(443) {
		t.Errorf("want the repair's 443 skipped tests counted, got %s", repair.Tests.Skipped)
	}
	statuses := map[report.PackageStatus]int{}
	for _, changed := range append(incident.Packages, repair.Packages...) {
		statuses[changed.Status]++
	}
	if statuses[report.PackageNeverStarted] != 3 || statuses[report.PackageRan] != 4 {
		t.Errorf("want three packages that never started, then four that ran, got %v", statuses)
	}
}
