package tool

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Outlook tells from a repository's files, before anything has run, what its test runs will show.
type Outlook struct {
	Displays []Display
	Recipes  []Recipe
	// Reports and Coverage match a part of an uploaded path that holds test reports, or coverage.
	Reports, Coverage Pattern
}

// Detail is a set of things that a run shows of its tests.
type Detail uint8

// The details, the most needed first. Coverage means which lines ran.
const (
	Counts Detail = 1 << iota
	TestNames
	SkipReasons
	Coverage

	// Named is what a log shows that lists each test.
	Named = Counts | TestNames
)

// Display is what one runner shows.
type Display struct {
	Runner evidence.Runner
	// Programs start it too, when they run tests.
	Programs words.List
	// Log is what it prints when it is given no switch.
	Log      Detail
	Switches []Switch
	// Settings are the files in which a switch may also be set.
	Settings words.List
	// Advice says how to get a detail, in place of the runner's or the language's own. One that none speaks of cannot be had.
	Advice map[Detail]string
}

// Switch makes a runner's log show more, or less.
type Switch struct {
	// Flag matches whole words of the command line, Setting a part of one of the Settings,
	// and Beside a part of another command of the same job.
	Flag, Setting, Beside Pattern
	Shows, Hides          Detail
}

// Recipe is how some programs look up the commands that they run.
type Recipe struct {
	Programs words.List
	// Files may hold the commands, in the folder of the call.
	Files words.List
	// Scripts returns what a call runs. Without it, the call may run any test command that the Files mention.
	Scripts func(Call) []Script
}

// Call is one start of a program that follows a recipe.
type Call struct {
	Program string
	Args    Args
	// Dir is the folder that it starts in, and Text the content of the first of the Files that is there.
	Dir, Text string
	// Everywhere returns the content of each of the repository's files of this name, by its folder.
	Everywhere func(name string) map[string]string
}

// Script is shell text, and the folder that it runs in.
type Script struct{ Dir, Text string }
