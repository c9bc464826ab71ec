package analysis

import "github.com/greenproof/greenproof/internal/change/testsource"

// AnswerFacts is what the repository's files say about the template's answers.
type AnswerFacts struct {
	// Oracles holds what the oracle test path names.
	Oracles []Oracle
	// Pin is nil when the description gives no hash.
	Pin *Pin
	// AdoptedIn is the base branch's pull request template, if that holds the fields.
	// It is looked for only when the verdict turns on it.
	AdoptedIn string
}

// Presence is whether something that an answer names is at the head commit.
type Presence uint8

// The values of Presence.
const (
	// Undecided means that the files could not all be listed or read.
	Undecided Presence = iota
	Absent
	Present
)

// Oracle is one file, folder or test that is said to prove the change.
type Oracle struct {
	// Written is how the description names it.
	Written  string
	Presence Presence
	// Path is the file or folder in the repository. An Absent oracle has one
	// when only the test is missing from it.
	Path   string
	Folder bool
	// Named is set when the oracle is some of the file's tests and not all of them.
	Named bool
	// Tests are the tests in the source that it stands for, as far as they could be read.
	Tests []testsource.Test
	// Case is one parameter set or subtest, as its runner names it.
	Case string
	// CaseInSource is set when the file spells out the name of that subtest.
	CaseInSource bool
	// UnknownTitle is a title that the answer quotes beside the file, and that the file lacks.
	UnknownTitle string
	// TestsInFile counts all of the file's tests.
	TestsInFile int
	// Namesakes are the other files with the same base name.
	Namesakes []string
	// Nearest is the path or test that an Absent oracle may have meant.
	Nearest string
}

// Pin is the failing command hash and the script that it stands for.
type Pin struct {
	Hash     string
	Presence Presence
	// Script is the file that has this hash or, failing that, the one that the answer names.
	Script string
	// Tried holds the files that have another hash.
	Tried []HashedFile
	// Earlier holds the script's hash at earlier commits, by SHA. It is "" where there was no such file.
	Earlier map[string]string
}

// HashedFile is a file with its SHA-256.
type HashedFile struct {
	Path, Hash string
	// OtherEndings is set when the pinned hash is this file's with other line endings.
	OtherEndings bool
}
