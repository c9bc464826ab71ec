package output

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/shell"
)

// maxGuessed and maxAnnounced bound the programs that are followed in one output.
const (
	maxGuessed   = 200
	maxAnnounced = 10_000
)

// prefixed sorts lines by the prefixes of tools other than turbo.
type prefixed struct {
	origin   evidence.Origin
	rest     Reader
	inner    func() Reader
	programs []*program
	byName   map[string]*program
	// last spares most lines the map.
	last *program
}

// program is the lines behind one prefix.
type program struct {
	style  style
	name   string
	reader Reader
	// announced is unset while the prefix may be a runner's own text, such as "[gw0]".
	announced bool
	// failedAt is the line on which pnpm said that the script failed.
	failedAt int
}

func (p *prefixed) Feed(line []byte, number int) {
	if s, name, rest := cutPrefix(line); s != noPrefix {
		if prog := p.program(s, name, rest); prog != nil {
			prog.feed(rest, number)
			if prog.announced {
				return
			}
		}
	}
	p.rest.Feed(line, number)
}

func (p *prefixed) program(s style, name, rest []byte) *program {
	if p.last == nil || p.last.name != string(name) {
		p.last = p.byName[string(name)]
	}
	if known := p.last; known != nil && known.style == s {
		known.announced = known.announced || s != composeStyle && s.announces(name, rest)
		return known
	}
	announced := len(p.programs) < maxAnnounced && s.announces(name, rest)
	if !announced && (len(p.programs) >= maxGuessed || !s.plausible(name, rest)) {
		return nil
	}
	if p.byName == nil {
		p.byName = map[string]*program{}
	}
	prog := &program{style: s, name: string(name), reader: p.inner(), announced: announced}
	p.programs, p.byName[prog.name] = append(p.programs, prog), prog
	return prog
}

func (p *program) feed(line []byte, number int) {
	if p.style == pnpmStyle {
		// Only the script's last line is pnpm's verdict.
		if p.failedAt = 0; bytes.Equal(line, []byte("Failed")) {
			p.failedAt = number
		}
	}
	p.reader.Feed(line, number)
}

func (p *prefixed) Close() evidence.Set {
	set := p.rest.Close()
	lastUnprefixed := -1
	if n := len(set.Executions); n > 0 {
		lastUnprefixed = set.Executions[n-1].Origin.Line
	}
	for _, prog := range p.programs {
		results := prog.close(p.origin)
		// A doubtful prefix is a test's own output if a runner ended after it.
		if !prog.announced {
			results.Executions = slices.DeleteFunc(results.Executions, func(e evidence.Execution) bool { return e.Origin.Line <= lastUnprefixed })
		}
		set.Add(results)
	}
	return set
}

func (p *program) close(origin evidence.Origin) evidence.Set {
	set := p.reader.Close()
	var pkg, dir string
	switch {
	case p.style == pnpmStyle:
		var script string
		dir, script, _ = strings.Cut(strings.ReplaceAll(p.name, `\`, "/"), " ")
		if p.failedAt > 0 && shell.IsTestName(script) && !slices.ContainsFunc(set.Executions, evidence.Execution.Failed) {
			origin.Line = p.failedAt
			fault := evidence.Fault{Kind: evidence.Failure, Detail: fmt.Sprintf("the %s script of %s failed", script, dir)}
			set.Executions = append(set.Executions, evidence.Execution{Origin: origin, Forms: evidence.FromLog, Faults: []evidence.Fault{fault}})
		}
		// pnpm shortens a long folder to ".../api".
		if strings.HasPrefix(dir, "...") {
			dir = ""
		}
	case p.style == lernaStyle, p.style == bracketStyle && (p.announced || p.name[0] == '@'):
		pkg = p.name
	}
	for i := range set.Executions {
		e := &set.Executions[i]
		e.Package, e.Dir = cmp.Or(e.Package, pkg), cmp.Or(e.Dir, dir)
	}
	return set
}
