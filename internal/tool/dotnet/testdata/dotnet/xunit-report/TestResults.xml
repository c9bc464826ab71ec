<?xml version="1.0" encoding="utf-8"?>
<assemblies timestamp="06/07/2026 20:33:39">
  <assembly name="/home/runner/work/demo/demo/Api.Tests/bin/Debug/net8.0/Api.Tests.dll" total="2" passed="1" failed="0" skipped="1" errors="1">
    <errors>
      <error type="test-class-cleanup" name="Api.Tests.CartTests">
        <failure exception-type="System.IO.IOException"><message><![CDATA[in use]]></message></failure>
      </error>
    </errors>
    <collection total="2" passed="1" failed="0" skipped="1" name="Test collection for Api.Tests.CartTests">
      <test name="Api.Tests.CartTests.Adds(n: 1.5)" type="Api.Tests.CartTests" method="Adds" result="Pass"/>
      <test name="Api.Tests.CartTests.Stores" type="Api.Tests.CartTests" method="Stores" result="Skip">
        <reason><![CDATA[DATABASE_URL is not set]]></reason>
      </test>
    </collection>
  </assembly>
</assemblies>
