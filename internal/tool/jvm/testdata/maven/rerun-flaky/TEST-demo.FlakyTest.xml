<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.FlakyTest" time="0.679" tests="2" errors="0" skipped="0" failures="1">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="settles" classname="demo.FlakyTest" time="0.003">
    <flakyFailure message="not yet" type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError: not yet
	at demo.FlakyTest.settles(FlakyTest.java:4)
</stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>