package landed

import (
	"context"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
)

const (
	// How far back one file's history is read. A clone has no quota to spare.
	versionsOnGitHub, versionsInClone = 50, 250
	// maxRequests bounds the reading of files and histories for one tip of the branch.
	maxRequests = 400
)

// search looks for a change at one tip of the branch.
type search struct {
	target repository
	source source
	texts  texts
	tip    snapshot
	// ancestor is set when the commit itself is in the tip's history.
	ancestor bool
	// lastRequest is the count of requests at which the search gives up.
	lastRequest int
	// histories holds the commits that changed each path, and changes what each commit changed.
	histories map[string][]github.Commit
	changes   map[string]change.Change
}

func (s *search) requests() int { return s.source.Requests() + s.target.Requests() }

func (s *search) spent() bool { return s.requests() >= s.lastRequest }

// trace is what is known of one file's part of the change.
type trace struct {
	file
	// Once split is set, open holds the edits that no version has shown so far.
	edits, open []edit
	split       bool
	state       presence
	// paths holds the names that the branch has given the file, oldest first.
	paths []string
	// atTip is the file on the branch now.
	atTip github.Entry
	// removedBy is the message of the commit that took a created file away again.
	removedBy string
}

// traceAll settles each file by the newest version that is clear about it.
func (s *search) traceAll(ctx context.Context) ([]*trace, error) {
	var traces []*trace
	for _, f := range s.source.files {
		entry, err := s.tip.entry(ctx, f.path)
		if err != nil {
			return nil, err
		}
		t := &trace{file: f, paths: []string{f.path}, atTip: entry, state: f.byIdentity(entry)}
		if f.changesMode() && entry.Mode == f.before.Mode {
			t.state = absent
		}
		traces = append(traces, t)
	}
	isOpen := func(t *trace) bool { return t.state == unclear }
	for _, stage := range []struct {
		needs func(*trace) bool
		read  func(context.Context, *trace) error
		// walks is set on a stage that reads histories. Once a part is missing, it is not worth their requests.
		walks bool
	}{
		{isOpen, s.followMoves, true},
		{isOpen, s.readTip, false},
		{isOpen, s.readHistory, true},
		{func(t *trace) bool { return t.deleted() && t.atTip.Object == "" }, s.followDeleted, true},
	} {
		if stage.walks && slices.ContainsFunc(traces, func(t *trace) bool { return t.state == absent }) {
			continue
		}
		for _, t := range traces {
			if !stage.needs(t) || s.spent() {
				continue
			}
			if err := stage.read(ctx, t); err != nil {
				return nil, err
			}
		}
	}
	return traces, nil
}

// byIdentity judges a version without reading it.
func (f file) byIdentity(entry github.Entry) presence {
	switch {
	case entry.Object == f.after.Object:
		return present
	case entry.Object == "":
		// Later work may have moved or deleted it.
		return unclear
	case f.before.Object == f.after.Object:
		// A new name or mode asks nothing of the content.
		return present
	case entry.Object == f.before.Object:
		return absent
	default:
		return unclear
	}
}

func (s *search) readTip(ctx context.Context, t *trace) (err error) {
	t.state, t.open, err = s.judge(ctx, t, t.atTip, "")
	return err
}

// judge returns what the version of a commit shows, and the edits that it leaves open.
func (s *search) judge(ctx context.Context, t *trace, entry github.Entry, message string) (presence, []edit, error) {
	state := t.byIdentity(entry)
	suspect := t.lacksEdit() || slices.ContainsFunc(t.open, func(e edit) bool { return e.withdrawn })
	settled := state == absent || state == present && !suspect
	if settled || entry.Object == "" || t.deleted() {
		return state, t.open, nil
	}
	if err := s.splitIntoEdits(ctx, t); err != nil || len(t.open) == 0 {
		return unclear, nil, err
	}
	content, err := s.texts.read(ctx, s.target, entry)
	if content == nil {
		return unclear, t.open, err
	}
	state, open := t.byEdits(version{newText(content), message})
	return state, open, nil
}

// byEdits leaves an edit open that is missing beside others: only older
// versions tell whether it never came, was reverted, or gave way to later work.
func (t *trace) byEdits(v version) (presence, []edit) {
	if !slices.ContainsFunc(t.edits, func(e edit) bool { return e.in(v.text) != absent }) {
		return absent, t.open
	}
	var open []edit
	for _, e := range t.open {
		switch e.in(v.text) {
		case present:
			if e.revertedAfter(v.text) {
				return absent, t.open
			}
			continue
		case absent:
			e.lackedBy = &v
		case unclear:
			if !e.addedIn(v.text) {
				e.withdrawn = saysRevert.MatchString(v.message)
			} else if e.revertedAfter(v.text) {
				return absent, t.open
			}
		}
		open = append(open, e)
	}
	if len(open) == 0 {
		return present, nil
	}
	return unclear, open
}

func (t *trace) lacksEdit() bool {
	return slices.ContainsFunc(t.open, func(e edit) bool { return e.lackedBy != nil })
}

// splitIntoEdits finds none in a file that is binary or too large, which then counts only as a whole.
func (s *search) splitIntoEdits(ctx context.Context, t *trace) error {
	if t.split {
		return nil
	}
	t.split = true
	before, err := s.texts.read(ctx, s.source, t.before)
	if before == nil {
		return err
	}
	after, err := s.texts.read(ctx, s.source, t.after)
	if after == nil {
		return err
	}
	t.edits, err = editsBetween(before, after)
	t.open = t.edits
	return err
}

// readHistory goes back through the versions that later work has written over.
func (s *search) readHistory(ctx context.Context, t *trace) error {
	commits, err := s.historyOf(ctx, t)
	if err != nil {
		return err
	}
	if len(commits) > 0 && t.atTip.Object == "" {
		t.removedBy = commits[0].Message
	}
	for _, commit := range commits {
		if s.spent() {
			return nil
		}
		if err := s.readVersion(ctx, t, commit); err != nil || t.state != unclear {
			return err
		}
	}
	if len(commits) < s.source.maxVersions && !s.ancestor {
		t.state = absent
	}
	return nil
}

func (s *search) readVersion(ctx context.Context, t *trace, commit revision) error {
	entry, err := s.target.EntryAt(ctx, commit.SHA, commit.path)
	if err != nil {
		return err
	}
	state, open, err := s.judge(ctx, t, entry, commit.Message)
	if state == absent && s.ancestor {
		// A version on a branch that was started earlier never had the change, and undoes nothing.
		if later, err := s.target.Descends(ctx, commit.SHA, s.source.sha); !later {
			return err
		}
	}
	t.state, t.open = state, open
	return err
}

// undoneCreations returns the created files whose removal is a revert. Releases
// consume some files, such as changesets, and that alone undoes nothing.
func (s *search) undoneCreations(traces []*trace) []*trace {
	var gone []*trace
	for _, t := range traces {
		arrived := t.state == present || s.ancestor
		if t.created && arrived && t.atTip.Object == "" && !s.tip.holds(t.after.Object) {
			gone = append(gone, t)
		}
	}
	if len(gone) == len(traces) {
		return gone
	}
	return slices.DeleteFunc(gone, func(t *trace) bool { return !saysRevert.MatchString(t.removedBy) })
}
