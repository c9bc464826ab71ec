<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!--The results of a test run-->
<test-results name="Api.Tests.dll" total="2" errors="0" failures="0" not-run="1" inconclusive="0" ignored="1" skipped="0" invalid="0">
  <test-suite type="Assembly" name="Api.Tests.dll" executed="True" result="Success" success="True">
    <results>
      <test-case name="Api.Tests.CartTests.Adds" executed="True" result="Success" success="True"/>
      <test-case name="Api.Tests.CartTests.Rounds" executed="True" success="True"/>
      <test-case name="Api.Tests.CartTests.Stores" executed="False" result="Ignored">
        <reason><message><![CDATA[DATABASE_URL is not set]]></message></reason>
      </test-case>
    </results>
  </test-suite>
</test-results>
