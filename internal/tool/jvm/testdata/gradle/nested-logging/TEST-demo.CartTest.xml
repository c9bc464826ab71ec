<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.CartTest" tests="4" skipped="0" failures="0" errors="0" timestamp="2026-12-25T19:17:40.760Z" hostname="runner" time="0.828">
  <properties/>
  <testcase name="has a receipt" classname="demo.CartTest" time="0.151"/>
  <testcase name="totals()" classname="demo.CartTest" time="0.001"/>
  <testcase name="[1] 1" classname="demo.CartTest" time="0.232"/>
  <testcase name="[2] 2" classname="demo.CartTest" time="0.051"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
