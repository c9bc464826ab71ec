package output

import (
	"slices"

	"github.com/greenproof/greenproof/internal/evidence"
)

// maxGuessed and maxAnnounced bound the programs that are followed in one output.
const (
	maxGuessed   = 200
	maxAnnounced = 10_000
)

// Prefix is what one tool means by a prefix of some Shape.
type Prefix struct {
	Shape Shape
	// Announces reports whether this line shows that the prefix is the tool's,
	// and not a program's own way to begin a line.
	Announces func(name, rest []byte) bool
	// Plausible, if it is set, limits the prefixes that are followed although nothing announced them.
	Plausible func(name, rest []byte) bool
	// Failure is the last line that the tool gives a program that failed, if there is one.
	Failure string
	// Describe, if it is set, adds what the prefix tells to a program's results.
	Describe func(Program, *evidence.Set)
}

// Program is the lines behind one prefix.
type Program struct {
	Name string
	// Announced is unset while the prefix may be a runner's own text, such as "[gw0]".
	Announced bool
	// Failure is where the tool said that the program failed. Its Line is 0 if it did not.
	Failure evidence.Origin

	prefix *Prefix
	reader Reader
}

// prefixed sorts lines by their prefixes.
type prefixed struct {
	prefixes *[shapes]*Prefix
	origin   evidence.Origin
	rest     Reader
	inner    func() Reader
	programs []*Program
	byName   map[string]*Program
	// last spares most lines the map.
	last *Program
}

func (p *prefixed) Feed(line []byte, number int) {
	if shape, name, rest := cutPrefix(line); shape != noPrefix && p.prefixes[shape] != nil {
		if prog := p.program(p.prefixes[shape], name, rest); prog != nil {
			rest = Unclocked(rest)
			if prog.Failure.Line = 0; len(rest) > 0 && string(rest) == prog.prefix.Failure {
				prog.Failure.Line = number
			}
			if prog.reader.Feed(rest, number); prog.Announced {
				return
			}
		}
	}
	p.rest.Feed(line, number)
}

func (p *prefixed) program(prefix *Prefix, name, rest []byte) *Program {
	if p.last == nil || p.last.Name != string(name) {
		p.last = p.byName[string(name)]
	}
	if known := p.last; known != nil && known.prefix == prefix {
		known.Announced = known.Announced || prefix.Announces(name, rest)
		return known
	}
	announced := len(p.programs) < maxAnnounced && prefix.Announces(name, rest)
	guessed := len(p.programs) < maxGuessed && (prefix.Plausible == nil || prefix.Plausible(name, rest))
	if !announced && !guessed {
		return nil
	}
	if p.byName == nil {
		p.byName = map[string]*Program{}
	}
	prog := &Program{Name: string(name), Announced: announced, Failure: p.origin, prefix: prefix, reader: p.inner()}
	p.programs, p.byName[prog.Name] = append(p.programs, prog), prog
	return prog
}

func (p *prefixed) Close() evidence.Set {
	set := p.rest.Close()
	// A build tool puts its log level before the lines of what it starts: other
	// runners, which count, and builds that its own tests run, which do not.
	builds := map[evidence.Runner]bool{}
	for _, run := range set.TaskRuns {
		builds[run.Runner] = true
	}
	lastUnprefixed := -1
	for _, e := range set.Executions {
		if !builds[e.Runner] {
			lastUnprefixed = max(lastUnprefixed, e.Origin.Line)
		}
	}
	for _, prog := range p.programs {
		results := prog.reader.Close()
		if prog.prefix.Describe != nil {
			prog.prefix.Describe(*prog, &results)
		}
		// A doubtful prefix is a test's own output if a runner ended after it.
		if !prog.Announced {
			results.Executions = slices.DeleteFunc(results.Executions, func(e evidence.Execution) bool {
				return builds[e.Runner] || e.Origin.Line <= lastUnprefixed
			})
			results.TaskRuns = slices.DeleteFunc(results.TaskRuns, func(run evidence.TaskRun) bool { return builds[run.Runner] })
		}
		set.Add(results)
	}
	return set
}
