package claims

import (
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
)

// tallyItem matches "Passed: 386 tests".
var tallyItem = lazyre.New(`(?i)^\W*(?:tests? )?(total|passed|passing|failed|failing|skipped)(?: tests)?\W*:\W*(\d[\d,]*)(?: tests?\b)?\s*(?:$|[^\w\s/.%])`)

// joinTallies makes one statement of a list that gives each count of a run an item of its own.
func joinTallies(blocks []prose.Block) (joined []prose.Block) {
	counts := func(block prose.Block) string {
		if block.Kind != prose.Paragraph || !block.Item || block.Box != prose.NoBox || len(block.Lines) != 1 {
			return ""
		}
		if match := tallyItem.FindStringSubmatch(block.Lines[0].Text); match != nil {
			return match[2] + " " + strings.ToLower(match[1])
		}
		return ""
	}
	for len(blocks) > 0 {
		n := 0
		for n < len(blocks) && counts(blocks[n]) != "" {
			n++
		}
		block := blocks[0]
		if n > 1 {
			block.Lines = []prose.Line{{Text: strings.Join(list.Map(blocks[:n], counts), ", ")}}
		}
		joined, blocks = append(joined, block), blocks[max(n, 1):]
	}
	return joined
}
