package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

const (
	// maxEntries bounds the search of ignored folders, which may be huge.
	maxEntries = 3000
	headSize   = 64 << 10
	// clockLag is how far a file system's clock may trail the system's.
	clockLag = 10 * time.Millisecond
)

var (
	argumentBreak = lazyre.New(`[\s=,;"'<>|&()]+`)
	likelyFolder  = lazyre.New(`(?i)report|result|junit|test|coverage|^runs$|^\.(?:` + catalog.All.Names.Reports.Pattern() + `)$`)
	// barrenFolder holds other people's files, or what tests write for themselves.
	barrenFolder = lazyre.New(`^(?:` + (known.Installed + " " + known.Private).Pattern() + `|\.git|\.\w*cache|\.?te?mp|` + receipt.DefaultFolder + `)$`)
)

// reportSearch finds the test and coverage reports that one command wrote.
type reportSearch struct {
	recording *Recording
	// named holds each place that an argument may name, with the file that was
	// there before the command ran, or nil.
	named   map[string]fs.FileInfo
	started time.Time
}

func newReportSearch(command Command, recording *Recording) reportSearch {
	search := reportSearch{recording: recording, named: map[string]fs.FileInfo{}}
	for _, arg := range command.Argv[1:] {
		_, value, _ := strings.Cut(arg, "=")
		for _, word := range append(argumentBreak.Split(arg, -1), arg, value) {
			path := command.abs(word)
			if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
				path = filepath.Join(dir, filepath.Base(path))
			}
			search.named[path], _ = os.Stat(path)
		}
	}
	search.started = time.Now()
	return search
}

// store copies the reports into the receipt and returns the paths of those that
// the command wrote. after is nil outside a repository.
func (s reportSearch) store(after *git.Snapshot) (written []string, err error) {
	candidates := slices.Collect(maps.Keys(s.named))
	// Beside another run, nothing tells whose report an unnamed one is.
	if after != nil && !s.recording.Overlapped(s.started) {
		candidates = append(candidates, s.unnamed(after)...)
	}
	slices.Sort(candidates)
	for _, path := range slices.Compact(candidates) {
		report, found := s.consider(path)
		if !found {
			continue
		}
		stored, failure := s.storeOne(path, report)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot keep the report %s: %w", report.Path, failure))
		} else if stored {
			written = append(written, report.Path)
		}
	}
	return written, err
}

// consider tells by a file's times whether it may belong in the receipt.
func (s reportSearch) consider(path string) (receipt.Report, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return receipt.Report{}, false
	}
	before, named := s.named[path]
	report := receipt.Report{Path: filepath.ToSlash(path), Made: info.ModTime().UTC(), Named: named}
	untouched := before != nil && before.ModTime().Equal(info.ModTime()) && before.Size() == info.Size()
	report.Predates = untouched || s.isBeforeStart(info.ModTime())

	fixture := false
	if repo := s.recording.Repo; repo != nil {
		if rel, inside := repo.Rel(path); inside {
			report.Path = rel
			fixture = catalog.IsFixture(rel) || report.Predates && s.recording.Before.Tracked(rel)
		}
	}
	return report, !fixture && (named || !report.Predates)
}

func (s reportSearch) isBeforeStart(modified time.Time) bool {
	lag := clockLag
	if modified.Nanosecond() == 0 {
		// Some file systems keep only even seconds.
		lag = 2 * time.Second
	}
	return modified.Before(s.started.Add(-lag))
}

// storeOne reports whether the file is a report that the command wrote.
func (s reportSearch) storeOne(path string, report receipt.Report) (written bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// The redactor knows only UTF-8.
	head, content := text.Head(text.Decode(file), headSize)
	// Old coverage is of no interest, while an old test report may explain a run that shows nothing.
	isReport := read.IsReport(head) || !report.Predates && read.IsCoverage(head)
	if receipt.Sniff(head) || !isReport {
		return false, nil
	}
	written = !report.Predates
	if made, ok := statedTime(head); ok && written && made.Before(s.started.Add(-statedTimeSlack)) {
		report.Made, report.Predates = made.UTC(), true
	}
	record := s.recording.Redactor.Writer(s.recording.Report(report))
	if !report.Predates {
		_, err = io.Copy(record, content)
	}
	return written, errors.Join(err, record.Close())
}

const reportExtensions words.List = ".xml .json .trx .info .lcov .out .coverprofile"

// unnamed lists the files that are uncommitted or ignored, and named like a report.
func (s reportSearch) unnamed(after *git.Snapshot) []string {
	var files, folders []string
	for _, file := range after.Uncommitted {
		files = append(files, s.recording.Repo.Abs(file.Path))
	}
	for _, path := range after.Ignored {
		if strings.HasSuffix(path, "/") {
			folders = append(folders, s.recording.Repo.Abs(path))
		} else {
			files = append(files, s.recording.Repo.Abs(path))
		}
	}
	return slices.DeleteFunc(append(files, filesUnder(folders)...), func(path string) bool {
		return !reportExtensions.Has(strings.ToLower(filepath.Ext(path)))
	})
}

// filesUnder lists files breadth first, likely folders before others, until
// maxEntries have been seen.
func filesUnder(roots []string) []string {
	var files, likely, others []string
	add := func(folder string) {
		switch name := filepath.Base(folder); {
		case barrenFolder.MatchString(name) || strings.HasSuffix(name, "_cache"):
		case likelyFolder.MatchString(name):
			likely = append(likely, folder)
		default:
			others = append(others, folder)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for room := maxEntries; room > 0 && len(likely)+len(others) > 0; {
		queue := &likely
		if len(likely) == 0 {
			queue = &others
		}
		folder := (*queue)[0]
		*queue = (*queue)[1:]
		entries := someEntries(folder, min(room, maxEntries/3))
		room -= len(entries) + 1
		// Another checkout's reports are its own.
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
			continue
		}
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); entry.IsDir() {
				add(path)
			} else {
				files = append(files, path)
			}
		}
	}
	return files
}

// someEntries lists what it can of a folder. One that cannot be read holds no report.
func someEntries(path string, limit int) []fs.DirEntry {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	entries, _ := folder.ReadDir(limit)
	_ = folder.Close()
	return entries
}
