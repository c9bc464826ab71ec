package golang

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/cover"
	"pgregory.net/rapid"

	"github.com/greenproof/greenproof/internal/evidence"
)

func TestProfilesAreReadAsTheCoverPackageReadsThem(t *testing.T) {
	t.Parallel()
	const lastLine = 200
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		text.WriteString("mode: count\n")
		for range rapid.IntRange(1, 30).Draw(t, "blocks") {
			first := rapid.IntRange(1, lastLine).Draw(t, "first")
			fmt.Fprintf(&text, "%s:%d.2,%d.9 1 %d\n", rapid.SampledFrom([]string{"m/a.go", `C:\m\b c.go`}).Draw(t, "file"),
				first, rapid.IntRange(first, lastLine).Draw(t, "last"), rapid.IntRange(0, 2).Draw(t, "count"))
		}
		profiles, err := cover.ParseProfilesFromReader(strings.NewReader(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]evidence.CoveredFile{}
		for _, file := range measuring.Reports[0].Read(evidence.Origin{}, strings.NewReader(text.String()), nil).Files {
			got[file.Path] = file
		}
		for _, profile := range profiles {
			var want [lastLine + 2]evidence.LineState
			for _, block := range profile.Blocks {
				for line := block.StartLine; line <= block.EndLine; line++ {
					want[line] = max(want[line], evidence.LineUnexecuted+evidence.LineState(min(block.Count, 1)))
				}
			}
			for line, state := range want {
				if file := got[profile.FileName]; file.At(line) != state {
					t.Fatalf("%s:%d is in the state %d, want %d", profile.FileName, line, file.At(line), state)
				}
			}
		}
	})
}
