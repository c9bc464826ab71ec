<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="1"
	failures="0"
	disabled="0"
	skipped="0"
	hostname=""
	time="0"
	timestamp="2026-12-25T19:45:32"
	>
	<testcase name="net_test" classname="net_test" time="0.0110977" status="run">
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Net.*:Calc.Adds
[==========] Running 2 tests from 2 test suites.
[----------] Global test environment set-up.
[----------] 1 test from Calc
[ RUN      ] Calc.Adds
[       OK ] Calc.Adds (0 ms)
[----------] 1 test from Calc (0 ms total)

[----------] 1 test from Net
[ RUN      ] Net.Connects
[       OK ] Net.Connects (0 ms)
[----------] 1 test from Net (0 ms total)

[----------] Global test environment tear-down
[==========] 2 tests from 2 test suites ran. (2 ms total)
[  PASSED  ] 2 tests.
</system-out>
	</testcase>
</testsuite>
