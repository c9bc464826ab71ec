package policy

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// decoder fills a Policy from YAML, guided by the types and tags of its fields,
// so that a new key is one new field. Unlike yaml.Unmarshal it keeps defaults
// under empty keys, and knows the line of every fault.
type decoder struct {
	ruleIDs []string
	// valuesLeft bounds the work that aliases can multiply.
	valuesLeft int
}

// enum is a string type with a fixed set of values.
type enum interface{ choices() []string }

// validator is a type that has more to check than its shape. A list is
// checked item by item, so that the fault has a line.
type validator interface{ validate() error }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, key string) *Error {
	if d.valuesLeft--; d.valuesLeft < 0 {
		return faultAt(node, "aliases expand to too many values")
	}
	node = resolve(node)
	switch {
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return faultAt(node, "a value that starts with ! needs quotes around it")
	case isNull(node):
		return nil
	case into.Kind() == reflect.Slice:
		return d.decodeList(node, into, key)
	case into.Kind() == reflect.Map:
		return d.decodeMap(node, into, key)
	case into.Kind() == reflect.Struct && into.Type() != reflect.TypeFor[time.Time]():
		return d.decodeStruct(node, into, key)
	default:
		return decodeScalar(node, into, key)
	}
}

// decodeList takes a lone value as a list of one, as workflow files do.
func (d *decoder) decodeList(node *yaml.Node, into reflect.Value, key string) *Error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	list := reflect.MakeSlice(into.Type(), len(items), len(items))
	for i, item := range items {
		if isNull(resolve(item)) {
			return faultAt(item, "%s has an empty item", key)
		}
		if fault := d.decode(item, list.Index(i), key); fault != nil {
			return fault
		}
		if checked, ok := list.Slice(i, i+1).Interface().(validator); ok {
			if err := checked.validate(); err != nil {
				return faultAt(item, "%s: %v", key, err)
			}
		}
	}
	into.Set(list)
	return nil
}

func (d *decoder) decodeMap(node *yaml.Node, into reflect.Value, key string) *Error {
	into.Set(reflect.MakeMap(into.Type()))
	return eachPair(node, key, func(name, value *yaml.Node) *Error {
		if into.Type().Elem() == reflect.TypeFor[Level]() && !slices.Contains(d.ruleIDs, name.Value) {
			return faultAt(name, "unknown rule %q; the nearest is %q", name.Value, nearest(name.Value, d.ruleIDs))
		}
		if isNull(resolve(value)) {
			return nil
		}
		item := reflect.New(into.Type().Elem()).Elem()
		fault := d.decode(value, item, key+"."+name.Value)
		into.SetMapIndex(reflect.ValueOf(name.Value).Convert(into.Type().Key()), item)
		return fault
	})
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value, key string) *Error {
	var keys []string
	fields := keyFields(into.Type())
	for _, field := range fields {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	if template, ok := into.Addr().Interface().(*Template); ok {
		template.Stated = true
	}
	fault := eachPair(node, key, func(name, value *yaml.Node) *Error {
		index := slices.Index(keys, name.Value)
		if index < 0 {
			return faultAt(name, "unknown key %q in %s; the nearest valid key is %q",
				name.Value, cmp.Or(key, "the policy"), nearest(name.Value, keys))
		}
		return d.decode(value, into.FieldByIndex(fields[index].Index), strings.TrimPrefix(key+"."+name.Value, "."))
	})
	if fault != nil {
		return fault
	}
	for field, value := range into.Fields() {
		if field.Tag.Get("required") != "" && value.IsZero() {
			return faultAt(node, "%s needs %q: %s", key, field.Tag.Get("yaml"), field.Tag.Get("doc"))
		}
	}
	return nil
}

// keyFields returns the fields of a struct that the file may set.
func keyFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return field.Tag.Get("yaml") == "-" })
}

func eachPair(node *yaml.Node, key string, visit func(name, value *yaml.Node) *Error) *Error {
	if node.Kind != yaml.MappingNode {
		return faultAt(node, "%s must hold keys and values, not %s", cmp.Or(key, "the policy"), describe(node))
	}
	firstLines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name := resolve(pair[0])
		if line, seen := firstLines[name.Value]; seen {
			return faultAt(pair[0], "%q is already set on line %d", name.Value, line)
		}
		firstLines[name.Value] = pair[0].Line
		if fault := visit(name, pair[1]); fault != nil {
			return fault
		}
	}
	return nil
}

func decodeScalar(node *yaml.Node, into reflect.Value, key string) *Error {
	if node.Kind != yaml.ScalarNode {
		return faultAt(node, "%s must be a plain value, not %s; text with a colon or a bracket needs quotes", key, describe(node))
	}
	if want := setScalar(strings.TrimSpace(node.Value), into); want != "" {
		return faultAt(node, "%s must be %s, not %s", key, want, describe(node))
	}
	if checked, ok := into.Interface().(validator); ok {
		if err := checked.validate(); err != nil {
			return faultAt(node, "%s: %v", key, err)
		}
	}
	if set, ok := into.Interface().(enum); ok && !slices.Contains(set.choices(), fmt.Sprint(set)) {
		return faultAt(node, "%s cannot be %q; the nearest valid value is %q (of: %s)",
			key, node.Value, nearest(node.Value, set.choices()), strings.Join(set.choices(), ", "))
	}
	return nil
}

// setScalar stores the value, whether it was quoted or not, or says what it
// should have been.
func setScalar(value string, into reflect.Value) (want string) {
	if into.Type() == reflect.TypeFor[time.Time]() {
		day, err := time.Parse("2006-1-2", value)
		if err != nil || day.IsZero() {
			return "a date such as 2027-06-01"
		}
		into.Set(reflect.ValueOf(day))
		return ""
	}
	if into.Kind() == reflect.String {
		if into.SetString(value); value == "" {
			return "some text"
		}
		return ""
	}
	bare := yaml.Node{Kind: yaml.ScalarNode, Value: value}
	switch {
	case into.Type() == reflect.TypeFor[Percent]():
		return setPercent(value, into)
	case !isNull(&bare) && bare.ShortTag() != "!!float" && bare.Decode(into.Addr().Interface()) == nil:
		return ""
	case into.Kind() == reflect.Bool:
		return "true or false"
	default:
		return "a whole number"
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	default:
		return fmt.Sprintf("%.60q", node.Value)
	}
}

func faultAt(node *yaml.Node, format string, args ...any) *Error {
	return &Error{Line: node.Line, Message: fmt.Sprintf(format, args...)}
}

// nearest returns the choice that the fewest edits turn word into.
func nearest(word string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	word = strings.ToLower(word)
	return slices.MinFunc(choices, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}
