// Command bench measures whole greenproof processes against their targets.
//
//	go run ./internal/testkit/bench [-runs N] [-keep DIR] [SUITE...]
//
// It exits with 1 when a target is missed. A suite is one file and one entry in suites.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// suites are in the order in which they run. Those that measure memory come
// first, because Linux counts this process's own peak towards each child's.
var suites = []struct {
	name string
	run  func(*bench) error
}{{"junit", benchJUnit}, {"logs", benchLogs}, {"coverage", benchCoverage}, {"api", benchAPI}, {"push", benchPush}, {"run", benchRun}, {"hook", benchHook}}

func main() {
	runs := flag.Int("runs", 5, "run each command `N` times, and report the medians")
	keep := flag.String("keep", "", "leave the inputs and binaries in `DIR`, to profile with")
	flag.Parse()
	if err := run(flag.Args(), *runs, *keep); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string, runs int, keep string) error {
	var known []string
	for _, suite := range suites {
		known = append(known, suite.name)
	}
	if len(names) == 0 {
		names = known
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no suite %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	if runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	scratch, err := os.MkdirTemp("", "greenproof-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	b := &bench{dir: cmp.Or(keep, scratch), runs: runs}
	if b.greenproof, err = b.build("cmd/greenproof"); err != nil {
		return err
	}
	for _, suite := range suites {
		if !slices.Contains(names, suite.name) {
			continue
		}
		if err := suite.run(b); err != nil {
			return fmt.Errorf("%s: %w", suite.name, err)
		}
	}
	fmt.Printf("%s, %s/%s, %d cores, median of %d\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runs)
	fmt.Print(b.tables())
	if slices.ContainsFunc(b.targets, func(t target) bool { return !t.met }) {
		return errors.New("a target was missed")
	}
	return nil
}
