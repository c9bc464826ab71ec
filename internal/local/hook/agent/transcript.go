package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// transcriptEnd is how much of a transcript is read. What is looked for is recent.
const transcriptEnd = 8 << 20

// transcript is the last lines of an agent's record of a session, each one JSON value.
type transcript [][]byte

func readTranscript(path string) (transcript, error) {
	end, err := readEnd(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the transcript: %w", err)
	}
	return slices.Collect(bytes.Lines(end)), nil
}

func readEnd(path string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, rest)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// It fails for a shorter file, which is then read from its start.
	_, _ = file.Seek(-transcriptEnd, io.SeekEnd)
	end, err := io.ReadAll(file)
	return end, errors.Join(err, file.Close())
}

// An agent writes its transcript a moment after the fact, and does not wait for that before it calls a hook.
const (
	maxWriteLag = 2 * time.Second
	writePoll   = 25 * time.Millisecond
)

// await gives a transcript the time to become complete. One that cannot be read is not waited for.
func await(path string, complete func(transcript) bool) {
	for deadline := time.Now().Add(maxWriteLag); time.Now().Before(deadline); time.Sleep(writePoll) {
		if lines, err := readTranscript(path); err != nil || complete(lines) {
			return
		}
	}
}

// holding keeps the lines with this text in them, which spares decoding the others.
func (t transcript) holding(text string) transcript {
	return slices.DeleteFunc(t, func(line []byte) bool { return !bytes.Contains(line, []byte(text)) })
}

// newestFirst yields the lines that decode. The first may be cut, and the last still being written.
func newestFirst[Line any](t transcript) func(yield func(Line) bool) {
	return func(yield func(Line) bool) {
		for _, data := range slices.Backward(t) {
			var line Line
			if json.Unmarshal(data, &line) == nil && !yield(line) {
				return
			}
		}
	}
}

// utterance is what one line of a transcript adds to the final message. The zero value is a line that is no part of the talk.
type utterance struct {
	text string
	// spoken is set on the agent's own lines.
	spoken bool
	// opens is set on a prompt or a tool call: nothing before it belongs to the final message.
	opens bool
}

// finalMessage returns a reader of the agent's text since its last tool call or prompt, or nil without a transcript.
func finalMessage[Line any](path string, utter func(Line) utterance) func() (string, error) {
	if path == "" {
		return nil
	}
	return func() (string, error) {
		lines, err := readTranscript(path)
		if err != nil {
			return "", err
		}
		var texts []string
		understood := false
		for line := range newestFirst[Line](lines) {
			u := utter(line)
			understood = understood || u.spoken || u.opens
			if u.text != "" {
				texts = append(texts, u.text)
			}
			if u.opens {
				break
			}
		}
		if !understood && len(lines) > 0 {
			return "", fmt.Errorf("the transcript %s holds no message in a form that greenproof knows", path)
		}
		slices.Reverse(texts)
		return strings.Join(texts, "\n\n"), nil
	}
}

// blocks is a message's content: a list of texts and tool calls, or a string that stands for one text.
type blocks []block

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (b *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = blocks{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(b))
}

// from returns what the content means when it comes from this role.
func (b blocks) from(role string) utterance {
	if role != "assistant" {
		return utterance{opens: role == "user"}
	}
	u := utterance{spoken: true}
	for _, part := range b {
		switch part.Type {
		case "text":
			u.text = strings.TrimSpace(u.text + "\n\n" + part.Text)
		case "tool_use":
			u.text, u.opens = "", true
		}
	}
	return u
}
