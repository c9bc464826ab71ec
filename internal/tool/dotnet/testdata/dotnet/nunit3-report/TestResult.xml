<?xml version="1.0" encoding="utf-8"?>
<test-run id="0" testcasecount="5" result="Failed" total="5" passed="2" failed="1" inconclusive="1" skipped="1">
  <test-suite type="Assembly" name="Api.Tests.dll" fullname="D:/a/demo/demo/Api.Tests/bin/Debug/net48/Api.Tests.dll" result="Failed" site="Child">
    <test-suite type="TestFixture" name="CartTests" fullname="Api.Tests.CartTests" result="Failed" site="Child">
      <failure><message><![CDATA[One or more child tests had errors]]></message></failure>
      <test-case name="Adds(1.5)" fullname="Api.Tests.CartTests.Adds(1.5)" classname="Api.Tests.CartTests" result="Passed"/>
      <test-case name="Rounds" fullname="Api.Tests.CartTests.Rounds" classname="Api.Tests.CartTests" result="Failed" label="Error">
        <failure><message><![CDATA[System.Exception : boom]]></message></failure>
      </test-case>
      <test-case name="Stores" fullname="Api.Tests.CartTests.Stores" classname="Api.Tests.CartTests" result="Skipped" label="Ignored">
        <reason><message><![CDATA[DATABASE_URL is not set]]></message></reason>
      </test-case>
      <test-case name="Guesses" fullname="Api.Tests.CartTests.Guesses" classname="Api.Tests.CartTests" result="Inconclusive"/>
    </test-suite>
  </test-suite>
  <test-suite type="Assembly" name="Core.Tests.dll" fullname="D:/a/demo/demo/Core.Tests/bin/Debug/net48/Core.Tests.dll" result="Failed" site="Child">
    <test-suite type="TestFixture" name="TextTests" fullname="Core.Tests.TextTests" result="Failed" label="Error" site="TearDown">
      <failure><message><![CDATA[TearDown : System.IO.IOException : in use]]></message></failure>
      <test-case name="Joins" fullname="Core.Tests.TextTests.Joins" classname="Core.Tests.TextTests" result="Passed"/>
    </test-suite>
  </test-suite>
</test-run>
