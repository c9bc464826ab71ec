package dotnet

import (
	"cmp"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/read/junit"
)

// sniffXUnit asks for an assembly with results, since manifests and Maven have an <assembly> too.
func sniffXUnit(head []byte) bool {
	isRoot := func(name string, _ *junit.Tag) bool { return name == "assemblies" || name == "assembly" }
	return junit.Opens(head, 1, isRoot) && junit.Opens(head, 2, func(name string, t *junit.Tag) bool {
		return name == "assembly" && (t.Raw("total") != nil || t.Raw("test-framework") != nil) || name == "assemblies" && t.Raw("timestamp") != nil
	})
}

func readXUnit(origin evidence.Origin, r io.Reader) evidence.Set {
	return junit.Visit(origin, r, new(xunit))
}

// xunitOutcomes takes any other result for a failure. "NotRun" is that of an explicit test.
var xunitOutcomes = map[string]evidence.Outcome{"Pass": evidence.Passed, "Skip": evidence.Skipped, "NotRun": evidence.Skipped}

// xunit reads the reports of xUnit.net 1 to 3.
type xunit struct {
	assemblies
	header header
}

func (x *xunit) Start(path []string, t *junit.Tag) bool {
	count := func(attribute string) int { return junit.Count(t.Raw(attribute)) }
	switch path[len(path)-1] {
	case "assembly":
		x.enter(t.Get("name"))
		x.header = x.declare(count("total"), count("failed")+count("errors"))
	case "test":
		x.endTest()
		test := testOfClass(t.Get("type"), t.Get("name"))
		test.Outcome = cmp.Or(xunitOutcomes[t.Get("result")], evidence.Failed)
		x.test = &test
	case "error":
		// A fixture's clean-up failed, or the whole process.
		x.endTest()
		x.test = &evidence.Test{Name: cmp.Or(t.Get("name"), t.Get("type")), Outcome: evidence.Errored}
	case "message", "reason":
		return true
	}
	return false
}

func (x *xunit) End(path []string, text string) {
	switch path[len(path)-1] {
	case "assembly":
		x.check(x.header)
	case "test", "error":
		x.endTest()
	case "message", "reason":
		x.describe(text)
	}
}
