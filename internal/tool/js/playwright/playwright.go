// Package playwright knows Playwright Test: its console reporters, its reports and its command.
package playwright

import (
	"cmp"
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/tool"
)

// Name is the runner's.
const Name evidence.Runner = "playwright"

// Runner is Playwright Test.
var Runner = tool.Runner{
	Name: Name, Logs: []*console.Format{logFormat}, JUnit: dialect, Browser: true,
	Imports: "@playwright/test playwright/test @playwright/experimental-ct-react @playwright/experimental-ct-vue",
	Advice: tool.Advice{
		Names:   "Run Playwright with `--reporter=list`, or upload its JSON or JUnit report.",
		Reasons: "Playwright gives the reasons only in its JSON and JUnit reports. Upload one.",
	},
}

// Program is its command.
var Program = &tool.Program{
	Names: "playwright", Runner: Name, Tests: tool.Subcommand("test"),
	Chore: tool.Subcommand("install install-deps uninstall show-report merge-reports clear-cache"),
	Flags: &tool.Flags{
		Selecting: "-g --grep --grep-invert --project --shard --last-failed --only-changed --test-list --test-list-invert",
		Valued:    "-c --config --reporter --add-reporter -j --workers --retries --timeout --global-timeout --output --trace --browser --tsconfig",
		Affected:  "--only-changed", Related: "--only-changed",
		Shards: []func(tool.Args) string{tool.ShardFlag("--shard")},
	},
}

// skipAnnotations are the annotations whose description says why a test is skipped.
const skipAnnotations words.List = "skip fixme"

var dialect = &junit.Dialect{
	Recognises: func(root *junit.Tag, name string, depth int) bool {
		hasAll := !slices.ContainsFunc([]string{"id", "name", "skipped", "errors"}, func(key string) bool { return root.Raw(key) == nil })
		return depth == 1 && hasAll && name == "" && root.Get("id") == ""
	},
	// The class is the file, whatever it is called.
	Locate: func(class, file string) junit.Place { return junit.Place{File: cmp.Or(file, slash.From(class))} },
	Property: func(t *junit.Tag) junit.Remark {
		if name := t.Raw("name"); len(name) <= len("fixme") && skipAnnotations.Has(string(name)) {
			return junit.Remark{Reason: t.Get("value")}
		}
		return junit.Remark{}
	},
	// An <error> is a test that threw anything but a failed expectation.
	Revise: func(s junit.Suite) {
		for i := s.First; i < len(s.Tests); i++ {
			if s.Tests[i].Outcome == evidence.Errored {
				s.Tests[i].Outcome = evidence.Failed
			}
		}
	},
}
