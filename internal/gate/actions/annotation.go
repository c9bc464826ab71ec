package actions

import (
	"fmt"
	"strconv"
	"strings"
)

// Level is how an annotation is shown.
type Level string

// The levels of an annotation.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Notice  Level = "notice"
)

// The runner's limits on annotations.
const (
	annotationsPerLevel = 10
	annotationLength    = 4096
)

// Annotation is a message on the run's page and, given a Path, on the diff.
type Annotation struct {
	Level          Level
	Title, Message string
	Path           string
	Line           int
}

// The runner also takes "##[" anywhere in a line for the start of a command.
var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	propertyEscapes = strings.NewReplacer(":", "%3A", ",", "%2C")
)

// Annotate prints an annotation, unless the runner would show no more of its level.
func (r *Runtime) Annotate(a Annotation) error {
	if r.annotated[a.Level]++; r.annotated[a.Level] > annotationsPerLevel {
		return nil
	}
	properties := "title=" + r.property(a.Title)
	if a.Path != "" {
		properties += ",file=" + r.property(a.Path) + ",line=" + strconv.Itoa(max(a.Line, 1))
	}
	_, err := fmt.Fprintf(r.log, "::%s %s::%s\n", a.Level, properties, r.data(a.Message))
	return err
}

func (r *Runtime) data(text string) string {
	return dataEscapes.Replace(fmt.Sprintf("%.*s", annotationLength, r.masked(text)))
}

func (r *Runtime) property(text string) string { return propertyEscapes.Replace(r.data(text)) }
