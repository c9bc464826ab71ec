package prtemplate

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/description/prose"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/slash"
	"github.com/greenproof/greenproof/internal/tool"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// Reference is a place that an answer points at: a file, a folder or a test.
type Reference struct {
	// Path is as written, with forward slashes. It is empty when only a test is named.
	Path string
	// Test holds the suites, outermost first, and then the test's name.
	Test []string
	Line int
	// LooseTest is set when Test may be a mere remark, as in "a_test.go (new)".
	LooseTest bool
	// Quoted is set when such a remark stands in quotation marks, as a title would.
	Quoted bool
	// LoosePath is set when Path may be a mere word, as in "and/or".
	LoosePath bool
}

// String writes the reference in one form.
func (r Reference) String() string {
	place := r.Path
	if r.Line > 0 && len(r.Test) == 0 {
		place += ":" + strconv.Itoa(r.Line)
	}
	joint := " > "
	if language := catalog.LanguageOf(r.Path); language != tool.Unknown && !language.Naming.Titles {
		joint = "::"
	}
	return strings.TrimPrefix(strings.Join(append([]string{place}, r.Test...), joint), joint)
}

var (
	blobURL = lazyre.New(`https?://[^/\s]+/[^/\s]+/[^/\s]+/(?:blob|tree)/[^/\s]+/([^\s?#)>]+)(?:\?[^\s#)]*)?(#L\d+)?[^\s),]*`)
	anyURL  = lazyre.New(`https?://\S+`)

	// word matches a path or an identifier. Brackets may stand inside, as in app/[id]/(shop)/page.test.tsx.
	word      = lazyre.New(`(?:[A-Za-z]:[\\/])?(?:[\pL\pN_.@~+$*/\\-]|[\[(]+[\w.-]+[\])]+[/.])+`)
	extension = lazyre.New(`[^./]\.[A-Za-z][A-Za-z0-9]{0,6}$`)

	// spacedPath matches inline code that is one path with spaces in it.
	spacedPath = lazyre.New(`^[^\s.]*/[^.:>#]* [^.:>#]*(?:\.\w+)+`)
	identifier = lazyre.New(`^(?:test_\w+|Test[A-Z_0-9][\w/]*)\*?$`)
	// member matches what follows a class or a module that holds a test.
	member    = lazyre.New(`^(?:::|#[\pL_])`)
	testClass = lazyre.New(`\b[A-Z]\w+(?:Tests?|IT|Spec|Suite)\b(?:\.\w+)?`)
	// namePrefix matches a runner's filter, which takes every test that starts with the name.
	namePrefix = lazyre.New(`(\s(?:-run|-k)[ =]['"^]*(?:test_|Test)\w+)($|[\s'"` + "`])")
	remark     = lazyre.New(`\s\([^()]*\)`)
	formerName = lazyre.New(`(?i)\b(?:(?:moved|renamed|ported|copied|adapted|extracted|split)(?: out)? from|formerly|previously|replac(?:es|ing)|instead of) ` + "(?:`[^`]*`|[^\\s)]+)")

	lineSuffix = lazyre.New(`^(?::|#L|,? \(?lines? )(\d+)(?:[-:–]L?\d+)*\)?`)
	// A selector follows the path directly, as a runner would take it.
	colonSelector = lazyre.New(`^ ?(?:::|#|:) ?((?:[^\s\[\],;()` + "`" + `]|\[[^\]]*\])+)`)
	arrowSelector = lazyre.New("^`?\\s*[>›»]\\s+")
	arrows        = lazyre.New(`\s+[>›»]\s+|\s*::\s*`)
	remarkStart   = lazyre.New(`\s+[(—–]|\s+-\s|[,;]\s|\.$`)
	namedRemark   = lazyre.New("^`?[\\s:,—–→-]*(?:\\(\\s*(?:test:? )?([^()]+)\\)|(?:test:? |-t )?[\"“'`]([^\"”`]+)[\"”'`])")
)

// References returns the files, folders and tests that the answer names.
func (a Answer) References() []Reference {
	var found []Reference
	for line := range strings.SplitSeq(a.Value, "\n") {
		found = append(found, references(withoutRemarks(plainPaths(line)))...)
	}
	if text := strings.Trim(a.Text(), "."); len(found) == 0 && !strings.Contains(text, " ") {
		return []Reference{{Path: text}}
	}
	if class := testClass.FindString(a.Text()); len(found) == 0 && class != "" {
		return []Reference{{Path: class}}
	}
	return attachNames(found)
}

// withoutRemarks drops the tests that an answer only mentions: a former name, and
// another file in a bracketed sentence.
func withoutRemarks(line string) string {
	hasFile := func(text string) bool { return slices.ContainsFunc(word.FindAllString(text, -1), isCodeFile) }
	line = formerName.ReplaceAllString(line, "")
	if !hasFile(remark.ReplaceAllString(line, "")) {
		return line
	}
	return remark.ReplaceAllStringFunc(line, func(text string) string {
		if hasFile(text) && len(strings.Fields(text)) > 2 {
			return ""
		}
		return text
	})
}

// plainPaths turns links into the paths that they lead to.
func plainPaths(line string) string {
	line = prose.Link.ReplaceAllStringFunc(line, func(link string) string {
		parts := prose.Link.FindStringSubmatch(link)
		label, target := parts[1], parts[2]
		if slices.ContainsFunc(word.FindAllString(label, -1), isCodeFile) {
			return label
		}
		if name := strings.Trim(label, "`"); identifier.MatchString(name) {
			return target + " " + name
		}
		return target + " "
	})
	line = blobURL.ReplaceAllStringFunc(line, func(link string) string {
		parts := blobURL.FindStringSubmatch(link)
		if file, err := url.PathUnescape(parts[1]); err == nil {
			return "`" + file + parts[2] + "`"
		}
		return link
	})
	return strings.ReplaceAll(anyURL.ReplaceAllString(line, ""), "``", "`")
}

