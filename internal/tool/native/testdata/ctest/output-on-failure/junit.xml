<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="2"
	failures="2"
	disabled="0"
	skipped="0"
	hostname=""
	time="0"
	timestamp="2026-12-25T19:45:31"
	>
	<testcase name="calc_test" classname="calc_test" time="0.015714" status="fail">
		<failure message=""/>
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Calc.*
[==========] Running 3 tests from 1 test suite.
[----------] Global test environment set-up.
[----------] 3 tests from Calc
[ RUN      ] Calc.Adds
[       OK ] Calc.Adds (0 ms)
[ RUN      ] Calc.Rounds
g.cc:6: Failure
Expected equality of these values:
  on("FAIL") ? 3 : 4
    Which is: 3
  4
[  FAILED  ] Calc.Rounds (0 ms)
[ RUN      ] Calc.Prints
no newline[       OK ] Calc.Prints (0 ms)
[----------] 3 tests from Calc (0 ms total)

[----------] Global test environment tear-down
[==========] 3 tests from 1 test suite ran. (7 ms total)
[  PASSED  ] 2 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Calc.Rounds

 1 FAILED TEST
</system-out>
	</testcase>
	<testcase name="text_test" classname="text_test" time="0.0154844" status="fail">
		<failure message=""/>
		<system-out>Randomness seeded to: 3008544514

~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
catch3_test is a Catch2 v3.16.0 host application.
Run with -? for options

-------------------------------------------------------------------------------
rounds a total
  up
-------------------------------------------------------------------------------
body.h:6
...............................................................................

body.h:6: FAILED:
  CHECK( (on("FAIL") ? 3 : 4) == 4 )
with expansion:
  3 == 4

-------------------------------------------------------------------------------
rounds a total
  down
-------------------------------------------------------------------------------
body.h:7
...............................................................................

body.h:7: FAILED:
  CHECK( (on("FAIL") ? 1 : 2) == 2 )
with expansion:
  1 == 2

===============================================================================
test cases: 5 | 4 passed | 1 failed
assertions: 7 | 5 passed | 2 failed

</system-out>
	</testcase>
</testsuite>
