package hook

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/greenproof/greenproof/internal/local/git"
	"github.com/greenproof/greenproof/internal/local/record"
)

// notes is what the hook remembers of one session between its calls, in files under .git.
// A command that is about to start is no unfinished receipt: the person may yet refuse it.
type notes struct {
	repo *git.Repo
	// prefix starts the path of each of the session's files.
	prefix string
}

// The endings of the files.
const (
	callNote    = ".call"
	takenNote   = ".taken"
	messageNote = ".message"
	turnNote    = ".turn"
)

// noteLife is how long a note is kept. A receipt of that age no longer counts either.
const noteLife = 24 * time.Hour

// call is a test command whose result is still to come.
type call struct {
	// Dir and Line are where and what the agent ran.
	Dir, Line string
	Start     record.Start
	// Job is the agent's handle, if the command may go on after its tool call.
	Job string
}

func openNotes(ctx context.Context, dir, session string) (notes, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return notes{}, err
	}
	return notes{repo, filepath.Join(repo.Private("greenproof"), digest(session))}, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

func (n notes) callPath(key string) string { return n.prefix + "-" + digest(key) + callNote }

func (n notes) keepCall(key string, c call) error {
	content, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return write(n.callPath(key), content)
}

var (
	errNoCall = errors.New("its start was not seen")
	// errTaken means that the agent calls the hook twice, because two of its settings files name it.
	errTaken = errors.New("it is recorded already")
)

// takeCall gives a call to the first who asks for it.
func takeCall(path string) (call, error) {
	err := os.Rename(path, path+takenNote)
	switch _, statErr := os.Stat(path + takenNote); {
	case statErr != nil:
		return call{}, errNoCall
	case err != nil:
		return call{}, errTaken
	default:
		return readCall(path + takenNote)
	}
}

func readCall(path string) (c call, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &c)
	}
	if c.Start.Time.IsZero() {
		// It is compared with the times of files, whose clock lags a little behind the process's.
		c.Start.Time = writtenAt(path).UTC()
	}
	return c, err
}

// jobs returns the calls that have a Job, by their paths.
func (n notes) jobs() map[string]call {
	jobs := map[string]call{}
	for _, path := range n.all() {
		if !strings.HasPrefix(path, n.prefix) || !strings.HasSuffix(path, callNote) {
			continue
		}
		if c, err := readCall(path); err == nil && c.Job != "" {
			jobs[path] = c
		}
	}
	return jobs
}

// all lists the notes of every session.
func (n notes) all() []string {
	folder := filepath.Dir(n.prefix)
	// There is no folder before the first note.
	entries, _ := os.ReadDir(folder)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths
}

func (n notes) keepMessage(message string) error { return write(n.prefix+messageNote, []byte(message)) }

func (n notes) takeMessage() (string, bool) {
	message, err := os.ReadFile(n.prefix + messageNote)
	return string(message), err == nil && os.Remove(n.prefix+messageNote) == nil
}

// lastTurn returns when the session's last turn ended, or the zero time.
func (n notes) lastTurn() time.Time { return writtenAt(n.prefix + turnNote) }

func writtenAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// endTurn notes the time, and deletes the notes that have served.
func (n notes) endTurn() error {
	err := write(n.prefix+turnNote, nil)
	for _, path := range n.all() {
		info, statErr := os.Stat(path)
		served := strings.HasPrefix(path, n.prefix) && strings.HasSuffix(path, takenNote)
		if statErr == nil && (served || time.Since(info.ModTime()) > noteLife) {
			if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
				err = errors.Join(err, failure)
			}
		}
	}
	return err
}

// write lets no other call of the hook see half a note. A command line may hold a secret, so only the user can read it.
func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := path + "." + rand.Text()
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
