package workflow

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/purpose"
)

// declaredSteps is a list of steps, with each "parallel" group replaced by its members.
type declaredSteps purpose.Steps

func (d *declaredSteps) UnmarshalYAML(node *yaml.Node) error {
	var listed []struct {
		purpose.Step `yaml:",inline"`
		Parallel     declaredSteps
	}
	err := node.Decode(&listed)
	for _, step := range listed {
		// A step with neither only waits for a background step, or cancels it.
		if step.Run != "" || step.Uses != "" {
			*d = append(*d, step.Step)
		}
		*d = append(*d, step.Parallel...)
	}
	return err
}

// localPath returns the place in the repository of an action or a workflow that is its own.
func localPath(uses string) (string, bool) {
	local := strings.HasPrefix(uses, "./") || strings.HasPrefix(uses, "$/")
	return path.Clean(strings.TrimPrefix(uses, "$/")), local
}

// expand replaces the repository's own actions by what they do.
func expand(steps declaredSteps, load Loader, depth int) purpose.Steps {
	var expanded purpose.Steps
	for _, step := range steps {
		var action struct {
			Name string
			Runs struct {
				Using string
				Steps declaredSteps
			}
		}
		dir, local := localPath(step.Uses)
		known := local && depth > 0 && decode(loadAction(dir, load), &action) == nil
		if known && len(action.Runs.Steps) > 0 {
			expanded = append(expanded, expand(action.Runs.Steps, load, depth-1)...)
			continue
		}
		step.LocalGate = known && action.Name == purpose.GateName && action.Runs.Using == "docker"
		expanded = append(expanded, step)
	}
	return expanded
}

func loadAction(dir string, load Loader) []byte {
	if data := load(path.Join(dir, "action.yml")); data != nil {
		return data
	}
	return load(path.Join(dir, "action.yaml"))
}
