<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.SetupTest" time="0.034" tests="1" errors="1" skipped="0" failures="0">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="demo.SetupTest" classname="demo.SetupTest" time="0.028">
    <error message="no database" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no database
	at demo.SetupTest.connect(SetupTest.java:4)
</error>
  </testcase>
</testsuite>