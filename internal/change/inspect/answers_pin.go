package inspect

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// maxEarlierScripts bounds the earlier commits at which the pinned script is read.
const maxEarlierScripts = 3

// isRunnable reports whether the file's extension, or its lack of one, is a script's.
func isRunnable(file string) bool {
	language := catalog.WrittenIn(file)
	interpreted := language != nil && language.Interpreters != ""
	return isShellScript(file) || catalog.All.Files.Scripts.Has(path.Ext(file)) || interpreted
}

func (t *answerTree) pin(ctx context.Context, facts *analysis.Facts, answer prtemplate.Answer) *analysis.Pin {
	pin := &analysis.Pin{Hash: answer.Hash(), Presence: analysis.Absent}
	named := t.filesNamedIn(ctx, answer.Value)
	if len(named) > 0 {
		pin.Script = named[0]
	}
	for _, file := range slices.Concat(named, t.likelyScripts(ctx, facts)) {
		if slices.ContainsFunc(pin.Tried, func(tried analysis.HashedFile) bool { return tried.Path == file }) {
			continue
		}
		if tried, ok := t.tryScript(ctx, pin, file); tried.Hash == pin.Hash {
			return &analysis.Pin{Hash: pin.Hash, Presence: analysis.Present, Script: file}
		} else if ok {
			pin.Tried = append(pin.Tried, tried)
		}
	}
	namesItsScript := len(pin.Tried) > 0 && pin.Tried[0].Path == pin.Script
	if !namesItsScript || catalog.IsTestFile(pin.Script) {
		if script := t.searchScripts(ctx, pin); script != "" {
			return &analysis.Pin{Hash: pin.Hash, Presence: analysis.Present, Script: script}
		}
	}
	switch {
	case namesItsScript:
		// The answer says which script it means, so the unread ones do not matter.
		pin.Presence = analysis.Absent
	case !t.complete:
		pin.Presence = analysis.Undecided
	}
	if pin.Script == "" && len(pin.Tried) == 1 {
		pin.Script = pin.Tried[0].Path
	}
	return pin
}

// tryScript hashes a file. One that may exist but cannot be read leaves the pin undecided.
func (t *answerTree) tryScript(ctx context.Context, pin *analysis.Pin, file string) (analysis.HashedFile, bool) {
	data, presence := t.read(ctx, file)
	if presence == analysis.Undecided {
		pin.Presence = analysis.Undecided
	}
	if presence != analysis.Present {
		return analysis.HashedFile{}, false
	}
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	other := pin.Hash == prtemplate.HashOf(unix) || pin.Hash == prtemplate.HashOf(bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n")))
	return analysis.HashedFile{Path: file, Hash: prtemplate.HashOf(data), OtherEndings: other}, true
}

// likelyScripts returns the scripts that the description names, that CI ran,
// that the policy lists or that the change touches.
func (t *answerTree) likelyScripts(ctx context.Context, facts *analysis.Facts) []string {
	texts := []string{facts.Description}
	for _, step := range facts.Evidence.Steps {
		texts = append(texts, step.Script)
	}
	for _, run := range facts.Evidence.TaskRuns {
		for _, task := range run.Tasks {
			texts = append(texts, task.Command)
		}
	}
	slices.Sort(texts[1:])
	var scripts []string
	for _, text := range slices.Compact(texts) {
		scripts = append(scripts, t.filesNamedIn(ctx, text)...)
	}
	scripts = list.Filter(scripts, isRunnable)
	listed := slices.DeleteFunc(slices.Clone(t.paths), func(file string) bool { return !facts.Policy.Pins.Scripts.Matches(file) })
	changed := slices.DeleteFunc(slices.Clone(t.changed), func(file string) bool { return path.Ext(file) != ".sh" || !t.hasFile(file) })
	// Shell scripts go first, so that a description full of source files cannot spend the budget.
	scripts = slices.Concat(scripts, changed)
	others := slices.DeleteFunc(slices.Clone(scripts), isShellScript)
	return slices.Concat(slices.DeleteFunc(scripts, func(file string) bool { return !isShellScript(file) }), listed, others)
}

func isShellScript(file string) bool { return path.Ext(file) == ".sh" || path.Ext(file) == "" }

func (t *answerTree) filesNamedIn(ctx context.Context, text string) []string {
	var files []string
	written := prtemplate.Paths(text)
	for i, name := range written {
		if ctx.Err() != nil || slices.Contains(written[:i], name) {
			continue
		}
		places := t.locate(name)
		if len(places) == 0 && !t.complete && path.Ext(name) != "" {
			files = append(files, name)
		}
		files = append(files, slices.DeleteFunc(places, func(place string) bool { return !t.hasFile(place) })...)
	}
	return files
}

func readEarlierScripts(ctx context.Context, facts *analysis.Facts, trees Trees) {
	if facts.Pin.Script == "" || trees.At == nil {
		return
	}
	facts.Pin.Earlier = map[string]string{}
	for _, commit := range facts.Earlier[:min(len(facts.Earlier), maxEarlierScripts)] {
		switch data, presence := readPresent(ctx, trees.At(commit.SHA), facts.Pin.Script); presence {
		case analysis.Present:
			facts.Pin.Earlier[commit.SHA] = prtemplate.HashOf(data)
		case analysis.Absent:
			facts.Pin.Earlier[commit.SHA] = ""
		case analysis.Undecided:
		}
	}
}
