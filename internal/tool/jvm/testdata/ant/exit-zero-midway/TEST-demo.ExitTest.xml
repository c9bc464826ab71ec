<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="1" failures="0" hostname="runner" name="demo.ExitTest" skipped="0" tests="1" time="0.0" timestamp="2026-12-25T19:27:07">
  <properties>
    <property name="ant.project.name" value="demo" />
    <property name="basedir" value="/home/runner/work/demo/demo" />
    <property name="java.version" value="17.0.15" />
    <property name="ant.version" value="Apache Ant(TM) version 1.10.13 compiled on February 6 2023" />
  </properties>
  <testcase classname="demo.ExitTest" name="b" time="0.001">
    <error message="Forked Java VM exited abnormally. Please note the time in the report does not reflect the time until the VM exit." type="junit.framework.AssertionFailedError">junit.framework.AssertionFailedError: Forked Java VM exited abnormally. Please note the time in the report does not reflect the time until the VM exit.
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
</error>
  </testcase>
</testsuite>
