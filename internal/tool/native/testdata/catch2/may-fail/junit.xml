<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="catch3_test" errors="0" failures="0" skipped="1" tests="7" hostname="tbd" time="0.000" timestamp="2026-12-25T19:45:30Z">
    <properties>
      <property name="random-seed" value="3497408039"/>
    </properties>
    <testcase classname="catch3_test.global" name="adds two numbers" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total/up" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total/down" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="connects" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="inserts a row" time="0.000" status="run">
      <skipped type="SKIP">
SKIPPED
DATABASE_URL is not set
at c3.cc:3
      </skipped>
    </testcase>
    <testcase classname="catch3_test.global" name="parses dates" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="!on(&quot;MAYFAIL&quot;)" type="CHECK">
FAILED:
  CHECK( !on("MAYFAIL") )
with expansion:
  false
at c3.cc:4
      </failure>
    </testcase>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
