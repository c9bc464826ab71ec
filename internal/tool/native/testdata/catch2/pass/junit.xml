<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="catch3_test" errors="0" failures="0" skipped="0" tests="7" hostname="tbd" time="0.000" timestamp="2026-12-25T19:45:30Z">
    <properties>
      <property name="random-seed" value="4212026244"/>
    </properties>
    <testcase classname="catch3_test.global" name="adds two numbers" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total/up" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="rounds a total/down" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="connects" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="inserts a row" time="0.000" status="run"/>
    <testcase classname="catch3_test.global" name="parses dates" time="0.000" status="run"/>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
