<?xml version="1.0" encoding="UTF-8" ?>
<testsuites disabled="0" errors="0" failures="0" tests="3" time="0.037">
 <testsuite name="db" timestamp="2026-12-25T19:20:38" hostname="localhost" time="0.019" errors="0" tests="1" skipped="0" disabled="0" failures="0">
  <testcase classname="db" name="inserts" time="0.018" />
 </testsuite>
 <testsuite name="calc" timestamp="2026-12-25T19:20:38" hostname="localhost" time="0.018" errors="0" tests="2" skipped="0" disabled="0" failures="0">
  <testcase classname="calc" name="adds" time="0.013" />
  <testcase classname="calc" name="adds zero" time="0" />
 </testsuite>
</testsuites>