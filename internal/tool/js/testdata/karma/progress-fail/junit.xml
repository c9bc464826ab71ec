<?xml version="1.0"?>
<testsuite name="Chrome Headless 156.0.0.0 (Linux 0.0.0)" package="" timestamp="2026-12-25T19:21:28" id="0" hostname="runner" tests="4" errors="0" failures="1" time="0.026">
  <properties>
    <property name="browser.fullName" value="Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36"/>
  </properties>
  <testcase name="pay refunds" time="0.023" classname="pay"/>
  <testcase name="pay charges" time="0.002" classname="pay">
    <failure type="">Expected 1 to be 2.
    at &lt;Jasmine&gt;
    at UserContext.&lt;anonymous&gt; (spec/bad.js:1:55)
    at &lt;Jasmine&gt;
</failure>
  </testcase>
  <testcase name="calc adds" time="0" classname="calc"/>
  <testcase name="calc adds zero" time="0.001" classname="calc"/>
  <system-out>
    <![CDATA[
]]>
  </system-out>
  <system-err/>
</testsuite>