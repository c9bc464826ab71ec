package redact

import (
	"bytes"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var (
	keyBorder = []byte("PRIVATE KEY")
	keyBegin  = lazyre.New(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`)
	// keyData is one line of base64, which a line break or an escaped one precedes.
	keyData = lazyre.New(`(?:^|\s|\\n)([A-Za-z0-9+/]{32,}=*|[A-Za-z0-9+/]{2,}=+)`)
)

// privateKey finds the body of PEM private keys, which spans lines.
type privateKey struct {
	// linesLeft is positive inside a key. It runs out if the key never ends.
	linesLeft int
}

func (k *privateKey) find(text []byte) []span {
	if k.linesLeft == 0 && !bytes.Contains(text, keyBorder) {
		return nil
	}
	var spans []span
	offset := 0
	for line := range bytes.Lines(text) {
		for from := 0; from < len(line); {
			if k.linesLeft == 0 {
				begin := keyBegin.FindIndex(line[from:])
				if begin == nil {
					break
				}
				from, k.linesLeft = from+begin[1], 120
			}
			body, _, ended := bytes.Cut(line[from:], []byte("-----END"))
			for _, match := range keyData.FindAllSubmatchIndex(body, -1) {
				spans = append(spans, span{offset + from + match[2], offset + from + match[3]})
			}
			if from, k.linesLeft = from+len(body), k.linesLeft-1; ended {
				k.linesLeft = 0
			}
		}
		offset += len(line)
	}
	return spans
}
