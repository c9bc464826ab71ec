package testbody

import (
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

var (
	// blurringCall matches the functions that give the same result for different values.
	blurringCall = lazyre.New(`^(?i:(?:to_?)?(?:lower|upper)_?(?:case|invariant)?|casefold|downcase|upcase|[lr]?strip|trim(?:space|end|start|suffix|prefix)?|` +
		`replace(?:all)?|g?sub|(?:to)?sort(?:ed)?|(?:frozen|to_?|hash)?set|abs|any|some|omit)$`)
	// lenientName matches the matchers and options that overlook a difference.
	lenientName = lazyre.New(`^(?:assertCountEqual|\w+(?:InAnyOrder|Ignoring\w+|IgnoreCase|Canonicalizing)|EqualFold|EquateApprox|SortSlices|` +
		`Ignore(?:Fields|Types|MapEntries|SliceElements)|ignoring(?:Fields|CollectionOrder)|Excluding|atLeast(?:Once)?|atMost(?:Once)?)$`)
)

func (e Expectation) countBlurs() int {
	n := blursIn(e.Subject.Resolved)
	for _, token := range e.Quote {
		if lenientName.MatchString(token.Text) {
			n++
		}
	}
	return n
}

// blursIn leaves out the arguments of other calls, which are the input and not the result.
func blursIn(c Code) (n int) {
	for i := 0; i < len(c); i = c.After(i) {
		isCall := c.Is(i+1, "(") || c.Is(i-1, ".")
		switch {
		case isCall && blurringCall.MatchString(c[i].Text):
			n += 1 + blursIn(c.Inside(i+1))
		case c.Is(i, "?") && c.From(i).Index(":") > 0, c.Is(i, "if"):
			n++
		case c.Is(i, "{") && c.Inside(i).Index(",") > 0 && words.List(". ... * **").Has(c.At(i+1).Text):
			n++
		case i == 0 || words.List("all every list").Has(c[i-1].Text):
			n += blursIn(c.Inside(i))
		}
	}
	return n
}
