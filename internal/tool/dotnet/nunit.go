package dotnet

import (
	"cmp"
	"io"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/junit"
	"github.com/greenproof/greenproof/internal/read/tally"
)

func sniffNUnit(head []byte) bool {
	return junit.Opens(head, 1, func(name string, t *junit.Tag) bool {
		hasResults := t.Raw("total") != nil || t.Raw("testcasecount") != nil || t.Raw("executed") != nil || t.Raw("success") != nil
		return words.List("test-run test-results test-suite").Has(name) && hasResults
	})
}

func readNUnit(origin evidence.Origin, r io.Reader) evidence.Set {
	return junit.Visit(origin, r, new(nunit))
}

// nunit reads the reports of NUnit 2 and 3.
type nunit struct {
	assemblies
	root   header
	suites []nunitSuite
}

type nunitSuite struct {
	evidence.Test
	// bad is the number of failures before it.
	bad int
}

func (n *nunit) Start(path []string, t *junit.Tag) bool {
	count := func(attribute string) int { return junit.Count(t.Raw(attribute)) }
	if len(path) == 1 {
		n.root = n.declare(count("total"), count("failed")+count("failures")+count("errors"))
	}
	switch name := path[len(path)-1]; name {
	case "test-run", "test-suite":
		suite := nunitSuite{evidence.Test{Name: cmp.Or(t.Get("fullname"), t.Get("name"), "the run"), Outcome: nunitOutcome(t)}, n.bad}
		if kind := t.Get("type"); kind == "Assembly" || kind == "" && name == "test-suite" {
			n.enter(suite.Name)
		}
		if t.Get("label") == "Cancelled" {
			n.current().AddFault(evidence.Incomplete, wasAborted)
		}
		n.suites = append(n.suites, suite)
	case "test-case":
		n.endTest()
		test := testOfClass(t.Get("classname"), t.Get("name"))
		if test.Suite == "" && t.Raw("fullname") != nil {
			test = testNamed(t.Get("fullname"))
		}
		test.Outcome = nunitOutcome(t)
		n.test = &test
	case "message":
		return true
	}
	return false
}

// nunitOutcome reads the attributes of any version. What it does not know is a failure.
func nunitOutcome(t *junit.Tag) evidence.Outcome {
	get := func(attribute string) string { return strings.ToLower(t.Get(attribute)) }
	result, _, _ := strings.Cut(get("result"), ":")
	switch {
	case result == "notrunnable" || get("label") == "invalid":
		return evidence.Failed
	case words.List("passed success warning").Has(result):
		return evidence.Passed
	case words.List("skipped ignored inconclusive explicit").Has(result), result == "" && get("executed") == "false":
		return evidence.Skipped
	case result == "" && get("success") != "false":
		return evidence.Passed
	default:
		return evidence.Failed
	}
}

func (n *nunit) End(path []string, text string) {
	last := len(n.suites) - 1
	switch name := path[len(path)-1]; {
	case name == "test-case":
		n.endTest()
	case name == "message" && n.test != nil:
		n.describe(text)
	case name == "message" && last >= 0:
		n.suites[last].Message = tally.FirstLine(text)
	case name == "test-run" || name == "test-suite":
		// A suite fails by itself when its set-up or tear-down does, or when it cannot be loaded.
		if suite := n.suites[last]; suite.Outcome.Bad() && n.bad == suite.bad {
			suite.Outcome = evidence.Errored
			n.add(suite.Test)
		}
		n.suites = n.suites[:last]
	}
	if len(path) == 1 {
		n.check(n.root)
	}
}
