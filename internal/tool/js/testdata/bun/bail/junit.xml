<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="1" assertions="1" failures="1" skipped="0" time="0.032728354">
  <testsuite name="test/bad.test.ts" file="test/bad.test.ts" tests="1" assertions="1" failures="1" skipped="0" time="0.002394965" hostname="runner" timestamp="2026-12-25T19:19:23.825Z">
    <testsuite name="pay" file="test/bad.test.ts" line="2" tests="1" assertions="1" failures="1" skipped="0" time="0" hostname="runner" timestamp="2026-12-25T19:19:23.825Z">
      <testcase name="charges" classname="pay" time="0.000395" file="test/bad.test.ts" line="3" assertions="1">
        <failure type="AssertionError" message="expect(received).toBe(expected)&#10;&#10;Expected: 2&#10;Received: 1&#10;">AssertionError: expect(received).toBe(expected)&#10;&#10;Expected: 2&#10;Received: 1&#10;&#10;      at test/bad.test.ts:3:37&#10;</failure>
      </testcase>
    </testsuite>
  </testsuite>
</testsuites>
