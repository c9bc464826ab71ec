package junit

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/evidence"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Place is where a case lies.
type Place struct {
	File, Suite string
	// OwnFile is set when File is the one that the case's line refers to.
	OwnFile bool
}

// placeCache holds the latest case's place, which the next one usually shares.
type placeCache struct {
	filled      bool
	class, file []byte
	place       Place
}

// identify names a case as its runner's log would, so that both can be matched.
func (p *parser) identify(t *Tag) evidence.Test {
	class, file, cache := t.Raw("classname"), t.Raw("file"), &p.places
	if !cache.filled || !bytes.Equal(class, cache.class) || !bytes.Equal(file, cache.file) {
		cache.filled, cache.class, cache.file = true, append(cache.class[:0], class...), append(cache.file[:0], file...)
		cache.place = p.locate(strings.TrimSpace(unescape(class)), slashed(unescape(file)))
	}
	test := evidence.Test{File: cache.place.File, Suite: cache.place.Suite, Name: strings.TrimSpace(t.Get("name"))}
	if line := t.Raw("line"); line != nil && cache.place.OwnFile {
		test.Line = int32(Count(line))
		if p.writer.LinesFromZero {
			test.Line++
		}
	}
	switch {
	case p.writer.FileOf != nil:
		if len(class) == 0 && test.File == "" && test.Name != "" {
			test.File = p.writer.FileOf(test.Name)
		}
	case test.Suite == "":
		test.Suite, test.Name = splitGroups(test.Name)
	case test.Suite == test.Name:
		test.Suite = ""
	case strings.HasSuffix(test.Name, test.Suite):
		// Some writers put the title in classname, and the full title in name.
		if groups, ok := strings.CutSuffix(test.Name, " "+test.Suite); ok {
			test.Suite, test.Name = groups, test.Suite
		}
	}
	return test
}

func (p *parser) locate(class, file string) Place {
	s := p.suite()
	saysNothing := func(w Writer) bool { return w.NoClass == class }
	switch {
	case p.writer.Locate != nil:
		return p.writer.Locate(class, file)
	case s.tests != p.tests:
		// The class repeats the package.
		return Place{File: file, OwnFile: true}
	case p.isSourceFile(class):
		return Place{File: cmp.Or(file, slashed(class)), OwnFile: true}
	case class == "" && !p.writer.FlatSuites, class != "" && slices.ContainsFunc(p.writers.All, saysNothing):
		class = s.groups
	}
	return Place{File: cmp.Or(file, s.file), Suite: strings.ReplaceAll(class, " › ", " > "), OwnFile: true}
}

// splitGroups parts the groups that some writers put before a name.
func splitGroups(name string) (groups, own string) {
	name = strings.ReplaceAll(name, " › ", " > ")
	if i := strings.LastIndex(name, " > "); i >= 0 {
		return name[:i], name[i+len(" > "):]
	}
	return "", name
}

func joinGroups(outer, inner string) string {
	if outer == "" || inner == "" || len(outer) > maxText {
		return cmp.Or(outer, inner)
	}
	return outer + " > " + inner
}

// suiteFile is the file of a suite's cases, unless they name their own.
func (p *parser) suiteFile(t *Tag, name, outer string) string {
	for _, file := range []string{t.Get("file"), t.Get("filepath")} {
		if ext := path.Ext(file); ext != "" && ext != file {
			return slashed(file)
		}
	}
	if p.isSourceFile(name) {
		return slashed(name)
	}
	return outer
}

// isSourceFile tells a test file from a title or a dotted class that only ends like one.
func (p *parser) isSourceFile(name string) bool {
	ext := path.Ext(name)
	if !p.writers.FileSuites.Has(ext) {
		return false
	}
	inFolder, oneWord := strings.ContainsAny(name, `/\`), !strings.Contains(name, " ")
	if words.List(".test .spec .cy").Has(path.Ext(strings.TrimSuffix(name, ext))) {
		return inFolder || oneWord
	}
	return inFolder && oneWord
}

func slashed(file string) string {
	return strings.TrimPrefix(slash.From(file), "./")
}
