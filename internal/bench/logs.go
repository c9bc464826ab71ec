package main

import "strings"

const (
	stamp = "2026-03-02T10:15:04.1234567Z "
	// stripColour is the sed script that greenproof must keep up with.
	stripColour = "s/\x1b\\[[0-9;]*m//g"
)

func benchLogs(b *bench) error {
	for _, log := range []struct {
		name, file string
		write      func(*printer) int
	}{
		{"job log", "job.log", jobLog(100*mib, 0)},
		{"job log of 1 GiB", "huge.log", jobLog(1024*mib, 0)},
		{"job log with lines of 128 MiB", "long.log", jobLog(1024*mib, 128*mib)},
	} {
		in, err := b.generate(log.file, log.write)
		if err != nil {
			return err
		}
		sed, err := b.measure(in.label("sed", log.name), "", "env", "LC_ALL=C", "sed", stripColour, in.path)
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
		line := func(format string, args ...any) { out.printf(stamp+format+"\n", args...) }
		testSize := int64(1200 + longLine)
		tests := int(size / testSize)
		line("##[group]Run pytest -v -s --color=yes")
		line("\x1b[36;1mpytest -v -s --color=yes\x1b[0m")
		line("shell: /usr/bin/bash -e {0}")
		line("##[endgroup]")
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
