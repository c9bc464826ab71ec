<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.SetupTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2026-12-25T19:26:06.799Z" hostname="runner" time="0.041">
  <properties/>
  <testcase name="initializationError" classname="demo.SetupTest" time="0.01">
    <failure message="java.lang.IllegalStateException: no database" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no database
	at demo.SetupTest.connect(SetupTest.java:4)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
