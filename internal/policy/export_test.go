package policy

import (
	"reflect"
	"time"
)

type object = map[string]any

// Schema derives the JSON Schema of the policy file from the types that Parse fills.
func Schema(ruleIDs []string) object {
	schema := schemaOf(reflect.TypeFor[Policy](), ruleIDs)
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "greenproof policy"
	return schema
}

// schemaOf describes the value of a key, which may always be left empty.
func schemaOf(t reflect.Type, ruleIDs []string) object {
	if set, ok := reflect.Zero(t).Interface().(enum); ok {
		var values []any
		for _, choice := range set.choices() {
			value := reflect.New(t).Elem()
			setScalar(choice, value)
			values = append(values, value.Interface())
		}
		return object{"enum": append(values, nil)}
	}
	switch {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": orNull("string"), "pattern": `^\d{4}-\d\d?-\d\d?$`}
	case t == reflect.TypeFor[Percent]():
		return object{"type": []string{"number", "string", "null"}, "minimum": 0, "maximum": 100, "pattern": `^[\d.]+ ?%?$`}
	case t.Kind() == reflect.Struct:
		return structSchema(t, ruleIDs)
	case t.Kind() == reflect.Map:
		schema := object{"type": orNull("object"), "additionalProperties": schemaOf(t.Elem(), ruleIDs)}
		if t.Elem() == reflect.TypeFor[Level]() {
			schema["propertyNames"] = object{"enum": ruleIDs}
		}
		return schema
	case t.Kind() == reflect.Slice:
		item := schemaOf(t.Elem(), ruleIDs)
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case t.Kind() == reflect.Bool:
		return object{"type": orNull("boolean")}
	case t.Kind() == reflect.Int:
		return object{"type": orNull("integer")}
	default:
		return object{"type": orNull("string"), "minLength": 1}
	}
}

func structSchema(t reflect.Type, ruleIDs []string) object {
	properties := object{}
	schema := object{"type": orNull("object"), "properties": properties, "additionalProperties": false}
	var required []string
	for _, field := range keyFields(t) {
		property := schemaOf(field.Type, ruleIDs)
		property["description"] = field.Tag.Get("doc")
		properties[field.Tag.Get("yaml")] = property
		if field.Tag.Get("required") != "" {
			required = append(required, field.Tag.Get("yaml"))
			schema["required"] = required
		}
	}
	return schema
}

func orNull(kind string) []string { return []string{kind, "null"} }

// Keys returns the dotted name of every key that holds no further keys.
func Keys() []string {
	var keys []string
	for field := range reflect.TypeFor[Policy]().Fields() {
		if field.Type.Kind() != reflect.Struct {
			keys = append(keys, field.Tag.Get("yaml"))
			continue
		}
		for _, inner := range keyFields(field.Type) {
			keys = append(keys, field.Tag.Get("yaml")+"."+inner.Tag.Get("yaml"))
		}
	}
	return keys
}
