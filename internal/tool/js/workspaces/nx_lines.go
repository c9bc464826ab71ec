package workspaces

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/console"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/text"
)

var (
	// nxRequest is how a header and its footer both describe a run.
	nxRequest = lazyre.New(`^targets? "?([^\s",]+(?:, [^\s,]+)*)"?(?: for (?:project (\S+?)|(\d{1,9}) project(?:s|\(s\))?)` +
		`(?: and (\d{1,9}) task.* on)?)?(?::| failed| did not complete| \(.+\))?$`)
	nxTotals = lazyre.New(`^(\d{1,9}) tasks?: (\d.*)$`)
	nxCached = lazyre.New(`^Nx read the output from (?:the )?cache instead of running the command for (\d{1,9}) out of (\d{1,9}) tasks`)
)

// cutNxTitle returns the text of " NX   text", which has a '>' before it up to version 17.
func cutNxTitle(line []byte) (runner evidence.Runner, title []byte) {
	for i := 0; i < len(" >  ") && len(line) > 0 && (line[0] == ' ' || line[0] == '>'); i++ {
		line = line[1:]
	}
	switch {
	case text.HasPrefix(line, "NX  "):
		return Nx, bytes.TrimSpace(line[len("NX"):])
	case text.HasPrefix(line, "Lerna (powered by Nx) "):
		return Lerna, bytes.TrimSpace(line[len("Lerna (powered by Nx)"):])
	}
	return "", nil
}

// request is what nx was asked for.
type request struct {
	targets string
	// project is set when there is just one.
	project  string
	projects int
	// dependencies counts the other tasks that have to run first.
	dependencies int
}

func parseRequest(words string) (request, bool) {
	match := nxRequest.FindStringSubmatch(words)
	if match == nil {
		return request{}, false
	}
	r := request{match[1], match[2], console.LeadingNumber(match[3]), console.LeadingNumber(match[4])}
	if r.project != "" {
		r.projects = 1
	}
	return r, true
}

// isEndedBy reports whether a footer is this request's. Old versions leave parts out of it.
func (r request) isEndedBy(footer request) bool {
	return r.targets == footer.targets && (footer.projects == 0 || r.projects == footer.projects && r.project == footer.project)
}

// heading is a line that names a task: "> nx run api:test  [local cache]".
type heading struct {
	task evidence.Task
	// grouped is set for the title of a group, and alone when no output follows.
	grouped, alone bool
}

// icons are the marks of a task whose end is known when its heading is printed.
var icons = map[rune]evidence.TaskState{
	'✅': evidence.TaskSucceeded, '✔': evidence.TaskSucceeded, '√': evidence.TaskSucceeded,
	'❌': evidence.TaskFailed, '✖': evidence.TaskFailed, '×': evidence.TaskFailed,
	'⏹': evidence.TaskInterrupted, '◼': evidence.TaskInterrupted,
}

// parseHeading reads nx's headings or, with bare set, lerna's, which lack "nx run".
func parseHeading(line []byte, bare bool) (h heading, ok bool) {
	if line, h.grouped = bytes.CutPrefix(line, []byte("::group::")); len(line) == 0 {
		return h, false
	}
	state := evidence.TaskUnknown
	if h.grouped || line[0] != '>' {
		icon, _ := utf8.DecodeRune(line)
		if state = icons[icon]; !h.grouped && state == evidence.TaskUnknown {
			return h, false
		}
		_, line, _ = bytes.Cut(line, []byte(" "))
	}
	line, hasOutput := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte("> "))
	line, isNx := bytes.CutPrefix(line, []byte("nx run "))
	if !isNx && !bare {
		return h, false
	}
	id, rest, _ := strings.Cut(string(line[:min(len(line), maxLine)]), " ")
	if bytes.HasSuffix(line, []byte(" cache]")) || bytes.HasSuffix(line, []byte("match the cache, left as is]")) {
		state = evidence.TaskCached
	}
	h.task, ok = parseTaskID(id, state)
	// Only arguments follow an id, so that a script's own text is not taken for lerna's.
	standsAlone := rest == "" || rest[0] == '-' || rest[0] == ' '
	h.alone = !hasOutput
	return h, ok && (isNx || standsAlone && output.IsWord([]byte(h.task.ID)))
}

// parseTaskID reads `api:"test:unit"`. A project's name may begin with a colon.
func parseTaskID(id string, state evidence.TaskState) (evidence.Task, bool) {
	id = strings.ReplaceAll(id, `"`, "")
	project, target, _ := strings.Cut(id, ":")
	if project == "" {
		project, target, _ = console.CutLast(id, ":")
	}
	return taskOf(project, target, state), project != "" && target != "" && !strings.Contains(id, " ")
}

// listStates gives the lists under a footer by how their titles begin.
var listStates = map[string]evidence.TaskState{
	"Failed tasks:":             evidence.TaskFailed,
	"Tasks not run because":     evidence.TaskNeverStarted,
	"Tasks stopped before":      evidence.TaskInterrupted,
	"Stopped before finishing:": evidence.TaskInterrupted,
}
