package dotnet

import (
	"path"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/read/console"
)

// assembly is a test project, built for one framework.
type assembly struct{ name, framework string }

var frameworkFolder = lazyre.New(`(?i)[/_](net(?:coreapp)?\d[\d.]*(?:-[a-z]+[\d.]*)?)/`)

// assemblyAt reads "…/bin/Debug/net8.0/Shop.Tests.dll". It is empty for a file of another kind.
func assemblyAt(file string) assembly {
	file = slash.From(strings.TrimSpace(file))
	if !words.List(".dll .exe").Has(strings.ToLower(path.Ext(file))) {
		return assembly{}
	}
	a := assembly{name: console.Keep(slash.Stem(file))}
	if matches := frameworkFolder.FindAllStringSubmatch(file, -1); matches != nil {
		a.framework = console.Keep(matches[len(matches)-1][1])
	}
	return a
}

func assemblyOf(r *console.Run) assembly { return assembly{r.Package, r.Variant} }

// is reports whether both can be the same.
func (a assembly) is(other assembly) bool {
	return a.name == other.name && (a.framework == other.framework || a.framework == "" || other.framework == "")
}

func (a assembly) label(run *evidence.Execution) { run.Package, run.Variant = a.name, a.framework }

// projectName is that of a project's file or folder.
func projectName(file string) string {
	name := path.Base(slash.From(file))
	if strings.HasSuffix(name, "proj") {
		return slash.WithoutExt(name)
	}
	return name
}

// testNamed splits "Shop.CartTests.Adds(n: 1.5)" into its class and the rest. A display name stays whole.
func testNamed(printed string) evidence.Test {
	head := printed
	if end := strings.IndexAny(printed, "(<"); end >= 0 {
		head = strings.TrimSpace(printed[:end])
	}
	if dot := strings.LastIndexByte(head, '.'); dot > 0 && dot < len(head)-1 && !strings.Contains(head, " ") {
		return evidence.Test{Suite: printed[:dot], Name: printed[dot+1:]}
	}
	return evidence.Test{Name: printed}
}

// testOfClass is testNamed where a report gives the class by itself.
func testOfClass(class, printed string) evidence.Test {
	if class == "" {
		return testNamed(printed)
	}
	return evidence.Test{Suite: class, Name: strings.TrimPrefix(printed, class+".")}
}
