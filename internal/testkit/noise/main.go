// Command noise measures how often the rules about tests speak up on a project's ordinary history.
//
//	go run ./internal/testkit/noise [-n 50] [-skip N] [-logs DIR] CLONE [COMMAND]
//
// It checks out the newest commits of a scratch clone one by one, runs the test command on
// each, and shows each to the gate as a pull request on its parent. Without a command the
// gate has only the diff. It prints each finding, then the totals.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"

	"github.com/greenproof/greenproof/internal/report"
)

func main() {
	log.SetFlags(0)
	n := flag.Int("n", 50, "judge `N` commits")
	skip := flag.Int("skip", 0, "leave out the newest `N` commits")
	logs := flag.String("logs", "", "keep the output of the tests in `DIR`, and use it again")
	flag.Parse()
	if err := run(clone{dir: flag.Arg(0), command: flag.Arg(1), logs: *logs}, *n, *skip); err != nil {
		log.Fatal(err)
	}
}

func run(c clone, n, skip int) error {
	if c.dir == "" {
		return errors.New("usage: noise [-n N] [-skip N] [-logs DIR] CLONE [COMMAND]")
	}
	shas, err := c.history(n+1, skip)
	if err != nil {
		return err
	}
	t := tally{rules: []string{"tests-vanished", "newly-skipped", "skip-covers-change", "test-weakened", "echo-test"}}
	if c.command != "" {
		t.rules = append(t.rules, "change-untested")
	}
	var base commit
	for i, sha := range shas {
		head, err := c.at(sha)
		if err != nil {
			return err
		}
		switch {
		case i == 0:
		case base.Red || head.Red:
			t.red++
		default:
			r, err := judge(base, head, c.command)
			if err != nil {
				return fmt.Errorf("commit %s: %w", sha, err)
			}
			t.add(sha, r)
		}
		base = head
	}
	fmt.Printf("%d commits: %d need an accept, %d get a warning; %d left out for a red run\n", t.commits, t.blocked, t.warned, t.red)
	return nil
}

// tally counts commits by what these rules said of them.
type tally struct {
	rules                         []string
	commits, blocked, warned, red int
}

func (t *tally) add(sha string, r report.Report) {
	levels := map[report.Level]int{}
	for _, f := range r.Findings {
		if f.Level != report.Note && slices.Contains(t.rules, f.Rule) {
			levels[f.Level] = 1
			fmt.Printf("%s %s %s: %s %q\n", report.ShortSHA(sha), f.Level, f.Rule, f.Message, f.Items)
		}
	}
	t.commits++
	t.blocked += levels[report.Block]
	t.warned += levels[report.Warn]
}
