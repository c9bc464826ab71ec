<?xml version="1.0" encoding="UTF-8"?>
<testsuite failures="0" errors="0" skipped="3" tests="4" time="0.181779" name="open">
<testcase classname="open" name="Opens" time="0.114350">
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
<testcase classname="open" name="It waits" time="0.008613">
  <skipped/>
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
<testcase classname="open" name="It skips" time="0.040979">
  <skipped/>
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
<testcase classname="open" name="It wanders" time="0.017836">
  <skipped/>
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
</testsuite>
