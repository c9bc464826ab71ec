package dotnet

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var selection = &tool.Selection{
	Args:  func(args tool.Args) []tool.Filter { return refusals("--filter", args.Last("--filter")) },
	Files: `.*\.runsettings`,
	Settings: func(_ string, src []byte) []tool.Filter {
		var file struct {
			Filter string `xml:"RunConfiguration>TestCaseFilter"`
		}
		_ = xml.Unmarshal(src, &file) // the runner itself fails on a broken file
		return refusals("TestCaseFilter", file.Filter)
	},
}

var refusal = lazyre.New(`^[\s(]*(\w+)\s*![=~]\s*([\w. -]+?)[\s)]*$`)

// refusals reads the terms of a filter that each test must pass, such as "Category!=Slow&Name!~Adds".
func refusals(name, filter string) (filters []tool.Filter) {
	for term := range strings.SplitSeq(filter, "&") {
		match := refusal.FindStringSubmatch(term)
		if match == nil || strings.Contains(filter, "|") {
			continue
		}
		byName := words.List("FullyQualifiedName Name DisplayName ClassName").Has(match[1])
		filters = append(filters, tool.Filter{Text: name + " " + strings.TrimSpace(term), Test: func(file string, test testsource.Test) bool {
			if byName {
				return !strings.Contains(strings.NewReplacer("/", ".", " > ", ".").Replace(slash.WithoutExt(file)+"."+test.Name+" "+test.FullName()), match[2])
			}
			return !slices.Contains(test.Tags, match[2])
		}})
	}
	return filters
}

// tagsOf reads the categories and traits among some attributes.
func tagsOf(attributes []attribute) (tags []string) {
	for _, a := range attributes {
		if words.List("Category TestCategory Trait").Has(a.name) && len(a.arguments) > 0 {
			tags = append(tags, a.arguments[len(a.arguments)-1].At(0).Value())
		}
	}
	return tags
}
