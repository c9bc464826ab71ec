package join

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/tool/golang"
	"github.com/greenproof/greenproof/internal/tool/js"
	"github.com/greenproof/greenproof/internal/tool/python"
	"github.com/greenproof/greenproof/internal/tool/rust"
)

// told builds an execution for the tests of Join.
type told evidence.Execution

func logged(job string, runner evidence.Runner, counts evidence.Counts) told {
	return told{Origin: evidence.Origin{Job: evidence.JobRef{Run: 1, ID: 7, Name: job}, Step: 2, Line: 9}, Forms: evidence.FromLog, Runner: runner, Counts: counts}
}

func uploaded(file string, runner evidence.Runner, counts evidence.Counts) told {
	return told{Origin: evidence.Origin{Job: evidence.JobRef{Run: 1}, File: file}, Forms: evidence.FromJUnit, Runner: runner, Counts: counts}
}

func (e told) naming(tests ...evidence.Test) told { e.Tests = tests; return e }
func (e told) as(form evidence.Form) told         { e.Forms = form; return e }
func (e told) of(pkg string) told                 { e.Package = pkg; return e }
func (e told) under(task string) told             { e.Task = task; return e }
func (e told) line(n int) told                    { e.Origin.Line = n; return e }
func (e told) run(id int64) told                  { e.Origin.Job.Run = id; return e }
func (e told) bytes(digest uint64) told           { e.Digest = digest; return e }
func (e told) uncounted() told                    { e.Uncounted = true; return e }
func (e told) with(kind evidence.FaultKind) told  { e.Faults = []evidence.Fault{{Kind: kind}}; return e }

func (e told) format(name string) told                 { e.Format = name; return e }
func (e told) classes(files ...evidence.TestFile) told { e.Files = files; return e }

// byClass stands for a runner that writes a report for each class.
const byClass evidence.Runner = "by class"

func class(name string, counts evidence.Counts) evidence.TestFile {
	return evidence.TestFile{Path: strings.ReplaceAll(name, ".", "/"), Counts: counts}
}

// report is that of one class, whose tests are named after it.
func report(file, name string, counts evidence.Counts) told {
	tests := func(outcome evidence.Outcome, n int) []evidence.Test {
		return slices.Repeat([]evidence.Test{{Suite: name, Name: name, Outcome: outcome}}, n)
	}
	return uploaded(file, byClass, counts).classes(class(name, counts)).naming(append(tests(evidence.Passed, counts.Passed), tests(evidence.Failed, counts.Failed)...)...)
}

func joinAll(all ...told) []evidence.Execution {
	var set evidence.Set
	for _, e := range all {
		set.Executions = append(set.Executions, evidence.Execution(e))
	}
	return Accounts(set).Executions
}

// gistOf is "source forms passed/bad/skipped", then the faults and the names of tests.
func gistOf(e evidence.Execution) string {
	words := []string{e.Origin.Job.Name + e.Origin.File, "", fmt.Sprintf("%d/%d/%d", e.Counts.Passed, e.Counts.Failed+e.Counts.Errors, e.Counts.Skipped)}
	for bit, letter := range "LXJPR" {
		if e.Forms.Has(1 << bit) {
			words[1] += string(letter)
		}
	}
	if e.Uncounted {
		words = append(words, "uncounted")
	}
	for _, fault := range e.Faults {
		words = append(words, map[evidence.FaultKind]string{evidence.Incomplete: "incomplete", evidence.Failure: "failure"}[fault.Kind])
	}
	for _, test := range e.Tests {
		words = append(words, test.Name)
	}
	return strings.Join(words, " ")
}

