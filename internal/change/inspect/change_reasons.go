package inspect

import (
	"cmp"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// completeReasons restores the reasons for skips that a runner cut to fit a line, since the policy may allow a skip by its reason.
func (r *sourceReader) completeReasons() {
	texts := map[string][]string{}
	for _, e := range r.facts.Evidence.Executions {
		complete := func(file, reason string) string {
			start, isCut := strings.CutSuffix(reason, "...")
			if file = e.Path(file); !isCut || r.facts.Sources[file] == nil {
				return reason
			}
			if _, known := texts[file]; !known {
				texts[file] = r.textsIn(file)
			}
			return onlyEnding(start, texts[file], reason)
		}
		for i, group := range e.Skips {
			e.Skips[i].Reason = complete(group.File, group.Reason)
		}
		for i, test := range e.Tests {
			if test.Outcome == evidence.Skipped {
				e.Tests[i].Message = complete(test.File, test.Message)
			}
		}
	}
}

func (r *sourceReader) textsIn(file string) (texts []string) {
	src, _ := r.fetch(treeFile{path: file}, maxSourceReads)
	for _, token := range catalog.LanguageOf(file).Grammar.Code(src) {
		if token.Kind == testsource.String {
			texts = append(texts, token.Value())
		}
	}
	return texts
}

// onlyEnding returns the one text that goes on from start, or else the fallback.
func onlyEnding(start string, texts []string, fallback string) string {
	found := ""
	for _, text := range texts {
		if !strings.HasPrefix(text, start) || text == found {
			continue
		} else if found != "" {
			return fallback
		}
		found = text
	}
	return cmp.Or(found, fallback)
}
