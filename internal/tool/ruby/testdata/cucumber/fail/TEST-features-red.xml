<?xml version="1.0" encoding="UTF-8"?>
<testsuite failures="1" errors="0" skipped="0" tests="2" time="0.156728" name="red">
<testcase classname="red" name="Opens" time="0.144397">
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
<testcase classname="red" name="It breaks" time="0.012330">
  <failure message="failed It breaks" type="failed">
    <![CDATA[Scenario: It breaks

Then it breaks

Message:
]]>
    <![CDATA[boom (RuntimeError)
./features/step_definitions/s.rb:2:in `/^it breaks$/'
features/red.feature:7:in `Then it breaks']]>
  </failure>
  <system-out>
    <![CDATA[]]>
  </system-out>
  <system-err>
    <![CDATA[]]>
  </system-err>
</testcase>
</testsuite>
