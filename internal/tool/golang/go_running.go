package golang

import (
	"bytes"
	"maps"
	"slices"

	"github.com/greenproof/greenproof/internal/read/console"
)

// goRunning is a test that began and has no verdict yet.
type goRunning struct {
	name           []byte
	paused, parent bool
	// first and last are its log lines: a failure's cause and a skip's reason.
	first, last []byte
}

// log takes a line that t.Log, t.Skip or t.Error printed.
func (t *goRunning) log(text []byte) {
	text = text[:min(len(text), console.MaxText)]
	if len(t.first) == 0 {
		t.first = append(t.first, text...)
	}
	t.last = append(t.last[:0], text...)
}

// goRunningSet finds running tests by name. Most tests end before the next one
// starts, so the newest stays out of the map and its record is used again.
type goRunningSet struct {
	newest, spare *goRunning
	earlier       map[string]*goRunning
}

func (s *goRunningSet) size() int {
	if s.newest == nil {
		return len(s.earlier)
	}
	return len(s.earlier) + 1
}

func (s *goRunningSet) find(name []byte) *goRunning {
	switch {
	case s.newest != nil && bytes.Equal(s.newest.name, name):
		return s.newest
	case len(s.earlier) == 0:
		return nil
	}
	return s.earlier[string(name)]
}

// add takes a name that is not in the set.
func (s *goRunningSet) add(name []byte) *goRunning {
	if s.newest != nil {
		if s.earlier == nil {
			s.earlier = map[string]*goRunning{}
		}
		s.earlier[string(s.newest.name)] = s.newest
	}
	test := s.spare
	if test == nil {
		test = new(goRunning)
	}
	test.name, test.first, test.last = append(test.name[:0], name...), test.first[:0], test.last[:0]
	test.paused, test.parent = false, false
	s.newest, s.spare = test, nil
	return test
}

// remove leaves the test's record valid until the next add.
func (s *goRunningSet) remove(test *goRunning) {
	if s.spare = test; test == s.newest {
		s.newest = nil
	} else {
		delete(s.earlier, string(test.name))
	}
}

// firstName is the first in the alphabet. The set must not be empty.
func (s *goRunningSet) firstName() string {
	names := slices.Collect(maps.Keys(s.earlier))
	if s.newest != nil {
		names = append(names, string(s.newest.name))
	}
	return slices.Min(names)
}
