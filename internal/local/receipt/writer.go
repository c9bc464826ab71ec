package receipt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"unicode/utf8"
)

// Writer writes one receipt. Until Finish, the file has an "unfinished" name and
// no end line, so it tells the truth whenever greenproof is killed.
// It is safe for concurrent use.
type Writer struct {
	folder Folder
	// path is the name that the file gets when it is finished.
	path string

	mutex   sync.Mutex
	file    *os.File
	encoder *json.Encoder
	bytes   int64
	err     error
}

// Create starts a receipt in the folder, which it makes if need be.
func (f Folder) Create(header Header) (*Writer, error) {
	header.Version = Version
	w := &Writer{folder: f, path: f.newPath(header)}
	if err := w.open(header); err != nil {
		return nil, fmt.Errorf("cannot write a receipt in %s: %w", f.Path, err)
	}
	return w, nil
}

func (w *Writer) open(header Header) error {
	if err := w.folder.prepare(); err != nil {
		return err
	}
	// No reader may meet the file before its header is whole.
	draft := strings.TrimSuffix(w.path, Suffix) + ".draft" + Suffix
	content, err := json.Marshal(header)
	if err != nil {
		return err
	}
	if err := os.WriteFile(draft, append(content, '\n'), 0o666); err != nil {
		return errors.Join(err, removeIfThere(draft))
	}
	if err := os.Rename(draft, w.unfinishedPath()); err != nil {
		return err
	}
	if w.file, err = os.OpenFile(w.unfinishedPath(), os.O_RDWR|os.O_APPEND, 0); err != nil {
		return err
	}
	hold(w.file)
	w.encoder = json.NewEncoder(w.file)
	w.encoder.SetEscapeHTML(false)
	return nil
}

func (w *Writer) unfinishedPath() string {
	return strings.TrimSuffix(w.path, Suffix) + unfinished + Suffix
}

// Stream returns a writer that stores each write as one piece of the stream.
// It never fails, so that a full disk does not disturb the command; Finish does.
func (w *Writer) Stream(stream Stream) io.Writer { return streamWriter{w, stream} }

type streamWriter struct {
	*Writer
	stream Stream
}

func (s streamWriter) Write(data []byte) (int, error) {
	if utf8.Valid(data) {
		s.append(line{Stream: s.stream, Text: string(data)})
	} else {
		s.append(line{Stream: s.stream, Base64: data})
	}
	return len(data), nil
}

// Report announces a report and returns the writer for its content.
// All output must have been written.
func (w *Writer) Report(report Report) io.Writer {
	w.append(line{Report: &report})
	return w.Stream(ReportData)
}

func (w *Writer) append(next line) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.bytes += int64(len(next.Text) + len(next.Base64))
	if next.End != nil {
		next.End.Bytes = w.bytes
	}
	if w.err == nil {
		w.err = w.encoder.Encode(next)
	}
}

// Finish writes the end line, gives the file its final name and returns that.
func (w *Writer) Finish(end End) (string, error) {
	w.append(line{End: &end})
	if _, err := os.Stat(w.unfinishedPath()); errors.Is(err, fs.ErrNotExist) {
		w.err = cmp.Or(w.err, w.restore())
	}
	err := cmp.Or(w.err, w.file.Close())
	if err == nil {
		err = os.Rename(w.unfinishedPath(), w.path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot finish the receipt in %s: %w", w.folder.Path, err)
	}
	return w.path, nil
}

// restore brings back a file that the command deleted, as git clean does.
func (w *Writer) restore() error {
	if err := w.folder.prepare(); err != nil {
		return err
	}
	file, err := os.Create(w.unfinishedPath())
	if err != nil {
		return err
	}
	if _, err = w.file.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(file, w.file)
	}
	return errors.Join(err, file.Close())
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
