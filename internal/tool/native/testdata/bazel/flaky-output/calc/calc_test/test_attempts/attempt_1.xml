<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" failures="1" disabled="1" errors="0" time="0.007" timestamp="2026-12-25T19:49:46.526" name="AllTests">
  <testsuite name="Calc" tests="3" failures="0" disabled="0" skipped="0" errors="0" time="0.007" timestamp="2026-12-25T19:49:46.526">
    <testcase name="Adds" file="g.cc" line="5" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.526" classname="Calc" />
    <testcase name="Rounds" file="g.cc" line="6" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.526" classname="Calc" />
    <testcase name="Prints" file="g.cc" line="7" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.526" classname="Calc" />
  </testsuite>
  <testsuite name="Db" tests="2" failures="0" disabled="1" skipped="1" errors="0" time="0" timestamp="2026-12-25T19:49:46.533">
    <testcase name="Inserts" file="g.cc" line="8" status="run" result="skipped" time="0" timestamp="2026-12-25T19:49:46.533" classname="Db">
      <skipped message="g.cc:8&#x0A;DATABASE_URL is not set"><![CDATA[g.cc:8
DATABASE_URL is not set]]></skipped>
    </testcase>
    <testcase name="DISABLED_Drops" file="g.cc" line="9" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Db" />
  </testsuite>
  <testsuite name="Net" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-25T19:49:46.534">
    <testcase name="Connects" file="g.cc" line="10" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.534" classname="Net">
      <failure message="g.cc:14&#x0A;Failed&#x0A;refused" type=""><![CDATA[g.cc:14
Failed
refused]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="Small/Sizes" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-25T19:49:46.534">
    <testcase name="Fit/0" value_param="1" file="g.cc" line="17" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.534" classname="Small/Sizes" />
    <testcase name="Fit/1" value_param="2" file="g.cc" line="17" status="run" result="completed" time="0" timestamp="2026-12-25T19:49:46.534" classname="Small/Sizes" />
  </testsuite>
</testsuites>
