package dotnet

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
)

// hostedLine is what MSBuild says of an assembly. Where it failed, the quotes hold a log and the line starts with the assembly.
var hostedLine = lazyre.New(`^(?:(?:\d+>)?(.+?) : error run failed: )?(Run tests|Tests succeeded|Tests failed): '(.+?)' \[([^|\]]*)\|`)

// readHosted follows the assemblies that the dotnet test before SDK 10 runs. It may print no counts.
func (s *platform) readHosted(l *console.Line) bool {
	if !l.Ends("]") || !l.Has("ests") {
		return false
	}
	match := hostedLine.FindStringSubmatch(l.String())
	if match == nil {
		return false
	}
	of := assembly{assemblyAt(match[3]).name, console.Keep(match[4])}
	if match[1] != "" {
		of.name = assemblyAt(match[1]).name
	}
	if match[2] == "Run tests" {
		r := s.out.Begin(DotnetTest, l.Place)
		s.hosts = true
		if of.label(&r.Execution); len(s.hosted) < maxOpen {
			s.hosted = append(s.hosted, r)
		}
		return true
	}
	if r := s.unhost(of); r != nil {
		if r.Uncounted = true; match[2] == "Tests failed" {
			r.Fault(evidence.Failure, "the tests of %s failed", r.Package)
		}
		r.End(l.Place)
		s.out.Add(r)
	} else if match[2] == "Tests failed" {
		s.failEnded(of)
	}
	return true
}

func (s *platform) unhost(of assembly) *console.Run {
	i := slices.IndexFunc(s.hosted, func(r *console.Run) bool { return of.name == "" || of.is(assemblyOf(r)) })
	if i < 0 {
		return nil
	}
	r := s.hosted[i]
	s.hosted = slices.Delete(s.hosted, i, i+1)
	return r
}

// failEnded is for an assembly that MSBuild calls failed after its totals.
func (s *platform) failEnded(of assembly) {
	for _, r := range slices.Backward(s.attempts) {
		if of.is(assemblyOf(r)) {
			if !r.Failed() && r.Ran() {
				r.Fault(evidence.Failure, "the tests of %s failed", r.Package)
			}
			return
		}
	}
}

// toldAlready reports whether totals repeat others, since both the assembly and MSBuild may print them.
func (s *platform) toldAlready(of assembly, counts evidence.Counts) bool {
	return s.hosts && slices.ContainsFunc(s.attempts, func(r *console.Run) bool { return of.is(assemblyOf(r)) && r.Counts == counts })
}

// takeTotals reports whether totals in VSTest's form are those of one of the platform's runs.
func (s *platform) takeTotals(at console.Place, of assembly, counts evidence.Counts) bool {
	r := s.unhost(of)
	if r == nil {
		return s.toldAlready(of, counts)
	}
	r.Counts = counts
	r.End(at)
	s.out.Add(r)
	s.remember(r)
	return true
}
