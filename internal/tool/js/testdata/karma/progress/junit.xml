<?xml version="1.0"?>
<testsuite name="Chrome Headless 156.0.0.0 (Linux 0.0.0)" package="" timestamp="2026-12-25T19:21:01" id="0" hostname="runner" tests="4" errors="0" failures="0" time="0.049">
  <properties>
    <property name="browser.fullName" value="Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36"/>
  </properties>
  <testcase name="calc adds" time="0.032" classname="calc"/>
  <testcase name="calc adds zero" time="0.001" classname="calc"/>
  <testcase name="cart totals sums" time="0.016" classname="cart totals"/>
  <testcase name="cart totals saves" time="0" classname="cart totals">
    <skipped/>
  </testcase>
  <system-out>
    <![CDATA[Chrome Headless 156.0.0.0 (Linux 0.0.0) LOG: 'TOTAL: 9 SUCCESS'

]]>
  </system-out>
  <system-err/>
</testsuite>