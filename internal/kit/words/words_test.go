package words

import "testing"

func TestAListHoldsOnlyWholeWords(t *testing.T) {
	t.Parallel()
	const names List = "tests test-e2e -k spec"
	for word, want := range map[string]bool{
		"tests": true, "test-e2e": true, "-k": true, "spec": true,
		"test": false, "e2e": false, "k": false, "-k spec": false, "": false, " ": false,
	} {
		if got := names.Has(word); got != want {
			t.Errorf("%q: got %t", word, got)
		}
	}
}

func TestSentences(t *testing.T) {
	t.Parallel()
	for want, got := range map[string]string{
		"": And(nil), "a": And([]string{"a"}), "a, b or c": Join([]string{"a", "b", "c"}, "or"),
		"0 tests": Count(0, "test"), "1 test": Count(1, "test"),
	} {
		if got != want {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
