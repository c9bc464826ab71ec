<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.DbTest" time="0.194" tests="3" errors="0" skipped="3" failures="0">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo/cli"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="inserts" classname="demo.DbTest" time="0">
    <skipped message="Assumption failed: DATABASE_URL is not set" type="org.opentest4j.TestAbortedException">org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set
	at demo.DbTest.inserts(DbTest.java:9)
</skipped>
  </testcase>
  <testcase name="queries" classname="demo.DbTest" time="0">
    <skipped message="Assumption failed: DATABASE_URL is not set" type="org.opentest4j.TestAbortedException">org.opentest4j.TestAbortedException: Assumption failed: DATABASE_URL is not set
	at demo.DbTest.queries(DbTest.java:10)
</skipped>
  </testcase>
  <testcase name="searches" classname="demo.DbTest" time="0">
    <skipped message="needs the search service"/>
  </testcase>
</testsuite>