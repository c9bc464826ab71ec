package repeats

import (
	"reflect"
	"testing"

	"github.com/greenproof/greenproof/internal/evidence"
)

func TestTheLatestOfEqualPartsStaysWithTheirCount(t *testing.T) {
	t.Parallel()
	var list List
	add := func(line int, counts evidence.Counts) {
		at := evidence.Origin{Step: line, Line: line}
		list.Add(evidence.Set{Executions: []evidence.Execution{{Origin: at, Counts: counts}}, TaskRuns: []evidence.TaskRun{{Origin: at}}})
	}
	red, green := evidence.Counts{Failed: 1}, evidence.Counts{Passed: 1}
	for line := 1; line <= 10_000; line++ {
		add(line, red)
	}
	add(10_001, green)
	add(10_002, red)

	set := list.Close()
	if set.Size() != Verbatim+4 {
		t.Fatalf("kept %d items, want %d", set.Size(), Verbatim+4)
	}
	failures, runs := 0, 0
	for i, e := range set.Executions {
		failures, runs = failures+e.Counts.Failed*(1+e.Repeats), runs+1+set.TaskRuns[i].Repeats
	}
	if last := set.Executions[len(set.Executions)-1]; failures != 10_001 || runs != 10_002 || last.Origin.Line != 10_002 || !last.Failed() {
		t.Errorf("got %d failures in %d runs, and last %+v", failures, runs, last)
	}
}

func TestFoldKeepsTheLatestOfEqualExecutionsInOrder(t *testing.T) {
	t.Parallel()
	var executions []evidence.Execution
	for line, pkg := range append(make([]string, Verbatim), "a", "b", "a", "c", "a", "b") {
		executions = append(executions, evidence.Execution{Origin: evidence.Origin{Line: line - Verbatim}, Package: pkg})
	}
	want := []evidence.Execution{
		{Origin: evidence.Origin{Line: 3}, Package: "c"},
		{Origin: evidence.Origin{Line: 4}, Package: "a", Repeats: 2},
		{Origin: evidence.Origin{Line: 5}, Package: "b", Repeats: 1},
	}
	if got := Fold(executions)[Verbatim:]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A field that the fingerprint forgot would let unlike results fold.
func TestEveryFieldTellsPartsApart(t *testing.T) {
	t.Parallel()
	blank := func() evidence.Set {
		return evidence.Set{Steps: []evidence.Step{{}}, Executions: []evidence.Execution{{}}, TaskRuns: []evidence.TaskRun{{}}}
	}
	// Digest is 0 for a log.
	exempt := map[string]bool{"Origin": true, "Started": true, "Repeats": true, "Digest": true}
	for _, list := range []string{"Steps", "Executions", "TaskRuns"} {
		item := func(set evidence.Set) reflect.Value { return reflect.ValueOf(set).FieldByName(list).Index(0) }
		for _, field := range reflect.VisibleFields(item(blank()).Type()) {
			if exempt[field.Name] {
				continue
			}
			set := blank()
			if change(item(set).FieldByName(field.Name)); fingerprint(set) == fingerprint(blank()) {
				t.Errorf("%s: %s is not in the fingerprint", list, field.Name)
			}
		}
	}
}

func change(v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("x")
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	default:
		change(v.Field(0))
	}
}
