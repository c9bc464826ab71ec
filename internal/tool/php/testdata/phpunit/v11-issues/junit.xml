<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CLI Arguments" tests="3" assertions="2" errors="0" failures="0" skipped="0" time="0.027718">
    <testsuite name="Tests\Odd\OddTest" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" tests="3" assertions="2" errors="0" failures="0" skipped="0" time="0.027718">
      <testcase name="testAssertsNothing" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="5" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="0" time="0.007505"/>
      <testcase name="testOld" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="6" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="1" time="0.019812"/>
      <testcase name="testWarns" file="/home/runner/work/demo/demo/tests/Odd/OddTest.php" line="7" class="Tests\Odd\OddTest" classname="Tests.Odd.OddTest" assertions="1" time="0.000401"/>
    </testsuite>
  </testsuite>
</testsuites>
