<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.StoreIT" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-25T19:24:10.231Z" hostname="runner" time="0.347">
  <properties/>
  <testcase name="stores()" classname="demo.StoreIT" time="0.188"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
