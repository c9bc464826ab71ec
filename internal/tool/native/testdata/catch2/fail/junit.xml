<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="catch3_test" errors="0" failures="2" skipped="1" tests="7" hostname="tbd" time="0.005" timestamp="2026-12-25T19:45:30Z">
    <properties>
      <property name="random-seed" value="2238879973"/>
    </properties>
    <testcase classname="catch3_test.global" name="adds two numbers" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total/up" time="0.000" status="run">
      <failure message="(on(&quot;FAIL&quot;) ? 3 : 4) == 4" type="CHECK">
FAILED:
  CHECK( (on("FAIL") ? 3 : 4) == 4 )
with expansion:
  3 == 4
at body.h:6
      </failure>
    </testcase>
    <testcase classname="catch3_test.global" name="rounds a total/down" time="0.000" status="run">
      <failure message="(on(&quot;FAIL&quot;) ? 1 : 2) == 2" type="CHECK">
FAILED:
  CHECK( (on("FAIL") ? 1 : 2) == 2 )
with expansion:
  1 == 2
at body.h:7
      </failure>
    </testcase>
    <testcase classname="catch3_test.global" name="connects" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="inserts a row" time="0.000" status="run">
      <skipped type="SKIP">
SKIPPED
DATABASE_URL is not set
at c3.cc:3
      </skipped>
    </testcase>
    <testcase classname="catch3_test.global" name="parses dates" time="0.000" status="run"/>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
