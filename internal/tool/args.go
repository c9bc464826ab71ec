package tool

import (
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/words"
)

// Args are the words of a command line after the program's name.
type Args []string

// Has reports whether any argument is one of these.
func (a Args) Has(wanted words.List) bool { return wanted.HasAny(a) }

// HasFlag is Has, and also finds a flag with "=value".
func (a Args) HasFlag(flags words.List) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return flags.Has(flag)
	})
}

// AfterFlags returns the arguments from the first operand on. The valued flags take the next word.
func (a Args) AfterFlags(valued words.List) Args {
	for len(a) > 0 && strings.HasPrefix(a[0], "-") {
		if a[0] == "--" {
			return a[1:]
		}
		if valued.Has(a[0]) && len(a) > 1 {
			a = a[1:]
		}
		a = a[1:]
	}
	return a
}

// Operands returns the arguments that are neither flags nor their values.
func (a Args) Operands(valued words.List) []string {
	var found []string
	for a = a.AfterFlags(valued); len(a) > 0; a = a[1:].AfterFlags(valued) {
		found = append(found, a[0])
	}
	return found
}

// Values returns what is given to any of the flags, after '=' or as the words up to the next flag.
func (a Args) Values(flags words.List) []string {
	var values []string
	open := false
	for _, arg := range a {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case joined && flags.Has(flag):
			values, open = append(values, value), false
		case strings.HasPrefix(arg, "-"):
			open = flags.Has(arg)
		case open:
			values = append(values, arg)
		}
	}
	return values
}
