<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.CalcTest" tests="3" skipped="0" failures="0" errors="0" timestamp="2026-12-25T19:23:28.676Z" hostname="runner" time="0.706">
  <properties/>
  <testcase name="addsZero()" classname="demo.CalcTest" time="0.346"/>
  <testcase name="adds()" classname="demo.CalcTest" time="0.019"/>
  <testcase name="addsNegative()" classname="demo.CalcTest" time="0.013"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
