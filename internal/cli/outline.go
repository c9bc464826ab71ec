package cli

import (
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/render"
)

// printOutlines prints a result that is no report: as outlines for people, or as the value itself in JSON.
func (a *app) printOutlines(f format, value any, outlines ...render.Outline) error {
	if f == formatJSON {
		return render.JSON(a.Stdout, value)
	}
	var text strings.Builder
	for _, outline := range outlines {
		if f == formatMarkdown {
			text.WriteString(outline.Markdown())
		} else {
			text.WriteString(outline.Text())
		}
	}
	_, err := io.WriteString(a.Stdout, text.String())
	return err
}
