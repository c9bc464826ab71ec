package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// transcriptEnd is how much of a transcript is read. The final message is its last thing.
const transcriptEnd = 8 << 20

// entry is one line of a transcript.
type entry struct {
	Type string `json:"type"`
	// Sidechain marks a subagent's lines.
	Sidechain bool `json:"isSidechain"`
	Message   struct {
		Content content `json:"content"`
	} `json:"message"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// content is a list of blocks, or a string that stands for one block of text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

// finalMessage returns the agent's text since its last tool call or prompt.
// One message may be spread over several lines.
func finalMessage(path string, subagent bool) (string, error) {
	file, err := openEnd(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the transcript: %w", err)
	}
	var texts []string
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 2*transcriptEnd)
	for lines.Scan() {
		var e entry
		// The first line may be cut, and the last still being written.
		if json.Unmarshal(lines.Bytes(), &e) != nil || e.Sidechain && !subagent {
			continue
		}
		switch e.Type {
		case "user":
			texts = nil
		case "assistant":
			texts = appendTexts(texts, e.Message.Content)
		}
	}
	return strings.Join(texts, "\n\n"), errors.Join(lines.Err(), file.Close())
}

func appendTexts(texts []string, blocks content) []string {
	for _, b := range blocks {
		switch b.Type {
		case "text":
			texts = append(texts, b.Text)
		case "tool_use":
			texts = nil
		}
	}
	return texts
}

func openEnd(path string) (*os.File, error) {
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
	return file, nil
}
