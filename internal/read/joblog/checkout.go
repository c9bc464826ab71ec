package joblog

import (
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

var checkoutLine = lazyre.New(`^HEAD is now at ([0-9a-f]{7,64}) (?:Merge ([0-9a-f]{40,64}) into ([0-9a-f]{40,64})\s*$)?`)

// noteCheckout takes a line of a step that runs no tests, such as actions/checkout.
func (s *step) noteCheckout(line []byte) {
	if len(line) == 0 || line[0] != 'H' {
		return
	}
	if match := checkoutLine.FindSubmatch(line); match != nil {
		s.Checkout = evidence.Checkout{Commit: string(match[1]), Merges: string(match[2]), Into: string(match[3])}
	}
}
