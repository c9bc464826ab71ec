<?xml version="1.0"?>
<testsuite name="Chrome Headless 156.0.0.0 (Linux 0.0.0)" package="" timestamp="2026-12-25T19:23:37" id="0" hostname="runner" tests="3" errors="1" failures="0" time="0.101">
  <properties>
    <property name="browser.fullName" value="Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36"/>
  </properties>
  <testcase name="calc adds zero" time="0.019" classname="calc"/>
  <testcase name="calc adds" time="0.081" classname="calc"/>
  <testcase name="db inserts" time="0.001" classname="db"/>
  <system-out>
    <![CDATA[Chrome Headless 156.0.0.0 (Linux 0.0.0) ERROR
  An error was thrown in afterAll
  Error: still open
      at UserContext.<anonymous> (spec/db.js:1:47)
      at <Jasmine>

]]>
  </system-out>
  <system-err/>
</testsuite>