<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.TotalTest" time="2.945" tests="2" errors="0" skipped="0" failures="1">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="rounds" classname="demo.TotalTest" time="2.002">
    <failure message="expected: &lt;4&gt; but was: &lt;3&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <4> but was: <3>
	at demo.TotalTest.rounds(TotalTest.java:9)
]]></failure>
  </testcase>
  <testcase name="sums" classname="demo.TotalTest" time="0.078"/>
</testsuite>