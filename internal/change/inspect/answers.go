package inspect

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/change"
	"github.com/greenproof/greenproof/internal/description/prtemplate"
)

// maxAnswerReads bounds the files that one answer may cost.
const maxAnswerReads = 20

// inspectAnswers looks up the oracle and the pinned script. A file that cannot
// be read leaves an answer undecided, which warns.
func inspectAnswers(ctx context.Context, facts *analysis.Facts, trees Trees) error {
	form := facts.Form()
	oracle, hasOracle := form.Filled(prtemplate.OraclePath)
	pin, _ := form.Filled(prtemplate.CommandHash)
	if trees.Head == nil || !hasOracle && pin.Hash() == "" {
		return nil
	}
	paths, complete, err := trees.Head.Paths(ctx)
	head := answerTree{tree: trees.Head, paths: paths, complete: complete && err == nil}
	if facts.Change != nil {
		head.changed = slices.Sorted(slices.Values(facts.Change.Paths()))
	}
	if hasOracle {
		facts.Oracles = head.withBudget().oracles(ctx, oracle)
	}
	if pin.Hash() != "" {
		facts.Pin = head.withBudget().pin(ctx, facts, pin)
		readEarlierScripts(ctx, facts, trees)
	}
	return ctx.Err()
}

// answerTree finds the files that people name, however they spell them.
type answerTree struct {
	tree change.Tree
	// paths and changed are sorted.
	paths, changed []string
	complete       bool
	// reads holds the files that were asked for so far.
	reads map[string]bool
	// budget is how many they may become.
	budget int
}

func (t answerTree) withBudget() *answerTree {
	t.reads, t.budget = map[string]bool{}, maxAnswerReads
	return &t
}

func (t *answerTree) read(ctx context.Context, file string) ([]byte, analysis.Presence) {
	if !t.reads[file] && len(t.reads) >= t.budget {
		return nil, analysis.Undecided
	}
	t.reads[file] = true
	return readPresent(ctx, t.tree, file)
}

func readPresent(ctx context.Context, tree change.Tree, file string) ([]byte, analysis.Presence) {
	switch data, err := tree.Read(ctx, file); {
	case err == nil:
		return data, analysis.Present
	case errors.Is(err, fs.ErrNotExist):
		return nil, analysis.Absent
	default:
		return nil, analysis.Undecided
	}
}

func (t *answerTree) hasFile(file string) bool {
	_, found := slices.BinarySearch(t.paths, file)
	return found
}

// under returns the files in a folder, at any depth.
func (t *answerTree) under(folder string) []string { return under(t.paths, folder) }

func under(sorted []string, folder string) []string {
	start, _ := slices.BinarySearch(sorted, folder+"/")
	end, _ := slices.BinarySearch(sorted, folder+"0") // '0' follows '/'.
	return sorted[start:end]
}

func (t *answerTree) isChanged(file string) bool {
	_, found := slices.BinarySearch(t.changed, file)
	return found
}

// locate returns the files and folders that a written path may mean, likeliest first.
func (t *answerTree) locate(written string) []string {
	// An absolute path and an import path have more in front than the repository has.
	first, _, _ := strings.Cut(written, "/")
	foreign := first == "" || strings.ContainsAny(first[1:], ".:") || strings.ContainsAny(first[:1], "~$")
	for name, more := written, true; more; _, name, more = strings.Cut(name, "/") {
		if t.hasFile(name) || name != "" && len(t.under(name)) > 0 {
			return []string{name}
		}
		if !foreign {
			break
		}
	}
	var found []string
	for _, file := range t.paths {
		if at := strings.Index(file+"/", "/"+written+"/"); at >= 0 {
			found = append(found, file[:at+1+len(written)])
		}
	}
	found = slices.Compact(found)
	slices.SortStableFunc(found, func(a, b string) int { return t.nearness(b) - t.nearness(a) })
	return found
}

// nearness counts the leading folders that a path shares with a changed one.
func (t *answerTree) nearness(file string) int {
	for prefix := file; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if t.isChanged(prefix) || len(under(t.changed, prefix)) > 0 {
			return strings.Count(prefix, "/") + 1
		}
	}
	return 0
}
