package landed

import (
	"context"
	"slices"

	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// maxMoves is how many renames of one file are followed.
const maxMoves = 5

// revision is a commit of the branch that changed a file, and the path that the file had there.
type revision struct {
	github.Commit
	path string
}

// historyOf returns the commits that changed a file under each of its names, newest first.
func (s *search) historyOf(ctx context.Context, t *trace) (revisions []revision, err error) {
	for i, path := range slices.Backward(t.paths) {
		commits, err := s.history(ctx, path)
		if err != nil {
			return nil, err
		}
		if i < len(t.paths)-1 {
			// The move itself is listed under the later name.
			commits = commits[1:]
		}
		revisions = append(revisions, list.Map(commits, func(c github.Commit) revision { return revision{c, path} })...)
	}
	return revisions, nil
}

func (s *search) history(ctx context.Context, path string) (_ []github.Commit, err error) {
	if _, known := s.histories[path]; !known {
		s.histories[path], err = s.target.History(ctx, s.tip.sha, path, s.source.maxVersions)
	}
	return s.histories[path], err
}

// followMoves finds a file that the branch no longer has at its path.
func (s *search) followMoves(ctx context.Context, t *trace) error {
	for t.atTip.Object == "" && len(t.paths) <= maxMoves {
		path, err := s.movedTo(ctx, t.paths[len(t.paths)-1])
		if err != nil || path == "" {
			return err
		}
		if t.atTip, err = s.tip.entry(ctx, path); err != nil {
			return err
		}
		t.paths, t.state = append(t.paths, path), t.byIdentity(t.atTip)
	}
	return nil
}

// followDeleted finds a file that the change deletes, and that the branch has only moved.
func (s *search) followDeleted(ctx context.Context, t *trace) error {
	moved := *t
	if err := s.followMoves(ctx, &moved); err != nil || moved.atTip.Object == "" {
		return err
	}
	renamedByChange := slices.ContainsFunc(s.source.files, func(f file) bool { return !f.deleted() && slices.Contains(moved.paths, f.path) })
	if !renamedByChange {
		t.paths, t.atTip, t.state = moved.paths, moved.atTip, absent
	}
	return nil
}

// movedTo returns the name that the last commit to touch a path gave its file, or "".
func (s *search) movedTo(ctx context.Context, path string) (string, error) {
	commits, err := s.history(ctx, path)
	if err != nil || len(commits) == 0 || len(commits[0].Parents) == 0 {
		return "", err
	}
	last := commits[0]
	if _, known := s.changes[last.SHA]; !known {
		if s.changes[last.SHA], err = s.target.Compare(ctx, last.Parents[0], last.SHA); err != nil {
			return "", err
		}
	}
	files := s.changes[last.SHA].Files
	if i := slices.IndexFunc(files, func(f change.File) bool { return f.Status == change.Renamed && f.OldPath == path }); i >= 0 {
		return files[i].Path, nil
	}
	return "", nil
}

// wasUndone reports whether a change that the branch lacks was once there whole, as after a squash
// and its revert. While part of it is left, the commit that took the rest must call itself a revert.
func (s *search) wasUndone(ctx context.Context, traces []*trace, partLeft bool) (bool, error) {
	saysSo := false
	for _, t := range traces {
		if t.state == present && !t.lacksEdit() {
			continue
		}
		later, arrived, err := s.sinceArrival(ctx, t)
		if err != nil || !arrived {
			return false, err
		}
		saysSo = saysSo || slices.ContainsFunc(later, func(r revision) bool { return saysRevert.MatchString(r.Message) })
	}
	return len(traces) > 0 && (saysSo || !partLeft), nil
}

// sinceArrival returns the commits after the newest version that has all of the file's part.
func (s *search) sinceArrival(ctx context.Context, t *trace) (later []revision, arrived bool, err error) {
	revisions, err := s.historyOf(ctx, t)
	for i := 0; i < len(revisions) && err == nil && !s.spent(); i++ {
		if s.source.base != "" {
			// What the branch held before the work began is not its doing.
			if older, err := s.target.Descends(ctx, s.source.base, revisions[i].SHA); older || err != nil {
				return nil, false, err
			}
		}
		if arrived, err = s.holdsAll(ctx, t, revisions[i]); arrived {
			return revisions[:i], true, err
		}
	}
	return nil, false, err
}

func (s *search) holdsAll(ctx context.Context, t *trace, r revision) (bool, error) {
	entry, err := s.target.EntryAt(ctx, r.SHA, r.path)
	if state := t.byIdentity(entry); err != nil || state != unclear || entry.Object == "" || t.deleted() {
		return err == nil && state == present, err
	}
	if err := s.splitIntoEdits(ctx, t); err != nil {
		return false, err
	}
	content, err := s.texts.read(ctx, s.target, entry)
	found := newText(content)
	return content != nil && list.SomeAndAll(t.edits, func(e edit) bool { return e.in(found) == present }), err
}
