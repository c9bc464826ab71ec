<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="3" assertions="0" failures="1" skipped="0" time="0.027313606">
  <testsuite name="test/db.test.ts" file="test/db.test.ts" tests="1" assertions="0" failures="1" skipped="0" time="0.01633905" hostname="runner" timestamp="2026-12-25T19:19:24.224Z">
    <testsuite name="db" file="test/db.test.ts" line="2" tests="1" assertions="0" failures="1" skipped="0" time="0.002" hostname="runner" timestamp="2026-12-25T19:19:24.224Z">
      <testcase name="(unnamed)" classname="db" time="0.002784" file="test/db.test.ts" assertions="0">
        <failure type="Error" message="no database">Error: no database&#10;      at test/db.test.ts:2:71&#10;</failure>
      </testcase>
    </testsuite>
  </testsuite>
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.000660052" hostname="runner" timestamp="2026-12-25T19:19:24.241Z">
    <testcase name="adds" classname="" time="0.000032" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000006" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
</testsuites>
