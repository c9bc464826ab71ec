package prose

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	t.Parallel()
	const source = "## Plan\r\n\r\n- [x] **Done:** see [`a`](https://example.com/a)<br>List<T> &amp; ~~old~~ src/__tests__/a.js\r\n" +
		"  - [ ] later <!-- hidden -->\r\n\r\n> quoted\r\n\r\n<details><summary>Log</summary>\r\n<pre>a &lt; b</pre>\r\n</details>\r\n\r\n|h|\r\n|-|\r\n|c|"
	want := []Block{
		{Kind: Heading, Level: 2, Lines: []Line{{Text: "Plan"}}},
		{Depth: 1, Item: true, Box: Ticked, Lines: []Line{
			{Text: "Done: see [`a`](https://example.com/a)", Lead: 5}, {Text: "List<T> &  src/__tests__/a.js"},
		}},
		{Depth: 2, Item: true, Box: Unticked, Lines: []Line{{Text: "later"}}},
		{Kind: Heading, Level: 6, Lines: []Line{{Text: "Log"}}},
		{Kind: Code, Lines: []Line{{Text: "a < b"}}},
		{Kind: Divider},
		{Kind: Table, Rows: [][]Cell{{{{Text: "h"}}}, {{{Text: "c"}}}}},
	}
	if diff := cmp.Diff(want, Parse(source)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
