<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="29" assertions="3" failures="2" skipped="2" time="0.143665642">
  <testsuite name="test/many.test.ts" file="test/many.test.ts" tests="22" assertions="0" failures="0" skipped="0" time="0.023213455" hostname="runner" timestamp="2026-12-25T19:19:23.092Z">
    <testcase name="case 0" classname="" time="0.000068" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 1" classname="" time="0.000016" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 2" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 3" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 4" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 5" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 6" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 7" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 8" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 9" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 10" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 11" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 12" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 13" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 14" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 15" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 16" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 17" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 18" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 19" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 20" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
    <testcase name="case 21" classname="" time="0.000001" file="test/many.test.ts" line="2" assertions="0" />
  </testsuite>
  <testsuite name="test/cart.test.ts" file="test/cart.test.ts" tests="4" assertions="2" failures="0" skipped="2" time="0.001256926" hostname="runner" timestamp="2026-12-25T19:19:23.116Z">
    <testsuite name="cart" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0" hostname="runner" timestamp="2026-12-25T19:19:23.116Z">
      <testsuite name="totals" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0" hostname="runner" timestamp="2026-12-25T19:19:23.116Z">
        <testcase name="sums [a, b]" classname="totals &gt; cart" time="0.000107" file="test/cart.test.ts" line="3" assertions="1" />
        <testcase name="saves" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="4" assertions="0">
          <skipped />
        </testcase>
        <testcase name="splits" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="5" assertions="0">
          <skipped message="TODO" />
        </testcase>
        <testcase name="rounds" classname="totals &gt; cart" time="0.000103" file="test/cart.test.ts" line="6" assertions="1" />
      </testsuite>
    </testsuite>
  </testsuite>
  <testsuite name="test/bad.test.ts" file="test/bad.test.ts" tests="3" assertions="1" failures="2" skipped="0" time="0.079418515" hostname="runner" timestamp="2026-12-25T19:19:23.117Z">
    <testsuite name="pay" file="test/bad.test.ts" line="2" tests="3" assertions="1" failures="2" skipped="0" time="0.077" hostname="runner" timestamp="2026-12-25T19:19:23.117Z">
      <testcase name="charges" classname="pay" time="0.020496" file="test/bad.test.ts" line="3" assertions="1">
        <failure type="AssertionError" message="expect(received).toBe(expected)&#10;&#10;Expected: 2&#10;Received: 1&#10;">AssertionError: expect(received).toBe(expected)&#10;&#10;Expected: 2&#10;Received: 1&#10;&#10;      at test/bad.test.ts:3:37&#10;</failure>
      </testcase>
      <testcase name="waits" classname="pay" time="0.057457" file="test/bad.test.ts" line="4" assertions="0">
        <failure type="TimeoutError" message="test timed out" />
      </testcase>
      <testcase name="refunds" classname="pay" time="0.000076" file="test/bad.test.ts" line="5" assertions="0" />
    </testsuite>
  </testsuite>
</testsuites>