func TestJoinPairs(t *testing.T) {
	t.Parallel()
	one, two, five := evidence.Counts{Passed: 1}, evidence.Counts{Passed: 2}, evidence.Counts{Passed: 5}
	none, three, red := evidence.Counts{}, evidence.Counts{Passed: 3}, evidence.Counts{Passed: 4, Failed: 1}
	passed := func(name string) evidence.Test { return evidence.Test{Name: name, Outcome: evidence.Passed} }
	failed := func(name string) evidence.Test { return evidence.Test{Name: name, Outcome: evidence.Failed} }
	for name, c := range map[string]struct {
		told []told
		want []string
	}{
		"every form of one execution": {
			[]told{
				logged("test", js.Jest, five), uploaded("a/junit.xml", js.Jest, five),
				uploaded("a/report.json", js.Jest, five).as(evidence.FromJSON), uploaded("a/receipt.json", js.Jest, five).as(evidence.FromReceipt | evidence.FromLog),
				uploaded("a/output.log", js.Jest, five).as(evidence.FromLog),
			},
			[]string{"test LXJR 5/0/0"},
		},
		"equal matrix legs": {
			[]told{
				logged("test (3.10)", python.Pytest, five), logged("test (3.11)", python.Pytest, five), logged("test (3.12)", python.Pytest, five),
				uploaded("a-py312/r.xml", python.Pytest, five).naming(passed("c")), uploaded("b-3.10/r.xml", python.Pytest, five).naming(passed("a")),
			},
			[]string{"test (3.10) LX 5/0/0 a", "test (3.11) L 5/0/0", "test (3.12) LX 5/0/0 c"},
		},
		"a leg that is known only by its report": {
			[]told{logged("test (linux)", python.Pytest, five), logged("test (mac)", js.Jest, one), uploaded("junit-mac/r.xml", python.Pytest, five)},
			[]string{"junit-mac/r.xml X 5/0/0", "test (linux) L 5/0/0", "test (mac) L 1/0/0"},
		},
		"more reports than logs": {
			[]told{logged("test", python.Pytest, five), uploaded("a/r.xml", python.Pytest, five).bytes(1), uploaded("b/r.xml", python.Pytest, five).bytes(2)},
			[]string{"a/r.xml X 5/0/0", "test LX 5/0/0"},
		},
		"tasks with equal counts": {
			[]told{
				logged("test", js.Vitest, five).under("@shop/api#test"), logged("test", js.Vitest, five).under("@shop/web#test").line(20),
				uploaded("all/z/api/r.xml", js.Vitest, five).naming(passed("api")), uploaded("all/a/web/r.xml", js.Vitest, five).naming(passed("web")),
			},
			[]string{"test LX 5/0/0 api", "test LX 5/0/0 web"},
		},
		"another run":    {[]told{logged("test", python.Pytest, five), uploaded("r.xml", python.Pytest, five).run(2)}, []string{"test L 5/0/0", "r.xml X 5/0/0"}},
		"another runner": {[]told{logged("test", python.Pytest, five), uploaded("r.xml", js.Jest, five)}, []string{"r.xml X 5/0/0", "test L 5/0/0"}},
		"other counts":   {[]told{logged("test", python.Pytest, five), uploaded("r.xml", python.Pytest, two)}, []string{"r.xml X 2/0/0", "test L 5/0/0"}},
		"other files": {
			[]told{logged("test", python.Pytest, one).naming(evidence.Test{File: "test_a.py", Name: "x"}), uploaded("r.xml", python.Pytest, one).naming(evidence.Test{File: "test_b.py", Name: "x"})},
			[]string{"r.xml X 1/0/0 x", "test L 1/0/0 x"},
		},
		"uploaded twice": {
			[]told{uploaded("a/r.xml", "", five).bytes(1), uploaded("a/r.xml", "", five).bytes(1), uploaded("b/r.xml", "", five).bytes(1)},
			[]string{"a/r.xml X 5/0/0"},
		},
		"equal bytes from two legs": {
			[]told{
				logged("test (linux)", python.Pytest, five), logged("test (mac)", python.Pytest, five), uploaded("all/r.xml", python.Pytest, five).bytes(1),
				uploaded("linux/r.xml", python.Pytest, five).bytes(1), uploaded("mac/r.xml", python.Pytest, five).bytes(1),
			},
			[]string{"test (linux) LX 5/0/0", "test (mac) LX 5/0/0"},
		},
		"a failure only in the report": {
			[]told{logged("test", python.Pytest, five), uploaded("r.xml", python.Pytest, red).naming(failed("a"))},
			[]string{"test LX 4/1/0 a"},
		},
		"a failure only in the log": {
			[]told{logged("test", python.Pytest, red).naming(failed("a")), uploaded("r.xml", python.Pytest, five).naming(passed("a"), passed("b"))},
			[]string{"test LX 4/1/0 a b"},
		},
		"a failure only in the header": {
			[]told{logged("test", python.Pytest, five), uploaded("r.xml", python.Pytest, five).with(evidence.Failure)},
			[]string{"test LX 5/0/0 failure"},
		},
		"different failures": {
			[]told{logged("test", python.Pytest, red).naming(failed("a")), uploaded("r.xml", python.Pytest, red).naming(failed("b"))},
			[]string{"test LX 4/1/0 a b"},
		},
		"a stale report beside a dead run": {
			[]told{logged("test", python.Pytest, two).uncounted().with(evidence.Incomplete), uploaded("r.xml", python.Pytest, five).naming(passed("a"))},
			[]string{"test LX 2/0/0 uncounted incomplete"},
		},
		"a todo that the report calls a pass": {
			[]told{logged("test", js.Jest, evidence.Counts{Passed: 4, Todo: 1}), uploaded("r.xml", js.Jest, five)},
			[]string{"test LX 4/0/0"},
		},
		"a retry that the report calls a failure": {
			[]told{
				logged("test", golang.GoTest, evidence.Counts{Passed: 1, Flaky: 1}).of("shop"),
				uploaded("r.xml", golang.GoTest, evidence.Counts{Passed: 1, Failed: 1}).of("shop").naming(failed("TestA"), passed("TestA")),
			},
			[]string{"test LX 1/0/0 TestA"},
		},
		"Go packages without counts": {
			[]told{
				logged("test", golang.GoTest, evidence.Counts{}).of("shop/a").uncounted(), logged("test", golang.GoTest, evidence.Counts{}).of("shop/b").uncounted().line(10),
				uploaded("r.xml", golang.GoTest, five).of("shop/b").bytes(1), uploaded("r.xml", golang.GoTest, two).of("shop/a").bytes(1),
			},
			[]string{"test LX 2/0/0", "test LX 5/0/0"},
		},
		"Go packages without their module": {
			[]told{
				logged("test", golang.GoTest, evidence.Counts{}).of(".").uncounted(), logged("test", golang.GoTest, evidence.Counts{}).of("db").uncounted().line(10),
				uploaded("r.xml", golang.GoTest, five).of("x.io/shop/db"), uploaded("r.xml", golang.GoTest, two).of("x.io/shop"),
			},
			[]string{"test LX 2/0/0", "test LX 5/0/0"},
		},
		"one report for several targets": {
			[]told{
				logged("test", rust.Cargo, one).naming(passed("a")), logged("test", rust.Cargo, one).naming(passed("b")).line(20),
				uploaded("r.xml", "", two).naming(passed("b"), passed("a")),
			},
			[]string{"test LX 1/0/0 a", "test LX 1/0/0 b"},
		},
		"ignored tests that nextest does not report": {
			[]told{logged("test", rust.Cargo, evidence.Counts{Passed: 5, Skipped: 1}), uploaded("r.xml", rust.Cargo, five)},
			[]string{"test LX 5/0/1"},
		},
		"one report for each suite": {
			[]told{
				logged("test", python.Unittest, two),
				uploaded("r/TEST-a.xml", "", one).naming(passed("a")), uploaded("r/TEST-b.xml", "", one).naming(passed("b")),
			},
			[]string{"test LX 2/0/0 a b"},
		},
		"a report for each class, beside modules that list their classes": {
			[]told{
				logged("test", byClass, three).of("api").classes(class("A", two), class("B", one)),
				logged("test", byClass, three).of("cli").line(20).classes(class("A", one), class("C", two)),
				report("r/1.xml", "A", one), report("r/2.xml", "A", two), report("r/3.xml", "B", one), report("r/4.xml", "C", two),
			},
			[]string{"test LX 3/0/0 A A B", "test LX 3/0/0 A C C"},
		},
		"the report of only one class": {
			[]told{logged("test", byClass, three).classes(class("A", two), class("B", one)), report("r/1.xml", "A", two)},
			[]string{"test LX 3/0/0 A A"},
		},
		"a class that another job ran in another way": {
			[]told{logged("test", byClass, evidence.Counts{Passed: 1, Skipped: 2}).classes(class("A", evidence.Counts{Skipped: 2}), class("B", one)), report("r/1.xml", "A", two)},
			[]string{"r/1.xml X 2/0/0 A A", "test L 1/0/2"},
		},
		"a report for each class, beside tasks without counts": {
			[]told{
				logged("test", byClass, none).of(":").uncounted(), logged("test", byClass, none).of(":api").uncounted().line(20),
				logged("test", byClass, none).of(":api:impl").uncounted().line(30),
				report("r/api/impl/build/TEST-A.xml", "A", one), report("r/api/impl/build/TEST-B.xml", "B", one),
				report("r/api/build/TEST-impl.C.xml", "impl.C", one), report("r/build/TEST-api.D.xml", "api.D", two), report("r/build/TEST-E.xml", "E", one),
			},
			[]string{"test LX 3/0/0 E api.D api.D", "test LX 1/0/0 impl.C", "test LX 2/0/0 A B"},
		},
		"a report for each class in each leg": {
			[]told{
				logged("test (17)", byClass, none).uncounted(), logged("test (21)", byClass, none).uncounted(),
				report("r-17/A.xml", "A", one), report("r-17/B.xml", "B", one), report("r-21/A.xml", "A", two), report("r-21/B.xml", "B", one),
			},
			[]string{"test (17) LX 2/0/0 A B", "test (21) LX 3/0/0 A A B"},
		},
		"a failed class beside a task without counts": {
			[]told{logged("test", byClass, none).uncounted(), report("r/A.xml", "A", one), report("r/B.xml", "B", evidence.Counts{Failed: 1})},
			[]string{"test LX 1/1/0 A B"},
		},
		"green classes beside a run that died": {
			[]told{logged("test", byClass, five).with(evidence.Incomplete), report("r/A.xml", "A", one), report("r/B.xml", "B", two)},
			[]string{"test LX 5/0/0 incomplete"},
		},
		"classes and modules that only add up alike": {
			[]told{
				logged("test", byClass, evidence.Counts{Passed: 4}), logged("test", byClass, evidence.Counts{Passed: 6}).line(20),
				uploaded("r/A.xml", byClass, two), uploaded("r/B.xml", byClass, three), uploaded("r/C.xml", byClass, three), uploaded("r/D.xml", byClass, two),
			},
			[]string{"test LX 4/0/0", "test LX 6/0/0"},
		},
		"an unknown dialect that leaves out skips": {
			[]told{logged("test", python.Pytest, evidence.Counts{Passed: 2, Skipped: 1}), uploaded("r.xml", "", two)},
			[]string{"test LX 2/0/1"},
		},
		"an unknown dialect that lists skips as passed": {
			[]told{logged("test", python.Pytest, evidence.Counts{Skipped: 2}), uploaded("r.xml", "", two)},
			[]string{"test LX 0/0/2"},
		},
		"an unknown dialect that hides a failure": {
			[]told{logged("test", python.Pytest, red), uploaded("r.xml", "", five)},
			[]string{"test LX 4/1/0"},
		},
		"an unknown dialect from another job": {
			[]told{logged("unit", python.Pytest, evidence.Counts{Skipped: 2}), logged("db", js.Jest, five), uploaded("db/r.xml", "", two)},
			[]string{"db/r.xml X 2/0/0", "db L 5/0/0", "unit L 0/0/2"},
		},
		"a report that lists as skipped what a filter left out": {
			[]told{logged("test", js.Jest, evidence.Counts{Passed: 1, Deselected: 5}), uploaded("r.xml", js.Jest, evidence.Counts{Passed: 1, Skipped: 5})},
			[]string{"test LX 1/0/0"},
		},
		"a taught runner that writes a known dialect": {
			[]told{logged("test", "specs", five), uploaded("r.xml", js.Jest, five)}, []string{"test LX 5/0/0"},
		},
		"a report that lists as passed what a filter left out": {
			[]told{logged("test", js.Jest, evidence.Counts{Passed: 1, Deselected: 1}), uploaded("r.xml", js.Jest, two).naming(passed("a"), passed("b"))},
			[]string{"test LX 1/0/0"},
		},
		"a retry that only the report shows": {
			[]told{
				logged("test", byClass, evidence.Counts{Passed: 1, Failed: 1}).naming(failed("a")),
				uploaded("r.xml", byClass, evidence.Counts{Passed: 1, Flaky: 1}).naming(evidence.Test{Name: "a", Outcome: evidence.Passed, Flaky: true}),
			},
			[]string{"test LX 1/0/0 a"},
		},
		"a retry of another test": {
			[]told{
				logged("test", byClass, evidence.Counts{Passed: 1, Failed: 1}).naming(failed("b")),
				uploaded("r.xml", byClass, evidence.Counts{Passed: 1, Flaky: 1}).naming(evidence.Test{Name: "a", Outcome: evidence.Passed, Flaky: true}),
			},
			[]string{"test LX 1/1/0 b"},
		},
		"two formats of XML": {
			[]told{logged("test", byClass, five), uploaded("r.xml", "", five), uploaded("r.trx", byClass, five).format("TRX")},
			[]string{"test LX 5/0/0"},
		},
		"an empty report of something else": {
			[]told{logged("test", rust.Cargo, evidence.Counts{}), uploaded("r.xml", "", evidence.Counts{})},
			[]string{"r.xml X 0/0/0", "test L 0/0/0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, e := range joinAll(c.told...) {
				got = append(got, gistOf(e))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestJoinKeepsTheMostDetail(t *testing.T) {
	t.Parallel()
	counts := evidence.Counts{Passed: 1, Failed: 1, Skipped: 1}
	log := logged("test", js.Jest, counts).under("api#test").naming(evidence.Test{File: "src/a.test.js", Suite: "db", Name: "opens", Line: 4, Outcome: evidence.Failed})
	log.Dir, log.Files = "/repo/api", []evidence.TestFile{{Path: "src/a.test.js", Failed: true}}
	const file = "/repo/api/src/a.test.js"
	report := uploaded("r.xml", js.Jest, counts).naming(
		evidence.Test{File: file, Name: "db opens", Message: "refused", Outcome: evidence.Failed},
		evidence.Test{File: file, Name: "db closes", Outcome: evidence.Passed},
		evidence.Test{File: file, Name: "db grows", Message: "slow", Outcome: evidence.Skipped},
	)
	report.AllTests, report.Files = true, []evidence.TestFile{{Path: file, Counts: counts}}

	want := evidence.Execution(log.as(evidence.FromLog|evidence.FromJUnit).naming(
		evidence.Test{File: "src/a.test.js", Suite: "db", Name: "opens", Line: 4, Message: "refused", Outcome: evidence.Failed},
		evidence.Test{File: "src/a.test.js", Name: "db closes", Outcome: evidence.Passed},
		evidence.Test{File: "src/a.test.js", Name: "db grows", Message: "slow", Outcome: evidence.Skipped},
	))
	want.AllTests, want.Files = true, []evidence.TestFile{{Path: "src/a.test.js", Counts: counts, Failed: true}}
	if diff := cmp.Diff([]evidence.Execution{want}, joinAll(report, log)); diff != "" {
		t.Error(diff)
	}
}

// randomTold draws from few values, so that many executions could be one another.
func randomTold(random *rand.Rand, id int) told {
	runner := []evidence.Runner{python.Pytest, js.Vitest, golang.GoTest}[random.IntN(3)]
	job := []string{"test (linux)", "test (mac)", "e2e"}[random.IntN(3)]
	e := logged(job, runner, evidence.Counts{}).line(id)
	if form := []evidence.Form{evidence.FromLog, evidence.FromLog, evidence.FromJUnit, evidence.FromJUnit, evidence.FromJSON, evidence.FromReceipt}[random.IntN(6)]; form != evidence.FromLog {
		e = uploaded(fmt.Sprintf("%s/%d", job, id), runner, evidence.Counts{}).as(form)
	}
	for i := range random.IntN(4) {
		test := evidence.Test{Name: fmt.Sprint("t", i), Outcome: []evidence.Outcome{evidence.Passed, evidence.Passed, evidence.Passed, evidence.Skipped, evidence.Failed}[random.IntN(5)]}
		e.Counts.Record(test.Outcome)
		e.Tests = append(e.Tests, test)
	}
	if random.IntN(8) == 0 {
		e = e.with(evidence.FaultKind(random.IntN(2)))
	}
	e.Uncounted = e.Forms == evidence.FromLog && random.IntN(6) == 0
	return e.run(1 + random.Int64N(2))
}

func TestJoinProperties(t *testing.T) {
	t.Parallel()
	troubles := func(executions []evidence.Execution) map[string]bool {
		found := map[string]bool{}
		for _, e := range executions {
			found[fmt.Sprint(e.Origin.Job.Run, e.Runner, " failed ", e.Failed())] = e.Failed()
			found[fmt.Sprint(e.Origin.Job.Run, " incomplete ", e.HasFault(evidence.Incomplete))] = e.HasFault(evidence.Incomplete)
			for _, test := range e.Tests {
				found[fmt.Sprint(e.Origin.Job.Run, test.Name, test.Outcome)] = test.Outcome.Bad()
			}
		}
		return found
	}
	for seed := range uint64(800) {
		draw := func() (set evidence.Set, random *rand.Rand) {
			random = rand.New(rand.NewPCG(seed, 0))
			for id := range 2 + random.IntN(10) {
				set.Executions = append(set.Executions, evidence.Execution(randomTold(random, id)))
			}
			return set, random
		}
		set, random := draw()
		joined := Accounts(set)
		if fresh, _ := draw(); !cmp.Equal(fresh, set) {
			t.Fatalf("seed %d: Join changed its input", seed)
		}
		kept := troubles(joined.Executions)
		for trouble, present := range troubles(set.Executions) {
			if present && !kept[trouble] {
				t.Fatalf("seed %d: lost %q", seed, trouble)
			}
		}
		random.Shuffle(len(set.Executions), func(i, j int) { set.Executions[i], set.Executions[j] = set.Executions[j], set.Executions[i] })
		if diff := cmp.Diff(joined, Accounts(set)); diff != "" {
			t.Fatalf("seed %d: the order matters:\n%s", seed, diff)
		}
	}
}

// manyEqual is a monorepo's worth of logs and reports, all with the same counts.
func manyEqual(packages int) []told {
	var all []told
	for i := range packages {
		test := evidence.Test{File: fmt.Sprintf("p%d.test.js", i), Name: "works", Outcome: evidence.Passed}
		all = append(all,
			logged("test", js.Vitest, evidence.Counts{Passed: 1}).line(i).naming(test),
			uploaded(fmt.Sprintf("reports/p%d/junit.xml", i), js.Vitest, evidence.Counts{Passed: 1}).naming(test).bytes(uint64(i+1)))
	}
	return all
}

func TestJoinPairsThousands(t *testing.T) {
	t.Parallel()
	joined := joinAll(manyEqual(3000)...)
	if len(joined) != 3000 || slices.ContainsFunc(joined, func(e evidence.Execution) bool { return e.Forms != evidence.FromLog|evidence.FromJUnit }) {
		t.Errorf("got %d executions, want 3000 pairs", len(joined))
	}
}

func BenchmarkJoin(b *testing.B) {
	for _, packages := range []int{1000, 10_000} {
		all := manyEqual(packages)
		b.Run(fmt.Sprint(packages), func(b *testing.B) {
			for b.Loop() {
				joinAll(all...)
			}
		})
	}
}
