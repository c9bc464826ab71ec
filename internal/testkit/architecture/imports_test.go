package architecture

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/greenproof/greenproof/"

// importGraph maps each package of the module, without "internal/", to what it imports.
type importGraph map[string][]string

func loadImports(t *testing.T) importGraph {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := importGraph{}
	for line := range strings.Lines(strings.NewReplacer(module+"internal/", "", module, "").Replace(string(out))) {
		names := strings.Fields(line)
		graph[names[0]] = names[1:]
	}
	return graph
}

// within reports whether a package is one of the folders, or lies below one.
func within(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

// chain returns the imports that lead from a package to one in the folders. It
// follows the module's own packages only, since any library may import "os".
func (g importGraph) chain(from string, folders []string, seen map[string]bool) []string {
	for _, next := range g[from] {
		if within(next, folders...) {
			return []string{from, next}
		}
		if !seen[next] {
			seen[next] = true
			if rest := g.chain(next, folders, seen); rest != nil {
				return append([]string{from}, rest...)
			}
		}
	}
	return nil
}

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	const (
		world    = "os net/http syscall cli gate local "
		judgment = "analysis rules judge report render "
	)
	graph := loadImports(t)
	for stage, forbidden := range map[string]string{
		"kit":         world + judgment + "evidence read tool change",
		"evidence":    world + judgment,
		"tool":        world + judgment + "policy",
		"purpose":     world + judgment + "policy",
		"description": world + "analysis rules judge render",
		"policy":      world + judgment + "tool",
		"read":        "net/http cli gate " + judgment,
		"analysis":    world + "rules judge render",
		"rules":       world + "judge render",
		"judge":       world + "render",
		"report":      world + "evidence tool analysis rules render",
		"render":      world + "evidence tool policy analysis rules",

		"gate/collect": "judge render gate/publish",
		"cmd":          "testkit testing",
	} {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(graph)), func(name string) bool { return within(name, stage) }) {
			t.Errorf("there is no package in %s", stage)
		}
		for name := range graph {
			if chain := graph.chain(name, strings.Fields(forbidden), map[string]bool{}); within(name, stage) && chain != nil {
				t.Errorf("forbidden import: %s", strings.Join(chain, " -> "))
			}
		}
	}
}

func TestOnlyTheCatalogImportsAnEcosystem(t *testing.T) {
	t.Parallel()
	for name, imports := range loadImports(t) {
		for _, imported := range imports {
			ecosystem, below := strings.CutPrefix(imported, "tool/")
			ecosystem, _, _ = strings.Cut(ecosystem, "/")
			if below && ecosystem != "catalog" && !within(name, "tool/catalog", "tool/"+ecosystem) {
				t.Errorf("%s imports %s; ask tool/catalog instead", name, imported)
			}
		}
	}
}
