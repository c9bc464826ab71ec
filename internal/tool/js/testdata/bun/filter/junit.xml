<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="6" assertions="0" failures="0" skipped="5" time="0.055699283">
  <testsuite name="test/cart.test.ts" file="test/cart.test.ts" tests="4" assertions="0" failures="0" skipped="4" time="0.002695675" hostname="runner" timestamp="2026-12-25T19:19:23.953Z">
    <testsuite name="cart" file="test/cart.test.ts" line="2" tests="4" assertions="0" failures="0" skipped="4" time="0" hostname="runner" timestamp="2026-12-25T19:19:23.953Z">
      <testsuite name="totals" file="test/cart.test.ts" line="2" tests="4" assertions="0" failures="0" skipped="4" time="0" hostname="runner" timestamp="2026-12-25T19:19:23.953Z">
        <testcase name="sums [a, b]" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="3" assertions="0">
          <skipped />
        </testcase>
        <testcase name="saves" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="4" assertions="0">
          <skipped />
        </testcase>
        <testcase name="splits" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="5" assertions="0">
          <skipped />
        </testcase>
        <testcase name="rounds" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="6" assertions="0">
          <skipped />
        </testcase>
      </testsuite>
    </testsuite>
  </testsuite>
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="1" time="0.000687669" hostname="runner" timestamp="2026-12-25T19:19:23.967Z">
    <testcase name="adds" classname="" time="0" file="test/calc.test.ts" line="2" assertions="0">
      <skipped />
    </testcase>
    <testcase name="adds zero" classname="" time="0.00003" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
</testsuites>
