<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.ParseTest" time="0.441" tests="1" errors="1" skipped="0" failures="0">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="parses" classname="demo.ParseTest" time="0.369">
    <error message="no input" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no input
	at demo.ParseTest.parses(ParseTest.java:4)
</error>
  </testcase>
</testsuite>