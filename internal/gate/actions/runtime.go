// Package actions talks to the GitHub Actions runner: inputs, the event,
// outputs, the job summary and annotations. No text that passes through it can
// become a workflow command or another output.
package actions

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// SummaryLimit is the size in bytes over which the runner drops a step's summary.
const SummaryLimit = 1 << 20

// Runtime is the runner as one step sees it.
type Runtime struct {
	getenv    func(string) string
	log       io.Writer
	secrets   []string
	annotated map[Level]int
	// mount is where the runner puts the workspace in a Docker action.
	mount string
}

// New returns the runtime of a step whose log is standard output.
func New(getenv func(string) string, stdout io.Writer) *Runtime {
	return &Runtime{getenv: getenv, log: stdout, annotated: map[Level]int{}, mount: "/github/workspace"}
}

// Input returns an input of the action, or "" when it was not given.
func (r *Runtime) Input(name string) string {
	return strings.TrimSpace(r.getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, " ", "_"))))
}

// Mask keeps a secret out of all that the runtime writes. It does not use the
// add-mask command, which would print the secret.
func (r *Runtime) Mask(secret string) {
	// Hiding a stand-in such as "x" would only garble the report.
	const shortestSecret = 8
	if len(secret) >= shortestSecret {
		r.secrets = append(r.secrets, secret)
	}
}

func (r *Runtime) masked(text string) string {
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// SetOutput sets an output of the step.
func (r *Runtime) SetOutput(name, value string) error {
	value = r.masked(value)
	if !strings.ContainsAny(value, "\r\n") {
		return r.appendTo("GITHUB_OUTPUT", name+"="+value+"\n")
	}
	delimiter := rand.Text()
	return r.appendTo("GITHUB_OUTPUT", fmt.Sprintf("%s<<%s\n%s\n%[2]s\n", name, delimiter, value))
}

// AddSummary appends Markdown to the job summary.
func (r *Runtime) AddSummary(markdown string) error {
	return r.appendTo("GITHUB_STEP_SUMMARY", r.masked(markdown))
}

// appendTo writes to the file that a variable names. Outside a runner there is none.
func (r *Runtime) appendTo(variable, text string) error {
	path := r.getenv(variable)
	if path == "" {
		return nil
	}
	if err := write(path, os.O_APPEND, text); err != nil {
		return fmt.Errorf("writing to %s: %w", variable, err)
	}
	return nil
}

// SaveFile writes a file for later steps, and returns the path by which they
// can open it. A container knows no path of the host, so there the file goes
// into the workspace and the path is relative to it.
func (r *Runtime) SaveFile(name, content string) (string, error) {
	if r.getenv("GITHUB_WORKSPACE") == r.mount {
		return name, r.replace(filepath.Join(r.mount, name), content)
	}
	dir, err := os.MkdirTemp(r.getenv("RUNNER_TEMP"), "greenproof-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	return path, r.replace(path, content)
}

// replace does not write through a link that a checked-out pull request left at path.
func (r *Runtime) replace(path, content string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return write(path, os.O_EXCL, r.masked(content))
}

func write(path string, flag int, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
