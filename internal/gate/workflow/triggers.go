package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/report"
)

// Triggers is a workflow's "on": the filters of each event that starts it.
type Triggers map[string]Filters

// Filters narrow an event.
type Filters struct {
	Types, Branches, Tags, Paths, Workflows Patterns

	BranchesIgnore Patterns `yaml:"branches-ignore"`
	TagsIgnore     Patterns `yaml:"tags-ignore"`
	PathsIgnore    Patterns `yaml:"paths-ignore"`
}

// UnmarshalYAML takes an event, a list of events, or events with their filters.
func (t *Triggers) UnmarshalYAML(node *yaml.Node) error {
	var events map[string]yaml.Node
	*t = Triggers{}
	if node.Decode(&events) != nil {
		var names keys
		err := node.Decode(&names)
		for _, name := range names {
			(*t)[name] = Filters{}
		}
		return err
	}
	for name, settings := range events {
		var filters Filters
		// A schedule is a list, and no filter.
		if err := settings.Decode(&filters); err != nil && name != "schedule" {
			return err
		}
		(*t)[name] = filters
	}
	return nil
}

// CommitEvents are the events whose runs are about a proposed commit.
const CommitEvents words.List = "push pull_request pull_request_target merge_group"

// StartsForCommits reports whether one of the CommitEvents starts the workflow on a branch, rather than for a tag.
func (t Triggers) StartsForCommits() bool {
	return slices.ContainsFunc(CommitEvents.Fields(), func(event string) bool {
		filters, listens := t[event]
		return listens && !filters.takesOnlyTags()
	})
}

// Follows reports whether the end of a run of the named workflow starts this one.
func (t Triggers) Follows(name string) bool {
	filters, listens := t["workflow_run"]
	hearsEnd := len(filters.Types) == 0 || slices.Contains(filters.Types, "completed")
	return listens && hearsEnd && Patterns(list.Map(filters.Workflows, strings.ToLower)).Matcher()(strings.ToLower(name))
}

// Occasion is what GitHub held the triggers against.
type Occasion struct {
	// Pushed is the branch that the commit was pushed to. It is empty for a fork's.
	Pushed string
	// Bases are the branch that its pull request is aimed at, and that of the pull request's stack.
	Bases []string
	// Queue is the branch whose merge queue made the commit.
	Queue string
	// Paths are the files of the whole change, in GitHub's order. Cut is set when there are more.
	Paths []string
	Cut   bool
	// Message is the commit's.
	Message string
}

// Chance is how sure it is that a workflow starts.
type Chance uint8

// The chances.
const (
	Never Chance = iota
	Perhaps
	Surely
)

// Forecast says whether a workflow starts, and for which event.
type Forecast struct {
	Chance Chance
	Event  string
	// Obstacle is what keeps it from starting, as a clause. It is empty for a workflow that is not meant for such commits.
	Obstacle string
	// ByPaths is set when that is a path filter.
	ByPaths bool
}

var skipMarker = lazyre.New(`(?i)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|\n\nskip-checks: ?true\s*$`)

// Forecast returns that of the likeliest event.
func (t Triggers) Forecast(o Occasion) (best Forecast) {
	for _, event := range []string{"pull_request", "push", "pull_request_target", "merge_group"} {
		filters, listens := t[event]
		if !listens {
			continue
		}
		f := filters.forecast(event, o)
		if marker := skipMarker.FindString(o.Message); marker != "" && f.Chance > Never && words.List("push pull_request").Has(event) {
			f = Forecast{Obstacle: "the commit's message holds " + report.Code(strings.TrimSpace(marker))}
		}
		if f.Event = event; f.Chance > best.Chance || best.Chance == Never && best.Obstacle == "" {
			best = f
		}
	}
	if _, onPulls := t["pull_request"]; onPulls && o.Queue != "" && best.Chance == Never {
		best.Obstacle = cmp.Or(best.Obstacle, "it has no `merge_group` trigger for "+report.Code(o.Queue))
	}
	return best
}

func (f Filters) forecast(event string, o Occasion) Forecast {
	if event == "merge_group" {
		if o.Queue == "" || !f.takesBranch(o.Queue) {
			return Forecast{}
		}
		return Forecast{Chance: Surely}
	}
	if event == "push" {
		if o.Pushed == "" || f.takesOnlyTags() || !f.takesBranch(o.Pushed) {
			return Forecast{}
		}
		// A push is filtered by its own files, which may be any part of the change.
		return f.byPaths(o).atMost(chanceIf(len(f.Paths)+len(f.PathsIgnore) == 0 && o.Queue == ""))
	}
	opens, pushes := slices.Contains(f.Types, "opened"), slices.Contains(f.Types, "synchronize")
	switch {
	case len(o.Bases) == 0:
		return Forecast{}
	case len(f.Types) > 0 && !opens && !pushes:
		return Forecast{Obstacle: describe("types", f.Types) + " leaves out pushes to a pull request"}
	case !slices.ContainsFunc(o.Bases, f.takesBranch):
		return Forecast{Obstacle: describeEither("branches", f.Branches, f.BranchesIgnore) + " leaves out " + report.Code(o.Bases[0])}
	}
	// Whether GitHub lists a run of pull_request_target under the head commit is not documented.
	return f.byPaths(o).atMost(chanceIf(opens == pushes && list.All(o.Bases, f.takesBranch) && event == "pull_request"))
}

func chanceIf(sure bool) Chance {
	if sure {
		return Surely
	}
	return Perhaps
}

func (f Forecast) atMost(chance Chance) Forecast {
	f.Chance = min(f.Chance, chance)
	return f
}

func (f Filters) takesOnlyTags() bool {
	return len(f.Tags)+len(f.TagsIgnore) > 0 && len(f.Branches)+len(f.BranchesIgnore) == 0
}

func (f Filters) takesBranch(branch string) bool {
	return (len(f.Branches) == 0 || f.Branches.Matcher()(branch)) && !f.BranchesIgnore.Matcher()(branch)
}

// filteredFiles is how many files of a diff GitHub promises to hold against a filter.
const filteredFiles = 300

func (f Filters) byPaths(o Occasion) Forecast {
	if len(f.Paths)+len(f.PathsIgnore) == 0 {
		return Forecast{Chance: Surely}
	}
	wanted, ignored := f.Paths.Matcher(), f.PathsIgnore.Matcher()
	filter := describeEither("paths", f.Paths, f.PathsIgnore)
	first := slices.IndexFunc(o.Paths, func(file string) bool { return (len(f.Paths) == 0 || wanted(file)) && !ignored(file) })
	switch {
	case first < 0 && !o.Cut:
		return Forecast{Obstacle: filter + " leaves out every changed file", ByPaths: true}
	case first < 0 || first >= filteredFiles:
		return Forecast{Chance: Perhaps, Obstacle: fmt.Sprintf("%s matches none of the first %d changed files", filter, filteredFiles)}
	default:
		return Forecast{Chance: Surely}
	}
}

func describeEither(key string, wanted, ignored Patterns) string {
	if len(wanted) > 0 {
		return describe(key, wanted)
	}
	return describe(key+"-ignore", ignored)
}

func describe(key string, patterns Patterns) string {
	const most = 6
	if len(patterns) > most {
		patterns = append(patterns[:most:most], "…")
	}
	return "its filter " + report.Code(key+": ["+strings.Join(patterns, ", ")+"]")
}
