package main

import (
	"fmt"
	"strings"
)

func benchJUnit(b *bench) error {
	baseline, err := b.build("internal/testkit/bench/gojunit")
	if err != nil {
		return err
	}
	plain, err := againstGoJUnit(b, baseline, "100,000 cases", "plain.xml", "")
	if err != nil {
		return err
	}
	output := "<system-out><![CDATA[" + strings.Repeat("INFO  shop.Cart - added <item id=7> to the cart\n", 21) + "]]></system-out>"
	if _, err := againstGoJUnit(b, baseline, "100,000 cases with output", "output.xml", output); err != nil {
		return err
	}

	in, err := b.generate("million.xml", junitReport(1_000_000, ""))
	if err != nil {
		return err
	}
	million, err := b.read("1,000,000 cases", in)
	if err != nil {
		return err
	}
	b.atMost("1,000,000 cases: CPU time over that of 100,000", cpuRatio(million, plain), 12)
	b.atMost("1,000,000 cases: peak MiB", million.peak, 200)
	return nil
}

func againstGoJUnit(b *bench, baseline, name, file, output string) (measurement, error) {
	in, err := b.generate(file, junitReport(100_000, output))
	if err != nil {
		return measurement{}, err
	}
	theirs, err := b.measure(process{name: in.label("go-junit", name), argv: []string{baseline, in.path}, want: fmt.Sprint(in.passed, " passed")})
	if err != nil {
		return measurement{}, err
	}
	ours, err := b.read(name, in)
	if err != nil {
		return measurement{}, err
	}
	b.atLeast(name+": speed over go-junit's", cpuRatio(theirs, ours), 8)
	b.atMost(name+": memory over go-junit's", ours.peak/theirs.peak, 0.2)
	return ours, nil
}

// junitReport writes suites of 100 cases, of which 2 are skipped and the others print output.
func junitReport(cases int, output string) func(*printer) int {
	const perSuite, skipped = 100, 2
	return func(out *printer) int {
		out.printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n")
		for suite := range cases / perSuite {
			class := fmt.Sprintf("shop.module%d.Cart%dTest", suite/50, suite)
			out.printf("  <testsuite name=%q tests=\"%d\" failures=\"0\" errors=\"0\" skipped=\"%d\">\n", class, perSuite, skipped)
			for i := range perSuite {
				out.printf(`    <testcase classname=%q name="addsAnItemToTheCart%d" time="0.%03d"`, class, i, (suite+i)%1000)
				switch {
				case i < skipped:
					out.printf("><skipped message=\"DATABASE_URL is not set\"/></testcase>\n")
				case output != "":
					out.printf(">%s</testcase>\n", output)
				default:
					out.printf("/>\n")
				}
			}
			out.printf("  </testsuite>\n")
		}
		out.printf("</testsuites>\n")
		return cases / perSuite * (perSuite - skipped)
	}
}
