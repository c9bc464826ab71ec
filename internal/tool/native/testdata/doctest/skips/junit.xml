<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="./doctest_test" errors="0" failures="0" tests="5" time="0" timestamp="2026-12-25T19:45:30Z" doctest_version="2.4.9">
    <testcase classname="body.h" name="adds two numbers" time="0" status="run"/>
    <testcase classname="body.h" name="rounds a total/up" time="0" status="run"/>
    <testcase classname="body.h" name="rounds a total/down" time="0" status="run"/>
    <testcase classname="body.h" name="connects" time="0" status="run"/>
  </testsuite>
</testsuites>
