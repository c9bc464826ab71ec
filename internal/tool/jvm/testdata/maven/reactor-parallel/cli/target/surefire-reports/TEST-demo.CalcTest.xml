<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.CalcTest" time="1.277" tests="3" errors="0" skipped="0" failures="0">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo/cli"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="adds" classname="demo.CalcTest" time="0.628"/>
  <testcase name="addsNegative" classname="demo.CalcTest" time="0.023"/>
  <testcase name="addsZero" classname="demo.CalcTest" time="0"/>
</testsuite>