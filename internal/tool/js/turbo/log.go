// Package turbo reads what Turborepo prints and the JSON that it writes.
package turbo

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/output"
	"github.com/greenproof/greenproof/internal/read/repeats"
	"github.com/greenproof/greenproof/internal/read/text"
)

// log finds turbo's invocations in a command's output, and gives each task's
// lines to a reader of its own.
type log struct {
	*splitter
	origin  evidence.Origin
	rest    output.Reader
	newTask func() output.Reader
	ended   repeats.List

	run *invocation
	// heading is the last line, if that could have named a task: the title of a
	// group, or the bare label that a failed task gets instead.
	heading []byte
	// section is the task that unlabelled lines belong to, and groups counts the
	// groups that are open in it.
	section *task
	groups  int
	// nested is set while a section shows a turbo that its task started.
	nested bool
	// label is scratch space.
	label []byte
}

// Split implements output.Splitter.
func (s *splitter) Split(origin evidence.Origin, rest output.Reader, newTask func() output.Reader) output.Reader {
	l := &log{splitter: s, origin: origin, rest: rest, newTask: newTask}
	l.begin()
	return l
}

// Feed takes one line without timestamp and colour.
func (l *log) Feed(line []byte, number int) {
	if l.nested {
		l.nested = !text.HasPrefix(trimIndent(line), "Cached: ")
		l.section.feed(line, number)
		return
	}
	// Neither a label nor turbo's own text starts as a rule or a bracket does.
	isRule := len(line) > 0 && (line[0] == '=' || line[0] == '-' || line[0] == '[')
	if isRule && l.section == nil {
		l.heading = l.heading[:0]
		l.rest.Feed(line, number)
		return
	}
	if text.HasPrefix(line, eventStart) && l.feedJSON(line, number) {
		return
	}
	// Most lines show at their first space that they are neither a label nor behind one.
	space := text.IndexSpace(line)
	mayBeLabelled := space < 0 || space > 0 && line[space-1] == ':'
	taken := text.HasPrefix(line, "cache ") && l.feedUnlabelled(line, number) ||
		mayBeLabelled && l.feedLabelled(line, number) ||
		mayBeFraming(line) && l.feedFraming(line, number)
	if !taken {
		l.pass(line, number)
	}
	if l.heading = l.heading[:0]; space < 0 && len(line) < maxLabel {
		l.heading = append(l.heading, line...)
	}
}

// Close returns the invocations and all that ran in and around them.
func (l *log) Close() evidence.Set {
	l.endRun()
	set := l.ended.Close()
	set.Take(l.rest.Close())
	return set
}

func (l *log) endRun() { l.Release(l.ended.Add(l.trim(l.run.close()))) }

func (l *log) begin() {
	if l.run != nil {
		l.endRun()
	}
	l.run = &invocation{TaskRun: evidence.TaskRun{Origin: l.origin, Runner: Name, Forms: evidence.FromLog}, tools: l.tools, newOutput: l.newTask}
	l.section, l.groups = nil, 0
}

func (l *log) pass(line []byte, number int) {
	if l.section == nil {
		l.rest.Feed(line, number)
		return
	}
	switch {
	case text.HasPrefix(line, "::group::"):
		l.groups++
	case text.HasPrefix(line, "::endgroup::"):
		// A footer inside the group was the task's own text.
		l.groups, l.run.Counted = max(0, l.groups-1), false
	case l.groups > 0 || l.section.ungrouped:
		l.section.feed(line, number)
		return
	}
	// A line after the group may be turbo's own, so it does not show that the task started.
	l.section.output.Feed(line, number)
}

// feedUnlabelled takes the first line of a task in a log without labels.
func (l *log) feedUnlabelled(line []byte, number int) bool {
	cache, ok := parseCacheLine(line)
	if !ok {
		return false
	}
	label, grouped := bytes.CutPrefix(l.heading, []byte("::group::"))
	if !l.run.isLabel(label) && (!grouped || !isTaskName(label)) {
		label = nil
	}
	l.section, l.groups = l.open(label, cache, number), 0
	if l.section.ungrouped = !grouped; grouped {
		l.groups = 1
	}
	return true
}

