<?xml version="1.0" encoding="UTF-8" ?>
<testsuites disabled="0" errors="0" failures="0" tests="4" time="0.046">
 <testsuite name="cart" timestamp="2026-12-25T19:20:37" hostname="localhost" time="0.017" errors="0" tests="0" skipped="0" disabled="0" failures="0">
 </testsuite>
 <testsuite name="cart.totals" timestamp="2026-12-25T19:20:37" hostname="localhost" time="0.016" errors="0" tests="2" skipped="0" disabled="0" failures="0">
  <testcase classname="cart.totals" name="sums" time="0.001" />
  <testcase classname="cart.totals" name="saves" time="0.001" />
 </testsuite>
 <testsuite name="calc" timestamp="2026-12-25T19:20:37" hostname="localhost" time="0.013" errors="0" tests="2" skipped="0" disabled="0" failures="0">
  <testcase classname="calc" name="adds" time="0" />
  <testcase classname="calc" name="adds zero" time="0.012" />
 </testsuite>
</testsuites>