package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/local/receipt"
	"github.com/greenproof/greenproof/internal/purpose"
	"github.com/greenproof/greenproof/internal/read"
	"github.com/greenproof/greenproof/internal/read/text"
)

// outputLog is a file to which the command line sends the output of what may be tests.
type outputLog struct {
	path string
	// before is the file that was there before the command ran, or nil.
	before  fs.FileInfo
	appends bool
}

// logsOf finds the files behind ">", ">>" and tee. Call it before the command runs.
func logsOf(command Command) []outputLog {
	var logs []outputLog
	tested := false
	for _, simple := range purpose.FromArgv(command.Argv).Commands {
		var targets []string
		switch {
		case len(simple.Args) == 2 && simple.Args[0] == "cd":
			command.Dir = command.abs(simple.Args[1])
		case simple.Name() == "tee" && tested:
			targets = list.Filter(simple.Program[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		case !simple.IsChore():
			targets, tested = redirections(simple), true
		}
		for _, target := range targets {
			log := outputLog{path: command.abs(os.Expand(target, command.Getenv)), appends: appendsTo(command, simple, target)}
			log.before, _ = os.Stat(log.path)
			if !slices.ContainsFunc(logs, func(known outputLog) bool { return known.path == log.path }) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}

func redirections(simple purpose.Command) (targets []string) {
	for _, filter := range simple.Filters {
		if target, ok := strings.CutPrefix(filter, "> "); ok {
			targets = append(targets, target)
		}
	}
	return targets
}

func appendsTo(command Command, simple purpose.Command, target string) bool {
	if simple.Name() == "tee" {
		return slices.Contains(simple.Args, "-a") || slices.Contains(simple.Args, "--append")
	}
	line := strings.NewReplacer(" ", "", `"`, "", "'", "").Replace(strings.Join(command.Argv, ""))
	return strings.Contains(line, ">>"+strings.ReplaceAll(target, " ", ""))
}

// storeLogs copies what the command wrote to its logs into the receipt.
func (s reportSearch) storeLogs(logs []outputLog) (err error) {
	for _, log := range logs {
		if failure := s.storeLog(log); failure != nil {
			err = errors.Join(err, fmt.Errorf("cannot keep the log %s: %w", log.path, failure))
		}
	}
	return err
}

func (s reportSearch) storeLog(log outputLog) (err error) {
	report, found := s.consider(log.path)
	if !found || report.Predates {
		return nil
	}
	file, err := os.Open(log.path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// What an earlier run left in the file is not this one's.
	if info, err := file.Stat(); err == nil && log.appends && log.before != nil && info.Size() >= log.before.Size() {
		if _, err := file.Seek(log.before.Size(), io.SeekStart); err != nil {
			return err
		}
	}
	head, content := text.Head(text.Decode(file), headSize)
	if receipt.Sniff(head) || read.IsReport(head) {
		// It is kept as a report.
		return nil
	}
	report.Log = true
	record := s.recording.Redactor.Writer(s.recording.Report(report))
	_, err = io.Copy(record, content)
	return errors.Join(err, record.Close())
}
