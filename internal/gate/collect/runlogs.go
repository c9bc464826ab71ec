package collect

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/gate/workflow"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

const (
	// maxZipBytes bounds the zip of one attempt's logs. Beyond it they are fetched one by one.
	maxZipBytes = 2 << 30
	// manyLogs is how many requests make it worth waiting a little for a zip that is not there yet.
	manyLogs   = 10
	zipRetries = 5
	// preambleSize holds the line in which the runner names the job.
	preambleSize = 64 << 10
)

// attemptOf names the zip that holds a job's log.
type attemptOf struct {
	run     int64
	attempt int
}

// zipOf reports false when no zip is sure to hold this execution of the job.
func zipOf(l logOf) (attemptOf, bool) {
	attempt := l.job.firstAttempt
	if l.run.Attempt == 1 {
		attempt = 1
	}
	ended := attempt < l.run.Attempt || !l.run.unfinished
	return attemptOf{l.run.ID, attempt}, attempt > 0 && ended && !l.job.neverStarted()
}

// readZips reads logs from the zips of their runs, each of which costs one
// request. What it leaves unread, for whatever reason, is fetched on its own.
func (s *survey) readZips(ctx context.Context, logs []logOf) {
	byZip := map[attemptOf][]logOf{}
	for _, l := range logs {
		if at, zipped := zipOf(l); zipped {
			byZip[at] = append(byZip[at], l)
		}
	}
	eachConcurrently(ctx, slices.Collect(maps.Keys(byZip)), func(ctx context.Context, at attemptOf) {
		wanted := byZip[at]
		if _, asked := s.zipped.LoadOrStore(at, true); asked || len(wanted) < 2 {
			return
		}
		read := func(entries []zipEntry) { s.readEntries(ctx, entries, wanted) }
		err := s.withZip(ctx, at, read)
		for try := 0; err != nil && len(wanted) > manyLogs && try < zipRetries; try++ {
			mayCome := !github.Refused(err) || errors.Is(err, github.ErrNotFound) && slices.ContainsFunc(wanted, s.justEnded)
			if !mayCome || errors.Is(err, github.ErrTooLarge) || s.client.Pause(ctx, try) != nil {
				break
			}
			err = s.withZip(ctx, at, read)
		}
	})
}

// zipEntry is the log of one job.
type zipEntry struct {
	*zip.File
	// announced is the job's name as the log gives it, if it does.
	announced string
}

func (s *survey) withZip(ctx context.Context, at attemptOf, use func([]zipEntry)) error {
	return s.client.DownloadRunLogs(ctx, at.run, at.attempt, func(stream io.Reader) error {
		return spool(stream, maxZipBytes, func(r io.ReaderAt, size int64) {
			archive, err := zip.NewReader(r, size)
			if err != nil {
				return
			}
			// The folders hold the same again, step by step.
			whole := list.Filter(archive.File, func(f *zip.File) bool { return wholeLog.MatchString(f.Name) })
			use(list.Map(whole, func(f *zip.File) zipEntry { return zipEntry{f, announcedName(f)} }))
		})
	})
}

var (
	wholeLog     = lazyre.New(`^(?:-?\d+_)?([^/]*)\.txt$`)
	announcement = lazyre.New(`(?m)^\S+Z Complete job name: (.*?)\r?$`)
)

func announcedName(f *zip.File) string {
	log, err := f.Open()
	if err != nil {
		return ""
	}
	defer log.Close()
	// A broken entry announces nothing, and fails again when it is read.
	preamble, _ := io.ReadAll(io.LimitReader(log, preambleSize))
	if name := announcement.FindSubmatch(preamble); name != nil {
		return string(name[1])
	}
	return ""
}

// owners returns the names of the jobs that the entry may belong to. GitHub changes
// the punctuation in file names, and not always in the same way.
func (e zipEntry) owners(jobs []github.Job) []string {
	if e.announced != "" {
		return list.Filter(list.Map(jobs, func(j github.Job) string { return j.Name }), func(name string) bool { return name == e.announced })
	}
	stem := withoutPunctuation(wholeLog.FindStringSubmatch(e.Name)[1])
	return list.Filter(list.Map(jobs, func(j github.Job) string { return j.Name }), func(name string) bool { return withoutPunctuation(name) == stem })
}

func withoutPunctuation(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

// readEntries keeps only the logs that surely belong to one job, and are whole.
func (s *survey) readEntries(ctx context.Context, entries []zipEntry, wanted []logOf) {
	r := wanted[0].run
	siblings := list.Filter(r.allJobs, func(j github.Job) bool { return r.Attempt == 1 || j.Attempt == wanted[0].job.firstAttempt })
	claims, shared := map[string][]zipEntry{}, map[string]bool{}
	for _, entry := range entries {
		owners := entry.owners(siblings)
		for _, name := range owners {
			claims[name], shared[name] = append(claims[name], entry), shared[name] || len(owners) > 1
		}
	}
	s.readEach(ctx, list.Filter(wanted, func(l logOf) bool { return len(claims[l.job.Name]) == 1 && !shared[l.job.Name] }),
		func(l logOf) zipEntry { return claims[l.job.Name][0] })
}

func (s *survey) readEach(ctx context.Context, logs []logOf, entryOf func(logOf) zipEntry) {
	eachConcurrently(ctx, logs, func(_ context.Context, l logOf) {
		log, err := entryOf(l).Open()
		if err != nil {
			return // The job's own log is fetched instead.
		}
		defer log.Close()
		if set := s.readWholeLog(l, log); len(set.Problems) == 0 {
			s.keep(l, set)
		}
	})
}

// skim takes the jobs of a run that succeeded at once from its zip, and reads their
// logs. It reports false when the zip does not name every job exactly once.
func (s *survey) skim(ctx context.Context, r *listedRun) (skimmed bool) {
	mayHideFailure := r.file == nil || slices.ContainsFunc(r.file.Jobs, func(d *workflow.Job) bool { return d.MayFail })
	if r.State != evidence.StateSucceeded || r.Attempt > 1 || mayHideFailure {
		return false
	}
	at := attemptOf{r.ID, 1}
	s.zipped.Store(at, true)
	err := s.withZip(ctx, at, func(entries []zipEntry) {
		byName := map[string]zipEntry{}
		for _, entry := range entries {
			byName[entry.announced] = entry
		}
		if _, nameless := byName[""]; nameless || len(entries) == 0 || len(byName) < len(entries) {
			return
		}
		r.allJobs, skimmed = nil, true
		for i, entry := range entries {
			// A negative id is no real job's, and differs from run to run.
			id := -(r.ID<<16 + int64(i))
			r.allJobs = append(r.allJobs, github.Job{ID: id, Attempt: 1, Name: entry.announced, URL: r.URL, State: evidence.StateSucceeded})
		}
		logs := s.unreadLogs([]run{newestAttempt(*r)})
		s.readEach(ctx, list.Filter(logs, s.wants), func(l logOf) zipEntry { return byName[l.job.Name] })
	})
	return skimmed && err == nil
}
