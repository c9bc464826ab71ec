<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="demo.CartTest" time="1.045" tests="5" errors="0" skipped="0" failures="0">
  <properties>
    <property name="basedir" value="/home/runner/work/demo/demo"/>
    <property name="java.version" value="17.0.15"/>
  </properties>
  <testcase name="prints" classname="demo.CartTest" time="0"/>
  <testcase name="totals" classname="demo.CartTest" time="0"/>
  <testcase name="adds{int}[1]" classname="demo.CartTest" time="0.466"/>
  <testcase name="adds{int}[2]" classname="demo.CartTest" time="0.045"/>
  <testcase name="costsNothing" classname="demo.CartTest$Empty" time="0.008"/>
</testsuite>