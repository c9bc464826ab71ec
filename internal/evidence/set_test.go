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
