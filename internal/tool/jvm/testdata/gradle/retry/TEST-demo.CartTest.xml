<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="demo.CartTest" tests="3" skipped="0" failures="1" errors="0" timestamp="2025-03-01T10:00:00" hostname="runner" time="0.2">
  <testcase name="adds()" classname="demo.CartTest" time="0.01"/>
  <testcase name="settles()" classname="demo.CartTest" time="0.1"><failure message="not yet" type="java.lang.AssertionError"/></testcase>
  <testcase name="settles()" classname="demo.CartTest" time="0.09"/>
</testsuite>
