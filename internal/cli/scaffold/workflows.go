package scaffold

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/read/text"
)

const workflowDir = ".github/workflows"

// workflow is what init needs to know of a workflow file.
type workflow struct {
	path, name string
	events     []string
	// triggers are the patterns under workflow_run.
	triggers []string
}

// follows reports whether the end of the other workflow starts this one.
func (w workflow) follows(other workflow) bool {
	return slices.ContainsFunc(w.triggers, func(pattern string) bool {
		return policy.NameGlob(strings.ReplaceAll(pattern, `\`, "")).Matches(other.name)
	})
}

// startsForCommits reports whether the gate may have to wait for the workflow.
func (w workflow) startsForCommits() bool {
	return slices.ContainsFunc(w.events, func(event string) bool {
		return slices.Contains([]string{"push", "pull_request", "pull_request_target", "merge_group"}, event)
	})
}

// followed returns the workflows that the gate must follow, and why any other
// could not be read.
func followed(repository fs.FS) (workflows []workflow, unreadable []string, err error) {
	entries, err := fs.ReadDir(repository, workflowDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		file := path.Join(workflowDir, entry.Name())
		if file == workflowPath || !slices.Contains([]string{".yml", ".yaml"}, path.Ext(file)) {
			continue
		}
		w, err := readWorkflow(repository, file)
		if err != nil {
			unreadable = append(unreadable, fmt.Sprintf("%s could not be read (%v). If it runs on pull requests, add its name to %s.", file, err, workflowPath))
		} else if w.startsForCommits() {
			workflows = append(workflows, w)
		}
	}
	return workflows, unreadable, nil
}

func readWorkflow(repository fs.FS, file string) (workflow, error) {
	source, err := fs.ReadFile(repository, file)
	if err != nil {
		return workflow{}, err
	}
	var parsed struct {
		Name string
		On   yaml.Node
	}
	if err := yaml.NewDecoder(text.Decode(bytes.NewReader(source))).Decode(&parsed); err != nil && !errors.Is(err, io.EOF) {
		return workflow{}, err
	}
	// GitHub calls a workflow without a name by its path.
	w := workflow{path: file, name: cmp.Or(strings.TrimSpace(parsed.Name), file), events: []string{parsed.On.Value}}
	for i, node := range parsed.On.Content {
		if parsed.On.Kind != yaml.MappingNode || i%2 == 0 {
			w.events = append(w.events, node.Value)
		}
	}
	var on struct {
		Run struct{ Workflows []string } `yaml:"workflow_run"`
	}
	// Events that are written as a word or a list follow nothing.
	if parsed.On.Decode(&on) == nil {
		w.triggers = on.Run.Workflows
	}
	return w, nil
}

// GitHub reads the names under workflow_run as patterns, so "C++" needs escaping.
var patternSyntax = regexp.MustCompile(`[*?+\[\]!\\]`)

// nameList writes the items of a YAML list that match the workflows' names.
func nameList(workflows []workflow) string {
	var names []string
	for _, w := range workflows {
		names = append(names, strconv.Quote(patternSyntax.ReplaceAllString(w.name, `\$0`)))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
