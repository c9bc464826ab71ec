package testsource

import (
	"slices"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// Declaration is a function, a type, a field or a constant. It is made out by
// the layout and the keywords that most languages share, so it needs no Grammar.
type Declaration struct {
	Name string
	// Code is all of it, and Body what follows a function's header.
	Code, Body Code
	// Parameters is set for a function, and Bases for a type that extends others.
	Parameters, Bases Code
	// Owner is the name of the type or module around it.
	Owner      string
	IsFunction bool
}

const (
	importWords   words.List = "import from use using require require_relative include alias package"
	functionWords words.List = "def defp defmacro fun fn func function"
	typeWords     words.List = "class struct interface enum trait impl object record type typealias module defmodule mod namespace extension protocol union"
	controlWords  words.List = "if elif else unless for while switch match case try except catch finally with return raise throw end assert"
	valueWords    words.List = "const var let val"
	modifierWords words.List = "export default declare async pub public private protected internal static final readonly abstract override mut"
)

// Declarations returns what the code declares outside the bodies of functions, each type before its members.
func (c Code) Declarations() []Declaration { return c.declarations("", 0) }

func (c Code) declarations(owner string, depth int) (all []Declaration) {
	if depth > MaxNesting {
		return nil
	}
	for _, statement := range c.byLayout() {
		d, members := declare(statement.withoutAnnotations())
		if d.Code, d.Owner = statement, owner; d.Name != "" {
			all = append(all, d)
		}
		all = append(all, members.declarations(d.Name, depth+1)...)
	}
	return all
}

// byLayout cuts code where a line begins that is indented no further than the first.
func (c Code) byLayout() (statements []Code) {
	start := 0
	for i := c.After(0); start < len(c); i = c.After(i) {
		beginsLine := i < len(c) && c[i].Line > c[i-1].EndLine() && !c.Is(i, "{")
		if i >= len(c) || beginsLine && c[i].Column <= c[start].Column {
			statements, start = append(statements, c.Cut(start, i)), i
		}
	}
	return statements
}

func (c Code) withoutAnnotations() Code {
	for {
		switch _, next := c.Dotted(1); {
		case c.Is(0, "@") && c.Is(next, "("):
			c = c.From(c.After(next))
		case c.Is(0, "@"):
			c = c.From(next)
		case c.Is(0, "#", "["):
			c = c.From(c.After(1))
		case c.Is(0, "["):
			c = c.From(c.After(0))
		case c.Is(0, "pub", "("):
			c = c.From(c.After(1))
		case modifierWords.Has(c.At(0).Text) && !words.List(": = ( ?").Has(c.At(1).Text):
			c = c.From(1)
		default:
			return c
		}
	}
}

// declare reads one statement, and returns the code in which its members lie.
func declare(c Code) (d Declaration, members Code) {
	first := c.At(0).Text
	header := c.Cut(0, c.Find(0, func(i int) bool { return c.Is(i, "{") || i > 0 && c[i].Line > c[i-1].EndLine() }))
	keyword := header.Index(slices.Concat(functionWords.Fields(), typeWords.Fields(), []string{"=", ":", "(", "."})...)
	named := c.At(keyword+1).Kind == Word || c.Is(keyword+1, "<")
	switch {
	case len(c) == 0, importWords.Has(first) && !c.Is(1, "(") && !c.Is(1, ":"):
		return d, nil
	case controlWords.Has(first):
		return d, c.inner(header)
	case functionWords.Has(header.At(keyword).Text):
		return function(c, keyword+1), nil
	case typeWords.Has(header.At(keyword).Text) && named:
		return Declaration{Name: c.At(keyword + 1).Value(), Bases: header.From(keyword + 2)}, c.inner(header)
	case (valueWords.Has(first) || first == "type") && c.Is(1, "("):
		return d, c.Inside(1)
	case c.Is(0, "{"):
		return d, c.Inside(0)
	default:
		return member(c, header)
	}
}

// inner returns what a header's braces hold, or else the lines under it.
func (c Code) inner(header Code) Code {
	if c.Is(len(header), "{") {
		return c.Inside(len(header))
	}
	return c.From(len(header))
}

// function reads a declaration from the token after its keyword.
func function(c Code, at int) Declaration {
	if hasReceiver := c.Is(at, "(") && c.At(c.After(at)).Kind == Word; hasReceiver {
		at = c.After(at)
	}
	open := c.Find(at, func(i int) bool { return c.Is(i, "(") || c[i].Line > c.At(at).Line })
	d := Declaration{Name: lastName(c.Cut(at, open)), Body: c.From(open), IsFunction: true}
	if c.Is(open, "(") {
		d.Parameters, d.Body = c.Inside(open), c.From(c.After(open))
	}
	return d
}

// member reads a declaration without a keyword: a method, a field, or a name that is given a value.
func member(c, header Code) (d Declaration, members Code) {
	end := header.Find(0, func(i int) bool { return words.List("( = : ; ,").Has(c[i].Text) })
	d.Name = lastName(header[:end])
	value := c.From(header.Index("=") + 1)
	if c.Is(end, ":") && len(value) == len(c) {
		value = c.From(end + 1)
	}
	if value.Is(0, "async") {
		value = value[1:]
	}
	switch open := value.Index("("); {
	case c.Is(end, "(") && header[:end].Index(".") >= 0:
		return Declaration{}, nil
	case c.Is(end, "("):
		d.IsFunction, d.Parameters, d.Body = true, c.Inside(end), c.From(c.After(end))
	case open >= 0 && (value.Is(0, "function") || value.Index("=>") > open):
		d.IsFunction, d.Parameters, d.Body = true, value.Inside(open), value.From(value.After(open))
	case value.Is(0, "require", "("):
		return Declaration{}, nil
	case d.Name == "exports":
		return Declaration{}, value.Inside(0)
	case end == len(header) && !c.Is(end, "{") && !valueWords.Has(c[0].Text):
		// A field whose type follows its name.
		d.Name = lastName(header.Cut(0, 1))
	}
	return d, nil
}

// lastName returns the last word before any type parameters that close the code.
func lastName(c Code) (name string) {
	for i, angles := 0, 0; i < len(c); i = c.After(i) {
		switch {
		case c.Is(i, "<"):
			angles++
		case c.Is(i, ">"):
			angles--
		case c[i].Kind == Word && angles == 0:
			name = c[i].Text
		}
	}
	return name
}

// Digest is equal for functions that differ only in name, layout and comments.
func (d Declaration) Digest() uint64 { return d.Body.digest(-1) }
