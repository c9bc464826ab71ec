<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="3" assertions="0" failures="0" skipped="0" time="0.086371918">
  <testsuite name="test/wip.test.ts" file="test/wip.test.ts" tests="1" assertions="0" failures="0" skipped="0" time="0.040833934" hostname="runner" timestamp="2026-12-25T19:19:24.104Z">
    <testcase name="new thing" classname="" time="0.000059" file="test/wip.test.ts" line="2" assertions="0" />
  </testsuite>
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.00072421" hostname="runner" timestamp="2026-12-25T19:19:24.145Z">
    <testcase name="adds" classname="" time="0.000031" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000008" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
</testsuites>
