package inspect

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/read/text"
)

// inspectAdoption looks for the fields in the base branch's pull request
// templates, but only when that decides whether the description is refused.
func inspectAdoption(ctx context.Context, facts *analysis.Facts, trees Trees) error {
	base := cmp.Or(trees.Tip, trees.Base)
	if base == nil || !facts.TemplateDemand().Optional || facts.Form().Complete() {
		return nil
	}
	paths, complete, err := base.Paths(ctx)
	if err != nil && !errors.Is(err, change.ErrNotRead) {
		return fmt.Errorf("listing the base branch's files: %w", err)
	}
	templates := list.Filter(paths, prtemplate.IsTemplateFile)
	if !complete {
		templates = append(templates, prtemplate.UsualFiles...)
	}
	for _, file := range templates[:min(len(templates), maxAnswerReads)] {
		data, err := base.Read(ctx, file)
		if err == nil {
			data, err = io.ReadAll(text.Decode(bytes.NewReader(data)))
		}
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, change.ErrNotRead):
		case err != nil:
			return fmt.Errorf("reading %s on the base branch: %w", file, err)
		case prtemplate.AsksFor(string(data), facts.Policy.Template.Fields):
			facts.AdoptedIn = file
			return nil
		}
	}
	return nil
}
