package inspect

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/analysis"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// maxSearchedScripts bounds the search for a script that nothing names.
const maxSearchedScripts = 40

const (
	scriptFolders words.List = "scripts script bin tools hack ci .ci .github repro"
	testingWords  words.List = "test tests check verify fail failing bug issue regression"
)

// searchScripts returns the script of the repository that has the pin's hash, or "".
func (t *answerTree) searchScripts(ctx context.Context, pin *analysis.Pin) string {
	type candidate struct {
		file string
		rank int
	}
	candidates := list.Map(list.Filter(t.paths, t.looksLikeScript), func(file string) candidate { return candidate{file, t.likelihood(file)} })
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	t.budget = len(t.reads) + maxSearchedScripts
	for _, c := range candidates {
		switch tried, _ := t.tryScript(ctx, pin, c.file); {
		case tried.Hash == pin.Hash:
			return c.file
		case tried.OtherEndings && !slices.Contains(pin.Tried, tried):
			pin.Tried = append(pin.Tried, tried)
		}
	}
	return ""
}

// looksLikeScript takes a program in a language only where its name or folder says that it is run by hand.
func (t *answerTree) looksLikeScript(file string) bool {
	switch extension := path.Ext(file); {
	case !isRunnable(file) || catalog.IsFixture(file):
		return false
	case extension == ".sh" || catalog.All.Files.Scripts.Has(extension), namesReproduction(file):
		return true
	default:
		// Names such as LICENSE and CODEOWNERS have no extension either.
		isDocument := path.Base(file) == strings.ToUpper(path.Base(file))
		isEntry := extension == "" && testingWords.HasAny(words.Of(path.Base(file)))
		return !isDocument && (isEntry || slash.Under(file, scriptFolders))
	}
}

func namesReproduction(file string) bool {
	return slices.ContainsFunc(words.Of(path.Base(file)), func(word string) bool { return word == "repro" || strings.HasPrefix(word, "reproduc") })
}

// likelihood is greater for a script that is likelier to reproduce a failure of this change.
func (t *answerTree) likelihood(file string) int {
	rank := 0
	for _, sign := range []bool{namesReproduction(file), t.isChanged(file), testingWords.HasAny(words.Of(file)), isShellScript(file), t.nearness(file) > 0} {
		if rank *= 2; sign {
			rank++
		}
	}
	return rank
}
