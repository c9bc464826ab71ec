<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.LoudTest" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-25T19:17:41.802Z" hostname="runner" time="0.049">
  <properties/>
  <testcase name="talks()" classname="demo.LoudTest" time="0.031"/>
  <system-out><![CDATA[Other > thing() FAILED
3 tests completed, 1 failed
> Task :test FAILED
BUILD FAILED in 1s
]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
