package junit

import (
	"bytes"
	"slices"

	"github.com/greenproof/greenproof/internal/read/tally"
)

// Linter recognises a suite whose cases are a linter's findings, and no tests.
type Linter func(Sample) bool

// Sample is what a suite shows by its first case.
type Sample struct {
	// File is where the report lies, and Root the name of its outermost suite.
	File, Root string
	// Package is the attribute of the suite, or else of the nearest one around it.
	Suite, Package string
	// Name and Class are the case's. Empty is set instead when the suite has none.
	Name, Class string
	Empty       bool
	// Timed is set when the suite or the case took time, as tests do and findings do not.
	Timed bool
}

func tookTime(t *Tag) bool { return bytes.ContainsAny(t.Raw("time"), "123456789") }

// setAsideLint keeps a linter's suite out of the results. first is nil for a suite without cases.
func (p *parser) setAsideLint(first *Tag) {
	s := p.suite()
	if len(p.suites) == 1 || p.writer.Runner != "" {
		return
	}
	sample := Sample{File: p.file, Root: p.suites[1].name, Suite: s.name, Package: s.pkg, Empty: first == nil, Timed: s.timed}
	if first != nil {
		sample.Name, sample.Class, sample.Timed = first.Get("name"), first.Get("classname"), s.timed || tookTime(first)
	}
	if slices.ContainsFunc(p.writers.Linters, func(wrote Linter) bool { return wrote(sample) }) {
		s.tests, s.first = tally.New(&p.budget), 0
		// The suites around it declare its findings too.
		for i := range p.suites {
			p.suites[i].holdsLint = true
		}
	}
}
