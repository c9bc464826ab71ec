<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bun test" tests="6" assertions="2" failures="0" skipped="2" time="0.225512207">
  <testsuite name="test/cart.test.ts" file="test/cart.test.ts" tests="4" assertions="2" failures="0" skipped="2" time="0.06037132" hostname="runner" timestamp="2026-12-25T19:19:22.904Z">
    <testsuite name="cart" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0" hostname="runner" timestamp="2026-12-25T19:19:22.904Z">
      <testsuite name="totals" file="test/cart.test.ts" line="2" tests="4" assertions="2" failures="0" skipped="2" time="0.01" hostname="runner" timestamp="2026-12-25T19:19:22.904Z">
        <testcase name="sums [a, b]" classname="totals &gt; cart" time="0.000139" file="test/cart.test.ts" line="3" assertions="1" />
        <testcase name="saves" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="4" assertions="0">
          <skipped />
        </testcase>
        <testcase name="splits" classname="totals &gt; cart" time="0" file="test/cart.test.ts" line="5" assertions="0">
          <skipped message="TODO" />
        </testcase>
        <testcase name="rounds" classname="totals &gt; cart" time="0.010571" file="test/cart.test.ts" line="6" assertions="1" />
      </testsuite>
    </testsuite>
  </testsuite>
  <testsuite name="test/calc.test.ts" file="test/calc.test.ts" tests="2" assertions="0" failures="0" skipped="0" time="0.00068638" hostname="runner" timestamp="2026-12-25T19:19:22.965Z">
    <testcase name="adds" classname="" time="0.000032" file="test/calc.test.ts" line="2" assertions="0" />
    <testcase name="adds zero" classname="" time="0.000007" file="test/calc.test.ts" line="3" assertions="0" />
  </testsuite>
</testsuites>
