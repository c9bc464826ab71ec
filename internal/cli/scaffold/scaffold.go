// Package scaffold writes the files with which a repository adopts greenproof.
// It never replaces anything that is there.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"text/template"

	"github.com/greenproof/greenproof/internal/cli/survey"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/policy"
	"github.com/greenproof/greenproof/internal/report"
)

// Home is the repository that greenproof lives in.
const Home = "greenproof/greenproof"

const (
	workflowPath = workflow.Dir + "/greenproof.yml"
	templatePath = ".github/pull_request_template.md"
	agentsPath   = "AGENTS.md"
)

//go:embed templates
var templateFiles embed.FS

// Outcome is what became of one file.
type Outcome string

// The outcomes.
const (
	Created  Outcome = "created"
	Extended Outcome = "extended"
	Kept     Outcome = "kept"
)

// File is one of the files that adoption needs.
type File struct {
	Path    string
	Outcome Outcome
}

// Result is what Init did, and what it leaves to a person.
type Result struct {
	Files  []File
	Notes  []string
	Survey survey.Survey
}

// Init sets up the repository at dir. The workflow uses the action by the given
// reference, such as OWNER/greenproof@v1. After an error the Result still
// holds what was done.
func Init(dir, action string) (Result, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Result{}, err
	}
	s := scaffolder{root: root}
	err = s.writeAll(action)
	return s.Result, errors.Join(err, root.Close())
}

// settings fill the templates.
type settings struct {
	Action, Workflows string
	// Repository and Ref are where the binary comes from.
	Repository, Ref string
	examples
}

// examples are the repository's own. Each is empty where it has none.
type examples struct{ TestWorkflow, ChoreWorkflow, Command string }

func examplesFrom(found survey.Survey) (e examples) {
	if main, ok := found.Main(); ok {
		e.TestWorkflow, e.Command = path.Base(main.Path), main.Command()
	}
	if len(found.Chores) > 0 {
		e.ChoreWorkflow = path.Base(found.Chores[0])
	}
	return e
}

type scaffolder struct {
	Result
	root *os.Root
}

func (s *scaffolder) writeAll(action string) error {
	var err error
	if s.Survey, err = survey.Of(s.root.FS(), workflowPath); err != nil {
		return err
	}
	for _, file := range s.Survey.Unreadable {
		s.note("%s could not be read (%v). If it runs tests on pull requests, add its name to %s.", file.Path, file.Err, workflowPath)
	}
	workflows := s.Survey.Workflows
	if len(workflows) == 0 {
		workflows = []survey.Workflow{{Path: "ci.yml", Name: "CI"}}
		s.note("The gate follows a workflow named CI, which is not there yet. Add it, with your tests.")
	}
	values := settings{Action: action, Workflows: nameList(workflows...), Repository: Home, Ref: "main", examples: examplesFrom(s.Survey)}
	if ref, isOurs := strings.CutPrefix(action, Home+"@"); isOurs {
		values.Ref = ref
	}
	workflowText, workflowErr := fill("workflow.yml", values)
	policyText, policyErr := fill("policy.yml", values)
	agentsText, agentsErr := fill("agents.md", values)
	if err := errors.Join(workflowErr, policyErr, agentsErr); err != nil {
		return err
	}
	if err := s.create(workflowPath, workflowText); err != nil {
		return err
	}
	s.checkFollows(workflows)
	if err := s.create(policy.DefaultPath, policyText); err != nil {
		return err
	}
	if err := s.pullTemplate(); err != nil {
		return err
	}
	return s.agentsSection(agentsText)
}

func fill(name string, values settings) (string, error) {
	// Workflows have their own use for braces.
	parsed, err := template.New(name).Delims("<%", "%>").Funcs(template.FuncMap{"code": report.Code}).ParseFS(templateFiles, "templates/"+name)
	if err != nil {
		return "", err
	}
	var filled strings.Builder
	err = parsed.Execute(&filled, values)
	return filled.String(), err
}

func (s *scaffolder) pullTemplate() error {
	fields := policy.Default().Template.Fields
	blank := prtemplate.Blank(fields)
	existing := s.findPullTemplate()
	if existing == "" {
		return s.create(templatePath, blank)
	}
	s.Files = append(s.Files, File{existing, Kept})
	if content, err := s.root.ReadFile(existing); err != nil || !bytes.Contains(content, []byte(fields[1])) {
		s.note("Pull requests by agents must fill these fields. Add them to %s:\n\n%s", existing, strings.TrimSpace(blank))
	}
	return nil
}

// findPullTemplate looks where GitHub does, which minds neither case nor extension.
func (s *scaffolder) findPullTemplate() string {
	for _, dir := range []string{".github", ".", "docs"} {
		entries, _ := fs.ReadDir(s.root.FS(), dir) // A folder that is missing holds none.
		for _, entry := range entries {
			if stem, _, _ := strings.Cut(entry.Name(), "."); strings.EqualFold(stem, "pull_request_template") {
				return path.Join(dir, entry.Name())
			}
		}
	}
	return ""
}

// agentsSection appends to an AGENTS.md that does not speak of greenproof yet.
func (s *scaffolder) agentsSection(section string) error {
	content, err := s.root.ReadFile(agentsPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s.create(agentsPath, section)
	case err != nil || bytes.ContainsRune(content, 0):
		s.Files = append(s.Files, File{agentsPath, Kept})
		s.note("%s could not be read as UTF-8 text. Add this to it:\n\n%s", agentsPath, strings.TrimSpace(section))
		return nil //nolint:nilerr // The note says what to do, and the other files are in place.
	case bytes.Contains(content, []byte("greenproof")):
		s.Files = append(s.Files, File{agentsPath, Kept})
		return nil
	}
	if section = "\n" + section; !bytes.HasSuffix(content, []byte("\n")) {
		section = "\n" + section
	}
	if bytes.Contains(content, []byte("\r\n")) {
		section = strings.ReplaceAll(section, "\n", "\r\n")
	}
	return s.write(File{agentsPath, Extended}, os.O_APPEND, section)
}

func (s *scaffolder) create(file, content string) error {
	if err := s.root.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	err := s.write(File{file, Created}, os.O_CREATE|os.O_EXCL, content)
	if errors.Is(err, fs.ErrExist) {
		s.Files = append(s.Files, File{file, Kept})
		return nil
	}
	return err
}

func (s *scaffolder) write(file File, flags int, content string) error {
	out, err := s.root.OpenFile(file.Path, os.O_WRONLY|flags, 0o644)
	if err != nil {
		return err
	}
	_, err = out.WriteString(content)
	if err = errors.Join(err, out.Close()); err == nil {
		s.Files = append(s.Files, file)
	}
	return err
}

func (s *scaffolder) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