// open takes a task's cache line. Where headers were cut off, only a task that
// begins after a footer shows that turbo ran once more.
func (l *log) open(label []byte, cache cacheLine, number int) *task {
	if l.run.ended {
		l.begin()
	}
	t := l.run.task(label)
	l.run.opened(t, cache, number)
	return t
}

func (l *log) feedLabelled(line []byte, number int) bool {
	label, rest := cutLabel(bytes.TrimPrefix(line, []byte("::error::")))
	return label != nil && l.feedTask(label, rest, number)
}

func (l *log) feedTask(label, rest []byte, number int) bool {
	t := l.run.find(label)
	switch {
	case t == nil && bytes.IndexByte(label, '#') > 0 && errorLine.Match(rest):
		l.run.fail(string(label), number)
		return true
	case t == nil && !l.run.isLabel(label) && (l.run.active() || !isTaskName(label)):
		return false
	case l.section == nil && (t == nil || t.opened == 0 || l.run.ended):
		if cache, ok := parseCacheLine(rest); ok {
			l.open(label, cache, number)
			return true
		}
	}
	if t != nil && t.opened > 0 && !l.run.ended {
		t.feed(rest, number)
		return true
	}
	// The start of the log may be cut off, so this could be a task, or any
	// program's "name:level: text". Both readings go on until that is known.
	if l.section == nil && (t != nil || isLabel(label)) {
		if l.run.ended {
			l.begin()
		}
		if t != nil || len(l.run.tasks) < maxGuessedTasks {
			l.run.task(label).feed(rest, number)
		}
	}
	return false
}

// mayBeFraming turns away the lines that begin with a small letter or a digit.
func mayBeFraming(line []byte) bool { return len(line) > 0 && line[0]-'a' >= 26 && line[0]-'0' >= 10 }

// feedFraming takes the lines that turbo prints above and below its tasks.
func (l *log) feedFraming(line []byte, number int) bool {
	words := trimIndent(line)
	if len(words) == 0 {
		return false
	}
	if bullet, ok := cutBullet(words); ok {
		return l.feedHeader(line, bullet, number)
	}
	if l.run.ended && text.HasPrefix(words, "Tasks: ") && tasksLine.Match(bytes.TrimSpace(words)) {
		l.begin()
	}
	if !l.run.feedFooter(words, number) {
		return false
	}
	// A footer in an open group may be the task's own text; a later one replaces it.
	if l.run.ended = l.run.ended && l.groups == 0; l.run.ended {
		l.section = nil
	}
	return true
}

func (l *log) feedHeader(line, bullet []byte, number int) bool {
	if !text.HasPrefix(bullet, "Packages in scope:") && !text.HasPrefix(bullet, "Running ") {
		return false
	}
	bullet = bytes.TrimSpace(bullet)
	scope, isScope := bytes.CutPrefix(bullet, []byte("Packages in scope:"))
	running := runningLine.FindSubmatch(bullet)
	if !isScope && running == nil {
		return false
	}
	if l.section != nil && l.section.label != "" && (l.groups > 0 || l.section.ungrouped) {
		l.nested = true
		l.section.feed(line, number)
		return true
	}
	if isScope || l.run.Targets != nil || len(l.run.tasks) > 0 || l.run.ended {
		l.begin()
	}
	if isScope {
		l.run.Scope = splitList(scope)
		l.run.sure(number)
		return true
	}
	l.run.Targets, l.run.single = splitList(running[1]), len(running[2]) == 0
	// Many programs print "• Running something"; the tasks will tell.
	if !l.run.single {
		l.run.sure(number)
	}
	return true
}
