package junit

import "slices"

// HasAttributes reports whether the tag has just these attributes, in this order.
// Some writers leave no other mark.
func (t *Tag) HasAttributes(names ...string) bool {
	return slices.EqualFunc(t.attributes, names, func(a attribute, name string) bool { return string(a.name) == name })
}
