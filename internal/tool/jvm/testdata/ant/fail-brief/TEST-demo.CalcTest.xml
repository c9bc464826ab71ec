<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="0" failures="0" hostname="runner" name="demo.CalcTest" skipped="0" tests="3" time="0.084" timestamp="2026-12-25T19:26:55">
  <properties>
    <property name="ant.project.name" value="demo" />
    <property name="basedir" value="/home/runner/work/demo/demo" />
    <property name="java.version" value="17.0.15" />
    <property name="ant.version" value="Apache Ant(TM) version 1.10.13 compiled on February 6 2023" />
  </properties>
  <testcase classname="demo.CalcTest" name="addsZero" time="0.009" />
  <testcase classname="demo.CalcTest" name="adds" time="0.001" />
  <testcase classname="demo.CalcTest" name="addsNegative" time="0.002" />
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
