<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="0" failures="0" hostname="runner" name="demo.DbTest" skipped="2" tests="2" time="0.023" timestamp="2026-12-25T19:26:55">
  <properties>
    <property name="ant.project.name" value="demo" />
    <property name="basedir" value="/home/runner/work/demo/demo" />
    <property name="java.version" value="17.0.15" />
    <property name="ant.version" value="Apache Ant(TM) version 1.10.13 compiled on February 6 2023" />
  </properties>
  <testcase classname="demo.DbTest" name="searches" time="0.0">
    <skipped message="needs the search service" />
  </testcase>
  <testcase classname="demo.DbTest" name="inserts" time="0.007">
    <skipped message="DATABASE_URL is not set" />
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
