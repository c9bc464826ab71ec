package evidence

import (
	"reflect"
	"testing"
)

func TestTakingPartOfAListNeverWritesIntoTheRest(t *testing.T) {
	t.Parallel()
	list := []Execution{{Package: "a"}, {Package: "b"}}
	var set Set
	set.Take(Set{Executions: list[:1], Steps: []Step{{Name: "test"}}})
	set.Take(Set{Executions: []Execution{{Package: "c"}}})

	want := Set{Executions: []Execution{{Package: "a"}, {Package: "c"}}, Steps: []Step{{Name: "test"}}}
	if !reflect.DeepEqual(set, want) || list[1].Package != "b" {
		t.Errorf("got %+v, and the list became %+v", set, list)
	}
}

func TestEveryListOfASetIsAKind(t *testing.T) {
	t.Parallel()
	var one, sum Set
	for _, list := range reflect.ValueOf(&one).Elem().Fields() {
		list.Set(reflect.MakeSlice(list.Type(), 1, 1))
	}
	if sum.Add(one); !reflect.DeepEqual(sum, one) {
		t.Errorf("a list is missing from kinds: %+v", sum)
	}
}
