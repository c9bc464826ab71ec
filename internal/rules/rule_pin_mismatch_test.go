package rules_test

import (
	"testing"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/report"
)

const (
	pinnedHash = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	editedHash = "60303ae22b998861bce3b28f33eec1be758a213c86c93c076dbe9f558c11c752"
)

func (s *scene) pinning(presence analysis.Presence, hashWhenRed string) *scene {
	s.Pin = &analysis.Pin{Hash: pinnedHash, Presence: presence, Script: "scripts/repro.sh", Earlier: map[string]string{redSHA: hashWhenRed}}
	return s
}

func examplePinMismatch() analysis.Facts {
	s := greenScene().pinning(analysis.Absent, "")
	s.Pin.Tried = []analysis.HashedFile{{Path: s.Pin.Script, Hash: editedHash}}
	return s.Facts
}

func TestPinMismatch(t *testing.T) {
	checkScenes(t, "pin-mismatch", []sceneCase{
		{"another hash", &scene{Facts: examplePinMismatch()}, report.Fail, "block"},
		{"unread scripts", greenScene().pinning(analysis.Undecided, ""), report.Pass, "warn"},
		{"the same script red and green", greenScene().afterRed(failedOracle).pinning(analysis.Present, pinnedHash), report.Pass, ""},
		{"the script changed since red", greenScene().afterRed(failedOracle).pinning(analysis.Present, editedHash), report.Pass, "warn"},
		{"the script is newer than the red run", greenScene().afterRed(failedOracle).pinning(analysis.Present, ""), report.Pass, ""},
	})
}
