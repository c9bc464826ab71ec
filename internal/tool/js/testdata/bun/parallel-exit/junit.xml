<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="4" assertions="0" failures="1" skipped="0" time="0.151381447">
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.029742581" hostname="runner" timestamp="2026-12-25T19:19:25.150Z">
    <testcase name="adds" classname="" time="0.000063" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000091" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
  <testsuite name="test/exit.test.ts" file="test/exit.test.ts" tests="2" assertions="0" failures="1" skipped="0" time="0.042" hostname="runner" timestamp="2026-12-25T19:19:25.179Z">
    <testcase name="a" classname="" time="0.000042" file="test/exit.test.ts" line="2" assertions="0" />
    <testcase name="(worker crashed)" classname="" time="0" file="test/exit.test.ts" assertions="0">
      <failure type="Error" message="worker process crashed before reporting results" />
    </testcase>
  </testsuite>
</testsuites>
