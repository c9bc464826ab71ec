package join

import (
	"path"
	"slices"
	"strings"
)

// FileKey identifies a file of a package, which may be "". Two are the Same when either path ends in the other.
func FileKey(file, owner string) TestKey {
	return TestKey{Name: path.Base(file), place: "/" + strings.TrimPrefix(file, "/"), owner: owner}
}

// Index finds values by the keys that are the Same as another, however many
// packages and files repeat a name. The zero value is empty.
type Index[V any] struct {
	byName map[string]*namesakes[V]
}

// namesakes are the entries of one name. They are searched one by one until there are many.
type namesakes[V any] struct {
	keys   []TestKey
	values []V
	slots  map[slot][]int
}

const fewNamesakes = 8

// slot holds the keys of one owner, or of all, that have a place or a longer one that ends in it.
type slot struct {
	place, owner     string
	longer, anyOwner bool
}

// Add files a value under a key.
func (x *Index[V]) Add(key TestKey, value V) {
	if x.byName == nil {
		x.byName = map[string]*namesakes[V]{}
	}
	n := x.byName[key.Name]
	if n == nil {
		n = &namesakes[V]{}
		x.byName[key.Name] = n
	}
	n.keys, n.values = append(n.keys, key), append(n.values, value)
	if n.slots != nil {
		n.file(len(n.keys) - 1)
	} else if len(n.keys) > fewNamesakes {
		n.slots = map[slot][]int{}
		for i := range n.keys {
			n.file(i)
		}
	}
}

func (n *namesakes[V]) file(i int) {
	key := n.keys[i]
	for _, place := range endings(key.place) {
		for _, s := range []slot{{owner: key.owner}, {anyOwner: true}} {
			s.place, s.longer = place, place != key.place
			n.slots[s] = append(n.slots[s], i)
		}
	}
}

// endings returns "/a/b", "/b" and "" for "/a/b".
func endings(place string) []string {
	var all []string
	for i := range len(place) {
		if place[i] == '/' {
			all = append(all, place[i:])
		}
	}
	return append(all, "")
}

// matches returns lists of the positions of the keys that are the Same as this one.
func (n *namesakes[V]) matches(key TestKey) (lists [][]int) {
	if n == nil {
		return nil
	}
	if n.slots == nil {
		for i, other := range n.keys {
			if key.Same(other) {
				lists = append(lists, []int{i})
			}
		}
		return lists
	}
	owners := []slot{{owner: key.owner}, {}}
	if key.owner == "" {
		owners = []slot{{anyOwner: true}}
	}
	for _, s := range owners {
		for _, s.place = range endings(key.place) {
			lists = append(lists, n.slots[s])
		}
		s.place, s.longer = key.place, true
		lists = append(lists, n.slots[s])
	}
	return lists
}

// Has reports whether any key is the Same as this one.
func (x *Index[V]) Has(key TestKey) bool {
	return slices.ContainsFunc(x.byName[key.Name].matches(key), func(positions []int) bool { return len(positions) > 0 })
}

// Find returns the values of the keys that are the Same as this one, in the order in which they were added.
func (x *Index[V]) Find(key TestKey) []V {
	n := x.byName[key.Name]
	positions := slices.Concat(n.matches(key)...)
	slices.Sort(positions)
	values := make([]V, len(positions))
	for i, position := range positions {
		values[i] = n.values[position]
	}
	return values
}
