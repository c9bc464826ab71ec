// Command gojunit is the baseline of the JUnit benchmark: it counts the tests
// of one report with go-junit.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/joshdk/go-junit"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gojunit FILE")
	}
	suites, err := junit.IngestFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	passed := 0
	for _, suite := range suites {
		passed += suite.Totals.Passed
	}
	fmt.Println(passed, "passed")
}
