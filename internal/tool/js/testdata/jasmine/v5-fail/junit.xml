<?xml version="1.0" encoding="UTF-8" ?>
<testsuites disabled="0" errors="0" failures="2" tests="7" time="0.122">
 <testsuite name="cart" timestamp="2026-12-25T19:20:35" hostname="localhost" time="0.048" errors="0" tests="0" skipped="0" disabled="0" failures="0">
 </testsuite>
 <testsuite name="cart.totals" timestamp="2026-12-25T19:20:35" hostname="localhost" time="0.048" errors="0" tests="2" skipped="1" disabled="0" failures="0">
  <testcase classname="cart.totals" name="sums" time="0.026" />
  <testcase classname="cart.totals" name="saves" time="0.001">
   <skipped message="DATABASE_URL is not set" />
  </testcase>
 </testsuite>
 <testsuite name="calc" timestamp="2026-12-25T19:20:35" hostname="localhost" time="0.007" errors="0" tests="2" skipped="0" disabled="0" failures="0">
  <testcase classname="calc" name="adds" time="0" />
  <testcase classname="calc" name="adds zero" time="0.006" />
 </testsuite>
 <testsuite name="pay" timestamp="2026-12-25T19:20:35" hostname="localhost" time="0.019" errors="0" tests="3" skipped="0" disabled="0" failures="2">
  <testcase classname="pay" name="waits" time="0.002">
   <failure type="exception" message="Error: too slow"><![CDATA[at UserContext.<anonymous> (/home/runner/work/demo/demo/spec/bad.spec.js:1:91)
    at <Jasmine>]]>
   </failure>
  </testcase>
  <testcase classname="pay" name="refunds" time="0.001" />
  <testcase classname="pay" name="charges" time="0.016">
   <failure type="toBe" message="Expected 1 to be 2."><![CDATA[at <Jasmine>
    at UserContext.<anonymous> (/home/runner/work/demo/demo/spec/bad.spec.js:1:55)
    at <Jasmine>]]>
   </failure>
  </testcase>
 </testsuite>
</testsuites>