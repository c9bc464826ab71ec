<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="0" failures="1" hostname="runner" name="demo.TotalTest" skipped="0" tests="2" time="0.024" timestamp="2026-12-25T19:26:56">
  <properties>
    <property name="ant.project.name" value="demo" />
    <property name="basedir" value="/home/runner/work/demo/demo" />
    <property name="java.version" value="17.0.15" />
    <property name="ant.version" value="Apache Ant(TM) version 1.10.13 compiled on February 6 2023" />
  </properties>
  <testcase classname="demo.TotalTest" name="rounds" time="0.007">
    <failure message="expected:&lt;4&gt; but was:&lt;3&gt;" type="junit.framework.AssertionFailedError">junit.framework.AssertionFailedError: expected:&lt;4&gt; but was:&lt;3&gt;
	at demo.TotalTest.rounds(TotalTest.java:5)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
</failure>
  </testcase>
  <testcase classname="demo.TotalTest" name="sums" time="0.001" />
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
