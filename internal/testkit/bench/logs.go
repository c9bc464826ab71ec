package main

import "strings"

const (
	stamp = "2026-03-02T10:15:04.1234567Z "
	// stripColour is the sed script that greenproof must keep up with.
	stripColour = "s/\x1b\\[[0-9;]*m//g"
)

// benchLog is a kind of job log.
type benchLog struct {
	name, file string
	write      func(*printer) int
}

func logsOf(size int64) []benchLog {
	return []benchLog{
		{"coloured pytest with application output", "pytest.log", jobLog(size, 0)},
		{"lines of 128 MiB", "long.log", jobLog(size, 128*mib)},
		{"one whole job, repeated", "jobs.log", repeatedJob(size)},
		{"colourless application output", "plain.log", paddedJob(size)},
		{"nothing but go test -v", "go.log", verboseGo(size)},
	}
}

func benchLogs(b *bench) error {
	for _, log := range logsOf(1024 * mib) {
		in, err := b.generate(log.file, log.write)
		if err != nil {
			return err
		}
		sed, err := b.measure(process{name: in.label("sed", log.name), argv: []string{"sed", stripColour, in.path}, env: []string{"LC_ALL=C"}})
		if err != nil {
			return err
		}
		ours, err := b.read(log.name, in)
		if err != nil {
			return err
		}
		b.atMost(log.name+": CPU time over sed's", cpuRatio(ours, sed), 1)
		b.atMost(log.name+": peak MiB", ours.peak, 64)
	}
	return nil
}

// jobLog writes a GitHub job log of about this size, in which a verbose,
// coloured pytest prints ten lines of its application's output for each test.
// With longLine set, each test also prints one line of that length.
func jobLog(size int64, longLine int) func(*printer) int {
	const linesPerTest = 10
	minified := strings.Repeat(`{"id":7,"tags":["a","b"],"ok":1}`, 1024)
	return func(out *printer) int {
		line := out.line
		testSize := int64(1200 + longLine)
		tests := int(size / testSize)
		out.step("pytest -v -s --color=yes")
		line("\x1b[1m============================= test session starts ==============================\x1b[0m")
		line("\x1b[1mcollecting ... \x1b[0mcollected %d items", tests)
		for test := range tests {
			line("tests/test_cart_%d.py::test_adds_an_item[%d] \x1b[32mPASSED\x1b[0m", test/500, test)
			for i := range linesPerTest {
				if i%3 == 0 {
					line("\x1b[32mINFO    \x1b[0m shop.cart:cart.py:%d added item %d to the cart of customer %d", 40+i, test, test%977)
				} else {
					line("DEBUG    shop.db:pool.py:%d SELECT id, price FROM items WHERE cart_id = %d LIMIT 50", 10+i, test)
				}
			}
			if longLine > 0 {
				out.printf(stamp)
				for range longLine / len(minified) {
					out.printf("%s", minified)
				}
				out.printf("\n")
			}
		}
		line("\x1b[32m======================== \x1b[1m%d passed\x1b[0m\x1b[32m in 612.40s (0:10:12) ========================\x1b[0m", tests)
		return tests
	}
}

// repeatedJob writes a job of about 100 KiB again and again: set-up, an
// install without colour, and a coloured vitest with its tests' console output.
func repeatedJob(size int64) func(*printer) int {
	const files, testsPerFile = 60, 12
	return func(out *printer) (passed int) {
		for ; out.size < size; passed += files * testsPerFile {
			out.line("Current runner version: '2.330.0'")
			out.line("Prepare workflow directory")
			for _, action := range []string{"actions/checkout@v5", "actions/setup-node@v5", "actions/cache@v4"} {
				out.line("##[group]Run %s", action)
				out.line("with:")
				out.line("  token: ***")
				out.line("##[endgroup]")
				for i := range 50 {
					out.line("remote: Counting objects: %3d%% (%d/1400)", 2*i, 28*i)
				}
			}
			out.step("npm ci --loglevel http")
			for i := range 400 {
				out.line("npm http fetch GET 200 https://registry.example/package-%d/-/package-1.0.%[1]d.tgz %[1]dms (cache miss)", i)
			}
			out.step("npm test")
			out.line("\x1b[1m\x1b[46m RUN \x1b[49m\x1b[22m \x1b[36mv3.2.4 \x1b[39m\x1b[90m/home/runner/work/shop/shop\x1b[39m")
			for file := range files {
				out.line("\x1b[90mstdout\x1b[2m | src/cart%d.test.ts\x1b[2m > \x1b[22m\x1b[2madds an item\x1b[22m\x1b[39m", file)
				for i := range 6 {
					out.line("added item %d to the cart of customer %d", i, file)
				}
				out.line("")
				out.line(" \x1b[32m✓\x1b[39m src/cart%d.test.ts \x1b[2m(\x1b[22m\x1b[2m%d tests\x1b[22m\x1b[2m)\x1b[22m\x1b[32m 41\x1b[2mms\x1b[22m\x1b[39m", file, testsPerFile)
			}
			out.line("")
			out.line("\x1b[2m Test Files \x1b[22m \x1b[1m\x1b[32m%d passed\x1b[39m\x1b[22m\x1b[90m (%[1]d)\x1b[39m", files)
			out.line("\x1b[2m      Tests \x1b[22m \x1b[1m\x1b[32m%d passed\x1b[39m\x1b[22m\x1b[90m (%[1]d)\x1b[39m", files*testsPerFile)
			out.line("\x1b[2m   Duration \x1b[22m 12.40s")
			out.line("Post job cleanup.")
			out.line("Cleaning up orphan processes")
		}
		return passed
	}
}

// paddedJob writes a short test run after a flood of lines that sed has nothing to do for.
func paddedJob(size int64) func(*printer) int {
	return func(out *printer) int {
		out.step("make seed test")
		for i := 0; out.size < size; i++ {
			out.line("[INFO] request %d served in %d ms", i, i%300)
			out.line("2026/03/02 10:15:04 worker %d took job %d from the queue", i%8, i)
			out.line("Compiling module %d of the shop's catalogue with the default settings", i)
		}
		out.line("===== test session starts =====")
		out.line("collected 3 items")
		out.line("tests/test_cart.py ... [100%%]")
		out.line("===== 3 passed in 0.52s =====")
		return 3
	}
}

// verboseGo is the hardest kind of log: every line is short, colourless and a result.
func verboseGo(size int64) func(*printer) int {
	const testsPerPackage = 500
	return func(out *printer) (passed int) {
		out.step("go test -v ./...")
		for ; out.size < size; passed += testsPerPackage {
			for i := range testsPerPackage {
				out.line("=== RUN   TestAddsAnItem%d", i)
				out.line("--- PASS: TestAddsAnItem%d (0.00s)", i)
			}
			out.line("PASS")
			out.line("ok  \texample.com/shop/cart%d\t0.012s", passed/testsPerPackage)
		}
		return passed
	}
}

// line writes a line of a job's log.
func (p *printer) line(format string, args ...any) { p.printf(stamp+format+"\n", args...) }

// step writes the header of a step that runs a script.
func (p *printer) step(script string) {
	p.line("##[group]Run %s", script)
	p.line("\x1b[36;1m%s\x1b[0m", script)
	p.line("shell: /usr/bin/bash -e {0}")
	p.line("##[endgroup]")
}
