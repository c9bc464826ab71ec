<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="TestResults" errors="0" tests="4" failures="0" skipped="3" time="0.020794868">
    <testcase classname="CalcTests" name="trims()" time="0.004373907" />
    <testcase classname="CalcTests" name="uploads()" time="0.011444409">
      <skipped />
    </testcase>
    <testcase classname="CalcTests" name="fits(size:)" time="0.004251904" />
    <testcase classname="CalcTests.Net" name="fetches()" time="0.007207574">
      <skipped>needs a network</skipped>
    </testcase>
    <testcase classname="CalcTests.Net" name="posts()" time="0.007409154">
      <skipped>needs a network</skipped>
    </testcase>
    <testcase classname="CalcTests" name="joins()" time="0.004450031" />
    <testcase classname="CalcTests" name="parses()" time="0.004397151" />
  </testsuite>
</testsuites>
