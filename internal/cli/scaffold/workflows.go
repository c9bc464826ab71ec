package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/gate/workflow"
)

// named is a workflow by its file and by the name that GitHub gives it.
type named struct{ path, name string }

// followed returns the workflows that the gate must follow, which are those that
// may run tests for a commit, and why any other could not be read.
func followed(repository fs.FS) (workflows []named, unreadable []string, err error) {
	entries, err := fs.ReadDir(repository, workflow.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		name := path.Join(workflow.Dir, entry.Name())
		if name == workflowPath || !workflow.IsFile(name) {
			continue
		}
		file, err := readWorkflow(repository, name)
		switch {
		case err != nil:
			unreadable = append(unreadable, fmt.Sprintf("%s could not be read (%v). If it runs tests on pull requests, add its name to %s.", name, err, workflowPath))
		case workflow.CommitEvents.HasAny(slices.Collect(maps.Keys(file.On))) && !file.IsChore(name):
			workflows = append(workflows, named{name, file.Title(name)})
		}
	}
	return workflows, unreadable, nil
}

func readWorkflow(repository fs.FS, name string) (*workflow.File, error) {
	source, err := fs.ReadFile(repository, name)
	if err != nil {
		return nil, err
	}
	return workflow.Parse(source, func(called string) []byte {
		data, _ := fs.ReadFile(repository, called) // What cannot be read may run tests.
		return data
	})
}

// GitHub reads the names under workflow_run as patterns, so "C++" needs escaping.
var patternSyntax = regexp.MustCompile(`[*?+\[\]!\\]`)

// nameList writes the items of a YAML list that match the workflows' names.
func nameList(workflows []named) string {
	var names []string
	for _, w := range workflows {
		names = append(names, strconv.Quote(patternSyntax.ReplaceAllString(w.name, `\$0`)))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
