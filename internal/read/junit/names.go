package junit

import (
	"bytes"
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/greenproof/greenproof/internal/evidence"
)

// place is where a case lies.
type place struct {
	file, suite string
	// ownFile is set when file is the one that the case's line refers to.
	ownFile bool
}

// placeCache holds the latest case's place, which the next one usually shares.
type placeCache struct {
	filled      bool
	class, file []byte
	place       place
}

// identify names a case as its runner's log would, so that both can be matched.
func (p *parser) identify(t *tag) evidence.Test {
	class, file, cache := t.raw("classname"), t.raw("file"), &p.places
	if !cache.filled || !bytes.Equal(class, cache.class) || !bytes.Equal(file, cache.file) {
		cache.filled, cache.class, cache.file = true, append(cache.class[:0], class...), append(cache.file[:0], file...)
		cache.place = p.locate(strings.TrimSpace(unescape(class)), slashed(unescape(file)))
	}
	test := evidence.Test{File: cache.place.file, Suite: cache.place.suite, Name: strings.TrimSpace(t.get("name"))}
	if line := t.raw("line"); line != nil && cache.place.ownFile {
		test.Line = int32(count(line))
		if p.dialect.runner == evidence.Pytest {
			test.Line++ // pytest counts lines from 0.
		}
	}
	switch {
	case p.dialect.runner == evidence.Pytest:
		if len(class) == 0 && test.File == "" && test.Name != "" {
			// A module that was skipped or failed on load has only its dotted name.
			test.File = strings.ReplaceAll(test.Name, ".", "/") + ".py"
		}
	case test.Suite == "":
		test.Suite, test.Name = splitGroups(test.Name)
	case test.Suite == test.Name:
		test.Suite = ""
	case strings.HasSuffix(test.Name, test.Suite):
		// mocha-junit-reporter puts the title in classname, and the full title in name.
		if groups, ok := strings.CutSuffix(test.Name, " "+test.Suite); ok {
			test.Suite, test.Name = groups, test.Suite
		}
	}
	return test
}

func (p *parser) locate(class, file string) place {
	s := p.suite()
	switch {
	case p.dialect.runner == evidence.Pytest:
		return pythonPlace(class, file)
	case s.tests != p.tests:
		// The class repeats the Go package.
		return place{file: file, ownFile: true}
	case isSourceFile(class):
		return place{file: cmp.Or(file, slashed(class)), ownFile: true}
	case class == "" && p.dialect.runner != evidence.Mocha, class == "test":
		// node calls every class "test", and nests suites instead.
		class = s.groups
	}
	return place{file: cmp.Or(file, s.file), suite: strings.ReplaceAll(class, " › ", " > "), ownFile: true}
}

// pythonPlace splits "tests.test_db.TestPool" into a file and a class. The file
// attribute is only a hint, since an inherited test has that of its base class.
func pythonPlace(class, file string) place {
	if class == "" {
		return place{file: file}
	}
	module := strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
	if rest, ok := strings.CutPrefix(class+".", module+"."); ok && file != "" {
		return place{file: file, suite: pythonClasses(strings.TrimSuffix(rest, ".")), ownFile: true}
	}
	parts := strings.Split(class, ".")
	end := len(parts)
	for end > 0 && strings.IndexFunc(parts[end-1], unicode.IsUpper) == 0 {
		end--
	}
	if end == 0 || !strings.HasPrefix(parts[end-1], "test") && !strings.HasSuffix(parts[end-1], "_test") {
		return place{suite: class}
	}
	return place{file: strings.Join(parts[:end], "/") + ".py", suite: strings.Join(parts[end:], " > ")}
}

func pythonClasses(dotted string) string { return strings.ReplaceAll(dotted, ".", " > ") }

// splitGroups parts the describe blocks that vitest and Playwright put before a name.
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
func suiteFile(t *tag, name, outer string) string {
	for _, file := range []string{t.get("file"), t.get("filepath")} {
		if ext := path.Ext(file); ext != "" && ext != file {
			return slashed(file)
		}
	}
	if isSourceFile(name) {
		return slashed(name)
	}
	return outer
}

// isSourceFile tells a test file from a title such as "Node.js" or a dotted class.
func isSourceFile(name string) bool {
	switch ext := path.Ext(name); ext {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".py", ".rb", ".php", ".phpt", ".bats", ".feature":
		inFolder := strings.ContainsAny(name, `/\`)
		switch path.Ext(strings.TrimSuffix(name, ext)) {
		case ".test", ".spec", ".cy":
			return inFolder || !strings.Contains(name, " ")
		}
		return inFolder && !strings.Contains(name, " ")
	}
	return false
}

func slashed(file string) string {
	return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./")
}
