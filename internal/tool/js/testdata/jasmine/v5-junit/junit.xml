<?xml version="1.0" encoding="UTF-8" ?>
<testsuites disabled="0" errors="0" failures="0" tests="4" time="0.062">
 <testsuite name="calc" timestamp="2026-12-25T19:20:34" hostname="localhost" time="0.026" errors="0" tests="2" skipped="0" disabled="0" failures="0">
  <testcase classname="calc" name="adds zero" time="0.004" />
  <testcase classname="calc" name="adds" time="0.012" />
 </testsuite>
 <testsuite name="cart" timestamp="2026-12-25T19:20:34" hostname="localhost" time="0.018" errors="0" tests="0" skipped="0" disabled="0" failures="0">
 </testsuite>
 <testsuite name="cart.totals" timestamp="2026-12-25T19:20:34" hostname="localhost" time="0.018" errors="0" tests="2" skipped="1" disabled="0" failures="0">
  <testcase classname="cart.totals" name="sums" time="0.015" />
  <testcase classname="cart.totals" name="saves" time="0.001">
   <skipped message="DATABASE_URL is not set" />
  </testcase>
 </testsuite>
</testsuites>