package record

import (
	"bytes"
	"io"
	"os"
	"time"
)

// A process that the command left behind may hold its pipes open for ever. So,
// once the command has exited, a pump waits no longer than lingerTime in all,
// and takes no more than lingerBytes, which is more than any pipe holds.
const (
	lingerTime  = 500 * time.Millisecond
	lingerBytes = 4 << 20
)

// pump copies a pipe to the user and to the record, and closes the pipe and the
// record. When the user's end is closed it stops, so that the command meets a
// closed pipe just as it would have without greenproof.
func pump(pipe *os.File, user io.Writer, record io.WriteCloser, exited <-chan struct{}) {
	done := make(chan struct{})
	defer func() {
		close(done)
		// The receipt's writer keeps its own errors, and the pipe has none that matter.
		_ = record.Close()
		_ = pipe.Close()
	}()
	chunks := readChunks(pipe, done)
	pass := func(chunk []byte) bool {
		_, _ = record.Write(chunk)
		_, err := user.Write(chunk)
		return err == nil
	}
	for running := true; running; {
		select {
		case chunk, open := <-chunks:
			if !open || !pass(chunk) {
				return
			}
		case <-exited:
			running = false
		}
	}
	for patience, room := lingerTime, lingerBytes; room > 0; {
		began := time.Now()
		chunk, open := receive(chunks, patience)
		if patience -= time.Since(began); !open || !pass(chunk) {
			return
		}
		room -= len(chunk)
	}
}

// receive waits for a chunk. One that is ready wins over a timer that ran out,
// as it does when this process was stopped or starved meanwhile.
func receive(chunks <-chan []byte, patience time.Duration) ([]byte, bool) {
	for _, wait := range []time.Duration{patience, min(max(patience, 0), 50*time.Millisecond)} {
		select {
		case chunk, open := <-chunks:
			return chunk, open
		case <-time.After(wait):
		}
	}
	return nil, false
}

func readChunks(pipe io.Reader, done <-chan struct{}) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 64<<10)
		for {
			n, err := pipe.Read(buffer)
			if err != nil {
				return
			}
			select {
			case chunks <- bytes.Clone(buffer[:n]):
			case <-done:
				return
			}
		}
	}()
	return chunks
}
