package jvm

import (
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/words"
)

// importsOf lists what a file imports. The classes of its own package need no
// import, so it adds those that it creates or calls.
func importsOf(c testsource.Code) []string {
	var names []string
	own, known := "", map[string]bool{}
	for i := 0; i < len(c); i = c.After(i) {
		switch {
		case c.Is(i, "package"):
			own, _ = c.Dotted(i + 1)
		case c.Is(i, "import"):
			for _, name := range imported(c, i+1) {
				names, known[name[strings.LastIndexByte(name, '.')+1:]] = append(names, name), true
			}
		}
	}
	for i, token := range c {
		if startsClass(c, i) {
			known[c[i+1].Text] = true
		}
		isClass := token.Kind == testsource.Word && token.Text[0] >= 'A' && token.Text[0] <= 'Z' && token.Text != strings.ToUpper(token.Text)
		isUsed := words.List("( . :: <").Has(c.At(i+1).Text) && !words.List(". @").Has(c.At(i-1).Text) && !c.Is(i-3, "@", "file", ":")
		if isClass && isUsed && own != "" && !known[token.Text] && !builtIn.Has(token.Text) {
			names, known[token.Text] = append(names, own+"."+token.Text), true
		}
	}
	return names
}

const builtIn words.List = "String System Integer Long Boolean Double Math Thread Object List Map Set Seq Some Option Pair"

// imported reads "a.b.C", and Scala's "a.b.{C, D}".
func imported(c testsource.Code, i int) []string {
	if c.Is(i, "static") {
		i++
	}
	name, next := c.Dotted(i)
	if !c.Is(next, ".", "{") {
		return []string{name}
	}
	var names []string
	for _, item := range c.Inside(next + 1).Split(",") {
		names = append(names, name+"."+item.At(0).Text)
	}
	return names
}
