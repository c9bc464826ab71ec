package golang

import (
	"fmt"
	"go/build/constraint"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/greenproof/greenproof/internal/change/testsource"
	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/kit/list"
	"github.com/greenproof/greenproof/internal/kit/words"
	"github.com/greenproof/greenproof/internal/tool"
)

var selection = &tool.Selection{Args: filters, Variable: "GOFLAGS", Settles: settles, Switches: switches}

func filters(args tool.Args) []tool.Filter {
	found := slices.Concat(byName("-run", args.Last("-run --run -test.run")), byName("-skip", args.Last("-skip --skip -test.skip")))
	found = append(found, tool.Filter{Text: `go test, which passes over names that start with "_" or "."`, File: func(file string) bool {
		return !isHidden(path.Base(file))
	}})
	for _, match := range withoutPackages.FindAllStringSubmatch(strings.Join(args, " "), -1) {
		if pattern, err := regexp.Compile(match[1]); err == nil {
			found = append(found, tool.Filter{Text: match[0], File: func(file string) bool { return !pattern.MatchString("/" + path.Dir(file)) }})
		}
	}
	places := args.Places(flags.Valued+" -run -skip -bench -C", "test")
	// A package that is not named by its folder may be any.
	if list.SomeAndAll(places, func(place string) bool { return strings.HasPrefix(place, "./") && place != "./" }) {
		found = append(found, tool.Only("", list.Map(places, folderGlob))...)
	}
	return found
}

// withoutPackages finds the usual way to drop some: $(go list ./... | grep -v /slow).
var withoutPackages = lazyre.New(`grep -v\s+['"]?([^\s'")|-][^\s'")|]*)`)

func folderGlob(place string) string {
	if strings.HasSuffix(place, ".go") {
		return place
	}
	if folder, below := strings.CutSuffix(place, "..."); below {
		return folder + "**"
	}
	return path.Join(place, "*.go")
}

// byName reads -run and -skip, which have a pattern for each level of subtests.
func byName(flag, value string) []tool.Filter {
	var levels []*regexp.Regexp
	for part := range strings.SplitSeq(value, "/") {
		pattern, err := regexp.Compile(part)
		if err != nil || !tool.IsPlain(value) {
			return nil
		}
		levels = append(levels, pattern)
	}
	return []tool.Filter{{Text: flag + " " + value, Topic: flag, Partial: flag == "-skip" && len(levels) > 1, Test: func(_ string, test testsource.Test) bool {
		names, matches := append(slices.Clip(test.Suites), test.Name), true
		for i, name := range names[:min(len(names), len(levels))] {
			matches = matches && levels[i].MatchString(name)
		}
		if flag == "-run" {
			return matches
		}
		// To skip a row of a table is to leave out a part of the test that holds it.
		return !matches
	}}}
}

// builtIn matches the build tags that the toolchain sets by itself.
var builtIn = lazyre.New(`^(?:go1\..*|goexperiment\..*|gc|gccgo|cgo|race|msan|asan|unix|` + systems + `|(?:` + processors + `)(?:\..*)?)$`)

const shortFlags, tagFlags words.List = "-short --short -test.short", "-tags --tags"

func switches(args tool.Args) string {
	return fmt.Sprint(args.HasFlag(shortFlags), args.Last(tagFlags))
}

func settles(args tool.Args, c testsource.Condition) (runs, decided bool) {
	if !tool.IsPlain(append([]string{"test"}, args...)...) {
		return false, false
	}
	if c.Text == "skipped when -short is set" {
		return !args.HasFlag(shortFlags), true
	}
	expr, err := constraint.Parse("//go:build " + c.Constraint)
	if err != nil {
		return false, false
	}
	tags := strings.FieldsFunc(args.Last(tagFlags), func(r rune) bool { return r == ',' || r == ' ' })
	// Some job may be taken to have a toolchain as new as the code asks for.
	if _, mayFail := outcomes(expr, append(release.FindAllString(c.Constraint, -1), tags...)); !mayFail {
		return true, true
	}
	mayHold, mayFail := outcomes(expr, tags)
	return mayHold, mayHold != mayFail
}

var release = lazyre.New(`go1\.\d+`)

// outcomes evaluates a constraint in which each built-in tag may be set or not.
func outcomes(expr constraint.Expr, tags []string) (mayHold, mayFail bool) {
	switch expr := expr.(type) {
	case *constraint.NotExpr:
		mayFail, mayHold = outcomes(expr.X, tags)
	case *constraint.AndExpr:
		xHolds, xFails := outcomes(expr.X, tags)
		yHolds, yFails := outcomes(expr.Y, tags)
		return xHolds && yHolds, xFails || yFails
	case *constraint.OrExpr:
		xHolds, xFails := outcomes(expr.X, tags)
		yHolds, yFails := outcomes(expr.Y, tags)
		return xHolds || yHolds, xFails && yFails
	case *constraint.TagExpr:
		given := slices.Contains(tags, expr.Tag)
		return given || builtIn.MatchString(expr.Tag), !given
	}
	return mayHold, mayFail
}
