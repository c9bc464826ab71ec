package jvm

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// Kotest, ScalaTest, munit and specs2 declare a test by a call with a title and a block.
const (
	testCalls  words.List = "test it they should then Then expect scenario Scenario property"
	groupCalls words.List = "describe context feature Feature given Given when When and And suite"
	// These follow a title: "a cart" should { "be empty" in { ... } }.
	groupWords words.List = "- should must can when When which"
	testWords  words.List = "in ignore >"
)

var (
	specBase      = lazyre.New(`Spec$`)
	interpolation = lazyre.New(`\$\{[^}]*\}|\$\w+`)
)

// specStyle returns the block that a Kotest class gives its style, which is empty
// when the tests lie in the class's body. It is nil for any other class.
func specStyle(header testsource.Code) testsource.Code {
	for i := 0; i < len(header); i = header.After(i) {
		if header.Is(i+1, "(") && specBase.MatchString(header[i].Text) {
			return append(testsource.Code{}, header.Inside(i+1)...)
		}
	}
	return nil
}

// spec is what the blocks around a test hand down to it.
type spec struct {
	testsource.Scope
	depth int
}

// block is a call that declares a test or a group of them.
type block struct {
	// title and open are the indexes of its title and of the bracket around its body.
	title, open      int
	isGroup, ignored bool
	settings         testsource.Code
}

// specs finds the tests in some code, also inside loops and helpers' blocks.
func (p *sourceParser) specs(c testsource.Code, in spec) {
	if in.depth++; in.depth > testsource.MaxNesting {
		return
	}
	for i := 0; i < len(c); i = c.After(i) {
		b, ok := blockAt(c, i)
		switch {
		case startsClass(c, i):
			// Its body is not this block's.
			i = c.Find(i, func(j int) bool { return c.Is(j, "{") || c.At(c.After(j)).Line > c.At(c.After(j)-1).Line })
		case ok:
			p.block(c, i, b, in)
			i = b.open
		case c.Is(i, "{") || c.Is(i, "("):
			p.specs(c.Inside(i), in)
		}
	}
}

func blockAt(c testsource.Code, i int) (block, bool) {
	b := block{title: i}
	next := i + 1
	if name := c[i].Value(); c.Is(i+1, "(") && !c.Is(i-1, ".") {
		enabled := strings.TrimPrefix(name, "x")
		b.isGroup, b.ignored = groupCalls.Has(enabled), enabled != name || name == "ignore"
		if b.title, next = i+2, c.After(i+1); !b.isGroup && !testCalls.Has(enabled) && name != "ignore" {
			return b, false
		}
		if c.Is(b.title, "s") {
			b.title++
		}
		b.ignored = b.ignored || c.Inside(i+1).Index("ignore") > 0
	}
	if c.At(b.title).Kind != testsource.String {
		return b, false
	}
	if c.Is(next, ".", "config", "(") {
		b.settings, next = c.Inside(next+2), c.After(next+2)
	}
	if c.Is(next, "taggedAs") {
		next = c.After(next + 1)
	}
	switch word := c.At(next).Text; {
	case b.title > i:
	case groupWords.Has(word):
		b.isGroup, next = true, next+1
	case testWords.Has(word):
		// ScalaTest also has: ignore should "pop" in {.
		b.ignored, next = word == "ignore" || c.Is(i-2, "ignore"), next+1
		if c.Is(next, ">") {
			next++
		}
	case i > 0 && c[i-1].EndLine() == c[i].Line && !c.Is(i-1, "{"):
		// A title that stands alone starts its line.
		return b, false
	}
	b.open = next
	return b, c.Is(next, "{")
}

func (p *sourceParser) block(c testsource.Code, start int, b block, in spec) {
	title, line := c[b.title].Value(), c[start].Line
	title, banged := strings.CutPrefix(strings.TrimPrefix(title, "f:"), "!")
	if b.ignored || banged && p.extension == ".kt" {
		in.Scope = in.With(testsource.Always(line))
	}
	settings := annotation{arguments: b.settings}
	in.Scope = in.With(slices.Concat(p.enabledBy(settings.value("enabled"), line), p.enabledBy(lambdaBody(settings.value("enabledIf")), line))...)
	before, body := len(p.Tests), c.Inside(b.open)
	// Some styles use one word for tests and for groups.
	if p.specs(body, in); b.isGroup || len(p.Tests) > before {
		return
	}
	scope := in.WithBody(p.inBody(body))
	scope.Parametrized = interpolation.MatchString(title)
	test := scope.Test(title, c.Cut(start, c.After(b.open)), b.title-start)
	// A runner may put the titles of the groups, or a word such as "should", in front.
	test.Titles = []string{"%s " + interpolation.ReplaceAllLiteralString(title, "%s")}
	p.Tests = append(p.Tests, test)
}

func lambdaBody(c testsource.Code) testsource.Code {
	if c.Is(0, "{") {
		return c.Inside(0)
	}
	return c
}