func references(line string) []Reference {
	var found []Reference
	line = namePrefix.ReplaceAllString(line, "$1*$2")
	for at, inCode := 0, false; ; {
		span := word.FindStringIndex(line[at:])
		if span == nil {
			return found
		}
		start, end := at+span[0], at+span[1]
		inCode = inCode != (strings.Count(line[at:start], "`")%2 == 1)
		if inCode && line[start-1] == '`' {
			code, _, _ := strings.Cut(line[start:], "`")
			end = max(end, start+len(spacedPath.FindString(code)))
		}
		name := slash.From(line[start:end])
		name = strings.TrimRight(strings.TrimSuffix(name, "/..."), ".$")
		at = end
		holdsTest := member.MatchString(line[end:])
		switch isFile := extension.MatchString(name); {
		case identifier.MatchString(name) && !holdsTest:
			found = append(found, Reference{Test: []string{name}})
		case name == "", name[0] == '-', strings.Trim(name, "/") == "":
		case isFile || strings.Contains(name, "/") || holdsTest || strings.Count(name, ".") > 1:
			ref := Reference{Path: path.Clean(name), LoosePath: !isCodeFile(name) && start > 1}
			used := ref.readSelector(line[end:], inCode)
			inCode = inCode != (strings.Count(line[end:end+used], "`")%2 == 1)
			found, at = append(found, ref), end+used
		}
	}
}

// readSelector reads the test that follows a path, and returns how much of rest that took.
func (r *Reference) readSelector(rest string, inCode bool) (used int) {
	if match := lineSuffix.FindStringSubmatch(rest); match != nil {
		if line, err := strconv.Atoi(match[1]); err == nil {
			r.Line, used = line, len(match[0])
		}
		rest = rest[used:]
	}
	code, _, closed := strings.Cut(rest, "`")
	startsSelector := strings.HasPrefix(code, "::") || strings.HasPrefix(code, "#")
	switch match := colonSelector.FindStringSubmatch(rest); {
	case inCode && closed && startsSelector && !strings.Contains(code, " -"):
		r.Test = splitName(strings.TrimLeft(code, ":#"))
		return used + len(code)
	case match != nil && (!strings.HasPrefix(rest, ": ") || identifier.MatchString(match[1])) && !strings.ContainsAny(match[1][:1], `"'“`):
		r.Test = splitName(strings.TrimRight(match[1], ".:"))
		// Outside code, a test's title may go on after a space.
		r.LooseTest = !identifier.MatchString(match[1]) && !catalog.LanguageOf(r.Path).Naming.Modules && strings.HasPrefix(rest[len(match[0]):], " ")
		return used + len(match[0])
	case arrowSelector.MatchString(rest):
		return used + r.readTitle(rest, inCode && closed && code != "")
	}
	outsideCode := !inCode || strings.HasPrefix(rest, "`")
	if match := namedRemark.FindStringSubmatch(rest); match != nil && (match[1] != "" || outsideCode || strings.Contains(match[0], "-t ")) {
		name := match[1] + match[2]
		if words := word.FindAllString(name, -1); !slices.ContainsFunc(words, isCodeFile) && !slices.ContainsFunc(words, identifier.MatchString) {
			r.Test, r.LooseTest, r.Quoted = splitName(name), true, strings.ContainsAny(match[0], `"“`) && match[2] != ""
			return used + len(match[0])
		}
	}
	return used
}

// readTitle reads " > suite > name". Outside code, nothing marks where the name ends.
func (r *Reference) readTitle(rest string, inCode bool) (used int) {
	start := len(arrowSelector.FindString(rest))
	title := rest[start:]
	if inCode {
		title, _, _ = strings.Cut(title, "`")
	} else if at := remarkStart.FindStringIndex(title); at != nil {
		title = title[:at[0]]
	}
	r.Test = splitName(title)
	return start + len(title)
}

func splitName(name string) []string {
	// Parameters may hold anything.
	name, parameters, hasParameters := strings.Cut(name, "[")
	var parts []string
	for _, part := range arrows.Split(name, -1) {
		parts = append(parts, strings.TrimLeft(part, "`\"'“ "))
	}
	if hasParameters {
		parts[len(parts)-1] += "[" + parameters
	}
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(strings.TrimRight(part, "`\"'” "), "()")
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// attachNames gives each bare test name the path before it or, failing that, after it.
func attachNames(found []Reference) []Reference {
	var joined []Reference
	named := map[string]bool{}
	hasPath := func(r Reference) bool { return r.Path != "" }
	for i, ref := range found {
		if ref.Path == "" {
			before := slices.Clone(found[:i])
			slices.Reverse(before)
			near := slices.Concat(before, found[i:])
			if j := slices.IndexFunc(near, hasPath); j >= 0 {
				ref.Path, named[near[j].Path] = near[j].Path, true
			}
		}
		joined = append(joined, ref)
	}
	return slices.DeleteFunc(joined, func(r Reference) bool { return named[r.Path] && (len(r.Test) == 0 || r.LooseTest) })
}

// Paths returns every word of a text that could be a path in the repository.
func Paths(text string) []string {
	var paths []string
	text = blobURL.ReplaceAllString(text, " $1 ")
	for _, name := range word.FindAllString(text, -1) {
		name = strings.TrimRight(strings.Trim(slash.From(name), "*"), ".")
		if strings.Contains(name, "/") || extension.MatchString(name) {
			paths = append(paths, path.Clean(name))
		}
	}
	return paths
}

func isCodeFile(name string) bool { return catalog.IsSource(name) || path.Ext(name) == ".txtar" }
