<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.DbTest" tests="3" skipped="3" failures="0" errors="0" timestamp="2026-12-25T15:27:09.456Z" hostname="runner" time="0.174">
  <properties/>
  <testcase name="inserts()" classname="demo.DbTest" time="0.076">
    <skipped message="org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set" type="org.opentest4j.TestAbortedException">org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set
	at org.junit.jupiter.api.Assumptions.throwAssumptionFailed(Assumptions.java:316)
	at org.junit.jupiter.api.Assumptions.assumeTrue(Assumptions.java:115)
</skipped>
  </testcase>
  <testcase name="queries()" classname="demo.DbTest" time="0.056">
    <skipped message="org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set" type="org.opentest4j.TestAbortedException">org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set
	at org.junit.jupiter.api.Assumptions.throwAssumptionFailed(Assumptions.java:316)
	at org.junit.jupiter.api.Assumptions.assumeTrue(Assumptions.java:115)
</skipped>
  </testcase>
  <testcase name="searches()" classname="demo.DbTest" time="0.0">
    <skipped/>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
