package tool

// Strictness is what decides, outside the tests themselves, how much a run of them demands.
type Strictness struct {
	// Files matches the names of the files that may say so, besides those of Settings.
	Files Pattern
	// Floors matches the name of the least coverage that passes. Its number follows.
	Floors Pattern
	// Enforces matches a switch without which coverage may be lower, and Waives one with which it may.
	Enforces, Waives Pattern
	// Rewrites matches what makes a run store its output as the expected one.
	Rewrites Pattern
	// Forgives matches what lets a run succeed although a check fails.
	Forgives Pattern
	// Snapshots matches a part of the path of a file that holds expected output. In one
	// that holds several snapshots, Entries matches the line that opens each.
	Snapshots, Entries Pattern
}
