<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.DbTest" tests="2" skipped="2" failures="0" errors="0" timestamp="2026-12-25T19:17:41.705Z" hostname="runner" time="0.086">
  <properties/>
  <testcase name="searches()" classname="demo.DbTest" time="0.01">
    <skipped/>
  </testcase>
  <testcase name="inserts()" classname="demo.DbTest" time="0.033">
    <skipped message="org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set" type="org.opentest4j.TestAbortedException">org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set
	at org.junit.jupiter.api.Assumptions.throwAssumptionFailed(Assumptions.java:316)
	at org.junit.jupiter.api.Assumptions.assumeTrue(Assumptions.java:115)
</skipped>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
