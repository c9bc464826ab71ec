<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="5" assertions="0" failures="1" skipped="0" time="0.114215904">
  <testsuite name="test/late.test.ts" file="test/late.test.ts" tests="3" assertions="0" failures="1" skipped="0" time="0.078391415" hostname="runner" timestamp="2026-12-25T19:19:24.372Z">
    <testcase name="(unhandled error)" classname="" time="0" file="test/late.test.ts" assertions="0">
      <failure type="Error" message="stray">Error: stray&#10;      at test/late.test.ts:3:20&#10;</failure>
    </testcase>
    <testcase name="a" classname="" time="0.000121" file="test/late.test.ts" line="2" assertions="0" />
    <testcase name="b" classname="" time="0.02345" file="test/late.test.ts" line="4" assertions="0" />
  </testsuite>
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.000699761" hostname="runner" timestamp="2026-12-25T19:19:24.450Z">
    <testcase name="adds" classname="" time="0.000032" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000008" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
</testsuites>
