<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.ExitTest" tests="2" skipped="1" failures="0" errors="0" timestamp="2026-12-25T19:23:29.445Z" hostname="runner" time="0.485">
  <properties/>
  <testcase name="a()" classname="demo.ExitTest" time="0.001"/>
  <testcase name="b()" classname="demo.ExitTest" time="0.43">
    <skipped/>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
