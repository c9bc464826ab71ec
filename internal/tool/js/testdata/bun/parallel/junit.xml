<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="6" assertions="2" failures="0" skipped="2" time="0.164575976">
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.053031717" hostname="runner" timestamp="2026-12-25T19:19:24.959Z">
    <testcase name="adds" classname="" time="0.000098" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000016" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
  <testsuite name="test/cart.test.ts" file="test/cart.test.ts" tests="4" assertions="2" failures="0" skipped="2" time="0.002182771" hostname="runner" timestamp="2026-12-25T19:19:25.027Z">
    <testsuite name="cart" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0" hostname="runner" timestamp="2026-12-25T19:19:25.027Z">
      <testsuite name="totals" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0" hostname="runner" timestamp="2026-12-25T19:19:25.027Z">
        <testcase name="sums [a, b]" classname="totals &gt; cart" time="0.000108" file="test/cart.test.ts" line="3" assertions="1" />
        <testcase name="saves" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="4" assertions="0">
          <skipped />
        </testcase>
        <testcase name="splits" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="5" assertions="0">
          <skipped message="TODO" />
        </testcase>
        <testcase name="rounds" classname="totals &gt; cart" time="0.000106" file="test/cart.test.ts" line="6" assertions="1" />
      </testsuite>
    </testsuite>
  </testsuite>
</testsuites>
