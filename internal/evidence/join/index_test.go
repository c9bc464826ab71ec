package join

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIndexFindsWhatSameAccepts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	newKey := func() TestKey {
		return TestKey{Name: pick("adds", "ends"), owner: pick("", "api", "web"), place: pick("", "/a", "/ba") + pick("", "/a", "/b") + pick("", "/a", "/b")}
	}
	var index Index[int]
	var keys []TestKey
	for i := range 100 {
		asked := newKey()
		var want []int
		for j, key := range keys {
			if key.Same(asked) {
				want = append(want, j)
			}
		}
		if got := index.Find(asked); !slices.Equal(got, want) || index.Has(asked) != (len(want) > 0) {
			t.Fatalf("%+v among %d: got %v, want %v", asked, i, got, want)
		}
		keys = append(keys, newKey())
		index.Add(keys[i], i)
	}
}
