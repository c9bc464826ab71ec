package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// document is a JSON file, perhaps with comments, to which values are only added.
// All that was there keeps its bytes, and what is new takes the file's layout.
type document struct {
	hujson.Value
	source          []byte
	indent, newline string
	changed         bool
}

var firstIndent = lazyre.New(`(?m)^([ \t]+)"`)

func parse(content []byte) (*document, error) {
	d := &document{indent: "  ", newline: "\n"}
	if bytes.Contains(content, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if match := firstIndent.FindSubmatch(content); match != nil {
		d.indent = string(match[1])
	}
	if len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}")
	}
	// A comment on the last line needs its end.
	if !bytes.HasSuffix(content, []byte("\n")) {
		content = append(content, d.newline...)
	}
	var err error
	if d.Value, err = hujson.Parse(content); err != nil {
		return nil, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if d.source = content; d.Value.Value.Kind() != '{' {
		return nil, errors.New("it must hold one JSON object, in braces")
	}
	return d, nil
}

// member returns an object's member, or nil. Of two with one name, the agents take the last.
func member(value *hujson.Value, name string) *hujson.Value {
	if object, ok := value.Value.(*hujson.Object); ok {
		for i, m := range slices.Backward(object.Members) {
			if literal(&m.Name) == name {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

// literal returns the text of a string, number or truth value, and "" for all else.
func literal(value *hujson.Value) string {
	if value != nil {
		if text, ok := value.Value.(hujson.Literal); ok {
			return text.String()
		}
	}
	return ""
}

// add appends to an object, or without a name to a list. depth is how deep that lies.
func (d *document) add(parent *hujson.Value, depth int, name string, content any) {
	value := d.encode(content, depth+1)
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(" ")
		key := hujson.Value{BeforeExtra: d.openLine(&parent.AfterExtra, depth), Value: hujson.String(name)}
		parent.Members = append(parent.Members, hujson.ObjectMember{Name: key, Value: value})
	case *hujson.Array:
		value.BeforeExtra = d.openLine(&parent.AfterExtra, depth)
		parent.Elements = append(parent.Elements, value)
	}
	d.changed = true
}

// openLine returns what goes before a new last item. Comments that stood
// before the closing bracket move there, to stay beside what they speak of.
func (d *document) openLine(closing *hujson.Extra, depth int) hujson.Extra {
	comments := strings.TrimRight(string(*closing), " \t\r\n")
	*closing = hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
	return hujson.Extra(comments + string(*closing) + d.indent)
}

func (d *document) encode(content any, depth int) hujson.Value {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	// Neither step can fail for the plain values that agents' settings give.
	_ = encoder.Encode(content)
	value, _ := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", d.newline)))
	return value
}
