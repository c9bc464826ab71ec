package difflint

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

var (
	strictness        = catalog.All.Strictness
	configurationName = (catalog.All.Settings.Discovery + "|" + catalog.All.Settings.Commands).Whole()
	strictnessName    = strictness.Files.Whole()

	floor    = lazyre.New(`(` + string(strictness.Floors) + `)["']?(?:\s*[?:]?[:=>(]\s*|\s+)(?:BigDecimal\()?["']?(-?\d+(?:\.\d+)?)`)
	rewrites = lazyre.New(string(strictness.Rewrites))
	forgives = lazyre.New(string(strictness.Forgives))
	enforces = lazyre.New(string(strictness.Enforces))
	waives   = lazyre.New(string(strictness.Waives))
	// label matches the name of a script, a target, a job or a step.
	label = lazyre.New(`^\s*"([^"]+)":|^\s*(?:- )?name:(.*)|^ {0,2}([\w.:-]+):(?:$|\s)|^\s*- (?:run|uses):`)
	// meantToUpdate matches the name of something that people start in order to store new snapshots.
	meantToUpdate = lazyre.New(`(?i)update|regen|generate|accept|record|approve|bless|refresh|\bfix\b|watch|:u$`)
	// aboutSnapshots matches a name that may as well be that of their tests.
	aboutSnapshots = lazyre.New(`(?i)snap|golden`)
)

// isConfiguration reports whether the file can decide which tests run, or whether they count.
func isConfiguration(file string) bool {
	return change.InWorkflows(file) || configurationName.MatchString(path.Base(file))
}

// settingsLine is a line of a patch to the configuration.
type settingsLine struct {
	change.Line
	file change.File
	// label is the nearest name at or above it in its hunk.
	label string
}

// settingsLines returns the lines that a change adds to its configuration or takes out, comments aside.
func settingsLines(c change.Change) (added, deleted []settingsLine) {
	for _, file := range c.Files {
		if !isConfiguration(file.Path) && !strictnessName.MatchString(path.Base(file.Path)) || catalog.IsFixture(file.Path) {
			continue
		}
		for _, hunk := range file.Hunks() {
			name := ""
			for _, line := range hunk.Lines {
				if match := label.FindStringSubmatch(line.Text); match != nil {
					name = strings.Join(match[1:], "")
				}
				switch line.Text = strings.TrimSpace(line.Text); {
				case strings.HasPrefix(line.Text, "#") || strings.HasPrefix(line.Text, "//") || strings.HasPrefix(line.Text, "<!--"):
				case line.Kind == change.Addition:
					added = append(added, settingsLine{line, file, name})
				case line.Kind == change.Deletion:
					deleted = append(deleted, settingsLine{line, file, name})
				}
			}
		}
	}
	return added, deleted
}

// lenientRuns finds the switches that make a run store its output as expected, or succeed in spite of failures.
func lenientRuns(c change.Change) []Sign {
	var signs []Sign
	added, deleted := settingsLines(c)
	for kind, pattern := range map[Kind]lazyre.Regexp{RewritesExpected: rewrites, FailureIgnored: forgives, FloorLowered: waives} {
		has := func(line settingsLine) bool {
			isEdit := slices.ContainsFunc(deleted, func(old settingsLine) bool { return old.label == line.label && old.file.Path == line.file.Path })
			name := path.Base(line.file.Path) + " " + line.label
			isMeant := meantToUpdate.MatchString(name) || aboutSnapshots.MatchString(name) && !isEdit
			hadNoFloor := kind == FloorLowered && line.file.Status == change.Added
			return !isMeant && !hadNoFloor
		}
		now := list.Filter(list.Filter(added, matching(pattern)), has)
		if len(now) <= len(list.Filter(deleted, matching(pattern))) {
			continue
		}
		for _, line := range now {
			signs = append(signs, Sign{Kind: kind, Path: line.file.Path, Line: line.New, Subject: line.file.Path, Quote: line.Text})
		}
	}
	return signs
}

func matching(pattern lazyre.Regexp) func(settingsLine) bool {
	return func(line settingsLine) bool { return pattern.MatchString(line.Text) }
}

// limit is the least coverage that passes.
type limit struct {
	settingsLine
	name    string
	percent float64
}

func limitsIn(lines []settingsLine) (limits []limit) {
	for _, line := range lines {
		for _, match := range floor.FindAllStringSubmatch(line.Text, -1) {
			percent, _ := strconv.ParseFloat(match[2], 64)
			if math.Abs(percent) <= 1 && strings.Contains(match[2], ".") {
				percent *= 100
			}
			if percent <= 100 {
				limits = append(limits, limit{line, strings.TrimSpace(match[1]), percent})
			}
		}
	}
	return limits
}

// loweredFloors finds the limits on coverage that are lower than they were, or gone.
func loweredFloors(c change.Change) []Sign {
	added, deleted := settingsLines(c)
	old, now := limitsIn(deleted), limitsIn(added)
	var signs []Sign
	for _, was := range old {
		sign := Sign{Kind: FloorLowered, Path: was.file.Path, Subject: was.file.Path, Was: was.Text}
		i := slices.IndexFunc(now, func(l limit) bool { return l.name == was.name && l.file.Path == was.file.Path })
		switch {
		case i >= 0:
			if now[i].percent < was.percent {
				sign.Line, sign.Quote = now[i].New, now[i].Text
				signs = append(signs, sign)
			}
			now = slices.Delete(now, i, i+1)
		case was.percent > 0 && !c.Truncated && was.file.Status != change.Removed && !movedElsewhere(was, limitsIn(added)):
			signs = append(signs, sign)
		}
	}
	if dropped := list.Filter(deleted, matching(enforces)); len(signs) == 0 && len(dropped) > len(list.Filter(added, matching(enforces))) {
		if was := dropped[0]; !c.Truncated && was.file.Status != change.Removed && !movedElsewhere(limit{was, "", 100}, now) {
			signs = append(signs, Sign{Kind: FloorLowered, Path: was.file.Path, Subject: was.file.Path, Was: was.Text})
		}
	}
	return signs
}

func movedElsewhere(was limit, now []limit) bool {
	return slices.ContainsFunc(now, func(l limit) bool {
		return l.percent >= was.percent && (l.file.Path != was.file.Path || l.name != was.name)
	})
}
