<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.TotalTest" tests="2" skipped="0" failures="1" errors="0" timestamp="2026-12-25T19:20:51.065Z" hostname="runner" time="0.232">
  <properties/>
  <testcase name="rounds()" classname="demo.TotalTest" time="0.157">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;4&gt; but was: &lt;3&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;4&gt; but was: &lt;3&gt;
	at org.junit.jupiter.api.AssertionFailureBuilder.build(AssertionFailureBuilder.java:151)
	at org.junit.jupiter.api.AssertionFailureBuilder.buildAndThrow(AssertionFailureBuilder.java:132)
</failure>
  </testcase>
  <testcase name="sums()" classname="demo.TotalTest" time="0.021"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
