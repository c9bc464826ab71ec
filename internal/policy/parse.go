package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/read/text"
)

// MaxSize is the size in bytes of the largest policy file that Parse accepts.
const MaxSize = 256 << 10

// Error is a fault in a policy file.
type Error struct {
	File string
	// Line is 0 when the fault lies in no single line.
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Message)
}

// Parse reads a policy file. An absent or empty key keeps its default, and
// anything unknown is an *Error. The name is used in errors only; ruleIDs are
// the keys that "rules" may hold.
func Parse(name string, data []byte, ruleIDs []string) (Policy, error) {
	policy, fault := parse(data, ruleIDs)
	if fault != nil {
		fault.File = name
		return Policy{}, fault
	}
	return policy, nil
}

func parse(data []byte, ruleIDs []string) (Policy, *Error) {
	if len(data) > MaxSize {
		return Policy{}, &Error{Message: fmt.Sprintf("the file is over the limit of %d KiB", MaxSize>>10)}
	}
	source, err := io.ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil {
		return Policy{}, &Error{Message: err.Error()}
	}
	// Text copied from a web page has no-break spaces, which YAML takes for letters.
	root, fault := onlyDocument(bytes.ReplaceAll(source, []byte("\u00a0"), []byte(" ")))
	if fault != nil {
		return Policy{}, fault
	}
	policy := Default()
	d := decoder{ruleIDs: ruleIDs, valuesLeft: MaxSize}
	if fault := d.decode(root, reflect.ValueOf(&policy).Elem(), ""); fault != nil {
		return Policy{}, fault
	}
	return policy, policy.Live.check(root)
}

// onlyDocument returns the root of the one YAML document that holds anything.
func onlyDocument(source []byte) (*yaml.Node, *Error) {
	root := &yaml.Node{Kind: yaml.ScalarNode}
	documents := yaml.NewDecoder(bytes.NewReader(source))
	for {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err, string(source))
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case !isNull(root):
			return nil, faultAt(&document, "a second YAML document starts here; a policy has only one")
		default:
			root = document.Content[0]
		}
	}
}

var (
	yamlMessage = lazyre.New(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// YAML reads a value that starts with '*' as an alias.
	bareGlob = lazyre.New(`^[^#"']*(?:[:-]\s|[\[,])\s*\*`)
)

func syntaxError(err error, source string) *Error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // The parser names no line for a fault on the first, or in an alias.
	message := parts[2]
	aboutAlias := strings.Contains(message, "anchor") || strings.Contains(message, "alphabetic or numeric")
	for i, content := range strings.Split(source, "\n") {
		switch {
		case aboutAlias && i+1 >= line && bareGlob.MatchString(content):
			return &Error{Line: i + 1, Message: "a value that starts with * needs quotes around it"}
		case i+1 >= line && strings.HasPrefix(strings.TrimLeft(content, " "), "\t") && strings.TrimSpace(content) != "":
			return &Error{Line: i + 1, Message: "YAML is indented with spaces, and this line has a tab"}
		}
	}
	if !aboutAlias && !strings.Contains(message, "control characters") {
		line = max(line, 1)
	}
	return &Error{Line: line, Message: "not valid YAML: " + message}
}
