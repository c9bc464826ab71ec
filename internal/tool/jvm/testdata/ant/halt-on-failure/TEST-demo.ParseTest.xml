<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="1" failures="0" hostname="runner" name="demo.ParseTest" skipped="0" tests="1" time="0.036" timestamp="2026-12-25T19:26:59">
  <properties>
    <property name="ant.project.name" value="demo" />
    <property name="basedir" value="/home/runner/work/demo/demo" />
    <property name="java.version" value="17.0.15" />
    <property name="ant.version" value="Apache Ant(TM) version 1.10.13 compiled on February 6 2023" />
  </properties>
  <testcase classname="demo.ParseTest" name="parses" time="0.018">
    <error message="no input" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no input
	at demo.ParseTest.parses(ParseTest.java:4)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
</error>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
