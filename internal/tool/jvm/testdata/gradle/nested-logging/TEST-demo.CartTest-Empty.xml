<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.CartTest$Empty" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-25T19:17:41.591Z" hostname="runner" time="0.051">
  <properties/>
  <testcase name="costsNothing()" classname="demo.CartTest$Empty" time="0.011"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
