<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" failures="0" disabled="0" errors="0" time="0.001" timestamp="2026-12-25T19:45:31.901" name="AllTests">
  <testsuite name="Calc" tests="3" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-25T19:45:31.903">
    <testcase name="Adds" file="g.cc" line="5" status="run" result="completed" time="0" timestamp="2026-12-25T19:45:31.903" classname="Calc" />
    <testcase name="Rounds" file="g.cc" line="6" status="run" result="completed" time="0" timestamp="2026-12-25T19:45:31.903" classname="Calc" />
    <testcase name="Prints" file="g.cc" line="7" status="run" result="completed" time="0" timestamp="2026-12-25T19:45:31.903" classname="Calc" />
  </testsuite>
</testsuites>
